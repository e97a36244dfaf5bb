"""WMT 2024's error span annotation (ESA) of language models' translations. Nothing is fitted to it."""

import csv
import io
from collections import defaultdict
from functools import lru_cache
from pathlib import Path, PurePath
from statistics import fmean

from explainable_qe.corpora.examples import Example, unlabelled
from explainable_qe.corpora.files import read_texts, split_by_name, split_lines
from explainable_qe.records import Pair
from explainable_qe.text.words import split_words

_CODES = {"en-cs": "ces", "en-hi": "hin", "en-ja": "jpn", "en-zh": "zho"}
PAIRS = tuple(_CODES)


@lru_cache(maxsize=1)  # one archive holds every language pair
def _files(data: Path) -> tuple[list[list[str]], dict[tuple[str, str], list[str]]]:
    """The ratings, and each text file's lines by its folder and name."""
    tables = read_texts(data / "wmt24", "[dh]", "esa_generalMT2024_wave*.csv").values()
    texts = read_texts(data / "wmt24", "[dt]", "*.txt")
    return (
        [row for table in tables for row in csv.reader(io.StringIO(table)) if row[3] == "TGT" and "#" not in row[7]],
        {(PurePath(path).parent.name, PurePath(path).stem): split_lines(text) for path, text in texts.items()},
    )


def read(data: Path, languages: str, split: str) -> list[Example]:
    """Documents are "dev" and "test" in turn, by name. A segment's label is the mean of its raters' scores."""
    rows, lines = _files(data)
    splits, scores = split_by_name((row[7] for row in rows), ("dev", "test")), defaultdict(list)
    for _, system, line, _, _, target, score, document, *_ in rows:
        output = lines.get((languages, system)) or lines.get(("references", f"{languages}.{system}"))
        if target == _CODES[languages] and splits[document] == split and output:
            scores[lines["sources", languages][int(line)], output[int(line)]].append(float(score))
    pairs = ((Pair(*map(split_words, texts)), fmean(each)) for texts, each in scores.items())
    return [unlabelled(pair, languages, da=score) for pair, score in pairs if all(pair)]
