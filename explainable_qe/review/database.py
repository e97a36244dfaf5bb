"""One job's SQLite file."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from explainable_qe.utils.errors import QEError

FORMAT_VERSION = 2
_PATIENCE = 30  # seconds to wait for another writer


class MissingError(QEError):
    """The job, or the segment, is not there."""

    def __init__(self) -> None:
        super().__init__("There is no such job or segment. It may have been deleted, or have expired.")


def create(path: Path) -> None:
    with _faults(), closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA journal_mode = WAL")
        database.executescript(Path(__file__).with_name("schema.sql").read_text(encoding="utf-8"))
        database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def version_of(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


@contextmanager
def transaction(path: Path, write: bool = False) -> Iterator[sqlite3.Connection]:
    """When a writing block ends, its changes are on the disk."""
    if not path.exists():
        raise MissingError
    address = f"{path.resolve().as_uri()}?mode=rw"
    with _faults(), closing(sqlite3.connect(address, _PATIENCE, isolation_level=None, uri=True)) as database:
        database.execute("PRAGMA synchronous = FULL")
        database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        if (version := version_of(database)) > FORMAT_VERSION:
            raise QEError(f"This job has format version {version}. Upgrade explainable-qe to open it.")
        yield database
        database.execute("COMMIT")


@contextmanager
def _faults() -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        raise QEError(
            f"The job's store cannot be used ({error}). What was saved is kept. Free some disk space, and try again."
        ) from error
