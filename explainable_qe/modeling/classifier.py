"""Someone else's regressor: any sequence classifier with one output, such as a MonoTransQuest checkpoint."""

from collections.abc import Sequence
from typing import Any

import torch
import transformers
from torch import Tensor

from explainable_qe.modeling.hub import pretrained
from explainable_qe.modeling.tokenization import word_ranges
from explainable_qe.records import Pair, Text
from explainable_qe.text.words import respell
from explainable_qe.utils.errors import QEError

_USUAL_WINDOW = 512
_SLOPE = 4  # of a logistic curve that follows the line from (0, 0) to (1, 100) at its middle


class Classifier:
    def __init__(self, name: str, device: torch.device) -> None:
        config = pretrained(transformers.AutoConfig, name)
        if config.num_labels != 1:
            raise QEError(f"{name} has {config.num_labels} outputs. A regressor is a sequence classifier with one.")
        self.tokenizer, self.device = pretrained(transformers.AutoTokenizer, name, split_special_tokens=True), device
        loader = transformers.AutoModelForSequenceClassification
        self.model = pretrained(loader, name, dtype=torch.float32, attn_implementation="eager").to(device)
        # RoBERTa counts two positions that no token can take.
        positions = getattr(config, "max_position_embeddings", _USUAL_WINDOW) - 2
        self.window = min(self.tokenizer.model_max_length, positions)

    def fits(self, pair: Pair) -> bool:
        return len(self.tokenizer(*(respell(text).raw for text in pair), verbose=False).input_ids) <= self.window

    def scores(self, pairs: Sequence[Pair]) -> list[float]:
        return self._run(pairs, attention=False)[0]

    def attention(self, pairs: Sequence[Pair]) -> tuple[list[float], list[list[Tensor]]]:
        """Scores, and for the source and translation of each pair the attention that each word draws: [words, 1]."""
        scores, inputs, layers = self._run(pairs, attention=True)
        asking = inputs.attention_mask[:, :, None]
        received = torch.stack([(layer.mean(1) * asking).sum(1) for layer in layers]).mean(0)  # [pairs, tokens]
        return scores, [
            [_by_word(received[row], encoding, side, text) for side, text in enumerate(pair)]
            for row, (pair, encoding) in enumerate(zip(pairs, inputs.encodings, strict=True))
        ]

    @torch.no_grad()
    def _run(self, pairs: Sequence[Pair], attention: bool) -> tuple[list[float], Any, Any]:
        texts = [tuple(respell(text).raw for text in pair) for pair in pairs]
        # Pieces are cut to fit. Only one of LIME's samples can be a little longer than its piece.
        inputs = self.tokenizer(texts, padding=True, truncation=True, max_length=self.window, return_tensors="pt")
        output = self.model(**inputs.to(self.device), output_attentions=attention)
        scores = 100 * (_SLOPE * (output.logits[:, 0].double() - 0.5)).sigmoid()
        return scores.tolist(), inputs, output.attentions


def _by_word(values: Tensor, encoding: Any, side: int, text: Text) -> Tensor:
    places = [place for place, owner in enumerate(encoding.sequence_ids) if owner == side] or [0]
    ranges = word_ranges([encoding.offsets[place] for place in places], respell(text).words)
    return torch.stack([values[places[first:last]].mean() for first, last in ranges.tolist()])[:, None]
