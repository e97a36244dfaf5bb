"""Choosing the device, and the precision that is fast on it."""

import torch

from explainable_qe.core.errors import QEError


def choose_device(name: str | None = None) -> torch.device:
    """The device asked for, else CUDA when there is one."""
    try:
        return torch.empty(0, device=name or ("cuda" if torch.cuda.is_available() else "cpu")).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise QEError(f"The device {name!r} is not available here. Use 'cpu', or leave the device out.") from error


def fast_precision(device: torch.device) -> torch.dtype:
    """bf16 where the hardware has instructions for it. Emulated, it is slower than fp32."""
    if device.type == "cuda":
        native = torch.cuda.get_device_capability(device) >= (8, 0)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32
