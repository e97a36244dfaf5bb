"""Writing results into the user's workbook, or into a new one."""

import zipfile
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, BinaryIO, NamedTuple

from explainable_qe.annotation.marks import runs
from explainable_qe.formats.document import Export, Options, Result
from explainable_qe.formats.reviews import POST_EDIT, REVIEW
from explainable_qe.formats.tables.export import CHECKS, ERRORS, FIX, PROBLEM, REASONS, Table, table_cells
from explainable_qe.formats.tables.header import Header
from explainable_qe.formats.tables.mqm_rows import is_mqm
from explainable_qe.formats.tables.xlsx.cells import MAIN, Element, Run, has_own_formatting, set_runs, set_value
from explainable_qe.formats.tables.xlsx.package import Package, empty_workbook
from explainable_qe.formats.tables.xlsx.reading import KIND, find_sheet
from explainable_qe.formats.tables.xlsx.sheet import SheetRow, last_used_column, rewrite_sheet
from explainable_qe.records import Side
from explainable_qe.utils.errors import QEError

_LONGEST_CELL, _MOST_ROWS = 32_767, 1_048_576  # a cell's length is in UTF-16 units
_WIDE, _NARROW = 55, 14
_SIDES: tuple[Side, ...] = ("source", "translation")


class _Content(NamedTuple):
    """What goes into one row, by the name of its column."""

    values: dict[str, str]
    marked: dict[str, list[Run]]


def write_workbook(export: Export, out: BinaryIO) -> None:
    """Our columns go beside the rows that were scored. Where those are not one sheet's rows, they get a new sheet."""
    first = export.documents[0]
    is_one_workbook = all(each.path == first.path and each.kind.startswith(KIND) for each in export.documents)
    with zipfile.ZipFile(first.path if is_one_workbook else empty_workbook()) as archive:
        writer = _Writer(export, Package(archive))
        if is_one_workbook and (found := _scored_sheet(export)):
            writer.extend_sheet(*found, out)
        else:
            writer.add_sheet(out)


def _scored_sheet(export: Export) -> tuple[str, Header] | None:
    """The input's sheet, if it has a header and one row for each result."""
    first = export.documents[0]
    if all(each.roles == first.roles for each in export.documents):
        source, translation = first.roles["source"], first.roles["translation"]
        options = Options(sheet=first.kind.removeprefix(KIND), source_column=source, translation_columns=(translation,))
        with suppress(QEError):
            title, header = find_sheet(first.path, options)
            if header.line and not is_mqm(header.columns):
                return title, header
    return None


class _Writer:
    def __init__(self, export: Export, package: Package) -> None:
        self.export, self.package, self.table = export, package, Table.of(export)
        texts = {each.column_of(side) for each in export.documents for side in _SIDES}
        self.wide = {*texts, ERRORS, CHECKS, REASONS, FIX, POST_EDIT}
        self.styles = {wrapped: package.style(wrapped=wrapped) for wrapped in (False, True)}
        self.places: dict[str, int] = {}

    def add_sheet(self, out: BinaryIO) -> None:
        columns, part = self.table.columns, self.package.add_sheet("Segments")
        self.places = {name: place for place, name in enumerate(columns, 1)}
        bold = self.package.style(bold=True)

        def rows() -> Iterator[SheetRow]:
            for number, result in enumerate(self.table.results, 2):
                if number > _MOST_ROWS:
                    raise QEError(f"A sheet holds {_MOST_ROWS:,} rows. Export as CSV or JSON Lines.")
                self._write_row(row := SheetRow.new(number), self._content(result, columns))
                yield row

        def write(file: IO[bytes]) -> None:
            with self.package.open(part) as sheet:
                rewrite_sheet(sheet, file, self._widths(columns), lambda row: self._name(row, columns, bold), rows())

        self.package.save(out, part, write)

    def extend_sheet(self, title: str, header: Header, out: BinaryIO) -> None:
        part, added = self.package.sheet(title), [name for name in self.table.ours if name not in header.columns]
        # By line, since the rows of an export may have been sorted across its systems.
        contents = {each.row.segment.line: self._content(each, self.table.ours) for each in self.table.results}
        with self.package.open(part) as sheet:
            last = max(last_used_column(sheet, header.line), len(header.columns))
        self.places = {name: place for place, name in enumerate(header.names(last), 1)}
        self.places |= {name: place for place, name in enumerate(added, last + 1)}

        def edit(row: SheetRow) -> None:
            if row.number == header.line:
                styles = [cell.get("s", "0") for cell in row.cells.values() if len(cell)]
                self._name(row, added, styles[-1])
            elif row.number in contents:
                self._write_row(row, contents[row.number])

        def write(file: IO[bytes]) -> None:
            with self.package.open(part) as sheet:
                rewrite_sheet(sheet, file, self._widths(added), edit)

        self.package.save(out, part, write)

    def _widths(self, columns: list[str]) -> dict[int, int]:
        return {self.places[name]: _WIDE if name in self.wide else _NARROW for name in columns}

    def _name(self, row: SheetRow, columns: list[str], style: str) -> None:
        for name in columns:
            set_value(row.cell(self.places[name], style), name)

    def _content(self, result: Result, columns: list[str]) -> _Content:
        cells, document = table_cells(result), self.export.document_of(result)
        values = {name: cells.get(name, "") for name in columns}
        too_long = [name for name, value in values.items() if _cut(value) != value]
        for name in too_long:
            values[name] = "" if name == REVIEW else _cut(values[name])
        if too_long:
            problem = f'"{too_long[0]}" is too long for a cell, and was cut short. Export as CSV to keep it whole.'
            values[PROBLEM] = f"{values[PROBLEM]} {problem}".strip()
        marked: dict[str, list[Run]] = {}
        for side, text in zip(_SIDES, result.texts, strict=True):
            column = document.column_of(side) or ""
            if column == f"qe_{side}":  # an earlier export's copy of the user's own column, which has the marks
                theirs = [name for name in (result.row.system, *self.table.theirs) if name not in marked]
                column = next((name for name in theirs if cells.get(name) == text), column)
            if text and column not in too_long:
                marked[column] = [run for run in runs(text, result.marks, side) if run[0]]
        return _Content(values, marked)

    def _write_row(self, row: SheetRow, content: _Content) -> None:
        for name, value in content.values.items():
            if value or self.places[name] in row.cells:
                set_value(row.cell(self.places[name], self.styles[name in self.wide]), value)
        for name, stretches in content.marked.items():
            cell = row.cells.get(self.places[name])
            if cell is not None and self._is_unformatted_text(cell):
                set_runs(cell, stretches, self.package.font(cell.get("s", "0")))

    def _is_unformatted_text(self, cell: Element) -> bool:
        """A number, a formula or the user's own rich text would be lost under our marks."""
        if cell.get("t") == "s":
            return cell.findtext(f"{MAIN}v") not in self.package.formatted_strings
        return bool(cell.get("t") == "inlineStr") and not has_own_formatting(cell.find(f"{MAIN}is"))


def _cut(text: str) -> str:
    if 2 * len(text) <= _LONGEST_CELL or len(units := text.encode("utf-16-le", "surrogatepass")) <= 2 * _LONGEST_CELL:
        return text
    return units[: 2 * _LONGEST_CELL].decode("utf-16-le", "ignore")
