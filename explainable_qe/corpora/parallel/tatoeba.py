"""Tatoeba, as LASER published it: short everyday sentences with English, many of them freely translated."""

from pathlib import Path, PurePath

from explainable_qe.corpora.files import read_texts, split_lines
from explainable_qe.corpora.parallel.bitext import Translation

_CODES = {
    "ar": "ara", "bg": "bul", "cs": "ces", "da": "dan", "de": "deu", "el": "ell", "es": "spa", "et": "est", "fi": "fin",
    "fr": "fra", "he": "heb", "hi": "hin", "hu": "hun", "id": "ind", "it": "ita", "ja": "jpn", "ko": "kor", "nl": "nld",
    "pl": "pol", "pt": "por", "ro": "ron", "ru": "rus", "sv": "swe", "th": "tha", "tr": "tur", "uk": "ukr", "vi": "vie",
    "zh": "cmn",
}  # fmt: skip
_LINES = {"train": slice(0, 800), "dev": slice(800, 900), "test": slice(900, None)}


def read(data: Path, split: str) -> list[Translation]:
    files = {
        PurePath(path).name: text for path, text in read_texts(data / "tatoeba", "data", "tatoeba.*-eng.*").items()
    }
    return [
        Translation(english, other, language)
        for language, code in _CODES.items()
        if f"tatoeba.{code}-eng.eng" in files
        for english, other in zip(
            *(split_lines(files[f"tatoeba.{code}-eng.{side}"])[_LINES[split]] for side in ("eng", code)), strict=True
        )
    ]
