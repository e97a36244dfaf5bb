"""Which MQM category marked words of a translation belong to."""

import numpy as np

from explainable_qe.records import (
    ADDITION,
    AWKWARD,
    GRAMMAR,
    MARKUP,
    MISTRANSLATION,
    OTHER,
    PUNCTUATION,
    SPELLING,
    TERMINOLOGY,
    UNTRANSLATED,
    WORD_CATEGORIES,
    Floats,
)
from explainable_qe.text.words import is_lexical

_NAMES = {
    GRAMMAR: "grammar error",
    SPELLING: "spelling error",
    PUNCTUATION: "punctuation error",
    MARKUP: "markup error",
    TERMINOLOGY: "terminology error",
    AWKWARD: "awkward style",
    OTHER: "error",
}
_SHORTEST_COPY = 3


def category_name(category: str) -> str:
    """A category as a sentence has it, such as "omission"."""
    return _NAMES.get(category) or category.rpartition("/")[2].lower() or _NAMES[OTHER]


def error_title(severity: str, category: str) -> str:
    """Such as "Major omission"."""
    return f"{severity.capitalize()} {category_name(category)}"


def categorise(words: list[str], source_words: set[str], has_counterpart: bool, learned: Floats | None) -> str:
    """The category of one error's words.

    Args:
        words: The marked words.
        source_words: Every word of the source, in lower case.
        has_counterpart: Whether any source words stand for them.
        learned: A model's probability of each of WORD_CATEGORIES, if it has any.
    """
    lexical = [word for word in words if is_lexical(word)]
    if not lexical:
        return PUNCTUATION
    copied = [word for word in lexical if word.isalpha() and word.lower() in source_words]
    is_copy = 2 * len(copied) > len(lexical) and len("".join(copied)) >= _SHORTEST_COPY
    if learned is None:
        return UNTRANSLATED if is_copy else MISTRANSLATION if has_counterpart else ADDITION
    possible = np.array([bool(copied) or category != UNTRANSLATED for category in WORD_CATEGORIES])
    return WORD_CATEGORIES[int(np.argmax(learned * possible))]
