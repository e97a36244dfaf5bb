"""Cutting a long pair into aligned pieces of about a sentence, and putting their results together again.

Models learn from sentences, so they judge a paragraph best one sentence at a time, even one that fits their window.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import sentencex

from explainable_qe.core.records import Estimate, Floats, Levels, Offsets, Pair, Text

_WHOLE_WORDS = 40  # a pair with no more words than this on each side is read whole
_JOINED_WORDS = 100
_MOST_SENTENCES = 300  # bounds the search; beyond it, sentences go in groups
_BEADS = ((1, 1), (1, 2), (2, 1), (2, 2), (1, 3), (3, 1), (1, 4), (4, 1))
_SKIP_COST, _MERGE_COST, _LENGTH_COST = 0.3, 0.06, 0.15


class Piece(NamedTuple):
    """A range of source words and the range of translation words that goes with it. One may be empty."""

    source: Offsets
    translation: Offsets

    def of(self, pair: Pair) -> Pair:
        return Pair(pair.source.part(*self.source), pair.translation.part(*self.translation))

    def select(self, values: Levels[Floats]) -> Levels[Floats]:
        first, last = self.translation
        return Levels(values.words[first:last], values.gaps[first : last + 1], values.source[slice(*self.source)])


def cut(pair: Pair, embed: Callable[[list[Text]], Floats], fits: Callable[[Pair], bool]) -> list[Piece]:
    """Pieces that cover both sides in order. `embed` gives each text a vector; those of joined texts must add up."""
    pieces = [Piece((0, len(pair.source)), (0, len(pair.translation)))]
    if max(map(len, pair)) > _WHOLE_WORDS and min(map(len, pair)) > 0:
        bounds = [_sentence_bounds(text) for text in pair]
        if max(map(len, bounds)) > 2:
            sentences = [
                [text.part(*span) for span in pairwise(edges)] for text, edges in zip(pair, bounds, strict=True)
            ]
            path = [(bounds[0][i], bounds[1][j]) for i, j in _best_path(sentences, embed)]
            pieces = _absorb_orphans([Piece((i, k), (j, m)) for (i, j), (k, m) in pairwise(path)])
    return [part for piece in pieces for part in _halve(piece, pair, fits)]


def _sentence_bounds(text: Text) -> list[int]:
    starts = [start for start, _ in text.words]
    found = {bisect_left(starts, each["start_index"]) for each in sentencex.get_sentence_boundaries("en", text.raw)}
    inner = sorted(found - {0, len(text)})
    return [0, *inner[:: len(inner) // _MOST_SENTENCES + 1], len(text)]


def _best_path(sentences: list[list[Text]], embed: Callable[[list[Text]], Floats]) -> list[Offsets]:
    """The cheapest way to pair runs of sentences, by their meaning and their share of each text's length."""
    vectors = [np.cumsum(np.insert(embed(side), 0, 0, axis=0), axis=0, dtype=float) for side in sentences]
    lengths = [np.cumsum([0] + [len(sentence.raw) for sentence in side]) for side in sentences]
    # Mean sentence lengths give the languages' ratio even when much of one text is missing.
    ratio = lengths[0][-1] / len(sentences[0]) / (lengths[1][-1] / len(sentences[1]))
    costs = {}
    for bead in _BEADS:
        sums = [side[count:] - side[:-count] for side, count in zip(vectors, bead, strict=True)]
        sizes = [np.log(side[count:] - side[:-count]) for side, count in zip(lengths, bead, strict=True)]
        source, translation = (side / np.linalg.norm(side, axis=1, keepdims=True) for side in sums)
        mismatch = np.abs(sizes[0][:, None] - sizes[1][None, :] - np.log(ratio))
        distance = (1 - source @ translation.T + _LENGTH_COST * mismatch) * sum(bead) / 2
        costs[bead] = (distance + _MERGE_COST * (sum(bead) - 2)).tolist()

    best: dict[Offsets, tuple[float, Offsets]] = {(0, 0): (0.0, (0, 0))}
    for i in range(len(sentences[0]) + 1):
        for j in range(not i, len(sentences[1]) + 1):
            steps = [(costs[n, m][i - n][j - m], (i - n, j - m)) for n, m in _BEADS if n <= i and m <= j]
            steps += [(_SKIP_COST, before) for before in ((i - 1, j), (i, j - 1)) if before in best]
            best[i, j] = min((best[before][0] + cost, before) for cost, before in steps)
    path = [(len(sentences[0]), len(sentences[1]))]
    while path[-1] != (0, 0):
        path.append(best[path[-1]][1])
    return path[::-1]


def _absorb_orphans(pieces: list[Piece]) -> list[Piece]:
    """A sentence with no counterpart joins its neighbour while that stays short, so the models have the last word."""
    joined = pieces[:1]
    for piece in pieces[1:]:
        both = Piece(*((before[0], after[1]) for before, after in zip(joined[-1], piece, strict=True)))
        has_orphan = any(first == last for first, last in (*joined[-1], *piece))
        if has_orphan and all(last - first <= _JOINED_WORDS for first, last in both):
            joined[-1] = both
        else:
            joined.append(piece)
    return joined


def _halve(piece: Piece, pair: Pair, fits: Callable[[Pair], bool]) -> Iterator[Piece]:
    """A sentence that is too long for the window is cut in proportion."""
    (i, k), (j, m) = piece
    if i == k or j == m or fits(piece.of(pair)):
        yield piece
        return
    middle = (i + k + 1) // 2, (j + m) // 2
    yield from _halve(Piece((i, middle[0]), (j, middle[1])), pair, fits)
    yield from _halve(Piece((middle[0], k), (middle[1], m)), pair, fits)


def join_levels(parts: Sequence[Levels[Floats]]) -> Levels[Floats]:
    """The gap between two pieces belongs to both, and takes the higher value."""
    words = np.concatenate([part.words for part in parts])
    gaps, start = np.zeros(len(words) + 1, dtype=words.dtype), 0
    for part in parts:
        window = gaps[start : start + len(part.gaps)]
        np.maximum(window, part.gaps, out=window)
        start += len(part.words)
    return Levels(words, gaps, np.concatenate([part.source for part in parts]))


def join(estimates: Sequence[Estimate]) -> Estimate:
    """The score is the pieces' mean, weighted by their words, so length alone does not move it."""
    if len(estimates) == 1:
        return estimates[0]
    weights = [len(each.errors.words) + len(each.errors.source) for each in estimates]
    majors = [each.major for each in estimates if each.major]
    return replace(
        estimates[0],
        score=float(np.average([each.score for each in estimates], weights=weights)),
        errors=join_levels([each.errors for each in estimates]),
        major=join_levels(majors) if len(majors) == len(estimates) else None,
        explainer=next((each.explainer for each in estimates if each.explainer), None),
    )
