"""What turns a translation into its post-edit."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple


class Edits(NamedTuple):
    wrong: list[bool]  # for each word of the translation, whether it was changed or removed
    missing: list[list[int]]  # for each gap, the words of the post-edit that were inserted there
    new: list[bool]  # for each word of the post-edit, whether it was inserted or took another's place


def edit_script(ours: Sequence[Hashable], theirs: Sequence[Hashable], substitutes: bool = True) -> Edits:
    """Plain Levenshtein, traced from the end: the diagonal first, then an extra word, then a missing one.

    That is MLQE-PE's rule; libraries break ties another way. Without `substitutes` it is the Levenshtein
    Transformer's oracle, which can only delete and insert.
    """
    change = 1 if substitutes else 3
    cost = [list(range(len(theirs) + 1))]
    for i, word in enumerate(ours):
        row = [i + 1]
        for j, other in enumerate(theirs):
            row.append(min(cost[i][j] + change * (word != other), cost[i][j + 1] + 1, row[j] + 1))
        cost.append(row)

    edits = Edits([True] * len(ours), [[] for _ in range(len(ours) + 1)], [True] * len(theirs))
    i, j = len(ours), len(theirs)
    while j:
        if i and cost[i][j] == cost[i - 1][j - 1] + change * (ours[i - 1] != theirs[j - 1]):
            i, j = i - 1, j - 1
            edits.wrong[i] = edits.new[j] = ours[i] != theirs[j]
        elif i and cost[i][j] == cost[i - 1][j] + 1:
            i -= 1
        else:
            j -= 1
            edits.missing[i].insert(0, j)
    return edits


def word_edits(translation: Sequence[str], post_edit: Sequence[str]) -> Edits:
    """Words are aligned in lower case, but a change of case alone is still an edit."""
    edits = edit_script([word.lower() for word in translation], [word.lower() for word in post_edit])
    kept = ([index for index, changed in enumerate(side) if not changed] for side in (edits.wrong, edits.new))
    for ours, theirs in zip(*kept, strict=True):
        edits.wrong[ours] = edits.new[theirs] = translation[ours] != post_edit[theirs]
    return edits
