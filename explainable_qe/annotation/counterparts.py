"""Which words of one side stand for those of the other."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from functools import cached_property

from explainable_qe.annotation.gaps import expected_gaps
from explainable_qe.records import Floats, Location, Offsets, Pair, Side, Text
from explainable_qe.text.words import is_lexical, weighted_length

REACH = 2  # words: how far from its expected place a word's counterpart may stand
_CONTENT_LENGTH = 4  # shorter words are mostly articles and the like, which often have no counterpart
_NEARLY_AS_LIKELY = 0.6


def is_content(word: str) -> bool:
    return weighted_length(word) >= _CONTENT_LENGTH


class Links:
    """A word alignment, read from either side."""

    def __init__(self, pair: Pair, links: Sequence[Offsets]) -> None:
        self.pair, self._links = pair, links
        self.sources, self.targets = defaultdict[int, list[int]](list), defaultdict[int, list[int]](list)
        for source_word, word in links:
            self.sources[word].append(source_word)
            self.targets[source_word].append(word)

    @cached_property
    def expected(self) -> dict[int, int]:
        """For each source word with no link, the gap where it would belong."""
        gaps = expected_gaps(self.pair, self._links)
        return {word: gap for word, gap in gaps.items() if not self.pair.source.is_markup(word)}

    @cached_property
    def _expected_at(self) -> dict[int, list[int]]:
        words = defaultdict(list)
        for word, gap in self.expected.items():
            words[gap].append(word)
        return words

    def unlinked_near(self, words: Sequence[int]) -> set[int]:
        """The unlinked source words that words of the translation could stand for. A wrong word is seldom linked."""
        near = {each for gap in range(words[0] - 1, words[-1] + REACH) for each in self._expected_at.get(gap, ())}
        for neighbour in (*range(words[0] - REACH, words[0]), *range(words[-1] + 1, words[-1] + REACH + 1)):
            for source in self.sources.get(neighbour, ()):
                near.update(each for each in range(source - REACH, source + REACH + 1) if each in self.expected)
        return near

    def likeliest_counterpart(self, words: Sequence[int], errors: Floats, taken: Container[int]) -> list[int]:
        """Of the unlinked words near by, the one most likely to be mistranslated, and neighbours that are nearly so."""
        tokens, near = self.pair.source.tokens, {word for word in self.unlinked_near(words) if word not in taken}
        content = [word for word in sorted(near) if is_content(tokens[word])]
        if not content:
            return []
        best = max(content, key=lambda word: errors[word])
        return [
            word
            for word in (best - 1, best, best + 1)
            if word in near and errors[word] >= _NEARLY_AS_LIKELY * errors[best] and (word == best or errors[word])
        ]


def main_place(pair: Pair, side: Side, words: Iterable[int]) -> Location | None:
    """The longest stretch of `words`, allowing for a few others among them, without punctuation or tags at its ends."""
    text: Text = getattr(pair, side)
    ordered = sorted(set(words))
    ordered = [word for word in ordered if is_lexical(text.readable[word])] or ordered
    stretches: list[list[int]] = []
    for word in ordered:
        if not stretches or word - stretches[-1][-1] > REACH + 1:
            stretches.append([])
        stretches[-1].append(word)
    best = max(stretches, key=lambda stretch: sum(len(text.tokens[word]) for word in stretch), default=None)
    return Location.of_words(pair, side, range(best[0], best[-1] + 1)) if best else None
