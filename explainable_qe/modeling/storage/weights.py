"""A model on disk: a folder with config.json, and its adapter and heads in half precision."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor

from explainable_qe.modeling.encoders.base import Encoder
from explainable_qe.modeling.network import Network
from explainable_qe.modeling.settings import ModelSettings
from explainable_qe.modeling.storage.migrations import CONFIG_MIGRATIONS, read_migrated
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.settings import Settings, validate
from explainable_qe.utils.storage import replacing, write_json

WEIGHTS = "weights.safetensors"
CONFIG = "config.json"
_DOWN, _UP = ".lora_A.default.weight", ".lora_B.default.weight"


class ModelConfig(Settings):
    """`runs` lists each training run behind the weights: its recipe, data and dev scores."""

    format_version: Literal[2] = 2
    model: ModelSettings
    runs: list[dict[str, Any]]
    sha256: str | None = None  # of the weights' file


def read_config(folder: Path) -> ModelConfig:
    return validate(ModelConfig, read_migrated(folder / CONFIG, CONFIG_MIGRATIONS), folder / CONFIG)


def read_tensors(folder: Path) -> dict[str, Tensor]:
    """Format 1 has no checksum, so only damage that leaves a weight infinite or NaN shows there."""
    try:
        content = (folder / WEIGHTS).read_bytes()
        tensors = {name: tensor.float() for name, tensor in load(content).items()}
        is_whole = read_config(folder).sha256 in (None, hashlib.sha256(content).hexdigest())
        if not is_whole or not all(tensor.isfinite().all() for tensor in tensors.values()):
            raise ValueError("it is damaged")
    except (OSError, SafetensorError, ValueError) as error:
        raise QEError(
            f"Cannot read {folder / WEIGHTS} ({error}). Restore the file, or train the model again."
        ) from error
    return tensors


def write_model(folder: Path, config: ModelConfig, tensors: Mapping[str, Tensor]) -> None:
    content = save({name: tensor.detach().half().cpu() for name, tensor in tensors.items()})
    with replacing(folder / WEIGHTS) as partial:
        partial.write_bytes(content)
    write_json(folder / CONFIG, config.model_dump(mode="json") | {"sha256": hashlib.sha256(content).hexdigest()})


def load_network(folder: Path, settings: ModelSettings, encoder: Encoder) -> Network:
    """A network ready to serve, its adapter merged into the layers so that it costs nothing."""
    network, tensors = Network(settings, encoder).requires_grad_(False), read_tensors(folder)
    try:
        for layer in [name.removesuffix(_DOWN) for name in tensors if name.endswith(_DOWN)]:
            # Training sets LoRA's alpha to its rank, so there is no scale to apply.
            weight = network.get_parameter(f"{layer}.weight")
            weight.data = weight.addmm(tensors.pop(layer + _UP), tensors.pop(layer + _DOWN))
        network.load_state_dict(network.pretrained_state() | tensors, assign=True)
    except (RuntimeError, AttributeError, KeyError) as error:
        raise QEError(
            f"{folder / WEIGHTS} does not fit {folder / CONFIG}. Restore both from one training run."
        ) from error
    network.upper.prepare_for_inference(encoder.precision, encoder.sample)
    return network.to(encoder.device).eval()
