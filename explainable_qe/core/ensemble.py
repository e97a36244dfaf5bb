"""Mixing the components' estimates into one verdict, by the weights in ensemble.json."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, StringConstraints

from explainable_qe.core.records import Bools, Estimate, Floats, Levels, Offsets
from explainable_qe.core.settings import Settings, validate
from explainable_qe.core.storage import read_versioned

ENSEMBLE = "ensemble.json"
Signals = dict[str, Floats]


def logit(chance: ArrayLike) -> Floats:
    clipped = np.clip(np.asarray(chance, dtype=float), 1e-6, 1 - 1e-6)
    return np.asarray(np.log(clipped / (1 - clipped)))


class Mix(Settings):
    """A weighted sum of named signals, turned into a probability."""

    bias: float = 0.0
    weights: dict[str, float]

    def __call__(self, signals: Mapping[str, Floats]) -> Floats:
        total = self.bias + sum(weight * signals[name] for name, weight in self.weights.items())
        return np.asarray(1 / (1 + np.exp(-total)))


class Reading(NamedTuple):
    """All that the models say about one pair."""

    estimates: dict[str, Estimate]
    links: list[Offsets]
    similarity: Levels[Floats]  # each word's best cosine with the other side; gaps have none


class Marking(Settings):
    """A place is marked from `minor` up on its chance of an error, and from `major` up on that of a major one."""

    minor: Levels[float]
    major: Levels[float]


class Preset(Settings):
    errors: Levels[Mix]
    major: Levels[Mix]
    score: Mix
    thresholds: Levels[float]
    component_thresholds: dict[str, Levels[float]]
    marking: Marking

    def mix(self, reading: Reading) -> Estimate:
        signals = place_signals(reading)
        errors, major = (apply_mixes(mixes, signals) for mixes in (self.errors, self.major))
        return Estimate(100 * float(self.score(sentence_signals(reading, errors, major))), errors, major)


class Ensemble(Settings):
    """Each component reads its own settings, and is named after its module. `tune` writes the presets."""

    format_version: Literal[1] = 1
    aligner: dict[str, Any]
    components: dict[Annotated[str, StringConstraints(pattern=r"^[a-z_]+$")], dict[str, Any]]
    measured_pairs: tuple[str, ...] = ()
    presets: dict[str, Preset] = Field(default_factory=dict)


def read_ensemble(folder: Path) -> Ensemble:
    return validate(Ensemble, read_versioned(folder / ENSEMBLE, 1), folder / ENSEMBLE)


def apply_mixes(mixes: Levels[Mix], signals: Levels[Signals]) -> Levels[Floats]:
    return Levels(*(mix(level) for mix, level in zip(mixes, signals, strict=True)))


def apply_thresholds(values: Levels[Floats], thresholds: Levels[float]) -> Levels[Bools]:
    return Levels(*(level >= least for level, least in zip(values, thresholds, strict=True)))


def place_signals(reading: Reading) -> Levels[Signals]:
    """Each signal rises with the chance of an error."""
    signals = Levels[Signals](
        {"dissimilarity": 1 - reading.similarity.words}, {}, {"dissimilarity": 1 - reading.similarity.source}
    )
    for name, estimate in reading.estimates.items():
        for index, level in enumerate(signals):
            level[name] = logit(estimate.errors[index])
            if estimate.major:
                level[f"{name} major"] = logit(estimate.major[index])
    return signals


def sentence_signals(reading: Reading, errors: Levels[Floats], major: Levels[Floats]) -> Signals:
    """Each signal rises with quality. The last two keep the score in step with the marks."""
    signals = {name: logit(estimate.score / 100) for name, estimate in reading.estimates.items()}
    signals["sound words"] = -logit(errors.words.mean())
    signals["no major error"] = 1 - np.concatenate(major).max()
    return signals
