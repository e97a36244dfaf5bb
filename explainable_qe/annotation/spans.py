"""From probabilities to the errors that we show."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from explainable_qe.annotation.gaps import expected_gaps
from explainable_qe.records import Bools, Check, Floats, Levels, Offsets, Pair, Severity, Side, Span, Text
from explainable_qe.utils.settings import Settings

_RULE_DOUBT = 0.1
_GAP_REACH = 2


class Marking(Settings):
    """A place is marked from `minor` up on its chance of an error, and from `major` up on that of a major one."""

    minor: Levels[float]
    major: Levels[float]


def apply_thresholds(values: Levels[Floats], thresholds: Levels[float]) -> Levels[Bools]:
    return Levels(*(level >= least for level, least in zip(values, thresholds, strict=True)))


def overrule(pair: Pair, values: Levels[Floats], checks: Sequence[Check]) -> Levels[Floats]:
    """A rule that marks a word removes nine tenths of the doubt about it, and keeps the models' order among them."""
    ruled = {"translation": np.zeros(len(pair.translation), bool), "source": np.zeros(len(pair.source), bool)}
    for place in (place for check in checks for place in check.places if place.severity):
        ruled[place.side][getattr(pair, place.side).overlapping(place.start, place.end)] = True
    words, source = (
        np.where(ruled[side], 1 - _RULE_DOUBT * (1 - level), level)
        for side, level in (("translation", values.words), ("source", values.source))
    )
    return Levels(words, values.gaps, source)


def find_spans(
    pair: Pair, errors: Levels[Floats], major: Levels[Floats], links: Sequence[Offsets], marking: Marking
) -> tuple[Span, ...]:
    """Neighbouring marked words make one span, as severe and as confident as its worst word."""
    likely, grave = apply_thresholds(errors, marking.minor), apply_thresholds(major, marking.major)
    words, gaps, source = (is_likely | is_major for is_likely, is_major in zip(likely, grave, strict=True))
    # Show each error once: beside a marked word, its source word and its gaps would only say it again.
    for source_word, word in links:
        source[source_word] &= not words[word]
    beside_mark = np.append(words, False) | np.append(False, words)

    # A run of marked source words with no counterpart was mistranslated, if a marked word stands near its place, or
    # else left out. Models are surer of that than of where it belongs, so it gets the likeliest gap there.
    omissions: dict[int, list[int]] = {gap: [] for gap in np.flatnonzero(gaps & ~beside_mark).tolist()}
    mistranslated: dict[int, list[int]] = defaultdict(list)
    expected = expected_gaps(pair, links)
    for run in _runs(source):
        places = [expected[word] for word in run if word in expected]
        if 2 * len(places) >= len(run):
            near = range(max(places[0] - _GAP_REACH, 0), min(places[0] + _GAP_REACH + 1, len(gaps)))
            if marked := [gap for gap in near if beside_mark[gap]]:
                gap = min(marked, key=lambda gap: abs(gap - places[0]))
                mistranslated[gap if gap < len(words) and words[gap] else gap - 1].extend(run)
            else:
                omissions.setdefault(near[int(np.argmax(errors.gaps[near]))], []).extend(run)

    def of_words(side: Side, run: range, probabilities: Floats, is_major: Bools) -> Span:
        text: Text = getattr(pair, side)
        start, end = text.words[run[0]][0], text.words[run[-1]][1]
        severity: Severity = "major" if is_major[run].any() else "minor"
        tied = tuple(each for word in run for each in mistranslated[word]) if side == "translation" else ()
        return Span(
            side, start, end, text.raw[start:end], severity, round(float(probabilities[run].max()), 6), run, tied
        )

    def of_gap(gap: int, left_out: list[int]) -> Span:
        at, confidence = pair.translation.gap_offset(gap), float(errors.source[left_out].max(initial=errors.gaps[gap]))
        severity: Severity = "major" if grave.gaps[gap] or grave.source[left_out].any() else "minor"
        return Span("translation", at, at, "", severity, round(confidence, 6), range(gap, gap + 1), tuple(left_out))

    spans = [of_words("translation", run, errors.words, grave.words) for run in _runs(words)]
    spans += [of_gap(*omission) for omission in omissions.items()]
    spans.sort(key=lambda span: (span.start, span.end))
    return (*spans, *(of_words("source", run, errors.source, grave.source) for run in _runs(source)))


def level_of(span: Span) -> int:
    """Which of the three Levels a span's places count in."""
    return Levels._fields.index("source" if span.side == "source" else "gaps" if span.is_omission else "words")


def _runs(marked: Bools) -> Iterator[range]:
    first = 0
    for is_marked, run in groupby(marked.tolist()):
        last = first + len(list(run))
        if is_marked:
            yield range(first, last)
        first = last
