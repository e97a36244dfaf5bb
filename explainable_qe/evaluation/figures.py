"""Assessments against human labels. Each figure comes with its value in a thousand bootstrap samples."""

import zlib
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from explainable_qe.annotation.spans import level_of
from explainable_qe.corpora.contrastive.contrast import Contrast
from explainable_qe.corpora.examples import Example
from explainable_qe.evaluation import metrics
from explainable_qe.records import Assessment, Bools, Estimate, Floats, Levels
from explainable_qe.utils import statistics

Figures = dict[str, Floats]
"""Each metric's value, and then its value in each sample."""

ENSEMBLE = "ensemble"
_QUEUE_SHARE = 0.2


def _sums(rows: Sequence[Sequence[float]] | Floats, name: str) -> Floats:
    """Sets are sampled apart from each other, and the systems of one set alike."""
    return statistics.resampled_sums(np.asarray(rows, dtype=float), zlib.crc32(name.encode()))


def shares(name: str, **rows: Sequence[tuple[float, float]]) -> Figures:
    """Each figure is the sum of its rows' first numbers over that of their second."""
    sums = {metric.replace("_", " "): _sums(each, name) for metric, each in rows.items()}
    return {
        metric: each[:, 0] / np.where(each[:, 1], each[:, 1], np.nan) for metric, each in sums.items() if each[0, 1]
    }


def by_system(name: str, examples: list[Example], assessments: list[Assessment]) -> dict[str, Figures]:
    systems = {ENSEMBLE: [(each.verdict, each.tags) for each in assessments]}
    for component in assessments[0].components:
        systems[component] = [(each.components[component], each.component_tags[component]) for each in assessments]
    return {system: _labelled(name, examples, outputs) for system, outputs in systems.items()}


def _labelled(name: str, examples: list[Example], outputs: list[tuple[Estimate, Levels[Bools]]]) -> Figures:
    gold, scores = np.array([example.da for example in examples]), np.array([each.score for each, _ in outputs])
    figures = {
        "pearson": statistics.pearson(_sums(statistics.pearson_terms(gold, scores), name)),
        "spearman": statistics.pearson(
            _sums(statistics.pearson_terms(statistics.ranks(gold), statistics.ranks(scores)), name)
        ),
    }
    if set(gold) == {0, 1}:  # a sentence's share of the other class that it is ranked rightly against
        figures |= shares(
            name, sentence_auc=[(each, 1) for each in statistics.wins(scores[gold == 1], scores[gold == 0])]
        )
    counts = {}
    for index, level in enumerate(Levels._fields):
        labels = [example.errors[index] for example in examples]
        if any(np.isnan(each).any() for each in labels):
            continue
        sums = _sums(metrics.explanation_sums(labels, [each.errors[index] for each, _ in outputs]), name)
        if sums[0, 0]:
            means = sums[:, 1:].T / np.where(sums[:, 0], sums[:, 0], np.nan)
            figures |= {f"{level} {metric}": each for metric, each in zip(("auc", "ap", "recall"), means, strict=True)}
        counts[level] = _sums(
            [metrics.confusion(each, tags[index]).tolist() for each, (_, tags) in zip(labels, outputs, strict=True)],
            name,
        )
    if {"words", "gaps"} <= counts.keys():
        counts["pooled"] = counts["words"] + counts["gaps"]
    for level, each in counts.items():
        figures |= {f"{level} {metric}": values for metric, values in metrics.tag_scores(each).items()}
    return figures


def marked_words(assessment: Assessment, severity: str | None = None) -> Bools:
    marked = np.zeros(len(assessment.pair.translation), bool)
    for span in assessment.spans:
        if level_of(span) == 0 and severity in (None, span.severity):
            marked[span.places] = True
    return marked


def sound(name: str, assessments: list[Assessment]) -> Figures:
    return shares(
        name,
        unmarked=[((~marked_words(each)).sum(), len(each.pair.translation)) for each in assessments],
        no_major=[(all(span.severity != "major" for span in each.spans), 1) for each in assessments],
        score=[(each.score, 100) for each in assessments],
    )


def is_marked(contrast: Contrast, correct: Assessment, faulty: Assessment) -> bool:
    """A mark must touch the error. What was left out may show as a caret or on the source, if it is new there."""
    here = [span for span in faulty.spans if span.side == "translation"]
    if any(span.start < end and span.end > start for start, end in contrast.places for span in here if span.text):
        return True
    gaps = [start for start, end in contrast.places if start == end]
    old = {word for span in correct.spans if span.side == "source" for word in span.places}
    return any(span.start - 1 <= gap <= span.end + 1 for gap in gaps for span in here) or (
        bool(gaps) and any(not old.issuperset(span.places) for span in faulty.spans if span.side == "source")
    )


def contrasts(name: str, rows: Sequence[tuple[Contrast, Assessment, Assessment]], others: list[Assessment]) -> Figures:
    """Each row has the assessments of its correction and of its error. `others` are sound translations.

    Separation is how often one of those, of another source, outscores the error.
    """
    separation = [
        statistics.wins([each.score for each in others if each.pair.source != faulty.pair.source], [faulty.score])[0]
        for _, _, faulty in rows
    ]
    return shares(
        name,
        separation=[(each, 1) for each in separation],
        lowered=[(faulty.score < correct.score, 1) for _, correct, faulty in rows],
        marked=[(is_marked(*row), 1) for row in rows],
        faulty_score=[(faulty.score, 100) for _, _, faulty in rows],
    )


def queue(name: str, examples: list[Example], assessments: list[Assessment]) -> Figures:
    """The share of the raters' major errors that lie in the worst-scored fifth of the segments."""
    first = statistics.ranks([each.score for each in assessments]) <= _QUEUE_SHARE * len(assessments)
    return shares(name, queue=[(each.majors * early, each.majors) for each, early in zip(examples, first, strict=True)])


def fixes(name: str, examples: list[Example], assessments: list[Assessment]) -> Figures:
    """Closer and further are by word edit distance to the human post-edit, among all the fixes offered."""
    offered, moves = [], []
    for example, each in zip(examples, assessments, strict=True):
        assert example.post_edit
        before = Levenshtein.distance(example.pair.translation.tokens, example.post_edit.tokens)
        offered.append((bool(before and each.fix), bool(before)))
        moves.append(
            np.sign(Levenshtein.distance(each.fix.translation.split(), example.post_edit.tokens) - before)
            if each.fix
            else None
        )
    closer, further = ([(move == sign, move is not None) for move in moves] for sign in (-1, 1))
    return shares(name, offered=offered, closer=closer, further=further)
