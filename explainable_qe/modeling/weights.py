"""A model on disk: a folder with config.json, and its adapter and heads in half precision."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor

from explainable_qe.modeling.encoders.base import Encoder
from explainable_qe.modeling.network import Network
from explainable_qe.modeling.settings import ModelSettings
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.settings import Settings, validate
from explainable_qe.utils.storage import read_versioned, replacing, write_json

WEIGHTS = "weights.safetensors"
CONFIG = "config.json"
_DOWN, _UP = ".lora_A.default.weight", ".lora_B.default.weight"


class ModelConfig(Settings):
    """`runs` lists each training run behind the weights: its recipe, data and dev scores."""

    format_version: Literal[1] = 1
    model: ModelSettings
    runs: list[dict[str, Any]]


def read_config(folder: Path) -> ModelConfig:
    return validate(ModelConfig, read_versioned(folder / CONFIG, 1), folder / CONFIG)


def read_tensors(folder: Path) -> dict[str, Tensor]:
    try:
        return {name: tensor.float() for name, tensor in load_file(folder / WEIGHTS).items()}
    except (OSError, SafetensorError) as error:
        raise QEError(
            f"Cannot read {folder / WEIGHTS} ({error}). Restore the file, or train the model again."
        ) from error


def write_model(folder: Path, config: ModelConfig, tensors: Mapping[str, Tensor]) -> None:
    with replacing(folder / WEIGHTS) as partial:
        partial.write_bytes(save({name: tensor.detach().half().cpu() for name, tensor in tensors.items()}))
    write_json(folder / CONFIG, config.model_dump(mode="json"))


def load_network(folder: Path, settings: ModelSettings, encoder: Encoder) -> Network:
    """A network ready to serve, its adapter merged into the layers so that it costs nothing."""
    network, tensors = Network(settings, encoder).requires_grad_(False), read_tensors(folder)
    try:
        for layer in [name.removesuffix(_DOWN) for name in tensors if name.endswith(_DOWN)]:
            # Training sets LoRA's alpha to its rank, so there is no scale to apply.
            weight = network.get_parameter(f"{layer}.weight")
            weight.data = weight.addmm(tensors.pop(layer + _UP), tensors.pop(layer + _DOWN))
        network.load_state_dict(network.upper.state_dict(prefix="upper.") | tensors, assign=True)
    except (RuntimeError, AttributeError, KeyError) as error:
        raise QEError(
            f"{folder / WEIGHTS} does not fit {folder / CONFIG}. Restore both from one training run."
        ) from error
    network.upper.prepare_for_inference(encoder.precision, encoder.sample)
    return network.to(encoder.device).eval()
