"""A labelled pair, whatever corpus it came from."""

import math
import random
from dataclasses import dataclass

import numpy as np

from explainable_qe.core.records import Floats, Levels, Pair

CLEAN_QUALITY = 95.0
PENALTIES = {"major": 5.0, "minor": 1.0}


@dataclass(frozen=True, eq=False)
class Example:
    """A label that the corpus does not have is NaN, and teaches nothing."""

    pair: Pair
    languages: str  # as in "ro-en"
    errors: Levels[Floats]
    major: Levels[Floats]
    quality: float = math.nan  # 0 to 100, comparable across language pairs
    da: float = math.nan  # the sentence label that the corpus's shared task correlates with
    hter: float = math.nan
    missing: tuple[tuple[int, str], ...] = ()  # gaps, with the text that belongs in them
    post_edit: str = ""
    rank: int = 0  # among the variants of one seed, 0 is the best


Group = list[Example]
"""Examples that share a batch, so that they can be ranked against each other."""


def filled(pair: Pair, value: float) -> Levels[Floats]:
    return Levels(*(np.full(size, value, dtype=np.float32) for size in pair.sizes))


def sample(examples: list[Example], rows: int | None, chance: random.Random) -> list[Example]:
    """At most `rows` of them. Taking all keeps their order."""
    return chance.sample(examples, rows) if rows and rows < len(examples) else examples


def quality_from_penalty(penalty: float) -> float:
    """MQM penalty points on the direct-assessment scale: one minor error gives 84, and one major error 51."""
    return CLEAN_QUALITY * math.exp(-penalty / 8)
