"""The shared tasks' metrics."""

from collections.abc import Sequence

import numpy as np

from explainable_qe.records import Bools, Floats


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
