"""Everyday text, written and labelled by a language model: a source, a natural translation, and one with an error.

`triples/` is for training. `everyday/` holds a dev and a test set, which were written without sight of it and also have
rows with no error. In a translation, [[right|wrong]] gives both versions. In a source, [[...]] is the counterpart.
"""

import csv
import re
from pathlib import Path
from typing import Any, NamedTuple

from explainable_qe.corpora.contrastive.contrast import Contrast
from explainable_qe.corpora.examples import Example, sound
from explainable_qe.records import ADDITION, GRAMMAR, MISTRANSLATION, OMISSION, SPELLING, UNTRANSLATED, Offsets, Pair
from explainable_qe.text.words import split_words

_HERE = Path(__file__).parent
_BRACKETS = re.compile(r"\[\[(.*?)\]\]")
_CATEGORIES = {
    "omission": OMISSION,
    "addition": ADDITION,
    "untranslated": UNTRANSLATED,
    "grammar": GRAMMAR,
    "formality": GRAMMAR,
    "typo": SPELLING,
}


class Everyday(NamedTuple):
    sound: list[Example]  # their sources are not those of the contrasts
    contrasts: list[Contrast]


def read(split: str) -> Everyday:
    """A split: "train", "dev" or "test"."""
    paths = sorted(_HERE.glob("triples/*.tsv")) if split == "train" else [_HERE / f"everyday/{split}.tsv"]
    rows: list[dict[str, Any]] = []
    for path in paths:
        with path.open(encoding="utf-8", newline="") as file:
            rows += csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
    return Everyday(
        [
            sound(Pair(split_words(row["source"]), split_words(row["translation"])), row["pair"])
            for row in rows
            if row["severity"] == "none"
        ],
        [_contrast(row) for row in rows if row["severity"] != "none"],
    )


def _contrast(row: dict[str, Any]) -> Contrast:
    (source, counterparts), (right, _), (wrong, places) = (
        _choose(row["source"], 0),
        _choose(row["translation"], 0),
        _choose(row["translation"], 1),
    )
    return Contrast(
        Pair(split_words(source), split_words(right)),
        Pair(split_words(source), split_words(wrong)),
        row["pair"],
        places,
        row["kind"],
        _CATEGORIES.get(row["kind"], MISTRANSLATION),
        row["severity"],
        counterparts,
        tuple(both.split("|")[0].strip() for both in _BRACKETS.findall(row["translation"])),
    )


def _choose(marked: str, version: int) -> tuple[str, tuple[Offsets, ...]]:
    """One version of the text, with no space left over where it has nothing, and the places of its brackets."""
    parts = _BRACKETS.split(marked)
    text, places = parts[0], []
    for both, following in zip(parts[1::2], parts[2::2], strict=True):
        chosen = both.split("|")[version]
        if not chosen and following[:1] in ("", " ", ",", "."):
            text = text.rstrip(" ")
        places.append((len(text), len(text + chosen)))
        text += chosen + (following if text or chosen else following.lstrip(" "))
    return text, tuple(places)
