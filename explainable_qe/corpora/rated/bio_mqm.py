"""Bio-MQM: experts' error spans, with severities and categories, on translations of medical abstracts."""

import json
from collections import defaultdict
from functools import lru_cache
from pathlib import Path, PurePath
from typing import Any

from explainable_qe.corpora.files import THREE_ONE_ONE, read_texts, split_by_name
from explainable_qe.corpora.rated.ratings import Rated, Rating, rated_words
from explainable_qe.records import ADDITION, GRAMMAR, MISTRANSLATION, SPELLING, UNTRANSLATED, Pair
from explainable_qe.text.words import split_words

PAIRS = ("de-en", "en-de", "en-es", "en-eu", "en-fr", "en-pt", "en-ru", "en-zh", "fr-en", "it-en", "pt-en", "zh-en")
_CATEGORIES = {
    "Mistranslation": MISTRANSLATION,
    "Wrong_term": MISTRANSLATION,
    "Addition": ADDITION,
    "Untranslated": UNTRANSLATED,
    "Grammar": GRAMMAR,
    "Spelling": SPELLING,
}


@lru_cache(maxsize=1)  # one archive holds every direction
def _files(data: Path) -> dict[str, str]:
    return read_texts(data / "bio-mqm", "data", "*2*/*.json")


def read(data: Path, languages: str, split: str) -> list[Rated]:
    """Of every five documents of a direction, by name, three are "train", one is "dev" and one "test"."""
    folder = languages.replace("-", "2")
    rows = [
        row for path, text in _files(data).items() if PurePath(path).parent.name == folder for row in json.loads(text)
    ]
    splits, segments = split_by_name((row["DOC_ID"] for row in rows), THREE_ONE_ONE), defaultdict(list)
    for row in rows:
        if splits[row["DOC_ID"]] == split:
            segments[row["source"], row["target"]].append(row)
    rated = (_rate(Pair(*map(split_words, texts)), rows, languages) for texts, rows in segments.items())
    return [each for each in rated if all(each.pair)]


def _rate(pair: Pair, rows: list[dict[str, Any]], languages: str) -> Rated:
    """Each row is one reading, also where two systems wrote the same."""
    ratings = [
        Rating(
            str(rater),
            in_source,
            rated_words(pair[not in_source], error["startIndex"], error["endIndex"] + 1),
            error["severity"] != "Minor",
            error["error_subcategory"] == "Punctuation",
            _CATEGORIES.get(error["error_subcategory"]),
        )
        for rater, row in enumerate(rows)
        for in_source, errors in ((True, row["source_errors"]), (False, row["target_errors"]))
        for error in errors
        if error["severity"] != "Neutral" and error["error_category"] != "Source"
    ]
    return Rated(pair, languages, len(rows), tuple(ratings))
