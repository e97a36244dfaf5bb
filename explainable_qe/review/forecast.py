"""When a reviewer can stop: the major errors expected in what is unread, and how the machine has fared so far."""

import sqlite3
from typing import NamedTuple

import numpy as np

from explainable_qe.annotation.marks import Scored
from explainable_qe.records import Assessment, Failure


class Prediction(NamedTuple):
    """What a job keeps of an assessment."""

    scored: Scored
    expected_majors: float

    @classmethod
    def of(cls, result: Assessment | Failure) -> "Prediction":
        return cls(Scored.of(result), 0.0 if isinstance(result, Failure) else expected_majors(result))


def expected_majors(assessment: Assessment) -> float:
    """The number of major errors to expect in a segment, marked or not.

    An error covers neighbouring words, whose probabilities therefore must not be added up. One starts at a word or gap
    with at least the probability by which that place exceeds the one before it, so those rises are summed.
    """
    major = assessment.verdict.major or assessment.verdict.errors
    places = np.maximum(major.gaps, np.append(major.words, 0))  # each word, with the gap before it
    return float(np.diff(places, prepend=0).clip(min=0).sum())


def forecast(db: sqlite3.Connection) -> dict[str, float]:
    """For the whole job. `expected`, `found` and the marks' fates are those of the segments that are done."""
    [unread] = db.execute("SELECT total(expected_majors) FROM queue WHERE NOT done").fetchone()
    columns = {"expected": "expected_majors", "found": "majors"} | {
        state: state for state in ("accepted", "dismissed", "added")
    }
    totals = db.execute(f"SELECT {', '.join(f'total({each})' for each in columns.values())} FROM queue WHERE done")
    return {"unread": unread, **dict(zip(columns, totals.fetchone(), strict=True))}
