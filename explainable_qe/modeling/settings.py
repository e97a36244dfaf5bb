"""What a model is, as its recipe and its config.json both state it."""

from typing import Literal

from pydantic import NonNegativeInt, PositiveInt, model_validator

from explainable_qe.utils.settings import Settings


class EncoderSettings(Settings):
    """`shared_layers` are frozen and run once for all models. With `apart` they read each side alone.

    `centred` takes each side's mean off its states before they are matched. In a masked language model that mean is
    mostly the language, and hides what the subwords share.
    """

    name: str
    revision: str = "main"
    shared_layers: NonNegativeInt
    apart: bool = False
    centred: bool = False

    @model_validator(mode="after")
    def _check(self) -> "EncoderSettings":
        if self.centred and not self.apart:
            raise ValueError("`centred` needs `apart`")
        return self


LABSE = EncoderSettings(
    name="sentence-transformers/LaBSE", revision="836121a0533e5664b21c7aacc5d22951f2b8b25b", shared_layers=6, apart=True
)
XLM_R = EncoderSettings(
    name="FacebookAI/xlm-roberta-base", revision="e73636d4f797dec63c3081bb6ed5c7b0bb3f2089", shared_layers=4
)


class ModelSettings(Settings):
    """`subwords` says how word labels reach subwords. With `fills`, the model has its own word-insertion head.

    With `categories`, it also names each word's kind of error. An `anchored` one keeps its encoder's entailment head.
    """

    component: str
    encoder: EncoderSettings
    rank: PositiveInt = 32
    depth: PositiveInt | None = None
    subwords: Literal["pooled", "naive", "heuristic"] = "pooled"
    tags: bool = True  # a recipe takes it from the component
    fills: bool = False
    categories: bool = False
    anchored: bool = False

    @model_validator(mode="after")
    def _check(self) -> "ModelSettings":
        if self.depth and self.depth <= self.encoder.shared_layers:
            raise ValueError("depth must be more than the encoder's shared_layers")
        if self.anchored and (self.depth or self.encoder.apart):
            raise ValueError("the entailment head of an `anchored` model reads the last layer, and both sides together")
        return self
