"""Numbers that were lost or changed, allowing for the ways that languages write them."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

import regex

from explainable_qe.core.checks.placeholders import listed, without_placeholders
from explainable_qe.core.records import Check, Pair, Place

_GROUPING = " \u00a0\u202f\u2009'’٬"
_NUMBER = regex.compile(rf"\d{{1,3}}(?:[{_GROUPING}]\d{{3}}(?!\d))+(?:[.,٫]\d+)?|\d+(?:[.,٫]\d+)*")
_SCALE_WORDS = (
    "mil bil tril thou taus tys tis tuh mio mrd mld mln bn bin lakh crore triệu tỷ nghìn",
    "мил міл млн млрд тыс тис 百 千 万 萬 亿 億 만 억 천 ล้าน พัน หมื่น แสน",
    "लाख करोड़ हज़ार हजार अरब मिलि बिलि",
    "ملي ملا ألف آلاف מיל אלף אלפ",
)
_SCALE = regex.compile(
    rf"\W?(?:de |di )?(?!mill?i(?![oóa])|miles?\b)(?:{'|'.join(' '.join(_SCALE_WORDS).split())}|[kmb]\b)",
    regex.IGNORECASE,
)
_NEGATIVE = regex.compile(r"(?<=(?:[\p{L}:=,] |[(=:\p{Han}])[-−])\d")
_SPELLED_NEGATIVE = regex.compile(
    r"\b(?:min|miin|men[eo]|moins|negat|below|unter|under|м[иі]нус)|[零负負–]|マイナス|영하", regex.IGNORECASE
)
_TWELVE_HOUR = regex.compile(r"\d ?[ap]\.? ?m\b|[上下]午|[晚早]上|午[前後]|오[전후]", regex.IGNORECASE)
_TIME = regex.compile(r"\d[:h]\d\d")
_DOTTED_TIME = regex.compile(r"[012]?\d\.[0-5]\d")
_NUMBERED_MONTH = regex.compile(r"(?<=tháng )\d+|\d+(?= ?[月월])")
_IMPERIAL = regex.compile(r"\W{0,2}(?:f[eo]{2}t|ft|inch(?:es)?|(?:mile|yard|acre|pound|lb|ounce|gallon)s?|oz|mph|F)\b")
_METRIC = regex.compile(
    r"\W{0,2}(?:(?:[ck]?m|k?g|m?l|ha|C|[кс]?м|кг)\b|[cz]enti|kilo|m[eèé]+t|lit|hek|hect|公|米|キロ|センチ)", regex.I
)
_SPELLED_UP_TO = 31  # small numbers and days are often written out, and months are often numbered


class _Number(NamedTuple):
    text: str
    start: int
    end: int
    values: frozenset[Decimal]  # "1,234" is a thousand and more in English, and just over one in German
    scaled: bool = False  # by a word such as "million", so that only its digits can be compared

    @property
    def digits(self) -> set[tuple[int, ...]]:
        return {value.normalize().as_tuple().digits for value in self.values}


def check_numbers(pair: Pair) -> Iterator[Check]:
    both = f"{pair.source.raw}\n{pair.translation.raw}"
    clock, signed = _TWELVE_HOUR.search(both) is not None, _SPELLED_NEGATIVE.search(both) is None
    source, translation = (list(_numbers(text.raw, clock or _TIME.search(both) is not None, signed)) for text in pair)
    lost, new = _unmatched(source, translation, clock), _unmatched(translation, source, clock)
    if new and not lost:  # a number that the source has twice may have been changed once
        had, has = (Counter(number.values for number in side) for side in (source, translation))
        lost = [number for number in source if had[number.values] > has[number.values] > 0]
    if _is_conversion(pair, lost, new):
        return
    if lost and new:
        message = f"A number differs: the source has {listed([n.text for n in lost])}, "
        message += f"but the translation has {listed([n.text for n in new])}."
        yield Check("number", message, 0.75, tuple(Place("translation", n.start, n.end, "major") for n in new))
    # With nothing in its place, a number may just be written out. Say so, but leave marks and score to the models.
    elif lost := [number for number in lost if not _is_often_spelled(number)]:
        places = tuple(Place("source", number.start, number.end) for number in lost)
        yield Check("number", f"The translation lacks the number {listed([n.text for n in lost])}.", places=places)
    elif new := [number for number in new if not _is_often_spelled(number)]:
        places = tuple(Place("translation", number.start, number.end) for number in new)
        yield Check("number", f"The source lacks the number {listed([n.text for n in new])}.", places=places)


def _is_conversion(pair: Pair, lost: list[_Number], new: list[_Number]) -> bool:
    """Whether an imperial measure seems to have become a metric one, or the other way round."""

    def has_unit(pattern: regex.Pattern[str], side: int) -> bool:
        return any(pattern.match(pair[side].raw, number.end) for number in (lost, new)[side])

    return any(has_unit(_IMPERIAL, side) and has_unit(_METRIC, 1 - side) for side in (0, 1))


def _is_often_spelled(number: _Number) -> bool:
    is_small = any(value <= _SPELLED_UP_TO and value == value.to_integral() for value in number.values)
    return is_small or any(len(digits) == 1 for digits in number.digits)


def _numbers(raw: str, has_times: bool, signed: bool) -> Iterator[_Number]:
    text = without_placeholders(raw)
    for match in _NUMBER.finditer(text):
        start, end = match.span()
        if _NUMBERED_MONTH.match(text, start):  # the other language may well name it
            continue
        values = _readings(match[0])
        if values and not (has_times and _DOTTED_TIME.fullmatch(match[0])):
            negative = signed and _NEGATIVE.match(text, start) is not None
            signed_values = frozenset(-value if negative else value for value in values)
            yield _Number(
                text[start - negative : end], start - negative, end, signed_values, bool(_SCALE.match(text, end))
            )
        else:  # a date, a time or a list
            for part in regex.compile(r"\d+").finditer(text, start, end):
                yield _Number(part[0], *part.span(), frozenset([Decimal(part[0])]))


def _readings(written: str) -> set[Decimal]:
    """Its value with a decimal point and with a decimal comma, where each makes sense."""
    plain = regex.sub(f"[{_GROUPING}]", "", written).replace("٫", ".")
    return {
        Decimal(plain.replace(group, "").replace(point, "."))
        for group, point in (",.", ".,")
        if regex.fullmatch(rf"(?:\d+|(?!0)\d{{1,3}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}})(?:[{point}]\d+)?", plain)
    }


def _unmatched(ours: list[_Number], theirs: list[_Number], clock: bool) -> list[_Number]:
    values = {value for number in theirs for value in number.values}
    digits = {each for number in theirs for each in number.digits}
    scaled_digits = {each for number in theirs if number.scaled for each in number.digits}
    if clock:
        values |= {hour + shift for hour in values if hour <= 24 for shift in (12, -12)}
    return [
        number
        for number in ours
        if number.text != "00"  # minutes, which a time may leave out
        and not (number.values & values or number.digits & (digits if number.scaled else scaled_digits))
    ]
