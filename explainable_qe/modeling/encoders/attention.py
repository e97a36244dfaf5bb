"""Self-attention within each sequence of a packed batch."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional


class RelativePositions(nn.Module):
    """DeBERTa's disentangled attention: each query also meets the key of a distance, and each key its query.

    Both tables are [heads, size, distances], from the most negative distance up, with 0 in the middle.
    """

    keys: Tensor
    queries: Tensor

    def __init__(self, keys: Tensor, queries: Tensor) -> None:
        super().__init__()
        self.register_buffer("keys", keys, persistent=False)
        self.register_buffer("queries", queries, persistent=False)

    def forward(self, query: Tensor, key: Tensor) -> Tensor:
        """From [sequences, heads, length, size] to [sequences, heads, length, length]."""
        return _by_distance(query, self.keys) + _by_distance(key, self.queries).mT


def _by_distance(content: Tensor, table: Tensor) -> Tensor:
    """At [i, j], the product of token i and the table's entry for j - i. Reshaping does it without a gather."""
    length, middle = content.shape[-2], table.shape[-1] // 2
    if (excess := length - middle) > 0:  # a variant of a pair may run over the window
        table, middle = functional.pad(table, (excess, excess), "replicate"), length
    products: Tensor = content @ table[..., middle - length + 1 : middle + length + 1].to(content.dtype)
    shifted = products.flatten(-2)[..., length - 1 : -1]
    return shifted.view(*products.shape[:-1], 2 * length - 1)[..., :length]


class Padding(NamedTuple):
    """A padded [sequences, longest] view of packed tokens."""

    tokens: Tensor  # the token at each place
    real: Tensor  # whether a place holds a token of its own
    places: Tensor  # [tokens], where each lies in the flattened view


@lru_cache(maxsize=4)  # every layer asks for the same one
def padding(lengths: tuple[int, ...], device: torch.device) -> Padding:
    """Worked out on the CPU, so that a GPU never has to be waited for."""
    with torch.inference_mode(False):  # training may ask for the same one later
        sizes, places = torch.tensor(lengths)[:, None], torch.arange(max(lengths))
        tokens, real = sizes.cumsum(0) - sizes + torch.minimum(places, sizes - 1), places < sizes
        return Padding(tokens.to(device), real.to(device), real.flatten().nonzero()[:, 0].to(device))


def attend(
    projected: Sequence[Tensor],
    heads: int,
    lengths: Sequence[int],
    attention: list[Tensor] | None,
    positions: RelativePositions | None,
) -> Tensor:
    """From queries, keys and values of [tokens, width]. If given a list, appends `attention_received` to it."""
    on_cpu = projected[0].is_cpu  # where, at sentence lengths, bf16 attention is the slower one
    split = [(tensor.float() if on_cpu else tensor).unflatten(1, (heads, -1)) for tensor in projected]
    with torch.autocast(split[0].device.type, enabled=False):
        return (attend_in_runs if on_cpu else attend_padded)(split, lengths, attention, positions).flatten(1)


def attend_in_runs(
    split: Sequence[Tensor], lengths: Sequence[int], attention: list[Tensor] | None, positions: RelativePositions | None
) -> Tensor:
    """One call for each run of equal lengths, so that no work goes into padding."""
    contexts, received = [], []
    for query, key, value in zip(*(_runs(tensor, lengths) for tensor in split), strict=True):
        context, drawn = _attend(query, key, value, positions, None, attention is not None)
        contexts.append(context.flatten(0, 1))
        received += [] if drawn is None else [drawn.flatten(0, 1)]
    if attention is not None:
        attention.append(torch.cat(received))
    return torch.cat(contexts)


def attend_padded(
    split: Sequence[Tensor], lengths: Sequence[int], attention: list[Tensor] | None, positions: RelativePositions | None
) -> Tensor:
    """One fused call for the whole batch. On a GPU, a launch for each sequence would cost more than the padding."""
    padded = padding(tuple(lengths), split[0].device)
    query, key, value = (tensor[padded.tokens].transpose(1, 2) for tensor in split)
    context, drawn = _attend(query, key, value, positions, padded.real, attention is not None)
    if attention is not None and drawn is not None:
        attention.append(drawn.flatten(0, 1)[padded.places])
    return context.flatten(0, 1)[padded.places]


def _runs(tokens: Tensor, lengths: Sequence[int]) -> Iterator[Tensor]:
    """[tokens, heads, size] as one [sequences, heads, length, size] for each run of equal lengths."""
    runs = [(len(list(same)), length) for length, same in groupby(lengths)]
    for part, run in zip(tokens.split([count * length for count, length in runs]), runs, strict=True):
        yield part.unflatten(0, run).transpose(1, 2)


def _attend(
    query: Tensor, key: Tensor, value: Tensor, positions: RelativePositions | None, real: Tensor | None, report: bool
) -> tuple[Tensor, Tensor | None]:
    """The context, [sequences, length, heads, size], and with `report` the attention received."""
    scale = (query.shape[-1] * (3 if positions else 1)) ** -0.5  # DeBERTa's logits are a sum of three products
    bias = positions(query, key) * scale if positions else None
    if real is not None:
        bias = torch.where(real[:, None, None], query.new_zeros(()) if bias is None else bias, -torch.inf)
    context = functional.scaled_dot_product_attention(query, key, value, bias, scale=scale).transpose(1, 2)
    if not report:
        return context, None
    logits = query @ key.mT * scale
    return context, attention_received(logits if bias is None else logits + bias, value, real)


def attention_received(logits: Tensor, value: Tensor, real: Tensor | None) -> Tensor:
    """[sequences, length, heads]: the attention that each token draws, times the norm of its value vector."""
    weights = logits.softmax(-1, dtype=torch.float32)
    weights = weights if real is None else weights * real[:, None, :, None]
    received: Tensor = weights.sum(-2) * value.float().norm(dim=-1)
    return received.transpose(1, 2)
