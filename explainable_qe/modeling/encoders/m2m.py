"""M2M-100 as an encoder: its encoder reads the source, and its decoder reads the translation in both directions."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
import transformers
from torch import Tensor, nn

from explainable_qe.modeling.encoders.attention import padding
from explainable_qe.modeling.encoders.base import Encoded, Encoder
from explainable_qe.modeling.encoders.layers import Layers, lazy_copy
from explainable_qe.modeling.settings import EncoderSettings
from explainable_qe.modeling.storage.hub import pretrained
from explainable_qe.modeling.tokenization import Layout, Tokenizer
from explainable_qe.records import Offsets
from explainable_qe.utils.errors import QEError


class _Encoding(NamedTuple):
    ids: list[int]
    offsets: list[Offsets]


class _SentencePiece:
    """M2M-100's tokenizer gives no offsets, so this asks the model inside it."""

    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer

    def encode(self, text: str, add_special_tokens: bool) -> _Encoding:
        found = self.tokenizer.sp_model.encode(text, return_type="offset_mapping")
        return _Encoding(self.tokenizer.convert_tokens_to_ids(found["pieces"]), found["offsets"])

    def decode(self, ids: Sequence[int]) -> str:
        return str(self.tokenizer.decode(ids))


class _EncoderDecoder(Layers):
    def __init__(self, model: Any, frozen: int) -> None:
        super().__init__()
        self.model = model = lazy_copy(model)
        del model.shared, model.encoder.embed_tokens, model.decoder.embed_tokens
        self.adapted = tuple(
            name
            for name, module in self.named_modules()
            if isinstance(module, nn.Linear) and int(name.split(".")[3]) >= frozen
        )

    def cast(self, precision: torch.dtype) -> Layers:
        """The weights stay in fp32, as transformers' own layers cannot mix precisions."""
        return self

    def read(self, hidden: Tensor, layout: Layout, attention: list[Tensor] | None = None) -> Tensor:
        index, real, places = padding(tuple(layout.half_lengths), hidden.device)
        padded = hidden[index]  # sources and translations take turns: [2 * pairs, longest, width]
        output = self.model(
            inputs_embeds=padded[::2],
            attention_mask=real[::2],
            decoder_inputs_embeds=padded[1::2],
            decoder_attention_mask=real[1::2],
            use_cache=False,
        )
        return torch.stack([output.encoder_last_hidden_state, output.last_hidden_state], 1).flatten(0, 2)[places]


class M2MEncoder(Encoder):
    """Only the embedding table is shared. The lowest `shared_layers` of both stacks take no adapter."""

    def __init__(self, settings: EncoderSettings, config: Any, device: torch.device) -> None:
        super().__init__(settings, config, device)
        tokenizer = pretrained(transformers.AutoTokenizer, settings.name, settings.revision)
        self.tokenizer = Tokenizer(tokenizer, _SentencePiece(tokenizer), apart=True, doubles_separator=False)
        config.is_causal = False
        self._model = pretrained(
            transformers.AutoModelForSeq2SeqLM, settings.name, settings.revision, config=config, dtype=torch.float32
        ).requires_grad_(False)
        self._embed, self.window = self._model.model.shared.to(device), config.max_position_embeddings
        self.embeddings, self.parameters = self._embed.weight, self._model.num_parameters()

    def upper_layers(self, depth: int | None = None) -> Layers:
        if depth:
            raise QEError(f"{self.settings.name} runs all its layers. Leave `depth` out.")
        return _EncoderDecoder(self._model.model, self.settings.shared_layers)

    def language_head(self) -> nn.Module:
        return nn.Sequential(lazy_copy(self._model.lm_head)).to(self.device)

    @torch.no_grad()
    def encode(self, layout: Layout) -> Encoded:
        return Encoded(layout, self._embed(layout.ids))
