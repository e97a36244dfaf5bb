"""Jobs on disk."""

import io
import os
import random
import time
from dataclasses import replace

import numpy as np
import pytest
from serving import until

from explainable_qe.annotation.marks import Mark, Review, Scored
from explainable_qe.corpora import own
from explainable_qe.formats.document import Options
from explainable_qe.formats.registry import output_format
from explainable_qe.records import Levels
from explainable_qe.review import queue, upload
from explainable_qe.review.forecast import Prediction, expected_majors
from explainable_qe.review.job import FILES
from explainable_qe.review.scorer import Scorer
from explainable_qe.review.store import Store
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.limits import Limits

ROWS = "src\tmt\n" + "".join(f"apple bread {n}\t{'appleo zorp' if n % 3 else ''}\n" for n in range(70)) + "\tx\n"


def filled(store, content=ROWS, name="in.tsv"):
    job = store.create()
    upload.place_for(job, name).write_text(content)
    job.fill(upload.read(job, upload.Choices(), store.limits))
    return job


def score_with(estimator):
    return lambda rows: [Prediction.of(each) for each in estimator.assess_many(rows)]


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


def listed(job, window=None, **chosen):
    status = queue.overview(job, queue.Filter(**chosen), window or queue.Window(after=99))
    return status, [entry["n"] for entry in status["queue"]["entries"]]


def test_a_search_is_text_and_finds_post_edits_and_comments(job):
    job.save(2, Review(marks=(), post_edit="Straße", comment="ask the client"), 0)
    found = [len(listed(job, search=text)[1]) for text in ("BREAD 6", "%", "' OR 1 --", "STRASSE", "the client")]
    assert found == [11, 0, 0, 1, 1]


def test_every_count_is_the_length_of_the_queue_that_it_leads_to(job):
    rng = random.Random(0)
    for n in rng.sample(range(1, 71), 30):
        mark = Mark(source=(0, 5), severity=rng.choice(["minor", "critical"]), category=rng.choice("AB"), state="added")
        job.save(n, Review(marks=(mark,) * rng.randrange(3), done=rng.random() < 0.5), 0)
    for chosen in ({}, {"severity": "major", "search": "1"}, {"status": "open", "category": "A"}):
        counts = listed(job, **chosen)[0]["counts"]
        assert counts["status"]
        for name, values in counts.items():
            assert {value: len(listed(job, **chosen | {name: value})[1]) for value in values} == values


@pytest.mark.parametrize("order", ["worst", "file"])
def test_a_part_of_the_queue_says_how_many_rows_lie_on_each_side(job, order):
    whole = listed(job, order=order)[1]
    status, part = listed(job, queue.Window(n=whole[30], before=4, after=5), order=order)
    assert (part, status["queue"]["earlier"], status["queue"]["later"]) == (whole[26:36], 26, len(whole) - 36)


def test_a_band_holds_the_scores_as_they_are_shown(job):
    scores = {2: 89.4, 3: 89.6, 5: 100.0}
    job.add_scores(
        {n: Prediction(Scored(job.result(n).record | {"score": scores.get(n, 0.0)}), 0) for n in range(1, 71)}
    )
    assert (listed(job, band=8)[1], listed(job, band=9)[1]) == ([2], [3, 5])


def test_an_error_is_expected_once_however_many_words_it_covers(tiny):
    assessment = tiny.assess("apple", "appleo " * 6)
    major = Levels(np.array([0, 0.6, 0.8, 0.8, 0, 0.1]), np.array([0, 0, 0, 0, 0, 0, 0.5]), np.zeros(1))
    assessment = replace(assessment, verdict=replace(assessment.verdict, major=major))
    assert expected_majors(assessment) == pytest.approx(0.8 + 0.5)


def test_the_forecast_moves_from_the_unread_to_the_read(job):
    before = listed(job)[0]["forecast"]["unread"]
    states = ("accepted", "dismissed", "dismissed", "added")
    job.save(1, Review(marks=[Mark(source=(0, 5), severity="major", state=each) for each in states], done=True), 0)
    forecast = listed(job)[0]["forecast"]
    assert forecast.pop("unread") == pytest.approx(before - 1)  # an empty translation is one sure error
    assert forecast == {"expected": 1, "found": 2, "accepted": 1, "dismissed": 2, "added": 1}


def test_a_blind_job_is_shuffled_and_gives_nothing_of_the_machine_away(store, tiny):
    job = store.create()
    upload.place_for(job, "in.csv").write_text("source,alpha,beta\n" + "apple 1,zorp 2,appleo 1\n" * 20)
    choices = upload.Choices(options=Options(translation_columns=("alpha", "beta")), blind=True)
    upload.start(job, upload.read(job, choices, store.limits), choices)
    job.add_scores(dict(zip(rows := job.unscored(99), score_with(tiny)(rows.values()), strict=True)))
    status, order = listed(job, band=0)
    assert order == list(rows) != sorted(order) == list(range(1, 41))
    assert [name for name, values in status["counts"].items() if values] == ["status"]
    view = queue.view(job, queue.Filter(), 1)
    assert (view["review"]["marks"], view["record"]["score"], view["record"]["checks"]) == ([], None, None)
    assert {entry["score"] for entry in status["queue"]["entries"]} == {status["mean"], status["forecast"]} == {None}
    assert "alpha" not in str([status, view])
    assert listed(job, search="alpha")[1] == []
    assert (job.result(1).row.system, bool(job.result(1).machine_marks)) == ("alpha", True)


def test_scoring_goes_on_after_a_restart_and_waits_after_a_fault(store, tiny):
    job, calls = filled(store), []

    def failing(rows):
        calls.append(len(rows))
        if len(calls) == 2:
            raise QEError("No GPU could be had.")
        return score_with(tiny)(rows)

    scorer = Scorer(store, failing)
    scorer.run(rows=32)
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


@pytest.mark.parametrize("kind", ["jsonl", "csv", "xlsx", "mqm"])
def test_an_exported_review_comes_back_as_a_job(store, job, kind):
    review = Review(marks=(Mark(translation=(7, 11), severity="major", state="added"),), post_edit="=appleo", done=True)
    job.save(2, review, 0)
    again = store.create()
    with upload.place_for(again, f"out.{kind}").open("wb") as file:
        output_format(kind).export(job.export(), file)
    again.fill(upload.read(again, upload.Choices(), store.limits))
    assert [again.result(n).review for n in (1, 2)] == [None, review]


def test_only_a_hosted_store_expires_jobs_and_opening_one_puts_that_off(store):
    old, opened, draft = filled(store), filled(store), store.create()
    for job in (old, opened, draft):
        os.utime(job.folder / FILES, (0, time.time() - 25 * 3600))
    store.expire()
    assert [job.folder.exists() for job in (old, opened, draft)] == [True, True, False]
    store.job(opened.id)
    Store(store.folder, Limits.read(hosted=True)).expire()
    assert [job.folder.exists() for job in (old, opened)] == [False, True]


@pytest.mark.parametrize("kind", ["jsonl", "csv"])
def test_a_partial_review_of_a_chosen_column_trains_on_that_column(store, tiny, tmp_path, kind):
    job = store.create()
    upload.place_for(job, "in.csv").write_text(
        "source,translation,mt\napple bread,appleo breado,zorp\n,a,b\ndrum,c,d\n"
    )
    job.fill(upload.read(job, upload.Choices(options=Options(translation_columns=("mt",))), store.limits))
    job.add_scores(dict(zip(rows := job.unscored(2), score_with(tiny)(rows.values()), strict=True)))
    job.save(1, Review(marks=(Mark(source=(0, 5), severity="major", state="added"),), done=True), 0)
    with (tmp_path / f"out.{kind}").open("wb") as file:
        output_format(kind).export(job.export(), file)
    [example] = own.read(tmp_path / f"out.{kind}", labelled=True)
    assert (example.pair.translation.raw, example.errors.source.tolist()) == ("zorp", [1, 0])
    assert str(example.errors.gaps.tolist()) == "[nan, nan]"
    assert "appleo breado" in (tmp_path / f"out.{kind}").read_text()


def test_a_post_edit_typed_on_an_untouched_row_is_kept_beside_the_machines_marks(store, tiny):
    job = filled(
        store, "src\tmt\tqe_done\tqe_post_edit\tqe_review\napple bread cloud\tappleo zorp cloudo\tyes\tnew\t\n"
    )
    job.add_scores(dict(zip(rows := job.unscored(9), score_with(tiny)(rows.values()), strict=True)))
    result = job.result(1)
    assert result.machine_marks
    assert result.review == Review(marks=result.machine_marks, post_edit="new", done=True)


def test_a_job_keeps_the_types_of_json_values(store):
    job = filled(store, '{"src": "apple", "mt": "appleo", "n": 1.50, "code": "7"}', "in.jsonl")
    output_format("jsonl").export(job.export(), out := io.BytesIO())
    assert b'"columns": {"n": 1.50, "code": "7"}' in out.getvalue()
