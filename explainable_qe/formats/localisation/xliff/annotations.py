"""Our notes and data on a unit, each where its version's schema allows it.

The strict schema of XLIFF 1.2 allows no attribute or element of ours, so there the data are context groups. XLIFF 2
has a metadata module for them.
"""

from lxml import etree

from explainable_qe.formats.localisation.review_notes import AUTHOR, EARLIER_AUTHOR
from explainable_qe.formats.localisation.xliff.units import is_version_1
from explainable_qe.formats.localisation.xml_files import Element, new_element

_METADATA = "urn:oasis:names:tc:xliff:metadata:2.0"
_CONTEXT_TYPE = f"x-{AUTHOR}-"


def _author_attribute(unit: Element) -> str:
    return "from" if is_version_1(unit) else "category"


def notes_by(unit: Element, ours: bool) -> list[Element]:
    found = unit.iterfind("{*}note" if is_version_1(unit) else "{*}notes/{*}note")
    return [note for note in found if (note.get(_author_attribute(unit)) == AUTHOR) == ours]


def keep_as_earlier(unit: Element, note: Element) -> None:
    note.set(_author_attribute(unit), EARLIER_AUTHOR)


def _data_groups(unit: Element) -> list[Element]:
    if is_version_1(unit):
        return list(unit.xpath("*[*[starts-with(@context-type, $prefix)]]", prefix=_CONTEXT_TYPE))
    return list(unit.iterfind(f"{{{_METADATA}}}metadata/{{*}}metaGroup[@category='{AUTHOR}']"))


def read_data(unit: Element) -> dict[str, dict[str, str]]:
    """What `add_data` stored, by the segment's key."""
    name = "context-type" if is_version_1(unit) else "type"
    groups = (
        {each.get(name, "").removeprefix(_CONTEXT_TYPE): each.text or "" for each in group.iterchildren(etree.Element)}
        for group in _data_groups(unit)
    )
    return {group.get("segment", ""): group for group in groups}


def remove_ours(unit: Element) -> None:
    for element in (*notes_by(unit, ours=True), *_data_groups(unit)):
        parent = element.getparent()
        parent.remove(element)
        if parent is not unit and not len(parent):
            unit.remove(parent)


def add_note(unit: Element, text: str) -> None:
    note = new_element(unit, "note", {_author_attribute(unit): AUTHOR}, text)
    if is_version_1(unit):
        _append_to_core(unit, note)
        return
    if (notes := unit.find("{*}notes")) is None:
        notes = new_element(unit, "notes")
        next(unit.iterchildren("{*}originalData", "{*}segment", "{*}ignorable")).addprevious(notes)
    notes.append(note)


def add_data(unit: Element, values: dict[str, str]) -> None:
    if is_version_1(unit):
        _append_to_core(unit, group := new_element(unit, "context-group", {"purpose": "information"}))
        group.extend(
            new_element(unit, "context", {"context-type": _CONTEXT_TYPE + name}, value)
            for name, value in values.items()
        )
        return
    if (metadata := unit.find(f"{{{_METADATA}}}metadata")) is None:
        unit.insert(0, metadata := etree.Element(f"{{{_METADATA}}}metadata", nsmap={"mda": _METADATA}))
    metadata.append(group := new_element(metadata, "metaGroup", {"category": AUTHOR}))
    group.extend(new_element(metadata, "meta", {"type": name}, value) for name, value in values.items())


def _append_to_core(unit: Element, element: Element) -> None:
    """After the unit's other XLIFF elements, and before those of other namespaces."""
    next(unit.iterchildren(f"{{{etree.QName(unit).namespace or ''}}}*", reversed=True)).addnext(element)
