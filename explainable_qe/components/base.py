"""What every component is given, and what it must give back."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Protocol

import torch

from explainable_qe.components.catalog import Catalog
from explainable_qe.modeling.alignment import Alignment, align
from explainable_qe.modeling.encoders.base import Encoded, Encoder
from explainable_qe.modeling.encoders.loading import load_encoder
from explainable_qe.modeling.network import Network
from explainable_qe.modeling.predictions import tagged
from explainable_qe.modeling.settings import EncoderSettings
from explainable_qe.modeling.weights import load_network, read_config
from explainable_qe.records import Estimate, Pair
from explainable_qe.utils.errors import QEError


class Batch:
    """Pairs that fit the window. Each encoder's shared layers run once, however many models ask."""

    def __init__(self, pairs: Sequence[Pair], aligner: Encoder) -> None:
        self.pairs, self._aligner = pairs, aligner
        self._encoded: dict[Encoder, Encoded] = {}

    def encoded(self, encoder: Encoder) -> Encoded:
        if encoder not in self._encoded:
            self._encoded[encoder] = encoder.encode(encoder.tokenizer.lay_out(self.pairs, encoder.device))
        return self._encoded[encoder]

    @cached_property
    def alignments(self) -> list[Alignment]:
        return align(self.encoded(self._aligner))


class Component(Protocol):
    def estimate(self, batch: Batch) -> list[Estimate]: ...


class Model(NamedTuple):
    encoder: Encoder
    network: Network

    def estimate(self, batch: Batch) -> list[Estimate]:
        return tagged(self.network(batch.encoded(self.encoder)))


class ModelLoader:
    """Loads the models of one catalog. Those on the same encoder share one copy of it."""

    def __init__(self, catalog: Catalog, device: torch.device) -> None:
        self.catalog, self.device = catalog, device
        self.encoders: dict[EncoderSettings, Encoder] = {}
        self.loaded: dict[str, Path] = {}
        self.windows: list[Callable[[Pair], bool]] = []  # whether a pair fits each thing that reads it

    def encoder(self, settings: EncoderSettings) -> Encoder:
        if settings not in self.encoders:
            self.encoders[settings] = load_encoder(settings, self.device)
            self.windows.append(self.encoders[settings].fits)
        return self.encoders[settings]

    def model(self, name: str, component: str) -> Model:
        folder = self.catalog.folder(name)
        settings = read_config(folder).model
        if settings.component != component:
            raise QEError(f"{folder} holds a {settings.component} model, but ensemble.json lists it under {component}.")
        encoder = self.encoder(settings.encoder)
        self.loaded[name] = folder
        return Model(encoder, load_network(folder, settings, encoder))
