"""WMT's MQM ratings: professionals' error spans, with severities, on strong modern systems."""

from collections import defaultdict
from pathlib import Path

from explainable_qe.corpora.files import THREE_ONE_ONE, read_table, split_by_name
from explainable_qe.corpora.rated.ratings import Rated, Rating, rated_words
from explainable_qe.records import ADDITION, GRAMMAR, MISTRANSLATION, SPELLING, UNTRANSLATED, Pair, Text
from explainable_qe.text.words import split_words

PAIRS = ("en-de", "zh-en")
_NOT_ERRORS = ("Source issue", "Source error", "Accuracy/Creative Reinterpretation")
_CATEGORIES = {
    **{name: name for name in (MISTRANSLATION, ADDITION, UNTRANSLATED, GRAMMAR, SPELLING)},
    "Accuracy/Gender Mismatch": MISTRANSLATION,
    "Accuracy/Source language fragment": UNTRANSLATED,
    "Terminology/Inappropriate for context": MISTRANSLATION,
}


def read(data: Path, languages: str, split: str) -> list[Rated]:
    """TED talks are all "train". Of every five WMT 2023 documents by name, three are, one is "dev" and one "test"."""
    code = languages.replace("-", "")
    rows = read_table(data / "mqm", f"**/sxs_mqm_generalMT2023_{code}.3ratingsPerSegment.tsv")
    splits = split_by_name((row["doc"] for row in rows), THREE_ONE_ONE)
    rows = [row for row in rows if splits[row["doc"]] == split]
    if split == "train":
        rows += read_table(data / "mqm", f"**/mqm_ted_{code}.tsv")

    segments = defaultdict(list)
    for row in rows:
        if row["severity"] != "HOTW-test":  # attention checks, on text that was tampered with
            segments[row["system"], row["doc"], row.get("globalSegId") or row["seg_id"]].append(row)
    return [_rate(rows, languages) for rows in segments.values()]


def _rate(rows: list[dict[str, str]], languages: str) -> Rated:
    pair = Pair(*(split_words(_unmarked(rows[0][column])) for column in ("source", "target")))
    marks = []
    for row in rows:
        severity = row["severity"].lower()
        if severity in ("major", "minor") and row["category"] not in _NOT_ERRORS:
            in_source = "<v>" not in row["target"]
            words = (
                _marked_words(row["source"], pair.source)
                if in_source
                else _marked_words(row["target"], pair.translation)
            )
            kind = row["category"] == "Fluency/Punctuation", _CATEGORIES.get(row["category"])
            marks.append(Rating(row["rater"], in_source, words, severity == "major", *kind))
    return Rated(pair, languages, len({row["rater"] for row in rows}), tuple(marks))


def _unmarked(text: str) -> str:
    return text.replace("<v>", "").replace("</v>", "")


def _marked_words(marked: str, text: Text) -> range:
    return rated_words(text, marked.find("<v>"), marked.find("</v>") - len("<v>"))
