"""A workbook's parts. Those that are not edited are copied as they are.

Spreadsheet libraries rebuild a workbook from their own model of it, and so lose its charts, the saved values of its
formulas, and the last digits of long numbers.
"""

import io
import posixpath
import shutil
import zipfile
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import count
from typing import IO, Any, BinaryIO

from lxml import etree

from explainable_qe.formats.tables.xlsx.cells import MAIN, Element, has_own_formatting

PARSING: dict[str, Any] = {"resolve_entities": False, "no_network": True, "huge_tree": True}
_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"
_TYPES = "[Content_Types].xml"
_EMPTY = {
    "worksheet": '<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" '
    'state="frozen"/></sheetView></sheetViews><sheetData><row r="1"/></sheetData>',
    "styleSheet": '<fonts><font><sz val="11"/><name val="Calibri"/></font></fonts><fills><fill><patternFill '
    'patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills><borders><border/></borders>'
    '<cellStyleXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>'
    '<cellXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/></cellXfs>'
    '<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>',
    "workbook": "<bookViews><workbookView/></bookViews><sheets/>",
}


def _empty(root: str) -> Element:
    return etree.fromstring(f'<{root} xmlns="{MAIN[1:-1]}" xmlns:r="{_RELATIONS}">{_EMPTY[root]}</{root}>')


def empty_workbook() -> BinaryIO:
    """One with no sheets."""
    schemas, file = "http://schemas.openxmlformats.org/package/2006", io.BytesIO()
    parts = {
        _TYPES: f'<Types xmlns="{schemas}/content-types"><Default Extension="rels" ContentType="application/vnd.'
        'openxmlformats-package.relationships+xml"/><Override PartName="/xl/workbook.xml" '
        f'ContentType="{_MEDIA_TYPE.format("sheet.main")}"/></Types>',
        "_rels/.rels": f'<Relationships xmlns="{schemas}/relationships"><Relationship Id="rId1" '
        f'Type="{_RELATIONS}/officeDocument" Target="xl/workbook.xml"/></Relationships>',
        "xl/_rels/workbook.xml.rels": f'<Relationships xmlns="{schemas}/relationships"/>',
        "xl/workbook.xml": etree.tostring(_empty("workbook")).decode(),
    }
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file


class Package:
    """An open workbook, and the edits to its small parts."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive, self._edited = archive, dict[str, Element]()
        self._book = next(part for each, part in self._relations("") if each.get("Type").endswith("/officeDocument"))
        self._styles = self._part(self._related("styles") or self._add_part("styles", _empty("styleSheet"))[1])
        self._drop_macros()

    def open(self, part: str) -> IO[bytes]:
        return io.BytesIO(etree.tostring(self._edited[part])) if part in self._edited else self.archive.open(part)

    def sheet(self, title: str) -> str:
        """The name of the sheet's part."""
        key = next(each for each in self._sheets if each.get("name") == title).get(f"{{{_RELATIONS}}}id")
        return next(part for each, part in self._relations(self._book) if each.get("Id") == key)

    def add_sheet(self, title: str) -> str:
        """An empty sheet after the others. Gives the name of its part."""
        key, part = self._add_part("worksheet", _empty("worksheet"))
        taken = {each.get("name").lower() for each in self._sheets}
        title = next(name for n in count(1) if (name := title + f" {n}" * (n > 1)).lower() not in taken)
        number = max((int(each.get("sheetId")) for each in self._sheets), default=0) + 1
        attributes = {"name": title, "sheetId": str(number), f"{{{_RELATIONS}}}id": key}
        etree.SubElement(self._sheets, f"{MAIN}sheet", attributes)
        return part

    def font(self, style: str) -> Element | None:
        """That of the cells whose `s` is `style`."""
        formats, fonts = self._styles.findall(f"{MAIN}cellXfs/*"), self._styles.findall(f"{MAIN}fonts/*")
        number = int(formats[int(style)].get("fontId", 0)) if int(style) < len(formats) else 0
        return fonts[number] if number < len(fonts) else None

    def style(self, bold: bool = False, wrapped: bool = False) -> str:
        """The `s` of cells in the workbook's default font, with their text at the top."""
        font = self._add_style("fonts", "font", {}, [("b", {}), *_children(self.font("0"))]) if bold else "0"
        ids = {"numFmtId": "0", "fontId": font, "fillId": "0", "borderId": "0", "applyFont": "1", "applyAlignment": "1"}
        return self._add_style(
            "cellXfs", "xf", ids, [("alignment", {"vertical": "top", "wrapText": str(int(wrapped))})]
        )

    @cached_property
    def formatted_strings(self) -> set[str]:
        """The numbers of the shared strings in which the user has formatted some words."""
        found = set()
        if part := self._related("sharedStrings"):
            with self.open(part) as file:
                for number, (_, string) in enumerate(etree.iterparse(file, tag=f"{MAIN}si", **PARSING)):
                    if has_own_formatting(string):
                        found.add(str(number))
                    string.clear()
        return found

    def save(self, out: BinaryIO, sheet: str, write_sheet: Callable[[IO[bytes]], None]) -> None:
        """Write every part to `out`. The part `sheet` is what `write_sheet` writes."""
        with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
            for name in dict.fromkeys([*self.archive.namelist(), *self._edited]):
                if "vbaProject" in name:
                    continue
                with archive.open(name, "w") as member:
                    if name == sheet:
                        write_sheet(member)
                    elif name in self._edited:
                        member.write(etree.tostring(self._edited[name], encoding="UTF-8", standalone=True))
                    else:
                        with self.open(name) as original:
                            shutil.copyfileobj(original, member)

    @property
    def _sheets(self) -> Element:
        return self._part(self._book).find(f"{MAIN}sheets")

    def _part(self, name: str) -> Element:
        if name not in self._edited:
            self._edited[name] = etree.fromstring(self.archive.read(name), etree.XMLParser(**PARSING))
        return self._edited[name]

    def _relations_of(self, part: str) -> Element:
        folder, name = posixpath.split(part)
        return self._part(posixpath.join(folder, "_rels", f"{name}.rels"))

    def _relations(self, part: str) -> Iterator[tuple[Element, str]]:
        """Each of a part's relations, with the part that it leads to."""
        for each in self._relations_of(part).findall("*"):
            yield each, posixpath.normpath(posixpath.join(posixpath.dirname(part), each.get("Target"))).lstrip("/")

    def _related(self, kind: str) -> str | None:
        found = (part for each, part in self._relations(self._book) if each.get("Type").endswith(f"/{kind}"))
        return next((part for part in found if part in self.archive.namelist()), None)

    def _add_part(self, kind: str, root: Element) -> tuple[str, str]:
        """Gives its relation's id and its name. Readers expect the usual names."""
        relations, types = self._relations_of(self._book), self._part(_TYPES)
        names = ["styles.xml"] if kind == "styles" else (f"worksheets/sheet{n}.xml" for n in count(1))
        target = next(name for name in names if kind == "styles" or f"xl/{name}" not in self.archive.namelist())
        key = next(key for n in count(1) if relations.find(f"*[@Id='{(key := f'rId{n}')}']") is None)
        relation = {"Id": key, "Type": f"{_RELATIONS}/{kind}", "Target": target}
        etree.SubElement(relations, relations.tag.removesuffix("s"), relation)
        override = {"PartName": f"/xl/{target}", "ContentType": _MEDIA_TYPE.format(kind)}
        etree.SubElement(types, types.tag.removesuffix("Types") + "Override", override)
        self._edited[f"xl/{target}"] = root
        return key, f"xl/{target}"

    def _add_style(self, group: str, tag: str, attributes: dict[str, str], children: list[tuple[str, Any]]) -> str:
        """Its number in the group. One that an earlier export added is used again."""
        if (parent := self._styles.find(MAIN + group)) is None:
            parent = _empty("styleSheet").find(MAIN + group)
            self._styles.insert(0 if group == "fonts" else len(self._styles), parent)
        for number, each in enumerate(parent):
            if dict(each.attrib) == attributes and _children(each) == children:
                return str(number)
        added = etree.SubElement(parent, MAIN + tag, attributes)
        for name, values in dict(children).items():
            etree.SubElement(added, MAIN + name, values)
        parent.set("count", str(len(parent)))
        return str(len(parent) - 1)

    def _drop_macros(self) -> None:
        """Excel does not open an .xlsx file that calls itself a template, or that has macros."""
        for each in [*self._part(_TYPES).findall("*"), *self._relations_of(self._book).findall("*")]:
            if each.get("PartName") == f"/{self._book}":
                each.set("ContentType", _MEDIA_TYPE.format("sheet.main"))
            elif "vbaProject" in each.get("PartName", each.get("Target", "")):
                each.getparent().remove(each)


def _children(element: Element | None) -> list[tuple[str, Any]]:
    children = () if element is None else element.iterchildren(f"{MAIN}*")
    return [(each.tag.removeprefix(MAIN), dict(each.attrib)) for each in children]
