"""From the lines under a header to segments, for CSV, TSV and workbooks alike."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from explainable_qe.formats.document import Document, InputRow, Options
from explainable_qe.formats.tables.columns import Layout
from explainable_qe.formats.tables.export import PROBLEM
from explainable_qe.formats.tables.header import Header, Line, trimmed
from explainable_qe.formats.tables.mqm_rows import EXACT_CELLS, EXACT_ROLES, is_mqm, mqm_segments

_SHIFTED = "so its text may have shifted. Put quotation marks around its texts, or in an export mend the row and empty"


def table_documents(
    path: Path,
    kind: str,
    header: Header,
    lines: Callable[[], Iterable[Line]],
    options: Options,
    encoding: str | None = None,
) -> list[Document]:
    """A document for each translation column.

    Args:
        path: The file.
        kind: Its format, in words.
        header: What `find_header` found.
        lines: Reads the table from its start.
        options: The user's choices.
        encoding: That of a text file. A workbook has none.
    """
    layouts = header.layouts(lines(), options)
    if EXACT_CELLS in header.columns and not options.id_column:
        layouts = [each._replace(roles=each.roles | EXACT_ROLES) for each in layouts]
    # A separator inside a text shifts the columns. A sheet's cells cannot shift: further ones are notes beside it.
    width = header.usual_width(lines()) if encoding else None

    def records() -> Iterator[tuple[int, dict[str, str], str]]:
        for line, values in header.body(lines()):
            used = trimmed(values)
            names = header.names(len(used))
            cells = dict(zip(header.columns, values + [""] * len(header.columns), strict=False))
            cells |= {name: value for name, value in zip(names, used, strict=False) if value.strip()}
            fault = cells[PROBLEM] if _SHIFTED in cells.get(PROBLEM, "") else ""
            if width and (len(values) > width or len(used) > header.width):
                fault = f"It has {len(values)} cells, and the header {header.width}, {_SHIFTED} its {PROBLEM}."
            yield line, cells, fault

    def rows(layout: Layout) -> Iterator[InputRow]:
        found = mqm_segments(records()) if is_mqm(header.columns) else records()
        for number, (line, cells, fault) in enumerate(found, 1):
            yield InputRow(layout.segment(cells, number, line, fault), cells)

    return [
        Document(
            path,
            kind,
            partial(rows, each),
            each.roles["translation"] if layouts[1:] else str(path),
            encoding,
            each.roles,
        )
        for each in layouts
    ]
