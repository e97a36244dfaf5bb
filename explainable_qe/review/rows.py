"""Reading the rows of a job's `segments` table."""

import json
import sqlite3
import zlib
from collections.abc import Iterator

from explainable_qe.annotation.marks import Review, Scored
from explainable_qe.formats.document import InputRow, Result
from explainable_qe.records import Failure
from explainable_qe.review.database import MissingError


def read_result(db: sqlite3.Connection, n: int) -> Result:
    if not (values := db.execute("SELECT row, scored, review FROM segments WHERE n = ?", [n]).fetchone()):
        raise MissingError
    return _result(*values)


def read_results(db: sqlite3.Connection) -> Iterator[Result]:
    """In the files' order."""
    return (_result(*values) for values in db.execute("SELECT row, scored, review FROM segments ORDER BY n"))


def _result(text: str, packed: bytes | None, review: str | None) -> Result:
    row = InputRow.parse(text)
    if packed:
        scored = Scored.parse(json.loads(zlib.decompress(packed)))
    else:
        scored = Scored.of(Failure(str(row.segment.id), row.segment.line or 0, "It has not been scored yet."))
    return Result(row, *scored, Review.model_validate_json(review) if review else None)
