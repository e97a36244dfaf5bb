"""LIME on the regressor: replace random sets of words, rescore, and fit a weighted linear model to the scores.

Hiding a word makes any sentence worse, so it explains little. Here a word gives way to what the unadapted masked
language model, reading the other side, would put there. A word that it would keep needs no sample.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from lime.lime_base import LimeBase
from lime.lime_text import LimeTextExplainer

from explainable_qe.components.ensemble import sigmoid
from explainable_qe.modeling.proposer import Blank, Proposer
from explainable_qe.records import Floats, Pair, Text
from explainable_qe.text.words import splice, split_words
from explainable_qe.utils.scheduler import InferenceScheduler
from explainable_qe.utils.statistics import pearson, pearson_terms, ranks

Score = Callable[[list[Pair]], list[float]]

SEED = 0
_STRIDE = 6  # words this far apart are proposed in one pass
_SET_SIZE = 3
_KERNEL_WIDTH = 0.75
_SETTLED = 0.6  # the rank correlation between two estimates in a row
_CLEAR_GAIN = 5.0  # points


class Step(NamedTuple):
    """The estimate so far, and how much of the work is behind it."""

    words: Floats
    source: Floats
    done: float


class Swap(NamedTuple):
    side: int
    word: int
    new: str


class LimeExplainer:
    def __init__(self, score: Score, proposer: Proposer, scheduler: InferenceScheduler) -> None:
        self.score, self.proposer, self.scheduler = score, proposer, scheduler
        self.lime = LimeBase(lambda distances: np.exp(-((distances / _KERNEL_WIDTH) ** 2) / 2), random_state=SEED)

    def explain(self, pair: Pair) -> Iterator[Step]:
        """Explain both sides from one design, with a sharper estimate after each round of samples."""
        swaps = self._swaps(pair)
        design, outcomes = np.ones((1, len(swaps))), self.score([pair])  # 1 where the word stays
        rounds = _rounds(len(swaps))
        before: Floats = np.zeros(len(swaps))
        for number, rows in enumerate(rounds, 1):
            design = np.vstack([design, rows])
            outcomes += self.score([_perturb(pair, swaps, row) for row in rows])
            gains = -self._fit(design, outcomes)  # what replacing each word adds to the score
            settled = number == len(rounds) or (number > 1 and _agree(before, gains))
            sizes, before = (np.zeros(len(pair.source)), np.zeros(len(pair.translation))), gains
            for swap, size in zip(swaps, sigmoid(gains / _CLEAR_GAIN), strict=True):
                sizes[swap.side][swap.word] = size
            source, words = (_share_out(side, outcomes[0]) for side in sizes)
            yield Step(words, source, 1.0 if settled else number / len(rounds))
            if settled:
                return

    def _swaps(self, pair: Pair) -> list[Swap]:
        """Each word that the language model would change."""
        encoder = self.proposer.encoder
        sides = encoder.tokenizer.split(pair.source), encoder.tokenizer.split(pair.translation)
        swaps = []
        for side, text in enumerate(sides):
            count = len(text.ranges)
            blanks = [Blank(sides, side, range(first, count, _STRIDE)) for first in range(min(_STRIDE, count))]
            with self.scheduler.take():
                proposals = self.proposer.propose(blanks)
            swaps += [
                Swap(side, word, encoder.tokenizer.spell(piece))
                for blank, pieces in zip(blanks, proposals, strict=True)
                for word, piece in zip(blank.words, pieces, strict=True)
            ]
        return sorted(swap for swap in swaps if swap.new != pair[swap.side].tokens[swap.word])

    def _fit(self, design: Floats, outcomes: list[float]) -> Floats:
        count = design.shape[1]
        if not count:
            return np.zeros(0)
        _, weights, _, _ = self.lime.explain_instance_with_data(
            design, np.array(outcomes)[:, None], 1 - design.mean(1), 0, count, feature_selection="none"
        )
        return np.array([weight for _, weight in sorted(weights)])


class ReferenceLime:
    """The shared task's baseline: the library's own text explainer, on each side with the other fixed."""

    def __init__(self, score: Score, samples: int) -> None:
        self.score, self.samples = score, samples

    def explain(self, pair: Pair) -> Iterator[Step]:
        [score] = self.score([pair])
        words = _share_out(self._blame(pair, 1), score)
        yield Step(words, np.zeros(len(pair.source)), 0.5)
        yield Step(words, _share_out(self._blame(pair, 0), score), 1.0)

    def _blame(self, pair: Pair, side: int) -> Floats:
        """Each word's coefficient with its sign flipped, counted from the lowest."""

        def predict(samples: Sequence[str]) -> Floats:
            texts = [split_words(sample, pretokenized=True) for sample in samples]
            pairs = [Pair(pair.source, text) if side else Pair(text, pair.translation) for text in texts]
            return np.array(self.score(pairs))[:, None]

        tokens = ["".join(token.split()) or "_" for token in pair[side].tokens]
        explainer = LimeTextExplainer(
            bow=False, split_expression=str.split, random_state=SEED, feature_selection="none"
        )
        found = explainer.explain_instance(" ".join(tokens), predict, (0,), None, len(tokens), self.samples)
        coefficients = np.array([weight for _, weight in sorted(found.as_map()[0])])
        return np.asarray(coefficients.max() - coefficients)


def _rounds(count: int) -> list[Floats]:
    """Random small sets for a quick first estimate, then every word alone, then more sets if the ranking moved."""
    rng, sets = np.random.default_rng(SEED), np.arange(-(-count // _SET_SIZE))[:, None]
    first, last = ((rng.permutation(count) // _SET_SIZE != sets).astype(float) for _ in range(2))
    return [first, 1 - np.eye(count), last]


def _agree(before: Floats, after: Floats) -> bool:
    return len(after) < 3 or bool(pearson(pearson_terms(ranks(before), ranks(after)).sum(0)) >= _SETTLED)


def _perturb(pair: Pair, swaps: list[Swap], kept: Floats) -> Pair:
    sides: list[Text] = list(pair)
    for (side, word, new), stays in zip(swaps, kept, strict=True):
        if not stays:
            sides[side] = splice(sides[side], word, word + 1, [new])
    return Pair(*sides)


def _share_out(sizes: Floats, score: float) -> Floats:
    """Blame as values from 0 to 1: a side's words share the points that the sentence lost, by their blame.

    The rule has no fitted parameter, so LIME stays free of word labels.
    """
    return np.asarray(1 - np.exp(-(1 - score / 100) * sizes / (sizes.mean() + 1e-9)))
