"""transquest: a sentence regressor that never saw a word label, explained in the same pass by its attention."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

from explainable_qe.components.base import Batch, Shelf
from explainable_qe.core.ensemble import Mix, Signals, logit
from explainable_qe.core.gaps import expected_gaps
from explainable_qe.core.records import Estimate, Floats, Levels, Offsets, Pair
from explainable_qe.core.settings import Settings, validate
from explainable_qe.neural.predictions import per_pair, scores
from explainable_qe.neural.subwords import pool


class Readout(Settings):
    """Which heads explain one side, counted through the adapted layers, and how that becomes a probability."""

    heads: tuple[int, ...] | None = None  # all of them
    scale: Mix = Mix(bias=-1.0, weights={"attention": 1.0, "sentence": 0.5})


class TransQuestSettings(Settings):
    model: str
    words: Readout = Readout()
    source: Readout = Readout()
    gaps: Mix = Mix(bias=-3.5, weights={"blame": 3.0})


class Attention(NamedTuple):
    """A pair's score, and the log of what each word draws from each head, less the mean over its side."""

    score: float
    words: Floats  # [words, heads]
    source: Floats  # [source words, heads]


class TransQuest:
    def __init__(self, shelf: Shelf, settings: TransQuestSettings) -> None:
        self.settings = settings
        self.model = shelf.model(settings.model, "transquest")

    def attention(self, batch: Batch) -> list[Attention]:
        encoded, layers = batch.encoded(self.model.encoder), list[torch.Tensor]()
        output = self.model.network(encoded, layers)
        received, layout = torch.cat(layers, dim=1), encoded.layout
        words, source = (
            [side - side.mean(0) for side in per_pair((pool(received, ranges) + 1e-4).log(), sizes)]
            for ranges, sizes in (
                (layout.ranges.words, layout.sizes.words),
                (layout.ranges.source, layout.sizes.source),
            )
        )
        return [Attention(*each) for each in zip(scores(output), words, source, strict=True)]

    def estimate(self, batch: Batch) -> list[Estimate]:
        each = zip(batch.pairs, self.attention(batch), batch.alignments, strict=True)
        return [explain(pair, attention, alignment.links, self.settings) for pair, attention, alignment in each]


def readout_signals(received: Floats, heads: Sequence[int] | None, score: float) -> Signals:
    chosen = received if heads is None else received[:, list(heads)]
    return {"attention": chosen.mean(1), "sentence": np.full(len(received), -logit(score / 100))}


def gap_signals(pair: Pair, source_errors: Floats, links: Sequence[Offsets]) -> Signals:
    """A regressor has no view of gaps. The blame on a source word with no counterpart goes where one was expected."""
    blame = np.zeros(pair.sizes.gaps)
    for word, gap in expected_gaps(pair, links).items():
        blame[gap] = max(blame[gap], source_errors[word])
    return {"blame": blame}


def explain(pair: Pair, attention: Attention, links: Sequence[Offsets], settings: TransQuestSettings) -> Estimate:
    words, source = (
        readout.scale(readout_signals(received, readout.heads, attention.score))
        for readout, received in ((settings.words, attention.words), (settings.source, attention.source))
    )
    return Estimate(
        attention.score, Levels(words, settings.gaps(gap_signals(pair, source, links)), source), explainer="attention"
    )


def load(shelf: Shelf, settings: dict[str, Any]) -> TransQuest:
    return TransQuest(shelf, validate(TransQuestSettings, settings, "transquest in ensemble.json"))
