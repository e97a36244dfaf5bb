"""Someone else's regressor: any sequence classifier with one output, such as a MonoTransQuest checkpoint."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import regex
import torch
import transformers
from torch import Tensor

from explainable_qe.modeling.storage.hub import pretrained
from explainable_qe.modeling.tokenization import word_ranges
from explainable_qe.records import Pair, Text
from explainable_qe.text.words import respell
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.progress import note

_USUAL_WINDOW = 512
_SLOPE = 4  # of a logistic curve that follows the line from (0, 0) to (1, 100) at its middle
_HTER = regex.compile(r"(?<![a-z])hter(?![a-z])", regex.IGNORECASE)


def predicts_hter(name: str) -> bool:
    """Whether a checkpoint's output is an edit rate, which falls with quality. Only its name records that."""
    path = Path(name).resolve()
    # In the Hugging Face cache, a model's files are in models--OWNER--NAME/snapshots/COMMIT.
    folder = path.parents[1] if path.parent.name == "snapshots" else path
    return _HTER.search(f"{Path(name).name} {folder.name}") is not None


class Classifier:
    """Gives scores from 0 to 100 that rise with quality, from an output that runs from about 0 to 1."""

    def __init__(self, name: str, device: torch.device) -> None:
        config = pretrained(transformers.AutoConfig, name)
        if config.num_labels != 1:
            raise QEError(f"{name} has {config.num_labels} outputs. A regressor is a sequence classifier with one.")
        self.tokenizer, self.device = pretrained(transformers.AutoTokenizer, name, split_special_tokens=True), device
        loader = transformers.AutoModelForSequenceClassification
        model, report = pretrained(
            loader, name, dtype=torch.float32, attn_implementation="eager", output_loading_info=True
        )
        if missing := report["missing_keys"]:  # transformers fills them with random numbers
            raise QEError(f"{name} has no weights for {min(missing)}. Give a model that was trained as a regressor.")
        self.model, self.lower_is_better = model.to(device), predicts_hter(name)
        if self.lower_is_better:
            note(f"{name} is named as an HTER model, so a lower output gives a higher score.")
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
        # Chunks are cut to fit. Only one of LIME's samples can be a little longer than its chunk.
        inputs = self.tokenizer(texts, padding=True, truncation=True, max_length=self.window, return_tensors="pt")
        output = self.model(**inputs.to(self.device), output_attentions=attention)
        raw = output.logits[:, 0].cpu().double()  # [pairs]
        quality = 1 - raw if self.lower_is_better else raw
        scores = 100 * (_SLOPE * (quality - 0.5)).sigmoid()
        return scores.tolist(), inputs, output.attentions


def _by_word(values: Tensor, encoding: Any, side: int, text: Text) -> Tensor:
    places = [place for place, owner in enumerate(encoding.sequence_ids) if owner == side] or [0]
    ranges = word_ranges([encoding.offsets[place] for place in places], respell(text).words)
    return torch.stack([values[places[first:last]].mean() for first, last in ranges.tolist()])[:, None]
