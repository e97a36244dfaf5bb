"""One change to one side of a sound pair, and the labels that follow from it.

Changing the source matters as much as changing the translation: it leaves the translation perfectly fluent, so a
model can find the error only by comparing the two.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from explainable_qe.corpora.examples import Example, constant_labels, sound, with_one_error
from explainable_qe.records import ADDITION, MISTRANSLATION, OMISSION, Floats, Offsets, Pair, Severity
from explainable_qe.text.words import is_lexical, splice

SOURCE, TRANSLATION = 0, 1


@dataclass(frozen=True)
class Seed:
    """A sound pair with its word alignment."""

    pair: Pair
    languages: tuple[str, str]
    links: Sequence[Offsets]

    @property
    def english(self) -> int | None:
        """The side that is in English."""
        return self.languages.index("en") if "en" in self.languages else None

    def counterparts(self, side: int, first: int, last: int) -> list[int]:
        """The words of the other side that are linked to a range of this one."""
        return sorted({link[1 - side] for link in self.links if first <= link[side] < last})

    def example(self) -> Example:
        return sound(self.pair, "-".join(self.languages))


class Change(NamedTuple):
    """`tokens` take the place of the words from `first` up to `last`."""

    side: int
    first: int
    last: int
    tokens: Sequence[str]
    severity: Severity = "major"
    category: str | None = None  # else it follows from which side gains or loses words
    is_swap: bool = False  # only the first and last word differ

    @property
    def mqm_category(self) -> str:
        if self.category or (self.tokens and self.last > self.first):
            return self.category or MISTRANSLATION
        return ADDITION if bool(self.tokens) == (self.side == TRANSLATION) else OMISSION


def apply(seed: Seed, change: Change, rank: int) -> Example | None:
    """The damaged pair, or None if the alignment cannot say where the damage shows."""
    side, first, last, tokens, severity = change[:5]
    text = seed.pair[side]
    changed = splice(text, first, last, tokens)
    if not changed.words or changed.tokens == text.tokens:
        return None
    pair = Pair(changed, seed.pair.translation) if side == SOURCE else Pair(seed.pair.source, changed)
    errors = constant_labels(pair, 0)
    here, there = (errors.source, errors.words) if side == SOURCE else (errors.words, errors.source)
    ends = [Change(side, word, word + 1, tokens[:1]) for word in (first, last - 1)]
    for part in ends if change.is_swap else [change]:
        here[part.first : part.first + len(part.tokens)] = 1
        if last > first and not _mark_counterparts(seed, part, there) and side == SOURCE:
            return None

    missing: tuple[tuple[int, str], ...] = ()
    if side == TRANSLATION and not tokens:
        errors.gaps[first] = 1
        missing = ((first, text.part(first, last).raw),)
    elif side == SOURCE and first == last:  # the translation now lacks these words, before the next word's own
        following = seed.counterparts(SOURCE, first, first + 1)
        if following:
            errors.gaps[following[0]] = 1
        else:
            errors.gaps[:] = np.nan

    example = with_one_error(pair, "-".join(seed.languages), errors, severity, change.mqm_category)
    return replace(example, missing=missing, rank=rank)


def _mark_counterparts(seed: Seed, change: Change, labels: Floats) -> bool:
    side, first, last = change[:3]
    if last - first == len(seed.pair[side]):
        labels[:] = 1
        return True
    other = seed.pair[1 - side]
    lost = [word for word in seed.counterparts(side, first, last) if is_lexical(other.tokens[word])]
    if not lost:
        return False
    kept = {link[1 - side] for link in seed.links if not first <= link[side] < last}
    # Unlinked words go with the lost ones if they lie among them. Those just outside could go either way.
    for word in range(max(lost[0] - 1, 0), min(lost[-1] + 2, len(other))):
        if word in lost:
            labels[word] = 1
        elif word not in kept and labels[word] != 1 and change.severity == "major":
            inside = lost[0] < word < lost[-1] and lost[-1] - lost[0] <= 2 * (last - first)
            labels[word] = 1 if inside else np.nan
    return True
