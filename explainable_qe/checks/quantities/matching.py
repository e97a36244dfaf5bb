"""Which quantities of one text have an equal in the other."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice

import regex

from explainable_qe.checks.quantities.numerals import Quantity
from explainable_qe.checks.quantities.units import CURRENCY, FAHRENHEIT, UNITS, Unit
from explainable_qe.checks.texts import CheckedText

_TWELVE_HOUR = regex.compile(r"\d ?(?:[ap]\.? ?m\b|o['’]clock)|[上下]午|[晚早]上|午[前後]|오[전후]", regex.I)
# A time, a day and month, or groups that only a space joins.
_MAYBE_SEVERAL = regex.compile(r"[0-3]?\d\.[0-5]\d|\d+(?:\s\d+)+|\d{1,3}(?:,\d{1,3})+")
_DAY_AND_MONTH = regex.compile(r"[0-3]?\d\.[01]?\d\.")
_DEGREES = regex.compile(r"\s?(?:°|degrees?\b)")
_ROUNDING, _METRIC_ROUNDING = 0.1, 0.03  # a month is not quite 30 days, nor a gigabyte 1,024 megabytes
_CONFUSABLE = frozenset(("mass", "volume", "length"))  # mg for ml is a slip; "5 days" beside "5 g" is a misreading
_MOST_COMPARISONS = 10_000


def differences(
    source: CheckedText, translation: CheckedText, ours: list[Quantity], theirs: list[Quantity]
) -> tuple[list[Quantity], list[Quantity]]:
    """The quantities that only the source has, and those that only the translation has."""
    has_clock = any(_TWELVE_HOUR.search(side.prose) for side in (source, translation))
    ours, theirs = (
        _split_if_it_helps(source.prose, ours, theirs, has_clock),
        _split_if_it_helps(translation.prose, theirs, ours, has_clock),
    )
    lost, added = _unmatched(ours, theirs, has_clock), _unmatched(theirs, ours, has_clock)
    if len(lost) * len(theirs) + len(added) * len(ours) <= _MOST_COMPARISONS:
        degrees = {each for each in ours if _DEGREES.match(source.prose, each.end)}
        lost = [old for old in lost if not any(_converts(old, new, old in degrees, new in added) for new in theirs)]
        added = [new for new in added if not any(_converts(old, new, old in degrees, True) for old in ours)]
    if added and not lost:  # a number that the source has twice may have been changed once
        had, has = (Counter(value for each in side for value in each.values) for side in (ours, theirs))
        lost = [each for each in ours if all(had[value] > has[value] > 0 for value in each.values)][-len(added) :]
    return lost, added


def conversions(ours: list[Quantity], theirs: list[Quantity]) -> Iterator[tuple[Quantity, Quantity]]:
    """Quantities of ours that theirs have only in another unit, each with that equal."""
    lost, added = (_unmatched(*sides, has_clock=False) for sides in ((ours, theirs), (theirs, ours)))
    for old in lost if len(lost) * len(added) <= _MOST_COMPARISONS else ():
        yield from islice(((old, new) for new in added if _converts(old, new, False, False)), 1)


def units_differ(ours: frozenset[Unit], theirs: frozenset[Unit]) -> bool:
    """Only if both were recognised, and measure things that could be taken for each other."""
    if ours & theirs or any(_is_same_size(one, other) for one in ours for other in theirs):
        return False
    dimensions = [{unit.dimension for unit in side} for side in (ours, theirs)]
    return bool(dimensions[0] & dimensions[1]) or all(each and each <= _CONFUSABLE for each in dimensions)


def _is_same_size(one: Unit, other: Unit) -> bool:
    return one.dimension == other.dimension != CURRENCY and math.isclose(one.factor, other.factor, rel_tol=_ROUNDING)


def _unmatched(ours: list[Quantity], theirs: list[Quantity], has_clock: bool) -> list[Quantity]:
    units = defaultdict[Decimal, set[frozenset[Unit]]](set)
    for quantity in theirs:
        for value in quantity.values:
            units[value].add(quantity.units)
            if has_clock and 0 <= value <= 24:
                units[value + 12 if value < 12 else value - 12].add(frozenset())
    bare = [Counter(value for each in side if not each.units for value in each.values) for side in (ours, theirs)]

    def has_equal(quantity: Quantity, value: Decimal) -> bool:
        """In "7 of them take 7 mg", the bare 7 is spoken for, and does not excuse "7 ml"."""
        found = units.get(value, set())
        if quantity.units and len(found) > 1 and bare[1][value] <= bare[0][value]:
            found = found - {frozenset()}
        return not all(units_differ(quantity.units, each) for each in found)

    # Minutes may be left out.
    return [each for each in ours if each.digits != "00" and not any(has_equal(each, value) for value in each.values)]


def _split_if_it_helps(text: str, ours: list[Quantity], theirs: list[Quantity], has_clock: bool) -> list[Quantity]:
    """Take "16.30" for a time, and not a decimal, when the other side has its parts and not its value."""
    several = [
        each
        for each in _unmatched(ours, theirs, has_clock)
        if all(unit.dimension == "duration" for unit in each.units)
        if _MAYBE_SEVERAL.fullmatch(each.digits) or _DAY_AND_MONTH.fullmatch(text, each.start, each.end + 1)
    ]
    strangers = set(_unmatched([part for each in several for part in each.parts()], theirs, has_clock))
    # Of a date or a time the other side may spell out the rest, but a list must be there whole.
    split = {each for each in several if not strangers & set(each.parts()[: None if "," in each.digits else 1])}
    return [part for each in ours for part in (each.parts() if each in split else [each])]


def _converts(old: Quantity, new: Quantity, is_degrees: bool, is_spare: bool) -> bool:
    """Whether two quantities are one amount in different units. A spare one's unit may be one that we cannot read."""
    units = old.units or frozenset([FAHRENHEIT] * is_degrees)
    pairs = [(one, other) for one in units for other in new.units if one.dimension == other.dimension != CURRENCY]
    if is_spare and not (units and new.units):
        pairs = [*_likely_conversions(units), *(each[::-1] for each in _likely_conversions(new.units))]
    elif is_spare and _is_kitchen_measure(units) and any(unit.dimension == "mass" for unit in new.units):
        return True  # a cup of flour becomes grams, by a density that we do not know
    return any(
        math.isclose(
            one.in_base(float(ours)),
            other.in_base(float(theirs)),
            rel_tol=_METRIC_ROUNDING if one.is_metric and other.is_metric else _ROUNDING,
            abs_tol=1 if one.dimension == "temperature" else 0,
        )
        for one, other in pairs
        if one != other
        for ours in old.values
        for theirs in new.values
    )


def _likely_conversions(units: frozenset[Unit]) -> Iterator[tuple[Unit, Unit]]:
    """A customary unit beside each metric one of about its size."""
    for unit in (unit for unit in units if not unit.is_metric):
        others = (each for each in UNITS.values() if each.is_metric and each.dimension == unit.dimension)
        yield from ((unit, other) for other in others if 0.1 < unit.factor / other.factor < 500)


def _is_kitchen_measure(units: frozenset[Unit]) -> bool:
    return any(unit.name in ("cup", "tablespoon", "teaspoon") for unit in units)
