"""Cutting a long pair into aligned chunks of about a sentence, and putting their results together again.

Models learn from sentences, so they judge a paragraph best one sentence at a time, even one that fits their window.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from explainable_qe.records import ADDITION, WORD_CATEGORIES, Chunk, Estimate, Floats, Levels, Pair, Text
from explainable_qe.text.sentences import count_sentences, pair_sentences

_WHOLE_WORDS = 40  # a pair with no more words than this on each side is read whole,
_WHOLE_SENTENCES = 2  # unless each side has more sentences than this
_JOINED_WORDS = 100
_PARAGRAPH = 6  # chunks. In a longer text, the odds of each major error are discounted
_MOST_LOST = 0.5  # the share of a text's score that one chunk can take


def cut(pair: Pair, embed: Callable[[list[Text]], Floats], fits: Callable[[Pair], bool]) -> list[Chunk]:
    """Chunks that cover both sides in order. `embed` gives each text a vector; those of joined texts must add up."""
    chunks = [Chunk((0, len(pair.source)), (0, len(pair.translation)))]
    if all(pair) and (
        max(map(len, pair)) > _WHOLE_WORDS or all(count_sentences(text) > _WHOLE_SENTENCES for text in pair)
    ):
        path = pair_sentences(pair, embed)
        chunks = _absorb_orphans([Chunk((i, k), (j, m)) for (i, j), (k, m) in pairwise(path)])
    return [part for chunk in chunks for part in _halve(chunk, pair, fits)]


def _absorb_orphans(chunks: list[Chunk]) -> list[Chunk]:
    """A sentence with no counterpart joins its neighbour while that stays short, so the models have the last word."""
    joined = chunks[:1]
    for chunk in chunks[1:]:
        both = Chunk(*((before[0], after[1]) for before, after in zip(joined[-1], chunk, strict=True)))
        has_orphan = any(first == last for first, last in (*joined[-1], *chunk))
        if has_orphan and all(last - first <= _JOINED_WORDS for first, last in both):
            joined[-1] = both
        else:
            joined.append(chunk)
    return joined


def _halve(chunk: Chunk, pair: Pair, fits: Callable[[Pair], bool]) -> Iterator[Chunk]:
    """A sentence that is too long for the window is cut in proportion."""
    (i, k), (j, m) = chunk
    if i == k or j == m or fits(chunk.of(pair)):
        yield chunk
        return
    middle = (i + k + 1) // 2, (j + m) // 2
    yield from _halve(Chunk((i, middle[0]), (j, middle[1])), pair, fits)
    yield from _halve(Chunk((middle[0], k), (middle[1], m)), pair, fits)


def join_levels(parts: Sequence[Levels[Floats]]) -> Levels[Floats]:
    """The gap between two chunks belongs to both, and takes the higher value."""
    words = np.concatenate([part.words for part in parts])
    gaps, start = np.zeros(len(words) + 1, dtype=words.dtype), 0
    for part in parts:
        window = gaps[start : start + len(part.gaps)]
        np.maximum(window, part.gaps, out=window)
        start += len(part.words)
    return Levels(words, gaps, np.concatenate([part.source for part in parts]))


def _join_categories(estimates: Sequence[Estimate]) -> Floats | None:
    """No model reads a chunk that has no source. All its words are additions."""
    if all(each.categories is None for each in estimates):
        return None
    added = np.equal(WORD_CATEGORIES, ADDITION).astype(float)
    return np.concatenate(
        [
            np.tile(added, (len(each.errors.words), 1)) if each.categories is None else each.categories
            for each in estimates
        ]
    )


def _join_scores(estimates: Sequence[Estimate]) -> float:
    """The chunks' mean, weighted by their words, and then lowered towards each chunk that has a major error.

    A long text has more places for a false alarm, so the longer it is, the surer an error must be to count in full.
    """
    scores = np.array([each.score for each in estimates])
    mean = float(np.average(scores, weights=[len(each.errors.words) + len(each.errors.source) for each in estimates]))
    worst = np.array([np.concatenate(each.major).max() if each.major else 0 for each in estimates])
    odds = worst / (1 - worst + 1e-6) * min(_PARAGRAPH / len(estimates), 1) ** 2
    lost = (1 - scores / (mean or 1)).clip(0, _MOST_LOST)
    return mean * float(np.prod(1 - lost * odds**2 / (1 + odds**2)))


def join(estimates: Sequence[Estimate]) -> Estimate:
    if len(estimates) == 1:
        return estimates[0]
    majors = [each.major for each in estimates if each.major]
    return replace(
        estimates[0],
        score=_join_scores(estimates),
        errors=join_levels([each.errors for each in estimates]),
        major=join_levels(majors) if len(majors) == len(estimates) else None,
        categories=_join_categories(estimates),
        explainer=next((each.explainer for each in estimates if each.explainer), None),
    )
