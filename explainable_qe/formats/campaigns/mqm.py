"""MQM ratings, in the layout of WMT's: a row for each error."""

from pathlib import Path
from typing import BinaryIO

from explainable_qe.annotation.marks import Mark
from explainable_qe.formats.campaigns.shared_tasks import METHOD, tsv_line
from explainable_qe.formats.document import SYSTEM, Export, Result
from explainable_qe.formats.jsonl import encode, extra_cells
from explainable_qe.formats.registry import Format, register
from explainable_qe.formats.reviews import REVIEW, review_cells
from explainable_qe.formats.tables.columns import SCORE
from explainable_qe.formats.tables.delimited import open_delimited
from explainable_qe.formats.tables.export import PROBLEM
from explainable_qe.formats.tables.mqm_rows import EXACT_CELLS, EXACT_ROLES, without_tags
from explainable_qe.records import OMISSION, OTHER

_OF_A_SEGMENT = ("system", "doc", "doc_id", "seg_id")
_COLUMNS = (*_OF_A_SEGMENT, "rater", "source", "target", "category", "severity", "comment")


def write_mqm(export: Export, out: BinaryIO) -> None:
    """This is data for programs, so no cell is protected against spreadsheets' formulas."""
    out.write(tsv_line([*_COLUMNS, SCORE, PROBLEM, REVIEW, EXACT_CELLS]))
    for result in export.results:
        names, exact = _identify(result, export)
        first = [review_cells(result).get(REVIEW, ""), encode(exact).decode()]
        for row in [_error(result, mark) for mark in result.marks] or [_no_error(result)]:
            out.write(tsv_line([*names, *row, result.record.get("score", ""), result.record.get("error", ""), *first]))
            first = ["", ""]


def _identify(result: Result, export: Export) -> tuple[list[str], dict[str, str]]:
    """A segment's system, document and ids, and the cells that reading needs besides them."""
    document, cells, system = export.document_of(result), result.row.cells, result.row.system
    name, identifier = Path(export.documents[0].name).name, str(result.record["id"])
    defaults = {"system": Path(system).name or name, "doc": name, "doc_id": "1", "seg_id": identifier}
    written = {column: cells.get(column) or default for column, default in defaults.items()}
    # The user's cells keep their names, unless the layout has a use of its own for one.
    exact = {
        column + " (input)" * (column in _COLUMNS): cell
        for column, cell in extra_cells(result, document).items()
        if column not in written
    }
    if any(each.path == document.path and each.roles != document.roles for each in export.documents):
        exact |= {"system (input)": cells["system"]} if "system" in cells else {}
        written["system"] = defaults["system"]  # the systems are columns of one row
    for role, column in EXACT_ROLES.items():
        exact.pop(column, None)
        if (value := str(getattr(result.row.segment, role, None) or "")) and (role, value) != ("id", written["seg_id"]):
            exact[column] = value
    texts = written | dict(zip(("source", "target"), result.texts, strict=True))
    altered = {column: text for column, text in texts.items() if _as_read(text) != text}
    system = system or cells.get(SYSTEM, "")
    return [*written.values()], dict(sorted((exact | altered | ({SYSTEM: system} if system else {})).items()))


def _as_read(text: str) -> str:
    return without_tags(tsv_line([text]).decode()[:-1])


def _reviewer(result: Result) -> str:
    return (result.review and result.review.rater) or "reviewer"


def _error(result: Result, mark: Mark) -> tuple[str, ...]:
    texts, in_source = list(result.texts), mark.is_omission and mark.source is not None
    start, end = (mark.source if in_source else mark.translation) or (0, 0)
    text = texts[not in_source]
    texts[not in_source] = f"{text[:start]}<v>{text[start:end]}</v>{text[end:]}"
    rater, category = METHOD if mark.state == "open" else _reviewer(result), OMISSION if mark.is_omission else OTHER
    comment = mark.comment or ("marked by the machine" if mark.state == "accepted" else mark.reason)
    return rater, *texts, mark.category or category, mark.severity.capitalize(), comment


def _no_error(result: Result) -> tuple[str, ...]:
    """It is the reviewer's verdict if they finished the segment, or dismissed its marks."""
    if result.failed:
        return METHOD, *result.texts, "Not scored", "Not scored", ""
    review = result.review
    rater = _reviewer(result) if review and (review.done or review.marks or result.machine_marks) else METHOD
    return rater, *result.texts, "No-error", "No-error", review.comment if review else ""


register(
    Format(
        name="mqm",
        title="MQM TSV",
        suffixes=(".mqm.tsv",),
        description="A row for each error, as in the MQM ratings of WMT.",
        read=open_delimited,
        write=write_mqm,
        keeps_review=True,
    )
)
