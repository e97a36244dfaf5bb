"""divergent: a model that learned to rank and locate synthetic errors, with no human labels."""

from typing import Any

from explainable_qe.components.base import Model, ModelLoader
from explainable_qe.utils.settings import Settings, validate


class DivergentSettings(Settings):
    model: str


def load(loader: ModelLoader, settings: dict[str, Any]) -> Model:
    return loader.model(validate(DivergentSettings, settings, "divergent in ensemble.json").model, "divergent")
