"""Choosing the device, and the precision that is fast on it."""

import os
import re

import torch

from explainable_qe.utils.errors import QEError
from explainable_qe.utils.progress import note

PRECISIONS = {"int8": torch.int8, "bf16": torch.bfloat16, "fp32": torch.float32}
_TESTED_INT8 = "2.13"  # int8 calls private operators of torch, so requirements.txt also rules out later versions
_PRECISION_VARIABLE = "EXPLAINABLE_QE_PRECISION"


def choose_device(name: str | None = None) -> torch.device:
    """The device asked for, else CUDA when there is one. Under `accelerate launch`, each process takes its own GPU."""
    default = f"cuda:{os.environ.get('LOCAL_RANK', 0)}" if not name and _has_usable_gpu() else "cpu"
    try:
        return torch.empty(0, device=name or default).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise QEError(f"The device {name!r} is not available here. Use 'cpu', or leave the device out.") from error


def _has_usable_gpu() -> bool:
    """torch's builds drop old cards, which it would only say at the first kernel."""
    if not torch.cuda.is_available():
        return False
    built = (
        [int(re.sub(r"\D", "", name)) for name in torch.cuda.get_arch_list() if "_" in name]
        if torch.version.cuda
        else []
    )
    if built and torch.cuda.get_device_capability() < divmod(min(built), 10):
        note("This build of torch has no kernels for your GPU, so the CPU is used. An older CUDA build may have them.")
        return False
    return True


def training_precision(device: torch.device) -> torch.dtype:
    """bf16 where the hardware has instructions for it. Emulated, it is slower than fp32."""
    if device.type == "cuda":
        native = torch.cuda.get_device_capability(device) >= (8, 0)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native and os.environ.get(_PRECISION_VARIABLE) != "fp32" else torch.float32


def serving_precision(device: torch.device) -> torch.dtype:
    """For layers that need no gradient."""
    has_int8 = device.type == "cpu" and torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    has_int8 &= torch.__version__ >= _TESTED_INT8
    if name := os.environ.get(_PRECISION_VARIABLE):
        choices = [each for each in PRECISIONS if has_int8 or each != "int8"]
        if name not in choices:
            raise QEError(f"{_PRECISION_VARIABLE} is {name!r}. On this device, choose from: {', '.join(choices)}.")
        return PRECISIONS[name]
    return torch.int8 if has_int8 else training_precision(device)
