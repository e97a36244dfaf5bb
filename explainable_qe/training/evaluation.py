"""`evaluate`: the ensemble and each component against human labels, by the same path that users take."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from explainable_qe.core.metrics import correlations, explanation_scores, tag_scores
from explainable_qe.core.progress import track
from explainable_qe.core.records import Assessment, Bools, Estimate, Levels, Pair, Segment
from explainable_qe.core.spans import level_of
from explainable_qe.core.words import split_words
from explainable_qe.estimator import Estimator
from explainable_qe.training.corpora import eval4nlp, mlqe_pe, mqm, ntrex
from explainable_qe.training.examples import Example, filled, sample

ENSEMBLE = "ensemble"
Sets = dict[str, dict[str, list[Example]]]
Results = dict[str, dict[str, dict[str, dict[str, float]]]]
"""Figures by corpus, language pair, system and metric."""

_CHUNK = 128


def read_sets(data: Path, names: Sequence[str], split: str, rows: int | None) -> Sets:
    readers = {
        "eval4nlp": lambda: {pair: eval4nlp.read(data, pair, split) for pair in eval4nlp.PAIRS[split]},
        "mlqe-pe": lambda: {pair: mlqe_pe.read(data, pair, split) for pair in mlqe_pe.PAIRS},
        "unseen": lambda: {pair: mlqe_pe.read_unseen(data, pair, split) for pair in mlqe_pe.UNSEEN_PAIRS},
        "mqm": lambda: {pair: [rated.whole() for rated in mqm.read(data, pair, split)] for pair in mqm.PAIRS},
        "ntrex": lambda: _sound_translations(data, split),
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
            sets[name].append(Example(pair, "-".join(languages), filled(pair, 0), filled(pair, 0)))
    return sets


def evaluate(estimator: Estimator, sets: Sets, lime: bool = False) -> Results:
    results: Results = {}
    seen: dict[Pair, Assessment] = {}  # Eval4NLP's dev sets are also MLQE-PE's
    for corpus, parts in sets.items():
        for languages, examples in parts.items():
            fresh = [example for example in examples if example.pair not in seen]
            for start in track(range(0, len(fresh), _CHUNK), f"{corpus} {languages}"):
                rows = [(_segment(example), example.pair) for example in fresh[start : start + _CHUNK]]
                seen |= {
                    each.pair: estimator.with_lime(each) if lime else each for each in estimator.assess_pairs(rows)
                }
            assessments = [seen[example.pair] for example in examples]
            figures = (
                {ENSEMBLE: _sound_figures(assessments)} if corpus == "ntrex" else _system_figures(examples, assessments)
            )
            results.setdefault(corpus, {})[languages] = figures
    return results


def _segment(example: Example) -> Segment:
    source, target = example.languages.split("-")
    return Segment(example.pair.source.raw, example.pair.translation.raw, None, source, target)


def _system_figures(examples: list[Example], assessments: list[Assessment]) -> dict[str, dict[str, float]]:
    systems = {ENSEMBLE: [(each.verdict, each.tags) for each in assessments]}
    for name in assessments[0].components:
        systems[name] = [(each.components[name], each.component_tags[name]) for each in assessments]
    return {name: _figures(examples, outputs) for name, outputs in systems.items()}


def _figures(examples: list[Example], outputs: list[tuple[Estimate, Levels[Bools]]]) -> dict[str, float]:
    figures = correlations([example.da for example in examples], [estimate.score for estimate, _ in outputs])
    tagged = {}
    for index, level in enumerate(Levels._fields):
        gold = [example.errors[index] for example in examples]
        if not any(np.isnan(labels).any() for labels in gold):
            ranking = explanation_scores(gold, [estimate.errors[index] for estimate, _ in outputs])
            figures |= {f"{level} {name}": value for name, value in ranking.items() if not np.isnan(value)}
            tagged[level] = np.concatenate(gold), np.concatenate([tags[index] for _, tags in outputs])
    if {"words", "gaps"} <= tagged.keys():
        tagged["pooled"] = (
            np.append(tagged["words"][0], tagged["gaps"][0]),
            np.append(tagged["words"][1], tagged["gaps"][1]),
        )
    for level, both in tagged.items():
        figures |= {f"{level} {name}": value for name, value in tag_scores(*both).items()}
    return figures


def _sound_figures(assessments: list[Assessment]) -> dict[str, float]:
    marked = sum(len(span.places) for each in assessments for span in each.spans if level_of(span) == 0)
    return {
        "unmarked": 1 - marked / sum(len(each.pair.translation) for each in assessments),
        "no major": float(np.mean([all(span.severity != "major" for span in each.spans) for each in assessments])),
        "score": float(np.mean([each.score for each in assessments])) / 100,
    }
