"""PO in: a row for each message, or for each of its plural forms."""

from collections.abc import Iterator
from pathlib import Path

import regex

from explainable_qe.formats.document import Document, InputRow, Options
from explainable_qe.formats.localisation.po.catalogue import Catalogue, catalogue_encoding, read_catalogue
from explainable_qe.formats.localisation.review_notes import AUTHOR, input_row
from explainable_qe.records import Segment
from explainable_qe.text.languages import UNKNOWN, detect

KIND = "gettext PO"
_LOCALE = regex.compile(r"(?P<language>[a-z]{2,3})(?P<rest>(?:[-_][A-Za-z0-9]+)*)(?:\.[\w-]+)?(?:@(?P<variant>\w+))?")
_SCRIPTS = {"latin": "-Latn", "cyrillic": "-Cyrl"}
_MAX_LENGTH = regex.compile(r"max-length:([1-9][0-9]{0,8})")  # Weblate's flag


def open_po(path: Path, options: Options) -> list[Document]:
    encoding = options.encoding or catalogue_encoding(path)
    catalogue = read_catalogue(path, encoding)
    source_language = _language(catalogue.metadata.get("X-Source-Language", "")) or options.source_language
    # Messages are too short to tell their language one by one.
    source_language = source_language or detect(" ".join(message.entry.msgid for message in catalogue.messages))
    known = None if source_language == UNKNOWN else source_language
    return [Document(path, KIND, lambda: _rows(catalogue, known), str(path), encoding)]


def _rows(catalogue: Catalogue, source_language: str | None) -> Iterator[InputRow]:
    target_language = _language(catalogue.metadata.get("Language", ""))
    for number, message in enumerate((each for each in catalogue.messages if each.forms), 1):
        entry = message.entry
        comments = [line for line in f"{entry.comment}\n{entry.tcomment}".split("\n") if not line.startswith(AUTHOR)]
        cells = {
            "context": entry.msgctxt or "",
            "note": "\n".join(comments).strip(),
            "locations": " ".join(":".join(filter(None, place)) for place in entry.occurrences),
            "flags": ", ".join(entry.flags),
        }
        limit = _MAX_LENGTH.search(cells["flags"])
        for form in message.forms:
            saved = message.saved_review(form)
            segment = Segment(
                form.source,
                saved.translation if saved else form.translation,
                f"{number}/{form.key}".removesuffix("/"),
                source_language,
                target_language,
                max(entry.linenum, 1),
                max_length=int(limit[1]) if limit else None,
                plural_form=form.plural_form,
            )
            yield input_row(segment, saved, **cells)


def _language(locale: str) -> str | None:
    """A locale such as sr_RS@latin as the language tag sr-Latn-RS."""
    if not (match := _LOCALE.fullmatch(locale)):
        return None
    return match["language"] + _SCRIPTS.get(match["variant"], "") + match["rest"].replace("_", "-")
