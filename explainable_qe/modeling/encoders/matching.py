"""How each subword differs from its best matches on the other side.

An encoder that has never read a sentence beside its translation would need much more training to find them itself.
"""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from explainable_qe.modeling.encoders.attention import padding

MEASURES = 3
_SHARPNESS = 30.0


@torch.no_grad()
def match_features(hidden: Tensor, half_lengths: Sequence[int], centred: bool) -> Tensor:
    """From [tokens, width] to [tokens, 2 * width + MEASURES]. Sources and translations take turns."""

    def other_side(values: Tensor) -> Tensor:
        return values.view(-1, 2, *values.shape[1:]).flip(1).flatten(0, 1)

    tokens, real, places = padding(tuple(half_lengths), hidden.device)
    with torch.autocast(hidden.device.type, enabled=False):
        halves = hidden[tokens]  # [halves, longest, width]
        if centred:
            halves = halves - (real / real.sum(1, keepdim=True))[:, None] @ halves
        unit = functional.normalize(halves, dim=2)
        other, both = other_side(unit), real[:, :, None] & other_side(real)[:, None]
        cosines = (unit @ other.mT).masked_fill(~both, -1)
        outgoing, incoming = ((cosines * _SHARPNESS).softmax(axis) * both for axis in (2, 1))
        measures = torch.stack([cosines.amax(2), (outgoing * incoming).sum(2), incoming.sum(2).tanh()], 2)
        # Scaled so that each kind of feature has values near one.
        difference = (unit - outgoing @ other).flatten(0, 1)[places] * unit.shape[2] ** 0.5
        return torch.cat([difference, difference.abs(), (measures.flatten(0, 1)[places] - 0.5) * 16], 1)
