"""Saying in the source's language what a mistranslated word means."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from explainable_qe.annotation.reasons import glossed_reason
from explainable_qe.explanation.dictionary.embedder import Phrase
from explainable_qe.explanation.dictionary.lookup import Dictionary, Translation
from explainable_qe.records import MISTRANSLATION, Assessment, MarkedError, Pair

_LONGEST = 3  # words, on either side
_SHORTLIST, _FINALISTS = 6, 2
_REMEMBERED = 10_000
# Chosen on dev, where a gloss that passes all three is right nine times in ten.
_LEAST_NEARNESS, _LEAST_SIMILARITY, _LEAST_EVIDENCE = 0.15, 0.76, 0.93


class Query(NamedTuple):
    wrong: Phrase
    counterpart: Phrase
    language: str  # the source's


class Glosser:
    def __init__(self, dictionary: Dictionary) -> None:
        self.dictionary = dictionary
        self._known: dict[Query, str | None] = {}

    def add_glosses(self, assessments: Sequence[Assessment]) -> list[Assessment]:
        """The assessments, with a gloss in the reason of each short mistranslation that has a sure one."""
        queries = [[query_for(each.pair, error, each.source_language) for error in each.errors] for each in assessments]
        glosses = self.glosses([query for row in queries for query in row if query])

        def explained(error: MarkedError, query: Query | None) -> MarkedError:
            if query and (gloss := glosses[query]):
                return replace(error, reason=glossed_reason(query.wrong.text, gloss, query.counterpart.text))
            return error

        return [
            replace(each, errors=tuple(map(explained, each.errors, row))) if any(row) else each
            for each, row in zip(assessments, queries, strict=True)
        ]

    def glosses(self, queries: Sequence[Query]) -> dict[Query, str | None]:
        """What each wrong phrase means, or None where the dictionary is not sure."""
        known, fresh = self._known, defaultdict[str, list[Query]](list)
        for query in dict.fromkeys(queries):
            if query not in known:
                fresh[query.language].append(query)
        for language, group in fresh.items():
            known.update(zip(group, self._look_up(group, language), strict=True))
        if len(known) > _REMEMBERED:
            self._known = {}
        return {query: known[query] for query in queries}

    def _look_up(self, queries: list[Query], language: str) -> list[str | None]:
        """A finalist is put in the counterpart's place in the source, which tells a word's senses apart."""
        found = self.dictionary.look_up([query.wrong for query in queries], language, _SHORTLIST, _LEAST_NEARNESS)
        finalists = [
            sorted(each, key=_evidence, reverse=True)[:_FINALISTS]
            if each and each[0].similarity >= _LEAST_SIMILARITY
            else []
            for each in found
        ]
        pairs = [
            (query.wrong, query.counterpart._replace(text=each.word))
            for query, row in zip(queries, finalists, strict=True)
            for each in row
        ]
        in_context = iter(self.dictionary.similarities_in_context(pairs))
        return [
            _sure_gloss(query, [(_evidence(each, next(in_context)), each) for each in row])
            for query, row in zip(queries, finalists, strict=True)
        ]


def query_for(pair: Pair, error: MarkedError, language: str) -> Query | None:
    """What to look up for an error, if it is a short, major mistranslation that a model found.

    A minor one is mostly a near synonym, whose gloss would cost time and say little.
    """
    here, there = error.translation, error.source
    if error.check or (error.severity, error.category) != ("major", MISTRANSLATION) or not (here and there):
        return None
    if error.is_swap or max(len(here.places), len(there.places)) > _LONGEST:
        return None
    query = Query(Phrase.at(pair.translation, here.places), Phrase.at(pair.source, there.places), language)
    return None if any(map(str.isdigit, query.wrong.text)) else query


def _evidence(translation: Translation, in_context: float = 0.0) -> float:
    """The weights are those of a logistic regression on the training triples."""
    return 0.31 * translation.similarity + 0.65 * translation.nearness + 0.74 * in_context


def _sure_gloss(query: Query, finalists: list[tuple[float, Translation]]) -> str | None:
    if not finalists:
        return None
    evidence, best = max(finalists)
    if evidence < _LEAST_EVIDENCE or best.similarity < _LEAST_SIMILARITY:
        return None
    # A gloss says nothing if it is the word itself. If it is the source's word, the two may be false friends.
    wrong, counterpart = query.wrong.text, query.counterpart.text
    if best.word.lower() in wrong.lower().split() or any(_is_form_of(best.word, word) for word in counterpart.split()):
        return None
    return best.word


def _is_form_of(word: str, other: str) -> bool:
    """Whether two words differ by no more than an ending."""
    shared = Prefix.similarity(word.lower(), other.lower())
    return word.lower() == other.lower() or shared >= max(3, min(len(word), len(other)) - 1)
