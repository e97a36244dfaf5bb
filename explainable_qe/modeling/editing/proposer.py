"""The word-insertion head: which subwords could stand in the place of placeholders."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from explainable_qe.modeling.batching import map_sorted
from explainable_qe.modeling.encoders.base import Encoder
from explainable_qe.modeling.network import Network
from explainable_qe.modeling.quantization import Int8Linear
from explainable_qe.modeling.tokenization import Sides, Subwords, by_subword
from explainable_qe.records import Text

_ROWS_AT_ONCE = 64  # a row of logits is a megabyte


class Blank(NamedTuple):
    """A pair in which some words of one side (0 is the source) are hidden."""

    pair: Sides
    side: int
    words: Sequence[int]


def replace_words(text: Subwords, subwords: dict[int, int]) -> Subwords:
    """`text` with one subword in the place of each of the given words."""
    ids, ranges = list(text.ids), text.ranges.copy()
    for word, subword in subwords.items():
        first, last = ranges[word].tolist()
        ids[first:last] = [subword]
        ranges[:, 0] = ranges[:, 0] - (ranges[:, 0] - first).clip(0, last - first - 1)
        ranges[:, 1] = ranges[:, 1] - (ranges[:, 1] - first - 1).clip(0, last - first - 1)
    return Subwords(ids, ranges)


class Proposer:
    """A network that was trained to fill, or else the encoder's own, unadapted masked language model."""

    def __init__(self, encoder: Encoder, network: Network | None = None) -> None:
        self.encoder, self.network, self.head = encoder, network, encoder.language_head()
        self.upper = (
            network.upper
            if network
            else encoder.upper_layers().prepare_for_inference(encoder.precision, encoder.sample).to(encoder.device)
        )
        if encoder.precision == torch.int8:  # its last matrix is the whole embedding table
            name, last = [each for each in self.head.named_modules() if isinstance(each[1], nn.Linear)][-1]
            self.head.set_submodule(name, Int8Linear(last.weight, last.bias))

    def propose(self, blanks: list[Blank], count: int = 1) -> list[list[list[int]]]:
        """For each hidden word of each blank, the `count` likeliest single subwords."""
        rows = (row.topk(count).indices.tolist() for row in self._logits(blanks))
        return [[next(rows) for _ in blank.words] for blank in blanks]

    def choose(self, blanks: list[Blank], among: list[list[int]]) -> list[int]:
        """For blanks of one hidden word each, the likeliest of its own candidates."""
        return [
            subwords[int(row[subwords].argmax())] for row, subwords in zip(self._logits(blanks), among, strict=True)
        ]

    def fill(self, sources: Sequence[Subwords], drafts: Sequence[list[int]], surety: float = 0.0) -> list[list[int]]:
        """The drafts with their placeholders filled in one pass.

        With `surety`, each pass fills only the surest one, and with the unknown subword if it is less likely than that.
        """
        filled, mask = [list(draft) for draft in drafts], self.encoder.tokenizer.mask
        while unfinished := [row for row, draft in enumerate(filled) if mask in draft]:
            blanks = [
                Blank(
                    (sources[row], by_subword(filled[row])), 1, [i for i, id_ in enumerate(filled[row]) if id_ == mask]
                )
                for row in unfinished
            ]
            best = (row.softmax(0).max(0) for row in self._logits(blanks))
            for row, blank in zip(unfinished, blanks, strict=True):
                guesses = sorted(((*map(Tensor.item, next(best)), place) for place in blank.words), reverse=True)
                for probability, subword, place in guesses[: 1 if surety else None]:
                    filled[row][int(place)] = int(subword) if probability >= surety else self.encoder.tokenizer.unknown
        return filled

    def log_probabilities(self, texts: Sequence[tuple[list[int], slice]]) -> list[float]:
        """For each text of subword ids, how likely those in its slice are, when they are filled from left to right."""
        mask, steps = self.encoder.tokenizer.mask, dict[tuple[tuple[int, ...], int], list[tuple[int, int]]]()
        for row, (ids, part) in enumerate(texts):
            for place in range(part.start, part.stop):
                draft = (*ids[:place], *[mask] * (part.stop - place), *ids[part.stop :])
                steps.setdefault((draft, place), []).append((row, ids[place]))  # rival words share their first steps
        totals = [0.0] * len(texts)
        blanks = [Blank((by_subword(list(draft)), by_subword([])), 0, [place]) for draft, place in steps]
        for logits, asked in zip(self._logits(blanks), steps.values(), strict=True):
            total = float(logits.logsumexp(0))
            for row, subword in asked:
                totals[row] += float(logits[subword]) - total
        return totals

    def single_subwords(self, words: Sequence[str]) -> list[int]:
        """The ids of those words that are one subword."""
        split = (self.encoder.tokenizer.split(Text(word, ((0, len(word)),))).ids for word in words)
        return [ids[0] for ids in split if len(ids) == 1]

    @torch.no_grad()
    def _logits(self, blanks: list[Blank]) -> Iterator[Tensor]:
        """[vocabulary] for each hidden word."""
        states = map_sorted(
            self._states, blanks, lambda blank: sum(len(side.ids) for side in blank.pair), self.encoder.batch_tokens
        )
        for part in torch.cat(states).split(_ROWS_AT_ONCE) if states else ():
            logits = self.head(part)
            logits[:, list(self.encoder.tokenizer.special)] = -torch.inf
            yield from logits

    def _states(self, batch: list[Blank]) -> list[Tensor]:
        tokenizer, pairs = self.encoder.tokenizer, []
        for blank in batch:
            sides = list(blank.pair)
            sides[blank.side] = replace_words(sides[blank.side], dict.fromkeys(blank.words, tokenizer.mask))
            pairs.append((sides[0], sides[1]))
        layout = tokenizer.lay_out_subwords(pairs, self.encoder.device)
        hidden = self.upper.read(self.encoder.encode(layout).hidden, layout)
        hidden = self.network.fill_states(hidden) if self.network else hidden
        ranges = layout.ranges.source.split(layout.sizes.source), layout.ranges.words.split(layout.sizes.words)
        return [hidden[ranges[blank.side][row][list(blank.words), 0]] for row, blank in enumerate(batch)]
