"""Cells in SpreadsheetML."""

from collections.abc import Sequence
from typing import Any

import regex
from lxml import etree

from explainable_qe.formats.document import JsonValue

Element = Any
Run = tuple[str, str | None]
"""A stretch of text, and the severity of its mark."""

MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_MARKS = {
    "major": {"b": {}, "color": {"rgb": "FFB53C00"}, "u": {"val": "double"}},
    "minor": {"color": {"rgb": "FF86600A"}, "u": {}},
}
_ESCAPED = regex.compile(r"_x([0-9A-Fa-f]{4})_")
_NEEDS_ESCAPE = regex.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_NUMBER = regex.compile(r"-?\d+(\.\d+)?([eE][-+]?\d{1,2})?")
_DIGITS = 15  # Excel rounds a number that has more


def unescape(text: str) -> str:
    return _ESCAPED.sub(lambda match: chr(int(match[1], 16)), text) if "_x" in text else text


def column_number(reference: str) -> int:
    """Gives 28 for "AB7"."""
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(reference.rstrip("0123456789"))))


def column_letters(number: int) -> str:
    return column_letters((number - 1) // 26) + chr(65 + (number - 1) % 26) if number else ""


def has_own_formatting(string: Element) -> bool:
    """Whether a string has runs that the user formatted. Those of an earlier export are ours to replace."""
    colours = {colour.get("rgb") for colour in string.iter(f"{MAIN}color")}
    return string.find(f"{MAIN}r") is not None and not colours & {each["color"]["rgb"] for each in _MARKS.values()}


def set_value(cell: Element, value: str) -> None:
    """A text is written as a string, so that none can be a formula."""
    del cell[:]
    cell.attrib.pop("t", None)
    is_typed = isinstance(value, JsonValue)
    if is_typed and value in ("true", "false"):
        cell.set("t", "b")
        etree.SubElement(cell, f"{MAIN}v").text = str(int(value == "true"))
    elif is_typed and _NUMBER.fullmatch(value) and len(value.partition(".")[0].lstrip("-")) <= _DIGITS:
        etree.SubElement(cell, f"{MAIN}v").text = value
    elif value:
        set_runs(cell, [(value, None)], None)


def set_runs(cell: Element, runs: Sequence[Run], font: Element | None) -> None:
    """Rich text in the cell's own `font`, with the marked runs coloured and underlined."""
    del cell[:]
    cell.set("t", "inlineStr")
    string, is_rich = etree.SubElement(cell, f"{MAIN}is"), any(severity for _, severity in runs)
    for text, severity in runs if is_rich else [("".join(text for text, _ in runs), None)]:
        run = etree.SubElement(string, f"{MAIN}r") if is_rich else string
        if is_rich:
            _add_properties(run, font, _MARKS.get(severity or "", {}))
        element = etree.SubElement(run, f"{MAIN}t", {"{http://www.w3.org/XML/1998/namespace}space": "preserve"})
        element.text = _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def _add_properties(run: Element, font: Element | None, mark: dict[str, dict[str, str]]) -> None:
    properties = etree.SubElement(run, f"{MAIN}rPr")
    for name, attributes in mark.items():
        etree.SubElement(properties, MAIN + name, attributes)
    for each in () if font is None else font.iterchildren(f"{MAIN}*"):
        if (name := each.tag.removeprefix(MAIN)) not in mark:
            etree.SubElement(properties, MAIN + ("rFont" if name == "name" else name), dict(each.attrib))
