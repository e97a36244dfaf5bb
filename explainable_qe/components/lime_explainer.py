"""LIME on the regressor: replace random sets of words, rescore, and fit a weighted linear model to the scores.

Hiding a word makes any sentence worse, so it explains little. Here a word gives way to what the unadapted masked
language model, reading the other side, would put there. A word that it would keep needs no sample.
"""

import threading
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from lime.lime_base import LimeBase

from explainable_qe.components.base import Model
from explainable_qe.core.records import Floats, Pair
from explainable_qe.neural.predictions import scores
from explainable_qe.neural.proposer import Blank, Proposer, replace_words
from explainable_qe.neural.subwords import Subwords

SEED = 0
_STRIDE = 6  # words this far apart are proposed in one pass
_SET_SIZE = 3
_KERNEL_WIDTH = 0.75


class Step(NamedTuple):
    """The estimate so far, and the share of the samples behind it."""

    words: Floats
    source: Floats
    done: float


class LimeExplainer:
    def __init__(self, model: Model, turn: threading.Lock) -> None:
        self.model, self.turn, self.proposer = model, turn, Proposer(model.encoder)
        self.lime = LimeBase(lambda distances: np.exp(-((distances / _KERNEL_WIDTH) ** 2) / 2), random_state=SEED)

    def explain(self, pair: Pair) -> Iterator[Step]:
        """Explain both sides from one design, with a sharper estimate after each batch of samples."""
        encoder = self.model.encoder
        sides = encoder.tokenizer.split(pair.source), encoder.tokenizer.split(pair.translation)
        with self.turn:
            swaps = self._swaps(sides)
        design = _design(len(swaps))  # [samples, swaps], 1 where the word stays
        per_batch = max(encoder.batch_tokens // 2 // encoder.tokenizer.size(pair), 1)
        outcomes: list[float] = []
        for start in range(0, len(design), per_batch):
            with self.turn:
                outcomes += self._score([_perturb(sides, swaps, row) for row in design[start : start + per_batch]])
            sizes = np.zeros(len(pair.source)), np.zeros(len(pair.translation))
            for (side, word, _), coefficient in zip(swaps, self._fit(design[: len(outcomes)], outcomes), strict=True):
                sizes[side][word] = abs(coefficient)
            source, words = (_share_out(side, outcomes[0]) for side in sizes)
            yield Step(words, source, len(outcomes) / len(design))

    def _swaps(self, sides: tuple[Subwords, Subwords]) -> list[tuple[int, int, int]]:
        """The side, word and new subword for each word that the language model would change."""
        blanks = [
            Blank(sides, side, range(first, len(text.ranges), _STRIDE))
            for side, text in enumerate(sides)
            for first in range(min(_STRIDE, len(text.ranges)))
        ]
        return sorted(
            (blank.side, word, piece)
            for blank, proposals in zip(blanks, self.proposer.propose(blanks), strict=True)
            for word, [piece] in zip(blank.words, proposals, strict=True)
            if [piece] != sides[blank.side].ids[slice(*sides[blank.side].ranges[word])]
        )

    @torch.no_grad()
    def _score(self, samples: list[tuple[Subwords, Subwords]]) -> list[float]:
        encoder, network = self.model
        return scores(network(encoder.encode(encoder.tokenizer.lay_out_subwords(samples, encoder.device))))

    def _fit(self, design: Floats, outcomes: list[float]) -> list[float]:
        count = design.shape[1]
        if not count or len(design) < 2:
            return [0.0] * count
        _, weights, _, _ = self.lime.explain_instance_with_data(
            design, np.array(outcomes)[:, None], 1 - design.mean(1), 0, count, feature_selection="none"
        )
        return [weight for _, weight in sorted(weights)]


def _design(count: int) -> Floats:
    """The pair itself, every word in two random small sets for a quick first estimate, and then every word alone."""
    chance = np.random.default_rng(SEED)
    rounds = [chance.permutation(count) for _ in range(2)]
    sets = [order[first : first + _SET_SIZE] for order in rounds for first in range(0, count, _SET_SIZE)]
    design = np.ones((1 + len(sets), count))
    for row, chosen in zip(design[1:], sets, strict=True):
        row[chosen] = 0
    return np.vstack([design, 1 - np.eye(count)])


def _perturb(
    sides: tuple[Subwords, Subwords], swaps: list[tuple[int, int, int]], kept: Floats
) -> tuple[Subwords, Subwords]:
    source, translation = (
        replace_words(
            text,
            {word: piece for (at, word, piece), stays in zip(swaps, kept, strict=True) if at == side and not stays},
        )
        for side, text in enumerate(sides)
    )
    return source, translation


def _share_out(sizes: Floats, score: float) -> Floats:
    """Coefficients as values from 0 to 1: a side's words share the points that the sentence lost, by their size.

    The rule has no fitted parameter, so LIME stays free of word labels.
    """
    return np.asarray(1 - np.exp(-(1 - score / 100) * sizes / (sizes.mean() + 1e-9)))
