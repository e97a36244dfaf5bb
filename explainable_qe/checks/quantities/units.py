"""Units and currencies, and how their values convert. CLDR has their names, but Babel does not ship their factors."""

from functools import cache
from typing import NamedTuple

from babel.numbers import get_currency_name
from babel.units import format_unit

CURRENCY = "currency"


class Unit(NamedTuple):
    """A value in this unit is `factor` times that value, plus `offset`, in its dimension's base unit."""

    dimension: str
    name: str
    factor: float = 1.0
    is_metric: bool = True
    offset: float = 0.0

    @property
    def cldr_id(self) -> str:
        return f"{self.dimension}-{self.name}"

    def in_base(self, value: float) -> float:
        return value * self.factor + self.offset


_METRIC: dict[str, dict[str, float]] = {
    "length": {
        "kilometer": 1e3, "meter": 1, "centimeter": 1e-2, "millimeter": 1e-3, "micrometer": 1e-6, "nanometer": 1e-9,
    },
    "area": {"square-kilometer": 1e6, "hectare": 1e4, "square-meter": 1, "square-centimeter": 1e-4},
    "volume": {
        "cubic-meter": 1e3, "liter": 1, "deciliter": 0.1, "centiliter": 1e-2, "milliliter": 1e-3,
        "cubic-centimeter": 1e-3,
    },
    "mass": {"tonne": 1e3, "kilogram": 1, "gram": 1e-3, "milligram": 1e-6, "microgram": 1e-9},
    "duration": {
        "year": 365.25, "month": 30.44, "week": 7, "day": 1, "hour": 1 / 24, "minute": 1 / 1440, "second": 1 / 86400,
        "millisecond": 1 / 86400e3,
    },
    "speed": {"kilometer-per-hour": 1, "meter-per-second": 3.6},
    "digital": {
        "terabyte": 1e12, "gigabyte": 1e9, "megabyte": 1e6, "kilobyte": 1e3, "byte": 1, "gigabit": 1e9 / 8,
        "megabit": 1e6 / 8, "kilobit": 1e3 / 8,
    },
    "power": {"gigawatt": 1e9, "megawatt": 1e6, "kilowatt": 1e3, "watt": 1, "milliwatt": 1e-3},
    "energy": {"kilocalorie": 4184, "kilojoule": 1e3, "kilowatt-hour": 3.6e6},
    "frequency": {"gigahertz": 1e9, "megahertz": 1e6, "kilohertz": 1e3, "hertz": 1},
    "electric": {"ampere": 1, "milliampere": 1e-3},
    "pressure": {"bar": 1e5, "millibar": 100, "hectopascal": 100, "kilopascal": 1e3, "megapascal": 1e6},
    "concentr": {"percent": 1e-2, "permille": 1e-3},
    "temperature": {"celsius": 1},
}  # fmt: skip
_CUSTOMARY: dict[str, dict[str, float]] = {
    "length": {"mile": 1609.344, "yard": 0.9144, "foot": 0.3048, "inch": 0.0254, "nautical-mile": 1852},
    "area": {"square-mile": 2589988, "acre": 4046.86, "square-foot": 0.0929},
    "volume": {
        "gallon": 3.785, "gallon-imperial": 4.546, "quart": 0.946, "pint": 0.473, "pint-imperial": 0.568, "cup": 0.237,
        "fluid-ounce": 0.02957, "tablespoon": 0.015, "teaspoon": 0.005,
    },
    "mass": {"ton": 907.2, "stone": 6.35, "pound": 0.4536, "ounce": 0.02835},
    "speed": {"mile-per-hour": 1.609, "knot": 1.852},
    "power": {"horsepower": 745.7},
    "pressure": {"pound-force-per-square-inch": 6895},
}  # fmt: skip
FAHRENHEIT = Unit("temperature", "fahrenheit", 5 / 9, False, -160 / 9)
UNITS = {
    name: Unit(dimension, name, factor, table is _METRIC)
    for table in (_METRIC, _CUSTOMARY)
    for dimension, factors in table.items()
    for name, factor in factors.items()
} | {FAHRENHEIT.name: FAHRENHEIT}


@cache
def english_name(unit: Unit, is_one: bool) -> str:
    if unit.dimension == CURRENCY:
        return get_currency_name(unit.name, count=1 if is_one else 2, locale="en")
    return format_unit(1 if is_one else 2, unit.cldr_id, locale="en")[1:].strip()
