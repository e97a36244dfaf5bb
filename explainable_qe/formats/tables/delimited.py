"""CSV and TSV."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import regex

from explainable_qe.formats.document import Document, Export, Options
from explainable_qe.formats.encoding import find_encoding, read_lines, without_ending
from explainable_qe.formats.registry import Format, register
from explainable_qe.formats.tables.columns import names_both_sides
from explainable_qe.formats.tables.export import ERRORS, Table, table_cells
from explainable_qe.formats.tables.header import HEADER_WITHIN, Header, Line, find_header, no_header, non_empty
from explainable_qe.formats.tables.mqm_rows import is_mqm
from explainable_qe.formats.tables.table import table_documents
from explainable_qe.utils.errors import QEError

_SEPARATORS = {"\t": "TSV", ",": "CSV", ";": "CSV with semicolons", "|": "CSV with bars"}
# What a spreadsheet would run. An apostrophe in front keeps it text, and reading our export takes that off again.
_FORMULA = regex.compile(r"(?![-+]?\d+(\.\d+)?\Z)'*[\s\p{Cc}]*[=+\-@\t\r＝＋－＠]")
_TOP_LINES, _LINES_OF_A_HEADER = 1000, 40

csv.field_size_limit(2**31 - 1)  # a segment over the limit is refused alone, later


def open_delimited(path: Path, options: Options) -> list[Document]:
    encoding = options.encoding or find_encoding(path)
    tops = {separator: _top(path, encoding, separator) for separator in _SEPARATORS}
    headers = {separator: header for separator, top in tops.items() if (header := find_header(top, options))}

    def evenness(separator: str) -> tuple[bool, float]:
        widths = [len(cells) for _, cells in tops[separator]]
        return min(widths[-3:], default=0) > 1, max(map(widths.count, set(widths) - {1}), default=0)

    if not headers:
        raise no_header(path, tops[max(tops, key=evenness)], options)
    separator = min(headers, key=lambda each: headers[each].line)
    separator = separator if headers[separator].line else max(headers, key=evenness)
    header = headers[separator]
    quoted = separator != "\t" or _is_quoted(path, encoding, header)
    lines = partial(_lines, path, encoding, separator, quoted, header.line, unescape=ERRORS in header.columns)
    return table_documents(path, _SEPARATORS[separator], header, lines, options, encoding)


def starts_with_header(path: Path) -> bool:
    """Whether a text file is plainly a table, and not one side of parallel text."""
    encoding = find_encoding(path)
    for separator in _SEPARATORS:
        top = _top(path, encoding, separator)
        header = find_header(top, Options())
        if header and (separator == "\t" or (header.line == top[0][0] and names_both_sides(header.columns))):
            return True
    return False


def _top(path: Path, encoding: str, separator: str) -> list[Line]:
    """The first rows, each with the number of its last line."""
    lines = list(islice(read_lines(path, encoding, newline=""), _TOP_LINES))

    def rows() -> Iterator[Line]:
        end = 0
        while end < len(lines):
            reader = csv.reader(lines[end : end + _LINES_OF_A_HEADER], delimiter=separator, strict=True)
            try:
                cells, end = next(reader), end + reader.line_num
            except csv.Error:  # a stray quotation mark in a title must swallow nothing
                cells, end = next(csv.reader([lines[end]], delimiter=separator)), end + 1
            yield end, cells

    return list(islice(non_empty(rows()), HEADER_WITHIN))


def _lines(
    path: Path, encoding: str, separator: str, quoted: bool, skipped: int, unescape: bool = False
) -> Iterator[Line]:
    def unescaped(cells: list[str]) -> list[str]:
        return [cell[1:] if unescape and cell[:1] == "'" and _FORMULA.match(cell) else cell for cell in cells]

    if not quoted and len(list(islice(read_lines(path, encoding), 2))) > 1:  # so a CR alone is no line's end
        for number, line in islice(enumerate(read_lines(path, encoding), 1), skipped, None):
            yield number, unescaped(without_ending(line).split(separator))
        return
    lines = islice(read_lines(path, encoding, newline=""), skipped, None)
    # "a, b" with a space after each comma in the header is a layout, and its quotation marks come after that space.
    padded = separator != "\t" and any(f"{separator} " in line for line in _header_line(path, encoding, skipped))
    quote = '"' if quoted else None
    reader = csv.reader(lines, delimiter=separator, quotechar=quote, strict=True, skipinitialspace=padded)
    start = skipped + 1
    try:
        for cells in reader:
            yield start, unescaped(cells)
            start = skipped + reader.line_num + 1
    except csv.Error as error:
        raise QEError(
            f"{path}, line {start}: a quotation mark is not closed, or text follows it ({error}). Put the whole cell "
            "in quotation marks, and double those inside it."
        ) from error


def _header_line(path: Path, encoding: str, number: int) -> list[str]:
    return list(islice(read_lines(path, encoding, newline=""), max(number - 1, 0), number))


def _is_quoted(path: Path, encoding: str, header: Header) -> bool:
    """TSV's quotation marks are text, unless all of them are where a spreadsheet would put them and one must be."""
    if is_mqm(header.columns):
        return False
    if ERRORS in header.columns or any("\n" in name for name in header.columns):
        return True
    if any(line.startswith('"') for line in _header_line(path, encoding, header.line)):
        return True
    must_be = False
    for _, cells in non_empty(_lines(path, encoding, "\t", False, header.line)):
        for cell in cells:
            if regex.fullmatch(r'"(?:[^"]|"")*"', cell):
                must_be |= '""' in cell[1:-1]
            elif '"' in cell.replace('""', "").removeprefix('"').removesuffix('"'):
                return False  # not even half of a quoted cell with a line break or a tab in it
        must_be |= len(cells) != header.width
    with suppress(QEError):
        widths = {len(cells) for _, cells in non_empty(_lines(path, encoding, "\t", True, header.line))}
        return must_be and widths == {header.width}
    return False


def _as_text(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def write_delimited(export: Export, out: BinaryIO, separator: str) -> None:
    """With a byte order mark, without which Excel takes UTF-8 for its own code page."""
    text = io.TextIOWrapper(out, "utf-8-sig", errors="backslashreplace", newline="")
    # Every cell of a CSV is quoted: where Excel expects semicolons, it would start a cell at each bare one.
    writer = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL if separator == "," else csv.QUOTE_MINIMAL)
    table = Table.of(export)
    try:
        writer.writerow(map(_as_text, table.columns))
        for cells in map(table_cells, table.results):
            writer.writerow(_as_text(cells.get(column, "")) for column in table.columns)
    finally:
        text.detach()


register(
    Format(
        name="csv",
        title="CSV",
        suffixes=(".csv",),
        description="Commas, semicolons or bars may separate the cells. An export has your columns, then ours.",
        read=open_delimited,
        write=partial(write_delimited, separator=","),
        keeps_review=True,
    )
)
register(
    Format(
        name="tsv",
        title="TSV",
        suffixes=(".tsv", ".tab"),
        description="As CSV, with tabs between the cells.",
        read=open_delimited,
        write=partial(write_delimited, separator="\t"),
        keeps_review=True,
    )
)
