"""levenshtein: deletion and mask-insertion heads that learned from post-edits, in a linear mix of models."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from pydantic import Field, PositiveFloat

from explainable_qe.components.base import Batch, Component, Model, ModelLoader
from explainable_qe.components.ensemble import mean_categories
from explainable_qe.modeling.editing.proposer import Proposer
from explainable_qe.records import Estimate, Floats, Levels, Offsets, Pair
from explainable_qe.utils.settings import Settings


class LevenshteinSettings(Settings):
    models: dict[str, PositiveFloat] = Field(min_length=1)  # each folder's weight
    major: dict[str, PositiveFloat] | None = None  # their weights for major errors, where those differ


class Levenshtein(Component):
    name = "levenshtein"
    edits = True
    settings_type = LevenshteinSettings
    settings: LevenshteinSettings

    @classmethod
    def settings_for(cls, models: Sequence[str]) -> dict[str, Any]:
        return {"models": dict.fromkeys(models, 1)}

    @classmethod
    def models_in(cls, settings: dict[str, Any]) -> list[str]:
        return list(settings["models"])

    def load(self, loader: ModelLoader) -> None:
        self.models = [loader.model(name, self.name) for name in self.settings.models]

    @property
    def editor(self) -> Model:
        """The model that suggests fixes: one that can fill in words, else the one with the most weight."""
        ranked = zip(self.models, self.settings.models.values(), strict=True)
        return max(ranked, key=lambda each: (each[0].network.filler is not None, each[1]))[0]

    def own_proposer(self) -> Proposer | None:
        return Proposer(*self.editor) if self.editor.network.filler else None

    def observe(self, batch: Batch) -> list[tuple[Estimate, ...]]:
        return list(zip(*map(batch.estimates, self.models), strict=True))

    def estimate(self, observed: Sequence[Estimate], pair: Pair, links: Sequence[Offsets]) -> Estimate:
        weights, major_weights = self.settings.models, self.settings.major or self.settings.models

        def mean(values: list[Levels[Floats]], by_model: dict[str, float]) -> Levels[Floats]:
            shares = np.array([by_model[name] for name in weights]) / sum(by_model.values())
            return Levels(*(shares @ np.stack(level) for level in zip(*values, strict=True)))

        return Estimate(
            float(np.average([each.score for each in observed], weights=[*weights.values()])),
            mean([each.errors for each in observed], weights),
            mean([each.major or each.errors for each in observed], major_weights),
            lead=observed[[*weights].index(max(weights, key=major_weights.__getitem__))],
            categories=mean_categories(observed),
        )
