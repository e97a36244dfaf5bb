"""The components of one preset, reading pairs together."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np
import torch
from safetensors.torch import load_file

from explainable_qe.components.base import Batch, Component, ModelLoader
from explainable_qe.components.ensemble import ENSEMBLE, ModelOutputs, Preset
from explainable_qe.components.registry import component_type
from explainable_qe.modeling.alignment import Alignment, embed
from explainable_qe.modeling.batching import map_sorted
from explainable_qe.modeling.editing.proposer import Proposer
from explainable_qe.modeling.encoders.loading import load_encoder
from explainable_qe.modeling.settings import EncoderSettings
from explainable_qe.modeling.storage.weights import WEIGHTS, read_config
from explainable_qe.records import Chunk, Floats, Levels, Pair, Text
from explainable_qe.text.chunks import cut
from explainable_qe.utils.scheduler import InferenceScheduler
from explainable_qe.utils.settings import validate

T = TypeVar("T")


class Observation(NamedTuple):
    """What each component's models say about one pair, before anything that `tune` chooses."""

    pair: Pair
    observed: dict[str, Any]
    alignment: Alignment


class ComponentRunner:
    def __init__(self, loader: ModelLoader, preset: Preset, proposer: EncoderSettings) -> None:
        self.loader, self.preset, self._proposer = loader, preset, proposer
        self.components: dict[str, Component] = {}
        for name, settings in preset.components.items():
            kind = component_type(name)
            self.components[name] = kind(loader, validate(kind.settings_type, settings, f"{name} in {ENSEMBLE}"))
        self.aligner = loader.encoder(preset.aligner)
        self.scheduler = InferenceScheduler()

    def find(self, kind: type[T]) -> T | None:
        """The preset's component of this class, if it has one."""
        return next((each for each in self.components.values() if isinstance(each, kind)), None)

    @cached_property
    def proposer(self) -> Proposer:
        """Only LIME and fixes need it. The loader is not told, so that loading it changes no pair's chunks."""
        return Proposer(self.loader.encoders.get(self._proposer) or load_encoder(self._proposer, self.loader.device))

    def fingerprint(self) -> str:
        """Of all that the preset's results depend on."""
        digest = hashlib.sha256((self._proposer.model_dump_json() + self.preset.model_dump_json()).encode())
        for folder in map(self.loader.folder_of, self.loader.models):
            digest.update(read_config(folder).model.model_dump_json().encode() + (folder / WEIGHTS).read_bytes())
        return digest.hexdigest()[:10]

    def parameters(self) -> int:
        """Counted in the files: the encoders whole, and each model's adapter and heads."""
        files = [self.loader.folder_of(name) / WEIGHTS for name in self.loader.models]
        own = sum(tensor.numel() for file in files for tensor in load_file(file).values())
        return own + sum(encoder.parameters for encoder in self.loader.encoders.values())

    def cut(self, pair: Pair) -> list[Chunk]:
        return cut(pair, self._embed, self.fits)

    def fits(self, pair: Pair) -> bool:
        return all(fits(pair) for fits in self.loader.windows)

    def _embed(self, texts: list[Text]) -> Floats:
        return embed(self.aligner, texts, self.scheduler.take)

    def map(self, work: Callable[[Batch], Iterable[T]], pairs: list[Pair]) -> list[T]:
        """Apply `work` to batches of pairs that fit the window, and give the results in the pairs' order."""

        def run(batch: list[Pair]) -> list[T]:
            with self.scheduler.take(), torch.inference_mode():
                return list(work(Batch(batch)))

        return map_sorted(run, pairs, self.aligner.tokenizer.size, self.aligner.batch_tokens)

    def observe(self, batch: Batch) -> list[Observation]:
        columns = {name: component.observe(batch) for name, component in self.components.items()}
        return [
            Observation(batch.pairs[row], {name: column[row] for name, column in columns.items()}, alignment)
            for row, alignment in enumerate(batch.alignments(self.aligner))
        ]

    def outputs(self, observation: Observation) -> ModelOutputs:
        pair, observed, (links, cosines) = observation
        estimates = {name: each.estimate(observed[name], pair, links) for name, each in self.components.items()}
        return ModelOutputs(estimates, links, Levels(cosines.max(0), np.zeros(0), cosines.max(1)))

    def read(self, batch: Batch) -> Iterator[ModelOutputs]:
        return map(self.outputs, self.observe(batch))
