"""What CSV, TSV and workbooks share: a header somewhere near the top, and the user's columns beside ours."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

from explainable_qe.formats.document import Document, Export, InputRow, Options, Result
from explainable_qe.formats.tables.columns import (
    ColumnError,
    Roles,
    find_roles,
    language_of,
    missing_columns,
    normalized_name,
    to_segment,
)

Line = tuple[int, list[str]]
"""Cells, with the number of the line that they start on."""

HEADER_WITHIN = 30  # rows that are not empty
SCORE, REVIEW, POST_EDIT = "qe_score", "qe_review", "qe_post_edit"
MQM_COLUMNS = {"system", "rater", "category", "severity"}


class Header(NamedTuple):
    line: int  # 0 if the file has none
    columns: list[str]
    roles: list[Roles]


def non_empty(lines: Iterable[Line]) -> Iterator[Line]:
    return (line for line in lines if "".join(line[1]).strip())


def find_header(lines: Iterable[Line], options: Options) -> Header | None:
    top = [line for line in islice(non_empty(lines), HEADER_WITHIN) if len(line[1]) > 1]
    by_number = all(name and name.isdecimal() for name in (options.source_column, *options.translation_columns))
    widest = 0
    for number, cells in top:
        columns, width = _unique(cells), sum(bool(cell.strip()) for cell in cells)
        # "No" and "It" are languages too, so such names make a header only if no row above could be data.
        could_be = width > widest or sum(bool(language_of(column)) for column in columns) < 2
        widest = max(widest, width)
        # Columns that are chosen by number fit any row, so a header must show itself by its names.
        if could_be and (not by_number or _has_names(columns)) and (roles := find_roles(columns, options)):
            return Header(number, list(columns), roles)
    if by_number and top:
        columns = _unique([""] * max(len(cells) for _, cells in top))
        if roles := find_roles(columns, options):
            return Header(0, list(columns), roles)
    return None


def _has_names(columns: tuple[str, ...]) -> bool:
    try:
        return bool(find_roles(columns, Options()))
    except ColumnError:
        return True


def _unique(cells: Sequence[str]) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = cell.strip() or str(number)
        names[f"{name} ({number})" if name in names else name] = None
    return tuple(names)


def no_header(path: Path, lines: Iterable[Line], options: Options) -> ColumnError:
    widest = max((cells for _, cells in islice(non_empty(lines), HEADER_WITHIN)), key=len, default=None)
    if not widest:
        return ColumnError(f"{path} is empty.")
    if len(widest) == 1:
        return ColumnError(
            f"{path} has one column. Give a table, JSON Lines, XLIFF, TMX, or parallel text (-s and -t)."
        )
    advice = "If it has no header, give the columns' numbers: --source-column 1 --translation-column 2."
    return ColumnError(f"Cannot read {path}. {missing_columns(_unique(widest), options)} {advice}", _unique(widest))


def table_documents(
    path: Path, kind: str, header: Header, lines: Callable[[], Iterable[Line]], encoding: str | None = None
) -> list[Document]:
    width = len(header.columns)

    def rows(roles: Roles) -> Iterator[InputRow]:
        body: Iterable[Line] = (line for line in non_empty(lines()) if line[0] > header.line)
        if {normalized_name(column) for column in header.columns} >= MQM_COLUMNS:
            body = _mqm_segments(body, header.columns)
        for number, (line, values) in enumerate(body, 1):
            cells = dict(zip(header.columns, values + [""] * width, strict=False))
            # A separator inside a text shifts the columns. A sheet's cells cannot shift: those are notes beside it.
            extra = {str(place): value for place, value in enumerate(values[width:], width + 1) if value.strip()}
            fault = f"It has {len(values)} cells, and the header {width}. Put quotation marks around its texts."
            yield InputRow(to_segment(cells, roles, number, line, fault if extra and encoding else ""), cells | extra)

    return [
        Document(
            path, kind, partial(rows, roles), roles["translation"] if header.roles[1:] else str(path), encoding, roles
        )
        for roles in header.roles
    ]


def _mqm_segments(lines: Iterable[Line], columns: list[str]) -> Iterator[Line]:
    """An MQM file has a row for each error. Here a segment has one, without the error's tags and columns."""
    kept = [normalized_name(column) not in {*MQM_COLUMNS, "comment"} - {"system"} for column in columns]

    def segment(line: Line) -> list[str]:
        return [cell.replace("<v>", "").replace("</v>", "") * keep for cell, keep in zip(line[1], kept, strict=False)]

    return ((next(group)[0], cells) for cells, group in groupby(lines, segment))


def table_columns(export: Export) -> list[str]:
    """Ours from an earlier export give way to the new ones."""
    ours = ["qe_system"] * (len(export.documents) > 1) + [SCORE, "qe_errors", "qe_checks", "qe_problem"]
    # Where the columns' names would not say what was scored, the export does.
    chosen = export.documents[0].roles
    if chosen and (export.documents[1:] or not _reads_as(tuple(export.columns), chosen)):
        ours += ["qe_source", "qe_translation"]
    ours += ["qe_done", POST_EDIT, REVIEW] * export.reviewed
    return [*(column for column in export.columns if column not in ours), *ours]


def _reads_as(columns: tuple[str, ...], chosen: Roles) -> bool:
    with suppress(ColumnError):
        [found] = find_roles(columns, Options()) or [{}]
        return all(found.get(side) == chosen[side] != f"qe_{side}" for side in ("source", "translation"))
    return False


def table_cells(result: Result) -> dict[str, str]:
    record, review = result.record, result.review
    cells = result.row.cells | {
        "qe_system": result.row.system,
        **{f"qe_{side}": getattr(result.row.segment, side, "") for side in ("source", "translation")},
        SCORE: str(record.get("score", "")),
        "qe_errors": "; ".join(map(result.describe, result.marks)),
        "qe_checks": " ".join(check["message"] for check in record.get("checks", ())),
        "qe_problem": record.get("error", ""),
    }
    if review:
        cells["qe_done"] = "yes" if review.done else "no"
        cells[POST_EDIT], cells[REVIEW] = review.post_edit or "", review.model_dump_json(exclude_defaults=True)
    return cells
