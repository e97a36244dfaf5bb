"""XLSX."""

import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime, time
from functools import partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, BinaryIO

from explainable_qe.annotation.marks import runs
from explainable_qe.formats.document import Document, Export, Options
from explainable_qe.formats.registry import Format, register
from explainable_qe.formats.tables.table import (
    POST_EDIT,
    SCORE,
    Line,
    find_header,
    no_header,
    table_cells,
    table_columns,
    table_documents,
)
from explainable_qe.records import Side
from explainable_qe.utils.errors import QEError

_STYLES = {
    "major": {"font_color": "#B53C00", "bold": True, "underline": 2},
    "minor": {"font_color": "#86600A", "underline": 1},
}
_LONGEST_CELL, _MOST_ROWS = 32_767, 1_048_575


class SheetError(QEError):
    """Sheets that the user has to choose from."""

    def __init__(self, message: str, sheets: list[str]) -> None:
        super().__init__(message)
        self.sheets = sheets


def open_workbook(path: Path, options: Options) -> list[Document]:
    with _book(path) as book:
        every = [sheet.title for sheet in book.worksheets]
        names = [sheet.title for sheet in book.worksheets if sheet.sheet_state == "visible"] or every
        if options.sheet and not (names := [name for name in every if name.lower() == options.sheet.lower()]):
            raise SheetError(f'{path} has no sheet "{options.sheet}". Give --sheet one of: {", ".join(every)}.', every)
        headers = {name: header for name in names if (header := find_header(_cells(book[name]), options))}
        if not headers:
            raise no_header(path, _cells(book[names[0]]), options)
    if len(headers) > 1:
        raise SheetError(
            f"Several sheets of {path} hold segments: {', '.join(headers)}. Choose with --sheet.", [*headers]
        )
    [(name, header)] = headers.items()
    return table_documents(path, f"XLSX, sheet {name}", header, partial(_lines, path, name))


@contextmanager
def _faults(path: Path) -> Iterator[None]:
    try:
        yield
    except QEError:
        raise
    except Exception as error:  # a damaged workbook fails in zipfile, the XML parser or anywhere in openpyxl
        raise QEError(
            f"{path} is not a whole XLSX workbook ({type(error).__name__}). Save it again as .xlsx."
        ) from error


@contextmanager
def _book(path: Path) -> Iterator[Any]:
    import openpyxl  # slow, and `--help` imports every format

    warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions that it does not keep
    with _faults(path), path.open("rb") as file, closing(openpyxl.load_workbook(file, True, data_only=True)) as book:
        yield book


def _lines(path: Path, sheet: str) -> Iterator[Line]:
    with _book(path) as book:
        yield from _cells(book[sheet])


def _cells(sheet: Any) -> Iterator[Line]:
    sheet.reset_dimensions()  # many programs state them wrongly
    return ((number, [_text(cell) for cell in row]) for number, row in enumerate(sheet.iter_rows(), 1))


def _text(cell: Any) -> str:
    """As the sheet shows it, where that is plain."""
    from openpyxl.utils.escape import unescape

    value = cell.value
    if isinstance(value, str):
        return str(unescape(value))
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float) and cell.number_format.endswith("%"):
        return f"{100 * value:.13g}%"
    if isinstance(value, int | float):
        return f"{value:.15g}".zfill(len(cell.number_format) if set(cell.number_format) == {"0"} else 0)
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(value)


def write_workbook(export: Export, out: BinaryIO) -> None:
    """Cells are written as strings, so none can be a formula."""
    import xlsxwriter

    columns = table_columns(export)
    roles = [document.roles or {"source": "source", "translation": "translation"} for document in export.documents]
    sides = {document.name: each for document, each in zip(export.documents, roles, strict=True)}
    wide = {*(each[side] for each in roles for side in ("source", "translation")), "qe_errors", "qe_checks", POST_EDIT}
    with xlsxwriter.Workbook(out, {"constant_memory": True}) as book:
        sheet, wrapped = book.add_worksheet("Segments"), book.add_format({"text_wrap": True, "valign": "top"})
        styles = {severity: book.add_format(style) for severity, style in _STYLES.items()}
        top, bold = book.add_format({"valign": "top"}), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for place, column in enumerate(columns):
            sheet.set_column(place, place, 55 if column in wide else 14)
            sheet.write_string(0, place, column, bold)
        for number, result in enumerate(export.results, 1):
            cells, own = table_cells(result), sides.get(result.row.system, roles[0])
            if number > _MOST_ROWS or max(map(len, cells.values())) > _LONGEST_CELL:
                raise QEError(f"Row {number:,} does not fit in a workbook. Export as CSV or JSON Lines.")
            marked: dict[str, Side] = {own["source"]: "source", own["translation"]: "translation"}
            for place, column in enumerate(columns):
                text, style = cells.get(column, ""), wrapped if column in wide else top
                visible = (
                    [each for each in runs(text, result.marks, marked[column]) if each[0]] if column in marked else []
                )
                # An omission splits a text into two unmarked runs, which the library would silently refuse.
                stretches = [
                    ("".join(text for text, _ in group), kind) for kind, group in groupby(visible, itemgetter(1))
                ]
                if len(stretches) > 1:
                    parts = [part for each, kind in stretches for part in ([styles[kind], each] if kind else [each])]
                    sheet.write_rich_string(number, place, *parts, style)
                elif text.startswith("<r>"):  # the library would take it for its own markup
                    sheet.write_rich_string(number, place, "<", bold, "r", text[2:], style)
                elif column == SCORE and text:
                    sheet.write_number(number, place, float(text), style)
                elif text:
                    sheet.write_string(
                        number, place, text, styles.get(stretches[0][1] or "", style) if stretches else style
                    )


register(
    Format(
        name="xlsx",
        title="XLSX",
        suffixes=(".xlsx",),
        description="Your workbook with our columns added, and the errors marked in the text.",
        read=open_workbook,
        recognises=lambda path, head: True,
        write=write_workbook,
        binary=True,
        keeps_review=True,
    )
)
