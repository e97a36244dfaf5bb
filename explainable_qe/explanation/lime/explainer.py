"""LIME on transquest's regressor, with its effects as values from 0 to 1 like the other components'."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from explainable_qe.explanation.lime.effects import SOURCE, TRANSLATION, Score, estimate_effects
from explainable_qe.explanation.lime.replacements import Replacer
from explainable_qe.records import Floats, Pair

_SAMPLES_A_STEP = 32
_EVEN_ODDS_POINTS = 10


class Step(NamedTuple):
    """The values so far, and the share of the work behind them."""

    words: Floats
    source: Floats
    done: float


class LimeExplainer:
    def __init__(self, score: Score, replacer: Replacer) -> None:
        self.score, self.replacer = score, replacer

    def explain(self, pair: Pair) -> Iterator[Step]:
        """The translation and then the source. A word's value is 0 until it has been replaced."""
        [original] = self.score([pair])
        values: list[Floats] = [np.zeros(len(text)) for text in pair]
        for finished, side in enumerate((TRANSLATION, SOURCE)):
            candidates = self.replacer.candidates(pair, side)
            for estimate in estimate_effects(self.score, pair, original, side, candidates, _SAMPLES_A_STEP):
                values[side] = to_values(estimate.effects)
                yield Step(values[TRANSLATION], values[SOURCE], (finished + estimate.done) / 2)


def to_values(effects: Floats) -> Floats:
    """From points gained to a value: 0 for no gain, one half for ten points, and towards 1 for more."""
    gains = effects.clip(min=0)
    return np.asarray(gains / (gains + _EVEN_ODDS_POINTS))
