"""How each subword differs from its best matches on the other side.

An encoder that has never read a sentence beside its translation would need much more training to find them itself.
"""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

MEASURES = 3
_SHARPNESS = 30.0


@torch.no_grad()
def match_features(hidden: Tensor, half_lengths: Sequence[int], centred: bool) -> Tensor:
    """From [tokens, width] to [tokens, 2 * width + MEASURES]."""
    with torch.autocast(hidden.device.type, enabled=False):
        if centred:
            hidden = torch.cat([half - half.mean(0) for half in hidden.split(list(half_lengths))])
        unit = functional.normalize(hidden, dim=1)
        halves = iter(unit.split(list(half_lengths)))
        matches, measures = [], []
        for source, translation in zip(halves, halves, strict=True):
            both = source @ translation.T
            for cosines, other in ((both, translation), (both.T, source)):
                outgoing, incoming = ((cosines * _SHARPNESS).softmax(axis) for axis in (1, 0))
                matches.append(outgoing @ other)
                measures.append(torch.stack([cosines.amax(1), (outgoing * incoming).sum(1), incoming.sum(1).tanh()], 1))
        # Scaled so that each kind of feature has values near one.
        difference = (unit - torch.cat(matches)) * unit.shape[1] ** 0.5
        return torch.cat([difference, difference.abs(), (torch.cat(measures) - 0.5) * 16], 1)
