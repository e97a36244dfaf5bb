"""Numbers that were lost or changed, allowing for the ways that languages write them."""

import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

import regex

from explainable_qe.core.checks.placeholders import listed, without_placeholders
from explainable_qe.core.records import Check, Pair, Place

_GROUPING = " \u00a0\u202f\u2009'’٬"
_NUMBER = regex.compile(rf"\d{{1,3}}(?:[{_GROUPING}]\d{{3}}(?!\d))+(?:[.,٫]\d+)?|\d+(?:[.,٫]\d+)*")
_SCALE = regex.compile(
    r"\W?(?:de |di )?(?:[百千万萬亿億만억천]|mil|bil|tril|thou|tau?s|tys|tis|tuh|mio|mrd|ml[dn]|milj|bn|bin|lakh|crore|[kmb]\b"
    r"|ми|міл|млн|млрд|тыс|тис|مل[يا]|ألف|آلاف|מיל|אל[ףפ]|लाख|करोड़|हज़?ार|अरब|मिलि|बिलि|ล้าน|พัน|หมื่น|แสน|triệu|tỷ|nghìn)",
    regex.IGNORECASE,
)
_TWELVE_HOUR = regex.compile(r"\d ?[ap]\.? ?m\b|[上下]午|[晚早]上|午[前後]|오[전후]", regex.IGNORECASE)
_NUMBERED_MONTH = regex.compile(r"(?<=tháng )\d+|\d+(?= ?[月월])")
_SPELLED_UP_TO = 31  # small numbers and days are often written out, and months are often numbered


class _Number(NamedTuple):
    text: str
    start: int
    end: int
    values: frozenset[Decimal]  # "1,234" is a thousand and more in English, and just over one in German
    parts: frozenset[Decimal]  # of a date, a time or a list
    scaled: bool  # by a word such as "million", so that only its digits can be compared

    @property
    def digits(self) -> set[tuple[int, ...]]:
        return {value.normalize().as_tuple().digits for value in self.values}


def check_numbers(pair: Pair) -> Iterator[Check]:
    source, translation = (_numbers(text.raw) for text in pair)
    clock = any(_TWELVE_HOUR.search(text.raw) for text in pair)
    lost, new = _unmatched(source, translation, clock), _unmatched(translation, source, clock)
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


def _is_often_spelled(number: _Number) -> bool:
    is_small = any(value <= _SPELLED_UP_TO and value == value.to_integral() for value in number.values)
    return is_small or any(len(digits) == 1 for digits in number.digits)


def _numbers(raw: str) -> list[_Number]:
    text = without_placeholders(raw)
    numbers = []
    for match in _NUMBER.finditer(text):
        plain = "".join(str(unicodedata.decimal(character, character)) for character in match[0]).replace("٫", ".")
        joined = regex.sub(f"[{_GROUPING}]", "", plain)
        values = {
            Decimal(joined.replace(group, "").replace(point, "."))
            for group, point in (",.", ".,")
            if regex.fullmatch(
                rf"(?:\d+|[1-9]\d{{0,2}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}})(?:[{point}]\d+)?", joined
            )
        }
        parts = frozenset(map(Decimal, regex.findall(r"\d+", plain)))
        month = _NUMBERED_MONTH.match(text, match.start()) is not None
        if not month:  # the other language may well name it
            numbers.append(
                _Number(match[0], *match.span(), frozenset(values), parts, bool(_SCALE.match(text, match.end())))
            )
    return numbers


def _unmatched(ours: list[_Number], theirs: list[_Number], clock: bool) -> list[_Number]:
    values = {value for number in theirs for value in number.values}
    pieces = values | {part for number in theirs for part in number.parts}
    digits = {each for number in theirs for each in number.digits}
    scaled_digits = {each for number in theirs if number.scaled for each in number.digits}
    if clock:
        pieces |= {hour + shift for hour in pieces if hour <= 24 for shift in (12, -12)} | {Decimal(0)}
    return [
        number
        for number in ours
        if not (
            number.values & values
            or number.digits & (digits if number.scaled else scaled_digits)
            or number.parts - {Decimal(0)} <= pieces  # "10.30" for "10:30", and "3.5.2021" for "3/5/2021"
        )
    ]
