"""The inline elements of XLIFF and TMX as short tags in a segment's text, and such a text as XML again.

| In the text | In the file |
| --- | --- |
| `<g id="1">…</g>` | `g`, `pc` or `hi`, or a `bpt`, `bx` or `sc` with its end |
| `<x id="1"/>` | `x`, `ph` or `ut` |
| `<bx id="1"/>`, `<ex id="1"/>` | The start or the end of a pair whose other half is elsewhere |
"""

import copy
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, groupby
from typing import NamedTuple

import regex
from lxml import etree

from explainable_qe.formats.localisation.xml_files import NOT_XML, Element, local_name, new_element
from explainable_qe.utils.errors import QEError

TAG = regex.compile(r"""<(?P<kind>g|[be]?x) ++id=["'“”„](?P<label>[\w.:-]++)["'“”] *+/?>|</g>""")
_CLOSE = "</g>"
_LABEL = regex.compile(r"[\w.:-]{1,40}")
_CONTAINERS = ("g", "pc", "hi")
_STARTS, _ENDS = ("bpt", "bx", "sc"), ("ept", "ex", "ec")
_BOOKMARKS = ("", "mrk", "sm", "em")  # with XML comments, they mark a place and are not shown
_DELETED = ("x-sdl-deleted", "x-sdl-feedback-deleted")
_INSERTED = ("x-sdl-added", "x-sdl-feedback-added", "x-mq-tc")
_DEEPEST = 100


@dataclass(eq=False)
class _Tag:
    kind: str
    element: Element
    end: Element | None = None  # the second element of a pair
    label: str = ""

    @property
    def text(self) -> str:
        return _format(self.kind, self.label)

    @property
    def identity(self) -> tuple[str, str | None]:
        element = self.element
        return local_name(element), element.get("id") or element.get("startRef") or element.get("x")

    @property
    def native_code(self) -> str:
        """What it stands for in the original document, without any text that is translated inside it."""
        element = self.element
        if element.get("xid", "").startswith("lockTU"):  # Trados gives locked content another id on each side
            return "locked"
        inside = "" if local_name(element) in _CONTAINERS else element.text
        names = ("equiv", "equivStart", "dataRef", "dataRefStart")
        return inside or next(filter(None, map(element.get, names)), "")


class _Close(NamedTuple):
    tag: _Tag


_Part = str | _Tag | _Close


class InlineTags:
    """The texts of a source element and its target. A tag that they share has the same id in both.

    Attributes:
        source: The source's text with its tags. Tracked deletions are left out.
        translation: The same for the target.
    """

    def __init__(self, source: Element | None, target: Element | None) -> None:
        self._source_element = source
        sides = [[] if element is None else list(_parts(element, {})) for element in (source, target)]
        # The text itself may look like our tags, as when it quotes SVG.
        texts = (part for parts in sides for part in parts if isinstance(part, str))
        self._literal = {_canonical(match) for text in texts for match in TAG.finditer(text)}
        self._tags: dict[str, _Tag] = {}
        self._numbers = count(1)
        self._label(*([part for part in parts if isinstance(part, _Tag)] for parts in sides))
        self.source, self.translation = ("".join(map(_text, parts)) for parts in sides)

    def _label(self, source: list[_Tag], target: list[_Tag]) -> None:
        by_identity: dict[tuple[str, str | None], _Tag] = {}
        for tag in source:
            if not self._share_label(tag, by_identity):
                self._new_label(tag)
                by_identity.setdefault(tag.identity, tag)
        unmatched = []
        for tag in target:
            if not self._share_label(tag, by_identity):
                unmatched.append(tag)
            elif tag.native_code or not self._tags[tag.text].native_code:
                self._tags[tag.text] = tag  # its attributes or sub-flows may be translated
        # Some tools number each side's tags on their own, and TMX needs no numbers at all.
        taken, by_code = {tag.text for tag in target}, defaultdict[tuple[str, str], deque[_Tag]](deque)
        for tag in source:
            if tag.text not in taken and (tag.native_code or not tag.identity[1]):
                by_code[tag.kind, tag.native_code].append(tag)
        for tag in unmatched:
            if twins := by_code[tag.kind, tag.native_code]:
                tag.label = twins.popleft().label
                if tag.element.get("xid"):  # it points to a unit of its own
                    self._tags[tag.text] = tag
            else:
                self._new_label(tag)

    def _share_label(self, tag: _Tag, known: dict[tuple[str, str | None], _Tag]) -> bool:
        twin = known.get(tag.identity) if tag.identity[1] else None
        if twin and twin.kind == tag.kind and len({twin.native_code, tag.native_code} - {""}) < 2:
            tag.label = twin.label
        return bool(tag.label)

    def _new_label(self, tag: _Tag) -> None:
        tag.label = tag.identity[1] or ""
        while not _LABEL.fullmatch(tag.label) or tag.text in self._tags or tag.text in self._literal:
            tag.label = str(next(self._numbers))
        self._tags[tag.text] = tag

    def write(self, target: Element, text: str) -> None:
        """Replace the content of `target`, with each inline element where `text` has its tag.

        A pair that is left open closes at the end, and a tag that neither side has is dropped. Tracked changes are
        accepted. Comments and other annotations are kept.
        """
        uses_cdata = _has_cdata(target if self.translation else self._source_element)
        parts = _with_annotations(list(self._parse(text)), target)
        target.text, target[:] = None, []
        parents, uses = [target], Counter[_Tag]()
        for is_text, group in groupby(parts, lambda part: isinstance(part, str)):
            if is_text:
                _append_text(parents[-1], "".join(map(_text, group)), uses_cdata)
                continue
            for part in group:
                if isinstance(part, _Tag):
                    uses[part] += 1
                    if part.kind == "g" and part.end is None:
                        parents.append(etree.SubElement(parents[-1], part.element.tag, part.element.attrib))
                    else:
                        parents[-1].append(_copy(part.element, uses[part]))
                elif isinstance(part, _Close) and part.tag.end is not None:
                    parents[-1].append(_copy(part.tag.end, uses[part.tag]))
                else:
                    parents.pop()

    def _parse(self, text: str) -> Iterator[_Part]:
        position, opened = 0, list[_Part | None]()  # for each open pair, what closes it
        for match in TAG.finditer(text):
            yield text[position : match.start()]
            position, found = match.end(), _canonical(match)
            if found == _CLOSE and opened:
                yield opened.pop() or ""
                continue
            tag, is_literal = self._tags.get(found), found in self._literal
            yield tag or (match[0] if is_literal else "")
            if match["kind"] == "g":
                opened.append(_Close(tag) if tag else _CLOSE if is_literal else None)
        yield text[position:]
        yield from (close for close in reversed(opened) if isinstance(close, _Close))


def _format(kind: str, label: str) -> str:
    return f'<g id="{label}">' if kind == "g" else f'<{kind} id="{label}"/>'


def _canonical(match: regex.Match[str]) -> str:
    return _format(match["kind"], match["label"]) if match["kind"] else _CLOSE


def _text(part: _Part) -> str:
    return part if isinstance(part, str) else part.text if isinstance(part, _Tag) else _CLOSE


def is_deleted(element: Element) -> bool:
    """Whether it is a tracked deletion of Trados or memoQ."""
    return element.get("mtype") in _DELETED or element.get("{MQXliff}tctype") == "del"


def _parts(element: Element, started: dict[str | None, _Tag], depth: int = 0) -> Iterator[_Part]:
    """`started` holds the starts of pairs that wait for their ends. A start becomes a `g` when its end comes."""
    if depth > _DEEPEST:
        raise QEError(f"Line {element.sourceline} nests its tags over {_DEEPEST} deep. Export the file again.")
    yield element.text or ""
    for child in element:
        name = local_name(child)
        if child.tag is etree.Entity:
            yield child.text
        elif name == "cp" and regex.fullmatch(r"\p{AHex}{1,5}|(?:0\p{AHex}|10)\p{AHex}{4}", child.get("hex", "")):
            yield chr(int(child.get("hex"), 16))
        elif name in _BOOKMARKS:
            if name == "mrk" and not is_deleted(child):
                yield from _parts(child, started, depth + 1)
        elif name in _CONTAINERS:
            yield (tag := _Tag("g", child))
            yield from _parts(child, {}, depth + 1)
            yield _Close(tag)
        elif name in _STARTS:
            started[_pair_key(child)] = tag = _Tag("bx", child)
            yield tag
        elif name in _ENDS and (key := _pair_key(child)) in started:
            while (last := started.popitem())[0] != key:  # a pair that overlaps this one stays in halves
                pass
            last[1].kind, last[1].end = "g", child
            yield _Close(last[1])
        elif name == "it":
            yield _Tag("bx" if child.get("pos") in ("open", "begin") else "ex", child)
        else:
            yield _Tag("ex" if name in _ENDS else "x", child)
        yield child.tail or ""


def _pair_key(element: Element) -> str | None:
    if shared := element.get("rid"):
        return f"rid {shared}"
    return next(filter(None, map(element.get, ("startRef", "id", "i"))), None)


def _with_annotations(parts: list[_Part], target: Element) -> list[_Part]:
    """An annotation stays on its words. A comment whose words are gone moves to the whole segment."""
    first, last = list[_Part](), list[_Part]()
    for element in target.iterdescendants():
        name, kind = local_name(element), element.get("mtype") or element.get("type") or ""
        if name not in _BOOKMARKS or element.tag is etree.Entity or kind in _INSERTED or is_deleted(element):
            continue
        if not name or not (words := "".join(element.itertext())):
            (first if name == "sm" else last).append(_Tag("x", element))
            continue
        tag = _Tag("g", element)
        if found := next(
            ((at, part) for at, part in enumerate(parts) if isinstance(part, str) and words in part), None
        ):
            before, _, after = found[1].partition(words)
            parts[found[0] : found[0] + 1] = before, tag, words, _Close(tag), after
        elif "comment" in kind:
            parts = [tag, *parts, _Close(tag)]
    return [*first, *parts, *last]


def _copy(element: Element, use: int) -> Element:
    duplicate = copy.deepcopy(element)
    duplicate.tail = None
    if use > 1 and duplicate.get("rid"):  # the schema wants each pair's own
        duplicate.set("rid", f"{duplicate.get('rid')}-{use}")
    return duplicate


def _has_cdata(element: Element) -> bool:
    own, *children = (etree.tostring(each, with_tail=False).count(b"<![CDATA[") for each in (element, *element))
    return bool(own > sum(children))


def _append_text(parent: Element, text: str, as_cdata: bool) -> None:
    """XLIFF 2 has an element for each character that XML forbids. In XLIFF 1.2 such a character becomes U+FFFD."""
    if "xliff:document:2." not in parent.tag:
        text = NOT_XML.sub("\ufffd", text)
    for forbidden, run in zip(["", *NOT_XML.findall(text)], NOT_XML.split(text), strict=True):
        if forbidden:
            parent.append(new_element(parent, "cp", {"hex": f"{ord(forbidden):04X}"}))
        content = etree.CDATA(run) if run and as_cdata and "\r" not in run else run or None  # CDATA cannot hold a CR
        last = next(parent.iterchildren(reversed=True), None)
        if last is None:
            parent.text = content
        else:
            last.tail = content
