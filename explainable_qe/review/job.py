"""A job: uploaded files, their rows, the machine's opinion of each, and the reviewer's."""

import json
import sqlite3
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError

from explainable_qe.annotation.marks import Mark, Review, Scored
from explainable_qe.formats.document import Document, Export, InputRow, Result
from explainable_qe.formats.jsonl import encode
from explainable_qe.formats.reading import Input
from explainable_qe.formats.tables.table import POST_EDIT, REVIEW
from explainable_qe.records import Failure, Segment
from explainable_qe.review import database
from explainable_qe.review.database import MissingError
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.settings import Settings

DATABASE, FILES = "job.sqlite", "files"
FAILED = 101.0  # the rank of a row that could not be scored: last


class ConflictError(QEError):
    """Another tab saved the segment first."""


class Origin(Settings):
    file: str
    kind: str
    name: str
    roles: dict[str, str]


class Info(Settings):
    """A job is a "draft" until its columns are confirmed. `message` says why it is paused."""

    state: Literal["draft", "scoring", "paused", "scored"] = "draft"
    message: str = ""
    created: float
    count: int = 0
    columns: tuple[str, ...] = ()
    origins: tuple[Origin, ...] = ()
    comparable: bool = False

    @property
    def name(self) -> str:
        return ", ".join(dict.fromkeys(origin.file for origin in self.origins))


class Job:
    def __init__(self, folder: Path) -> None:
        self.folder, self.id = folder, folder.name

    @classmethod
    def create(cls, folder: Path) -> "Job":
        (folder / FILES).mkdir(parents=True)
        database.create(folder / DATABASE)
        job = cls(folder)
        with job.open(write=True) as db:
            db.execute("INSERT INTO job VALUES (?)", [Info(created=time.time()).model_dump_json()])
        return job

    def open(self, write: bool = False) -> AbstractContextManager[sqlite3.Connection]:
        return database.transaction(self.folder / DATABASE, write)

    def info(self) -> Info:
        with self.open() as db:
            return _info(db)

    def set_state(self, state: str, message: str = "") -> None:
        with self.open(write=True) as db:
            if _info(db).state in ("scoring", "paused"):
                _update(db, state=state, message=message)

    def fill(self, source: Input, comparable: bool) -> None:
        """Take the rows in, whole or not at all. Those of an exported review bring their decisions along."""
        origins = [
            Origin(file=each.path.name, kind=each.kind, name=self.plain(each.name), roles=each.roles)
            for each in source.documents
        ]
        with self.open(write=True) as db:
            if _info(db).state != "draft":
                raise QEError("This job has started already. Upload the file again for another.")
            for n, (segment, cells, system) in enumerate(source.rows(), 1):
                review = _earlier_review(segment, cells)
                texts = (
                    [segment.id] if isinstance(segment, Failure) else [segment.id, segment.source, segment.translation]
                )
                row = encode([vars(segment), cells, self.plain(system)]).decode()
                db.execute("INSERT INTO queue (n, done) VALUES (?, ?)", [n, bool(review and review.done)])
                db.execute("INSERT INTO texts VALUES (?, ?)", [n, fold("\n".join(map(str, texts)))])
                db.execute(
                    "INSERT INTO segments (n, row, review) VALUES (?, ?, ?)",
                    [n, row, review and review.model_dump_json()],
                )
            _update(
                db,
                state="scoring",
                count=source.count,
                columns=tuple(source.columns),
                origins=tuple(origins),
                comparable=comparable,
            )

    def plain(self, text: str) -> str:
        """Without the server's path to the job's files."""
        return text.replace(str(self.folder / FILES / "_")[:-1], "")

    def unscored(self, limit: int) -> dict[int, Segment | Failure]:
        query = "SELECT n, row FROM queue JOIN segments USING (n) WHERE rank IS NULL ORDER BY rank, n LIMIT ?"
        with self.open() as db:
            return {n: parse_row(row).segment for n, row in db.execute(query, [limit])}

    def add_scores(self, scores: dict[int, Scored]) -> None:
        with self.open(write=True) as db:
            for n, scored in scores.items():
                checks = "".join(f" {check['kind']} " for check in scored.record.get("checks", ()))
                db.execute("UPDATE segments SET scored = ? WHERE n = ?", [zlib.compress(encode(scored.dump())), n])
                db.execute(
                    "UPDATE queue SET rank = ?, checks = ? WHERE n = ?", [scored.record.get("score", FAILED), checks, n]
                )
                _count_marks(db, n, read_result(db, n).marks)
            if not db.execute("SELECT 1 FROM queue WHERE rank IS NULL LIMIT 1").fetchone():
                _update(db, state="scored", message="")

    def save(self, n: int, review: Review, version: int) -> int:
        """Store a review of the segment as it was at `version`, and give the new version."""
        with self.open(write=True) as db:
            result = read_result(db, n)
            if result.failed or not all(mark.fits(*result.texts) for mark in review.marks):
                raise QEError("That review does not fit the segment. Reload the page.")
            latest: int = db.execute("SELECT version FROM segments WHERE n = ?", [n]).fetchone()[0]
            if review == result.review:  # as when an answer was lost and the page asks again
                return latest
            if version != latest:
                raise ConflictError("This segment was changed in another tab or window.")
            db.execute(
                "UPDATE segments SET review = ?, version = ? WHERE n = ?", [review.model_dump_json(), latest + 1, n]
            )
            db.execute("UPDATE queue SET done = ? WHERE n = ?", [review.done, n])
            _count_marks(db, n, result._replace(review=review).marks)
            return latest + 1

    def keep_rescored(self, n: int, rescored: dict[str, Any]) -> None:
        with self.open(write=True) as db:
            db.execute("UPDATE segments SET rescored = ? WHERE n = ?", [encode(rescored).decode(), n])

    def result(self, n: int) -> Result:
        with self.open() as db:
            return read_result(db, n)

    def results(self) -> Iterator[Result]:
        """In the files' order, as they stood at one moment."""
        with self.open() as db:
            for values in db.execute("SELECT row, scored, review FROM segments ORDER BY n"):
                yield _result(*values)

    def export(self, parameters: int = 0) -> Export:
        info = self.info()
        documents = [
            Document(self.folder / FILES / each.file, each.kind, lambda: iter(()), each.name, roles=each.roles)
            for each in info.origins
        ]
        return Export(documents, list(info.columns), self.results(), True, parameters)


def fold(text: str) -> str:
    return text.casefold().encode(errors="replace").decode()


def parse_row(text: str) -> InputRow:
    values, cells, system = json.loads(text)
    return InputRow(Failure(**values) if "error" in values else Segment(**values), cells, system)


def read_result(db: sqlite3.Connection, n: int) -> Result:
    if not (values := db.execute("SELECT row, scored, review FROM segments WHERE n = ?", [n]).fetchone()):
        raise MissingError
    return _result(*values)


def _result(text: str, packed: bytes | None, review: str | None) -> Result:
    row = parse_row(text)
    if packed:
        scored = Scored.parse(json.loads(zlib.decompress(packed)))
    else:
        scored = Scored.of(Failure(str(row.segment.id), row.segment.line or 0, "It has not been scored yet."))
    return Result(row, *scored, Review.model_validate_json(review) if review else None)


def _earlier_review(segment: Segment | Failure, cells: dict[str, str]) -> Review | None:
    if isinstance(segment, Segment) and cells.get(REVIEW):
        with suppress(ValidationError):
            review = Review.model_validate_json(cells[REVIEW])
            if all(mark.fits(segment.source, segment.translation) for mark in review.marks):
                # A post-edit that was changed in the spreadsheet is the later one.
                edit = cells.get(POST_EDIT, review.post_edit)
                return (
                    review
                    if (edit or "") == (review.post_edit or "")
                    else review.model_copy(update={"post_edit": edit or None})
                )
        raise QEError(f"Line {segment.line}: its {REVIEW} does not fit its text. Empty that cell, or restore the text.")
    return None


def _count_marks(db: sqlite3.Connection, n: int, marks: Sequence[Mark]) -> None:
    majors = sum(mark.severity == "major" for mark in marks)
    db.execute("UPDATE queue SET majors = ?, minors = ? WHERE n = ?", [majors, len(marks) - majors, n])


def _info(db: sqlite3.Connection) -> Info:
    if not (row := db.execute("SELECT info FROM job").fetchone()):
        raise MissingError
    return Info.model_validate_json(row[0])


def _update(db: sqlite3.Connection, **changes: Any) -> None:
    db.execute("UPDATE job SET info = ?", [_info(db).model_copy(update=changes).model_dump_json()])
