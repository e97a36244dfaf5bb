"""XLIFF 1.2 and 2.x."""

import copy
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from lxml import etree

from explainable_qe.formats.document import Document, Export, InputRow, Options, Result, segment_row
from explainable_qe.formats.localisation.markup import (
    Element,
    inherited,
    name,
    parse,
    rewrite,
    root_name,
    stream,
    text_of,
    xml_text,
)
from explainable_qe.formats.registry import Format, register
from explainable_qe.records import Segment

KIND = "XLIFF"
_UNITS = ("trans-unit", "unit")
_ITS = "http://www.w3.org/2005/11/its"
_XML_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_AUTHOR = "explainable-qe"


def _holders(units: Iterable[Element]) -> Iterator[tuple[Element, Element]]:
    """Each segment's unit, and the element that holds its source and target."""
    for unit in units:
        if inherited(unit, "translate") != "no":
            holders = unit.findall("{*}segment") if name(unit) == "unit" else [unit]
            yield from ((unit, holder) for holder in holders if text_of(holder.find("{*}source")).strip())


def open_xliff(path: Path, options: Options) -> list[Document]:
    def rows() -> Iterator[InputRow]:
        for number, (unit, holder) in enumerate(_holders(stream(path, *_UNITS)), 1):
            identifier, target = unit.get("id") or str(number), holder.find("{*}target")
            if len(siblings := unit.findall("{*}segment")) > 1:
                identifier += f"/{holder.get('id') or siblings.index(holder) + 1}"
            source_language = inherited(unit, "source-language") or inherited(unit, "srcLang")
            target_language = inherited(unit, "target-language") or inherited(unit, "trgLang")
            target_language = target_language or (None if target is None else target.get(_XML_LANGUAGE))
            texts = text_of(holder.find("{*}source")), text_of(target)
            yield segment_row(Segment(*texts, identifier, source_language, target_language, holder.sourceline))

    return [Document(path, KIND, rows, str(path))]


def write_xliff(export: Export, out: BinaryIO) -> None:
    """The input, with scores, notes and the reviewer's edits."""
    path = export.documents[0].path
    tree = parse(path)
    root, previous, lowest = tree.getroot(), None, 100.0
    units = list(root.iter(*(f"{{*}}{each}" for each in _UNITS)))
    prefixes = {prefix for element in root.iter(etree.Element) for prefix in element.nsmap if prefix}
    if _ITS not in root.nsmap.values():
        etree.cleanup_namespaces(tree, top_nsmap={"its": _ITS}, keep_ns_prefixes=[*prefixes, "its"])
    root.set(f"{{{_ITS}}}version", root.get(f"{{{_ITS}}}version", "2.0"))
    for (unit, holder), result in zip(list(_holders(units)), export.results, strict=True):
        if unit is not previous:
            previous, lowest = unit, 100.0
            _remove_our_notes(unit)
        if result.failed:
            continue
        # XLIFF 2 allows no such attribute on a segment, so a unit takes its worst one's score.
        lowest = min(lowest, result.record["score"])
        unit.set(f"{{{_ITS}}}locQualityRatingScore", f"{lowest:.2f}")
        if result.post_edit is not None:
            rewrite(_target(holder), result.post_edit)
        for note in _notes(result):
            _add_note(unit, note)
    with path.open("rb") as original:
        declared = b"<?xml" in original.read(100).replace(b"\0", b"")
    tree.write(
        out, encoding=tree.docinfo.encoding, xml_declaration=declared, standalone=tree.docinfo.standalone or None
    )


def _notes(result: Result) -> list[str]:
    notes = [*map(result.describe, result.marks), *(check["message"] for check in result.record["checks"])]
    if result.post_edit is not None:
        notes.append(f"Edited by the reviewer. The score and errors are those of: {result.texts[1]}")
    return notes + ["Reviewed."] * bool(result.review and result.review.done)


def _beside(element: Element, local_name: str) -> Element:
    return element.makeelement(element.tag.removesuffix(name(element)) + local_name)


def _target(holder: Element) -> Element:
    """One that was missing starts with the source's inline tags."""
    target, source = holder.find("{*}target"), holder.find("{*}source")
    if target is None:
        target = _beside(holder, "target")
        [*holder.iterchildren("{*}source", "{*}seg-source")][-1].addnext(target)
    if not len(target) and not target.text:
        target.text = source.text
        target.extend(map(copy.deepcopy, source))
    return target


def _remove_our_notes(unit: Element) -> None:
    for note in list(unit.iter("{*}note")):
        if _AUTHOR in (note.get("from"), note.get("category")):
            parent = note.getparent()
            parent.remove(note)
            if name(parent) == "notes" and not len(parent):
                unit.remove(parent)


def _add_note(unit: Element, text: str) -> None:
    """Where each version's schema wants it."""
    note = _beside(unit, "note")
    note.text = xml_text(text)
    if name(unit) == "trans-unit":
        note.set("from", _AUTHOR)
        [*unit.iterchildren("{*}source", "{*}seg-source", "{*}target", "{*}note")][-1].addnext(note)
        return
    note.set("category", _AUTHOR)
    if (notes := unit.find("{*}notes")) is None:
        notes = _beside(unit, "notes")
        next(unit.iterchildren("{*}originalData", "{*}segment", "{*}ignorable")).addprevious(notes)
    notes.append(note)


register(
    Format(
        name="xliff",
        title=KIND,
        suffixes=(".xlf", ".xliff", ".sdlxliff", ".mqxliff"),
        description="Versions 1.2 and 2. An export is the input with scores, notes and post-edits.",
        read=open_xliff,
        recognises=lambda path, head: b"xliff" in head and head.startswith(b"<") and root_name(path) == "xliff",
        write=write_xliff,
        copies_input=True,
    )
)
