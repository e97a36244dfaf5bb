"""The masked language model's part in a fix: guessing words for a slot, and judging how well words fit there."""

from collections.abc import Sequence

import torch

from explainable_qe.components.base import Model
from explainable_qe.explanation.fixing.slots import Slot
from explainable_qe.modeling.editing.proposer import Blank, Proposer
from explainable_qe.modeling.subword_labels import outer_gaps
from explainable_qe.modeling.tokenization import by_subword
from explainable_qe.records import Pair
from explainable_qe.text.words import is_lexical, splice, split_words
from explainable_qe.utils.scheduler import InferenceScheduler

_GUESSES = 5
_COUNTS_TRIED, _MOST_SUBWORDS = 2, 4
_SURE_FILL = 0.2
_CONTEXT_WORDS = 7


class LanguageModel:
    """The Levenshtein Transformer's mask-insertion head, in `tagger`, and a word-insertion head, in `proposer`."""

    def __init__(self, tagger: Model, proposer: Proposer, scheduler: InferenceScheduler) -> None:
        self.tagger, self.proposer, self.scheduler = tagger, proposer, scheduler
        self.tokenizer = proposer.encoder.tokenizer

    def guesses(self, slot: Slot) -> list[str]:
        """With the source in view: the likeliest single subwords, and runs of as many as the slot seems to need."""
        tokenizer = self.tokenizer
        if tokenizer.size(slot.pair) + _MOST_SUBWORDS > self.proposer.encoder.window:
            return []
        source, translation = (tokenizer.split(text) for text in slot.pair)
        first, last = outer_gaps(translation.ranges, len(translation.ids))[[slot.words.start, slot.words.stop]].tolist()
        counts = [count for count in self._counts(slot) if 1 < count <= _MOST_SUBWORDS]
        one, *longer = (
            [*translation.ids[:first], *[tokenizer.mask] * count, *translation.ids[last:]] for count in (1, *counts)
        )
        with self.scheduler.take():
            [[pieces]] = self.proposer.propose([Blank((source, by_subword(one)), 1, [first])], _GUESSES)
            filled = self.proposer.fill([source] * len(longer), longer, _SURE_FILL)
        runs = [[piece] for piece in pieces] + [
            ids[first : first + count] for count, ids in zip(counts, filled, strict=True)
        ]
        return [text for run in runs if tokenizer.unknown not in run and is_lexical(text := tokenizer.spell(run))]

    def fluency(self, slot: Slot, texts: Sequence[str]) -> list[float]:
        """The log probability of each text in the slot, from the words around it."""
        start = max(slot.words.start - _CONTEXT_WORDS, 0)
        around, first = slot.pair.translation.part(start, slot.words.stop + _CONTEXT_WORDS), slot.words.start - start
        rows = []
        for text in texts:
            tokens = split_words(text).tokens
            ids, ranges = self.tokenizer.split(splice(around, first, first + len(slot.words), tokens))
            rows.append((ids, slice(int(ranges[first, 0]), int(ranges[first + len(tokens) - 1, 1]))))
        with self.scheduler.take():
            return self.proposer.log_probabilities(rows)

    def _counts(self, slot: Slot) -> list[int]:
        """How many subwords the slot would lack if it were empty. Another vocabulary splits words much the same."""
        (encoder, network), gap = self.tagger, slot.words.start
        emptied = Pair(slot.pair.source, splice(slot.pair.translation, gap, slot.words.stop, ()))
        layout = encoder.tokenizer.lay_out([emptied], encoder.device)
        with self.scheduler.take(), torch.inference_mode():
            tags = network(encoder.encode(layout)).tags
        [(_, text)] = layout.pairs
        row = outer_gaps(text.ranges, len(text.ids))[gap] if tags.by_subword else gap
        counts: list[int] = tags.placeholders[row].topk(_COUNTS_TRIED).indices.tolist()
        return counts
