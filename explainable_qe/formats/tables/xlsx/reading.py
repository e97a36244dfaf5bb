"""Reading a workbook."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime, time
from functools import partial
from pathlib import Path
from typing import Any

import regex

from explainable_qe.formats.document import Document, JsonValue, Options
from explainable_qe.formats.tables.columns import SCORE
from explainable_qe.formats.tables.header import Header, Line, find_header, no_header
from explainable_qe.formats.tables.table import table_documents
from explainable_qe.formats.tables.xlsx.cells import unescape
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.limits import MEGABYTE, Limits

KIND = "XLSX, sheet "  # and its name


class SheetError(QEError):
    """Sheets that the user has to choose from."""

    def __init__(self, message: str, sheets: list[str]) -> None:
        super().__init__(message)
        self.sheets = sheets


def is_workbook(path: Path) -> bool:
    with _faults(path), zipfile.ZipFile(path) as archive:
        return any(regex.fullmatch(r"xl/.*\.xml", name) and "workbook" in name for name in archive.namelist())


def open_workbook(path: Path, options: Options) -> list[Document]:
    name, header = find_sheet(path, options)
    return table_documents(path, KIND + name, header, partial(_lines, path, name), options)


def find_sheet(path: Path, options: Options) -> tuple[str, Header]:
    """The sheet that holds the segments, and its header. In an export, that is the sheet with our columns."""
    with _book(path) as book:
        every = [sheet.title for sheet in book.worksheets]
        names = [sheet.title for sheet in book.worksheets if sheet.sheet_state == "visible"] or every
        if options.sheet and not (names := [name for name in every if name.lower() == options.sheet.lower()]):
            raise SheetError(f'{path} has no sheet "{options.sheet}". Give --sheet one of: {", ".join(every)}.', every)
        headers = {name: header for name in names if (header := find_header(_cells(book[name]), options))}
        if not headers:
            raise no_header(path, _cells(book[names[0]]), options)
    headers = {name: header for name, header in headers.items() if SCORE in header.columns} or headers
    if len(headers) > 1:
        raise SheetError(
            f"Several sheets of {path} hold segments: {', '.join(headers)}. Choose with --sheet.", [*headers]
        )
    return headers.popitem()


def visible_sheets(path: Path, limits: Limits) -> list[list[list[str]]]:
    """Every row of each sheet, for a workbook that is small enough to hold."""
    with _faults(path):
        check_unpacked_size(path, limits)
    with _book(path) as book:
        return [[cells for _, cells in _cells(sheet)] for sheet in book.worksheets if sheet.sheet_state == "visible"]


def check_unpacked_size(path: Path, limits: Limits) -> None:
    with zipfile.ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist()) / MEGABYTE
    if size > limits.unpacked_mb:
        raise QEError(f"{path} unpacks to {size:,.0f} MB, and the limit is {limits.unpacked_mb:,.0f}. Split it up.")


@contextmanager
def _faults(path: Path) -> Iterator[None]:
    try:
        yield
    except QEError:
        raise
    except Exception as error:  # a damaged workbook fails in zipfile, the XML parser or anywhere in openpyxl
        raise QEError(f"{path} is damaged or cut short. Save or copy it again.") from error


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
    for number, row in enumerate(sheet.iter_rows(), 1):
        cells = ["" if cell.value is None else _text(cell) for cell in row]
        # A blank text is still a text, so only cells that hold nothing are dropped.
        yield number, cells[: max((place for place, cell in enumerate(cells, 1) if cell), default=0)]


def _text(cell: Any) -> str:
    """As the sheet shows it, where that is plain."""
    value = cell.value
    if isinstance(value, str):
        return unescape(value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        if cell.number_format.endswith("%"):
            return f"{100 * value:.13g}%"
        text = str(value) if isinstance(value, int) else f"{value:.15g}"
        padded = text.zfill(len(cell.number_format) if set(cell.number_format) == {"0"} else 0)
        return JsonValue(text) if padded == text else padded
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value)
