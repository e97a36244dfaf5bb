"""Translations with one wrong word, and what that word means in the source's language. A language model wrote them.

[[...]] is the wrong word in a translation, and its counterpart in a source. Nothing is chosen on these rows.
"""

import csv
from pathlib import Path
from typing import NamedTuple

from explainable_qe.records import Location, Pair, Side
from explainable_qe.text.words import split_words


class WrongWord(NamedTuple):
    pair: Pair
    languages: str
    place: Location
    counterpart: Location
    glosses: list[str]  # any of them is right


def read() -> list[WrongWord]:
    with (Path(__file__).parent / "glosses.tsv").open(encoding="utf-8", newline="") as file:
        return [_wrong_word(row) for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)]


def _wrong_word(row: dict[str, str]) -> WrongWord:
    pair = Pair(*(split_words(row[side].replace("[[", "").replace("]]", "")) for side in Pair._fields))

    def place(side: Side) -> Location:
        words = getattr(pair, side).overlapping(row[side].index("[["), row[side].index("]]") - len("[["))
        return Location.of_words(pair, side, words)

    return WrongWord(pair, row["pair"], place("translation"), place("source"), row["glosses"].split("/"))
