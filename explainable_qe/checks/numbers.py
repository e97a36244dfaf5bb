"""Numbers that were lost or changed, allowing for the ways that languages write them."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import regex

from explainable_qe.checks.numerals import Number, find_numbers
from explainable_qe.checks.placeholders import listed, without_placeholders
from explainable_qe.records import Check, Pair, Place

_SPELLED_MINUS = regex.compile(
    r"\b(?:mi+nus|min|menos?|moins|negative?|below|unter|м[иі]нус)\b|零下|[负負]|マイナス|영하", regex.I
)
_TWELVE_HOUR = regex.compile(r"\d ?(?:[ap]\.? ?m\b|o['’]clock)|[上下]午|[晚早]上|午[前後]|오[전후]", regex.I)
# A time, a day and month, or groups that only a space joins.
_MAYBE_SEVERAL = regex.compile(r"[0-3]?\d\.[0-5]\d|\d+(?:\s\d+)+")
_DAY_AND_MONTH = regex.compile(r"[0-3]?\d\.[01]?\d\.")
_METRIC_FACTORS = {
    "f[eo]{2}t|ft": (0.3048, 30.48), "inch(?:es)?": (2.54, 25.4), "miles?|mph": (1.609,), "yards?": (0.9144,),
    "pounds?|lbs?": (0.4536, 453.6), "ounces?|oz": (28.35,), "gallons?": (3.785,), "acres?": (0.4047,),
}  # fmt: skip
_BEFORE_UNIT = r"(?:(?: to | and | or |[-–])[\d.,]+)?\W{0,2}"  # the rest of a range, as in "2 to 4 inches"
_ROUNDING = 0.1
_SPELLED_UP_TO = 31  # small numbers and days are often written out, and months are often numbered


def check_numbers(pair: Pair) -> Iterator[Check]:
    lost, new = _differences(pair)
    if lost and new:
        message = f"A number differs: the source has {_listed(lost)}, but the translation has {_listed(new)}."
        yield Check("number", message, 0.75, tuple(Place("translation", each.start, each.end, "major") for each in new))
    # With nothing in its place, a number may just be written out. Say so, but leave marks and score to the models.
    elif lost := [number for number in lost if not _is_often_spelled(number)]:
        places = tuple(Place("source", number.start, number.end) for number in lost)
        yield Check("number", f"The translation lacks the number {_listed(lost)}.", places=places)
    elif new := [number for number in new if not _is_often_spelled(number)]:
        places = tuple(Place("translation", number.start, number.end) for number in new)
        yield Check("number", f"The source lacks the number {_listed(new)}.", places=places)


def _differences(pair: Pair) -> tuple[list[Number], list[Number]]:
    """The numbers that only the source has, and those that only the translation has."""
    texts = [without_placeholders(text.raw) for text in pair]
    signed, clock = not any(map(_SPELLED_MINUS.search, texts)), any(map(_TWELVE_HOUR.search, texts))
    whole = [list(find_numbers(text, signed)) for text in texts]
    source, translation = (_split_if_it_helps(texts[side], whole[side], whole[1 - side], clock) for side in (0, 1))
    lost, new = _unmatched(source, translation, clock), _unmatched(translation, source, clock)
    if new and not lost:  # a number that the source has twice may have been changed once
        had, has = (Counter(number.values for number in side) for side in (source, translation))
        lost = [number for number in source if had[number.values] > has[number.values] > 0]

    lost, new = _without_conversions(texts[0], lost, new)
    new, lost = _without_conversions(texts[1], new, lost)
    return lost, new


def _without_conversions(text: str, ours: list[Number], theirs: list[Number]) -> tuple[list[Number], list[Number]]:
    """Leave out each imperial measure of ours whose metric value is among theirs, and that value too."""
    values = np.array([[float(min(each.values)), float(max(each.values))] for each in theirs]).reshape(-1, 2)
    left, converted = [], np.zeros(len(theirs), bool)
    for number in ours:
        metric = np.array(list(_metric_values(text, number)))
        found = np.isclose(values[..., None], metric, rtol=_ROUNDING).any(axis=(1, 2)) if len(metric) else False
        converted |= found
        left += [] if np.any(found) else [number]
    return left, [number for number, is_converted in zip(theirs, converted, strict=True) if not is_converted]


def _metric_values(text: str, number: Number) -> Iterator[float]:
    for unit, factors in _METRIC_FACTORS.items():
        if regex.match(rf"{_BEFORE_UNIT}(?:{unit})\b", text, pos=number.end):
            yield from (float(value) * factor for value in number.values for factor in factors)
    if regex.match(rf"{_BEFORE_UNIT}(?:degrees?|F|Fahrenheit)\b", text, pos=number.end):
        yield from ((float(value) - 32) / 1.8 for value in number.values)


def _split_if_it_helps(text: str, ours: list[Number], theirs: list[Number], clock: bool) -> list[Number]:
    """Take "16.30" for a time, and not a decimal, when the other side has its parts and not its value."""
    unmatched = set(_unmatched(ours, theirs, clock))
    several = [
        number
        for number in unmatched
        if _MAYBE_SEVERAL.fullmatch(number.text) or _DAY_AND_MONTH.fullmatch(text, number.start, number.end + 1)
    ]
    strangers = set(_unmatched([number.parts()[0] for number in several], theirs, clock))
    split = {number for number in several if number.parts()[0] not in strangers}
    return [part for number in ours for part in (number.parts() if number in split else [number])]


def _unmatched(ours: list[Number], theirs: list[Number], clock: bool) -> list[Number]:
    values = {value for number in theirs for value in number.values}
    if clock:
        values |= {hour + shift for hour in values if 0 <= hour <= 24 for shift in (12, -12)}
    return [number for number in ours if number.text != "00" and not number.values & values]  # minutes may be left out


def _is_often_spelled(number: Number) -> bool:
    is_small = any(value <= _SPELLED_UP_TO and value == value.to_integral() for value in number.values)
    return is_small or any(len(value.normalize().as_tuple().digits) == 1 for value in number.values)


def _listed(numbers: list[Number]) -> str:
    return listed([number.text for number in numbers])
