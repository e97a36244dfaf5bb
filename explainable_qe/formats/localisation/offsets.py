"""Carrying places in a text over to an edit of it."""

from itertools import accumulate

import regex
from rapidfuzz.distance import Levenshtein

_PIECE = regex.compile(r"(?s)[\p{Han}\p{Hiragana}\p{Katakana}]|\w+|.")


def borders_after_edit(runs: list[str], edit: str) -> list[tuple[int, int]]:
    """For each border between two runs, its first and last possible offset in `edit`. None is inside a word.

    Args:
        runs: The old text, in stretches.
        edit: The new text. The two offsets differ where it has new words at a border.
    """
    old, new = [piece for run in runs for piece in _PIECE.findall(run)], _PIECE.findall(edit)
    old_starts, new_starts = ([0, *accumulate(map(len, pieces))] for pieces in (old, new))
    first, last = dict[int, int](), dict[int, int]()
    for _, start, end, new_start, new_end in Levenshtein.opcodes(old, new).as_list():
        for index in range(start, end + 1):
            moved = min(new_start + index - start, new_end)
            first.setdefault(old_starts[index], new_starts[moved])
            last[old_starts[index]] = new_starts[new_end if index == end else moved]
    return [(first.get(border, 0), last.get(border, 0)) for border in accumulate(map(len, runs[:-1]))]
