"""Words that are spelled much like a given one: its other endings, and what a typing slip may have come from."""

import unicodedata
from bisect import bisect_left
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA, Postfix, Prefix

from explainable_qe.explanation.dictionary.word_lists import common_words

LISTED_WORDS = 200_000
_LONGEST_ENDING = 3
_SHORTEST_STEM = 2
_LONG_WORD = 8  # letters, from which two slips are allowed for


class Relatives:
    """Of one language. Words go in and come out in lower case, with ss for ß."""

    def __init__(self, name: str) -> None:
        self.ranks = {word: rank for rank, word in enumerate(common_words(name, LISTED_WORDS))}
        self._sorted = sorted(self.ranks)

    def rank(self, word: str) -> int:
        """Its place among the commonest words, or the last place."""
        return self.ranks.get(_key(word), LISTED_WORDS)

    def inflections(self, word: str, count: int, like: str = "") -> list[str]:
        """Words with the same stem. Those that end as `like` does come first, and then the nearest and commonest."""
        word, like = _key(word), _key(like)
        stem = word[: max(len(word) - _LONGEST_ENDING, _SHORTEST_STEM)]
        stem = stem if len(word) > _SHORTEST_STEM else word[:1]
        kin = self._sorted[bisect_left(self._sorted, stem) : bisect_left(self._sorted, stem + chr(0x10FFFF))]

        def cost(other: str) -> float:
            shared = Prefix.similarity(word, other)
            changed = max(len(word), len(other)) - shared
            return changed - min(Postfix.similarity(other, like), 2) + self.ranks[other].bit_length() / 3

        near = (other for other in kin if other != word and abs(len(other) - len(word)) <= _LONGEST_ENDING)
        return sorted(near, key=cost)[:count]

    def respellings(self, word: str, count: int) -> list[str]:
        """The commonest words that one slip would turn into this one, or two in a long word."""
        word = _key(word)
        most = 1 + (len(word) >= _LONG_WORD)
        found = process.extract(word, self._sorted, scorer=OSA.distance, score_cutoff=most, limit=None)
        ranked = sorted((slips, self.ranks[other], other) for other, slips, _ in found if slips)
        return [other for _, _, other in ranked[:count]]


@lru_cache(maxsize=2)
def relatives_in(name: str) -> Relatives:
    return Relatives(name)


def _key(word: str) -> str:
    return unicodedata.normalize("NFC", word.lower().replace("ß", "ss"))
