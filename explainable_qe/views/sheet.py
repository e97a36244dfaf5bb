"""Marked text and page furniture for files and lists that need no script."""

from collections.abc import Iterable
from html import escape
from pathlib import Path

from explainable_qe.annotation.marks import Mark, runs
from explainable_qe.records import Side
from explainable_qe.views.text import direction, element, reason_item, reason_list

STYLE = Path(__file__).parent / "text.css"


def sheet_start(title: str) -> str:
    """The start of an HTML file that can load nothing and run nothing."""
    policy = element(
        "meta", http_equiv="Content-Security-Policy", content="default-src 'none'; style-src 'unsafe-inline'"
    )
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        + policy.removesuffix("</meta>")
        + element("title", escape(title))
        + element("style", STYLE.read_text(encoding="utf-8"))
        + '<body class="qe qe-sheet">'
        + element("h1", escape(title))
    )


def marked_html(text: str, marks: Iterable[Mark], side: Side, language: str | None = None) -> str:
    parts = (
        element("span", escape(part), class_=f"qe-flag qe-{severity}" + " qe-caret" * (not part), title=severity)
        if severity
        else escape(part)
        for part, severity in runs(text, marks, side)
    )
    return element("p", "".join(parts), class_=f"qe-text qe-{side}", dir=direction(text), lang=language)


def reasons_html(marks: Iterable[Mark], source: str, translation: str) -> str:
    """A list of each mark's severity, category and reason."""
    return reason_list(reason_item(mark.title, mark.explain(source, translation), mark.is_major) for mark in marks)
