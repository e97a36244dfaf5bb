"""From probabilities to the words and gaps that are marked."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import numpy as np

from explainable_qe.records import Bools, Check, Floats, Levels, Location, Pair
from explainable_qe.utils.settings import Settings

_RULE_DOUBT = 0.1


class Marking(Settings):
    """A place is marked from `minor` up on its probability of an error, and from `major` up on that of a major one."""

    minor: Levels[float]
    major: Levels[float]


def apply_thresholds(values: Levels[Floats], thresholds: Levels[float]) -> Levels[Bools]:
    return Levels(*(level >= least for level, least in zip(values, thresholds, strict=True)))


def overrule(pair: Pair, values: Levels[Floats], checks: Sequence[Check], major_only: bool = False) -> Levels[Floats]:
    """A rule that marks a word removes nine tenths of the doubt about it, and keeps the models' order among them."""
    ruled = {"translation": np.zeros(len(pair.translation), bool), "source": np.zeros(len(pair.source), bool)}
    severities = ("major",) if major_only else ("major", "minor")
    for place in (place for check in checks for place in check.places if place.severity in severities):
        ruled[place.side][getattr(pair, place.side).overlapping(place.start, place.end)] = True
    words, source = (
        np.where(ruled[side], 1 - _RULE_DOUBT * (1 - level), level)
        for side, level in (("translation", values.words), ("source", values.source))
    )
    return Levels(words, values.gaps, source)


def level_of(place: Location) -> int:
    """Which of the three Levels a place's indices count in."""
    return Levels._fields.index("source" if place.side == "source" else "gaps" if place.is_omission else "words")


def consecutive(indices: Iterable[int]) -> Iterator[range]:
    """The runs of neighbours among sorted indices."""
    for _, group in groupby(enumerate(indices), key=lambda each: each[1] - each[0]):
        run = [int(index) for _, index in group]
        yield range(run[0], run[-1] + 1)
