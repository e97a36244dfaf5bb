"""The columns that an export adds to the user's own."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from explainable_qe.formats.document import SYSTEM, Export, JsonValue, Options, Result
from explainable_qe.formats.reviews import REVIEW_COLUMNS, review_cells
from explainable_qe.formats.tables.columns import SCORE, ColumnError, Layout, layouts_by_name
from explainable_qe.records import Segment

ERRORS, CHECKS, PROBLEM, FIX, FIX_SCORE = "qe_errors", "qe_checks", "qe_problem", "qe_fix", "qe_fix_score"
_FIELDS = ("id", "source", "translation", "source_language", "target_language")
REASONS = "qe_reasons"
RESULT_COLUMNS = (SCORE, ERRORS, CHECKS, PROBLEM, REASONS)
_ORDER = (SYSTEM, *RESULT_COLUMNS, FIX, FIX_SCORE, *(f"qe_{each}" for each in _FIELDS), *REVIEW_COLUMNS)


class Table(NamedTuple):
    """An export as rows and columns."""

    theirs: list[str]
    ours: list[str]
    results: Iterator[Result]

    @classmethod
    def of(cls, export: Export) -> "Table":
        """Our columns from an earlier export are written anew."""
        results, seen = iter(export.results), []
        for result in results:  # the first row that was scored shows what the records hold
            seen.append(result)
            if not result.failed:
                break
        wanted = {*RESULT_COLUMNS, *export.columns}
        wanted |= {*[SYSTEM] * (len(export.documents) > 1), *REVIEW_COLUMNS * export.reviewed}
        if seen:
            wanted |= {*(FIX, FIX_SCORE) * ("fix" in seen[-1].record), *_repeated_columns(export, seen[-1])}
        theirs = [column for column in export.columns if column not in _ORDER]
        return cls(theirs, [column for column in _ORDER if column in wanted], chain(seen, results))

    @property
    def columns(self) -> list[str]:
        return self.theirs + self.ours


def _repeated_columns(export: Export, result: Result) -> list[str]:
    """Where the names of the user's columns would not say what was scored, the export says it again."""
    document, segment, found = export.document_of(result), result.row.segment, Layout({})
    with suppress(ColumnError):
        [found] = layouts_by_name(tuple(export.columns), Options()) or [found]
    several, repeated = len(export.documents) > 1, []
    if several or any(found.roles.get(side) != document.column_of(side) for side in ("source", "translation")):
        repeated += ["source", "translation"]
        found = Layout({role: column for role, column in found.roles.items() if role.endswith(("id", "language"))})
    if any(found.roles.get("id") != each.column_of("id") for each in export.documents) or (
        several and not found.roles.get("id")
    ):
        repeated.append("id")
    for role, named in zip(("source_language", "target_language"), found.languages, strict=True):
        stated = result.row.cells.get(found.roles.get(role, ""), "").strip() or named
        if isinstance(segment, Segment) and getattr(segment, role) not in (None, stated):
            repeated.append(role)
    return [f"qe_{field}" for field in repeated]


def table_cells(result: Result) -> dict[str, str]:
    """The row's own cells, and every one of ours."""
    record, segment = result.record, result.row.segment
    cells = result.row.cells | {
        SCORE: JsonValue(record.get("score", "")),
        ERRORS: "; ".join(map(result.describe, result.marks)),
        REASONS: "\n".join(map(result.note, result.marks)),
        CHECKS: " ".join(check["message"] for check in record.get("checks", ())),
        PROBLEM: record.get("error", ""),
        **{f"qe_{field}": str(value) for field in _FIELDS if (value := getattr(segment, field, None)) is not None},
        **review_cells(result),
    }
    if result.row.system:
        cells[SYSTEM] = result.row.system
    if "fix" in record:
        fix = record["fix"] or {"translation": "", "score": ""}
        cells |= {FIX: fix["translation"], FIX_SCORE: JsonValue(fix["score"])}
    return cells
