"""Eval4NLP 2021: sentence scores with the words that explain them."""

from pathlib import Path

import numpy as np

from explainable_qe.corpora.examples import Example, constant_labels
from explainable_qe.corpora.files import parse_tags, read_lines, same_length
from explainable_qe.records import Pair
from explainable_qe.text.words import split_words

PAIRS = {"dev": ("et-en", "ro-en"), "test": ("et-en", "ro-en", "de-zh", "ru-de")}


def read(data: Path, languages: str, split: str) -> list[Example]:
    folder = data / "eval4nlp/data" / ("test21" if split == "test" else split)
    columns = [read_lines(folder, languages, f"*.{suffix}") for suffix in ("src", "mt", "da", "src-tags", "tgt-tags")]
    same_length(f"Eval4NLP {languages} {split}", *columns)
    examples = []
    for row, (source, translation, da, source_tags, tags) in enumerate(zip(*columns, strict=True), 1):
        where = f"Eval4NLP {languages} {split}, row {row}"
        pair = Pair(split_words(source, pretokenized=True), split_words(translation, pretokenized=True))
        unknown = constant_labels(pair, np.nan)
        errors = unknown._replace(
            words=parse_tags(tags, len(pair.translation), where),
            source=parse_tags(source_tags, len(pair.source), where),
        )
        examples.append(Example(pair, languages, errors, unknown, quality=float(da), da=float(da)))
    return examples
