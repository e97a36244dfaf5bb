"""The shared tasks' metrics."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from explainable_qe.core.records import Bools, Floats

_RESAMPLES = 1000


def explanation_sums(gold: Sequence[Floats], values: Sequence[Floats]) -> Floats:
    """For each sentence: whether it has both OK and BAD words, and if so its AUC, AP and recall at top K."""
    return np.array(
        [
            (1, *_rank_scores(bad, value)) if 0 < bad.sum() < len(bad) else (0, 0, 0, 0)
            for bad, value in zip((labels >= 0.5 for labels in gold), values, strict=True)
        ],
        dtype=float,
    ).reshape(-1, 4)


def explanation_scores(gold: Sequence[Floats], values: Sequence[Floats]) -> dict[str, float]:
    """AUC, average precision and recall at top K, averaged over the sentences that have both OK and BAD words."""
    count, *sums = explanation_sums(gold, values).sum(0).tolist()
    return {name: total / (count or np.nan) for name, total in zip(("auc", "ap", "recall"), sums, strict=True)}


def _rank_scores(bad: Bools, values: Floats) -> tuple[float, float, float]:
    # By hand, since scikit-learn spends a millisecond on each sentence and has no recall at top K.
    errors = int(bad.sum())
    above = (values[None, :] > values[bad, None]).sum(1)  # for each error, the words ranked above it
    reached = values[None, :] >= values[bad, None]
    tied = reached.sum(1) - above
    auc = 1 - ((above + (tied - 1) / 2).sum() - errors * (errors - 1) / 2) / (errors * (len(bad) - errors))
    precision = (reached[:, bad].sum(1) / reached.sum(1)).mean()
    recall = np.clip((errors - above) / tied, 0, 1).mean()  # words tied at the cut share the places left
    return float(auc), float(precision), float(recall)


def confusion(gold: Floats, predicted: Bools) -> Floats:
    """Counts of clean places, false alarms, misses and hits."""
    return np.bincount(2 * (gold >= 0.5) + predicted, minlength=4).astype(float)


def mcc(counts: Floats) -> Floats:
    """From `confusion`'s counts on the last axis."""
    clean, false_alarms, misses, hits = np.moveaxis(counts, -1, 0)
    spread = np.sqrt((hits + false_alarms) * (hits + misses) * (clean + false_alarms) * (clean + misses))
    return np.asarray((hits * clean - false_alarms * misses) / np.maximum(spread, 1))


def tag_scores(counts: Floats) -> dict[str, Floats]:
    """MCC and the F1 of each class, with BAD as true."""
    clean, false_alarms, misses, hits = np.moveaxis(counts, -1, 0)
    f1_ok, f1_bad = (2 * right / np.maximum(2 * right + false_alarms + misses, 1) for right in (clean, hits))
    return {"mcc": mcc(counts), "f1_ok": f1_ok, "f1_bad": f1_bad}


def resampled_sums(rows: Floats, seed: int = 0) -> Floats:
    """The sum of the rows, and then that of each of a thousand samples drawn with replacement."""
    chance, count = np.random.default_rng(seed), len(rows)
    draws = [np.bincount(chance.integers(count, size=count), minlength=count) @ rows for _ in range(_RESAMPLES)]
    return np.array([rows.sum(0), *draws])


def interval(draws: Floats) -> tuple[float, float, float]:
    """From `resampled_sums`' order: the figure itself, and the ends of its 95% interval."""
    low, high = np.nanquantile(draws[1:], [0.025, 0.975])
    return float(draws[0]), float(low), float(high)


def ranks(values: ArrayLike) -> Floats:
    """Tied values share the mean of their ranks."""
    _, owner, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((counts.cumsum() - (counts - 1) / 2)[owner])


def pearson_terms(gold: ArrayLike, scores: ArrayLike) -> Floats:
    """A row for each pair of values. `pearson` takes their sum."""
    x, y = (values - values.mean() for values in np.array([gold, scores], dtype=float))
    return np.stack([np.ones_like(x), x, y, x * x, y * y, x * y], axis=1)


def pearson(sums: Floats) -> Floats:
    """0 when either side is constant."""
    count, x, y, xx, yy, xy = np.moveaxis(sums, -1, 0)
    spread = np.sqrt(np.maximum((count * xx - x * x) * (count * yy - y * y), 1e-12))
    return np.asarray((count * xy - x * y) / spread)
