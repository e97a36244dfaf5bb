"""The page in a real browser, on the shipped weights."""

import re

import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError
from playwright.sync_api import expect

from explainable_qe.web.examples import EXAMPLES
from explainable_qe.web.hosting import Hosting
from explainable_qe.web.page import Server

SOURCE = "The baker sold 40 loaves before noon."
WRONG, RIGHT = "Der Bäcker verkaufte vor Mittag 90 Brote.", "Der Bäcker verkaufte vor Mittag 40 Brote."
VERDICT = ".qe-verdict .qe-translation"
LIME_DONE = '.qe-status:not([data-running]):text-is("LIME")'

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def address(shipped):
    server = Server(shipped, Hosting.read())
    yield server.launch(block=False)
    server.close()


@pytest.fixture
def page(browser, address):
    """Every test also holds the page to no script error and no request to another host."""
    page, faults = browser.new_page(), []
    page.on("pageerror", faults.append)
    page.on(
        "request", lambda request: request.url.startswith((address, "data:", "blob:")) or faults.append(request.url)
    )
    page.goto(address)
    yield page
    page.close()
    assert faults == []


def check(page, source, translation):
    page.fill("#qe-source textarea", source)
    page.fill("#qe-translation textarea", translation)
    page.keyboard.press("Control+Enter")
    page.wait_for_function(
        "([place, text]) => document.querySelector(place)?.textContent === text", arg=[VERDICT, translation]
    )


def test_the_verdict_the_components_and_the_matrix(page, shipped):
    check(page, SOURCE, WRONG)
    assessment = shipped.assess(SOURCE, WRONG, lime=True)
    expect(page.locator(".qe-verdict .qe-score b")).to_have_text(str(round(assessment.score)))
    expect(page.locator(f"{VERDICT} .qe-major")).to_have_text(["90"])
    expect(page.locator(".qe-checks li")).to_contain_text(["the source has 40"])
    expect(page.locator(LIME_DONE)).to_be_visible()
    for name, estimate in assessment.components.items():
        runner = page.locator(f'[data-component="{name}"]')
        expect(runner.locator(".qe-score b")).to_have_text(str(round(estimate.score)))
        expect(runner.locator(".qe-gap")).to_have_count(9)
        expect(runner.locator('[data-word="t5"]')).to_have_attribute(
            "title", re.compile(f"^{estimate.errors.words[5]:.0%}")
        )
    expect(page.locator("#qe-matrix .ytick text")).to_have_text([*reversed(assessment.components), "ensemble"])
    assert page.locator("#qe-matrix .xtick text").all_text_contents() == list(assessment.pair.translation.tokens)


def test_pointing_at_a_word_lights_it_and_its_counterpart_everywhere(page):
    check(page, SOURCE, RIGHT)
    expect(page.locator(LIME_DONE)).to_be_visible()
    page.hover(f'{VERDICT} [data-word="t1"]')
    expect(page.locator(".qe-lit")).to_have_text(["Bäcker", "baker"] * 4)


def test_the_keyboard_reaches_words_marks_and_evidence(page):
    check(page, SOURCE, WRONG)
    page.focus(VERDICT)
    for _ in range(2):
        page.keyboard.press("ArrowRight")
    expect(page.locator(".qe-verdict .qe-lit")).to_have_text(["Bäcker", "baker"])
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Major error: 90")).to_be_focused()
    page.keyboard.press("Enter")
    evidence = page.locator(".qe-evidence:visible")
    expect(evidence.locator("dt")).to_have_text(["ensemble", "transquest", "divergent", "levenshtein"])
    expect(evidence).to_contain_text("Rule: A number differs")
    page.keyboard.press("Escape")
    expect(evidence).to_have_count(0)


def test_an_edit_shows_the_change_in_score(page):
    check(page, SOURCE, WRONG)
    check(page, SOURCE, RIGHT)
    expect(page.locator(".qe-change")).to_contain_text("Up")
    expect(page.locator(".qe-mark")).to_have_count(0)


def test_an_omission_is_a_caret_tied_to_the_words_left_out(page):
    page.get_by_role("button", name="Omission").click()
    page.hover(f"{VERDICT} .qe-caret")
    expect(page.locator(".qe-verdict .qe-source .qe-lit").last).to_have_text("children")


@pytest.mark.parametrize(("name", "language", "direction"), [("Chinese", "zh", "ltr"), ("Arabic", "ar", "rtl")])
def test_examples_in_other_scripts_are_shown_as_typed_on_a_phone(page, name, language, direction):
    page.set_viewport_size({"width": 390, "height": 800})
    page.get_by_role("button", name=name).click()
    expect(page.locator(LIME_DONE)).to_be_visible()
    assert page.locator(".qe-translation").all_text_contents() == [EXAMPLES[name][1]] * 4
    expect(page.locator(VERDICT)).to_have_attribute("lang", language)
    expect(page.locator(VERDICT)).to_have_css("direction", direction)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_users_text_stays_text(page):
    text = 'Tippe  <img src=x onerror="window.ran=1"> &amp; `${window.ran=1}` {{ran}}\n</p> $& @children'
    check(page, text.replace("Tippe", "Type"), text)
    expect(page.locator(LIME_DONE)).to_be_visible()
    assert page.locator(".qe-translation").all_text_contents() == [text] * 4
    assert page.evaluate("window.ran") is None
    assert "<" in page.locator("#qe-matrix .xtick text").all_text_contents()


def test_a_new_request_cancels_lime(page):
    check(
        page, " ".join(EXAMPLES[name][0] for name in EXAMPLES) * 3, " ".join(EXAMPLES[name][1] for name in EXAMPLES) * 3
    )
    expect(page.locator(".qe-status[data-running]")).to_be_visible()
    check(page, SOURCE, RIGHT)
    expect(page.locator(LIME_DONE)).to_be_visible()
    page.wait_for_timeout(2000)
    assert page.locator(".qe-translation").all_text_contents() == [RIGHT] * 4


def test_a_chosen_language_overrides_detection(page):
    page.fill("#qe-translation-language input", "Polish")
    page.get_by_role("option", name="Polish").click()
    check(page, SOURCE, RIGHT)
    expect(page.locator(".qe-checks")).to_contain_text("it reads as German, not Polish")
    expect(page.locator(".qe-verdict footer")).to_contain_text("not been measured from English to Polish")


def test_a_missing_source_is_explained_and_loses_nothing(page):
    page.fill("#qe-translation textarea", RIGHT)
    page.click("#qe-check")
    expect(page.locator(".qe-refusal")).to_contain_text("There is no source")
    expect(page.locator("#qe-translation textarea")).to_have_value(RIGHT)


def test_http_gives_the_same_record(address, shipped):
    client = Client(address, verbose=False, analytics_enabled=False)
    assert client.predict(SOURCE, WRONG, api_name="/assess") == shipped.assess(SOURCE, WRONG).to_dict()
    record = client.predict(SOURCE, WRONG, target_language="de-CH", lime=True, api_name="/assess")
    assert record == shipped.assess(SOURCE, WRONG, target_language="de-CH", lime=True).to_dict()
    with pytest.raises(AppError, match="the limit is 20,000"):
        client.predict("a" * 20_001, RIGHT, api_name="/assess")


def test_one_click_applies_a_fix_and_rescores(page, shipped):
    check(page, SOURCE, WRONG)
    fix = shipped.assess(SOURCE, WRONG, fix=True).fix
    expect(page.locator(".qe-fix h3")).to_contain_text(f"would score {round(fix.score)}")
    page.get_by_role("button", name="Major error: 90").click()
    page.locator(".qe-evidence:visible").get_by_role("button", name="Apply").click()
    expect(page.locator(VERDICT)).to_have_text(RIGHT)
    expect(page.locator("#qe-translation textarea")).to_have_value(RIGHT)
    expect(page.locator(".qe-verdict .qe-score b")).to_have_text(str(round(fix.score)))
