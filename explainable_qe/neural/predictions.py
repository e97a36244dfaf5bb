"""A network's logits as one Estimate for each pair."""

from torch import Tensor

from explainable_qe.core.records import Estimate, Floats, Levels
from explainable_qe.neural.network import Output
from explainable_qe.neural.subwords import Layout


def scores(output: Output) -> list[float]:
    return (100 * output.quality.double().sigmoid()).tolist()


def per_pair(values: Tensor, sizes: list[int]) -> list[Floats]:
    return [part.numpy() for part in values.cpu().split(sizes)]


def tagged(output: Output, layout: Layout) -> list[Estimate]:
    tags = output.tags
    assert tags, "a regressor has no tagging heads"
    errors, major = (
        zip(*(per_pair(level.sigmoid(), sizes) for level, sizes in zip(logits, layout.sizes, strict=True)), strict=True)
        for logits in (tags.errors, tags.major)
    )
    return [
        Estimate(score, Levels(*pair_errors), Levels(*pair_major))
        for score, pair_errors, pair_major in zip(scores(output), errors, major, strict=True)
    ]
