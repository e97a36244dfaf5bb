"""Making a network trainable: LoRA on every linear layer of its upper layers."""

from typing import Any

from peft import LoraConfig, inject_adapter_in_model
from peft.tuners import lora
from torch import Tensor, nn

from explainable_qe.modeling.encoders.base import Encoder
from explainable_qe.modeling.hardware import training_precision
from explainable_qe.modeling.network import Network
from explainable_qe.modeling.settings import ModelSettings


class _LeanLora(lora.Linear):
    """peft's layer without its casts, scaling and separate sum, which cost a CPU a sixth of each step."""

    def forward(self, x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        rows = x.flatten(0, -2)
        result: Tensor = self.base_layer(rows)
        up: Any = self.lora_B["default"].weight
        return result.addmm_(self.lora_A["default"](rows), up.T.to(result.dtype)).view(*x.shape[:-1], -1)


def adapted_network(settings: ModelSettings, encoder: Encoder) -> Network:
    """Frozen weights in the fast precision, and trained ones in fp32."""
    network = Network(settings, encoder)
    network.upper.cast(training_precision(encoder.device))
    adapter = LoraConfig(r=settings.rank, lora_alpha=settings.rank, target_modules=[*network.upper.adapted])
    adapter._register_custom_module({nn.Linear: _LeanLora})
    inject_adapter_in_model(adapter, network.upper)
    for parameter in network.parameters():
        if parameter.requires_grad:
            parameter.data = parameter.data.float()
    return network.to(encoder.device)
