"""From probabilities to the errors that we show."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from explainable_qe.core.ensemble import Marking
from explainable_qe.core.gaps import expected_gaps
from explainable_qe.core.records import Bools, Check, Floats, Levels, Offsets, Pair, Side, Span, Text

_RULE_DOUBT = 0.1
GAP_REACH = 2


def covered(text: Text, start: int, end: int) -> Bools:
    """Which words overlap the characters from `start` to `end`."""
    words = np.array(text.words, dtype=int).reshape(-1, 2)
    return (words[:, 0] < end) & (words[:, 1] > start)


def overrule(pair: Pair, values: Levels[Floats], checks: Sequence[Check]) -> Levels[Floats]:
    """A rule that marks a word removes nine tenths of the doubt about it, and keeps the models' order among them."""
    ruled = {"translation": np.zeros(len(pair.translation), bool), "source": np.zeros(len(pair.source), bool)}
    for place in (place for check in checks for place in check.places if place.severity):
        ruled[place.side] |= covered(getattr(pair, place.side), place.start, place.end)
    words, source = (
        np.where(ruled[side], 1 - _RULE_DOUBT * (1 - level), level)
        for side, level in (("translation", values.words), ("source", values.source))
    )
    return Levels(words, values.gaps, source)


def choose_marks(
    pair: Pair, errors: Levels[Floats], major: Levels[Floats], links: Sequence[Offsets], marking: Marking
) -> tuple[Levels[Bools], Levels[Bools]]:
    """Which places are marked, and which of those as major."""
    grave = Levels(*(level >= least for level, least in zip(major, marking.major, strict=True)))
    words, gaps, source = (
        (level >= least) | is_major for level, least, is_major in zip(errors, marking.minor, grave, strict=True)
    )
    # Show each error once: beside a marked word, its source word and its gaps would only say it again.
    for source_word, word in links:
        source[source_word] &= not words[word]
    beside_mark = np.append(words, False) | np.append(False, words)
    gaps &= ~beside_mark

    # Models are surer that words were left out than of where they belong, so each such run gets its likeliest gap.
    expected = expected_gaps(pair, links)
    for first, last in _runs(source):
        places = [expected[word] for word in range(first, last) if word in expected]
        if 2 * len(places) >= last - first:
            near = slice(max(places[0] - GAP_REACH, 0), places[0] + GAP_REACH + 1)
            if not beside_mark[near].any():
                gap = near.start + int(np.argmax(errors.gaps[near]))
                gaps[gap] = True
                grave.gaps[gap] |= grave.source[first:last].any()
    return Levels(words, gaps, source), grave


def make_spans(pair: Pair, errors: Levels[Floats], marked: Levels[Bools], grave: Levels[Bools]) -> tuple[Span, ...]:
    """Neighbouring marked words make one span, as severe and as confident as its worst word."""

    def span(side: Side, level: int, first: int, last: int, start: int, end: int) -> Span:
        confidence = round(float(errors[level][first:last].max()), 6)
        text = getattr(pair, side).raw[start:end]
        return Span(side, start, end, text, "major" if grave[level][first:last].any() else "minor", confidence)

    source, translation = pair
    spans = [
        span("translation", 0, i, j, translation.words[i][0], translation.words[j - 1][1])
        for i, j in _runs(marked.words)
    ]
    spans += [
        span("translation", 1, gap, gap + 1, *[translation.gap_offset(gap)] * 2) for gap in np.flatnonzero(marked.gaps)
    ]
    spans.sort(key=lambda each: (each.start, each.end))
    return (
        *spans,
        *(span("source", 2, i, j, source.words[i][0], source.words[j - 1][1]) for i, j in _runs(marked.source)),
    )


def _runs(marked: Bools) -> Iterator[Offsets]:
    first = 0
    for is_marked, run in groupby(marked.tolist()):
        last = first + len(list(run))
        if is_marked:
            yield first, last
        first = last
