"""A pretrained encoder: its tokenizer, its one embedding table and the lower layers that all its models share."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn

from explainable_qe.modeling.encoders.layers import Layers
from explainable_qe.modeling.encoders.matching import match_features
from explainable_qe.modeling.hardware import serving_precision
from explainable_qe.modeling.settings import EncoderSettings
from explainable_qe.modeling.tokenization import Layout, Tokenizer, by_subword
from explainable_qe.records import Pair
from explainable_qe.utils.errors import QEError

_SAMPLE_SUBWORDS = 32


@dataclass(frozen=True)
class Encoded:
    """A batch after the shared layers."""

    layout: Layout
    hidden: Tensor  # [tokens, width]
    centred: bool = False

    @cached_property
    def matches(self) -> Tensor:
        return match_features(self.hidden, self.layout.half_lengths, self.centred)


class Encoder(ABC):
    tokenizer: Tokenizer
    window: int  # the most tokens in a pair
    parameters: int
    embeddings: Tensor  # [vocabulary, width]

    def __init__(self, settings: EncoderSettings, config: Any, device: torch.device) -> None:
        self.settings, self.config, self.device = settings, config, device
        self.precision = serving_precision(device)
        self.batch_tokens = 640 if device.type == "cpu" else 32768  # on a CPU, what stays in the cache

    def fits(self, pair: Pair) -> bool:
        return self.tokenizer.size(pair) <= self.window

    def sample_layout(self) -> Layout:
        """Subwords from all over the vocabulary, which show how large each channel gets. Users' text plays no part."""
        ids = torch.linspace(0, len(self.embeddings), _SAMPLE_SUBWORDS + 2)[1:-1].long().tolist()
        return self.tokenizer.lay_out_subwords([(by_subword(ids[::2]), by_subword(ids[1::2]))], self.device)

    def sample(self) -> Tensor:
        """What the shared layers make of them."""
        return self.encode(self.sample_layout()).hidden

    def entailment_head(self) -> nn.Module:
        """A fresh, frozen copy of the head that turns the first token's last state into three logits."""
        raise QEError(f"{self.settings.name} is not an entailment model. Use one that is, or leave `anchored` out.")

    @abstractmethod
    def encode(self, layout: Layout) -> Encoded: ...

    @abstractmethod
    def upper_layers(self, depth: int | None = None) -> Layers:
        """A fresh fp32 copy of the layers that each model adapts, up to layer `depth`."""

    @abstractmethod
    def language_head(self) -> nn.Module:
        """A fresh, frozen copy of the head that turns a state into a logit for each subword."""
