"""What a model is, as its recipe and its config.json both state it."""

from typing import Literal

from pydantic import NonNegativeInt, PositiveInt

from explainable_qe.core.settings import Settings


class EncoderSettings(Settings):
    """`shared_layers` are frozen and run once for all models. With `apart` they read each side alone."""

    name: str
    revision: str = "main"
    shared_layers: NonNegativeInt
    apart: bool = False


class ModelSettings(Settings):
    component: Literal["transquest", "divergent", "levenshtein"]
    encoder: EncoderSettings
    rank: PositiveInt = 32
    depth: PositiveInt | None = None
