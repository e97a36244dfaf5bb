"""How much each dev row counts when a mix is fitted."""

from collections import Counter
from collections.abc import Sequence

from explainable_qe.components.ensemble import Mix, Signals
from explainable_qe.records import Floats
from explainable_qe.training.tuning.fitting import Loss, can_learn, fit_mix, log_loss
from explainable_qe.training.tuning.observation import DevRow

CORPUS_WEIGHTS = {"unseen": 0.0}  # those rows choose the default thresholds, and fit nothing
SCORE_WEIGHTS = CORPUS_WEIGHTS


def fit_on_rows(
    rows: Sequence[DevRow],
    signals: Sequence[Signals],
    labels: Sequence[Floats],
    before: Mix | None,
    loss: Loss = log_loss,
    weights: dict[str, float] = CORPUS_WEIGHTS,
) -> Mix | None:
    """Each corpus counts once, or by its weight, and its language pairs share that equally."""
    sizes = Counter((row.corpus, row.part) for row in rows)
    parts = Counter(corpus for corpus, _ in sizes)
    shares = [weights.get(row.corpus, 1) / sizes[row.corpus, row.part] / parts[row.corpus] for row in rows]
    counted = [each for each, share in zip(labels, shares, strict=True) if share]
    return fit_mix(signals, labels, shares, loss) if can_learn(counted) else before
