"""Reading a job: one segment, and the queue around it with every count. A move costs the same at any size."""

import json
import sqlite3
from typing import Any, Literal

from pydantic import Field

from explainable_qe.annotation.marks import Review
from explainable_qe.formats.document import InputRow
from explainable_qe.records import Failure
from explainable_qe.review.forecast import forecast
from explainable_qe.review.index import FAILED, search_key
from explainable_qe.review.job import Job, read_info
from explainable_qe.review.rows import read_result
from explainable_qe.text.markup import find_markup
from explainable_qe.utils.settings import Settings
from explainable_qe.views.overview import BINS
from explainable_qe.views.text import direction

# By the score as it is shown, so that a row listed as 90 is not in the band of the 80s.
_BAND = f"min(CAST(round(rank) * {BINS} / 100 AS INTEGER), {BINS - 1})"
_OPEN = f"NOT done AND rank < {FAILED}"
_SNIPPET, _CONTEXT = 90, 400  # characters
_TEXT_FIELDS = ("id", "line", "error", "source", "translation", "source_language", "target_language")
_NOTES = ("context", "note", "notes", "description", "start", "end")  # columns that help to judge a segment
MOST_LISTED = 2000


class Filter(Settings):
    search: str = Field(default="", max_length=200)
    band: int | None = Field(default=None, ge=0, lt=BINS)
    severity: Literal["major", "minor"] | None = None
    check: str | None = None
    category: str | None = None
    system: str | None = None
    status: Literal["open", "done", "failed"] | None = None
    order: Literal["worst", "file"] = "worst"

    def clause(self, without: str = "") -> str:
        """SQL that holds none of the user's text, which goes in as parameters. `without` names a field to leave out."""
        conditions = {
            "search": "EXISTS (SELECT 1 FROM texts WHERE texts.n = queue.n AND instr(searchable, :search))",
            "band": f"{_BAND} = :band AND rank < {FAILED}",
            "severity": f"{self.severity}s > 0",
            "check": ":check IN (SELECT value FROM json_each(checks))",
            "category": ":category IN (SELECT value FROM json_each(categories))",
            "system": "system = :system",
            "status": {"open": _OPEN, "done": "done", "failed": f"rank = {FAILED}", None: ""}[self.status],
        }
        chosen = [sql for name, sql in conditions.items() if name != without and getattr(self, name) not in (None, "")]
        # The plus keeps SQLite from walking the index of ranks when the order is the file's.
        return " AND ".join(["rank IS NOT NULL" if self.order == "worst" else "+rank IS NOT NULL", *chosen])

    def parameters(self) -> dict[str, Any]:
        return self.model_dump() | {"search": search_key(self.search)}

    def for_blind_job(self) -> "Filter":
        """Without what would give the scores away."""
        return self.model_copy(update={"band": None, "order": "file"})


class Window(Settings):
    """The part of the queue to list: so many rows before segment `n`, and so many from it on."""

    n: int | None = Field(default=None, lt=2**31)
    before: int = Field(default=20, ge=0, le=MOST_LISTED)
    after: int = Field(default=50, ge=0, le=MOST_LISTED)


def overview(job: Job, chosen: Filter, window: Window) -> dict[str, Any]:
    """The job's state, its counts and the listed part of its queue, all as they stood at one moment."""
    with job.open() as db:
        info = read_info(db)
        chosen = chosen.for_blind_job() if info.blind else chosen
        scored, done, mean = db.execute(
            f"SELECT count(rank), count(nullif(done, 0)), avg(nullif(rank, {FAILED})) FROM queue"
        ).fetchone()
        counts = _counts(db, chosen)
        return info.model_dump(include={"state", "message", "count", "comparable", "blind", "guesses"}) | {
            "name": info.name,
            "scored": scored,
            "done": done,
            "mean": None if info.blind else mean,
            "forecast": None if info.blind else forecast(db),
            "counts": counts | ({"band": {}} if info.blind else {}),
            "queue": _listing(db, chosen, window, info.blind),
        }


def view(job: Job, chosen: Filter, n: int | None = None, step: int = 0) -> dict[str, Any] | None:
    """Segment `n`, or the one a `step` from it, or the queue's first. None if there is no such one."""
    with job.open() as db:
        blind = read_info(db).blind
        if n is None or step:
            if not (found := _beyond(db, chosen.for_blind_job() if blind else chosen, n, step or 1, 1)):
                return None
            [n] = found
        result = read_result(db, n)
        version, rescored = db.execute("SELECT version, rescored FROM segments WHERE n = ?", [n]).fetchone()
        review = result.review or Review(marks=result.machine_marks)
        if blind:
            review = review.model_copy(update={"marks": tuple(mark for mark in review.marks if mark.state != "open")})
        record = {name: result.record.get(name) for name in (*_TEXT_FIELDS, "words", "source_words")}
        return {
            "n": n,
            "system": "" if blind else result.row.system,
            "record": record | {name: None if blind else result.record.get(name) for name in ("score", "checks")},
            "directions": {side: direction(record[side] or "") for side in ("source", "translation")},
            "markup": {side: _markup(record[side] or "") for side in ("source", "translation")},
            "notes": [(name, cell) for name, cell in result.row.cells.items() if name.lower() in _NOTES and cell],
            "review": review.model_dump(mode="json"),
            "version": version,
            "rescored": rescored and json.loads(rescored),
            "context": [_entry(db, each, _CONTEXT, blind) for each in (n - 1, n + 1)],
        }


def _markup(text: str) -> list[dict[str, Any]]:
    """Tags and placeholders can be moved about. Entities and ICU's syntax differ between languages."""
    return [
        each._asdict() | {"movable": each.is_tag or (each.kind == "placeholder" and each.name != "#")}
        for each in find_markup(text)
    ]


def _counts(db: sqlite3.Connection, chosen: Filter) -> dict[str, dict[str, int]]:
    """For each value of each filter, the length of the queue that choosing it would give."""
    values = {  # as JSON lists, since a segment can have several
        "band": f"iif(rank < {FAILED}, json_array({_BAND}), '[]')",
        "severity": "json_array(iif(majors, 'major', ''), iif(minors, 'minor', ''))",
        "check": "checks",
        "category": "categories",
        "system": "json_array(system)",
        "status": f"json_array(CASE WHEN rank = {FAILED} THEN 'failed' WHEN done THEN 'done' ELSE 'open' END)",
    }
    counts = {}
    for name, sql in values.items():
        groups = f"SELECT {sql} AS list, count(*) AS size FROM queue WHERE {chosen.clause(without=name)} GROUP BY 1"
        query = f"SELECT value, sum(size) FROM ({groups}), json_each(list) WHERE value != '' GROUP BY 1 ORDER BY 1"
        counts[name] = {str(value): size for value, size in db.execute(query, chosen.parameters())}
    return counts


def _listing(db: sqlite3.Connection, chosen: Filter, window: Window, blind: bool) -> dict[str, Any]:
    def count(condition: str) -> int:
        query = f"SELECT count(*) FROM queue WHERE {condition} AND {chosen.clause()}"
        return int(db.execute(query, chosen.parameters() | {"n": window.n}).fetchone()[0])

    before, own, earlier = [], [], 0
    if window.n is not None:
        before, own = _beyond(db, chosen, window.n, -1, window.before), [window.n] * count("n = :n")
        earlier = sum(map(count, _ranges(chosen, "<"))) - len(before)
    listed = [*reversed(before), *own, *_beyond(db, chosen, window.n, 1, window.after)]
    entries = [_entry(db, n, _SNIPPET, blind) for n in listed]
    return {"entries": entries, "earlier": earlier, "later": count("1") - earlier - len(entries)}


def _ranges(chosen: Filter, sign: str) -> list[str]:
    """Conditions for the rows on one side of segment :n, nearest first. Ties in rank are apart, as they can be many."""
    rank, position = (f"(SELECT {column} FROM queue WHERE n = :n)" for column in ("rank", "position"))
    if chosen.order == "file":
        return [f"position {sign} {position}"]
    return [f"rank = {rank} AND position {sign} {position}", f"rank {sign} {rank}"]


def _beyond(db: sqlite3.Connection, chosen: Filter, n: int | None, step: int, limit: int) -> list[int]:
    """The next rows of the queue in the direction of `step`, found by an index from where `n` stands."""
    sign, way = (">", "ASC") if step > 0 else ("<", "DESC")
    keys = f"position {way}" if chosen.order == "file" else f"rank {way}, position {way}"
    found: list[int] = []
    for part in ["1"] if n is None else _ranges(chosen, sign):
        query = f"SELECT n FROM queue WHERE {part} AND {chosen.clause()} ORDER BY {keys} LIMIT :limit"
        found += [each for (each,) in db.execute(query, chosen.parameters() | {"n": n, "limit": limit - len(found)})]
    return found


def _entry(db: sqlite3.Connection, n: int, longest: int, blind: bool) -> dict[str, Any] | None:
    query = "SELECT row, rank, system, done FROM queue JOIN segments USING (n) WHERE n = ?"
    if not (values := db.execute(query, [n]).fetchone()):
        return None
    row, rank, system, done = values
    segment = InputRow.parse(row).segment
    texts = ("", segment.error) if isinstance(segment, Failure) else (segment.source, segment.translation)
    entry = {"n": n, "system": system, "done": bool(done), "score": None if blind or rank == FAILED else rank}
    for side, text in zip(("source", "translation"), texts, strict=True):
        entry[side] = {"text": text[:longest] + "…" * (len(text) > longest), "direction": direction(text[:longest])}
    return entry
