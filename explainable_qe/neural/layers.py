"""Running BERT-style layers over packed pairs.

Nothing is padded, so no work is wasted and a pair's result does not depend on its batch mates. Matrix products
run in the fast precision; the residual stream stays in fp32, where rounding would otherwise add up.
"""

import copy
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional


class Stack(nn.Module):
    """A private copy of some of an encoder's layers."""

    def __init__(self, layers: Iterable[nn.Module]) -> None:
        super().__init__()
        self.layers: Any = nn.ModuleList(copy.deepcopy(layer) for layer in layers).requires_grad_(False)
        self.precision = torch.float32

    def cast(self, precision: torch.dtype) -> "Stack":
        self.precision = precision
        for module in self.modules():
            if isinstance(module, nn.Linear):
                module.to(precision)
        return self

    def forward(self, hidden: Tensor, lengths: Sequence[int], attention: list[Tensor] | None = None) -> Tensor:
        """`hidden` is [tokens, width]. If given a list, appends each layer's `attention_received` to it."""
        for layer in self.layers:
            inner, mixed, out = layer.attention.self, layer.attention.output, layer.output
            narrow = hidden.to(self.precision)
            projected = [project(narrow) for project in (inner.query, inner.key, inner.value)]
            context = _attend(projected, inner.num_attention_heads, lengths, attention)
            hidden = mixed.LayerNorm(hidden + mixed.dense(context.to(self.precision)))
            hidden = out.LayerNorm(hidden + out.dense(layer.intermediate(hidden.to(self.precision))))
        return hidden


def _attend(projected: list[Tensor], heads: int, lengths: Sequence[int], attention: list[Tensor] | None) -> Tensor:
    """Self-attention within each sequence, from queries, keys and values of [tokens, width]."""
    if projected[0].is_cpu:  # at sentence lengths the CPU's bf16 attention is the slower one
        projected = [tensor.float() for tensor in projected]
    runs = list(zip(*(_runs(tensor.unflatten(1, (heads, -1)), lengths) for tensor in projected), strict=True))
    with torch.autocast(projected[0].device.type, enabled=False):
        if attention is not None:
            attention.append(torch.cat([attention_received(*run) for run in runs]))
        contexts = [functional.scaled_dot_product_attention(*run).transpose(1, 2).flatten(0, 1) for run in runs]
    return torch.cat(contexts).flatten(1)


def _runs(tokens: Tensor, lengths: Sequence[int]) -> Iterator[Tensor]:
    """[tokens, heads, size] as one [sequences, heads, length, size] for each run of equal lengths."""
    runs = [(len(list(same)), length) for length, same in groupby(lengths)]
    for part, run in zip(tokens.split([count * length for count, length in runs]), runs, strict=True):
        yield part.unflatten(0, run).transpose(1, 2)


def attention_received(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
    """[tokens, heads]: the attention that each token draws, times the norm of its value vector."""
    weights = (query @ key.mT * query.shape[-1] ** -0.5).softmax(-1, dtype=torch.float32)
    received: Tensor = weights.sum(-2) * value.float().norm(dim=-1)
    return received.transpose(1, 2).flatten(0, 1)
