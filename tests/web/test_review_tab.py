"""The annotator's path, in a real browser."""

import csv
import json
import random
import threading

import openpyxl
import toy
from browsing import TRANSLATION, begin, drop, exported, field, held, keys, press, saved
from playwright.sync_api import expect
from serving import Process

import explainable_qe as qe
from explainable_qe.cli import main
from explainable_qe.estimator import Estimator

ONE = "id,source,translation\nx,apple bread cloud drum eagle,😀 appleo breado zorp drumo <eagleo\n"
TWO_MARKS = "source,translation\napple 1 bread cloud drum 2,appleo 7 breado cloudo drumo 8\n"
ROWS, MARKS = ".qe-queue li:not(.qe-more)", ".qe-marks li"


def numbered(count):
    """Each row has one wrong number."""
    return "id,source,translation\n" + "".join(f"{n},apple bread {n},appleo breado 9{n}\n" for n in range(1, count + 1))


def in_queue(page, count):
    expect(page.locator(".qe-matching")).to_have_text(f"{count} in the queue")
    expect(page.locator(ROWS)).to_have_count(count)


def at(page, identifier):
    expect(page.locator(".qe-segment header .qe-quiet")).to_have_text(f"id {identifier}")


def finish(page, count, *before):
    """Each segment is finished once it can be seen."""
    for _ in range(count):
        label = page.inner_text(".qe-segment header .qe-quiet")
        keys(page, *before, "d")
        expect(page.locator(".qe-segment header .qe-quiet")).not_to_have_text(label)


def review_of(page, folder):
    return json.loads(exported(page, "jsonl", folder).read_text().splitlines()[0])["review"]


def test_300_segments_30_reviews_a_kill_and_the_exports(tabs, tiny_models, lab, write, tmp_path):
    rows = [toy.faulty(random.Random(number)) for number in range(300)]
    lines = [f"{number:03};{' '.join(row[0])};{' '.join(row[1])};=note" for number, row in enumerate(rows)]
    with Process(tmp_path, "--models", tiny_models) as server:
        page = tabs(server.address)
        begin(page, write("batch.csv", "\n".join(["A title", "ID;Source;MT;Note", *lines])))
        keys(page, "g")
        expect(page.locator(".qe-queue li").first).to_have_attribute("aria-current", "true")
        finish(page, 15, "1")
        expect(page.locator(".qe-overview")).to_contain_text("15 of 300 done")

        server.kill()
        keys(page, "x")
        expect(page.locator(".qe-saved")).to_have_text("Not saved")
        link = page.url
        page.close()
        server.start()
        page = tabs(link)
        saved(page)
        expect(page.locator(".qe-marks li").first).to_contain_text("dismissed")
        finish(page, 15)
        expect(page.locator(".qe-overview")).to_contain_text("30 of 300 done")
        files = {kind: exported(page, kind, tmp_path) for kind in ("jsonl", "csv", "xlsx", "html")}

    records = [json.loads(line) for line in files["jsonl"].read_text().splitlines()]
    assert [(each["id"], each["columns"]) for each in records] == [(f"{n:03}", {"Note": "=note"}) for n in range(300)]
    worst = sorted(records, key=lambda record: record["score"])
    assert [bool(each["review"] and each["review"]["done"]) for each in worst] == [True] * 30 + [False] * 270
    assert {each["review"]["marks"][0]["category"] for each in worst[:15]} == {"Accuracy/Mistranslation"}
    assert worst[15]["review"]["marks"][0]["state"] == "dismissed"
    assert [row["qe_done"] for row in csv.DictReader(files["csv"].open(encoding="utf-8-sig"))].count("yes") == 30
    assert openpyxl.load_workbook(files["xlsx"]).active["D301"].value == "=note"
    assert files["html"].read_text().count("· reviewed") == 30

    # The round trip: the review tunes the thresholds, and trains a model.
    own = ["--file", str(files["xlsx"]), "--out"]
    assert main(["tune", str(lab / "tune.toml"), "--models", str(tiny_models), *own, str(tmp_path / "tuned")]) == 0
    assert qe.load(models=tmp_path / "tuned").preset != qe.load(models=tiny_models).preset
    assert (
        main(["train", str(lab / "first.toml"), "--from", str(tiny_models / "first"), *own, str(tmp_path / "own")]) == 0
    )
    assert 20 < json.loads((tmp_path / "own/config.json").read_text())["runs"][-1]["examples"] < 30


def test_marks_a_post_edit_comments_a_score_and_undo_by_keyboard(page, tiny, write, tmp_path):
    begin(page, write("one.csv", ONE))
    machine = page.locator(MARKS).count()
    assert page.inner_text(TRANSLATION) == "😀 appleo breado zorp drumo <eagleo"
    keys(page, "t", "ArrowRight", "Shift+ArrowRight", "n", "S", "5", "c", *"a dx", "Escape", "o", "n", "3", "u")
    keys(page, "C", *"see me", "Escape", "v", *"170")
    expect(page.get_by_role("alert")).to_contain_text("from 0 to 100")
    keys(page, "Backspace", "Escape", "e")
    expect(page.locator("#qe-post-edit")).to_be_focused()
    page.fill("#qe-post-edit", edit := "appleo breado cloudo drumo eagleo")
    keys(page, "Escape")
    score = round(tiny.assess(" ".join(toy.WORDS[:5]), edit).score)
    expect(page.locator(".qe-editing")).to_contain_text(f"scores {score}")
    field(page, "Your name").fill("Reviewer 2")
    review = review_of(page, tmp_path)
    fields = ("translation", "source", "severity", "category", "comment")
    assert [[mark[name] for name in fields] for mark in review.pop("marks")[machine:]] == [
        [[2, 15], None, "critical", "Fluency/Grammar", "a dx"],
        [None, [0, 5], "minor", "Accuracy/Omission", ""],
    ]
    assert [review[name] for name in ("post_edit", "comment", "rater", "score")] == [edit, "see me", "Reviewer 2", 17]
    press(page, "Keys")
    expect(page.get_by_role("dialog", name="Keys")).to_contain_text("Undo")
    keys(page, "Escape")


def test_keys_act_on_the_mark_in_view_and_leave_a_dismissed_one_alone(page, write, tmp_path):
    begin(page, write("two.csv", TWO_MARKS))
    expect(page.locator(".qe-reason").first).to_contain_text("source has 1")
    expect(field(page, "Category").first).not_to_have_value("")
    keys(page, "a", "5", "m", "x", "s", "6")
    first, second, *_ = review_of(page, tmp_path)["marks"]
    assert (first["state"], first["category"]) == ("accepted", "Fluency/Grammar")
    assert (second["state"], second["severity"]) == ("dismissed", "major")
    assert not second["category"].startswith("Fluency")


def test_a_click_selects_a_whole_word(page, write, tmp_path):
    begin(page, write("clean.csv", "source,translation\napple bread,appleo breado\n"))
    press(page, "Mark the selection")
    expect(page.locator(".qe-segment")).to_contain_text("Select some words first")
    for name in ("Mark an omission", "Mark the selection"):
        page.click(TRANSLATION, position={"x": 25, "y": 15})
        press(page, name)
    assert [mark["translation"] for mark in review_of(page, tmp_path)["marks"][-2:]] == [[6, 6], [0, 6]]


def test_tags_are_tokens_that_can_be_put_back_moved_and_deleted_whole(page, write):
    begin(page, write("tags.tsv", 'source\ttranslation\tnote\napple <x id="1"/> bread %s\tappleo breado %s\tA menu\n'))
    expect(page.locator(".qe-cells")).to_have_text("note: A menu")
    expect(page.locator("[data-side] .qe-token")).to_have_text(['<x id="1"/>', "%s", "%s"])
    box = page.locator("#qe-post-edit")
    keys(page, "e")
    expect(box).to_be_focused()
    keys(page, "Home", *["ArrowRight"] * 6)
    press(page, 'Put <x id="1"/> back at the cursor')
    keys(page, "Home")
    press(page, "Move %s to the cursor")
    expect(box).to_have_value('%sappleo<x id="1"/> breado ')
    expect(page.locator(".qe-editor .qe-token")).to_have_text(["%s", '<x id="1"/>'])
    keys(page, "Home", "Delete")
    expect(box).to_have_value('appleo<x id="1"/> breado ')
    expect(page.locator(".qe-missing")).to_have_text(["%s missing"])
    keys(page, "Control+z", "Control+z")
    expect(box).to_have_value('appleo<x id="1"/> breado %s')


def test_counts_agree_with_the_list_after_each_kind_of_change(page, write):
    begin(page, write("many.csv", numbered(60)))
    press(page, "9 more below")
    in_queue(page, 60)
    field(page, "Search").fill("BREAD 1")
    in_queue(page, 11)
    press(page, "With a major error 11")
    for left in (10, 9):
        page.locator(MARKS).filter(has_text="source has").get_by_role("button", name="Dismiss").click()
        in_queue(page, left)
        press(page, "Next")
        expect(page.locator(".qe-dismissed")).to_have_count(0)
    keys(page, "t", "n", "5")
    field(page, "Filter by category").select_option(label="Fluency/Grammar (1)")
    in_queue(page, 1)

    page.context.set_offline(True)
    press(page, "Clear the filters")
    field(page, "Search").fill("bread 2")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(page.locator(".qe-matching")).to_have_text("Filtering…")
    page.context.set_offline(False)
    in_queue(page, 11)
    expect(page.locator(TRANSLATION)).to_contain_text("breado 92")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_the_rows_that_arrive_after_cancel_are_counted(page, write, monkeypatch):
    entered, released, real = threading.Event(), threading.Event(), Estimator.assess_many
    monkeypatch.setattr(Estimator, "assess_many", lambda *given: entered.set() or (released.wait(30) and real(*given)))
    drop(page, write("slow.csv", numbered(40)))
    press(page, "Score and review")
    expect(page.locator(".qe-progress")).to_contain_text("Scoring: 0 of 40")
    assert entered.wait(30)
    press(page, "Cancel")
    expect(page.locator(".qe-progress")).to_contain_text("Stopped")
    released.set()
    expect(page.locator(".qe-progress")).to_contain_text("Stopped: 32 of 40")
    in_queue(page, 32)
    press(page, "Resume")
    in_queue(page, 40)


def test_done_finishes_only_what_was_seen_skips_what_is_done_and_says_when_all_is(page, write):
    begin(page, write("four.csv", numbered(4)))
    field(page, "Order").select_option("file")
    at(page, 1)
    press(page, "Next")
    at(page, 2)
    press(page, "Done, and next", click_count=2, delay=100)
    at(page, 3)
    with held(page, "view"):
        keys(page, "d", "d")
    at(page, 4)
    expect(page.locator(".qe-overview")).to_contain_text("2 of 4 done")
    expect(page.locator(".qe-forecast")).to_contain_text("you found 2")
    keys(page, "d")
    at(page, 1)
    keys(page, "d")
    expect(page.locator(".qe-finished")).to_contain_text("Every segment of this queue is done")
    keys(page, "d", "j")
    at(page, 2)
    expect(page.locator(".qe-overview")).to_contain_text("4 of 4 done")
    press(page, "✓ Done. Reopen")
    expect(page.locator(".qe-finished")).to_have_count(0)


def test_a_reload_keeps_the_tab_the_filter_and_the_segment(page, write):
    begin(page, write("systems.csv", "source,alpha,beta\n" + "apple,appleo,zorp\n" * 3), "alpha", "beta")
    field(page, "Search").fill("beta")
    in_queue(page, 3)
    field(page, "Filter by system").select_option(label="beta (3)")
    press(page, "Next")
    expect(page.locator(".qe-segment header")).to_contain_text("beta · id 2")
    page.reload()
    expect(page.locator(".qe-segment header")).to_contain_text("beta · id 2")
    expect(field(page, "Filter by system")).to_have_value("beta")
    in_queue(page, 3)
    page.set_viewport_size({"width": 390, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.get_by_role("tab", name="Compare").click()
    page.wait_for_url("**/#compare*")


def test_a_blind_review_shows_nothing_of_the_machine(page, write):
    begin(page, write("blind.csv", "source,alpha,beta\n" + "apple 1,zorp 2,quux 3\n" * 3), "alpha", "beta", "Blind")
    in_queue(page, 6)
    expect(page.locator("qe-review").locator(".qe-score, .qe-flag, .qe-histogram, .qe-queue b")).to_have_count(0)
    assert not any(word in page.inner_text("qe-review") for word in ("alpha", "beta", "number", "expect"))


def test_two_tabs_never_overwrite_each_other_silently(tabs, address, write):
    first = tabs(address)
    begin(first, write("one.csv", ONE))
    second = tabs(first.url)
    expect(second.locator(TRANSLATION)).to_be_visible()
    first.fill("#qe-post-edit", "first")
    saved(first)
    second.fill("#qe-post-edit", "second")
    expect(second.get_by_role("alert")).to_contain_text("changed in another tab")
    second.get_by_role("button", name="Take the other").click()
    expect(second.locator("#qe-post-edit")).to_have_value("first")
    second.fill("#qe-post-edit", "again")
    saved(second)
    first.fill("#qe-post-edit", "mine")
    first.get_by_role("button", name="Keep mine").click()
    saved(first)
    second.reload()
    expect(second.locator("#qe-post-edit")).to_have_value("mine")
