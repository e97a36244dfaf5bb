"""Reasons and fixes against errors whose kind, meaning and correction are known."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from rapidfuzz.distance import Levenshtein

from explainable_qe.annotation.reasons import quoted
from explainable_qe.corpora.contrastive.contrast import Contrast
from explainable_qe.corpora.contrastive.glosses import WrongWord
from explainable_qe.evaluation.figures import Figures, shares
from explainable_qe.records import GRAMMAR, MISTRANSLATION, OMISSION, REGISTER, Assessment, MarkedError, Offsets
from explainable_qe.text.words import split_words

# Kinds that MQM lets a rater file in more than one way. A lost "not" is a wrong meaning, and a word left out.
_ALSO_RIGHT = {"negation": (OMISSION,), "formality": (REGISTER,), "gender": (GRAMMAR,)}


def error_at(assessment: Assessment, places: Sequence[Offsets], counterparts: Sequence[Offsets]) -> MarkedError | None:
    """The surest error that touches one of the places in the translation, or that says a counterpart is left out."""

    def touches(error: MarkedError) -> bool:
        here = [place for place in (*error.marked, error.translation) if place and place.side == "translation"]
        if any(place.start <= end and place.end >= start for place in here for start, end in places):
            return True
        there = error.source if error.category == OMISSION else None
        return any(there and there.start < end and there.end > start for start, end in counterparts)

    return max(filter(touches, assessment.errors), key=lambda error: error.confidence, default=None)


def categories(name: str, contrasts: Sequence[Contrast], faulty: Sequence[Assessment]) -> Figures:
    """Of the planted errors that were marked. Each kind weighs the same in the share with the right category."""
    by_kind, counterparts, single = defaultdict[str, list[bool]](list), [], []
    for contrast, assessment in zip(contrasts, faulty, strict=True):
        if error := error_at(assessment, contrast.places, contrast.counterparts or ()):
            by_kind[contrast.kind].append(error.category in (contrast.category, *_ALSO_RIGHT.get(contrast.kind, ())))
            there, known = error.source, contrast.counterparts or ()
            is_found = any(there and there.start < end and there.end > start for start, end in known)
            counterparts.append((is_found, bool(known)))
            single.append((len(assessment.errors) == 1, 1))
    if not by_kind:
        return {}
    weighed = [(is_right / len(rows), 1 / len(rows)) for rows in by_kind.values() for is_right in rows]
    return shares(name, category_right=weighed, counterpart_right=counterparts, counted_once=single)


def glosses(
    name: str,
    rows: Sequence[WrongWord],
    assessments: Sequence[Assessment],
    with_glosses: Callable[[list[Assessment]], list[Assessment]],
) -> Figures:
    """Both for the errors as the models marked them, and for the true places, which measures the dictionary alone."""

    def tally(errors: list[MarkedError | None]) -> tuple[list[tuple[float, float]], list[tuple[float, float]]]:
        found = [(row, each, error) for row, each, error in zip(rows, assessments, errors, strict=True) if error]
        glossed = with_glosses([replace(each, errors=(error,)) for _, each, error in found])
        given: list[tuple[float, float]] = [(0, 0)]
        right: list[tuple[float, float]] = [(0, 0)]
        for (row, _, error), each in zip(found, glossed, strict=True):
            reason = each.errors[0].reason
            given.append((reason != error.reason, 1))
            is_right = any(f"means {quoted(gloss)}".lower() in reason.lower() for gloss in row.glosses)
            right.append((is_right, reason != error.reason))
        return given, right

    given, right = tally([error_at(each, [row.place.offsets], ()) for row, each in zip(rows, assessments, strict=True)])
    true = tally(
        [MarkedError((row.place,), row.place, row.counterpart, "major", 1, MISTRANSLATION, "") for row in rows]
    )
    return shares(name, gloss_given=given, gloss_right=right, lookup_given=true[0], lookup_right=true[1])


def restorations(
    name: str, contrasts: Sequence[Contrast], faulty: Sequence[Assessment], sound: Sequence[Assessment]
) -> Figures:
    """The assessments hold their fixes. An error is of one word if one word's edit makes its correction."""
    exact, offered, moves = [], [], []
    for contrast, each in zip(contrasts, faulty, strict=True):
        correction = contrast.sound.translation.tokens
        before = Levenshtein.distance(contrast.faulty.translation.tokens, correction)
        after = Levenshtein.distance(split_words(each.fix.translation).tokens, correction) if each.fix else before
        exact.append((before == 1 and after == 0, before == 1))
        offered.append((bool(each.fix), 1))
        moves.append((np.sign(after - before), bool(each.fix)))
    return shares(
        name,
        restored=exact,
        fixed=offered,
        closer_fix=[(move < 0, is_offered) for move, is_offered in moves],
        further_fix=[(move > 0, is_offered) for move, is_offered in moves],
        left_alone=[(0, 0), *((not each.fix, 1) for each in sound)],
    )
