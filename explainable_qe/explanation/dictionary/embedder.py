"""Three vectors that LaBSE has for a word: from its embedding table, in its context, and from the whole model."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import torch
from safetensors import safe_open
from torch import Tensor
from torch.nn import functional

from explainable_qe.modeling.batching import map_sorted
from explainable_qe.modeling.encoders.base import Encoder
from explainable_qe.modeling.encoders.layers import Layers
from explainable_qe.modeling.storage.hub import fetch_encoder
from explainable_qe.modeling.tokenization import Layout, by_subword
from explainable_qe.records import Text
from explainable_qe.text.words import respell
from explainable_qe.utils.scheduler import InferenceScheduler

_CONTEXT_WORDS, _CONTEXT_CHARACTERS = 3, 60
_LONGEST_PART = 24  # subwords
_REMEMBERED = 20_000  # vectors of 1.5 kB


class Phrase(NamedTuple):
    """A word or a few, and the text around them."""

    text: str
    before: str = ""
    after: str = ""

    @classmethod
    def at(cls, text: Text, words: range) -> "Phrase":
        """The given words of a text, or the gap at the start of an empty range."""
        start = text.words[words.start][0] if words else text.gap_offset(words.start)
        return cls(
            text.raw[start : text.gap_offset(words.stop)],
            respell(text.part(max(words.start - _CONTEXT_WORDS, 0), words.start)).raw[-_CONTEXT_CHARACTERS:],
            respell(text.part(words.stop, words.stop + _CONTEXT_WORDS)).raw[:_CONTEXT_CHARACTERS],
        )


class Embedder:
    """Every vector is on the CPU, and does not depend on what else was asked for."""

    def __init__(self, encoder: Encoder, scheduler: InferenceScheduler) -> None:
        self.encoder, self.scheduler = encoder, scheduler
        name = "model.safetensors"
        self._file = fetch_encoder(encoder.settings.name, encoder.settings.revision, [name]) / name
        self._known: dict[str, Tensor] = {}

    def subwords(self, texts: Sequence[str]) -> list[list[int]]:
        tokenizer = self.encoder.tokenizer
        encodings = tokenizer.backend.encode_batch_fast(texts, add_special_tokens=False)
        return [encoding.ids[:_LONGEST_PART] for encoding in encodings]

    def static(self, words: Sequence[list[int]]) -> Tensor:
        """[words, width]: the mean of each word's rows in the embedding table, which runs no layer."""
        ids = torch.tensor([piece for word in words for piece in word])
        with safe_open(self._file, "pt") as file:  # mapped afresh, so that the table does not stay resident
            rows = file.get_tensor("embeddings.word_embeddings.weight")[ids]
        return torch.segment_reduce(rows, "mean", lengths=torch.tensor([len(word) for word in words]))

    def in_context(self, phrases: Sequence[Phrase]) -> Tensor:
        """[phrases, width]: the mean state of each phrase's own subwords after the shared layers."""
        texts, befores, afters = map(self.subwords, zip(*phrases, strict=True))
        rows = [[*before, *text, *after] for before, text, after in zip(befores, texts, afters, strict=True)]
        states = self._run(rows, lambda hidden, _: hidden)
        return torch.stack(
            [
                state[1 + len(before) :][: max(len(text), 1)].mean(0)
                for state, before, text in zip(states, befores, texts, strict=True)
            ]
        )

    def alone(self, texts: Sequence[str]) -> Tensor:
        """[texts, width]: LaBSE's own sentence embeddings, of unit length."""
        found = {text: self._known.get(text) for text in texts}
        if fresh := [text for text, vector in found.items() if vector is None]:
            upper, weight, bias = self._top
            states = self._run(self.subwords(fresh), lambda hidden, layout: upper(hidden, layout.half_lengths))
            pooled = functional.linear(torch.stack([state[0] for state in states]), weight, bias).tanh()
            vectors = dict(zip(fresh, functional.normalize(pooled, dim=1).half(), strict=True))
            found |= vectors
            self._known = (self._known if len(self._known) < _REMEMBERED else {}) | vectors
        return torch.stack([vector for text in texts if (vector := found[text]) is not None]).float()

    @cached_property
    def _top(self) -> tuple[Layers, Tensor, Tensor]:
        """The layers that the aligner does without, and the pooler."""
        encoder = self.encoder
        with self.scheduler.take(), safe_open(self._file, "pt") as file:
            upper = encoder.upper_layers().prepare_for_inference(encoder.precision, encoder.sample).to(encoder.device)
            return upper, file.get_tensor("pooler.dense.weight").clone(), file.get_tensor("pooler.dense.bias").clone()

    def _run(self, rows: list[list[int]], finish: Callable[[Tensor, Layout], Tensor]) -> list[Tensor]:
        """[subwords + 2, width] for each row. The encoder reads the sides of a pair apart, so rows go in twos."""

        def work(batch: list[list[int]]) -> list[Tensor]:
            sides = [by_subword(row) for row in (*batch, [])]
            pairs = list(zip(sides[::2], sides[1::2], strict=False))
            layout = self.encoder.tokenizer.lay_out_subwords(pairs, self.encoder.device)
            with self.scheduler.take(), torch.no_grad():
                hidden = finish(self.encoder.encode(layout).hidden, layout).float().cpu()
            return list(hidden.split(layout.half_lengths))[: len(batch)]

        return map_sorted(work, rows, lambda row: len(row) + 2, self.encoder.batch_tokens)
