"""All the components of one models folder, reading pairs together."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from typing import TypeVar

import numpy as np
import torch
from safetensors.torch import load_file

from explainable_qe.components.base import Batch, Component, ModelLoader
from explainable_qe.components.catalog import Catalog
from explainable_qe.components.ensemble import ENSEMBLE, Components, ModelOutputs, Preset
from explainable_qe.modeling.alignment import Alignment, embed
from explainable_qe.modeling.batching import map_sorted
from explainable_qe.modeling.encoders.loading import load_encoder
from explainable_qe.modeling.proposer import Proposer
from explainable_qe.modeling.settings import XLM_R, EncoderSettings
from explainable_qe.modeling.weights import WEIGHTS
from explainable_qe.records import Chunk, Estimate, Floats, Levels, Pair, Text
from explainable_qe.text.chunks import cut
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.scheduler import InferenceScheduler
from explainable_qe.utils.settings import validate

T = TypeVar("T")


class ComponentRunner:
    def __init__(self, catalog: Catalog, components: Components, device: torch.device) -> None:
        self.loader, self.ensemble = ModelLoader(catalog, device), catalog.ensemble
        self.components: dict[str, Component] = {}
        for name, settings in components.items():
            module = f"{__package__}.{name}"
            if not (find_spec(module) and hasattr(import_module(module), "load")):
                raise QEError(
                    f"{catalog.home / ENSEMBLE} lists the component {name}, which this version does not have."
                )
            self.components[name] = import_module(module).load(self.loader, settings)
        self.aligner = self.loader.encoder(validate(EncoderSettings, self.ensemble.aligner, f"aligner in {ENSEMBLE}"))
        self.scheduler = InferenceScheduler()

    @cached_property
    def proposer(self) -> Proposer:
        """Only LIME and fixes need it. It stays off the shelf, so that loading it changes no pair's chunks."""
        settings = validate(EncoderSettings, self.ensemble.proposer or XLM_R, f"proposer in {ENSEMBLE}")
        return Proposer(self.loader.encoders.get(settings) or load_encoder(settings, self.loader.device))

    def fingerprint(self, preset: Preset) -> str:
        """Of all that a preset's results depend on."""
        used = {"aligner": True, "proposer": True, "components": preset.components is None}
        settings = self.ensemble.model_dump_json(include={name for name, is_used in used.items() if is_used})
        digest = hashlib.sha256((settings + preset.model_dump_json()).encode())
        for folder in self.loader.loaded.values():
            digest.update((folder / WEIGHTS).read_bytes())
        return digest.hexdigest()[:10]

    def parameters(self) -> int:
        """Counted in the files: the encoders whole, and each model's adapter and heads."""
        files = [folder / WEIGHTS for folder in self.loader.loaded.values()]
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
                return list(work(Batch(batch, self.aligner)))

        return map_sorted(run, pairs, self.aligner.tokenizer.size, self.aligner.batch_tokens)

    def read(self, batch: Batch) -> Iterator[ModelOutputs]:
        estimates = {name: component.estimate(batch) for name, component in self.components.items()}
        for row, alignment in enumerate(batch.alignments):
            yield model_outputs({name: each[row] for name, each in estimates.items()}, alignment)


def model_outputs(estimates: dict[str, Estimate], alignment: Alignment) -> ModelOutputs:
    return ModelOutputs(
        estimates, alignment.links, Levels(alignment.cosines.max(0), np.zeros(0), alignment.cosines.max(1))
    )
