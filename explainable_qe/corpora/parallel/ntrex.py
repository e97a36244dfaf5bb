"""NTREX: the same news sentences, translated by people into many languages."""

from pathlib import Path

from explainable_qe.corpora.files import read_lines, same_length

_FILES = {
    "en": "eng", "ar": "arb", "de": "deu", "es": "spa", "et": "est", "fr": "fra", "he": "heb", "hi": "hin",
    "it": "ita", "ko": "kor", "nl": "nld", "pl": "pol", "pt": "por", "ro": "ron", "ru": "rus", "th": "tha",
    "tr": "tur", "uk": "ukr", "vi": "vie", "zh": "zho-CN", "cs": "ces", "ja": "jpn",
}  # fmt: skip

LANGUAGES = tuple(_FILES)
# Every file has the same sentence on the same line, so only a split by line keeps the parts apart.
LINES = {"train": slice(0, 1600), "dev": slice(1600, 1800), "test": slice(1800, None)}


def read(data: Path, languages: set[str], split: str) -> dict[str, list[str]]:
    """Each language's lines. A language outside `LANGUAGES` goes by its code in NTREX's file names."""
    texts = {
        language: read_lines(data / "ntrex", f"**/newstest2019-*.{_FILES.get(language, language)}.txt")
        for language in sorted(languages)
    }
    same_length("NTREX", *texts.values())
    return {language: lines[LINES[split]] for language, lines in texts.items()}
