"""Mixing the components' estimates into one verdict, by the weights in ensemble.json."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, StringConstraints

from explainable_qe.annotation.spans import Marking
from explainable_qe.records import Estimate, Floats, Levels, Offsets
from explainable_qe.utils.settings import Settings, validate
from explainable_qe.utils.storage import read_versioned

ENSEMBLE = "ensemble.json"
EVEN_ODDS = Levels(0.5, 0.5, 0.5)
Signals = dict[str, Floats]
Components = dict[Annotated[str, StringConstraints(pattern=r"^[a-z_]+$")], dict[str, Any]]
"""Each component is named after its module, and reads its own settings."""


def logit(probability: ArrayLike) -> Floats:
    clipped = np.clip(np.asarray(probability, dtype=float), 1e-6, 1 - 1e-6)
    return np.asarray(np.log(clipped / (1 - clipped)))


def sigmoid(logits: ArrayLike) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.asarray(logits))))


class Mix(Settings):
    """A weighted sum of named signals, turned into a probability."""

    bias: float = 0.0
    weights: dict[str, float]

    def __call__(self, signals: Mapping[str, Floats]) -> Floats:
        return sigmoid(self.bias + sum(weight * signals[name] for name, weight in self.weights.items()))


class ModelOutputs(NamedTuple):
    """All that the models say about one pair."""

    estimates: dict[str, Estimate]
    links: list[Offsets]
    similarity: Levels[Floats]  # each word's best cosine with the other side; gaps have none


class Preset(Settings):
    """Without `errors`, `major` and `score`, the verdict is the components' plain mean."""

    components: Components | None = None  # in place of the ensemble's own
    lime: bool = False  # whether the verdict needs LIME's values
    errors: Levels[Mix] | None = None
    major: Levels[Mix] | None = None
    score: Mix | None = None
    thresholds: Levels[float]
    pair_thresholds: dict[str, Levels[float]] = Field(default_factory=dict)
    component_thresholds: dict[str, Levels[float]]
    marking: Marking

    def mix(self, outputs: ModelOutputs) -> Estimate:
        if not (self.errors and self.major and self.score):
            return plain_mean(list(outputs.estimates.values()))
        signals = place_signals(outputs)
        errors, major = (apply_mixes(mixes, signals) for mixes in (self.errors, self.major))
        return Estimate(100 * float(self.score(sentence_signals(outputs, errors, major))), errors, major)


class Ensemble(Settings):
    """`tune` writes the presets."""

    format_version: Literal[1] = 1
    aligner: dict[str, Any]
    proposer: dict[str, Any] | None = None
    components: Components
    measured_pairs: tuple[str, ...] = ()
    presets: dict[str, Preset] = Field(default_factory=dict)


def plain_mean(estimates: list[Estimate]) -> Estimate:
    """Of logits, once each component's have the mean and spread that the tagger's have in this sentence."""
    tagger = next(each for each in estimates if each.major)
    assert tagger.major

    def mean(level: int) -> Floats:
        scale, columns = logit(tagger.errors[level]), [logit(each.errors[level]) for each in estimates]
        standard = np.mean([(values - values.mean()) / (values.std() + 1e-9) for values in columns], axis=0)
        return sigmoid(scale.mean() + scale.std() * standard)

    errors = Levels(mean(0), mean(1), mean(2))
    major = Levels(*(np.minimum(*both) for both in zip(errors, tagger.major, strict=True)))
    return Estimate(float(np.mean([each.score for each in estimates])), errors, major)


def read_ensemble(folder: Path) -> Ensemble:
    return validate(Ensemble, read_versioned(folder / ENSEMBLE, 1), folder / ENSEMBLE)


def apply_mixes(mixes: Levels[Mix], signals: Levels[Signals]) -> Levels[Floats]:
    return Levels(*(mix(level) for mix, level in zip(mixes, signals, strict=True)))


def place_signals(outputs: ModelOutputs) -> Levels[Signals]:
    """Each signal rises with the chance of an error."""
    signals = Levels[Signals](
        {"dissimilarity": 1 - outputs.similarity.words}, {}, {"dissimilarity": 1 - outputs.similarity.source}
    )
    for name, estimate in outputs.estimates.items():
        for index, level in enumerate(signals):
            level[name] = logit(estimate.errors[index])
            if estimate.major:
                level[f"{name} major"] = logit(estimate.major[index])
    return signals


def sentence_signals(outputs: ModelOutputs, errors: Levels[Floats], major: Levels[Floats]) -> Signals:
    """Each signal rises with quality. The last two keep the score in step with the marks."""
    signals = {name: logit(estimate.score / 100) for name, estimate in outputs.estimates.items()}
    signals["sound words"] = -logit(errors.words.mean())
    signals["no major error"] = 1 - np.concatenate(major).max()
    return signals
