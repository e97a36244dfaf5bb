"""transquest: a sentence regressor that never saw a word label, explained in the same pass by its attention."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike

from explainable_qe.annotation.gaps import expected_gaps
from explainable_qe.components.base import Batch, Component, Model, ModelLoader
from explainable_qe.components.ensemble import Mix, Signals, logit
from explainable_qe.modeling.classifier import Classifier
from explainable_qe.modeling.predictions import per_pair, scores
from explainable_qe.modeling.tokenization import pool
from explainable_qe.records import Estimate, Floats, Levels, Offsets, Pair
from explainable_qe.utils.settings import Settings


class Readout(Settings):
    """Which heads explain one side, counted through the adapted layers, and how that becomes a probability."""

    heads: tuple[int, ...] | None = None  # all of them
    scale: Mix = Mix(bias=-1.0, weights={"attention": 1.0, "sentence": 0.5})


class TransQuestSettings(Settings):
    model: str = "transquest"
    classifier: str | None = None  # a Hub id or folder that stands in for the model
    words: Readout = Readout()
    source: Readout = Readout()
    gaps: Mix = Mix(bias=-3.5, weights={"blame": 3.0})


class Attention(NamedTuple):
    """A pair's score, and the log of what each word draws from each head, less the mean over its side."""

    score: float
    words: Floats  # [words, heads]
    source: Floats  # [source words, heads]


class TrainedRegressor(NamedTuple):
    model: Model

    def scores(self, batch: Batch) -> list[float]:
        return scores(self.model.network(batch.encoded(self.model.encoder)))

    def attention(self, batch: Batch) -> list[Attention]:
        encoded, layers = batch.encoded(self.model.encoder), list[torch.Tensor]()
        output, layout = self.model.network(encoded, layers), encoded.layout
        # An encoder-decoder does not report its attention, so all its words draw the same.
        received = torch.cat(layers or [torch.ones_like(output.states[:, :1])], dim=1)
        words = per_pair(pool(received, layout.ranges.words), layout.sizes.words)
        source = per_pair(pool(received, layout.ranges.source), layout.sizes.source)
        return [_attention(*each) for each in zip(scores(output), source, words, strict=True)]


class ExternalRegressor(NamedTuple):
    classifier: Classifier

    def scores(self, batch: Batch) -> list[float]:
        return self.classifier.scores(batch.pairs)

    def attention(self, batch: Batch) -> list[Attention]:
        return [
            _attention(score, *(side.cpu() for side in sides))
            for score, sides in zip(*self.classifier.attention(batch.pairs), strict=True)
        ]


def _attention(score: float, source: ArrayLike, words: ArrayLike) -> Attention:
    logs = [np.log(np.asarray(side) + 1e-4) for side in (words, source)]
    return Attention(score, *(side - side.mean(0) for side in logs))


class TransQuest(Component):
    name = "transquest"
    human_labels = "sentences"
    tags = False
    settings_type = TransQuestSettings
    settings: TransQuestSettings

    def load(self, loader: ModelLoader) -> None:
        settings = self.settings
        self.regressor: TrainedRegressor | ExternalRegressor
        if settings.classifier:
            self.regressor = ExternalRegressor(Classifier(settings.classifier, loader.device))
            loader.windows.append(self.regressor.classifier.fits)
        else:
            self.regressor = TrainedRegressor(loader.model(settings.model, self.name))

    def observe(self, batch: Batch) -> list[Attention]:
        return self.regressor.attention(batch)

    def estimate(self, observed: Attention, pair: Pair, links: Sequence[Offsets]) -> Estimate:
        return explain(pair, observed, links, self.settings)

    def from_lime(self, pair: Pair, score: float, words: Floats, source: Floats, links: Sequence[Offsets]) -> Estimate:
        gaps = gap_signals(pair, source, links)["blame"]  # the fitted scale is for attention
        return Estimate(score, Levels(words, gaps, source), explainer="lime")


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
