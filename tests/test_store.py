"""Jobs on disk."""

import json
import os
import shutil
import sqlite3
import threading
import time
from contextlib import closing
from pathlib import Path

import pytest
from serving import until

from explainable_qe.annotation.marks import Mark, Review, Scored
from explainable_qe.corpora import own
from explainable_qe.formats.document import Options
from explainable_qe.formats.registry import output_format
from explainable_qe.review import queue, upload
from explainable_qe.review.job import DATABASE, FILES, Job
from explainable_qe.review.scorer import Scorer
from explainable_qe.review.store import Store
from explainable_qe.utils import scheduler as scheduler_module
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.limits import Limits
from explainable_qe.utils.scheduler import InferenceScheduler

ROWS = "src\tmt\n" + "".join(f"apple bread {n}\t{'appleo zorp' if n % 3 else ''}\n" for n in range(70)) + "\tx\n"


def filled(store, content=ROWS, name="in.tsv"):
    job = store.create()
    upload.place_for(job, name).write_text(content)
    job.fill(upload.read(job, upload.Choices(), store.limits), False)
    return job


def score_with(estimator):
    return lambda rows: [Scored.of(each) for each in estimator.assess_many(rows)]


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "jobs", Limits())


@pytest.fixture
def job(store, tiny):
    job = filled(store)
    job.add_scores(dict(zip(rows := job.unscored(99), score_with(tiny)(rows.values()), strict=True)))
    return job


@pytest.mark.parametrize("order", ["worst", "file"])
@pytest.mark.parametrize("step", [1, -1])
def test_stepping_meets_every_row_once_in_order_through_ties(job, order, step):
    ranks = [(each.record.get("score", 101) * (order == "worst"), n) for n, each in enumerate(job.results(), 1)]
    expected, met = [n for _, n in sorted(ranks)][::step], []
    view = queue.view(job, queue.Filter(order=order), expected[0])
    while view:
        met.append(view["n"])
        view = queue.view(job, queue.Filter(order=order), view["n"], step)
    assert met == expected


def test_a_search_is_text_and_not_a_pattern(job):
    assert [queue.overview(job, queue.Filter(search=text))["matching"] for text in ("BREAD 6", "%", "' OR 1 --")] == [
        11,
        0,
        0,
    ]


def test_scoring_goes_on_after_a_restart_and_waits_after_a_fault(store, tiny):
    job, calls = filled(store), []

    def failing(rows):
        calls.append(len(rows))
        if len(calls) == 2:
            raise QEError("No GPU could be had.")
        return score_with(tiny)(rows)

    scorer = Scorer(store, failing, 32)
    until(lambda: job.info().state == "paused")
    assert (job.info().message, len(job.unscored(99))) == ("No GPU could be had.", 39)
    scorer.start(job)
    until(lambda: job.info().state == "scored")
    scorer.stop()
    assert calls == [32, 32, 32, 7]


def test_a_full_disk_refuses_a_save_and_keeps_the_last(job):
    resource = pytest.importorskip("resource")
    job.save(1, first := Review(marks=(), post_edit="first"), 0)
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, before[1]))
    try:
        with pytest.raises(QEError, match=r"What was saved is kept\. Free some disk space"):
            job.save(1, Review(marks=(), post_edit="x" * 90_000), 1)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert job.result(1).review == first


@pytest.mark.parametrize("kind", ["jsonl", "csv", "xlsx"])
def test_an_exported_review_comes_back_as_a_job(store, job, kind):
    review = Review(marks=(Mark(translation=(7, 11), severity="major", state="added"),), post_edit="=appleo", done=True)
    job.save(2, review, 0)
    again = store.create()
    with upload.place_for(again, f"out.{kind}").open("wb") as file:
        output_format(kind).export(job.export(), file)
    again.fill(upload.read(again, upload.Choices(), store.limits), False)
    assert [again.result(n).review for n in (1, 2)] == [None, review]


def test_a_version_1_job_opens_whole_and_a_newer_one_is_refused(tmp_path):
    job = Job(Path(shutil.copytree(Path(__file__).parent / "job-version-1", tmp_path / "job")))
    view = queue.view(job, queue.Filter(status="done"))
    assert (view["record"]["id"], view["version"], view["rescored"]["score"]) == ("a", 1, 90.0)
    assert [mark["state"] for mark in view["review"]["marks"]] == ["accepted", "added"]
    assert (job.info().state, list(job.unscored(9))) == ("scoring", [3])
    for kind in ("xliff", "jsonl"):
        with (tmp_path / kind).open("wb") as file:
            output_format(kind).export(job.export(), file)
    assert 'appleo <g id="1">breado</g>' in (tmp_path / "xliff").read_text()
    assert json.loads((tmp_path / "jsonl").read_text().splitlines()[0])["words"][1] == [7, 11]
    with closing(sqlite3.connect(job.folder / DATABASE)) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(QEError, match=r"format version 2\. Upgrade"):
        job.info()


def test_only_a_hosted_store_expires_jobs_and_opening_one_puts_that_off(store):
    old, opened, draft = filled(store), filled(store), store.create()
    for job in (old, opened, draft):
        os.utime(job.folder / FILES, (0, time.time() - 25 * 3600))
    store.expire()
    assert [job.folder.exists() for job in (old, opened, draft)] == [True, True, False]
    store.job(opened.id)
    Store(store.folder, Limits.read(hosted=True)).expire()
    assert [job.folder.exists() for job in (old, opened)] == [False, True]


def test_a_single_pair_waits_for_one_batch_at_most():
    scheduler, order = InferenceScheduler(), []

    def batch(name):
        with scheduler.take():
            order.append(name)

    def single():
        with scheduler.priority():
            batch("single")
            batch("single")

    threads = [*(threading.Thread(target=batch, args=["file"]) for _ in range(3)), threading.Thread(target=single)]
    with scheduler.take():
        for count, thread in enumerate(threads, 1):
            thread.start()
            until(lambda count=count: len(scheduler._queue) == count)
    for thread in threads:
        thread.join()
    assert order == ["single"] * 2 + ["file"] * 3


def test_nobody_sleeps_for_good_when_patience_runs_out_between_turns(monkeypatch):
    monkeypatch.setattr(scheduler_module, "_PATIENCE", 0.05)
    scheduler, order = InferenceScheduler(), []

    def slow():
        with scheduler.take():
            order.append("file")

    with scheduler.priority():
        threading.Thread(target=slow, daemon=True).start()
        until(lambda: order, 10)


@pytest.mark.parametrize("kind", ["jsonl", "csv"])
def test_a_partial_review_of_a_chosen_column_trains_on_that_column(store, tiny, tmp_path, kind):
    job = store.create()
    upload.place_for(job, "in.csv").write_text(
        "source,translation,mt\napple bread,appleo breado,zorp\n,a,b\ndrum,c,d\n"
    )
    job.fill(upload.read(job, upload.Choices(options=Options(translation_columns=("mt",))), store.limits), False)
    job.add_scores(dict(zip(rows := job.unscored(2), score_with(tiny)(rows.values()), strict=True)))
    job.save(1, Review(marks=(Mark(source=(0, 5), severity="major", state="added"),), done=True), 0)
    with (tmp_path / f"out.{kind}").open("wb") as file:
        output_format(kind).export(job.export(), file)
    [example] = own.read(tmp_path / f"out.{kind}", labelled=True)
    assert (example.pair.translation.raw, example.errors.source.tolist()) == ("zorp", [1, 0])
    assert str(example.errors.gaps.tolist()) == "[nan, nan]"
    assert "appleo breado" in (tmp_path / f"out.{kind}").read_text()
