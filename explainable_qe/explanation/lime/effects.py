"""Each word's effect on a score: replace words, rescore, and fit LIME's weighted linear model to the changes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from lime.lime_base import LimeBase
from sklearn.linear_model import Ridge

from explainable_qe.records import Floats, Pair, Text
from explainable_qe.text.rewriting import fit_in

Score = Callable[[list[Pair]], list[float]]
Sample = Mapping[int, str]
"""New text for some words of one side. An empty string leaves the word out."""

SOURCE, TRANSLATION = 0, 1
SEED = 0
_SET_SIZE = 3
_KERNEL_WIDTH = 1.5  # in replaced words
# Every word is also replaced alone, so the fit is determined. lime's default of 1 would halve each effect.
_RIDGE = 1e-6


class Effects(NamedTuple):
    """For one side: what replacing each word adds to the score, the replacement, and the share of samples scored."""

    effects: Floats
    replacements: tuple[str, ...]
    done: float


def estimate_effects(
    score: Score, pair: Pair, original: float, side: int, candidates: Sequence[Sequence[str]], batch_size: int
) -> Iterator[Effects]:
    """Explain one side with the other fixed, and give a new estimate after each call of `score`.

    Each word is first replaced alone by each of its `candidates`, and keeps the one that scores best. Those are then
    tried in small random sets, which shows an error that counts only once another is mended. `original` is the score
    of `pair`.
    """
    count = len(candidates)
    singles: list[Sample] = [{word: new} for word, options in enumerate(candidates) for new in options]
    order = np.random.default_rng(SEED).permutation(count).tolist()
    sets = [order[first : first + _SET_SIZE] for first in range(0, count - 1, _SET_SIZE)]
    total = len(singles) + len(sets)

    def changes(samples: Sequence[Sample]) -> list[float]:
        return [each - original for each in score([perturb(pair, side, sample) for sample in samples])]

    best: dict[int, float] = {}
    chosen = [options[0] for options in candidates]
    for first in range(0, len(singles), batch_size):
        batch = singles[first : first + batch_size]
        for sample, change in zip(batch, changes(batch), strict=True):
            [(word, new)] = sample.items()
            if change > best.get(word, -np.inf):
                best[word], chosen[word] = change, new
        rows, outcomes = [[word] for word in best], list(best.values())
        yield Effects(_fit(rows, outcomes, count), tuple(chosen), (first + len(batch)) / total)
    for first in range(0, len(sets), batch_size):
        some = sets[first : first + batch_size]
        rows, outcomes = rows + some, outcomes + changes([{word: chosen[word] for word in each} for each in some])
        yield Effects(_fit(rows, outcomes, count), tuple(chosen), (len(singles) + first + len(some)) / total)


def perturb(pair: Pair, side: int, sample: Sample) -> Pair:
    """`pair` with the sample's words replaced. Every other character stays, but for a space beside them."""
    text = pair[side]
    for word in sorted(sample, reverse=True):
        text = _replace(text, word, sample[word])
    return Pair(text, pair.translation) if side == SOURCE else Pair(pair.source, text)


def _replace(text: Text, word: int, new: str) -> Text:
    if not new and len(text) == 1:  # models are never asked about an empty side
        return text
    start, end, spaced = fit_in(text.raw, *text.words[word], new)
    shift, first = len(spaced) - (end - start), start + len(spaced) - len(spaced.lstrip())
    own = [(first, first + len(spaced.strip()))] if new else []
    after = [(left + shift, right + shift) for left, right in text.words[word + 1 :]]
    stand_ins = text.stand_ins and (*text.stand_ins[:word], *[None] * len(own), *text.stand_ins[word + 1 :])
    return Text(text.raw[:start] + spaced + text.raw[end:], (*text.words[:word], *own, *after), stand_ins)


def _fit(rows: list[list[int]], changes: list[float], count: int) -> Floats:
    """`rows` are the words that each sample replaced. With no intercept, no change in score means no effect."""
    design = np.zeros((1 + len(rows), count))  # the first row is the pair itself
    for row, words in enumerate(rows, 1):
        design[row, words] = 1
    lime = LimeBase(lambda distances: np.exp(-((distances / _KERNEL_WIDTH) ** 2) / 2))
    _, weights, _, _ = lime.explain_instance_with_data(
        design, np.array([0, *changes])[:, None], design.sum(1), 0, count, "none", Ridge(_RIDGE, fit_intercept=False)
    )
    return np.array([weight for _, weight in sorted(weights)])
