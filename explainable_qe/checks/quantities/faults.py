"""Saying how a quantity of the translation differs from the source's."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal

import regex

from explainable_qe.checks.quantities.matching import differences, units_differ
from explainable_qe.checks.quantities.numerals import Quantity, find_quantities
from explainable_qe.checks.quantities.units import CURRENCY, english_name
from explainable_qe.checks.texts import CheckedText
from explainable_qe.checks.wording import listed, shortened
from explainable_qe.records import ADDITION, LOCALE, MISTRANSLATION, OMISSION, Check, Offsets

_SCALE_LIKE = regex.compile(
    r"\b(?:[mb]ill?[ijy]?[oaóu][nr]|tril|м[иі]л|मिलि|बिलि|ट्रिलि|মিলি|বিলি|[مب]ي?لي|میلی|מיל|ביל)", regex.I
)
_NEARBY = 20  # characters
_SCORE_FACTOR = 0.75
_SPELLED_UP_TO = 31  # small numbers and days are often written out, and months are often numbered
_MOST_SWAPS_SOUGHT = 50


def check_quantities(source: CheckedText, translation: CheckedText, links: Sequence[Offsets]) -> Iterator[Check]:
    """`links` is the word alignment, which shows what a number without a unit counts."""
    if not (source.has_digits or translation.has_digits):
        return
    ours, theirs = find_quantities(source), find_quantities(translation)
    lost, added = differences(source, translation, ours, theirs)
    if swapped := _swapped(source, translation, ours, theirs, links):
        old, new = swapped
        yield Check(
            "number",
            f"The numbers {listed(each.digits for each in old)} have changed places.",
            _SCORE_FACTOR,
            (
                *(translation.place(each.start, each.end, "major") for each in new),
                *(source.place(each.start, each.end) for each in old),
            ),
            MISTRANSLATION,
        )
        lost, added = [each for each in lost if each not in old], [each for each in added if each not in new]

    pairs = _pair_up(lost, added)
    yield from filter(None, (_changed(source, translation, *pair) for pair in pairs))
    paired = [{pair[side] for pair in pairs} for side in (0, 1)]
    # With nothing in its place, a number may just be written out. Say so, but leave marks and score to the models.
    for side, quantities, lead, category in (
        (source, set(lost) - paired[0], "The translation", OMISSION),
        (translation, set(added) - paired[1], "The source", ADDITION),
    ):
        if unusual := sorted((each for each in quantities if not _is_often_spelled(each)), key=lambda each: each.start):
            message = f"{lead} lacks the number {listed(each.digits for each in unusual)}."
            yield Check("number", message, 1.0, tuple(side.place(each.start, each.end) for each in unusual), category)


def _figures(quantity: Quantity) -> str:
    return "".join(str(int(digit)) for digit in quantity.digits if digit.isdecimal())


def _pair_up(lost: list[Quantity], added: list[Quantity]) -> list[tuple[Quantity, Quantity]]:
    """First those with the same figures, then those with the same unit, then the rest in order."""
    pairs: dict[Quantity, Quantity] = {}
    for key in (_figures, lambda each: each.units, lambda _: None):
        waiting, taken = defaultdict[object, list[Quantity]](list), set(pairs.values())
        for new in reversed(added):
            waiting[key(new)] += [new] * (new not in taken)
        pairs |= {old: waiting[key(old)].pop() for old in lost if old not in pairs and waiting[key(old)]}
    return sorted(pairs.items(), key=lambda pair: pair[1].start)


def _changed(source: CheckedText, translation: CheckedText, old: Quantity, new: Quantity) -> Check | None:
    same_figures, is_money = _figures(old) == _figures(new), _is_money(old) and _is_money(new)
    if (
        same_figures
        and bool(old.power) != bool(new.power)
        and _may_have_scale(*((translation, new) if old.power else (source, old)))
    ):
        return None
    had, has = _in_english(source, old), _in_english(translation, new)
    message = f"The source has {had}; the translation has {has}."
    other_unit = units_differ(old.units, new.units)
    start, end = (new.outer_start, new.outer_end) if other_unit or old.power != new.power else (new.start, new.end)
    counterpart = source.place(old.outer_start, old.outer_end)
    if is_money and other_unit and not same_figures:
        message = f"The source has {had}, which the translation converts to {has}; check the rate."
        return Check("unit", message, 1.0, (translation.place(start, end, "minor"), counterpart), LOCALE)
    category = MISTRANSLATION
    if old.digits == new.digits and old.power == new.power and not other_unit:
        values = (f"{min(each.values).normalize():f}" for each in (old, new))
        message = "{} means {} in the source's language, but {} in the translation's.".format(old.digits, *values)
        category = LOCALE
    # Plain digits are right in any language, and so can be offered as the fix.
    is_plain = old.digits.lstrip("-").isdecimal() and old.power == new.power == 0 and not other_unit
    places = translation.place(start, end, "major", old.digits if is_plain else None), counterpart
    return Check("unit" if other_unit else "number", message, _SCORE_FACTOR, places, category)


def _may_have_scale(side: CheckedText, quantity: Quantity) -> bool:
    """One that CLDR does not list: of a language that was not recognised, borrowed, or not right after the number."""
    nearby = side.prose[max(quantity.start - _NEARBY // 2, 0) : quantity.end + _NEARBY]
    return not side.sure_language or _SCALE_LIKE.search(nearby) is not None


def _is_money(quantity: Quantity) -> bool:
    return any(unit.dimension == CURRENCY for unit in quantity.units)


def _in_english(side: CheckedText, quantity: Quantity) -> str:
    """With its scale multiplied out and its unit by name, for someone who does not read its language."""
    if quantity.power:
        number = f"{max(quantity.values, key=abs).normalize():,f}"
    elif len(quantity.units) == 1:
        number = quantity.digits
    else:
        return shortened(side.raw[quantity.outer_start : quantity.outer_end])
    names = [english_name(unit, quantity.values == {1}) for unit in quantity.units if len(quantity.units) == 1]
    return " ".join([shortened(number), *names])


def _is_often_spelled(quantity: Quantity) -> bool:
    def is_simple(value: Decimal) -> bool:
        is_small = value <= _SPELLED_UP_TO and value == value.to_integral()
        return is_small or len(value.normalize().as_tuple().digits) == 1

    return any(map(is_simple, quantity.values))


def _swapped(
    source: CheckedText,
    translation: CheckedText,
    ours: list[Quantity],
    theirs: list[Quantity],
    links: Sequence[Offsets],
) -> tuple[list[Quantity], list[Quantity]] | None:
    """Two numbers of which each now stands where the other did, as in "8 tablets every 2 hours"."""
    if not 2 <= len(ours) <= _MOST_SWAPS_SOUGHT or not 2 <= len(theirs) <= _MOST_SWAPS_SOUGHT:
        return None
    equals = {old: [new for new in theirs if new.values & old.values] for old in ours}
    partner = {old: found[0] for old, found in equals.items() if len(found) == 1}
    partner = {old: new for old, new in partner.items() if sum(new in found for found in equals.values()) == 1}
    linked = set(links)

    def same_unit(old: Quantity, new: Quantity) -> bool:
        return bool(old.units & new.units)

    def same_noun(old: Quantity, new: Quantity) -> bool:
        return (_next_word(source, old), _next_word(translation, new)) in linked

    for first, own in partner.items():
        for second, other in partner.items():
            if first == second or same_unit(first, own) or same_unit(second, other):
                continue
            by_unit = same_unit(first, other) and not any(same_unit(first, each) for each in ours if each != first)
            if by_unit or (same_noun(first, other) and same_noun(second, own)):
                return sorted([first, second], key=lambda each: each.start), sorted(
                    [own, other], key=lambda each: each.start
                )
    return None


def _next_word(side: CheckedText, quantity: Quantity) -> int:
    word = side.text.overlapping(quantity.start, quantity.end).stop
    return word if word < len(side.text) and side.text.tokens[word].isalpha() else -1
