"""`evaluate`: the ensemble and each component against human labels, by the same path that users take."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from explainable_qe.corpora.contrastive.contrast import Contrast
from explainable_qe.estimator import Estimator
from explainable_qe.evaluation import calibration, explanations, faithfulness, figures
from explainable_qe.evaluation.figures import ENSEMBLE, Figures
from explainable_qe.evaluation.length import length_figures
from explainable_qe.evaluation.sets import Sets
from explainable_qe.records import Assessment, Pair, Segment
from explainable_qe.utils.progress import track
from explainable_qe.utils.statistics import interval

MEAN = "mean"
_ROWS_AT_ONCE = 256
_CALIBRATED = ("mlqe-pe", "mqm", "bio-mqm")


def evaluate(estimator: Estimator, sets: Sets, lime: bool = False) -> dict[str, Any]:
    """ "results" has figures by corpus, part, system and metric, each with its interval's "low" and "high"."""
    lime = lime or estimator.preset.lime
    seen: dict[Pair, Assessment] = {}  # Eval4NLP's dev sets are also MLQE-PE's

    def assess(title: str, pairs: Sequence[tuple[Pair, str]]) -> list[Assessment]:
        fresh = [(_segment(pair, languages), pair) for pair, languages in dict(pairs).items() if pair not in seen]
        for start in track(range(0, len(fresh), _ROWS_AT_ONCE), title):
            for each in estimator.assess_pairs(fresh[start : start + _ROWS_AT_ONCE]):
                seen[each.pair] = each
        return [seen[pair] for pair, _ in pairs]

    def with_lime(title: str, assessments: list[Assessment]) -> list[Assessment]:
        return [estimator.with_lime(each) for each in track(assessments, f"{title}, LIME")]

    def measure_contrasts(corpus: str, title: str, rows: list[Any]) -> Figures:
        """A set with no sound rows of its own sets each error against all the others' corrections."""
        contrasts, sound = ([row for row in rows if isinstance(row, Contrast) == kind] for kind in (True, False))
        if corpus == "length":
            return length_figures(title, sound, contrasts, partial(assess, title))
        correct, faulty = (assess(title, [(each[side], each.languages) for each in contrasts]) for side in (0, 1))
        own = assess(title, [(each.pair, each.languages) for each in sound])
        if corpus == "reasons":
            return explanations.categories(title, contrasts, faulty)
        if corpus == "restorations":
            fixed = ([estimator.with_fix(each) for each in track(side, title)] for side in (faulty, own))
            return explanations.restorations(title, contrasts, *fixed)
        others = own or assess(title, [(each.sound, each.languages) for part in sets[corpus].values() for each in part])
        judged = list(zip(contrasts, correct, faulty, strict=True))
        found = figures.contrasts(title, judged, others) | figures.sound(title, own or correct)
        return found | (faithfulness.top_word(title, contrasts, with_lime(title, faulty)) if lime else {})

    def measure(corpus: str, title: str, rows: list[Any]) -> dict[str, Figures]:
        if any(isinstance(row, Contrast) for row in rows):
            return {ENSEMBLE: measure_contrasts(corpus, title, rows)}
        assessments = assess(title, [(each.pair, each.languages) for each in rows])
        if corpus == "glosses":
            return {ENSEMBLE: explanations.glosses(title, rows, assessments, estimator.with_glosses)}
        if corpus == "ntrex":
            return {ENSEMBLE: figures.sound(title, assessments)}
        if corpus == "fixes":
            fixed = [estimator.with_fix(each, pretokenized=True) for each in track(assessments, title, len(rows))]
            return {ENSEMBLE: figures.fixes(title, rows, fixed)}
        assessments = with_lime(title, assessments) if lime else assessments
        systems = figures.by_system(title, rows, assessments)
        if lime:
            systems[ENSEMBLE] |= faithfulness.deletion(title, estimator.lime.score, assessments)
        if corpus == "mqm":
            systems[ENSEMBLE] |= figures.queue(title, rows, assessments)
        return systems

    results, meanings = {}, {}
    for corpus, parts in sets.items():
        if by_part := {part: measure(corpus, f"{corpus} {part}", rows) for part, rows in parts.items() if rows}:
            results[corpus] = {part: _with_intervals(systems) for part, systems in (by_part | _means(by_part)).items()}
        if corpus in _CALIBRATED:
            judged = [(example, seen[example.pair]) for rows in parts.values() for example in rows]
            meanings[corpus] = {
                "reliability": calibration.reliability(judged),
                "bands": calibration.bands(judged),
                "severities": calibration.severities(judged),
            }
    sizes = {corpus: sum(map(len, parts.values())) for corpus, parts in sets.items()}
    return {"signature": estimator.signature, "rows": sizes, "results": results, "calibration": meanings}


def _segment(pair: Pair, languages: str) -> Segment:
    source, target = languages.split("-")
    return Segment(pair.source.raw, pair.translation.raw, None, source, target)


def _means(by_part: dict[str, dict[str, Figures]]) -> dict[str, dict[str, Figures]]:
    """Over the parts. The poster had no si-en, so MLQE-PE also gets a mean without it."""

    def mean(parts: list[dict[str, Figures]]) -> dict[str, Figures]:
        return {
            system: {
                metric: np.mean([part[system][metric] for part in parts], axis=0)
                for metric in first
                if all(metric in part[system] for part in parts)
            }
            for system, first in parts[0].items()
        }

    means = {MEAN: mean(list(by_part.values()))} if len(by_part) > 1 else {}
    if "si-en" in by_part:
        means[f"{MEAN} of six"] = mean([each for part, each in by_part.items() if part != "si-en"])
    return means


def _with_intervals(systems: dict[str, Figures]) -> dict[str, dict[str, float]]:
    return {
        system: {
            metric + end: round(value, 4)
            for metric, draws in each.items()
            for end, value in zip(("", " low", " high"), interval(draws), strict=True)
        }
        for system, each in systems.items()
    }
