"""HTML: one file that needs no network, with an overview and every segment marked."""

import shutil
import tempfile
from html import escape
from pathlib import Path
from typing import BinaryIO

from explainable_qe.formats.document import Export, Result
from explainable_qe.formats.registry import Format, register
from explainable_qe.views.overview import Tally, overview_html
from explainable_qe.views.sheet import marked_html, sheet_start
from explainable_qe.views.text import element


def write_report(export: Export, out: BinaryIO) -> None:
    tally, signature = Tally(), ""
    with tempfile.TemporaryFile() as body:  # the overview comes first, but is known last
        for result in export.results:
            tally.add(result.record, result.marks)
            signature = result.record.get("signature", signature)
            body.write(_segment(result).encode(errors="backslashreplace"))
        title = ", ".join(Path(document.name).name for document in export.documents)
        start = sheet_start(title) + element("p", escape(signature), class_="qe-quiet") + overview_html(tally)
        out.write(start.encode(errors="backslashreplace"))
        body.seek(0)
        shutil.copyfileobj(body, out)


def _segment(result: Result) -> str:
    record = result.record
    label = " · ".join(
        filter(None, [result.row.system, record["id"], "reviewed" * bool(result.review and result.review.done)])
    )
    if result.failed:
        score, parts = "", [element("p", escape(f"Line {record['line']}: {record['error']}"), class_="qe-refusal")]
        parts += [marked_html(text, [], "source") for text in result.texts if text]
    else:
        score, (source, translation) = str(round(record["score"])), result.texts
        notes = [*map(result.note, result.marks), *result.unmarked_checks]
        parts = [
            marked_html(source, result.marks, "source", record["source_language"]),
            marked_html(translation, result.marks, "translation", record["target_language"]),
            *(element("p", escape(note), class_="qe-quiet", dir="auto") for note in notes),
        ]
        if fix := record.get("fix"):
            parts += _titled(f"Suggested fix, which scores {round(fix['score'])}", fix["translation"])
    if review := result.review:
        parts += _titled("Post-edit", review.post_edit) + _titled("Comment", review.comment or None)
        score_given = None if review.score is None else f"Reviewer's score: {review.score:g}"
        about = filter(None, [review.rater and f"Reviewer: {review.rater}", score_given])
        parts += [element("p", escape(line), class_="qe-quiet", dir="auto") for line in about]
    side = element("p", element("b", score), class_="qe-score") + element("p", escape(label), class_="qe-quiet")
    return element("article", element("div", side) + element("div", "".join(parts)), class_="qe-entry") + "\n"


def _titled(title: str, text: str | None) -> list[str]:
    return [] if text is None else [element("p", title, class_="qe-quiet"), marked_html(text, [], "translation")]


register(
    Format(
        name="html",
        title="HTML report",
        suffixes=(".html", ".htm"),
        description="An overview and every segment with its errors, in one file that loads nothing.",
        write=write_report,
    )
)
