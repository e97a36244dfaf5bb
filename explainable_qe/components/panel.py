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

from explainable_qe.components.base import Batch, Component, Shelf
from explainable_qe.components.catalog import Catalog
from explainable_qe.core.ensemble import ENSEMBLE, Components, Preset, Reading
from explainable_qe.core.errors import QEError
from explainable_qe.core.pieces import cut
from explainable_qe.core.records import Estimate, Floats, Levels, Pair, Piece, Text
from explainable_qe.core.settings import validate
from explainable_qe.core.turns import Turns
from explainable_qe.neural.alignment import Alignment, embed
from explainable_qe.neural.batching import map_sorted
from explainable_qe.neural.proposer import Proposer
from explainable_qe.neural.settings import XLM_R, EncoderSettings
from explainable_qe.neural.trunks import load_encoder
from explainable_qe.neural.weights import WEIGHTS

T = TypeVar("T")


class Panel:
    def __init__(self, catalog: Catalog, components: Components, device: torch.device) -> None:
        self.shelf, self.ensemble = Shelf(catalog, device), catalog.ensemble
        self.components: dict[str, Component] = {}
        for name, settings in components.items():
            module = f"{__package__}.{name}"
            if not (find_spec(module) and hasattr(import_module(module), "load")):
                raise QEError(
                    f"{catalog.home / ENSEMBLE} lists the component {name}, which this version does not have."
                )
            self.components[name] = import_module(module).load(self.shelf, settings)
        self.aligner = self.shelf.encoder(validate(EncoderSettings, self.ensemble.aligner, f"aligner in {ENSEMBLE}"))
        self.turns = Turns()

    @cached_property
    def proposer(self) -> Proposer:
        """Only LIME and fixes need it. It stays off the shelf, so that loading it changes no pair's pieces."""
        settings = validate(EncoderSettings, self.ensemble.proposer or XLM_R, f"proposer in {ENSEMBLE}")
        return Proposer(self.shelf.encoders.get(settings) or load_encoder(settings, self.shelf.device))

    def fingerprint(self, preset: Preset) -> str:
        """Of all that a preset's results depend on."""
        used = {"aligner": True, "proposer": True, "components": preset.components is None}
        settings = self.ensemble.model_dump_json(include={name for name, is_used in used.items() if is_used})
        digest = hashlib.sha256((settings + preset.model_dump_json()).encode())
        for folder in self.shelf.loaded.values():
            digest.update((folder / WEIGHTS).read_bytes())
        return digest.hexdigest()[:10]

    def parameters(self) -> int:
        """Counted in the files: the encoders whole, and each model's adapter and heads."""
        files = [folder / WEIGHTS for folder in self.shelf.loaded.values()]
        own = sum(tensor.numel() for file in files for tensor in load_file(file).values())
        return own + sum(encoder.parameters for encoder in self.shelf.encoders.values())

    def cut(self, pair: Pair) -> list[Piece]:
        return cut(pair, self._embed, self.fits)

    def fits(self, pair: Pair) -> bool:
        return all(fits(pair) for fits in self.shelf.windows)

    def _embed(self, texts: list[Text]) -> Floats:
        return embed(self.aligner, texts, self.turns.take)

    def map(self, work: Callable[[Batch], Iterable[T]], pairs: list[Pair]) -> list[T]:
        """Apply `work` to batches of pairs that fit the window, and give the results in the pairs' order."""

        def run(batch: list[Pair]) -> list[T]:
            with self.turns.take(), torch.inference_mode():
                return list(work(Batch(batch, self.aligner)))

        return map_sorted(run, pairs, self.aligner.tokenizer.size, self.aligner.batch_tokens)

    def read(self, batch: Batch) -> Iterator[Reading]:
        estimates = {name: component.estimate(batch) for name, component in self.components.items()}
        for row, alignment in enumerate(batch.alignments):
            yield reading({name: each[row] for name, each in estimates.items()}, alignment)


def reading(estimates: dict[str, Estimate], alignment: Alignment) -> Reading:
    return Reading(estimates, alignment.links, Levels(alignment.cosines.max(0), np.zeros(0), alignment.cosines.max(1)))
