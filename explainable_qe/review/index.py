"""What the queue sorts, filters and counts by. It is derived from the segments, and kept apart as they are large."""

import json
import sqlite3
from collections import Counter

from explainable_qe.records import Segment
from explainable_qe.review.rows import read_result

FAILED = 101.0  # the rank of a row that could not be scored: last

_TABLES = (
    """CREATE TABLE queue (
      n INTEGER PRIMARY KEY,
      position INTEGER NOT NULL,
      rank REAL,                 -- the score; NULL until the row is scored
      system TEXT NOT NULL,
      done INTEGER NOT NULL,
      majors INTEGER NOT NULL,   -- of the marks that stand, with the critical ones
      minors INTEGER NOT NULL,
      categories TEXT NOT NULL,  -- JSON: a list
      checks TEXT NOT NULL,      -- JSON: a list of their kinds
      accepted INTEGER NOT NULL,
      dismissed INTEGER NOT NULL,
      added INTEGER NOT NULL,
      expected_majors REAL
    )""",
    "CREATE INDEX worst_first ON queue (rank, position)",
    "CREATE INDEX in_order ON queue (position)",
    "CREATE TABLE texts (n INTEGER PRIMARY KEY, searchable TEXT NOT NULL)",
)


def search_key(text: str) -> str:
    """Without case, and without the lone surrogates that SQLite refuses."""
    return text.casefold().encode(errors="replace").decode()


def rebuild(db: sqlite3.Connection, blind: bool) -> None:
    for statement in ("DROP TABLE IF EXISTS queue", "DROP TABLE IF EXISTS texts", *_TABLES):
        db.execute(statement)
    for (n,) in db.execute("SELECT n FROM segments").fetchall():
        update(db, n, blind)


def update(db: sqlite3.Connection, n: int, blind: bool) -> None:
    """Index segment `n` as it now is. A blind job's index holds neither the machine's marks nor the systems' names."""
    query = "SELECT position, scored IS NOT NULL, expected_majors FROM segments WHERE n = ?"
    position, is_scored, expected_majors = db.execute(query, [n]).fetchone()
    result = read_result(db, n)
    segment, review = result.row.segment, result.review
    marks = [mark for mark in result.marks if not (blind and mark.state == "open")]
    majors = sum(mark.is_major for mark in marks)
    states = Counter(mark.state for mark in (review.marks if review else ()))
    entry = {
        "n": n,
        "position": position,
        "rank": result.record.get("score", FAILED) if is_scored else None,
        "system": "" if blind else result.row.system,
        "done": bool(review and review.done),
        "majors": majors,
        "minors": len(marks) - majors,
        "categories": json.dumps(sorted({mark.category for mark in marks if mark.category})),
        "checks": json.dumps([] if blind else sorted({check["kind"] for check in result.record.get("checks", ())})),
        **{state: states[state] for state in ("accepted", "dismissed", "added")},
        "expected_majors": expected_majors,
    }
    db.execute(f"REPLACE INTO queue ({', '.join(entry)}) VALUES ({', '.join('?' * len(entry))})", [*entry.values()])
    texts = [str(segment.id), str(entry["system"])]
    texts += [segment.source, segment.translation] if isinstance(segment, Segment) else []
    texts += [review.post_edit or "", review.comment, *(mark.comment for mark in review.marks)] if review else []
    db.execute("REPLACE INTO texts VALUES (?, ?)", [n, search_key("\n".join(texts))])
