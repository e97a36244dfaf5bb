"""What could stand in a slot, and the evidence for each candidate."""

from collections.abc import Sequence
from typing import NamedTuple

import regex

from explainable_qe.explanation.dictionary.embedder import Phrase
from explainable_qe.explanation.dictionary.lookup import Dictionary
from explainable_qe.explanation.dictionary.word_lists import spell
from explainable_qe.explanation.fixing.language_model import LanguageModel
from explainable_qe.explanation.fixing.relatives import relatives_in
from explainable_qe.explanation.fixing.slots import Slot
from explainable_qe.records import SPELLING
from explainable_qe.text.frequencies import list_name

_DICTIONARY_WORDS = 80_000
_SHORTLIST, _INFLECTED, _FINALISTS = 24, 3, 10
_INFLECTIONS, _RESPELLINGS = 5, 4
_TYPICAL_RANK = 5000  # for a language with no word list
_ELISION = regex.compile(r"\p{L}{1,4}['’](?=\p{L}{3})")  # as in l'eau, which counts as one word
_VOWEL = regex.compile(r"[aeiouyhàâéèêîôœ]", regex.I)


class Candidate(NamedTuple):
    text: str
    fluency: float  # its log probability in the slot, by the language model
    rank: int  # among the language's commonest words
    similarity: float = 0.0  # to the counterpart, each alone
    in_context: float = 0.0  # and each where it stands


class CandidateFinder:
    def __init__(self, language_model: LanguageModel, dictionary: Dictionary) -> None:
        self.language_model, self.dictionary = language_model, dictionary

    def candidates(self, slot: Slot, language: str) -> list[Candidate]:
        """The slot's own words are among them, so that they can be weighed against the others."""
        name = list_name(language)
        texts = [*(self._relatives(slot, name) if name else ()), *self.language_model.guesses(slot)]
        source, here = Phrase.at(slot.pair.source, slot.counterpart), Phrase.at(slot.pair.translation, slot.words)

        def similarities(texts: list[str]) -> list[float]:
            return self.dictionary.similarities([(source.text, text) for text in texts])

        if slot.is_about_meaning:
            texts = _dressed(
                slot, [*(self._translations(slot, source, language, name) if name else ()), source.text, *texts]
            )
            texts = [
                text for _, text in sorted(zip(similarities(texts), texts, strict=True), reverse=True)[:_FINALISTS]
            ]
        else:
            texts = _dressed(slot, texts)
        texts = list(dict.fromkeys(filter(None, [slot.text, *texts])))
        fluency = self.language_model.fluency(slot, texts)
        ranks = [relatives_in(name).rank(_ELISION.sub("", text, 1)) if name else _TYPICAL_RANK for text in texts]
        if not slot.is_about_meaning:
            return list(map(Candidate, texts, fluency, ranks))
        in_context = self.dictionary.similarities_in_context([(source, here._replace(text=text)) for text in texts])
        return list(map(Candidate, texts, fluency, ranks, similarities(texts), in_context))

    def _translations(self, slot: Slot, source: Phrase, language: str, name: str) -> list[str]:
        [found] = self.dictionary.look_up([source], language, _SHORTLIST, words=_DICTIONARY_WORDS)
        words, inflections = [each.word for each in found], relatives_in(name).inflections
        forms = [form for word in words[:_INFLECTED] for form in inflections(word, _INFLECTIONS, slot.text)]
        return words + spell(forms, name, self.dictionary.embedder)

    def _relatives(self, slot: Slot, name: str) -> list[str]:
        if len(slot.words) != 1:
            return []
        word, relatives = _ELISION.sub("", slot.text, 1), relatives_in(name)
        words = relatives.respellings(word, _RESPELLINGS)
        words += [] if slot.category == SPELLING else relatives.inflections(word, 2 * _INFLECTIONS)
        return spell(words, name, self.dictionary.embedder)


def _dressed(slot: Slot, words: Sequence[str]) -> list[str]:
    """The words with the capitals and the elided article of those that they replace."""
    old = slot.text
    article = match[0] if (match := _ELISION.match(old)) else ""
    old = old.removeprefix(article)

    def dress(word: str) -> str:
        if len(old) > 3 and old.isupper():
            word = word.upper()
        elif old.istitle() or (not old and not slot.words.start):
            word = word[0].upper() + word[1:]
        elif old.islower() and word.istitle():
            word = word.lower()
        return article + word if _VOWEL.match(word) and not _ELISION.match(word) else word

    return list(dict.fromkeys(dress(word) for word in words if word))
