"""Asking an encoder's own, unadapted masked language model which words could stand in a place."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from explainable_qe.core.errors import QEError
from explainable_qe.core.records import Text
from explainable_qe.neural.batching import map_sorted
from explainable_qe.neural.encoder import Encoder
from explainable_qe.neural.subwords import Subwords

_ROWS_AT_ONCE = 128  # a row of logits is a megabyte


class Blank(NamedTuple):
    """A pair in which some words of one side (0 is the source) are hidden."""

    pair: tuple[Subwords, Subwords]
    side: int
    words: Sequence[int]


def replace_words(text: Subwords, pieces: dict[int, int]) -> Subwords:
    """`text` with one subword in the place of each of the given words."""
    ids, ranges = list(text.ids), text.ranges.copy()
    for word, piece in pieces.items():
        first, last = ranges[word].tolist()
        ids[first:last] = [piece]
        ranges[:, 0] = ranges[:, 0] - (ranges[:, 0] - first).clip(0, last - first - 1)
        ranges[:, 1] = ranges[:, 1] - (ranges[:, 1] - first - 1).clip(0, last - first - 1)
    return Subwords(ids, ranges)


class Proposer:
    def __init__(self, encoder: Encoder) -> None:
        if not encoder.has_language_model or encoder.settings.apart:
            raise QEError(
                f"{encoder.settings.name} cannot propose words. Use a masked language model, not set `apart`."
            )
        self.encoder = encoder
        self.upper = encoder.upper_layers().settle(encoder.precision).to(encoder.device)
        head = encoder.pretrained.cls if encoder.config.model_type == "bert" else encoder.pretrained.lm_head
        self.head = head.to(encoder.device)  # left in fp32, as its largest matrix is the embedding table itself

    def propose(self, blanks: list[Blank], count: int = 1) -> list[list[list[int]]]:
        """For each hidden word of each blank, the `count` likeliest single subwords."""
        states = self.states(blanks)
        best = [row for part in states.split(_ROWS_AT_ONCE) for row in self.logits(part).topk(count).indices.tolist()]
        rows = iter(best)
        return [[next(rows) for _ in blank.words] for blank in blanks]

    def choose(self, blanks: list[Blank], among: list[list[int]]) -> list[int]:
        """For blanks of one hidden word each, the likeliest of its own candidates."""
        rows = (row for part in self.states(blanks).split(_ROWS_AT_ONCE) for row in self.logits(part))
        return [pieces[int(row[pieces].argmax())] for row, pieces in zip(rows, among, strict=True)]

    def single_pieces(self, words: Sequence[str]) -> list[int]:
        """The ids of those words that are one subword."""
        split = (self.encoder.tokenizer.split(Text(word, ((0, len(word)),))).ids for word in words)
        return [ids[0] for ids in split if len(ids) == 1]

    def spell(self, pieces: Sequence[int]) -> str:
        return str(self.encoder.tokenizer.backend.decode(pieces)).strip()

    @torch.no_grad()
    def logits(self, states: Tensor) -> Tensor:
        """[hidden words, vocabulary]"""
        logits: Tensor = self.head(states)
        logits[:, list(self.encoder.tokenizer.special)] = -torch.inf
        return logits

    @torch.no_grad()
    def states(self, blanks: list[Blank]) -> Tensor:
        """[hidden words, width]"""

        def work(batch: list[Blank]) -> Sequence[Tensor]:
            tokenizer, pairs = self.encoder.tokenizer, []
            for blank in batch:
                sides = list(blank.pair)
                sides[blank.side] = replace_words(sides[blank.side], dict.fromkeys(blank.words, tokenizer.mask))
                pairs.append((sides[0], sides[1]))
            layout = tokenizer.lay_out_subwords(pairs, self.encoder.device)
            hidden: Tensor = self.upper(self.encoder.encode(layout).hidden, layout.lengths)
            ranges = layout.ranges.source.split(layout.sizes.source), layout.ranges.words.split(layout.sizes.words)
            return [hidden[ranges[blank.side][row][list(blank.words), 0]] for row, blank in enumerate(batch)]

        parts = map_sorted(
            work, blanks, lambda blank: sum(len(side.ids) for side in blank.pair), self.encoder.batch_tokens
        )
        return torch.cat(parts) if parts else torch.empty(0, self.encoder.config.hidden_size)
