"""LIME for a whole segment, which the regressor reads as chunks of plain text."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from explainable_qe.explanation.lime.explainer import Step
from explainable_qe.records import Chunk, Floats, Levels, Pair
from explainable_qe.text.chunks import join_levels
from explainable_qe.text.markup.variants import Variant


def explain_variants(
    explain: Callable[[Pair], Iterator[Step]], pair: Pair, variants: Sequence[tuple[Variant, list[Chunk]]]
) -> Iterator[Step]:
    """Values for the words of `pair` as given, from explaining each different chunk once.

    As in the verdict, a word in several variants takes its highest value, and text with nothing on the other side is
    all wrong.
    """
    parts = [[chunk.of(variant.pair) for chunk in chunks] for variant, chunks in variants]
    values = {
        part: Levels[Floats](*(np.full(size, float(not all(part))) for size in part.sizes))
        for each in parts
        for part in each
    }
    scored = [part for part in values if all(part)]
    for finished, part in enumerate(scored):
        for step in explain(part):
            values[part] = values[part]._replace(words=step.words, source=step.source)
            spread = [
                variant.spread(join_levels([values[one] for one in each]), pair)
                for (variant, _), each in zip(variants, parts, strict=True)
            ]
            words, _, source = (np.max(level, axis=0) for level in zip(*spread, strict=True))
            yield Step(words, source, (finished + step.done) / len(scored))
