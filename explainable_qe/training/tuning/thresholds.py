"""Choosing where a probability becomes a BAD tag or a mark."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
from scipy.ndimage import gaussian_filter

from explainable_qe.annotation.spans import Marking
from explainable_qe.evaluation.metrics import confusion, mcc
from explainable_qe.records import Floats, Levels
from explainable_qe.training.tuning.fitting import can_learn, fit_threshold
from explainable_qe.training.tuning.observation import DevRow
from explainable_qe.training.tuning.weighting import is_known_sound

Values = Sequence[Levels[Floats]]
SetOf = Callable[[DevRow], str | None]

# The share of human translations that may get a mark. Readers stop trusting a tool that marks sound text.
_MINOR_ALARMS, _MAJOR_ALARMS = Levels(words=0.35, gaps=0.03, source=0.06), Levels(words=0.04, gaps=0.01, source=0.01)
_EDITED = ("mlqe-pe", "unseen", "file")
_ROWS_FOR_A_PAIR = 200  # with fewer, a language pair's own thresholds would be noise
_GRID = np.arange(0.06, 0.8, 0.02), np.geomspace(0.02, 0.6, 30)  # for words and for gaps
_APART = 0.3  # the weight of the word MCC and of the gap MCC, beside the pooled one
_SMOOTHING = 2.0  # in steps of the grid: a broad peak carries over to new rows, and a sharp one is luck


def edit_set(row: DevRow) -> str | None:
    """Tags say what a post-editor would change, so they are chosen on each language pair that has edit tags."""
    return row.example.languages if row.corpus in _EDITED else None


def error_set(row: DevRow) -> str | None:
    """A post-editor changes much that is no error, so marks are chosen on the other corpora."""
    return None if row.corpus in ("mlqe-pe", "unseen") else f"{row.corpus} {row.part}"


def gather(
    rows: Sequence[DevRow], labels: Sequence[Floats], values: Sequence[Floats], set_of: SetOf
) -> list[tuple[Floats, Floats]]:
    """Known labels and their values, by set. If no row has a set, they all make one."""
    members = defaultdict(list)
    for index, row in enumerate(rows):
        members[set_of(row)].append(index)
    sets = []
    for indices in [indices for name, indices in members.items() if name] or [members[None]]:
        gold, found = np.hstack([labels[i] for i in indices]), np.hstack([values[i] for i in indices])
        sets.append((gold[~np.isnan(gold)], found[..., ~np.isnan(gold)]))
    return sets


def by_level(
    rows: Sequence[DevRow], labels: Values, values: Values, set_of: SetOf, before: Levels[float]
) -> Levels[float]:
    """For the best mean MCC of each level. One that has no BAD label, or no OK one, stays as it was."""
    chosen = []
    for level, old in enumerate(before):
        sets = gather(rows, [each[level] for each in labels], [each[level] for each in values], set_of)
        useful = [each for each in sets if can_learn([each[0]])]
        chosen.append(fit_threshold(useful) if useful else old)
    return Levels(*chosen)


def for_tags(rows: Sequence[DevRow], values: Values, before: Levels[float]) -> Levels[float]:
    """Words and gaps together, for the sum of their MCCs apart and pooled: WMT has ranked systems by all three."""
    labels = [row.example.errors for row in rows]
    alone = by_level(rows, labels, values, edit_set, before)
    sets = [
        gather(rows, [each[level] for each in labels], [each[level] for each in values], edit_set) for level in (0, 1)
    ]
    if not all(can_learn([gold for gold, _ in level]) for level in sets):
        return alone
    words, gaps = (
        np.array([[confusion(gold, found >= least) for least in grid] for gold, found in level])  # [sets, grid, 4]
        for level, grid in zip(sets, _GRID, strict=True)
    )
    total = mcc(words[:, :, None] + gaps[:, None]) + _APART * (mcc(words)[:, :, None] + mcc(gaps)[:, None])
    word, gap = np.unravel_index(gaussian_filter(total.mean(0), _SMOOTHING, mode="nearest").argmax(), total.shape[1:])
    return alone._replace(words=round(float(_GRID[0][word]), 4), gaps=round(float(_GRID[1][gap]), 4))


def for_each_pair(rows: Sequence[DevRow], values: Values, default: Levels[float]) -> dict[str, Levels[float]]:
    """Unseen pairs get none of their own, so that they still show how the default does."""
    members = defaultdict(list)
    for index, row in enumerate(rows):
        if edit_set(row) and row.corpus != "unseen":
            members[row.example.languages].append(index)
    return {
        languages: for_tags([rows[i] for i in indices], [values[i] for i in indices], default)
        for languages, indices in members.items()
        if len(indices) >= _ROWS_FOR_A_PAIR
    }


def for_marks(rows: Sequence[DevRow], errors: Values, major: Values, before: Marking) -> Marking:
    """The best for MCC, raised until few sound translations of any corpus reach them."""

    def fit(labels: Values, values: Values, alarms: Levels[float], old: Levels[float]) -> Levels[float]:
        best = by_level(rows, labels, values, error_set, old)
        peaks = defaultdict(list)
        for row, each in zip(rows, values, strict=True):
            if is_known_sound(row):
                peaks[row.corpus].append([level.max() for level in each])
        least = [np.quantile(each, 1 - np.array(alarms), axis=0).diagonal() for each in peaks.values()]
        return Levels(*np.max([best, *least], axis=0).round(4).tolist())

    return Marking(
        minor=fit([row.example.errors for row in rows], errors, _MINOR_ALARMS, before.minor),
        major=fit([row.example.major for row in rows], major, _MAJOR_ALARMS, before.major),
    )
