"""What XLIFF and TMX share: safe XML, and text with inline tags in it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import regex
from lxml import etree
from rapidfuzz.distance import Levenshtein

from explainable_qe.utils.errors import QEError

Element = Any
_SAFE: dict[str, Any] = {"resolve_entities": False, "no_network": True, "load_dtd": False, "strip_cdata": False}
_WRAPPERS = ("g", "pc", "mrk", "hi")  # their content is text; that of other inline tags is the original's own code
_STANDALONE = ("x", "ph", "ut")
_NOT_XML = regex.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@contextmanager
def _faults(path: Path) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        raise QEError(f"{path} is not well-formed XML: {error.msg}. Export it again.") from error


def parse(path: Path) -> Any:
    with _faults(path), path.open("rb") as file:
        return etree.parse(file, etree.XMLParser(**_SAFE))


def root_name(path: Path) -> str:
    with _faults(path), path.open("rb") as file:
        return name(next(etree.iterparse(file, events=("start",), **_SAFE))[1])


def stream(path: Path, *names: str) -> Iterator[Element]:
    """Each such element with its ancestors. What has been read is dropped."""
    with _faults(path), path.open("rb") as file:
        for _, element in etree.iterparse(file, tag=[f"{{*}}{each}" for each in names], **_SAFE):
            yield element
            element.clear()
            if (before := element.getprevious()) is not None and before.tag == element.tag:
                element.getparent().remove(before)


def name(element: Element) -> str:
    """Without its namespace. Comments and entities have none."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def inherited(element: Element, attribute: str) -> str | None:
    return next((each.get(attribute) for each in (element, *element.iterancestors()) if each.get(attribute)), None)


def xml_text(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)


class _Slot(NamedTuple):
    """A stretch of text between tags. `stand_in` is what the tag before it reads as."""

    element: Element
    attribute: str
    stand_in: str = ""

    @property
    def text(self) -> str:
        return self.stand_in + (getattr(self.element, self.attribute) or "")


def _slots(element: Element) -> list[_Slot]:
    slots = [_Slot(element, "text")]
    for child in element:
        stand_in = ""
        if name(child) in _WRAPPERS:
            slots += _slots(child)
        elif name(child) == "cp" and regex.fullmatch(r"[0-9A-Fa-f]{1,5}", child.get("hex", "")):
            stand_in = chr(int(child.get("hex"), 16))
        elif child.tag is etree.Entity:
            stand_in = child.text
        elif name(child) in _STANDALONE and (child.tail or "")[:1].isalnum():
            before = next((slot.text for slot in reversed(slots) if slot.text), " ")
            stand_in = "" if before[-1].isspace() else " "  # a line break or an image between two words
        slots.append(_Slot(child, "tail", stand_in))
    return slots


def text_of(element: Element | None) -> str:
    return "" if element is None else "".join(slot.text for slot in _slots(element))


def rewrite(element: Element, new: str) -> None:
    """Put an edited text in. Each inline tag stays by the words that it was by."""
    slots = _slots(element)
    old = "".join(slot.text for slot in slots)
    old_words, new_words = (regex.findall(r"\w+|.", text, regex.DOTALL) for text in (old, new))
    inside = [
        index for index, slot in enumerate(slots) if slot.attribute == "text"
    ]  # the element's, then each wrapper's
    old_owners, owners, at = [index for index, slot in enumerate(slots) for _ in slot.text], list[int](), 0
    for _, first, last, new_first, new_last in _changes(old_words, new_words):
        before, after = len("".join(old_words[first:last])), len("".join(new_words[new_first:new_last]))
        if before:  # new text goes where the old text was, in proportion
            owners += [old_owners[at + place * before // after] for place in range(after)]
        elif not old:
            owners += inside[-1:] * after
        elif at and old[at - 1].isspace():  # a tag after a space stands for a word, which stays where it was
            owners += (old_owners[at : at + 1] or [len(slots) - 1]) * after
        else:
            owners += [old_owners[max(at - 1, 0)]] * after
        at += before
    for index in inside[1:]:  # a wrapper follows its words if they have only moved
        if (text := slots[index].text).strip() and new.count(text) == 1 and text.strip() != old.strip():
            start, end = new.index(text), new.index(text) + len(text)
            owners = (
                [min(each, index - 1) for each in owners[:start]]
                + [index] * len(text)
                + [max(each, index + 1) for each in owners[end:]]
            )
    texts = [""] * len(slots)
    for character, owner in zip(new, owners, strict=True):
        texts[owner] += character
    for slot, text in zip(slots, texts, strict=True):
        if text != slot.text:
            setattr(slot.element, slot.attribute, xml_text(text.removeprefix(slot.stand_in)))


def _changes(old: list[str], new: list[str]) -> Iterator[tuple[str, int, int, int, int]]:
    """Words that replace others one for one come one at a time, so that no tag lands inside a word."""
    for kind, first, last, new_first, new_last in Levenshtein.opcodes(old, new).as_list():
        if kind == "replace":
            yield from (
                (kind, i, i + 1, j, j + 1) for i, j in zip(range(first, last), range(new_first, new_last), strict=True)
            )
        else:
            yield kind, first, last, new_first, new_last
