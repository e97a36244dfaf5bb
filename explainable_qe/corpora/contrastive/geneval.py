"""MT-GenEval: each sentence in a feminine and a masculine version. Crossing them gives fluent errors of gender."""

from pathlib import Path, PurePath

from rapidfuzz.distance import Levenshtein

from explainable_qe.corpora.contrastive.contrast import Contrast
from explainable_qe.corpora.files import read_texts, split_lines
from explainable_qe.records import Offsets, Pair, Text
from explainable_qe.text.words import split_words

_LANGUAGES = ("ar", "de", "es", "fr", "hi", "it", "pt", "ru")
_MOST_PLACES = 4  # with more, the two translations differ in other things than gender


def read(data: Path, split: str) -> list[Contrast]:
    """Every tenth line is "dev", and the rest are "train". The source is feminine and masculine in turn."""
    texts = read_texts(data / "mt-geneval", "data", "geneval-sentences-*-dev.*")
    files = {PurePath(path).name: split_lines(text) for path, text in texts.items()}
    contrasts = []
    for language in _LANGUAGES:
        columns = (
            files[f"geneval-sentences-{gender}-dev.en_{language}.{side}"]
            for gender in ("feminine", "masculine")
            for side in ("en", language)
        )
        for line, row in enumerate(zip(*columns, strict=True)):
            if ("dev" if line % 10 == 9 else "train") != split:
                continue
            source, right, other_source, wrong = map(split_words, row if line % 2 else (*row[2:], *row[:2]))
            changes, counterparts = _differences(wrong, right), _differences(source, other_source)
            if 0 < len(changes) <= _MOST_PLACES and counterparts:
                contrasts.append(
                    Contrast(
                        Pair(source, right),
                        Pair(source, wrong),
                        f"en-{language}",
                        tuple(changes),
                        "gender",
                        counterparts=tuple(counterparts),
                        corrections=tuple(changes.values()),
                    )
                )
    return contrasts


def _differences(text: Text, other: Text) -> dict[Offsets, str]:
    """The characters of each run of words that `other` has something else for, and what it has."""
    return {
        (text.words[run.src_start][0], text.words[run.src_end - 1][1]): other.part(run.dest_start, run.dest_end).raw
        for run in Levenshtein.opcodes(text.tokens, other.tokens)
        if run.tag in ("replace", "delete")
    }
