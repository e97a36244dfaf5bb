"""Several systems' translations of the same sources, compared."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from explainable_qe.annotation.marks import Mark, Scored
from explainable_qe.records import OTHER, Floats
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.statistics import interval, resampled_sums

_RESAMPLES = 1000
_SHOWN = 10
MOST_SYSTEMS = 12  # each two of them are tested


class Entry(NamedTuple):
    """As much of one system's segment as a comparison needs."""

    id: str
    source: str
    translation: str
    score: float
    marks: tuple[Mark, ...]

    @classmethod
    def of(cls, scored: Scored) -> "Entry | None":
        record = scored.record
        if "error" in record:
            return None
        return cls(record["id"], record["source"], record["translation"], record["score"], scored.marks)


class Interval(NamedTuple):
    mean: float
    low: float
    high: float


class System(NamedTuple):
    name: str
    score: Interval
    major: int
    minor: int
    categories: dict[str, dict[str, int]]  # for each, its errors by severity


class Contrast(NamedTuple):
    better: str
    worse: str
    difference: Interval
    p: float


class Comparison(NamedTuple):
    systems: list[System]  # best first
    contrasts: list[Contrast]
    differences: list[dict[str, Entry]]  # the segments whose scores lie furthest apart
    segments: int
    left_out: int  # segments that could not be scored for every system
    difference_rows: list[int]  # where each of `differences` stands among all the segments

    def to_dict(self) -> dict[str, Any]:
        return {
            "segments": self.segments,
            "left_out": self.left_out,
            "systems": [each._asdict() | {"score": each.score._asdict()} for each in self.systems],
            "contrasts": [each._asdict() | {"difference": each.difference._asdict()} for each in self.contrasts],
            "differences": [
                {
                    name: entry._asdict() | {"marks": [mark.model_dump() for mark in entry.marks]}
                    for name, entry in row.items()
                }
                for row in self.differences
            ],
        }


def compare(entries: Mapping[str, Sequence[Entry | None]]) -> Comparison:
    from scipy import stats  # slow to import

    every_row = [dict(zip(entries, row, strict=True)) for row in zip(*entries.values(), strict=True)]
    rows = [{name: entry for name, entry in row.items() if entry} for row in every_row if all(row.values())]
    if len(rows) < 2:
        raise QEError("A comparison needs at least two segments that could be scored for every system.")
    scores = {name: np.array([row[name].score for row in rows]) for name in entries}
    ranked = sorted(scores, key=lambda name: -scores[name].mean())

    def system(name: str) -> System:
        categories: dict[str, dict[str, int]] = {}
        for mark in (mark for row in rows for mark in row[name].marks):
            counts = categories.setdefault(mark.category or OTHER, {"major": 0, "minor": 0})
            counts["major" if mark.is_major else "minor"] += 1
        major, minor = (sum(counts[severity] for counts in categories.values()) for severity in ("major", "minor"))
        return System(name, _interval(scores[name]), major, minor, categories)

    def contrast(better: str, worse: str) -> Contrast:
        gaps = scores[better] - scores[worse]
        test = stats.permutation_test(
            (gaps,), np.mean, permutation_type="samples", n_resamples=_RESAMPLES, batch=50, rng=0
        )
        return Contrast(better, worse, _interval(gaps), float(test.pvalue))

    spread = np.ptp(list(scores.values()), axis=0)
    widest = [index for index in np.argsort(-spread, kind="stable")[:_SHOWN] if spread[index]]
    numbers = [number for number, row in enumerate(every_row) if all(row.values())]
    return Comparison(
        [system(name) for name in ranked],
        [contrast(*both) for both in combinations(ranked, 2)],
        [rows[index] for index in widest],
        len(rows),
        len(every_row) - len(rows),
        [numbers[index] for index in widest],
    )


def _interval(values: Floats) -> Interval:
    return Interval(*interval(resampled_sums(values) / len(values)))
