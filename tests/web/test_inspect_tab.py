"""Inspect in a real browser, on the toy models."""

import re
import threading
from contextlib import closing

import pytest
from browsing import LIME_DONE, VERDICT, check, field, held, keys, press, shown
from gradio_client import Client
from gradio_client.exceptions import AppError
from playwright.sync_api import expect

from explainable_qe.estimator import Estimator, Explained
from explainable_qe.utils.progress import DOWNLOADS
from explainable_qe.web.examples import EXAMPLES
from explainable_qe.web.hosting import Hosting
from explainable_qe.web.page import Server

SOURCE = "apple bread 40 cloud drum"
WRONG, RIGHT = "appleo breado 90 cloudo drumo", "appleo breado 40 cloudo drumo"
MARK = f'{VERDICT} .qe-mark:has-text("90")'


@pytest.fixture
def endless_lime(monkeypatch):
    """LIME takes a step each 0.1 s until it is stopped, which sets the event."""
    stopped, real = threading.Event(), Estimator.explain

    def explain(self, assessment):
        if assessment.pair.translation.raw != WRONG:
            yield from real(self, assessment)
            return
        try:
            for step in range(1, 600):
                threading.Event().wait(0.1)
                yield Explained(assessment, step / 600)
        except GeneratorExit:
            stopped.set()

    monkeypatch.setattr(Estimator, "explain", explain)
    return stopped


def test_the_verdict_the_components_and_the_matrix(page, tiny):
    check(page, SOURCE, WRONG)
    assessment = tiny.assess(SOURCE, WRONG, lime=True)
    expect(page.locator(".qe-verdict .qe-score b")).to_have_text(str(round(assessment.score)))
    expect(page.locator(".qe-verdict")).to_contain_text("source has 40")
    expect(page.locator(LIME_DONE)).to_be_visible()
    for name, estimate in assessment.components.items():
        panel = page.locator(f'[data-component="{name}"]')
        expect(panel.locator(".qe-score b")).to_have_text(str(round(estimate.score)))
        expect(panel.locator('[data-word="t2"]')).to_have_attribute(
            "title", re.compile(f"^{estimate.errors.words[2]:.0%}")
        )
    page.hover(f'{VERDICT} [data-word="t1"]')
    expect(page.locator(".qe-lit")).to_have_text(["breado", "bread"] * 4)
    page.locator("qe-matrix").scroll_into_view_if_needed()
    expect(page.locator("qe-matrix .ytick text")).to_have_text([*reversed(assessment.components), "ensemble"])
    expect(page.locator("qe-matrix .xtick text")).to_have_text(WRONG.split())


def test_the_keyboard_reaches_languages_words_marks_and_evidence(page):
    check(page, SOURCE, WRONG)
    keys(page, "Tab", *"Fren", "Tab")
    expect(page.locator("#qe-check")).to_be_focused()
    expect(field(page, "Translation language")).to_have_value("fr")
    keys(page, "Enter")
    expect(page.locator(".qe-verdict")).to_contain_text("Translation · French")
    page.focus(VERDICT)
    keys(page, "ArrowRight", "ArrowRight")
    expect(page.locator(".qe-verdict .qe-lit")).to_have_text(["breado", "bread"])
    page.focus(MARK)
    keys(page, "Enter")
    expect(page.locator(".qe-evidence:visible")).to_be_focused()
    keys(page, "Escape")
    expect(page.locator(".qe-evidence:visible")).to_have_count(0)
    expect(page.locator(MARK)).to_be_focused()
    field(page, "Translation language").select_option("")


@pytest.mark.parametrize(("before", "after"), [("", " eagleo"), ("😀 eagleo ", "")])
def test_apply_keeps_what_was_typed_since_and_can_be_undone(page, before, after):
    check(page, SOURCE, WRONG)
    page.fill("#qe-translation", before + WRONG + after)
    expect(page.locator(".qe-notes")).to_contain_text("You have changed the text since this check")
    page.click(MARK)
    page.locator(".qe-evidence:visible").get_by_role("button", name="Apply").click()
    shown(page, before + RIGHT + after)
    expect(page.locator(".qe-change")).to_be_visible()
    expect(page.locator("#qe-translation")).to_be_focused()
    keys(page, "Control+z")
    expect(page.locator("#qe-translation")).to_have_value(before + WRONG + after)


def test_apply_leaves_a_word_that_was_retyped_alone(page):
    check(page, SOURCE, WRONG)
    page.fill("#qe-translation", retyped := WRONG.replace("90", "95"))
    page.click(".qe-fix > .qe-apply")
    expect(page.get_by_role("alert")).to_contain_text("You have changed these words")
    expect(page.locator("#qe-translation")).to_have_value(retyped)


def test_typing_outlasts_an_example_a_dropped_connection_and_a_reload_and_a_link_reopens_the_pair(tabs, address):
    page = tabs(address)
    check(page, source := f"{SOURCE} & #review=1 + 100%", WRONG)
    press(page, "Clean")
    shown(page, EXAMPLES["Clean"][1])
    press(page, "Bring back my text")
    shown(page, WRONG)
    press(page, "Copy link")
    link = page.evaluate("navigator.clipboard.readText()")

    page.fill("#qe-translation", "not checked yet")
    page.reload()
    shown(page, WRONG)
    page.context.set_offline(True)
    page.click("#qe-check")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached. Your text is kept")
    expect(page.locator(VERDICT)).to_have_count(0)
    expect(page.locator("#qe-translation")).to_have_value("not checked yet")
    page.context.set_offline(False)

    assert link.startswith(f"{address}#")
    other = tabs(link)
    shown(other, WRONG)
    expect(other.locator("#qe-source")).to_have_value(source)


def test_a_slow_check_shows_that_it_works_and_its_late_answer_draws_nothing(page):
    check(page, SOURCE, RIGHT)
    with held(page, "qe/check"):
        page.fill("#qe-translation", WRONG)
        page.click("#qe-check")
        expect(page.get_by_role("status").filter(has_text="Checking…")).to_be_visible()
        page.route("**/qe/check", lambda route: route.continue_())
        press(page, "Clean")
        shown(page, EXAMPLES["Clean"][1])
    expect(page.locator(LIME_DONE)).to_be_visible()
    assert page.locator("qe-inspect .qe-translation").all_text_contents() == [EXAMPLES["Clean"][1]] * 4


def test_lime_keeps_the_focus_and_stops_for_a_newer_check(page, endless_lime):
    check(page, SOURCE, WRONG)
    page.focus('[data-component="transquest"] .qe-translation')
    keys(page, "ArrowRight", "ArrowRight")
    status = page.locator(".qe-status[data-running]")
    expect(status).not_to_have_text(status.inner_text())
    expect(page.locator('[data-component="transquest"] [data-word="t1"]')).to_be_focused()
    check(page, SOURCE, RIGHT)
    expect(page.locator(LIME_DONE)).to_be_visible()
    assert endless_lime.wait(30)
    assert page.locator("qe-inspect .qe-translation").all_text_contents() == [RIGHT] * 4


def test_the_page_says_that_a_fix_is_coming_and_that_none_was_found(page, monkeypatch):
    searched = threading.Event()
    monkeypatch.setattr(Estimator, "with_fix", lambda _, assessment: searched.wait(30) and assessment)
    check(page, SOURCE, WRONG)
    expect(page.locator(".qe-result")).to_contain_text("Looking for a fix…")
    searched.set()
    expect(page.locator(".qe-result")).to_contain_text("No fix was found")


@pytest.mark.parametrize(
    ("text", "direction"),
    [
        ("iPhone هو هاتف ذكي من شركة أبل.", "rtl"),
        ("שלום means peace, and is a greeting.", "ltr"),
        ("他今天不来。", "ltr"),
    ],
)
def test_a_text_is_shown_as_typed_in_the_direction_of_its_language(page, text, direction):
    check(page, SOURCE, text)
    assert page.locator("qe-inspect .qe-translation").all_text_contents() == [text] * 4
    for place in (VERDICT, "#qe-translation"):
        expect(page.locator(place)).to_have_css("direction", direction)


def test_a_long_text_on_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 700})
    check(
        page,
        f"{SOURCE}. " + "glass horse iron judge knife. " * 9,
        f"{WRONG}. " + "glasso horseo irono judgeo knifeo. " * 9,
    )
    page.click(MARK)
    mark, evidence = (page.locator(each).bounding_box() for each in (MARK, ".qe-evidence:visible"))
    assert 0 <= evidence["y"] - mark["y"] - mark["height"] < 20
    assert page.locator(".qe-fix > .qe-apply").bounding_box()["height"] < 40  # one line

    page.locator("qe-matrix").scroll_into_view_if_needed()
    ticks = page.locator("qe-matrix .xtick text")
    expect(ticks.nth(2)).to_have_text("90")
    expect(ticks.nth(6)).to_be_attached()  # Plotly draws again once it has measured the labels
    in_view = ticks.count()
    field(page, "Move along the text").press("End")
    expect(ticks.nth(-2)).to_have_text("knifeo")
    assert abs(ticks.count() - in_view) <= 1
    expect(page.locator("qe-matrix .ytick text").last).to_be_in_viewport(ratio=0.9)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_users_text_stays_text(page):
    text = 'Tippe  <img src=x onerror="window.ran=1"> &amp; `${window.ran=1}` {{ran}}\n</p> $& @children'
    check(page, text.replace("Tippe", "Type"), text)
    expect(page.locator(LIME_DONE)).to_be_visible()
    assert page.locator("qe-inspect .qe-translation").all_text_contents() == [text] * 4
    page.locator("qe-matrix").scroll_into_view_if_needed()
    expect(page.locator("qe-matrix .xtick text").filter(has_text="<")).not_to_have_count(0)
    assert page.evaluate("window.ran") is None


def test_a_missing_source_is_explained_and_loses_nothing(page):
    check(page, SOURCE, RIGHT)
    page.fill("#qe-source", "")
    page.click("#qe-check")
    expect(page.get_by_role("alert")).to_contain_text("There is no source")
    expect(page.locator("#qe-translation")).to_have_value(RIGHT)


def test_http_gives_the_same_record(address, tiny):
    client = Client(address, verbose=False, analytics_enabled=False)
    assert client.predict(SOURCE, WRONG, api_name="/assess") == tiny.assess(SOURCE, WRONG).to_dict()
    record = client.predict(SOURCE, WRONG, target_language="de-CH", lime=True, api_name="/assess")
    assert record == tiny.assess(SOURCE, WRONG, target_language="de-CH", lime=True).to_dict()
    with pytest.raises(AppError, match="the limit is 20,000"):
        client.predict("a" * 20_001, RIGHT, api_name="/assess")


def test_the_page_is_up_before_the_models_and_shows_their_download(tabs, tiny, monkeypatch):
    with closing(Server(Hosting.read())) as server:
        monkeypatch.setitem(DOWNLOADS, "some/encoder", (120e6, 1900e6))
        page = tabs(server.launch())
        expect(page.locator("qe-loading")).to_contain_text("Downloading some/encoder, this once: 120 of 1,900 MB")
        press(page, "Clean")
        expect(page.locator(".qe-notes")).to_contain_text("Checking…")
        server.use(tiny)
        shown(page, EXAMPLES["Clean"][1])
        expect(page.locator("qe-loading")).to_be_empty()
