"""A pretrained encoder: its tokenizer, its one embedding table and the lower layers that all its models share."""

from dataclasses import dataclass
from typing import Any

import torch
import transformers
from torch import Tensor

from explainable_qe.core.errors import QEError
from explainable_qe.core.records import Pair
from explainable_qe.neural.hardware import serving_precision
from explainable_qe.neural.hub import fetch_encoder
from explainable_qe.neural.layers import Stack
from explainable_qe.neural.settings import EncoderSettings
from explainable_qe.neural.subwords import Layout, Tokenizer

_ARCHITECTURES = ("bert", "roberta", "xlm-roberta")


@dataclass(frozen=True)
class Encoded:
    """A batch after the shared layers."""

    layout: Layout
    hidden: Tensor  # [tokens, width]


class Encoder:
    def __init__(self, settings: EncoderSettings, device: torch.device) -> None:
        self.settings, self.device, self.precision = settings, device, serving_precision(device)
        self.batch_tokens = 512 if device.type == "cpu" else 32768
        self.folder = fetch_encoder(settings.name, settings.revision)
        self.config: Any = transformers.AutoConfig.from_pretrained(self.folder)
        if self.config.model_type not in _ARCHITECTURES:
            raise QEError(
                f"{settings.name} is a {self.config.model_type} model. Use one of: {', '.join(_ARCHITECTURES)}."
            )
        if settings.shared_layers >= self.config.num_hidden_layers:
            raise QEError(f"{settings.name} has {self.config.num_hidden_layers} layers. Share fewer than that.")

        roberta = self.config.model_type != "bert"
        self.first_position = self.config.pad_token_id + 1 if roberta else 0
        self.window: int = self.config.max_position_embeddings - self.first_position
        self.marks_sides = not (roberta or settings.apart)
        self.tokenizer = Tokenizer(transformers.AutoTokenizer.from_pretrained(self.folder), settings.apart, roberta)

        self.has_language_model = any(name.endswith("ForMaskedLM") for name in self.config.architectures or ())
        loader: Any = transformers.AutoModelForMaskedLM if self.has_language_model else transformers.AutoModel
        transformers.logging.set_verbosity_error()  # it reports the pooler's weights, which we do not use
        transformers.logging.disable_progress_bar()
        # Left in fp32 on the CPU, the weights stay mapped from disk: only the rows of the table in use are read.
        self.pretrained = loader.from_pretrained(self.folder, dtype=torch.float32).requires_grad_(False)
        self.embeddings = self.pretrained.base_model.embeddings.to(device)
        self._layers = self.pretrained.base_model.encoder.layer
        self.lower = Stack(self._layers[: settings.shared_layers]).settle(self.precision).to(device)

    def fits(self, pair: Pair) -> bool:
        return self.tokenizer.size(pair) <= self.window

    def upper_layers(self, depth: int | None = None) -> Stack:
        """A fresh fp32 copy of the layers that each model adapts."""
        return Stack(self._layers[self.settings.shared_layers : depth])

    @torch.no_grad()
    def encode(self, layout: Layout) -> Encoded:
        hidden = self.embeddings(
            input_ids=layout.ids[None],
            position_ids=layout.positions[None] + self.first_position,
            token_type_ids=layout.in_translation[None] * self.marks_sides,
        )[0]
        lengths = layout.half_lengths if self.settings.apart else layout.lengths
        return Encoded(layout, self.lower(hidden, lengths))
