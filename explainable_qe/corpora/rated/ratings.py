"""Raters' error spans, and the labels that follow from them."""

from dataclasses import dataclass, replace

import numpy as np

from explainable_qe.annotation.marks import PENALTIES
from explainable_qe.corpora.examples import Example, constant_labels, quality_from_penalty
from explainable_qe.records import Chunk, Pair, Text

_PUNCTUATION_PENALTY = 0.1


@dataclass(frozen=True)
class Rating:
    """One rater's error. `words` are the source's for an omission, and otherwise the translation's."""

    rater: str
    in_source: bool
    words: range
    major: bool
    is_punctuation: bool = False
    category: str | None = None

    @property
    def penalty(self) -> float:
        if self.major:
            return PENALTIES["major"]
        return _PUNCTUATION_PENALTY if self.is_punctuation else PENALTIES["minor"]


@dataclass(frozen=True)
class Rated:
    pair: Pair
    languages: str
    raters: int
    ratings: tuple[Rating, ...]

    def example(self, chunk: Chunk | None = None) -> Example:
        """Each word's label is the share of raters who marked it. The sentence's is the mean of their penalties."""
        chunk = chunk or Chunk((0, len(self.pair.source)), (0, len(self.pair.translation)))
        errors, major = constant_labels(self.pair, 0), constant_labels(self.pair, 0)
        for labels, marks in ((errors, self.ratings), (major, [mark for mark in self.ratings if mark.major])):
            for _, in_source, word in {(mark.rater, mark.in_source, word) for mark in marks for word in mark.words}:
                (labels.source if in_source else labels.words)[word] += 1 / self.raters
        errors, major = chunk.select(errors), chunk.select(major)
        for labels in (errors, major):
            if errors.source.any():  # raters do not say where an omission belongs
                labels.gaps[:] = np.nan
            if errors.words.any():  # nor which source words a mistranslation came from
                labels.source[labels.source == 0] = np.nan
        inside = [mark for mark in self.ratings if mark.words.start in range(*chunk[not mark.in_source])]
        penalty = sum(mark.penalty for mark in inside) / self.raters
        categories = tuple(
            (word - chunk.translation[0], mark.category)
            for mark in inside
            if mark.category and not mark.in_source
            for word in mark.words
            if word < chunk.translation[1]
        )
        quality = quality_from_penalty(penalty)
        return Example(chunk.of(self.pair), self.languages, errors, major, quality, categories=categories)

    def whole(self) -> Example:
        """For evaluation: the sentence label is the segment's MQM score."""
        penalty, majors = sum(mark.penalty for mark in self.ratings), sum(mark.major for mark in self.ratings)
        return replace(self.example(), da=-penalty / self.raters, majors=majors / self.raters)


def rated_words(text: Text, start: int, end: int) -> range:
    words = text.overlapping(start, end)
    place = min(words.start, len(text) - 1)  # a mark on no word still belongs to the sentence that it is in
    return words or range(place, place)
