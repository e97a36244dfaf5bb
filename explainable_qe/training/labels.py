"""An example's labels at the places that a model tags: words, or subwords."""

from typing import NamedTuple

import numpy as np

from explainable_qe.corpora.examples import Example
from explainable_qe.modeling.subword_labels import Tagging, heuristic, outer_gaps
from explainable_qe.modeling.tokenization import Tokenizer
from explainable_qe.records import Floats, Levels
from explainable_qe.text.edits import edit_script
from explainable_qe.text.words import split_words


class Labels(NamedTuple):
    errors: Levels[Floats]
    major: Levels[Floats]
    counts: dict[int, int]  # for BAD gaps where it is known, how many subwords they lack


def labels_of(example: Example, tokenizer: Tokenizer, subwords: str) -> Labels:
    counts = {gap: len(tokenizer.split(split_words(text, pretokenized=True)).ids) for gap, text in example.missing}
    if subwords == "pooled":
        return Labels(example.errors, example.major, counts)

    text, naive = tokenizer.split(example.pair.translation), None
    outer = outer_gaps(text.ranges, len(text.ids)).tolist()
    counts = {outer[gap]: count for gap, count in counts.items()}
    if example.post_edit:
        edits = edit_script(text.ids, tokenizer.split(example.post_edit).ids)
        naive = np.array(edits.wrong, np.float32), np.array([bool(gap) for gap in edits.missing], np.float32)
        counts = {gap: len(subwords) for gap, subwords in enumerate(edits.missing) if subwords} | counts
    errors: Tagging = naive if naive and subwords == "naive" else heuristic(example.errors[:2], text, naive)
    return Labels(
        Levels(*errors, example.errors.source),
        Levels(*heuristic(example.major[:2], text), example.major.source),
        {gap: count for gap, count in counts.items() if errors[1][gap] == 1},
    )
