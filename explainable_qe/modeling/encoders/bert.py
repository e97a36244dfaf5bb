"""BERT, RoBERTa and XLM-R as an encoder: one stack of layers reads both sides."""

from functools import partial
from itertools import accumulate, pairwise
from typing import Any

import torch
import transformers
from safetensors import safe_open
from torch import Tensor, nn

from explainable_qe.modeling.encoders.base import Encoded, Encoder
from explainable_qe.modeling.encoders.layers import Stack, lazy_copy
from explainable_qe.modeling.settings import EncoderSettings
from explainable_qe.modeling.storage.hub import fetch_encoder, pretrained
from explainable_qe.modeling.tokenization import Layout, Tokenizer
from explainable_qe.utils.errors import QEError

# Repositories hold the same weights in several formats; these are all that we read.
FILES = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"]


class BertEncoder(Encoder):
    def __init__(self, settings: EncoderSettings, config: Any, device: torch.device) -> None:
        super().__init__(settings, config, device)
        folder, roberta = fetch_encoder(settings.name, settings.revision, FILES), config.model_type.endswith("roberta")
        self.first_position = config.pad_token_id + 1 if roberta else 0
        self.window = config.max_position_embeddings - self.first_position
        self.marks_sides = not (roberta or settings.apart)
        tokenizer = pretrained(transformers.AutoTokenizer, str(folder))
        backend = tokenizer.backend_tokenizer
        backend.no_truncation()
        backend.no_padding()
        backend.encode_special_tokens = True  # a user's "</s>" is text
        self.tokenizer = Tokenizer(tokenizer, backend, settings.apart, doubles_separator=roberta)

        loader = self._loader()
        # Left in their stored precision on the CPU, the weights stay mapped from disk, and only those in use are read.
        self._map = partial(pretrained, loader, str(folder), dtype="auto")
        model = self._map().requires_grad_(False)
        self._file = folder / "model.safetensors"
        self._head = getattr(model, "lm_head" if roberta else "cls", None)
        self._embed, self.parameters = lazy_copy(model.base_model.embeddings), model.num_parameters()
        table = self._embed.word_embeddings.weight
        self.embeddings = table if device.type == "cpu" else table.half().to(device)
        del self._embed.word_embeddings
        self._embed.float().to(device)
        lower = self._layers(0, settings.shared_layers)
        self.lower = lower.prepare_for_inference(self.precision, lambda: self._embedded(self.sample_layout())).to(
            device
        )

    def _loader(self) -> Any:
        has_head = any(name.endswith("ForMaskedLM") for name in self.config.architectures or ())
        return transformers.AutoModelForMaskedLM if has_head else transformers.AutoModel

    def upper_layers(self, depth: int | None = None) -> Stack:
        return self._layers(self.settings.shared_layers, depth)

    def _layers(self, first: int, last: int | None) -> Stack:
        """From a mapping of their own, so that its pages are let go once the stack is prepared for inference."""
        return Stack(self._map().base_model.encoder.layer[first:last])

    def language_head(self) -> nn.Module:
        if not self._head or self.settings.apart:
            raise QEError(f"{self.settings.name} cannot fill in words. Use a masked language model, not set `apart`.")
        head: nn.Module = lazy_copy(self._head).float()
        return head.to(self.device)

    @torch.no_grad()
    def encode(self, layout: Layout) -> Encoded:
        hidden = self._embedded(layout)
        if self.settings.apart:
            return Encoded(layout, self._encode_halves(layout, hidden), self.settings.centred)
        return Encoded(layout, self.lower(hidden, layout.lengths))

    def _embedded(self, layout: Layout) -> Tensor:
        hidden: Tensor = self._embed(
            inputs_embeds=self._look_up(layout.ids)[None],
            # Pairs are cut to fit, but a variant that LIME or a fix makes of one may run over.
            position_ids=layout.positions[None].clamp(max=self.window - 1) + self.first_position,
            token_type_ids=layout.in_translation[None] * self.marks_sides,
        )[0]
        return hidden

    def _look_up(self, ids: Tensor) -> Tensor:
        """On a CPU the table is mapped afresh each time, or in the end all of it would stay resident."""
        if not ids.is_cpu:
            return self.embeddings[ids].float()
        with safe_open(self._file, "pt") as file:
            names = file.keys()
            table: Tensor = file.get_tensor(next(name for name in names if name.endswith("word_embeddings.weight")))
            return table[ids].float()

    def _encode_halves(self, layout: Layout, hidden: Tensor) -> Tensor:
        """A text that several pairs share, as under LIME, is read once. Equal lengths go together, for attention."""
        ids = layout.ids.tolist()
        texts = [tuple(ids[start:end]) for start, end in pairwise(accumulate(layout.half_lengths, initial=0))]
        inputs = dict(zip(texts, hidden.split(layout.half_lengths), strict=True))
        unique = sorted(inputs, key=len)
        lengths = [len(text) for text in unique]
        outputs = self.lower(torch.cat([inputs[text] for text in unique]), lengths).split(lengths)
        by_text = dict(zip(unique, outputs, strict=True))
        return torch.cat([by_text[text] for text in texts])
