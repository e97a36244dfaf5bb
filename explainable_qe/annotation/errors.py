"""The errors of a pair, each with its places, severity, category and reason."""

from collections.abc import Sequence

from explainable_qe.annotation.categories import categorise
from explainable_qe.annotation.counterparts import Links, main_place
from explainable_qe.annotation.grouping import Group, group_marks
from explainable_qe.annotation.reasons import reason_for, swapped_reason
from explainable_qe.annotation.spans import Marking, apply_thresholds, consecutive, overrule
from explainable_qe.records import (
    ADDITION,
    MISTRANSLATION,
    OMISSION,
    Check,
    Estimate,
    Levels,
    Location,
    MarkedError,
    Offsets,
    Pair,
    Severity,
)


def find_errors(
    pair: Pair, estimate: Estimate, links: Sequence[Offsets], checks: Sequence[Check], marking: Marking
) -> tuple[MarkedError, ...]:
    """The errors of a pair, in the translation's order.

    Args:
        pair: The source and the translation.
        estimate: The models' probabilities, before the rules change them.
        links: The word alignment, as (source word, translation word).
        checks: The rules that fired.
        marking: The thresholds for minor and major errors.
    """
    major = apply_thresholds(estimate.major or estimate.errors, marking.major)
    likely = apply_thresholds(estimate.errors, marking.minor)
    aligned = Links(pair, links)
    groups = group_marks(aligned, estimate.errors, Levels(*(a | b for a, b in zip(likely, major, strict=True))), checks)
    if not groups:
        return ()
    values, source_words = overrule(pair, estimate.errors, checks), {token.lower() for token in pair.source.tokens}

    def error_of(group: Group) -> MarkedError:
        marked = _marked_places(pair, group)
        there = main_place(pair, "source", group.counterpart)
        here = marked[0] if marked[0].side == "translation" else main_place(pair, "translation", group.targets)
        likeliest = max(level[each].max(initial=0) for level, each in zip(values, group.marked, strict=True))
        confidence = round(float(likeliest), 6)
        if check := group.check:
            assert group.severity
            return MarkedError(marked, here, there, group.severity, confidence, check.category, check.message, check)

        is_major = any(level[each].any() for level, each in zip(major, group.marked, strict=True))
        severity: Severity = "major" if is_major or major.source[group.counterpart].any() else "minor"
        if group.is_swap:
            reason = swapped_reason(*(_text(pair, place) for place in marked[:2]))
            return MarkedError(marked, here, there, severity, confidence, MISTRANSLATION, reason, is_swap=True)
        category = OMISSION
        if here and not here.is_omission:
            words = group.marked.words or list(here.places)
            weights = estimate.errors.words[words]
            learned = None if estimate.categories is None else weights @ estimate.categories[words]
            category = categorise([pair.translation.tokens[word] for word in words], source_words, bool(there), learned)
        if category == ADDITION and not group.marked.source:
            there = None
        reason = reason_for(category, _text(pair, here), _text(pair, there))
        return MarkedError(marked, here, there, severity, confidence, category, reason)

    errors = map(error_of, groups)
    return tuple(sorted(errors, key=lambda each: (not each.translation, (each.translation or each.marked[0]).offsets)))


def _marked_places(pair: Pair, group: Group) -> tuple[Location, ...]:
    words, gaps, source = map(sorted, group.marked)
    return (
        *(Location.of_words(pair, "translation", run) for run in consecutive(words)),
        *(Location.of_gap(pair, gap) for gap in gaps),
        *(Location.of_words(pair, "source", run) for run in consecutive(source)),
    )


def _text(pair: Pair, place: Location | None) -> str:
    return getattr(pair, place.side).raw[place.start : place.end] if place else ""
