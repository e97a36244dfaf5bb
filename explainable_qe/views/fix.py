"""The suggested fix: the whole of it, and each mark's part for its evidence."""

from collections.abc import Sequence
from html import escape

from explainable_qe.records import Assessment, Edit
from explainable_qe.views.text import direction, element


def fix_html(assessment: Assessment) -> str:
    if not (assessment.fix and assessment.edits):
        return ""
    raw, (translation, score) = assessment.pair.translation.raw, assessment.fix
    button = element(
        "button", "Apply", type="button", class_="qe-apply", data_start=0, data_end=len(raw), data_text=translation
    )
    whole = element(
        "div",
        element("h3", f"Suggested fix · would score {round(score)}")
        + element(
            "p", _changes(raw, assessment.edits), class_="qe-text", dir=direction(raw), lang=assessment.target_language
        ),
    )
    parts = "".join(_part(assessment, edit) for edit in assessment.edits)
    return element(
        "section", whole + button + element("div", parts, hidden=""), class_="qe qe-fix", aria_label="Suggested fix"
    )


def _changes(raw: str, edits: Sequence[Edit]) -> str:
    parts, done = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        old = raw[max(edit.start, done) : edit.end]
        parts += [
            escape(raw[done : edit.start]),
            old and element("del", escape(old)),
            edit.text and element("ins", escape(edit.text)),
        ]
        done = max(done, edit.end)
    return "".join(parts) + escape(raw[done:])


def _part(assessment: Assessment, edit: Edit) -> str:
    action = f"write {element('bdi', element('ins', escape(edit.text.strip())))}" if edit.text.strip() else "delete it"
    subject = "It" if len(assessment.chunks) == 1 else "Its sentence"
    button = element(
        "button",
        "Apply",
        type="button",
        class_="qe-apply",
        data_start=edit.start,
        data_end=edit.end,
        data_text=edit.text,
    )
    content = element("span", f"Suggested: {action}. {subject} would score {round(edit.score)}.") + button
    return element("qe-suggestion", content, data_evidence=f"qe-evidence-{edit.error}")
