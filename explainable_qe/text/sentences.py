"""Finding where the sentences of two long texts correspond."""

from bisect import bisect_left
from collections.abc import Callable
from itertools import pairwise

import numpy as np
import sentencex

from explainable_qe.records import Floats, Offsets, Pair, Text
from explainable_qe.text.words import is_lexical, weighted_length

_RUN_ON_WORDS = 60
_FRAGMENT_WORDS, _UNSPACED_FRAGMENT_WORDS, _MOST_FRAGMENTS = 3, 20, 32
_MOST_UNITS = 400  # bounds the search; beyond it, sentences go in groups
_SENTENCE_BEADS = ((1, 1), (1, 2), (2, 1), (2, 2), (1, 3), (3, 1), (1, 4), (4, 1))
_SKIP_COST, _MERGE_COST, _LENGTH_COST = 0.3, 0.06, 0.15
_FRAGMENT_WEIGHT = 0.2  # fragments match less well than sentences, and should be skipped no more readily


def pair_sentences(pair: Pair, embed: Callable[[list[Text]], Floats]) -> list[Offsets]:
    """Places where both sides can be cut, in words, from (0, 0) to their ends."""
    bounds = [_sentence_bounds(text) for text in pair]
    if max(map(len, bounds)) == 2:
        return [(0, 0), (len(pair.source), len(pair.translation))]

    # Mean sentence lengths give the languages' ratio even when much of one text is missing.
    means = [weighted_length(text.raw) / (len(edges) - 1) for text, edges in zip(pair, bounds, strict=True)]
    ratio, beads = means[0] / means[1], {bead: sum(bead) / 2 for bead in _SENTENCE_BEADS}
    loose = int(ratio < 1)
    if means[loose] > 2 * means[1 - loose] and max(np.diff(bounds[loose])) > _RUN_ON_WORDS:
        # This side does not mark its sentences, as in Thai or a transcript. Let the other's gather its fragments.
        bounds[loose], ratio = _fragment_bounds(pair[loose]), 1.0
        beads = {(1, count) if loose else (count, 1): _FRAGMENT_WEIGHT for count in range(1, _MOST_FRAGMENTS)}

    bounds = [[*edges[: -1 : len(edges) // _MOST_UNITS + 1], edges[-1]] for edges in bounds]
    units = [[text.part(*span) for span in pairwise(edges)] for text, edges in zip(pair, bounds, strict=True)]
    return [(bounds[0][i], bounds[1][j]) for i, j in _best_path(_costs(units, embed, beads, ratio), *map(len, units))]


def count_sentences(text: Text) -> int:
    return len(_sentence_bounds(text)) - 1


def _space_before(text: Text, word: int) -> str:
    return text.raw[text.words[word - 1][1] : text.words[word][0]]


def _sentence_bounds(text: Text) -> list[int]:
    """A line break ends a sentence only where the text runs on, as in a list: otherwise it may be mere wrapping."""
    starts = [start for start, _ in text.words]
    found = {bisect_left(starts, each["start_index"]) for each in sentencex.get_sentence_boundaries("en", text.raw)}
    found |= {0, len(text)}
    for first, last in pairwise(sorted(found)):
        if last - first > _RUN_ON_WORDS:
            found |= {word for word in range(first + 1, last) if "\n" in _space_before(text, word)}
    return sorted(found)


def _fragment_bounds(text: Text) -> list[int]:
    """Every few words, and wherever punctuation, or a space in a script that has few, hints at a boundary."""
    has_few_spaces = text.raw.count(" ") < len(text) / 2
    bounds, longest = [0], _UNSPACED_FRAGMENT_WORDS if has_few_spaces else _FRAGMENT_WORDS
    for word in range(1, len(text)):
        hinted = bool(_space_before(text, word)) if has_few_spaces else not is_lexical(text.tokens[word - 1])
        if is_lexical(text.tokens[word]) and (hinted or word - bounds[-1] >= longest):
            bounds.append(word)
    return [*bounds, len(text)]


def _costs(
    units: list[list[Text]], embed: Callable[[list[Text]], Floats], beads: dict[Offsets, float], ratio: float
) -> dict[Offsets, list[list[float]]]:
    """For each bead, a run of units on each side with its weight in sentences, its cost at each place."""
    vectors = [np.cumsum(np.insert(embed(side), 0, 0, axis=0), axis=0, dtype=float) for side in units]
    lengths = [np.cumsum([0] + [weighted_length(unit.raw) for unit in side]) for side in units]
    costs = {}
    for bead, sentences in beads.items():
        sums = [side[count:] - side[:-count] for side, count in zip(vectors, bead, strict=True)]
        sizes = [np.log(side[count:] - side[:-count]) for side, count in zip(lengths, bead, strict=True)]
        source, translation = (side / (np.linalg.norm(side, axis=1, keepdims=True) + 1e-9) for side in sums)
        mismatch = np.abs(sizes[0][:, None] - sizes[1][None, :] - np.log(ratio))
        distance = 1 - source @ translation.T + _LENGTH_COST * mismatch
        costs[bead] = (distance * sentences + 2 * _MERGE_COST * max(sentences - 1, 0)).tolist()
    return costs


def _best_path(costs: dict[Offsets, list[list[float]]], sources: int, translations: int) -> list[Offsets]:
    best: dict[Offsets, tuple[float, Offsets]] = {(0, 0): (0.0, (0, 0))}
    for i in range(sources + 1):
        for j in range(not i, translations + 1):
            steps = [(cost[i - n][j - m], (i - n, j - m)) for (n, m), cost in costs.items() if n <= i and m <= j]
            steps += [(_SKIP_COST, before) for before in ((i - 1, j), (i, j - 1)) if before in best]
            best[i, j] = min((best[before][0] + cost, before) for cost, before in steps)
    path = [(sources, translations)]
    while path[-1] != (0, 0):
        path.append(best[path[-1]][1])
    return path[::-1]
