"""All the components of one models folder, reading pairs together."""

import hashlib
import threading
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch

from explainable_qe.components.base import Batch, Component, Shelf
from explainable_qe.core.ensemble import ENSEMBLE, Ensemble, Reading
from explainable_qe.core.errors import QEError
from explainable_qe.core.pieces import Piece, cut
from explainable_qe.core.records import Estimate, Floats, Levels, Pair, Text
from explainable_qe.core.settings import validate
from explainable_qe.neural.alignment import Alignment, embed
from explainable_qe.neural.batching import map_sorted
from explainable_qe.neural.settings import EncoderSettings
from explainable_qe.neural.weights import WEIGHTS

T = TypeVar("T")


class Panel:
    def __init__(self, folder: Path, ensemble: Ensemble, device: torch.device) -> None:
        self.shelf = Shelf(folder, device)
        self.components: dict[str, Component] = {}
        for name, settings in ensemble.components.items():
            module = f"{__package__}.{name}"
            if not (find_spec(module) and hasattr(import_module(module), "load")):
                raise QEError(f"{folder / ENSEMBLE} lists the component {name}, which this version does not have.")
            self.components[name] = import_module(module).load(self.shelf, settings)
        self.aligner = self.shelf.encoder(validate(EncoderSettings, ensemble.aligner, f"aligner in {ENSEMBLE}"))
        # Held for one batch at a time, so that callers share the cores in turns instead of thrashing them.
        self.turn = threading.Lock()

    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        for path in (self.shelf.folder / ENSEMBLE, *(folder / WEIGHTS for folder in self.shelf.loaded)):
            digest.update(path.read_bytes())
        return digest.hexdigest()[:10]

    def cut(self, pair: Pair) -> list[Piece]:
        return cut(pair, self._embed, self.fits)

    def fits(self, pair: Pair) -> bool:
        return all(encoder.fits(pair) for encoder in self.shelf.encoders.values())

    def _embed(self, texts: list[Text]) -> Floats:
        with self.turn:
            return embed(self.aligner, texts)

    def map(self, work: Callable[[Batch], Iterable[T]], pairs: list[Pair]) -> list[T]:
        """Apply `work` to batches of pairs that fit the window, and give the results in the pairs' order."""

        def run(batch: list[Pair]) -> list[T]:
            with self.turn, torch.inference_mode():
                return list(work(Batch(batch, self.aligner)))

        return map_sorted(run, pairs, self.aligner.tokenizer.size, self.aligner.batch_tokens)

    def read(self, batch: Batch) -> Iterator[Reading]:
        estimates = {name: component.estimate(batch) for name, component in self.components.items()}
        for row, alignment in enumerate(batch.alignments):
            yield reading({name: each[row] for name, each in estimates.items()}, alignment)


def reading(estimates: dict[str, Estimate], alignment: Alignment) -> Reading:
    return Reading(estimates, alignment.links, Levels(alignment.cosines.max(0), np.zeros(0), alignment.cosines.max(1)))
