"""Fitting a mix's weights by L-BFGS, and a threshold by Nelder-Mead."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from explainable_qe.components.ensemble import Mix, Signals, logit
from explainable_qe.evaluation.metrics import confusion, mcc
from explainable_qe.records import Floats

Loss = Callable[[Floats, Floats], tuple[Floats, Floats]]
"""From logits and labels to a loss for each, and its derivative."""


def log_loss(logits: Floats, labels: Floats) -> tuple[Floats, Floats]:
    return np.logaddexp(0, logits) - labels * logits, expit(logits) - labels


def squared_loss(logits: Floats, labels: Floats) -> tuple[Floats, Floats]:
    values = expit(logits)
    return (values - labels) ** 2, 2 * (values - labels) * values * (1 - values)


def can_learn(labels: Sequence[Floats]) -> bool:
    """Whether some are known, and those differ."""
    values = np.hstack([np.nan, *labels])
    return len(np.unique(values[~np.isnan(values)])) > 1


def nelder_mead(cost: Callable[[Floats], float], start: Sequence[float] | Floats, step: float) -> Floats:
    """Restarted once, since a simplex can collapse short of the minimum."""
    point = np.array(start, dtype=float)
    for _ in range(2):
        simplex = np.vstack([point, point + step * np.eye(len(point))])
        options = {"initial_simplex": simplex, "adaptive": len(point) > 2, "xatol": 1e-2, "fatol": 1e-5}
        point = minimize(cost, point, method="Nelder-Mead", options=options).x
    return point


def fit_mix(
    signals: Sequence[Signals], labels: Sequence[Floats], shares: Sequence[float], loss: Loss = log_loss
) -> Mix:
    """One row for each pair, whose places count by its share. Weights stay positive: no signal is read backwards."""
    names = list(signals[0])
    table = np.stack([np.hstack([row[name] for row in signals]) for name in names])
    gold, counts = np.hstack(labels), np.repeat(shares, [np.size(row) for row in labels])
    known = ~np.isnan(gold) & (counts > 0)
    table, gold, counts = table[:, known], gold[known], counts[known] / counts[known].sum()
    centre, spread = table.mean(1), table.std(1) + 1e-6  # the solver does best on signals of one scale
    table = np.vstack([np.ones(len(gold)), (table - centre[:, None]) / spread[:, None]])

    def cost(point: Floats) -> tuple[float, Floats]:
        losses, slopes = loss(point @ table, gold)
        return float(losses @ counts), table @ (slopes * counts)

    bounds = [(None, None), *[(0, None)] * len(names)]
    point = minimize(cost, np.zeros(len(table)), jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-11).x
    weights = point[1:] / spread
    return Mix(
        bias=round(float(point[0] - weights @ centre), 4),
        weights=dict(zip(names, weights.round(4).tolist(), strict=True)),
    )


def mean_mcc(sets: Sequence[tuple[Floats, Floats]], threshold: float) -> float:
    """Each set is its labels and its values."""
    return float(np.mean([mcc(confusion(gold, values >= threshold)) for gold, values in sets]))


def fit_threshold(sets: Sequence[tuple[Floats, Floats]]) -> float:
    """The threshold with the best mean MCC. MCC is flat in places, so the search starts from a coarse grid's best."""
    everything = np.hstack([values for _, values in sets])
    grid = np.quantile(everything, 1 - np.geomspace(0.002, 0.7, 24)) + 1e-4  # above ties, so as never to tag them all
    start = max(grid, key=lambda threshold: mean_mcc(sets, threshold))
    best = nelder_mead(lambda point: -mean_mcc(sets, expit(point[0])), [float(logit(start))], step=0.2)
    return round(float(np.clip(expit(best[0]), grid.min(), 0.9)), 4)
