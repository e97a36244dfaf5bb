"""Choosing the attention heads that best explain a regressor."""

from collections.abc import Sequence

import numpy as np

from explainable_qe.records import Floats

_MOST_HEADS = 8
_COMPARISONS = 40  # for each sentence


def choose_heads(received: Sequence[Floats], labels: Sequence[Floats]) -> tuple[int, ...] | None:
    """Add, one at a time, the head that most often puts a BAD word above an OK word of the same sentence."""
    rng, margins = np.random.default_rng(0), []
    for values, gold in zip(received, labels, strict=True):  # [words, heads] and [words]
        bad, sound = np.flatnonzero(gold >= 0.5), np.flatnonzero(gold < 0.5)
        if len(bad) and len(sound):
            margins.append(values[rng.choice(bad, _COMPARISONS)] - values[rng.choice(sound, _COMPARISONS)])
    if not margins:
        return None
    table, chosen, best = np.concatenate(margins), list[int](), 0.0
    for _ in range(_MOST_HEADS):
        wins = (table + table[:, chosen].sum(1, keepdims=True) > 0).mean(0)
        wins[chosen] = 0
        if wins.max() <= best:
            break
        best = wins.max()
        chosen.append(int(wins.argmax()))
    return tuple(sorted(chosen)) or None
