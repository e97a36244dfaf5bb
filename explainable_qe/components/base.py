"""What every component is given, and what it must give back."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple

import torch

from explainable_qe.modeling.alignment import Alignment, align
from explainable_qe.modeling.encoders.base import Encoded, Encoder
from explainable_qe.modeling.encoders.loading import load_encoder
from explainable_qe.modeling.network import Network
from explainable_qe.modeling.predictions import tagged
from explainable_qe.modeling.settings import EncoderSettings
from explainable_qe.modeling.storage.weights import load_network, read_config
from explainable_qe.records import Estimate, Offsets, Pair
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.settings import Settings


class Model(NamedTuple):
    encoder: Encoder
    network: Network


class Batch:
    """Pairs that fit the window. Each encoder's shared layers, and each model, run once however many ask."""

    def __init__(self, pairs: Sequence[Pair]) -> None:
        self.pairs = pairs
        self._encoded: dict[Encoder, Encoded] = {}
        self._estimates: dict[Model, list[Estimate]] = {}

    def encoded(self, encoder: Encoder) -> Encoded:
        if encoder not in self._encoded:
            self._encoded[encoder] = encoder.encode(encoder.tokenizer.lay_out(self.pairs, encoder.device))
        return self._encoded[encoder]

    def estimates(self, tagger: Model) -> list[Estimate]:
        if tagger not in self._estimates:
            self._estimates[tagger] = tagged(tagger.network(self.encoded(tagger.encoder)))
        return self._estimates[tagger]

    def alignments(self, aligner: Encoder) -> list[Alignment]:
        return align(self.encoded(aligner))


class ModelLoader:
    """Loads models by name. Those on the same encoder share one copy of it."""

    def __init__(self, folder_of: Callable[[str], Path], device: torch.device) -> None:
        self.folder_of, self.device = folder_of, device
        self.encoders: dict[EncoderSettings, Encoder] = {}
        self.models: dict[str, Model] = {}
        self.windows: list[Callable[[Pair], bool]] = []  # whether a pair fits each thing that reads it

    def encoder(self, settings: EncoderSettings) -> Encoder:
        if settings not in self.encoders:
            self.encoders[settings] = load_encoder(settings, self.device)
            self.windows.append(self.encoders[settings].fits)
        return self.encoders[settings]

    def model(self, name: str, component: str) -> Model:
        folder = self.folder_of(name)
        settings = read_config(folder).model
        if settings.component != component:
            raise QEError(f"{folder} holds a {settings.component} model, but ensemble.json lists it under {component}.")
        if name not in self.models:
            encoder = self.encoder(settings.encoder)
            self.models[name] = Model(encoder, load_network(folder, settings, encoder))
        return self.models[name]


class OneModel(Settings):
    model: str


class Component:
    """One voice of the ensemble. Unless a subclass says more, it is one trained tagger.

    Defining a subclass in a module of this package registers it, for recipes, ensemble.json and `--models`.
    """

    name: ClassVar[str]
    human_labels: ClassVar[Literal["none", "sentences", "words"]] = "words"  # the most that it may learn from
    tags: ClassVar[bool] = True  # whether its models have tagging heads
    edits: ClassVar[bool] = False  # whether they may also write words
    settings_type: ClassVar[type[Settings]] = OneModel

    def __init__(self, loader: ModelLoader, settings: Any) -> None:
        self.settings = settings
        self.load(loader)

    @classmethod
    def settings_for(cls, models: Sequence[str]) -> dict[str, Any]:
        """Its entry in ensemble.json, for models that have not been tuned."""
        if len(models) > 1:
            raise QEError(f"{' and '.join(models)} are all {cls.name} models. Give one.")
        return {"model": models[0]}

    @classmethod
    def models_in(cls, settings: dict[str, Any]) -> list[str]:
        """The models that its entry in ensemble.json names."""
        return [settings["model"]] if "model" in settings else []

    def load(self, loader: ModelLoader) -> None:
        self.model = loader.model(self.settings.model, self.name)

    def observe(self, batch: Batch) -> Sequence[Any]:
        """For each pair, what the models say, before anything that `tune` chooses."""
        return batch.estimates(self.model)

    def estimate(self, observed: Any, pair: Pair, links: Sequence[Offsets]) -> Estimate:
        """The opinion that one observation gives under the settings. `links` is the word alignment."""
        assert isinstance(observed, Estimate)
        return observed
