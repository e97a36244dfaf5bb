"""Mixing the components' estimates into one verdict, by the weights in ensemble.json."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, StringConstraints

from explainable_qe.annotation.spans import Marking
from explainable_qe.modeling.settings import XLM_R, EncoderSettings
from explainable_qe.modeling.storage.migrations import ENSEMBLE_MIGRATIONS, read_migrated
from explainable_qe.records import Estimate, Floats, Levels, Offsets
from explainable_qe.utils.settings import Settings, validate

ENSEMBLE = "ensemble.json"
EVEN_ODDS = Levels(0.5, 0.5, 0.5)
Signals = dict[str, Floats]
Components = dict[Annotated[str, StringConstraints(pattern=r"^[a-z_]+$")], dict[str, Any]]
"""Each component reads its own settings."""


def logit(probability: ArrayLike) -> Floats:
    clipped = np.clip(np.asarray(probability, dtype=float), 1e-6, 1 - 1e-6)
    return np.asarray(np.log(clipped / (1 - clipped)))


def sigmoid(logits: ArrayLike) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(np.asarray(logits) / 2))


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
    """The models behind a verdict, and how they combine. Without `errors`, `major` and `score`, by a plain mean."""

    aligner: EncoderSettings
    components: Components
    fit: Literal["mix", "thresholds", "nothing"] = "mix"  # how much of it `tune` chooses
    lime: bool = False  # whether the verdict needs LIME's values
    errors: Levels[Mix] | None = None
    major: Levels[Mix] | None = None
    score: Mix | None = None
    thresholds: Levels[float] = EVEN_ODDS
    pair_thresholds: dict[str, Levels[float]] = Field(default_factory=dict)
    component_thresholds: dict[str, Levels[float]] = Field(default_factory=dict)  # empty until `tune` has run
    marking: Marking = Marking(minor=EVEN_ODDS, major=EVEN_ODDS)

    def unfitted(self) -> "Preset":
        """The plain mean of the same components, where even odds make a tag or a mark."""
        thresholds = dict.fromkeys(self.components, EVEN_ODDS)
        return Preset(
            aligner=self.aligner,
            components=self.components,
            fit=self.fit,
            lime=self.lime,
            component_thresholds=thresholds,
        )

    def mix(self, outputs: ModelOutputs) -> Estimate:
        if not (self.errors and self.major and self.score):
            return plain_mean(list(outputs.estimates.values()))
        signals = place_signals(outputs)
        errors, major = (apply_mixes(mixes, signals) for mixes in (self.errors, self.major))
        score = 100 * float(self.score(sentence_signals(outputs, errors, major)))
        return Estimate(score, errors, major, categories=mean_categories(outputs.estimates.values()))


class Ensemble(Settings):
    format_version: Literal[2] = 2
    proposer: EncoderSettings = XLM_R
    measured_pairs: tuple[str, ...] = ()
    presets: dict[str, Preset]


def plain_mean(estimates: list[Estimate]) -> Estimate:
    """Of logits, once each component's have the mean and spread that the tagger's have in this sentence."""
    tagger = next(each for each in estimates if each.major)
    assert tagger.major

    def mean(level: int) -> Floats:
        scale = logit(tagger.errors[level])
        # Most of LIME's values are exactly 0, which has no logit.
        columns = [each.errors[level] if each.explainer == "lime" else logit(each.errors[level]) for each in estimates]
        standard = np.mean([(values - values.mean()) / (values.std() + 1e-9) for values in columns], axis=0)
        return sigmoid(scale.mean() + scale.std() * standard)

    errors = Levels(mean(0), mean(1), mean(2))
    major = Levels(*(np.minimum(*both) for both in zip(errors, tagger.major, strict=True)))
    return Estimate(
        float(np.mean([each.score for each in estimates])), errors, major, categories=mean_categories(estimates)
    )


def mean_categories(estimates: Iterable[Estimate]) -> Floats | None:
    known = [each.categories for each in estimates if each.categories is not None]
    return np.mean(known, 0) if known else None


def read_ensemble(folder: Path) -> Ensemble:
    return validate(Ensemble, read_migrated(folder / ENSEMBLE, ENSEMBLE_MIGRATIONS), folder / ENSEMBLE)


def apply_mixes(mixes: Levels[Mix], signals: Levels[Signals]) -> Levels[Floats]:
    return Levels(*(mix(level) for mix, level in zip(mixes, signals, strict=True)))


def place_signals(outputs: ModelOutputs) -> Levels[Signals]:
    """Each signal rises with the probability of an error."""
    signals = Levels[Signals](
        {"dissimilarity": 1 - outputs.similarity.words}, {}, {"dissimilarity": 1 - outputs.similarity.source}
    )
    for name, estimate in outputs.estimates.items():
        for index, level in enumerate(signals):
            level[name] = logit(estimate.errors[index])
            if estimate.major:
                level[f"{name} major"] = logit(estimate.major[index])
            if estimate.lead:
                level[f"{name} lead"] = logit(estimate.lead.errors[index])
    return signals


def sentence_signals(outputs: ModelOutputs, errors: Levels[Floats], major: Levels[Floats]) -> Signals:
    """Each signal rises with quality. The last two keep the score in step with the marks."""
    signals = {name: logit(estimate.score / 100) for name, estimate in outputs.estimates.items()}
    for name, estimate in outputs.estimates.items():
        if estimate.lead:
            signals[f"{name} lead"] = logit(estimate.lead.score / 100)
            signals[f"{name} lead, no error"] = -logit(np.concatenate(estimate.lead.errors).max())
    signals["sound words"] = -logit(errors.words.mean())
    signals["no major error"] = 1 - np.concatenate(major).max()
    return signals
