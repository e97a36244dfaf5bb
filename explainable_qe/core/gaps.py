"""Where in a translation the source words that have no counterpart would belong."""

from bisect import bisect
from collections.abc import Iterable

from explainable_qe.core.records import Offsets, Pair
from explainable_qe.core.words import is_lexical


def expected_gaps(pair: Pair, links: Iterable[Offsets]) -> dict[int, int]:
    """For each unlinked source word, the gap after the counterpart of the nearest linked word before it."""
    counterpart = dict(sorted(links))
    linked = sorted(counterpart)
    gaps = {}
    for word, token in enumerate(pair.source.tokens):
        if word not in counterpart and is_lexical(token):
            before = bisect(linked, word)
            gaps[word] = counterpart[linked[before - 1]] + 1 if before else 0
    return gaps
