"""A job: uploaded files, their rows, the machine's opinion of each, and the reviewer's."""

import random
import sqlite3
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from explainable_qe.annotation.marks import Review
from explainable_qe.formats.document import Document, Export, InputRow, Result
from explainable_qe.formats.jsonl import encode
from explainable_qe.formats.reading import Input
from explainable_qe.formats.reviews import review_in
from explainable_qe.records import Failure, Segment
from explainable_qe.review import database, index
from explainable_qe.review.database import FORMAT_VERSION, MissingError
from explainable_qe.review.forecast import Prediction
from explainable_qe.review.migrations import migrate
from explainable_qe.review.rows import read_result, read_results
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.settings import Settings

DATABASE, FILES = "job.sqlite", "files"


class ConflictError(QEError):
    """Another tab saved the segment first."""


class Origin(Settings):
    file: str
    kind: str
    name: str
    roles: dict[str, str]
    encoding: str | None = None  # so that an export reads its copy of the file as the job did


class Info(Settings):
    """A job is a "draft" until its columns are confirmed. `message` says why it is paused."""

    state: Literal["draft", "scoring", "paused", "scored"] = "draft"
    message: str = ""
    created: float
    count: int = 0
    columns: tuple[str, ...] = ()
    origins: tuple[Origin, ...] = ()
    comparable: bool = False
    blind: bool = False
    guesses: tuple[str, ...] = ()
    labels: dict[str, str] = Field(default_factory=dict)  # what each file was called, by its name on the disk

    @property
    def name(self) -> str:
        if self.blind:
            return "Blind review"
        return ", ".join(dict.fromkeys(self.labels.get(origin.file, origin.file) for origin in self.origins))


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
            index.rebuild(db, blind=False)
        return job

    @contextmanager
    def open(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        """A transaction on the job, which is first migrated if it is of an earlier format."""
        with database.transaction(self.folder / DATABASE, write) as db:
            if database.version_of(db) == FORMAT_VERSION:
                yield db
                return
        with database.transaction(self.folder / DATABASE, write=True) as db:
            migrate(db, read_info(db).blind)
        with self.open(write) as db:
            yield db

    def info(self) -> Info:
        """It is read without a migration, so that listing jobs changes none."""
        with database.transaction(self.folder / DATABASE) as db:
            return read_info(db)

    def set_label(self, file: str, label: str | None) -> None:
        """Record what a file was called, or with None that it is gone."""
        with self.open(write=True) as db:
            labels = read_info(db).labels | {file: label}
            _update(db, labels={name: each for name, each in labels.items() if each})

    def set_state(self, state: str, message: str = "") -> None:
        with self.open(write=True) as db:
            if read_info(db).state in ("scoring", "paused"):
                _update(db, state=state, message=message)

    def fill(self, source: Input, comparable: bool = False, blind: bool = False, notes: Sequence[str] = ()) -> None:
        """Take the rows in, whole or not at all. Those of an exported review bring their decisions along."""
        origins = [
            Origin(
                file=each.path.name,
                kind=each.kind,
                name=self.with_labels(each.name),
                roles=each.roles,
                encoding=each.encoding,
            )
            for each in source.documents
        ]
        systems = {each.name: origin.name for each, origin in zip(source.documents, origins, strict=True)}
        guesses, positions = tuple(map(self.with_labels, [*notes, *source.guesses])), list(range(1, source.count + 1))
        if blind:
            random.Random(self.id).shuffle(positions)
        with self.open(write=True) as db:
            if read_info(db).state != "draft":
                raise QEError("This job has started already. Upload the file again for another.")
            for n, given in enumerate(source.rows(), 1):
                review = review_in(given)
                row = encode(given._replace(system=systems.get(given.system, "")).dump()).decode()
                db.execute(
                    "INSERT INTO segments (n, row, review, position) VALUES (?, ?, ?, ?)",
                    [n, row, review and review.model_dump_json(), positions[n - 1]],
                )
                index.update(db, n, blind)
            _update(
                db,
                state="scoring",
                count=source.count,
                columns=tuple(source.columns),
                origins=tuple(origins),
                comparable=comparable,
                blind=blind,
                guesses=guesses,
            )

    def with_labels(self, text: str) -> str:
        """With the names that the user gave the files, in place of the server's paths to them."""
        labels = self.info().labels
        for file in sorted(labels, key=len, reverse=True):
            text = text.replace(str(self.folder / FILES / file), labels[file])
        return text

    def unscored(self, limit: int) -> dict[int, Segment | Failure]:
        query = "SELECT n, row FROM queue JOIN segments USING (n) WHERE rank IS NULL ORDER BY queue.position LIMIT ?"
        with self.open() as db:
            return {n: InputRow.parse(row).segment for n, row in db.execute(query, [limit])}

    def add_scores(self, predictions: dict[int, Prediction]) -> None:
        with self.open(write=True) as db:
            blind = read_info(db).blind
            for n, (scored, expected_majors) in predictions.items():
                db.execute(
                    "UPDATE segments SET scored = ?, expected_majors = ? WHERE n = ?",
                    [zlib.compress(encode(scored.dump())), expected_majors, n],
                )
                _give_typed_review_its_marks(db, n)
                index.update(db, n, blind)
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
            index.update(db, n, read_info(db).blind)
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
            yield from read_results(db)

    def export(self, parameters: int = 0, rater: str = "") -> Export:
        """`rater` is the name for the reviews that were saved without one."""
        info = self.info()
        documents = [
            Document(self.folder / FILES / each.file, each.kind, lambda: iter(()), each.name, each.encoding, each.roles)
            for each in info.origins
        ]
        return Export(
            documents, list(info.columns), (_with_rater(each, rater) for each in self.results()), True, parameters
        )


def _with_rater(result: Result, rater: str) -> Result:
    if not (rater and result.review) or result.review.rater:
        return result
    return result._replace(review=result.review.model_copy(update={"rater": rater}))


def _give_typed_review_its_marks(db: sqlite3.Connection, n: int) -> None:
    """A review that was only typed into a spreadsheet has decided on no mark, so it starts with the machine's."""
    if db.execute("SELECT 1 FROM segments WHERE n = ? AND review IS NOT NULL AND version = 0", [n]).fetchone():
        result = read_result(db, n)
        if review := review_in(result.row, result.machine_marks):
            db.execute("UPDATE segments SET review = ? WHERE n = ?", [review.model_dump_json(), n])


def read_info(db: sqlite3.Connection) -> Info:
    if not (row := db.execute("SELECT info FROM job").fetchone()):
        raise MissingError
    return Info.model_validate_json(row[0])


def _update(db: sqlite3.Connection, **changes: Any) -> None:
    db.execute("UPDATE job SET info = ?", [read_info(db).model_copy(update=changes).model_dump_json()])
