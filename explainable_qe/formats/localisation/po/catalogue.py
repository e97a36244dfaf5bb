"""A catalogue's messages, each with the lines that it was written as, so that an export changes no other line."""

import gettext
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

import polib
import regex

from explainable_qe.formats.encoding import find_encoding, read_lines
from explainable_qe.formats.localisation.review_notes import AUTHOR, SavedReview
from explainable_qe.text.markup import find_markup
from explainable_qe.utils.errors import QEError

_OPEN_STRING = regex.compile(r'\s*+(?:msg\S++\s*+)?"(?:[^"\\]|\\.)*+\\?$')
_LARGEST_COUNT = 200  # every plural rule has shown its pattern by then


class Form(NamedTuple):
    """A message's translation, or one of its plural forms. `key` is that form's index, and otherwise empty."""

    key: str
    source: str
    translation: str
    plural_form: Literal["single", "several"] | None = None  # how many counts it serves

    def comment_start(self, kind: str = "") -> str:
        """How a comment of ours on this form begins. `kind` tells data from notes."""
        return " ".join(filter(None, ("#", AUTHOR, kind, self.key and f"[{self.key}]"))) + ": "


@dataclass
class Message:
    """`text` is its lines, with LF endings, from its first comment up to the next message's."""

    entry: Any
    forms: list[Form]
    text: str

    def comments(self, form: Form, kind: str = "") -> list[str]:
        start = form.comment_start(kind)
        return [line.removeprefix(start) for line in self.text.split("\n") if line.startswith(start)]

    def saved_review(self, form: Form) -> SavedReview | None:
        return SavedReview.load(next(iter(self.comments(form, "review")), None), form.source, form.translation)


class Catalogue(NamedTuple):
    header: str
    metadata: dict[str, str]
    messages: list[Message]
    newline: str = "\n"


def catalogue_encoding(path: Path) -> str:
    """The header names one, but editors often save a catalogue as Unicode and leave its header as it was."""
    found = find_encoding(path)
    declared = str(polib.detect_encoding(str(path)))  # UTF-8 where there is none
    return found if found.startswith("utf") or declared.lower().startswith("utf") else declared


def read_catalogue(path: Path, encoding: str) -> Catalogue:
    lines = list(read_lines(path, encoding, newline=""))
    newline = "\r\n" if lines and lines[0].endswith("\r\n") else "\n"
    lines = [line.rstrip("\r\n") + "\n" for line in lines]
    # polib would take the last letter of such a string for its quotation mark.
    if number := next((number for number, line in enumerate(lines, 1) if _OPEN_STRING.match(line[:-1])), 0):
        raise QEError(f"{path} is not a valid PO file: the string on line {number} has no closing quotation mark.")
    try:
        entries = polib.pofile(str(path), encoding=encoding)
    except OSError as error:
        place = str(error).rpartition("(")[2].replace(")", "")
        raise QEError(f"{path} is not a valid PO file. Look at {place}.") from error
    counts = _counts_of_forms(entries.metadata.get("Plural-Forms", ""))
    starts = [*(max(entry.linenum - 1, 0) for entry in entries), len(lines)]
    messages = [
        Message(entry, list(_forms(entry, counts)), "".join(lines[start:end]))
        for entry, start, end in zip(entries, starts, starts[1:], strict=False)
    ]
    return Catalogue("".join(lines[: starts[0]]), entries.metadata, messages, newline)


def _counts_of_forms(plural_forms: str) -> dict[int, list[int]]:
    """The counts from 1 that each plural form is used for. Without a usable rule, as in English."""
    counts = range(1, _LARGEST_COUNT)
    forms = [int(count != 1) for count in counts]
    with suppress(ValueError, ZeroDivisionError):
        forms = list(map(gettext.c2py(plural_forms.partition("plural=")[2].partition(";")[0]), counts))
    return {form: [count for count, each in zip(counts, forms, strict=True) if each == form] for form in set(forms)}


def _forms(entry: Any, counts: dict[int, list[int]]) -> Iterator[Form]:
    if entry.obsolete or not entry.msgid.strip():
        return
    if not entry.msgstr_plural:
        yield Form("", entry.msgid, entry.msgstr)
    for index, translation in sorted(entry.msgstr_plural.items()):
        used_for = counts.get(index, [])
        # Russian's form for 1 also serves 21, so it needs the number that "One file" leaves out.
        serves_more = used_for[1:] and (
            2 in used_for or len(find_markup(entry.msgid)) < len(find_markup(entry.msgid_plural))
        )
        source = entry.msgid if 1 in used_for and not serves_more else entry.msgid_plural
        yield Form(str(index), source, translation, "several" if used_for[1:] else "single")
