"""Candidate edits for marked spans, from the Levenshtein Transformer's three heads."""

from collections.abc import Sequence
from typing import NamedTuple

import torch

from explainable_qe.components.base import Model
from explainable_qe.modeling.batching import map_sorted
from explainable_qe.modeling.proposer import Proposer
from explainable_qe.modeling.subword_labels import outer_gaps
from explainable_qe.records import Floats, Pair, Text
from explainable_qe.text.words import splice
from explainable_qe.utils.scheduler import InferenceScheduler

_LONGEST_SPAN = 12  # words
_COUNTS_TRIED, _WORDS_TRIED = 2, 3
# Chosen on dev: below these, an edit moves away from the post-edit about as often as towards it.
_SURE_DELETION, _SURE_FILL = 0.7, 0.4


class Candidate(NamedTuple):
    """`words` in place of the translation's `places`, which are empty for an insertion."""

    span: int
    places: range
    words: str


class Fixer:
    def __init__(self, tagger: Model, proposer: Proposer, scheduler: InferenceScheduler) -> None:
        self.tagger, self.proposer, self.scheduler = tagger, proposer, scheduler

    def candidates(self, pair: Pair, spans: dict[int, range], deletion: Floats) -> list[Candidate]:
        """Delete each span, or one of its worst words; ask how many subwords the gap then lacks; fill them."""
        holes = []
        for span, places in spans.items():
            sure = sorted(
                (word for word in places if deletion[word] >= _SURE_DELETION), key=lambda word: -deletion[word]
            )
            holes += [(span, range(word, word + 1)) for word in sure[:_WORDS_TRIED]]
            if len(sure) == len(places) != 1 and len(places) <= _LONGEST_SPAN:
                holes.append((span, places))
        tokenizer = self.proposer.encoder.tokenizer
        source, translation = (tokenizer.split(text) for text in pair)
        edges = outer_gaps(translation.ranges, len(translation.ids)).tolist()
        room = self.proposer.encoder.window - tokenizer.size(pair)

        plans, drafts = [], []
        for (span, places), counts in zip(holes, self._counts(pair, [places for _, places in holes]), strict=True):
            first, last = edges[places.start], edges[places.stop]
            for count in sorted({*counts, 1} - ({0} if not places else set())):
                if count <= (max(last - first, 1) if places else room):  # a longer rewrite is seldom the right one
                    plans.append((span, places, slice(first, first + count)))
                    drafts.append([*translation.ids[:first], *[tokenizer.mask] * count, *translation.ids[last:]])
        filled = map_sorted(
            lambda batch: self._fill(pair.source, batch),
            drafts,
            lambda draft: len(source.ids) + len(draft),
            self.proposer.encoder.batch_tokens,
        )
        found = (
            Candidate(span, places, tokenizer.spell(draft[new]))
            for (span, places, new), draft in zip(plans, filled, strict=True)
            if tokenizer.unknown not in draft[new]
        )
        old = {places: pair.translation.part(places.start, places.stop).raw for _, places in holes}
        # A language model guesses at a number, which the source simply has.
        lost = [word for word in pair.source.tokens if word[0].isdecimal() and word not in pair.translation.tokens]
        copied = (
            Candidate(span, places, number)
            for span, places in holes
            if len(places) == 1 and old[places][0].isdecimal()
            for number in lost[:_WORDS_TRIED]
        )
        return list(dict.fromkeys(each for each in (*found, *copied) if each.words != old[each.places]))

    def _fill(self, source: Text, drafts: list[list[int]]) -> list[list[int]]:
        with self.scheduler.take():
            return self.proposer.fill([self.proposer.encoder.tokenizer.split(source)] * len(drafts), drafts, _SURE_FILL)

    def _counts(self, pair: Pair, holes: Sequence[range]) -> list[list[int]]:
        encoder, network = self.tagger

        def work(batch: list[range]) -> list[list[int]]:
            pairs = [Pair(pair.source, splice(pair.translation, hole.start, hole.stop, ())) for hole in batch]
            layout = encoder.tokenizer.lay_out(pairs, encoder.device)
            with self.scheduler.take(), torch.inference_mode():
                tags = network(encoder.encode(layout)).tags
            rows = tags.placeholders.split((layout.by_subword if tags.by_subword else layout).sizes.gaps)
            gaps = [
                outer_gaps(text.ranges, len(text.ids))[hole.start] if tags.by_subword else hole.start
                for hole, (_, text) in zip(batch, layout.pairs, strict=True)
            ]
            return [row[gap].topk(_COUNTS_TRIED).indices.tolist() for row, gap in zip(rows, gaps, strict=True)]

        return map_sorted(work, list(holes), lambda _: encoder.tokenizer.size(pair), encoder.batch_tokens)
