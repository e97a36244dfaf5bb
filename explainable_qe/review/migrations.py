"""Bringing a job that an earlier release wrote up to today's format.

To change the format, raise `database.FORMAT_VERSION`, add a step here, and keep a job of the old format in the tests.
"""

import sqlite3

from explainable_qe.review import index
from explainable_qe.review.database import FORMAT_VERSION, version_of
from explainable_qe.review.rows import read_result


def _add_positions_and_expected_majors(db: sqlite3.Connection) -> None:
    db.execute("ALTER TABLE segments ADD COLUMN position INTEGER")
    db.execute("ALTER TABLE segments ADD COLUMN expected_majors REAL")
    db.execute("UPDATE segments SET position = n")
    # Format 1 kept no probability of a major error, so the major marks' confidences stand in.
    for (n,) in db.execute("SELECT n FROM segments WHERE scored IS NOT NULL").fetchall():
        expected = sum(mark.confidence or 0 for mark in read_result(db, n).machine_marks if mark.is_major)
        db.execute("UPDATE segments SET expected_majors = ? WHERE n = ?", [expected, n])


_STEPS = {1: _add_positions_and_expected_majors}  # by the version that each starts from


def migrate(db: sqlite3.Connection, blind: bool) -> None:
    """Run the steps that the job lacks. In the caller's one transaction, it happens whole or not at all."""
    if versions := range(version_of(db), FORMAT_VERSION):
        for version in versions:
            _STEPS[version](db)
        index.rebuild(db, blind)
        db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
