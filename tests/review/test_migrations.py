"""Jobs that earlier releases wrote. Those in format-1 were written by the last release of that format, or before it."""

import io
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from explainable_qe.formats.registry import output_format
from explainable_qe.review import index, queue
from explainable_qe.review.database import FORMAT_VERSION
from explainable_qe.review.forecast import Prediction
from explainable_qe.review.job import DATABASE, Job
from explainable_qe.utils.errors import QEError


@pytest.fixture
def old_job(tmp_path):
    return lambda name: Job(Path(shutil.copytree(Path(__file__).parent / "format-1" / name, tmp_path / name)))


def execute(job, query):
    with closing(sqlite3.connect(job.folder / DATABASE)) as database:
        return database.execute(query).fetchall()


def exported(job, kind):
    output_format(kind).export(job.export(), file := io.BytesIO())
    return file.getvalue().decode()


def test_a_job_of_two_systems_opens_whole_and_goes_on(old_job, tiny):
    job, everything = old_job("systems"), "SELECT n, row, scored, review, version, rescored FROM segments"
    before = execute(job, everything)
    status = queue.overview(job, queue.Filter(), queue.Window())
    assert execute(job, everything) == before
    assert (status["name"], status["scored"], status["done"], status["comparable"]) == ("systems.csv", 7, 1, True)
    assert status["counts"]["system"] == {"alpha": 4, "beta": 3}
    assert status["counts"]["status"] == {"done": 1, "failed": 2, "open": 4}
    assert status["forecast"]["unread"] >= 1
    view = queue.view(job, queue.Filter(search="lemono", category="Other", check="number"))
    assert (view["record"]["id"], view["version"], view["rescored"]["text"]) == ("007", 1, "appleo lemono 40")

    job.add_scores({n: Prediction.of(*tiny.assess_many([row])) for n, row in job.unscored(9).items()})
    assert job.save(1, job.result(1).review.model_copy(update={"comment": "later"}), 1) == 2
    records = [json.loads(line) for line in exported(job, "jsonl").splitlines()]
    assert (job.info().state, len(records), records[0]["columns"]["note"]) == ("scored", 8, "=keep")


def test_an_xliff_job_is_still_written_into_its_file(old_job):
    job = old_job("xliff")
    view = queue.view(job, queue.Filter(status="done"))
    assert [mark["state"] for mark in view["review"]["marks"]] == ["accepted", "added"]
    assert (job.info().state, list(job.unscored(9))) == ("scoring", [3])
    assert 'appleo <g id="1">breado</g>' in exported(job, "xliff")


def test_a_migrated_job_has_the_tables_of_a_new_one(old_job, tmp_path):
    old, new = old_job("systems"), Job.create(tmp_path / "new")
    old.result(1)
    columns = "SELECT m.name, p.name, p.type FROM sqlite_master m LEFT JOIN pragma_table_info(m.name) p ORDER BY 1, 2"
    assert execute(old, columns) == execute(new, columns)


def test_a_migration_that_fails_changes_nothing(old_job, monkeypatch):
    job = old_job("systems")
    with monkeypatch.context() as patch:
        patch.setattr(index, "update", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            job.result(1)
    assert execute(job, "SELECT user_version, count(*) FROM pragma_user_version, queue") == [(1, 8)]
    assert job.result(1).review.done


def test_a_newer_job_is_refused(old_job):
    job = old_job("systems")
    execute(job, f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    with pytest.raises(QEError, match=rf"format version {FORMAT_VERSION + 1}\. Upgrade"):
        job.info()
