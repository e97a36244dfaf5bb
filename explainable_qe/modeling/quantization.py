"""Matrix products in eight bits, on x86 CPUs.

Each token is scaled by itself and integer sums are exact, so a pair's result does not depend on its batch mates.
"""

import os

import torch
from torch import Tensor, nn

# oneDNN keeps a kernel for each size of batch that it has seen, and its default of 1,024 comes to most of a gigabyte.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "32")

AFTER_GELU = 16  # a zero point for inputs that are hardly ever negative
_ROWS_AT_ONCE = 256


class Int8Linear(nn.Module):
    """`zero` is the byte that stands for 0. `sample` is typical input, where some channels stand out."""

    def __init__(self, weight: Tensor, bias: Tensor | None, sample: Tensor | None = None, zero: int = 128) -> None:
        super().__init__()
        self.zero, self.rounded_zero = zero, torch.tensor(zero + 0.5)
        self.damping = None
        if sample is not None:
            # A few channels are huge, and would use up the range. The weights take over part of their size.
            sizes = (sample.square().mean(0).sqrt() / weight.abs().amax(0)).nan_to_num(1, 1).clamp(min=1e-3)
            self.damping, weight = sizes.rsqrt(), weight * sizes.sqrt()
        # Without VNNI, pairs of products are summed in 16 bits, which full-range weights would overflow.
        largest = 127 if torch.cpu._is_vnni_supported() and torch.backends.cpu.get_cpu_capability() == "AVX512" else 63
        self.scales, steps = torch.empty(len(weight)), torch.empty_like(weight, dtype=torch.int8)
        for rows, scales, out in zip(
            *(each.split(_ROWS_AT_ONCE) for each in (weight, self.scales, steps)), strict=True
        ):
            scales[:] = rows.abs().amax(1).clamp_(min=1e-12) / largest
            out[:] = (rows / scales[:, None]).round_()
        self.packed = torch.ops.onednn.qlinear_prepack(steps, None)
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        self.bias = torch.zeros(len(weight)) if bias is None else bias.detach().clone()

    def forward(self, x: Tensor) -> Tensor:
        """`x` is [tokens, width]."""
        x = x if self.damping is None else x * self.damping
        step = torch.maximum(x.amax(1, True) / (255 - self.zero), x.amin(1, True) / -self.zero).clamp_(min=1e-12)
        steps = torch.addcmul(self.rounded_zero, x, 1 / step).to(torch.uint8)
        y = torch.ops.onednn.qlinear_pointwise(
            steps, 1.0, self.zero, self.packed, self.scales, self.zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self.bias, y, step, out=y)
