"""The places at which a fix for an error is tried."""

from collections.abc import Iterator
from typing import NamedTuple

from explainable_qe.records import (
    GRAMMAR,
    MISTRANSLATION,
    OMISSION,
    SPELLING,
    UNTRANSLATED,
    Assessment,
    Chunk,
    Location,
    MarkedError,
    Pair,
)
from explainable_qe.text.words import is_lexical

_LONGEST = 3  # words that one word may replace, or stand for
_WORDS_TRIED = 2
_GAP_REACH = 2


class Slot(NamedTuple):
    """Words of a chunk's translation to replace. An empty range is the gap at its start."""

    pair: Pair
    words: range
    counterpart: range  # the source words that it should translate, if they are known
    category: str

    @property
    def text(self) -> str:
        return self.pair.translation.part(self.words.start, self.words.stop).raw

    @property
    def is_about_meaning(self) -> bool:
        return bool(self.counterpart) and self.category not in (GRAMMAR, SPELLING)


def slots_of(assessment: Assessment, error: MarkedError, place: Location, chunk: Chunk) -> Iterator[Slot]:
    """The slots for one marked place of an error, which lies in `chunk`. They count words from the chunk's start."""
    pair, (first, last), (source_first, source_last) = chunk.of(assessment.pair), chunk.translation, chunk.source
    there = [word for word in (error.source.places if error.source else ()) if source_first <= word < source_last]

    def slot(start: int, stop: int, sources: list[int]) -> Slot:
        is_short = sources and sources[-1] - sources[0] < _LONGEST
        counterpart = range(sources[0] - source_first, sources[-1] + 1 - source_first) if is_short else range(0)
        return Slot(pair, range(start - first, stop - first), counterpart, error.category)

    if place.is_omission:
        gap = place.places.start
        if error.category == OMISSION and len(there) <= _LONGEST:
            near = range(max(gap - _GAP_REACH, first), min(gap + _GAP_REACH, last) + 1)
            yield from (slot(each, each, there) for each in (near if there else [gap]))
    elif error.category in (MISTRANSLATION, UNTRANSLATED, GRAMMAR, SPELLING):
        text, values = assessment.pair.translation, assessment.verdict.errors
        words = [word for word in place.places if is_lexical(text.tokens[word]) and not text.is_markup(word)]
        links = [link for link in assessment.alignment if link[0] in there]
        for word in sorted(words, key=lambda word: -values.words[word])[:_WORDS_TRIED]:
            own = [source for source, target in links if target == word]
            unclaimed = [source for source in there if all(source != each for each, _ in links)]
            yield slot(word, word + 1, there if len(words) == 1 else sorted(own) or unclaimed)
        if 1 < len(place.places) <= _LONGEST and there and not any(map(text.is_markup, place.places)):
            yield slot(place.places.start, place.places.stop, there)
