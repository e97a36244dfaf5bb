"""The loops that a translation system falls into."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from explainable_qe.checks.wording import shortened
from explainable_qe.records import ADDITION, Check, Pair, Place, Text
from explainable_qe.text.words import is_lexical

_LONGEST_PHRASE = 30
_FEWEST_TIMES = 3


class _Loop(NamedTuple):
    times: int
    start: int  # of the first copy
    repeat: int  # where the second copy starts
    end: int
    size: int  # words in the phrase


def check_repetition(pair: Pair) -> Iterator[Check]:
    counts = Counter(map(str.lower, pair.translation.tokens))
    if not any(count >= _FEWEST_TIMES and is_lexical(token) for token, count in counts.items()):
        return  # as most sentences do, which saves the search
    # Grammar can put one word three times in a row.
    loops = [loop for loop in _loops(pair.translation) if loop.times >= _FEWEST_TIMES + (loop.size == 1)]
    if not loops:
        return
    allowed = max((loop.times for loop in _loops(pair.source)), default=1) + 1  # the source may repeat itself too
    loops = [loop for loop in loops if loop.times > allowed]
    if loops:
        worst = max(loops, key=lambda loop: loop.times)
        phrase = pair.translation.raw[worst.start : worst.repeat].strip()
        share = (worst.end - worst.repeat) / len(pair.translation.raw)
        places = tuple(Place("translation", loop.repeat, loop.end, "major", "") for loop in loops)
        yield Check(
            "repetition",
            f"“{shortened(phrase)}” is repeated {worst.times} times.",
            max(0.8 - share, 0.2),
            places,
            ADDITION,
        )


def _loops(text: Text) -> Iterator[_Loop]:
    """Phrases that follow themselves, whatever the case and punctuation."""
    words = [(token.lower(), span) for token, span in zip(text.tokens, text.words, strict=True) if is_lexical(token)]
    for size in range(1, min(_LONGEST_PHRASE, len(words) // 2) + 1):
        first = 0
        for repeats, run in groupby(word[0] == later[0] for word, later in zip(words, words[size:], strict=False)):
            length = len(list(run))
            if repeats and length >= size and not all(word.isdecimal() for word, _ in words[first : first + size]):
                times = length // size + 1
                yield _Loop(
                    times, words[first][1][0], words[first + size][1][0], words[first + times * size - 1][1][1], size
                )
            first += length
