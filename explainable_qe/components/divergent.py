"""divergent: a model that learned to rank and locate synthetic errors, with no human labels."""

from typing import Any

from explainable_qe.components.base import Model, Shelf
from explainable_qe.core.settings import Settings, validate


class DivergentSettings(Settings):
    model: str


def load(shelf: Shelf, settings: dict[str, Any]) -> Model:
    return shelf.model(validate(DivergentSettings, settings, "divergent in ensemble.json").model, "divergent")
