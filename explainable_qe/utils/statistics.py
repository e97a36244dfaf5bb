"""Correlations and bootstrap intervals."""

import numpy as np
from numpy.typing import ArrayLike

from explainable_qe.records import Floats

_RESAMPLES = 1000


def resampled_sums(rows: Floats, seed: int = 0) -> Floats:
    """The sum of the rows, and then that of each of a thousand samples drawn with replacement."""
    rng, count = np.random.default_rng(seed), len(rows)
    draws = [np.bincount(rng.integers(count, size=count), minlength=count) @ rows for _ in range(_RESAMPLES)]
    return np.array([rows.sum(0), *draws])


def interval(draws: Floats) -> tuple[float, float, float]:
    """From `resampled_sums`' order: the figure itself, and the ends of its 95% interval."""
    low, high = np.nanquantile(draws[1:], [0.025, 0.975])
    return float(draws[0]), float(low), float(high)


def ranks(values: ArrayLike) -> Floats:
    """Tied values share the mean of their ranks."""
    _, owner, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((counts.cumsum() - (counts - 1) / 2)[owner])


def wins(better: ArrayLike, worse: ArrayLike) -> Floats:
    """For each of `worse`, the share of `better` that lies above it. A tie counts half, and the mean is the AUC."""
    ordered = np.sort(better)
    below = np.searchsorted(ordered, worse, "left") + np.searchsorted(ordered, worse, "right")
    return np.asarray(1 - below / (2 * len(ordered)))


def pearson_terms(gold: ArrayLike, scores: ArrayLike) -> Floats:
    """A row for each pair of values. `pearson` takes their sum."""
    x, y = (values - values.mean() for values in np.array([gold, scores], dtype=float))
    return np.stack([np.ones_like(x), x, y, x * x, y * y, x * y], axis=1)


def pearson(sums: Floats) -> Floats:
    """0 when either side is constant."""
    count, x, y, xx, yy, xy = np.moveaxis(sums, -1, 0)
    spread = np.sqrt(np.maximum((count * xx - x * x) * (count * yy - y * y), 1e-12))
    return np.asarray((count * xy - x * y) / spread)
