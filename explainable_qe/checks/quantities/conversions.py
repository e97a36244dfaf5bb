"""Hiding a right conversion from the models, which take "16 km" for a mistranslation of "10 miles"."""

from dataclasses import replace

from explainable_qe.checks.quantities.matching import conversions
from explainable_qe.checks.quantities.numerals import find_quantities
from explainable_qe.checks.quantities.units import english_name
from explainable_qe.checks.texts import checked_texts
from explainable_qe.records import Pair, Segment


def with_converted_source(segment: Segment, pair: Pair) -> Pair:
    """The pair, with the translation's amount standing in for each quantity of the source that it rightly converts."""
    source, translation = checked_texts(segment, pair)
    if not (source.has_digits and translation.has_digits):
        return pair
    stand_ins = dict[int, str]()
    for old, new in conversions(find_quantities(source), find_quantities(translation)):
        words = pair.source.overlapping(old.outer_start, old.outer_end)
        number, unit = translation.raw[new.start : new.end], translation.raw[new.end : new.outer_end]
        if source.language == "en" and len(new.units) == 1 and not new.power:
            unit = english_name(min(new.units), new.values == {1})
        stand_ins |= dict.fromkeys(words, "") | {words[-1]: unit, words[0]: number + unit * (len(words) == 1)}
    if not stand_ins:
        return pair
    others = pair.source.stand_ins or (None,) * len(pair.source)
    merged = tuple(stand_ins.get(word, other) for word, other in enumerate(others))
    return pair._replace(source=replace(pair.source, stand_ins=merged))
