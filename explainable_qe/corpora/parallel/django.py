"""Django's gettext catalogues: interface strings, translated by volunteers."""

import re
from pathlib import Path

import polib

from explainable_qe.corpora.files import EIGHT_ONE_ONE, read_texts, split_by_name
from explainable_qe.corpora.parallel.bitext import Translation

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
