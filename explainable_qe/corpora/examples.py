"""A labelled pair, whatever corpus it came from."""

import math
import random
from dataclasses import dataclass
from typing import Any

import numpy as np

from explainable_qe.annotation.marks import PENALTIES
from explainable_qe.records import Floats, Levels, Pair, Severity, T, Text
from explainable_qe.text.edits import Edits, word_edits

CLEAN_QUALITY = 95.0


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
    majors: float = math.nan  # how many major errors a rater found, on average
    missing: tuple[tuple[int, str], ...] = ()  # gaps, with the text that belongs in them
    post_edit: Text | None = None
    rank: int = 0  # among the variants of one seed, 0 is the best
    categories: tuple[tuple[int, str], ...] = ()  # wrong words of the translation, with their MQM category
    entailment: Floats | None = None  # an unadapted entailment model's three logits in each direction
    imitate: bool = False  # a sound pair to learn translation from


Group = list[Example]
"""Examples that share a batch, so that they can be ranked against each other."""


def constant_labels(pair: Pair, value: float) -> Levels[Floats]:
    return Levels(*(np.full(size, value, dtype=np.float32) for size in pair.sizes))


def unlabelled(pair: Pair, languages: str, **labels: Any) -> Example:
    """One with no labels on its words or gaps."""
    return Example(pair, languages, constant_labels(pair, np.nan), constant_labels(pair, np.nan), **labels)


def sound(pair: Pair, languages: str) -> Example:
    return Example(pair, languages, constant_labels(pair, 0), constant_labels(pair, 0), CLEAN_QUALITY)


def with_one_error(pair: Pair, languages: str, errors: Levels[Floats], severity: Severity, category: str) -> Example:
    """A major error also costs the share of the sentence that it covers."""
    wrong = max(np.nansum(level) / len(level) for level in (errors.words, errors.source))
    quality = quality_from_penalty(PENALTIES[severity]) * (1 - float(wrong) if severity == "major" else 1)
    major = errors if severity == "major" else Levels(*(level * 0 for level in errors))
    categories = tuple((word, category) for word in np.flatnonzero(errors.words == 1).tolist())
    return Example(pair, languages, errors, major, quality, rank=1, categories=categories)


def missing_text(edits: Edits, post_edit: Text) -> tuple[tuple[int, str], ...]:
    return tuple((gap, post_edit.part(words[0], words[-1] + 1).raw) for gap, words in enumerate(edits.missing) if words)


def from_post_edit(pair: Pair, languages: str, post_edit: Text) -> Example:
    """Tags by MLQE-PE's rule. The edit rate, counted without shifts, takes its share off a clean sentence's quality."""
    edits, unknown = word_edits(pair.translation.tokens, post_edit.tokens), constant_labels(pair, np.nan)
    words, gaps = np.array(edits.wrong, np.float32), np.array([len(gap) for gap in edits.missing], np.float32)
    hter = min(float(words.sum() + gaps.sum()) / max(len(post_edit), 1), 1.0)
    return Example(
        pair,
        languages,
        unknown._replace(words=words, gaps=gaps.clip(max=1)),
        unknown,
        quality=CLEAN_QUALITY * (1 - hter),
        hter=hter,
        missing=missing_text(edits, post_edit),
        post_edit=post_edit,
    )


def sample(examples: list[T], rows: int | None, rng: random.Random) -> list[T]:
    """At most `rows` of them. Taking all keeps their order."""
    return rng.sample(examples, rows) if rows and rows < len(examples) else examples


def quality_from_penalty(penalty: float) -> float:
    """MQM penalty points on the direct-assessment scale: one minor error gives 84, and one major error 51."""
    return CLEAN_QUALITY * math.exp(-penalty / 8)
