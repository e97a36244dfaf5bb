"""The shared tasks' metrics."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import rankdata

from explainable_qe.core.records import Bools, Floats


def explanation_scores(gold: Sequence[Floats], values: Sequence[Floats]) -> dict[str, float]:
    """AUC, average precision and recall at top K, averaged over the sentences that have both OK and BAD words."""
    rows = [
        _rank_scores(bad, value)
        for bad, value in zip((labels >= 0.5 for labels in gold), values, strict=True)
        if 0 < bad.sum() < len(bad)
    ]
    means = np.mean(rows, axis=0) if rows else np.full(3, np.nan)
    return dict(zip(("auc", "ap", "recall"), means.tolist(), strict=True))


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


def tag_scores(gold: Floats, predicted: Bools) -> dict[str, float]:
    """MCC and the F1 of each class, with BAD as true."""
    clean, false_alarms, misses, hits = np.bincount(2 * (gold >= 0.5) + predicted, minlength=4).tolist()
    spread = float((hits + false_alarms) * (hits + misses) * (clean + false_alarms) * (clean + misses)) ** 0.5
    return {
        "mcc": (hits * clean - false_alarms * misses) / (spread or 1),
        "f1_ok": 2 * clean / (2 * clean + false_alarms + misses or 1),
        "f1_bad": 2 * hits / (2 * hits + false_alarms + misses or 1),
    }


def correlations(gold: ArrayLike, scores: ArrayLike) -> dict[str, float]:
    """Pearson and Spearman; both are 0 when either side is constant."""
    both = np.array([gold, scores], dtype=float)
    if not np.ptp(both, axis=1).all():
        return {"pearson": 0.0, "spearman": 0.0}
    return {"pearson": float(np.corrcoef(both)[0, 1]), "spearman": float(np.corrcoef(rankdata(both, axis=1))[0, 1])}
