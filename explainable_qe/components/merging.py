"""From the models' outputs for chunks of plain text to estimates for the pair as it was given, with its markup."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from explainable_qe.components.ensemble import ModelOutputs
from explainable_qe.records import Chunk, Estimate, Floats, Levels, Offsets, Pair
from explainable_qe.text.chunks import join
from explainable_qe.text.markup.variants import Variant


class VariantOutputs(NamedTuple):
    """A chunk with an empty side has no outputs: it needs no model."""

    variant: Variant
    chunks: Sequence[tuple[Chunk, ModelOutputs | None]]


def merge_estimates(
    pair: Pair, outputs: Sequence[VariantOutputs], estimate: Callable[[ModelOutputs], Estimate]
) -> Estimate:
    """A message is as good as its worst branch, and a word that several branches share takes its highest value."""
    parts = [
        (variant, join([estimate(each) if each else _unmatched(chunk.of(variant.pair)) for chunk, each in chunks]))
        for variant, chunks in outputs
    ]
    worst = min((part for _, part in parts), key=lambda part: part.score)
    if parts[0][0].pair is pair:
        return worst

    def highest(values: list[Levels[Floats]]) -> Levels[Floats]:
        return Levels(*(np.max(level, axis=0) for level in zip(*values, strict=True)))

    categories = None if worst.categories is None else np.zeros((len(pair.translation), worst.categories.shape[1]))
    for variant, part in parts:
        if categories is not None and part.categories is not None:
            categories[list(variant.words)] = part.categories
    return replace(
        worst,
        errors=highest([variant.spread(part.errors, pair) for variant, part in parts]),
        major=worst.major and highest([variant.spread(part.major or part.errors, pair) for variant, part in parts]),
        categories=categories,
    )


def merge_links(outputs: Sequence[VariantOutputs]) -> list[Offsets]:
    links = (
        (variant.source_words[chunk.source[0] + source_word], variant.words[chunk.translation[0] + word])
        for variant, chunks in outputs
        for chunk, each in chunks
        for source_word, word in (each.links if each else ())
    )
    return list(dict.fromkeys(links))


def _unmatched(pair: Pair) -> Estimate:
    """The rule for text with nothing on the other side: the lowest score, and all of it wrong.

    Two texts of markup alone leave the models nothing to fault.
    """
    is_wrong = any(pair)
    errors = Levels[Floats](*(np.full(size, float(is_wrong)) for size in pair.sizes))
    errors.gaps[:] = is_wrong and not pair.translation.words
    return Estimate(0.0 if is_wrong else 100.0, errors, errors)
