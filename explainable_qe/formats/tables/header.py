"""Finding a table's header, which may lie under a title or take two rows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from statistics import multimode
from typing import NamedTuple

from explainable_qe.formats.document import Options
from explainable_qe.formats.tables.columns import (
    SAMPLED_ROWS,
    ColumnError,
    Layout,
    could_be_header,
    find_layouts,
    missing_columns,
    names_both_sides,
)
from explainable_qe.formats.tables.contents import language_of

Line = tuple[int, list[str]]
"""Cells, with the number of their line."""

HEADER_WITHIN = 30  # rows that are not empty
_TITLE_ROWS = 8  # how far below a row that looks like a header the real one may be


class Header(NamedTuple):
    line: int  # its last; 0 if the file has none
    columns: tuple[str, ...]
    width: int  # in cells, with the empty ones at its end

    def layouts(self, lines: Iterable[Line], options: Options) -> list[Layout]:
        """How to read each system, by the columns' names and by the first cells of `lines` under them."""
        rows = [cells for _, cells in islice(self.body(lines), SAMPLED_ROWS)]
        columns = self.names(max(map(len, map(trimmed, rows)), default=0))
        sample = {name: [cells[place] for cells in rows if place < len(cells)] for place, name in enumerate(columns)}
        return find_layouts(columns, options, sample) or find_layouts(self.columns, options, sample) or []

    def body(self, lines: Iterable[Line]) -> Iterator[Line]:
        return (line for line in non_empty(lines) if line[0] > self.line)

    def names(self, count: int) -> tuple[str, ...]:
        """The names of at least `count` columns. One that has none goes by its number."""
        return self.columns if count <= len(self.columns) else _unique([*self.columns, *[""] * count][:count])

    def usual_width(self, lines: Iterable[Line]) -> int:
        """The header's, unless most rows end in more separators than it does."""
        rows = [cells for _, cells in islice(self.body(lines), SAMPLED_ROWS)]
        widths = Counter(len(cells) for cells in rows if len(trimmed(cells)) <= self.width)
        return max([self.width, *(width for width, count in widths.items() if 2 * count > len(rows))])


def non_empty(lines: Iterable[Line]) -> Iterator[Line]:
    return (line for line in lines if "".join(line[1]).strip())


def trimmed(cells: Sequence[str]) -> list[str]:
    """Without the blank cells at their end, of which a styled sheet may have thousands."""
    end = len(cells)
    while end and not cells[end - 1].strip():
        end -= 1
    return list(cells[:end])


def find_header(lines: Iterable[Line], options: Options) -> Header | None:
    """The first row that names a source and a translation, unless it is a title over another."""
    top = [line for line in islice(non_empty(lines), HEADER_WITHIN) if len(line[1]) > 1]
    # Columns that are chosen by number fit any row, so a header must then show itself by its names.
    by_number = all(name and name.isdecimal() for name in (options.source_column, *options.translation_columns))
    widest = 0
    for index, (number, cells) in enumerate(top):
        header, below = _joined((number, cells), top[index + 1 : index + 2]), top[index + 1 : index + 1 + _TITLE_ROWS]
        used = sum(bool(cell.strip()) for cell in cells)
        # "No" and "It" are languages too, so such names make a header only if no row above could be data.
        is_possible = used > widest or names_both_sides(header.columns) or sum(map(bool, map(language_of, cells))) < 2
        widest = max(widest, used)
        is_possible = is_possible and (not by_number or could_be_header(header.columns, Options()))
        if is_possible and could_be_header(header.columns, options) and not _is_title(header, below):
            return header
    if by_number and top:
        columns = _unique([""] * max(len(trimmed(cells)) for _, cells in top))
        if could_be_header(columns, options):
            return Header(0, columns, max(len(cells) for _, cells in top))
    return None


def _joined(line: Line, following: list[Line]) -> Header:
    """Where "Source" is merged over "Language" and "Text", the columns are "Source Language" and "Source Text"."""
    number, upper = line
    for lower_number, lower in following:
        names, group, is_merged = [], "", False
        for above, cell in zip([*upper, *[""] * len(lower)], [*lower, *[""] * len(upper)], strict=False):
            is_ours = cell.startswith("qe_")
            is_merged |= bool(group and cell.strip() and not above.strip() and not is_ours)
            group = above.strip() or (group if cell.strip() and not is_ours else "")
            names.append(f"{group} {cell.strip()}".strip() if cell.strip() else above)
        is_whole = is_merged and lower_number == number + 1 and not names_both_sides(lower)
        if is_whole and names_both_sides([name for name, cell in zip(names, lower, strict=False) if cell.strip()]):
            return Header(lower_number, _unique(trimmed(names)), max(len(upper), len(lower)))
    return Header(number, _unique(trimmed(upper)), len(upper))


def _is_title(header: Header, below: list[Line]) -> bool:
    """As is "Source: | English | Target: | German" over the real header. A repeated header is no such thing."""
    columns = (_unique(trimmed(cells)) for number, cells in below if number > header.line)
    others = [each for each in columns if each != header.columns and names_both_sides(each)]
    has_values = any(language_of(name) or name.endswith(":") for name in header.columns)
    return any(has_values or len(each) > len(header.columns) for each in others)


def _unique(cells: Sequence[str]) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = cell.strip() or str(number)
        names[f"{name} ({number})" if name in names else name] = None
    return tuple(names)


def no_header(path: Path, lines: Iterable[Line], options: Options) -> ColumnError:
    """The error for a table in which `find_header` found none."""
    top = [trimmed(cells) for _, cells in islice(non_empty(lines), HEADER_WITHIN)]
    if not top:
        return ColumnError(f"{path} is empty.")
    if not (widths := [len(cells) for cells in top if len(cells) > 1]):
        return ColumnError(f"{path} has one column. Give a file with both sides, or parallel text (-s and -t).")
    advice = "If it has no header, give the columns' numbers: --source-column 1 --translation-column 2."
    # A title is narrower than most rows, and a row with a stray separator is wider.
    usual = max(multimode(widths))
    columns = _unique(next(cells for cells in top if len(cells) >= usual))
    return ColumnError(f"Cannot read {path}. {missing_columns(columns, options)} {advice}", columns)
