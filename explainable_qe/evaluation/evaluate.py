"""`evaluate`: the ensemble and each component against human labels, by the same path that users take."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from explainable_qe.corpora import critical, eval4nlp, mlqe_pe, mqm, ntrex, refresd
from explainable_qe.corpora.examples import Example, constant_labels, sample
from explainable_qe.estimator import Estimator
from explainable_qe.evaluation import calibration, figures
from explainable_qe.evaluation.figures import ENSEMBLE, Figures
from explainable_qe.records import Assessment, Pair, Segment
from explainable_qe.text.words import split_words
from explainable_qe.utils.progress import track
from explainable_qe.utils.statistics import interval

Sets = dict[str, dict[str, list[Any]]]
MEAN = "mean"
_CHUNK = 128
_CATASTROPHIC_ROWS = 300  # a pair: enough for a check
_CALIBRATED = ("mlqe-pe", "mqm", "unseen")


def read_sets(data: Path, names: Sequence[str], split: str, rows: int | None) -> Sets:
    """REFreSD is never chosen on, so only "test" has it. Both splits read the one set of catastrophic errors."""
    readers: dict[str, Callable[[], dict[str, list[Any]]]] = {
        "eval4nlp": lambda: {pair: eval4nlp.read(data, pair, split) for pair in eval4nlp.PAIRS[split]},
        "mlqe-pe": lambda: {pair: mlqe_pe.read(data, pair, split) for pair in mlqe_pe.PAIRS},
        "unseen": lambda: {pair: mlqe_pe.read_unseen(data, pair, split) for pair in mlqe_pe.UNSEEN_PAIRS},
        "mqm": lambda: {pair: [rated.whole() for rated in mqm.read(data, pair, split)] for pair in mqm.PAIRS},
        "ntrex": lambda: _sound_translations(data, split),
        "critical": lambda: dict(critical.read(data, split)),
        "mqm-critical": lambda: {"en-de and zh-en": critical.read_mqm(data, split)},
        "catastrophic": lambda: {
            pair: mlqe_pe.read_catastrophic(data, pair)[:_CATASTROPHIC_ROWS] for pair in mlqe_pe.CATASTROPHIC_PAIRS
        },
        "refresd": lambda: {"en-fr": refresd.read(data)} if split == "test" else {},
        "fixes": lambda: {
            "all seven pairs": [row for pair in mlqe_pe.PAIRS for row in mlqe_pe.read(data, pair, split)]
        },
    }
    return {
        name: {pair: sample(examples, rows, random.Random(0)) for pair, examples in readers[name]().items()}
        for name in names
    }


def _sound_translations(data: Path, split: str) -> dict[str, list[Example]]:
    """Each line once from English and once into it, the other language taking turns."""
    texts, others = ntrex.read(data, set(ntrex.LANGUAGES), split), ntrex.LANGUAGES[1:]
    sets: dict[str, list[Example]] = {"en-xx": [], "xx-en": []}
    for line in range(len(texts["en"])):
        other = others[line % len(others)]
        for name, languages in (("en-xx", ("en", other)), ("xx-en", (other, "en"))):
            pair = Pair(*(split_words(texts[language][line]) for language in languages))
            sets[name].append(Example(pair, "-".join(languages), constant_labels(pair, 0), constant_labels(pair, 0)))
    return sets


def evaluate(estimator: Estimator, sets: Sets, lime: bool = False) -> dict[str, Any]:
    """ "results" has figures by corpus, part, system and metric, each with its interval's "low" and "high"."""
    seen: dict[Pair, Assessment] = {}  # Eval4NLP's dev sets are also MLQE-PE's

    def assess(title: str, pairs: Sequence[tuple[Pair, str]]) -> list[Assessment]:
        fresh = [(_segment(pair, languages), pair) for pair, languages in dict(pairs).items() if pair not in seen]
        for start in track(range(0, len(fresh), _CHUNK), title):
            for each in estimator.assess_pairs(fresh[start : start + _CHUNK]):
                seen[each.pair] = estimator.with_lime(each) if lime else each
        return [seen[pair] for pair, _ in pairs]

    def measure(corpus: str, title: str, rows: list[Any]) -> dict[str, Figures]:
        if corpus.endswith("critical"):
            sides = (assess(title, [(each[side], each.languages) for each in rows]) for side in (0, 1))
            return {ENSEMBLE: figures.critical(title, rows, list(zip(*sides, strict=True)))}
        assessments = assess(title, [(each.pair, each.languages) for each in rows])
        if corpus == "ntrex":
            return {ENSEMBLE: figures.sound(title, assessments)}
        if corpus == "fixes":
            fixed = [estimator.with_fix(each, pretokenized=True) for each in track(assessments, title, len(rows))]
            return {ENSEMBLE: figures.fixes(title, rows, fixed)}
        systems = figures.by_system(title, rows, assessments)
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
