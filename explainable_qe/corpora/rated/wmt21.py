"""WMT 2021's MQM ratings of news sentences, as the WMT 2023 quality estimation task gave them. All are "train"."""

from collections import defaultdict
from pathlib import Path

from explainable_qe.corpora.files import read_lines
from explainable_qe.corpora.rated.ratings import Rated, Rating, rated_words
from explainable_qe.records import Pair
from explainable_qe.text.words import is_lexical, split_words

PAIRS = ("en-de", "zh-en")


def read(data: Path, languages: str, split: str) -> list[Rated]:
    if split != "train":
        return []
    readings = defaultdict(list)
    for line in read_lines(data / "wmt-qe-2023", "task_2", f"2021_{languages}_processed.tsv"):
        source, translation, *spans = line.split("\t")[4:]
        readings[source, translation].append(list(zip(*(column.split() for column in spans), strict=True)))
    return [_rate(Pair(*map(split_words, texts)), spans, languages) for texts, spans in readings.items()]


def _rate(pair: Pair, readings: list[list[tuple[str, ...]]], languages: str) -> Rated:
    ratings = []
    for rater, spans in enumerate(readings):
        for start, end, severity in (span for span in spans if span[2] in ("minor", "major", "critical")):
            words = rated_words(pair.translation, int(start), int(end))
            is_punctuation = bool(words) and not any(is_lexical(pair.translation.tokens[word]) for word in words)
            ratings.append(Rating(str(rater), False, words, severity != "minor", is_punctuation))
    return Rated(pair, languages, len(readings), tuple(ratings))
