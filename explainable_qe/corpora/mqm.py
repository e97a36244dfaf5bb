"""WMT's MQM ratings: professionals' error spans, with severities, on strong modern systems."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from explainable_qe.annotation.marks import PENALTIES
from explainable_qe.corpora.examples import Example, constant_labels, quality_from_penalty
from explainable_qe.corpora.files import read_table
from explainable_qe.records import Chunk, Pair, Text
from explainable_qe.text.words import split_words

PAIRS = ("en-de", "zh-en")
_DOCUMENT_SPLITS = ("train", "train", "train", "dev", "test")
_NOT_ERRORS = ("Source issue", "Source error", "Accuracy/Creative Reinterpretation")
_PUNCTUATION_PENALTY = 0.1


@dataclass(frozen=True)
class Rating:
    """One rater's error. `words` are the source's for an omission, and otherwise the translation's."""

    rater: str
    in_source: bool
    words: range
    major: bool
    penalty: float


@dataclass(frozen=True)
class Rated:
    pair: Pair
    languages: str
    raters: int
    marks: tuple[Rating, ...]

    def example(self, chunk: Chunk | None = None) -> Example:
        """Each word's label is the share of raters who marked it. The sentence's is the mean of their penalties."""
        chunk = chunk or Chunk((0, len(self.pair.source)), (0, len(self.pair.translation)))
        errors, major = constant_labels(self.pair, 0), constant_labels(self.pair, 0)
        for labels, marks in ((errors, self.marks), (major, [mark for mark in self.marks if mark.major])):
            for _, in_source, word in {(mark.rater, mark.in_source, word) for mark in marks for word in mark.words}:
                (labels.source if in_source else labels.words)[word] += 1 / self.raters
        errors, major = chunk.select(errors), chunk.select(major)
        for labels in (errors, major):
            if errors.source.any():  # raters do not say where an omission belongs
                labels.gaps[:] = np.nan
            if errors.words.any():  # nor which source words a mistranslation came from
                labels.source[labels.source == 0] = np.nan
        inside = [mark for mark in self.marks if mark.words.start in range(*chunk[not mark.in_source])]
        penalty = sum(mark.penalty for mark in inside) / self.raters
        return Example(chunk.of(self.pair), self.languages, errors, major, quality_from_penalty(penalty))

    def whole(self) -> Example:
        """For evaluation: the sentence label is the segment's MQM score."""
        penalty, majors = sum(mark.penalty for mark in self.marks), sum(mark.major for mark in self.marks)
        return replace(self.example(), da=-penalty / self.raters, majors=majors / self.raters)


def read(data: Path, languages: str, split: str) -> list[Rated]:
    """TED talks are all "train". Of every five WMT 2023 documents by name, three are, one is "dev" and one "test"."""
    code = languages.replace("-", "")
    rows = read_table(data / "mqm", f"**/sxs_mqm_generalMT2023_{code}.3ratingsPerSegment.tsv")
    splits = {name: _DOCUMENT_SPLITS[index % 5] for index, name in enumerate(sorted({row["doc"] for row in rows}))}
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
        if severity in PENALTIES and row["category"] not in _NOT_ERRORS:
            in_source = "<v>" not in row["target"]
            words = (
                _marked_words(row["source"], pair.source)
                if in_source
                else _marked_words(row["target"], pair.translation)
            )
            slight = severity == "minor" and row["category"] == "Fluency/Punctuation"
            penalty = _PUNCTUATION_PENALTY if slight else PENALTIES[severity]
            marks.append(Rating(row["rater"], in_source, words, severity == "major", penalty))
    return Rated(pair, languages, len({row["rater"] for row in rows}), tuple(marks))


def _unmarked(text: str) -> str:
    return text.replace("<v>", "").replace("</v>", "")


def _marked_words(marked: str, text: Text) -> range:
    start, end = marked.find("<v>"), marked.find("</v>") - len("<v>")
    words = text.overlapping(start, end)
    place = min(words.start, len(text) - 1)  # a mark on no word still belongs to the sentence that it is in
    return words or range(place, place)
