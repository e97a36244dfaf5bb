"""Reading XML from strangers: no entity is expanded, and nothing outside the file is loaded."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import regex
from lxml import etree

from explainable_qe.utils.errors import QEError

Element = Any
XML_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
NOT_XML = regex.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# huge_tree, because Trados embeds the original document as one text node, and libxml2 otherwise stops at 10 MB.
_SETTINGS: dict[str, Any] = {
    "resolve_entities": False,
    "no_network": True,
    "load_dtd": False,
    "strip_cdata": False,
    "huge_tree": True,
}


@contextmanager
def _syntax_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        raise QEError(f"{path} is not well-formed XML: {error.msg}. Export it again.") from error


def parse(path: Path) -> Any:
    with _syntax_errors(path), path.open("rb") as file:
        return etree.parse(file, etree.XMLParser(**_SETTINGS))


def root_name(path: Path) -> str:
    with _syntax_errors(path), path.open("rb") as file:
        return local_name(next(etree.iterparse(file, events=("start",), **_SETTINGS))[1])


def stream(path: Path, *names: str) -> Iterator[Element]:
    """Each such element with its ancestors. What has been read is dropped."""
    with _syntax_errors(path), path.open("rb") as file:
        for _, element in etree.iterparse(file, tag=[f"{{*}}{each}" for each in names], **_SETTINGS):
            yield element
            element.clear()
            if (before := element.getprevious()) is not None and before.tag == element.tag:
                element.getparent().remove(before)


def local_name(element: Element) -> str:
    """Its name without a namespace. Comments and entities have none."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def inherited(element: Element, attribute: str) -> str | None:
    return next((each.get(attribute) for each in (element, *element.iterancestors()) if each.get(attribute)), None)


def new_element(relative: Element, name: str, attributes: dict[str, str] | None = None, text: str = "") -> Element:
    """An element in the namespace of `relative`. Characters that XML forbids become U+FFFD."""
    element = relative.makeelement(relative.tag.removesuffix(local_name(relative)) + name, attributes)
    element.text = NOT_XML.sub("\ufffd", text) or None
    return element
