"""Where in a translation the source words that have no counterpart would belong."""

from bisect import bisect
from collections.abc import Iterable

from explainable_qe.records import Offsets, Pair
from explainable_qe.text.words import is_lexical

_LOOK_BACK = 3


def expected_gaps(pair: Pair, links: Iterable[Offsets]) -> dict[int, int]:
    """For each unlinked source word, the gap after the counterparts of the linked words just before it.

    Looking back a few words allows for languages that order a phrase differently.
    """
    counterpart = dict(sorted(links))
    linked = sorted(counterpart)
    gaps = {}
    for word, token in enumerate(pair.source.tokens):
        if word not in counterpart and is_lexical(token):
            before = bisect(linked, word)
            gaps[word] = max(
                (counterpart[each] + 1 for each in linked[max(before - _LOOK_BACK, 0) : before]), default=0
            )
    return gaps
