"""Driving the page as a person would, on a connection that a test can slow down."""

from contextlib import contextmanager

from playwright.sync_api import expect

from explainable_qe.web.hosting import Hosting
from explainable_qe.web.page import Server

VERDICT = ".qe-verdict .qe-translation"
LIME_DONE = '.qe-status:not([data-running]):text-is("LIME")'
TRANSLATION = ".qe-segment [data-side=translation]"


@contextmanager
def launched(estimator):
    server = Server(Hosting.read())
    server.use(estimator)
    try:
        yield server.launch()
    finally:
        server.close()


@contextmanager
def tabs_of(browser, origin):
    """A function that opens a tab, and the list of script errors and of requests that went anywhere but `origin`."""
    context, faults = browser.new_context(permissions=["clipboard-read", "clipboard-write"]), []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("request", lambda each: each.url.startswith((origin, "data:", "blob:")) or faults.append(each.url))

    def open_tab(address):
        page = context.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(address)
        return page

    try:
        yield open_tab, faults
    finally:
        context.close()


@contextmanager
def held(page, path):
    """Requests to this path wait until the block ends."""
    waiting, is_open = [], False
    page.route(f"**/{path}", lambda route: route.continue_() if is_open else waiting.append(route))
    yield
    is_open = True
    for route in waiting:
        route.continue_()


def keys(page, *names):
    for name in names:
        page.keyboard.press(name)


def press(page, name, **options):
    page.get_by_role("button", name=name, exact=True).click(**options)


def field(page, label):
    return page.get_by_label(label, exact=True).locator("visible=true")


def check(page, source, translation):
    page.get_by_role("tab", name="Inspect").click()
    page.fill("#qe-source", source)
    page.fill("#qe-translation", translation)
    page.keyboard.press("Control+Enter")
    shown(page, translation)


def shown(page, translation):
    page.wait_for_function(
        "([place, text]) => document.querySelector(place)?.textContent === text",
        arg=[f".qe-result:not([aria-busy]) {VERDICT}", translation],
    )


def drop(page, *paths, tab="review"):
    """On a start page with no files."""
    page.evaluate("(tab) => { location.hash = tab }", tab)
    expect(page.locator(f"qe-{tab} .qe-drop")).to_be_visible()
    while (remove := page.locator(f"qe-{tab} .qe-files button")).count():
        remove.first.click()
    add(page, *paths, tab=tab)


def add(page, *paths, tab="review"):
    page.set_input_files(f"qe-{tab} .qe-drop input", paths)
    expect(page.locator(f"qe-{tab} .qe-working")).to_have_count(0)


def begin(page, path, *ticks):
    drop(page, path)
    for name in ticks:
        page.get_by_role("checkbox", name=name).check()
    press(page, "Score and review")
    expect(page.locator(TRANSLATION)).to_be_visible()
    expect(page.locator(".qe-progress")).to_be_hidden()


def saved(page):
    expect(page.locator(".qe-saved")).to_have_text("Saved")


def exported(page, path, folder):
    with page.expect_download() as download:
        field(page, "Export").select_option(path if "/" in path else f"/export/{path}")
    download.value.save_as(file := folder / download.value.suggested_filename)
    return file
