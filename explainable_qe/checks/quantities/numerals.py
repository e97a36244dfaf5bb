"""Finding the quantities in a text, with every value that each could have."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

import regex
from babel.numbers import get_decimal_symbol, get_group_symbol

from explainable_qe.checks.quantities.names import scale_names, unit_names
from explainable_qe.checks.quantities.units import CURRENCY, UNITS, Unit
from explainable_qe.checks.texts import CheckedText
from explainable_qe.text.languages import locale_of

_GROUPING = " \u00a0\u202f\u2009'’٬"
_NO_GROUPING = str.maketrans("٫", ".", _GROUPING)
_DIGITS = rf"\d{{1,3}}(?:[{_GROUPING}]\d{{3}}(?!\d))+(?:[.,٫]\d+)?|\d+(?:[.,٫]\d+)*|(?<!\S)\.\d+"
_POWERS = {"百": 2, "백": 2, "千": 3, "천": 3, "万": 4, "萬": 4, "만": 4, "亿": 8, "億": 8, "억": 8, "兆": 12, "조": 12}
_MYRIAD = rf"[{''.join(_POWERS)}]+(?![克米瓦分卡])"  # 千克 is a kilogram
_NUMBER = regex.compile(rf"(?:(?P<digits>{_DIGITS}) *[多余]?(?P<myriad>{_MYRIAD}) ?)+(?P<rest>\d{{1,4}})?|{_DIGITS}")
_NOTATIONS = {
    (group, point): regex.compile(rf"(?:\d*|(?!0)\d{{1,3}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}})(?:[{point}]\d+)?")
    for group, point in (",.", ".,")
}
_EITHER_NOTATION = ("es", "ar")  # it differs from country to country
_JOINER = regex.compile(
    r"[+多余]?[\s-]?[多余]?(?:d[ei] |d['’])?"
)  # "5-mile", "5 millions de dollars", "20 de milioane"
_PREFIX = regex.compile(r"(?<=((?<![A-Za-z])(?:[A-Z]{0,3}\p{Sc}|[A-Z]{3}))\s?)")
_RANGE = regex.compile(r"\s?[-–—~～/]\s?|\s\p{L}{1,4}\s|[至到]")
_BETWEEN_PARTS = ("", " ", "\u00a0")
_MINUS = regex.compile(r"(?<=(?:^\s{0,9}|[^\d\s%)°]\s{1,9}|[(=:<>≤≥~\p{Han}\p{Hiragana}])[-−])[\d.]")
_MAYBE_MINUS = regex.compile(
    r"(?<=[-−–]\p{Sc}? ?|(?:(?<!\b(?:a[luo]|(?:pe)?lo) )\b(?:mi+nus|mínusz?|min|menos?|moins|eksi|negative)"
    r"|м[иі]нус|零下|[负負]|マイナス|영하|氷点下)\s?)[\d.]"
    r"|[^.;]{1,40}?\b(?:below|unter|sous|dessous|bajo|sotto|abaixo|onder|poniżej|negativ\w*|ниже|мороза)\b",
    regex.I,
)
_NAMED_ELSEWHERE = regex.compile(r"(?<=tháng )\d+|\d+ ?(?:[月월]|世[纪紀]|세기)")  # months and centuries
_DECADE = regex.compile(r"\d{3}0'?s\b")
_END_OF_YEAR_RANGE = regex.compile(r"(?<=(\d\d)\d\d[-–/])\d\d\b")
_BUDDHIST_YEAR = regex.compile(r"(?<=\p{Thai}\.? ?)2[3-6]\d\d\b")
_DISCOUNT = regex.compile(r"(\d)\.?(\d?) ?折")
_YEAR = regex.compile(r"(?:1[5-9]|20)\d\d")
_IN_A_CODE = regex.compile(r"(?<=[A-Za-z]{2})")  # ORF1a has no amperes
_MOST_DIGITS = 40  # a longer run is a code, and only its digits are compared


class Quantity(NamedTuple):
    """A number, from `start` to `end`, with its scale and unit, which stretch from `outer_start` to `outer_end`."""

    digits: str
    start: int
    end: int
    outer_start: int
    outer_end: int
    values: frozenset[Decimal]  # "1,234" has two if the language is unknown
    power: int = 0  # of its scale word
    units: frozenset[Unit] = frozenset()  # "m" and "$" can each mean several

    def parts(self) -> list["Quantity"]:
        """As a date, a time or a list would have them."""
        spans = (
            (part[0], self.start + part.start(), self.start + part.end())
            for part in regex.finditer(r"\d+", self.digits)
        )
        return [Quantity(digits, start, end, start, end, frozenset([Decimal(digits)])) for digits, start, end in spans]


def find_quantities(side: CheckedText) -> list[Quantity]:
    found: list[Quantity] = []
    for match in _NUMBER.finditer(side.prose):
        if _NAMED_ELSEWHERE.match(side.prose, match.start()):
            continue
        quantity = _read(match, side)
        if found and not found[-1].units and _RANGE.fullmatch(side.prose, found[-1].outer_end, quantity.outer_start):
            found[-1] = _as_start_of_range(found[-1], quantity)
        if found and found[-1].units and side.prose[found[-1].outer_end : quantity.start] in _BETWEEN_PARTS:
            found[-1] = _with_smaller_part(found[-1], quantity)
        found += [quantity] if quantity.values and len(match[0]) <= _MOST_DIGITS else quantity.parts()
    return found


def _read(match: regex.Match[str], side: CheckedText) -> Quantity:
    text, start, digits = side.prose, match.start(), match[0].rstrip()
    language, end = side.given_language or side.language, start + len(digits)
    values = _compound(match) if match["myriad"] else _readings(digits, side.sure_language)
    if (
        side.side == "source" and digits.endswith("00") and len(readings := _readings(digits)) > 1
    ):  # "42.000" is seldom three exact decimals, even in English
        values.add(max(readings))
    values |= set(_other_values(text, match))

    outer_end, power = end, 0
    while not match["myriad"]:
        first = _skip_joiner(text, outer_end)
        last, powers = scale_names(language).at(text, first)
        if not powers or unit_names(language).at(text, first)[0] > last or power + max(powers) > 15:
            break
        if last - first == 1 or unit_names(language).exactly(text[first:last]):  # "5m" may be metres
            values |= {value.scaleb(power + each) for value in values for each in powers}
            break
        outer_end, power = last, power + max(powers)
    # A scale word of a language that was only guessed may mean something else, as "billion" does in French.
    values = {value.scaleb(power) for value in values} | (set() if side.sure_language else values)

    power = power or sum(_POWERS[each] for each in (match["myriad"] or "")[:3])

    outer_start, units = start, frozenset[Unit]()
    if prefix := _PREFIX.match(text, start):
        units = frozenset(unit for unit in unit_names(language).exactly(prefix[1]) if unit.dimension == CURRENCY)
        outer_start = prefix.start(1) if units else start
    last, following = unit_names(language).at(text, _skip_joiner(text, outer_end))
    if _YEAR.fullmatch(digits) and any(unit.name in ("year", "second", "inch") for unit in following):
        following = frozenset()  # "2021 г.", "the 2021 second quarter", "2021 in Rome"
    if _IN_A_CODE.match(text, start):
        following = frozenset()
    if following and (not units or following & units):
        outer_end, units = last, following & units or following

    if _MINUS.match(text, start):
        start, digits, values = start - 1, text[start - 1] + digits, {-value for value in values}
    elif _MAYBE_MINUS.match(text, start):
        values |= {-value for value in values}
    return Quantity(digits, start, end, min(start, outer_start), outer_end, frozenset(values), power, units)


def _skip_joiner(text: str, start: int) -> int:
    match = _JOINER.match(text, start)
    return match.end() if match else start


def _as_start_of_range(first: Quantity, second: Quantity) -> Quantity:
    """In "2 to 3 million miles", the 2 may share the scale. It shares the unit too if that is converted."""
    scaled = {value.scaleb(second.power) for value in first.values} if not first.power else set()
    customary = frozenset(unit for unit in second.units if not unit.is_metric)
    return first._replace(values=first.values | scaled, units=customary and second.units)


def _with_smaller_part(first: Quantity, second: Quantity) -> Quantity:
    """The 5 of "5 ft 11 in" may also stand for the whole, as may the 1 of "1 h 30"."""
    smaller = second.units or [UNITS["minute"]]
    shares = (
        value / round(whole.factor / part.factor)
        for whole in first.units
        for part in smaller
        if part.dimension == whole.dimension and part.factor < whole.factor
        for value in second.values
    )
    return first._replace(values=first.values | {value + share for share in shares for value in first.values})


def _readings(written: str, language: str | None = None) -> set[Decimal]:
    """Its value with a decimal point and with a decimal comma, where each makes sense and the language allows it."""
    digits = written.translate(_NO_GROUPING)
    if digits.isdecimal():
        return {Decimal(digits)}
    values = {
        point: Decimal(digits.replace(group, "").replace(point, "."))
        for (group, point), notation in _NOTATIONS.items()
        if notation.fullmatch(digits)
    }
    locale = locale_of(language)
    if len(values) > 1 and locale and (locale.territory or locale.language not in _EITHER_NOTATION):
        point = get_decimal_symbol(locale)
        if point in digits or get_group_symbol(locale) in digits:
            return {values[point]}
    return set(values.values())


def _compound(match: regex.Match[str]) -> set[Decimal]:
    """Such as 7万6000. The digits after the last myriad may instead begin another number."""
    total = Decimal(0)
    for digits, myriad in zip(match.captures("digits"), match.captures("myriad"), strict=True):
        total += max(_readings(digits, "en"), default=Decimal(0)).scaleb(sum(_POWERS[each] for each in myriad[:3]))
    return {total, total + Decimal(match["rest"] or 0)}


def _other_values(text: str, match: regex.Match[str]) -> Iterator[Decimal]:
    """Other ways to write it, if it is a decade, the end of a range of years, a Thai year or a Chinese discount."""
    if _DECADE.match(text, match.start()):
        yield Decimal(match[0][2:])
    if century := _END_OF_YEAR_RANGE.match(text, match.start()):
        yield Decimal(century[1] + century[0])
    if year := _BUDDHIST_YEAR.match(text, match.start()):
        yield Decimal(year[0]) - 543
    if discount := _DISCOUNT.match(text, match.start()):  # 8折 is 20% off
        yield 100 - Decimal(discount[1] + (discount[2] or "0"))
