"""REFreSD: English and French Wikipedia sentences, with the words in which their meanings differ."""

from pathlib import Path

import numpy as np

from explainable_qe.corpora.examples import Example, constant_labels
from explainable_qe.corpora.files import read_table
from explainable_qe.records import Pair
from explainable_qe.text.words import split_words

_ANNOTATORS = 3


def read(data: Path) -> list[Example]:
    """A word's label is the share of annotators who marked it. The sentence's is 1 if the two sides mean the same."""
    examples = []
    for row in read_table(data / "refresd", "**/REFreSD_rationale"):
        label, _, english, french, *counts = row.values()
        pair = Pair(split_words(english, pretokenized=True), split_words(french, pretokenized=True))
        source, words = (np.array(side.split(), dtype=np.float32) / _ANNOTATORS for side in counts)
        unknown = constant_labels(pair, np.nan)
        if (len(source), len(words)) == (len(pair.source), len(pair.translation)):
            errors = unknown._replace(words=words, source=source)
            examples.append(Example(pair, "en-fr", errors, unknown, da=float(label == "equivalent")))
    return examples
