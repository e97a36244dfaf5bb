"""Keeping those rewrites that leave no error in their place when the sentence is scored again."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from explainable_qe.explanation.fixing.fixer import Change, Rewrite
from explainable_qe.records import ADDITION, OMISSION, Assessment, Chunk, Edit, Fix, Location, MarkedError
from explainable_qe.text.rewriting import apply_edits

Propose = Callable[[Assessment, MarkedError, Chunk, bool], list[Rewrite]]
Rescore = Callable[[Sequence[tuple[str, str]]], list[Assessment]]


def suggest(assessment: Assessment, propose: Propose, rescore: Rescore, tokenized: bool) -> Assessment:
    """The assessment with its fix. Each sentence is fixed alone, so the work grows with the text, not its square."""
    source, translation = (text.raw for text in assessment.pair)
    found: dict[int, tuple[Edit, Rewrite]] = {}
    for chunk in assessment.chunks:
        if all(chunk.of(assessment.pair)):
            found = _edits(assessment, chunk, propose, rescore, tokenized) | found
    edits: list[Edit] = []
    for edit in sorted((edit for edit, _ in found.values()), key=lambda edit: (edit.start, edit.end)):
        if not edits or edits[-1].end <= edit.start:
            edits.append(edit)
    if not edits:
        return replace(assessment, edits=())

    # Edits that help alone can clash, so the best single one competes with all together.
    choices = [edits, [max(edits, key=lambda edit: edit.score)]][: len(edits)]
    results = rescore([(source, apply_edits(translation, chosen)) for chosen in choices])
    best, chosen = max(zip(results, choices, strict=True), key=lambda each: each[0].score)
    if best.score < assessment.score:
        return replace(assessment, edits=())
    errors = list(assessment.errors)
    for edit in chosen:
        errors[edit.error] = _with_replacements(assessment, errors[edit.error], found[edit.error][1])
    fix = Fix(best.pair.translation.raw, best.score)
    return replace(assessment, errors=tuple(errors), edits=tuple(chosen), fix=fix)


def _edits(
    assessment: Assessment, chunk: Chunk, propose: Propose, rescore: Rescore, tokenized: bool
) -> dict[int, tuple[Edit, Rewrite]]:
    """For each error of a chunk, the first rewrite that mends it."""
    text, (first, last) = assessment.pair.translation, chunk.translation
    # With the spaces around it, which a rule may want changed.
    origin, end = text.gap_offset(first), text.words[last][0] if last < len(text) else len(text.raw)
    trials = [
        (_as_edit(text.raw, number, rewrite), rewrite, place)
        for number, error in enumerate(assessment.errors)
        if (place := error.translation)
        and first <= place.places.start
        and place.places.stop - place.is_omission <= last
        for rewrite in propose(assessment, error, chunk, tokenized)
        if origin <= rewrite[0].start and rewrite[-1].end <= end
    ]
    if not trials:
        return {}
    source = assessment.pair.source.raw if len(assessment.chunks) == 1 else chunk.of(assessment.pair).source.raw
    texts = [text.raw[origin : edit.start] + edit.text + text.raw[edit.end : end] for edit, _, _ in trials]
    before, *results = rescore([(source, each) for each in (text.raw[origin:end], *texts)])

    found: dict[int, tuple[Edit, Rewrite]] = {}
    for (edit, rewrite, place), after in zip(trials, results, strict=True):
        start = min(edit.start, place.start) - origin
        stop = max(edit.end, place.end) - origin + len(edit.text) - (edit.end - edit.start)
        if _is_no_worse(after, before) and _is_clean(after, start, stop):
            found.setdefault(edit.error, (edit._replace(score=after.score), rewrite))
    return found


def _as_edit(raw: str, error: int, rewrite: Rewrite) -> Edit:
    start, end = rewrite[0].start, rewrite[-1].end
    return Edit(error, start, end, _applied(raw, start, end, rewrite), 0.0)


def _applied(raw: str, start: int, end: int, changes: Sequence[Change]) -> str:
    """The characters from `start` to `end`, with the changes made. A change may reach past them by a space."""
    shifted = [Edit(0, max(each.start - start, 0), each.end - start, each.text, 0.0) for each in changes]
    return apply_edits(raw[start:end], shifted)


def _is_no_worse(after: Assessment, before: Assessment) -> bool:
    """A higher score is not enough: a deletion can raise it, and leave something out."""
    omissions = [sum(error.category == OMISSION for error in each.errors) for each in (after, before)]
    return after.score >= before.score and omissions[0] <= omissions[1]


def _is_clean(assessment: Assessment, start: int, end: int) -> bool:
    """Whether no error lies on these characters of the translation, and nothing is missing beside them."""
    places = [place for error in assessment.errors for place in (*error.marked, error.translation) if place]
    return not any(
        start - 1 <= place.start <= end if place.is_omission else place.start < end and place.end > start
        for place in places
        if place.side == "translation"
    )


def _with_replacements(assessment: Assessment, error: MarkedError, rewrite: Rewrite) -> MarkedError:
    """The error with the new text for each of its places. A caret moves to where the missing words fit."""
    pair, main = assessment.pair, error.translation
    assert main
    if main.is_omission and not error.check:
        moved = Location.of_gap(pair, pair.translation.overlapping(rewrite[0].start, rewrite[0].start).start)
        error = replace(
            error, translation=moved, marked=tuple(moved if each == main else each for each in error.marked)
        )

    replacements = []
    for place in dict.fromkeys((*error.marked, error.translation)):
        if place and place.side == "translation":
            inside = [each for each in rewrite if each.start <= place.end and each.end >= place.start]
            if error.category == ADDITION and not error.check and inside:
                replacements.append((place, ""))  # without the capital that the next word may have gained
            elif inside:
                replacements.append((place, _applied(pair.translation.raw, place.start, place.end, inside)))
    return replace(error, replacements=tuple(replacements))
