"""Keeping those candidate edits that raise the score."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from explainable_qe.records import Assessment, Chunk, Edit, Fix, Floats, Pair
from explainable_qe.text.rewriting import apply_edits, fit_in

Propose = Callable[[Pair, dict[int, range], Floats], Iterable[tuple[int, range, str]]]
"""From a pair, its spans' words and each word's chance of deletion, to a span, the words to replace and new ones."""
Rescore = Callable[[Sequence[tuple[str, str]]], list[float]]

_LEAST_GAIN = 0.5  # points; less than this is noise


def suggest(assessment: Assessment, propose: Propose, rescore: Rescore, tokenized: bool) -> Assessment:
    """Each sentence is fixed alone, so the work grows with the text and not with its square."""
    source, translation = (text.raw for text in assessment.pair)
    best: dict[int, Edit] = {}
    for chunk in assessment.chunks:
        if all(chunk.of(assessment.pair)):
            best = _edits(assessment, chunk, propose, rescore, tokenized) | best
    edits = tuple(best[span] for span in sorted(best))
    if edits:
        # Edits that help alone can clash, so the best single one competes with all together.
        texts = [apply_edits(translation, chosen) for chosen in (edits, [max(edits, key=lambda edit: edit.score)])]
        score, text = max(zip(rescore([(source, text) for text in texts]), texts, strict=True))
        if score > assessment.score:
            return replace(assessment, edits=edits, fix=Fix(text, score))
    return replace(assessment, edits=())


def _edits(
    assessment: Assessment, chunk: Chunk, propose: Propose, rescore: Rescore, tokenized: bool
) -> dict[int, Edit]:
    pair, (first, last) = chunk.of(assessment.pair), chunk.translation
    spans = {}
    for number, span in enumerate(assessment.spans):
        start, stop = span.places.start, span.places.stop - span.is_omission
        if span.side == "translation" and first <= start and stop <= last:
            spans[number] = range(start - first, stop - first)
    if not spans:
        return {}

    text, edits = pair.translation, []
    for number, places, words in propose(pair, spans, assessment.verdict.errors.words[first:last]):
        start = text.words[places.start][0] if places else text.gap_offset(places.start)
        edits.append(Edit(number, *fit_in(text.raw, start, text.gap_offset(places.stop), words, tokenized), 0.0))
    texts = [text.raw, *(apply_edits(text.raw, [edit]) for edit in edits)]
    before, *scores = rescore([(pair.source.raw, each) for each in texts])
    origin = assessment.pair.translation.words[first][0]
    return {
        edit.span: edit._replace(start=edit.start + origin, end=edit.end + origin, score=score)
        for score, edit in sorted(zip(scores, edits, strict=True))  # so that each span's best comes last
        if score >= before + _LEAST_GAIN
    }
