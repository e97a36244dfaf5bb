"""Rewriting one worksheet, a row at a time."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import IO

from lxml import etree

from explainable_qe.formats.tables.xlsx.cells import MAIN, Element, column_letters, column_number
from explainable_qe.formats.tables.xlsx.package import PARSING


class SheetRow:
    """A row's cells by the number of their column."""

    def __init__(self, element: Element, number: int) -> None:
        self.element, self.number, self.cells = element, number, dict[int, Element]()
        column = 0
        for cell in element.iterchildren(f"{MAIN}c"):  # a cell's reference is optional
            column = column_number(cell.get("r")) if cell.get("r") else column + 1
            self.cells[column] = cell

    @classmethod
    def new(cls, number: int) -> "SheetRow":
        return cls(etree.Element(f"{MAIN}row", r=str(number), nsmap={None: MAIN[1:-1]}), number)

    def cell(self, column: int, style: str) -> Element:
        """The cell in that column. A new one gets `style`."""
        if column not in self.cells:
            self.cells[column] = etree.SubElement(self.element, f"{MAIN}c", s=style)
        return self.cells[column]

    def finished(self) -> Element:
        """With its cells in order, as Excel requires."""
        self.element.attrib.pop("spans", None)
        for column, cell in self.cells.items():
            cell.set("r", f"{column_letters(column)}{self.number}")
        others = [child for child in self.element if child.tag != f"{MAIN}c"]
        self.element[:] = [*(self.cells[column] for column in sorted(self.cells)), *others]
        return self.element


def _rows(sheet: IO[bytes]) -> Iterator[SheetRow]:
    """The rows that were read are dropped, and the rest of the tree stays."""
    number = 0
    for _, element in etree.iterparse(sheet, tag=f"{MAIN}row", **PARSING):
        number = int(element.get("r", number + 1))
        while element.getprevious() is not None:
            del element.getparent()[0]
        yield SheetRow(element, number)


def last_used_column(sheet: IO[bytes], first_row: int) -> int:
    """The last column that has a value, a formula or a merged cell, from `first_row` down."""
    last, root = 0, None
    for row in _rows(sheet):
        root = row.element.getroottree()
        if row.number >= first_row:
            last = max([last, *(column for column, cell in row.cells.items() if len(cell))])
    ends = [each.get("ref").rpartition(":")[2] for each in root.iter(f"{MAIN}mergeCell")] if root else []
    return max([last, *(column_number(end) for end in ends if int(end.lstrip(end.rstrip("0123456789"))) >= first_row)])


def rewrite_sheet(
    sheet: IO[bytes],
    out: IO[bytes],
    widths: dict[int, int],
    edit: Callable[[SheetRow], None],
    added: Iterable[SheetRow] = (),
) -> None:
    """Copy a sheet that has at least one row.

    Args:
        sheet: Its XML.
        out: Where the copy goes.
        widths: For the new columns, in characters.
        edit: Changes a row in place.
        added: Rows to put under the others.
    """
    rows = _rows(sheet)
    first = next(rows)
    data = first.element.getparent()
    root = data.getparent()
    _set_widths(data, widths)
    with etree.xmlfile(out, encoding="UTF-8") as xml:
        xml.write_declaration(standalone=True)
        with xml.element(root.tag, dict(root.attrib), root.nsmap):
            # The dimension is optional, and would now be too small.
            xml.write(*(each for each in root[: root.index(data)] if each.tag != f"{MAIN}dimension"))
            with xml.element(data.tag):
                for row in chain([first], rows):
                    edit(row)
                    xml.write(row.finished(), with_tail=False)
                for row in added:
                    xml.write(row.finished())
            xml.write(*data.itersiblings())


def _set_widths(data: Element, widths: dict[int, int]) -> None:
    """The new columns are the last, so a range of columns that reaches into them is cut short."""
    if not widths:
        return
    if (columns := data.getparent().find(f"{MAIN}cols")) is None:
        data.addprevious(columns := data.makeelement(f"{MAIN}cols"))
    for each in columns.findall(f"{MAIN}col"):
        if int(each.get("min")) >= min(widths):
            columns.remove(each)
        elif int(each.get("max")) >= min(widths):
            each.set("max", str(min(widths) - 1))
    for column, width in sorted(widths.items()):
        etree.SubElement(columns, f"{MAIN}col", min=str(column), max=str(column), width=str(width), customWidth="1")
