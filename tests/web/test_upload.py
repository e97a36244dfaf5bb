"""The start page, and Compare, in a real browser."""

import json
import random

import toy
from browsing import TRANSLATION, add, drop, exported, field, held, press
from playwright.sync_api import expect

ROWS = [toy.faulty(random.Random(number)) for number in range(30)]
SOURCES, FAULTY, SOUND = ("".join(" ".join(row[side]) + "\n" for row in ROWS) for side in range(3))
TABLE = "id,source,alpha,beta,gamma\n" + "".join(
    f"{number},{' '.join(row[0]) * (number != 2)},{' '.join(row[1])},{' '.join(row[2])},zorp\n"
    for number, row in enumerate(ROWS)
)


def preview(page):
    return page.locator(".qe-preview:visible")


def test_drops_add_up_keep_their_names_and_no_file_becomes_the_sources_unasked(page, write, tmp_path):
    drop(page, write("hyp.txt", FAULTY), tab="compare")
    expect(preview(page)).to_contain_text("Add the file that holds the other")
    (tmp_path / "other").mkdir()
    add(page, write("other/hyp.txt", SOUND), write("<news> & more.en", SOURCES), tab="compare")
    expect(preview(page).locator("bdi")).to_have_text(["hyp.txt", "hyp.txt (2)", "<news> & more.en"])
    press(page, "Score and compare")
    expect(preview(page)).to_contain_text("Which file holds the sources?")
    field(page, "Sources").select_option(label="<news> & more.en")
    press(page, "Score and compare")
    expect(page.locator(".qe-comparison")).to_contain_text("hyp.txt (2) scores higher")
    expect(page.locator("qe-compare")).to_contain_text("The sources are those of <news> & more.en")


def test_a_glossary_marks_a_missing_term_in_the_translation_and_in_its_post_edit(page, write):
    drop(page, write("terms-in-use.csv", "source,translation\napple bread,appleo breado\n"))
    field(page, "Glossary").set_input_files(write("terms.csv", "source,target\nbread,lemono\n"))
    expect(preview(page).locator(".qe-files")).to_contain_text("Glossary: terms.csv")
    press(page, "Score and review")
    expect(page.locator(".qe-segment")).to_contain_text("lemono")
    page.fill("#qe-post-edit", "appleo breado.")
    page.keyboard.press("Escape")
    expect(page.locator(".qe-editing .qe-flag").filter(has_text="breado")).to_be_visible()


def test_twelve_systems_and_their_sources(page, write):
    drop(page, write("source.txt", "apple\n"), *(write(f"{n}.txt", "appleo\n") for n in range(12)), tab="compare")
    expect(preview(page)).to_contain_text("from 12 systems")


def test_a_table_of_systems_on_a_slow_link_then_its_comparison(page, write, tmp_path):
    drop(page, write("systems.csv", TABLE), tab="compare")
    expect(preview(page)).to_contain_text("Which columns hold translations?")
    expect(page.get_by_role("alert")).to_have_count(0)
    with held(page, "preview"):
        field(page, "alpha").check()
        field(page, "beta").check()
        field(page, "Target language").fill("Germn")
    expect(page.get_by_role("alert")).to_contain_text("Germn")
    assert "--" not in page.get_by_role("alert").inner_text()
    expect(preview(page).get_by_role("checkbox", checked=True)).to_have_count(2)
    with held(page, "preview"):
        field(page, "Target language").fill("German")
        press(page, "Score and compare")

    expect(page.locator(".qe-comparison")).to_contain_text("beta scores higher")
    page.get_by_text("2 translations could not be scored").click()
    expect(page.locator(".qe-left-out li").first).to_contain_text("alpha, line 4: There is no source")
    comparison = json.loads(exported(page, "/comparison/json", tmp_path).read_text())
    assert ([each["name"] for each in comparison["systems"]], comparison["left_out"]) == (["beta", "alpha"], 1)
    assert "beta scores higher" in exported(page, "/comparison/html", tmp_path).read_text()

    page.locator(".qe-entry").last.get_by_role("link", name="beta").click()
    entry = comparison["differences"][-1]["beta"]
    expect(page.locator(".qe-segment header")).to_contain_text(f"beta · id {entry['id']}")
    expect(page.locator(TRANSLATION)).to_have_text(entry["translation"])
    page.context.set_offline(True)
    page.get_by_role("link", name="Back to the comparison").click()
    expect(page.get_by_role("alert")).to_contain_text("The server cannot be reached")
    page.context.set_offline(False)
    expect(page.locator(".qe-comparison")).to_be_visible()


def test_columns_with_no_telling_names_are_asked_for_and_rows_that_are_left_out_are_named(page, write):
    drop(page, write("odd.csv", "left,right\napple bread,appleo breado\ncloud, drum,zorp\niron,\n"))
    expect(preview(page)).to_contain_text("Which column holds the sources?")
    field(page, "Source column").select_option("left")
    field(page, "right").check()
    expect(preview(page)).to_contain_text("1 row will be left out. Line 3:")
    press(page, "Score and review")
    expect(page.locator(".qe-queue span")).to_contain_text(["(empty)", "appleo breado", "3 cells"])

    page.get_by_role("link", name="All jobs").click()
    page.get_by_role("link", name="odd.csv").click()
    link = page.url
    press(page, "Delete")
    expect(page.locator("qe-review .qe-drop")).to_be_visible()
    expect(page.get_by_role("link", name="odd.csv")).to_have_count(0)
    page.goto(link)
    expect(page.get_by_role("alert")).to_contain_text("no such job")
