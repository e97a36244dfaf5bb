"""The one list of formats, which the command line, the page and the manual's table follow.

To add a format, add a module anywhere under `formats/` that calls `register`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages
from typing import BinaryIO

from explainable_qe import formats as package
from explainable_qe.formats.document import Document, Export, Options
from explainable_qe.utils.errors import QEError


@dataclass(frozen=True, kw_only=True)
class Format:
    """A kind of file that can be read, written or both.

    Attributes:
        name: The value of `--format`.
        title: What people call it.
        suffixes: The endings of its files' names. An export from the page gets the first.
        description: A sentence for the manual's table.
        read: Opens a file that holds both sides, and gives a document for each system in it.
        read_pair: Opens a file of sources (`-s`) with a file of their translations (`-t`).
        recognises: Whether a file is in this format, whatever its name. It gets the path, and the first 4 KB without
            NUL bytes, a byte order mark or leading space.
        write: Writes an export to a binary stream.
        binary: Its files are ZIP archives, and not text.
        one_system: A file holds the translations of one system only.
        copies_input: It is written into a copy of an input whose `Document.kind` is this format's title.
        needs_every_row: It has no place for a row that could not be scored.
        keeps_review: Reading an export gives the reviewer's work back.
    """

    name: str
    title: str
    suffixes: tuple[str, ...]
    description: str
    read: Callable[[Path, Options], list[Document]] | None = None
    read_pair: Callable[[Path, Path, Options], Document] | None = None
    recognises: Callable[[Path, bytes], bool] | None = None
    write: Callable[[Export, BinaryIO], None] | None = None
    binary: bool = False
    one_system: bool = False
    copies_input: bool = False
    needs_every_row: bool = False
    keeps_review: bool = False

    @property
    def review_loss(self) -> str | None:
        """What to tell someone who exports a review in this format, if it cannot be read back."""
        if self.keeps_review:
            return None
        others = ", ".join(format.title for format in all_formats() if format.keeps_review and not format.copies_input)
        return f"A review cannot be opened again from {self.title}. It can from: {others}."

    def unsupported_reason(self, documents: list[Document]) -> str | None:
        """Why these documents cannot be written in this format, or None if they can."""
        if (self.one_system or self.copies_input) and len(documents) > 1:
            return f"{self.title} holds one system. Score one at a time, or choose another format."
        if self.copies_input and documents[0].kind != self.title:
            return f"{self.title} is written into a copy of an input in that format. Choose another format."
        return None

    def export(self, export: Export, out: BinaryIO) -> None:
        """Write `export` to `out`, or say why this format cannot hold it."""
        if not self.write:
            raise QEError(f"{self.title} can only be read. Choose from: {', '.join(output_formats())}.")
        if reason := self.unsupported_reason(export.documents):
            raise QEError(reason)
        self.write(export, out)


_FORMATS: dict[str, Format] = {}


def register(format: Format) -> None:
    """Make `format` known. Its module calls this as it is imported."""
    if _FORMATS.setdefault(format.name, format) is not format:
        raise ValueError(f"Two formats are named {format.name!r}.")


@cache
def all_formats() -> list[Format]:
    for module in walk_packages(package.__path__, f"{package.__name__}."):
        import_module(module.name)
    return sorted(_FORMATS.values(), key=lambda format: format.title.lower())


def input_formats() -> list[Format]:
    return [format for format in all_formats() if format.read or format.read_pair]


def output_formats() -> dict[str, Format]:
    return {format.name: format for format in all_formats() if format.write}


def input_titles() -> str:
    """The formats that are read, as a list in a sentence."""
    *titles, last = (format.title for format in input_formats())
    return f"{', '.join(titles)} and {last}"


def by_suffix(path: Path, candidates: list[Format]) -> Format | None:
    """The candidate with the longest suffix that ends the file's name."""
    fitting = {each: format for format in candidates for each in format.suffixes if path.name.lower().endswith(each)}
    return fitting[max(fitting, key=len)] if fitting else None


def output_format(name: str | None, path: Path | None = None) -> Format:
    """The format that is named, else the one that the path's suffix implies, else JSON Lines."""
    formats = output_formats()
    if name or not path:
        if (name := name or "jsonl") not in formats:
            raise QEError(f"There is no format {name!r}. Choose from: {', '.join(formats)}.")
        return formats[name]
    if not (format := by_suffix(path, list(formats.values()))):
        raise QEError(f"Cannot tell a format from the name {path}. Give --format, one of: {', '.join(formats)}.")
    return format
