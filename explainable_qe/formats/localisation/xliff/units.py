"""A unit's segments, and where each keeps its source and its target."""

import copy
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from explainable_qe.formats.localisation.inline_tags import TAG, InlineTags
from explainable_qe.formats.localisation.xml_files import Element, inherited, local_name, new_element

UNITS = ("trans-unit", "unit")
TRADOS = "{http://sdl.com/FileTypes/SdlXliff/1.0}"
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


@dataclass(eq=False)
class UnitSegment:
    """One segment of a unit.

    Attributes:
        key: What tells it from the unit's other segments. It is empty where there are none.
        holder: The parent of its `source` element: a `trans-unit`, or a `segment` of XLIFF 2.
        source: The `source` element, or an `mrk` in `seg-source`.
        target: Its counterpart, if it has one.
    """

    key: str
    holder: Element
    source: Element
    target: Element | None

    def __post_init__(self) -> None:
        self.tags = InlineTags(self.source, self.target)

    def write(self, text: str) -> None:
        """Make `text` its translation, and add the elements that the unit lacks for that."""
        if self.target is None:
            self.target = _target_marker(self.holder, self.source) if _is_marker(self.source) else _target(self.holder)
        self.tags.write(self.target, text)
        self.tags = InlineTags(self.source, self.target)


def is_version_1(unit: Element) -> bool:
    return local_name(unit) == "trans-unit"


def translatable(units: Iterable[Element]) -> Iterator[Element]:
    return (unit for unit in units if inherited(unit, "translate") != "no")


def segments_of(unit: Element) -> list[UnitSegment]:
    """Those that have something to translate besides tags."""
    if not is_version_1(unit):
        holders = unit.findall("{*}segment")
        keys = [holder.get("id") or str(number) for number, holder in enumerate(holders, 1)] if holders[1:] else [""]
        found = [_whole(key, holder) for key, holder in zip(keys, holders, strict=False)]
    else:
        found = _marked_segments(unit) or [_whole("", unit)]
    return [segment for segment in found if TAG.sub("", segment.tags.source).strip()]


def _whole(key: str, holder: Element) -> UnitSegment:
    return UnitSegment(key, holder, holder.find("{*}source"), holder.find("{*}target"))


def _marked_segments(unit: Element) -> list[UnitSegment]:
    target = unit.find("{*}target")
    sources, targets = _markers(unit.find("{*}seg-source")), _markers(target)
    if not targets and not _is_empty(target):  # it was translated as a whole
        return []
    # Trados shows its users these numbers, and not the units' ids.
    has_keys = len(sources) > 1 or unit.find(f"{TRADOS}seg-defs") is not None
    return [UnitSegment(key * has_keys, unit, source, targets.get(key)) for key, source in sources.items()]


def _is_marker(element: Element) -> bool:
    return bool(element.get("mtype") == "seg")


def _markers(element: Element | None) -> dict[str, Element]:
    found = [] if element is None else filter(_is_marker, element.iter("{*}mrk"))
    # Trados writes the split segment "2 a" as 2_x0020_a here.
    return {
        marker.get("mid", "").replace("_x0020_", " ") or str(number): marker for number, marker in enumerate(found, 1)
    }


def _is_empty(target: Element | None) -> bool:
    return target is None or not "".join(target.itertext()).strip()


def _target(holder: Element) -> Element:
    if (target := holder.find("{*}target")) is None:
        before = [*holder.iterchildren("{*}source", "{*}seg-source")][-1]
        spacing = {name: value for name, value in before.items() if name == _XML_SPACE}
        before.addnext(target := new_element(holder, "target", spacing))
        target.tail = before.tail
    return target


def _target_marker(unit: Element, source: Element) -> Element:
    target, segmented = _target(unit), unit.find("{*}seg-source")
    if not _markers(target):  # it gets the source's outline, with every segment empty
        target.text, target[:] = segmented.text, map(copy.deepcopy, segmented)
        for marker in _markers(target).values():
            marker.text, marker[:] = None, []
    markers, previous, space = _markers(target), None, None
    for key, marker in _markers(segmented).items():
        if marker is source:
            break
        if key in markers:
            previous, space = markers[key], marker.tail
    if key not in markers:
        markers[key] = added = new_element(unit, "mrk", dict(source.attrib))
        added.tail = source.tail
        if previous is None:
            target.insert(0, added)
        else:
            previous.tail = previous.tail or space
            previous.addnext(added)
    return markers[key]
