"""What a post-edit added to a translation, by MLQE-PE's own rule."""

from collections.abc import Sequence


def missing_words(translation: Sequence[str], post_edit: Sequence[str]) -> list[list[str]]:
    """For each gap of the translation, the words that the post-edit inserts there.

    Plain Levenshtein on lower-cased words, traced from the end: the diagonal first, then an extra word, then a
    missing one. Libraries break ties another way, which would disagree with the corpus's gap tags.
    """
    ours, theirs = [word.lower() for word in translation], [word.lower() for word in post_edit]
    cost = [list(range(len(theirs) + 1))]
    for i, word in enumerate(ours):
        row = [i + 1]
        for j, other in enumerate(theirs):
            row.append(min(cost[i][j] + (word != other), cost[i][j + 1] + 1, row[j] + 1))
        cost.append(row)

    missing: list[list[str]] = [[] for _ in range(len(ours) + 1)]
    i, j = len(ours), len(theirs)
    while j:
        if i and cost[i][j] == cost[i - 1][j - 1] + (ours[i - 1] != theirs[j - 1]):
            i, j = i - 1, j - 1
        elif i and cost[i][j] == cost[i - 1][j] + 1:
            i -= 1
        else:
            j -= 1
            missing[i].insert(0, post_edit[j])
    return missing
