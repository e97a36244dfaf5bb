"""The manual's screenshots of the page. Look at them before you commit them: none should show a missed error."""

import argparse
import csv
import os
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

import explainable_qe as qe
from explainable_qe.web.examples import EXAMPLES
from explainable_qe.web.hosting import Hosting
from explainable_qe.web.page import Server

_PATIENCE = 300_000  # ms


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", help="default: the shipped ones")
    parser.add_argument("--out", type=Path, default=Path("docs"))
    options = parser.parse_args()
    expect.set_options(timeout=_PATIENCE)
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        os.environ["EXPLAINABLE_QE_HOME"] = home
        with closing(Server(Hosting.read())) as server:
            server.use(qe.load(models=options.models))
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1200, "height": 800})
            page.set_default_timeout(_PATIENCE)
            page.goto(server.launch())
            _inspect(page, options.out / "page.png")
            _review(page, Path(home) / "segments.csv", options.out / "review.png")


def _inspect(page: Page, out: Path) -> None:
    page.get_by_role("button", name=next(iter(EXAMPLES))).click()
    page.locator("qe-matrix").scroll_into_view_if_needed()
    page.wait_for_selector("qe-matrix .xtick")
    page.wait_for_selector(".qe-result [data-stopped]")
    page.screenshot(path=out, full_page=True)


def _review(page: Page, table: Path, out: Path) -> None:
    with table.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("source", "translation"), *EXAMPLES.values()])
    page.get_by_role("tab", name="Review").click()
    page.set_input_files("qe-review .qe-drop input", table)
    page.get_by_role("button", name="Score and review").click()
    page.get_by_role("button", name="Done, and next").click()
    expect(page.locator(".qe-overview")).to_contain_text(f"1 of {len(EXAMPLES)} done")
    page.screenshot(path=out, full_page=True)


if __name__ == "__main__":
    main()
