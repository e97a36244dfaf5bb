"""From words to subwords, and the layout of a batch of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from explainable_qe.records import Levels, Offsets, Pair, Text
from explainable_qe.text.words import respell

Ints = NDArray[np.int64]


class Subwords(NamedTuple):
    """A text's subword ids, and for each word the range of them that it overlaps.

    Ranges are never empty, and two words can share a subword in scripts without spaces.
    """

    ids: list[int]
    ranges: Ints  # [words, 2]


Sides = tuple[Subwords, Subwords]


def by_subword(ids: list[int]) -> Subwords:
    """Each subword as a word of its own."""
    return Subwords(ids, np.arange(len(ids))[:, None] + np.arange(2))


def word_ranges(subwords: Sequence[Offsets], words: Sequence[Offsets]) -> Ints:
    """The subwords that each word overlaps. A word that gave none borrows its neighbour's."""
    ours, theirs = (np.array(offsets, dtype=np.int64).reshape(-1, 2) for offsets in (subwords, words))
    first = np.minimum(np.searchsorted(ours[:, 1], theirs[:, 0], side="right"), len(subwords) - 1)
    return np.stack([first, np.maximum(np.searchsorted(ours[:, 0], theirs[:, 1], side="left"), first + 1)], axis=1)


@dataclass(frozen=True)
class Layout:
    """Pairs laid end to end with no padding. Every index counts from the start of the batch."""

    ids: Tensor  # [tokens]
    positions: Tensor  # [tokens]
    in_translation: Tensor  # [tokens], 0 or 1
    halves: list[tuple[int, int]]  # for each pair, the tokens of the source's half and of the translation's
    ranges: Levels[Tensor]  # [places, 2]: a word's subwords, end exclusive; a gap's left and right neighbour
    sizes: Levels[list[int]]  # places in each pair
    pairs: Sequence[Sides]
    tokenizer: "Tokenizer"

    @cached_property
    def by_subword(self) -> "Layout":
        """The same batch, with a place for each subword of the translations."""
        pairs = [(source, by_subword(translation.ids)) for source, translation in self.pairs]
        return self.tokenizer.lay_out_subwords(pairs, self.ids.device)

    @cached_property
    def extents(self) -> Tensor:
        """[pairs, 2]: each pair's tokens, end exclusive."""
        return torch.tensor(list(pairwise(accumulate(self.lengths, initial=0))), device=self.ids.device)

    @property
    def lengths(self) -> list[int]:
        return [sum(half) for half in self.halves]

    @property
    def half_lengths(self) -> list[int]:
        return [length for half in self.halves for length in half]


class Tokenizer:
    """Lays pairs out for one encoder.

    With `apart`, each side is a sentence of its own, as a sentence encoder saw them in pretraining.
    """

    def __init__(self, pretrained: Any, backend: Any, apart: bool, doubles_separator: bool) -> None:
        self.backend, self.special = backend, frozenset(pretrained.all_special_ids)
        self.end, self.unknown = pretrained.sep_token_id, pretrained.unk_token_id
        self.start = pretrained.cls_token_id if pretrained.cls_token else pretrained.bos_token_id
        self.mask = pretrained.mask_token_id if pretrained.mask_token else pretrained.pad_token_id  # the placeholder
        self.apart = apart
        self.opener = [self.start] if apart else [self.end] * doubles_separator
        self.split = lru_cache(maxsize=8192)(self._split)

    def _split(self, text: Text) -> Subwords:
        spelled = respell(text)
        encoding = self.backend.encode(spelled.raw, add_special_tokens=False)
        # A unigram vocabulary can still spell out a special token by itself.
        ids = [self.unknown if subword in self.special else subword for subword in encoding.ids]
        if not ids and len(text):
            return Subwords([self.unknown], np.tile([0, 1], (len(text), 1)))
        return Subwords(ids, word_ranges(encoding.offsets, spelled.words))

    def spell(self, ids: Sequence[int]) -> str:
        return str(self.backend.decode(ids)).strip()

    def size(self, pair: Pair) -> int:
        """Tokens in a laid-out pair."""
        return len(self.split(pair.source).ids) + len(self.split(pair.translation).ids) + len(self.opener) + 3

    def lay_out(self, pairs: Sequence[Pair], device: torch.device) -> Layout:
        return self.lay_out_subwords([(self.split(source), self.split(target)) for source, target in pairs], device)

    def lay_out_subwords(self, pairs: Sequence[Sides], device: torch.device) -> Layout:
        ids: list[int] = []
        positions: list[int] = []
        halves = []
        ranges = Levels[list[Ints]]([], [], [])
        for source, translation in pairs:
            first, second = [self.start, *source.ids, self.end], [*self.opener, *translation.ids, self.end]
            origin = len(ids) + len(first) + len(self.opener)
            words = translation.ranges + origin
            left = np.append(origin - 1, words[:, 1] - 1)
            right = np.append(words[:, 0], origin + len(translation.ids))
            ranges.words.append(words)
            ranges.gaps.append(np.stack([left, right], axis=1))
            ranges.source.append(source.ranges + len(ids) + 1)
            ids += first + second
            positions += [*range(len(first)), *range(len(second))] if self.apart else range(len(first) + len(second))
            halves.append((len(first), len(second)))
        return Layout(
            ids=torch.tensor(ids, device=device),
            positions=torch.tensor(positions, device=device),
            in_translation=torch.from_numpy(np.repeat([0, 1] * len(halves), np.ravel(halves))).long().to(device),
            halves=halves,
            ranges=Levels(*(torch.from_numpy(np.concatenate(level)).to(device) for level in ranges)),
            sizes=Levels(*([len(places) for places in level] for level in ranges)),
            pairs=pairs,
            tokenizer=self,
        )


def pool(values: Tensor, ranges: Tensor) -> Tensor:
    """The mean of `values` [tokens, width] over each range [places, 2]."""
    counts = ranges[:, 1] - ranges[:, 0]
    owner = torch.repeat_interleave(counts)
    members = torch.arange(len(owner), device=values.device) + (ranges[:, 1] - counts.cumsum(0))[owner]
    return values.new_zeros(len(ranges), values.shape[1]).index_add(0, owner, values[members]) / counts[:, None]
