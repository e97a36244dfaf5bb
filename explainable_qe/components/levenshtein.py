"""levenshtein: deletion and mask-insertion heads that learned from post-edits, in a linear mix of models."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from pydantic import Field, PositiveFloat

from explainable_qe.components.base import Batch, Model, ModelLoader
from explainable_qe.modeling.proposer import Proposer
from explainable_qe.records import Estimate, Floats, Levels
from explainable_qe.utils.settings import Settings, validate


class LevenshteinSettings(Settings):
    models: dict[str, PositiveFloat] = Field(min_length=1)  # each folder's weight


class Levenshtein:
    def __init__(self, loader: ModelLoader, settings: LevenshteinSettings) -> None:
        self.settings = settings
        self.models = [loader.model(name, "levenshtein") for name in settings.models]

    @property
    def editor(self) -> Model:
        """The model that suggests fixes: one that can fill in words, else the one with the most weight."""
        ranked = zip(self.models, self.settings.models.values(), strict=True)
        return max(ranked, key=lambda each: (each[0].network.filler is not None, each[1]))[0]

    def own_proposer(self) -> Proposer | None:
        return Proposer(*self.editor) if self.editor.network.filler else None

    def opinions(self, batch: Batch) -> list[tuple[Estimate, ...]]:
        """For each pair, every model's estimate."""
        return list(zip(*(model.estimate(batch) for model in self.models), strict=True))

    def estimate(self, batch: Batch) -> list[Estimate]:
        return [blend(opinions, list(self.settings.models.values())) for opinions in self.opinions(batch)]


def blend(opinions: Sequence[Estimate], weights: Sequence[float]) -> Estimate:
    def mean(values: list[Levels[Floats]]) -> Levels[Floats]:
        return Levels(*(np.average(level, axis=0, weights=weights) for level in zip(*values, strict=True)))

    return Estimate(
        float(np.average([each.score for each in opinions], weights=weights)),
        mean([each.errors for each in opinions]),
        mean([each.major for each in opinions if each.major]),
    )


def load(loader: ModelLoader, settings: dict[str, Any]) -> Levenshtein:
    return Levenshtein(loader, validate(LevenshteinSettings, settings, "levenshtein in ensemble.json"))
