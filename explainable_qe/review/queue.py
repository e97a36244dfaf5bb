"""Reading a job: its overview, and the part of its queue around one segment. A move costs the same at any size."""

import json
import sqlite3
from collections import Counter
from typing import Any, Literal

from pydantic import Field

from explainable_qe.annotation.marks import Review
from explainable_qe.records import Failure
from explainable_qe.review.job import FAILED, Job, fold, parse_row, read_result
from explainable_qe.utils.settings import Settings
from explainable_qe.views.overview import BINS

_BAND = f"min(CAST(rank * {BINS} / 100 AS INTEGER), {BINS - 1})"
_BEFORE, _AFTER = 8, 24  # rows of the queue that come with a segment
_SNIPPET, _CONTEXT = 90, 400  # characters


class Filter(Settings):
    search: str = Field(default="", max_length=200)
    band: int | None = Field(default=None, ge=0, lt=BINS)
    severity: Literal["major", "minor"] | None = None
    check: str | None = Field(default=None, max_length=40)
    status: Literal["open", "done", "failed"] | None = None
    order: Literal["worst", "file"] = "worst"

    def clause(self) -> str:
        """SQL that holds none of the user's text, which goes in as parameters."""
        conditions = {
            "rank IS NOT NULL" if self.order == "worst" else "+rank IS NOT NULL": True,
            "EXISTS (SELECT 1 FROM texts WHERE texts.n = queue.n AND instr(folded, :search))": self.search,
            f"{_BAND} = :band AND rank < {FAILED}": self.band is not None,
            f"{self.severity}s > 0": self.severity,
            "instr(checks, ' ' || :check || ' ')": self.check,
            f"NOT done AND rank < {FAILED}": self.status == "open",
            "done": self.status == "done",
            f"rank = {FAILED}": self.status == "failed",
        }
        return " AND ".join(condition for condition, applies in conditions.items() if applies)

    def parameters(self) -> dict[str, Any]:
        return self.model_dump() | {"search": fold(self.search)}


def overview(job: Job, chosen: Filter) -> dict[str, Any]:
    with job.open() as db:
        scored, failed, done, major, minor, mean = db.execute(
            f"SELECT count(rank), total(rank = {FAILED}), total(done), total(majors > 0), total(minors > 0), "
            f"avg(nullif(rank, {FAILED})) FROM queue"
        ).fetchone()
        bands = dict(db.execute(f"SELECT {_BAND}, count(*) FROM queue WHERE rank < {FAILED} GROUP BY 1"))
        checks = Counter[str]()
        for kinds, count in db.execute("SELECT checks, count(*) FROM queue WHERE checks != '' GROUP BY 1"):
            checks.update(dict.fromkeys(kinds.split(), count))
        [matching] = db.execute(f"SELECT count(*) FROM queue WHERE {chosen.clause()}", chosen.parameters()).fetchone()
    return {
        "scored": scored,
        "failed": int(failed),
        "done": int(done),
        "severities": {"major": int(major), "minor": int(minor)},
        "mean": mean,
        "histogram": [bands.get(band, 0) for band in range(BINS)],
        "checks": dict(checks.most_common()),
        "matching": matching,
    }


def view(job: Job, chosen: Filter, n: int | None = None, step: int = 0) -> dict[str, Any] | None:
    """Segment `n`, or the one a `step` from it, or the queue's first. None if there is no such one."""
    with job.open() as db:
        if n is None or step:
            if not (found := _beyond(db, chosen, n, step or 1, 1)):
                return None
            [n] = found
        result = read_result(db, n)
        version, rescored = db.execute("SELECT version, rescored FROM segments WHERE n = ?", [n]).fetchone()
        around = [*reversed(_beyond(db, chosen, n, -1, _BEFORE)), n, *_beyond(db, chosen, n, 1, _AFTER)]
        shown = ("id", "line", "error", "source", "translation", "source_language", "target_language", "score")
        return {
            "n": n,
            "system": result.row.system,
            "record": {name: result.record.get(name) for name in (*shown, "words", "source_words", "checks")},
            "review": (result.review or Review(marks=result.machine_marks)).model_dump(mode="json"),
            "version": version,
            "rescored": rescored and json.loads(rescored),
            "context": [_entry(db, each, _CONTEXT) for each in (n - 1, n + 1)],
            "queue": [_entry(db, each, _SNIPPET) for each in around],
        }


def _beyond(db: sqlite3.Connection, chosen: Filter, n: int | None, direction: int, limit: int) -> list[int]:
    """By the index from where `n` stands. Ties in rank are searched apart, as they can be many."""
    sign, way = (">", "ASC") if direction > 0 else ("<", "DESC")
    own = "(SELECT rank FROM queue WHERE n = :n)"
    if chosen.order == "file":
        parts, keys = ["1" if n is None else f"n {sign} :n"], f"n {way}"
    else:
        parts = ["1"] if n is None else [f"rank = {own} AND n {sign} :n", f"rank {sign} {own}"]
        keys = f"rank {way}, n {way}"
    found: list[int] = []
    for part in parts:
        query = f"SELECT n FROM queue WHERE {part} AND {chosen.clause()} ORDER BY {keys} LIMIT :limit"
        found += [each for (each,) in db.execute(query, chosen.parameters() | {"n": n, "limit": limit - len(found)})]
    return found


def _entry(db: sqlite3.Connection, n: int, longest: int) -> dict[str, Any] | None:
    query = "SELECT row, rank, majors, minors, done FROM queue JOIN segments USING (n) WHERE n = ?"
    if not (values := db.execute(query, [n]).fetchone()):
        return None
    row, rank, majors, minors, done = values
    segment = parse_row(row).segment
    texts = ("", segment.error) if isinstance(segment, Failure) else (segment.source, segment.translation)
    source, translation = (text[:longest] + "…" * (len(text) > longest) for text in texts)
    entry = {"n": n, "id": segment.id, "source": source, "translation": translation}
    return entry | {"score": None if rank == FAILED else rank, "majors": majors, "minors": minors, "done": bool(done)}
