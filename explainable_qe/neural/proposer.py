"""Asking an encoder's own, unadapted masked language model which words could stand in a place."""

from collections.abc import Sequence
from typing import NamedTuple

import torch

from explainable_qe.core.errors import QEError
from explainable_qe.neural.batching import map_sorted
from explainable_qe.neural.encoder import Encoder
from explainable_qe.neural.subwords import Subwords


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
        self.upper = encoder.upper_layers().cast(encoder.precision).to(encoder.device)
        head = encoder.pretrained.cls if encoder.config.model_type == "bert" else encoder.pretrained.lm_head
        self.head = head.to(encoder.device)  # left in fp32, as its largest matrix is the embedding table itself

    @torch.no_grad()
    def propose(self, blanks: list[Blank], count: int = 1) -> list[list[list[int]]]:
        """For each hidden word of each blank, the `count` likeliest single subwords."""

        def work(batch: list[Blank]) -> list[list[list[int]]]:
            tokenizer, pairs = self.encoder.tokenizer, []
            for blank in batch:
                sides = list(blank.pair)
                sides[blank.side] = replace_words(sides[blank.side], dict.fromkeys(blank.words, tokenizer.mask))
                pairs.append((sides[0], sides[1]))
            layout = tokenizer.lay_out_subwords(pairs, self.encoder.device)
            hidden = self.upper(self.encoder.encode(layout).hidden, layout.lengths)
            ranges = layout.ranges.source.split(layout.sizes.source), layout.ranges.words.split(layout.sizes.words)
            places = torch.cat([ranges[blank.side][row][list(blank.words), 0] for row, blank in enumerate(batch)])
            logits = self.head(hidden[places])  # [hidden words, vocabulary]
            logits[:, list(tokenizer.special)] = -torch.inf
            return [part.tolist() for part in logits.topk(count).indices.split([len(blank.words) for blank in batch])]

        return map_sorted(
            work, blanks, lambda blank: sum(len(side.ids) for side in blank.pair), self.encoder.batch_tokens
        )
