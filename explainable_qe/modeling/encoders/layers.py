"""Running BERT-style layers over packed pairs.

Nothing is padded, so no work is wasted and a pair's result does not depend on its batch mates. Matrix products
run in the fast precision; the residual stream stays in fp32, where rounding would otherwise add up.
"""

import copy
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from explainable_qe.modeling.encoders.attention import attend
from explainable_qe.modeling.quantization import AFTER_GELU, Int8Linear
from explainable_qe.modeling.tokenization import Layout


class Layers(nn.Module):
    """Some of a pretrained model's layers, as a private copy that can be adapted."""

    adapted: tuple[str, ...]  # the names of the linear layers that take an adapter
    precision = torch.float32  # of the inputs to matrix products

    def cast(self, precision: torch.dtype) -> "Layers":
        self.precision = precision
        for module in self.modules():
            if isinstance(module, nn.Linear):
                module.to(precision)
        return self

    def prepare_for_inference(self, precision: torch.dtype, sample: Callable[[], Tensor]) -> "Layers":
        """Make it as fast as it can be, once its weights will not change.

        Only int8 asks `sample` for a typical input: on ZeroGPU, nothing may be computed while models load.
        """
        return self if precision == torch.int8 else self.cast(precision)

    def read(self, hidden: Tensor, layout: Layout, attention: list[Tensor] | None = None) -> Tensor:
        """Both sides of each pair together."""
        states: Tensor = self(hidden, layout.lengths, attention)
        return states


class Stack(Layers):
    adapted = ("query", "key", "value", "dense")

    def __init__(self, layers: Iterable[nn.Module]) -> None:
        super().__init__()
        self.layers: Any = nn.ModuleList(lazy_copy(layer) for layer in layers).float().requires_grad_(False)

    def prepare_for_inference(self, precision: torch.dtype, sample: Callable[[], Tensor]) -> Layers:
        if precision != torch.int8:
            return self.cast(precision)
        hidden = sample()
        for layer in self.layers:
            inner, mixed, wide, out = layer.attention.self, layer.attention.output, layer.intermediate, layer.output
            attended = self._attention_block(layer, hidden, [len(hidden)], None)
            following = self._feed_forward_block(layer, attended)
            three = inner.query, inner.key, inner.value
            weight, bias = torch.cat([each.weight for each in three]), torch.cat([each.bias for each in three])
            inner.joined = Int8Linear(weight, bias, hidden)
            del inner.query, inner.key, inner.value
            mixed.dense = Int8Linear(mixed.dense.weight, mixed.dense.bias)
            wide.dense = Int8Linear(wide.dense.weight, wide.dense.bias, attended)
            out.dense = Int8Linear(out.dense.weight, out.dense.bias, zero=AFTER_GELU)
            hidden = following
        for parameter in self.parameters():  # the norms, which would keep the whole file mapped
            parameter.data = parameter.data.clone()
        return self

    def forward(self, hidden: Tensor, lengths: Sequence[int], attention: list[Tensor] | None = None) -> Tensor:
        """`hidden` is [tokens, width]. If given a list, appends each layer's `attention_received` to it."""
        for layer in self.layers:
            hidden = self._feed_forward_block(layer, self._attention_block(layer, hidden, lengths, attention))
        return hidden

    def _attention_block(
        self, layer: Any, hidden: Tensor, lengths: Sequence[int], attention: list[Tensor] | None
    ) -> Tensor:
        inner, mixed, narrow = layer.attention.self, layer.attention.output, hidden.to(self.precision)
        if hasattr(inner, "joined"):
            projected = inner.joined(narrow).chunk(3, 1)
        else:
            projected = [project(narrow) for project in (inner.query, inner.key, inner.value)]
        context = attend(projected, inner.num_attention_heads, lengths, attention, getattr(inner, "positions", None))
        states: Tensor = mixed.LayerNorm(hidden + mixed.dense(context.to(self.precision)))
        return states

    def _feed_forward_block(self, layer: Any, hidden: Tensor) -> Tensor:
        out = layer.output
        states: Tensor = out.LayerNorm(hidden + out.dense(layer.intermediate(hidden.to(self.precision))))
        return states


def lazy_copy(module: nn.Module) -> Any:
    """A copy whose parameters share the original's memory until they are replaced. None is changed in place."""
    shared: dict[int, Any] = {id(each): nn.Parameter(each.data, requires_grad=False) for each in module.parameters()}
    return copy.deepcopy(module, shared)
