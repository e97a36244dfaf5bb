"""The rewrites that are worth trying for an error."""

import math
from typing import NamedTuple

from explainable_qe.explanation.dictionary.lookup import Dictionary
from explainable_qe.explanation.fixing.candidates import CandidateFinder
from explainable_qe.explanation.fixing.language_model import LanguageModel
from explainable_qe.explanation.fixing.ranking import probabilities
from explainable_qe.explanation.fixing.relatives import relatives_in
from explainable_qe.explanation.fixing.slots import Slot, slots_of
from explainable_qe.records import (
    ADDITION,
    GRAMMAR,
    SPELLING,
    Assessment,
    Chunk,
    Location,
    MarkedError,
    Offsets,
    Pair,
    Text,
)
from explainable_qe.text.frequencies import list_name
from explainable_qe.text.rewriting import fit_in
from explainable_qe.text.words import is_lexical, splice, split_words

_LONGEST_PLACE = 5  # words: one new word will not mend more
_TRIED = 2
_SURE = 0.35  # chosen on dev, where three such words in four are the correction itself
_ARTICLE_RANK, _LONGEST_ARTICLE, _ARTICLE_GAIN = 150, 5, 3.0  # the gain is in log probability


class Change(NamedTuple):
    """`text` in place of the translation's characters from `start` to `end`, with the spacing that it needs."""

    start: int
    end: int
    text: str


Rewrite = tuple[Change, ...]


class Fixer:
    def __init__(self, language_model: LanguageModel, dictionary: Dictionary | None) -> None:
        self.language_model = language_model
        self.finder = CandidateFinder(language_model, dictionary) if dictionary else None

    def rewrites(self, assessment: Assessment, error: MarkedError, chunk: Chunk, tokenized: bool) -> list[Rewrite]:
        """The likeliest rewrites for an error whose main place lies in `chunk`, best first."""
        text, place = assessment.pair.translation, error.translation
        assert place

        def change(offsets: Offsets, words: str) -> Change:
            return Change(*fit_in(text.raw, *offsets, words, tokenized))

        def at(words: range) -> Offsets:
            first, last = chunk.translation[0] + words.start, chunk.translation[0] + words.stop
            return text.words[first][0] if words else text.gap_offset(first), text.gap_offset(last)

        if error.check:
            known = [
                Change(each.start, each.end, each.replacement)
                if each.replacement or text.raw[each.start : each.end].isspace()
                else change((each.start, each.end), "")
                for each in error.check.places
                if each.side == "translation" and each.replacement is not None
            ]
            if known:
                return [tuple(sorted(known))]
        elif error.is_swap:
            both = error.marked[:2]
            return [
                tuple(Change(*each.offsets, text.raw[other.start : other.end]) for each, other in (both, both[::-1]))
            ]
        elif _is_repeat(assessment.pair, place):
            return [(change(place.offsets, ""),)]
        elif error.severity == "minor" and error.category not in (GRAMMAR, SPELLING):
            return []  # these are often free translations, which a fix would only make literal
        elif error.category == ADDITION:
            # A wrong word often has no counterpart either, so only a trained model's word for it will do.
            is_sure = assessment.verdict.categories is not None and not error.source
            return [(_deletion(text, place, tokenized),)] if is_sure else []
        if len(place.places) > _LONGEST_PLACE:
            return []

        language = assessment.target_language
        ranked = [
            (probability, slot, words)
            for slot in slots_of(assessment, error, place, chunk)
            for words, probability in self._replacements(slot, language).items()
            if probability >= _SURE and words != slot.text
        ]
        rewrites = []
        for _, slot, words in sorted(ranked, key=lambda each: -each[0])[:_TRIED]:
            changes = [(slot.words, words), *self._agreement(slot, words, language)]
            rewrites.append(tuple(sorted(change(at(where), new) for where, new in changes)))
        return rewrites

    def _replacements(self, slot: Slot, language: str) -> dict[str, float]:
        """Texts for a slot, with their probabilities. With no dictionary, the language model decides alone."""
        if not self.finder:
            guesses = self.language_model.guesses(slot)
            return dict(zip(guesses, map(math.exp, self.language_model.fluency(slot, guesses)), strict=True))
        candidates = self.finder.candidates(slot, language)
        return dict(zip((each.text for each in candidates), probabilities(slot, candidates), strict=True))

    def _agreement(self, slot: Slot, words: str, language: str) -> list[tuple[range, str]]:
        """A new noun may need another article: a very common word like the one before it, that fits far better."""
        text, first, name = slot.pair.translation, slot.words.start, list_name(language)
        if not (self.finder and name and slot.is_about_meaning and slot.words and first):
            return []
        if relatives_in(name).rank(text.tokens[first - 1]) > _ARTICLE_RANK:
            return []
        mended = Pair(slot.pair.source, splice(text, first, slot.words.stop, split_words(words).tokens))
        before = Slot(mended, range(first - 1, first), range(0), GRAMMAR)
        old, *others = self.finder.candidates(before, language)
        better = [
            (each.fluency, each.text)
            for each in others
            if each.rank <= _ARTICLE_RANK
            and each.fluency >= old.fluency + _ARTICLE_GAIN
            and _are_forms_of_an_article(old.text, each.text)
        ]
        return [(before.words, max(better)[1])] if better else []


def _deletion(text: Text, place: Location, tokenized: bool) -> Change:
    """If it takes the text's first word, the next one gets its capital."""
    change = Change(*fit_in(text.raw, place.start, place.end, "", tokenized))
    following = text.raw[change.end : change.end + 1]
    if not place.places.start and text.raw[place.start].isupper() and following.islower():
        return Change(change.start, change.end + 1, following.upper())
    return change


def _are_forms_of_an_article(old: str, new: str) -> bool:
    """Such as den and das, or el and la."""
    longest = max(len(old), len(new))
    return longest <= 2 or (longest <= _LONGEST_ARTICLE and old[0] == new[0])


def _is_repeat(pair: Pair, place: Location) -> bool:
    """Whether the words just before or after a place are the same as its own."""
    size, first = len(place.places), place.places.start
    before, own, after = (
        [token.lower() for token in pair.translation.tokens[max(start, 0) : max(start + size, 0)]]
        for start in (first - size, first, first + size)
    )
    return not place.is_omission and any(map(is_lexical, own)) and own in (before, after)
