"""Django's gettext catalogues: interface strings, translated by volunteers."""

import re
from dataclasses import replace
from pathlib import Path

import polib

from explainable_qe.corpora.files import EIGHT_ONE_ONE, read_texts, split_by_name
from explainable_qe.corpora.parallel.bitext import Translation
from explainable_qe.formats.document import Options
from explainable_qe.formats.localisation.po.reading import open_po
from explainable_qe.records import Segment

_LOCALES = "ar cs de es fr he id it ja ko nl pl pt_BR ro ru sv tr uk zh_Hans".split()  # noqa: SIM905
_MARKUP = re.compile(r"[%{<]")


def read(data: Path, split: str) -> list[Translation]:
    """Strings without placeholders or plural forms. The split is by the English string."""
    translations = {
        Translation(entry.msgid, entry.msgstr, locale[:2]): None
        for locale in _LOCALES
        for catalogue in read_texts(data, "django", f"{locale}/LC_MESSAGES/*.po").values()
        for entry in polib.pofile(catalogue).translated_entries()
        if entry.msgstr not in ("", entry.msgid) and not _MARKUP.search(entry.msgid)
    }
    splits = split_by_name((each.english for each in translations), EIGHT_ONE_ONE)
    return [each for each in translations if splits[each.english] == split]


def read_segments(data: Path, split: str) -> list[Segment]:
    """Every translated string as `score` reads it: also with placeholders, plural forms and strings that were kept.

    It has Traditional Chinese too, and needs the catalogues unpacked.
    """
    segments = {
        replace(row.segment, id=None, line=None, source_language="en", target_language=locale.replace("_", "-")): None
        for locale in (*_LOCALES, "zh_Hant")
        for path in sorted((data / "django").glob(f"**/{locale}/LC_MESSAGES/*.po"))
        for row in open_po(path, Options(source_language="en", encoding="utf-8"))[0].rows()
        if isinstance(row.segment, Segment) and row.segment.translation and "fuzzy" not in row.cells.get("flags", "")
    }
    splits = split_by_name((each.source for each in segments), EIGHT_ONE_ONE)
    return [each for each in segments if splits[each.source] == split]
