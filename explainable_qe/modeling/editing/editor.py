"""The Levenshtein Transformer's decoding: delete, insert placeholders, fill them, and start again."""

from collections.abc import Sequence

import torch

from explainable_qe.modeling.batching import map_sorted
from explainable_qe.modeling.editing.proposer import Proposer
from explainable_qe.modeling.encoders.base import Encoder
from explainable_qe.modeling.network import Network, Output
from explainable_qe.modeling.tokenization import Subwords, by_subword

_ROUNDS = 10


def with_placeholders(draft: Sequence[int], counts: Sequence[int], mask: int) -> list[int]:
    """`counts` has one number for each gap."""
    return [subword for gap, count in enumerate(counts) for subword in (*[mask] * count, *draft[gap : gap + 1])]


class Editor:
    """A draft is the subword ids of a translation."""

    def __init__(self, encoder: Encoder, network: Network) -> None:
        self.encoder, self.network, self.proposer = encoder, network, Proposer(encoder, network)

    def read(self, sources: Sequence[Subwords], drafts: Sequence[list[int]]) -> Output:
        pairs = [(source, by_subword(draft)) for source, draft in zip(sources, drafts, strict=True)]
        output: Output = self.network(
            self.encoder.encode(self.encoder.tokenizer.lay_out_subwords(pairs, self.encoder.device))
        )
        return output

    def room(self, source: Subwords) -> int:
        """The longest draft that fits the window."""
        return self.encoder.window - len(source.ids) - 4

    def translate(self, sources: list[Subwords]) -> list[list[int]]:
        """From nothing, until a round changes no draft of the batch."""

        def work(batch: list[Subwords]) -> list[list[int]]:
            drafts: list[list[int]] = [[] for _ in batch]
            for _ in range(_ROUNDS):
                before, drafts = drafts, self.proposer.fill(batch, self._insert(batch, self._delete(batch, drafts)))
                if drafts == before:
                    break
            return drafts

        with torch.no_grad():
            return map_sorted(work, sources, lambda source: 2 * len(source.ids), self.encoder.batch_tokens)

    def _delete(self, sources: list[Subwords], drafts: list[list[int]]) -> list[list[int]]:
        tags = self.read(sources, drafts).tags
        assert tags
        deleted = iter((tags.errors.words > 0).tolist())
        return [[subword for subword in draft if not next(deleted)] for draft in drafts]

    def _insert(self, sources: list[Subwords], drafts: list[list[int]]) -> list[list[int]]:
        tags, mask = self.read(sources, drafts).tags, self.encoder.tokenizer.mask
        assert tags
        counts = tags.placeholders.argmax(1).split([len(draft) + 1 for draft in drafts])
        return [
            with_placeholders(draft, each.tolist(), mask)[: self.room(source)]
            for source, draft, each in zip(sources, drafts, counts, strict=True)
        ]
