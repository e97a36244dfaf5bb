"""TICO-19: medical and public-health sentences, translated from English by professionals."""

from pathlib import Path

from lxml import etree

from explainable_qe.corpora.files import EIGHT_ONE_ONE, read_text, split_by_name
from explainable_qe.corpora.parallel.bitext import Translation

_LOCALES = ("ar", "es-LA", "fr", "hi", "id", "pt-BR", "ru", "zh")


def read(data: Path, split: str) -> list[Translation]:
    """Every file has the same English, so the split is by unit."""
    translations = []
    for locale in _LOCALES:
        memory = etree.fromstring(read_text(data / "tico-19/data/TM", f"all.en-{locale}.tmx").encode())
        units = {unit.get("tuid"): unit.xpath("tuv/seg/text()") for unit in memory.iter("tu")}
        splits = split_by_name(units, EIGHT_ONE_ONE)
        translations += [
            Translation(str(texts[0]), str(texts[1]), locale[:2])
            for name, texts in units.items()
            if splits[name] == split and len(texts) == 2
        ]
    return translations
