"""How much each dev row counts when a mix is fitted."""

from collections import Counter
from collections.abc import Sequence

from explainable_qe.components.ensemble import Mix, Signals
from explainable_qe.records import Floats
from explainable_qe.training.recipe import SOUND
from explainable_qe.training.tuning.fitting import Loss, can_learn, fit_mix, log_loss
from explainable_qe.training.tuning.observation import DevRow

CORPUS_WEIGHTS = {"unseen": 0.0}  # those rows choose the default thresholds, and fit nothing
# Tags and the score's scale are people's, and everyday text is what users bring.
USERS_WEIGHTS = CORPUS_WEIGHTS | {"mlqe-pe": 6.0, "everyday": 2.0}
_BEST_WITH_AN_ERROR = 65.0


def is_known_sound(row: DevRow) -> bool:
    return row.corpus in (*SOUND, "everyday") and not row.example.rank


def wanted_score(row: DevRow) -> float:
    """Where it is known whether a translation has an error, even a minor one should cost it the top band."""
    if row.example.rank:
        return min(row.example.quality, _BEST_WITH_AN_ERROR)
    return 100.0 if is_known_sound(row) else row.example.quality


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
