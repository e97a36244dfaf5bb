"""Between tags on words and tags on subwords, as the JHU-Microsoft paper goes."""

import numpy as np

from explainable_qe.modeling.tokenization import Ints, Subwords
from explainable_qe.records import Floats

Tagging = tuple[Floats, Floats]
"""A value for each word or subword, and for each gap around them."""


def outer_gaps(ranges: Ints, subwords: int) -> Ints:
    """The subword gap that each word gap is."""
    return np.append(ranges[:, 0], subwords)


def to_word_tags(by_subword: Tagging, ranges: Ints) -> Tagging:
    """To words: any BAD subword or inner gap makes its word BAD."""
    subwords, gaps = by_subword
    words = [max(subwords[first:last].max(), gaps[first + 1 : last].max(initial=0)) for first, last in ranges.tolist()]
    return np.array(words, dtype=subwords.dtype), gaps[outer_gaps(ranges, len(subwords))]


def heuristic(by_word: Tagging, text: Subwords, naive: Tagging | None = None) -> Tagging:
    """To subwords, in a way that `to_word_tags` undoes. `naive` tags say where in a BAD word the error is."""
    subwords, gaps = np.zeros(len(text.ids), np.float32), np.zeros(len(text.ids) + 1, np.float32)
    for label, (first, last) in zip(by_word[0], text.ranges.tolist(), strict=True):
        inner = slice(first + 1, last)
        if naive and label == 1 and (naive[0][first:last].any() or naive[1][inner].any()):
            subwords[first:last], gaps[inner] = naive[0][first:last], naive[1][inner]
        else:
            subwords[first:last] = np.maximum(subwords[first:last], label)  # two words can share a subword
    gaps[outer_gaps(text.ranges, len(text.ids))] = by_word[1]
    return subwords, gaps
