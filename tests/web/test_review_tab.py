"""The annotator's path, in a real browser."""

import csv
import json
import random

import openpyxl
import pytest
import toy
from playwright.sync_api import expect
from serving import Process

import explainable_qe as qe
from explainable_qe.cli import main
from explainable_qe.web.hosting import Hosting
from explainable_qe.web.page import Server

expect.set_options(timeout=60_000)
TRANSLATION = ".qe-segment [data-side=translation]"
ONE = "id,source,translation\nx,apple bread cloud drum eagle,😀 appleo breado zorp drumo <b>eagleo\n"


@pytest.fixture(scope="module")
def address(tiny):
    server = Server(tiny, Hosting.read())
    yield server.launch(block=False)
    server.close()


@pytest.fixture
def tabs(browser):
    """Opens tabs of one browser, and holds them to no script error."""
    context, faults = browser.new_context(), []
    context.on("weberror", lambda error: faults.append(error.error))

    def tab(address):
        page = context.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(address)
        return page

    yield tab
    context.close()
    assert faults == []


def drop(page, *paths, tab="Review"):
    page.get_by_role("tab", name=tab).click()
    page.set_input_files(f"qe-{tab.lower()} input[type=file]", paths)


def begin(page, path):
    drop(page, path)
    page.get_by_role("button", name="Score and review").click()
    expect(page.locator(TRANSLATION)).to_be_visible()
    expect(page.locator(".qe-progress")).to_be_hidden()


def keys(page, *names):
    for name in names:
        page.keyboard.press(name)


def saved(page):
    expect(page.locator(".qe-saved")).to_have_text("Saved")


def exported(page, kind, folder):
    with page.expect_download() as download:
        page.get_by_label("Export").select_option(kind)
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def test_300_segments_30_reviews_a_kill_and_the_exports(tabs, tiny_models, lab, write, tmp_path):
    rows = [toy.faulty(random.Random(number)) for number in range(300)]
    lines = [f"{number:03};{' '.join(row[0])};{' '.join(row[1])};=note" for number, row in enumerate(rows)]
    with Process(tmp_path, "--models", tiny_models) as server:
        page = tabs(server.address)
        begin(page, write("batch.csv", "\n".join(["A title", "ID;Source;MT;Note", *lines])))
        keys(page, "g")
        expect(page.locator(".qe-queue li").first).to_have_attribute("aria-current", "true")
        keys(page, *"1d" * 15)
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
        keys(page, *"d" * 15)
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


def test_spans_a_post_edit_and_undo_by_keyboard(tabs, address, tiny, write, tmp_path):
    page = tabs(address)
    begin(page, write("one.csv", ONE))
    original, machine = page.inner_text(TRANSLATION), page.locator(".qe-marks li").count()
    assert original == "😀 appleo breado zorp drumo <b>eagleo"
    keys(page, "t", "ArrowRight", "Shift+ArrowRight", "n", "s", "5", "o", "n", "3", "u", "e")
    expect(page.locator("#qe-post-edit")).to_be_focused()
    page.fill("#qe-post-edit", edit := "appleo breado cloudo drumo eagleo")
    keys(page, "Escape")
    expect(page.locator(".qe-editing")).to_contain_text(
        f"scores {round(tiny.assess(' '.join(toy.WORDS[:5]), edit).score)}"
    )
    saved(page)
    page.reload()
    expect(page.locator("#qe-post-edit")).to_have_value(edit)
    review = json.loads(exported(page, "jsonl", tmp_path).read_text())["review"]
    assert [list(mark.values()) for mark in review["marks"][machine:]] == [
        [[2, 15], None, "major", "Fluency/Grammar", None, "added"],
        [None, [0, 5], "minor", "Accuracy/Omission", None, "added"],
    ]
    keys(page, "?")
    expect(page.get_by_role("dialog", name="Keys")).to_contain_text("Undo")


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


def test_columns_filters_the_list_of_jobs_and_deleting(tabs, address, write):
    page = tabs(address)
    drop(page, write("odd.tsv", "left\tright\napple bread\tappleo breado\ncloud drum 12\tzorp quux 99\niron\t\n"))
    expect(page.get_by_role("alert")).to_contain_text("It has no source")
    page.get_by_label("Source", exact=True).locator("visible=true").select_option("left")
    expect(page.get_by_role("alert")).to_contain_text("It has no translation")
    page.get_by_label("Translation", exact=True).locator("visible=true").select_option("right")
    page.get_by_role("button", name="Score and review").click()
    expect(page.locator(".qe-queue span")).to_have_text(["(empty)", "zorp quux 99", "appleo breado"])
    page.get_by_role("button", name="Check: number 1").click()
    expect(page.locator(".qe-queue span")).to_have_text(["zorp quux 99"])
    page.get_by_role("button", name="Check: number 1").click()
    page.get_by_label("Search").fill("APPLE b")
    expect(page.locator(TRANSLATION)).to_have_text("appleo breado")
    page.get_by_role("link", name="All jobs").click()
    page.get_by_role("link", name="odd.tsv").click()
    link = page.url
    page.get_by_role("button", name="Delete").click()
    expect(page.locator(".qe-drop")).to_be_visible()
    expect(page.get_by_role("link", name="odd.tsv")).to_have_count(0)
    expect(tabs(link).get_by_role("alert")).to_contain_text("no such job")


def test_compare(tabs, address, write):
    rows = [toy.faulty(random.Random(number)) for number in range(30)]
    names = ("news.src", "<old>.txt", "new.txt")
    page = tabs(address)
    drop(
        page,
        *(write(name, "".join(" ".join(row[i]) + "\n" for row in rows)) for i, name in enumerate(names)),
        tab="Compare",
    )
    page.get_by_role("button", name="Score and compare").click()
    expect(page.locator(".qe-comparison table").last).to_contain_text("new.txt scores higher")
    expect(page.locator(".qe-comparison .qe-entry")).to_have_count(10)
