"""A network's logits as one Estimate for each pair."""

from collections.abc import Sequence

import numpy as np
from torch import Tensor

from explainable_qe.modeling.network import Output
from explainable_qe.modeling.subword_labels import to_word_tags
from explainable_qe.records import Estimate, Floats, Levels


def scores(output: Output) -> list[float]:
    return (100 * output.quality.cpu().double().sigmoid()).tolist()


def per_pair(values: Tensor, sizes: list[int]) -> list[Floats]:
    return np.split(values.cpu().numpy(), np.cumsum(sizes[:-1]))


def tagged(output: Output) -> list[Estimate]:
    tags, layout = output.tags, output.layout
    assert tags, "a regressor has no tagging heads"
    sizes = layout.by_subword.sizes if tags.by_subword else layout.sizes

    def by_word(logits: Levels[Tensor]) -> list[Levels[Floats]]:
        levels = (per_pair(level.sigmoid(), each) for level, each in zip(logits, sizes, strict=True))
        rows = [Levels(*row) for row in zip(*levels, strict=True)]
        if not tags.by_subword:
            return rows
        folded = (
            to_word_tags(row[:2], translation.ranges) for row, (_, translation) in zip(rows, layout.pairs, strict=True)
        )
        return [Levels(words, gaps, row.source) for (words, gaps), row in zip(folded, rows, strict=True)]

    categories: Sequence[Floats | None] = [None] * len(layout.halves)
    if tags.categories is not None:
        categories = per_pair(tags.categories.softmax(1), layout.sizes.words)
    rows = zip(scores(output), by_word(tags.errors), by_word(tags.major), categories, strict=True)
    return [Estimate(score, errors, major, categories=kinds) for score, errors, major, kinds in rows]
