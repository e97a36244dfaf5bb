"""Looking words up: a cheap search for a shortlist, and then the whole model to rank it."""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from explainable_qe.explanation.dictionary.embedder import Embedder, Phrase
from explainable_qe.explanation.dictionary.word_lists import WordIndex, load_index
from explainable_qe.modeling.encoders.base import Encoder
from explainable_qe.modeling.settings import LABSE
from explainable_qe.text.frequencies import list_name
from explainable_qe.utils.scheduler import InferenceScheduler

COMMON_WORDS = 30_000
_OPEN_INDEXES = 4
_QUERIES_AT_ONCE = 128


class Translation(NamedTuple):
    word: str
    similarity: float  # the cosine of LaBSE's embeddings of the two, each alone: about .9 for a true translation
    nearness: float  # the cosine that put it on the shortlist, which takes in the context: about .3 for a true one


class Dictionary:
    """Safe to share between threads."""

    def __init__(self, encoder: Encoder, scheduler: InferenceScheduler) -> None:
        self.embedder = Embedder(encoder, scheduler)
        self._indexes: dict[tuple[str, int], WordIndex] = {}
        self._lock = threading.Lock()

    @classmethod
    def of(cls, aligner: Encoder, scheduler: InferenceScheduler) -> "Dictionary | None":
        """None for any aligner but LaBSE, since the thresholds on its cosines hold for no other."""
        return cls(aligner, scheduler) if aligner.settings == LABSE else None

    def look_up(
        self,
        phrases: Sequence[Phrase],
        language: str,
        count: int,
        least_nearness: float = 0.0,
        words: int = COMMON_WORDS,
    ) -> list[list[Translation]]:
        """Each phrase's likeliest one-word translations, best first.

        Args:
            phrases: Words of any language, with or without their context.
            language: The language to translate into. One with no word list gives no translations.
            count: The most translations for a phrase. The time grows with it.
            least_nearness: Words that are less near than this are left out, and take no time.
            words: How many of the language's commonest words to search.
        """
        name = list_name(language)
        if not (name and phrases):
            return [[] for _ in phrases]
        index, shortlists = self._index(name, words), []
        for states in self.embedder.in_context(phrases).split(_QUERIES_AT_ONCE):
            for cosines, rows in zip(*(each.tolist() for each in index.nearest(states, count)), strict=True):
                near = zip(rows, cosines, strict=True)
                shortlists.append({index.words[row]: cosine for row, cosine in near if cosine >= least_nearness})
        pairs = [(phrase.text, word) for phrase, words in zip(phrases, shortlists, strict=True) for word in words]
        similarities = iter(self.similarities(pairs))
        found = [[Translation(word, next(similarities), near) for word, near in each.items()] for each in shortlists]
        return [sorted(each, key=lambda translation: -translation.similarity) for each in found]

    def similarities(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """How alike in meaning each two texts are, each alone, as a cosine."""
        return _cosines(self.embedder.alone([text for pair in pairs for text in pair])) if pairs else []

    def similarities_in_context(self, pairs: Sequence[tuple[Phrase, Phrase]]) -> list[float]:
        """How alike in meaning each two phrases are where they stand, as a cosine."""
        unique = {phrase: row for row, phrase in enumerate(dict.fromkeys(each for pair in pairs for each in pair))}
        if not unique:
            return []
        return _cosines(self.embedder.in_context(list(unique))[[unique[each] for pair in pairs for each in pair]])

    def _index(self, name: str, words: int) -> WordIndex:
        with self._lock, torch.no_grad():
            index = self._indexes.pop((name, words), None) or load_index(name, words, self.embedder)
            self._indexes = dict([*self._indexes.items(), ((name, words), index)][-_OPEN_INDEXES:])
            return index


def _cosines(vectors: Tensor) -> list[float]:
    """Between each even row and the next."""
    return functional.cosine_similarity(vectors[::2], vectors[1::2]).tolist()
