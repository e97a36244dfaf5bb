"""Translating with any sequence-to-sequence model of the Hub: teachers, and the systems behind synthetic triplets."""

from collections.abc import Sequence
from typing import Any

import torch
import transformers
from torch import Tensor

from explainable_qe.modeling.batching import by_tokens
from explainable_qe.modeling.storage.hub import pretrained
from explainable_qe.text.languages import base_code, language_name
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.progress import track

DEFAULT_TRANSLATOR = "facebook/m2m100_418M"
_T5_TARGETS = ("de", "fr", "ro")
_BATCH_CHARACTERS = 4000
_GROWTH, _SLACK = 2, 16  # how much longer than its input a translation may get, in subwords


class Translator:
    """M2M-100 and NLLB are told the languages by tokens, and T5 by a prompt. Any other model has one direction."""

    def __init__(self, name: str, device: torch.device) -> None:
        self.name, self.device = name, device
        self.tokenizer = pretrained(transformers.AutoTokenizer, name)
        self.model = pretrained(transformers.AutoModelForSeq2SeqLM, name, dtype=torch.float32).to(device)
        self.multilingual = hasattr(self.tokenizer, "src_lang")

    def check(self, source: str, target: str) -> None:
        """Refuse a direction that the model would answer with rubbish."""
        if self.multilingual:
            for language in (source, target):
                self._token(language)
        elif self.model.config.model_type == "t5" and (
            base_code(source) != "en" or base_code(target) not in _T5_TARGETS
        ):
            raise QEError(
                f"{self.name} translates only from en into {', '.join(_T5_TARGETS)}, not {source} into {target}."
            )

    def translate(self, texts: Sequence[str], source: str, target: str) -> list[str]:
        """Greedily, so that the same text always gives the same."""
        self.check(source, target)
        start = {"forced_bos_token_id": self._token(target)} if self.multilingual else {}
        results: dict[str, str] = {}
        batches = list(by_tokens(sorted(set(texts), key=lambda text: (len(text), text)), len, _BATCH_CHARACTERS))
        for batch in track(batches, f"{self.name}, {source} to {target}", len(batches)):
            inputs = self._inputs(batch, source, target)
            ids = self.model.generate(**inputs, **start, num_beams=1, do_sample=False, max_new_tokens=_longest(inputs))
            ids = ids[:, 2 if self.multilingual else 0 :]  # decoding does not know the language token for a special one
            results.update(zip(batch, self.tokenizer.batch_decode(ids, skip_special_tokens=True), strict=True))
        return [results[text].strip() for text in texts]

    @torch.no_grad()
    def decode_mixed(
        self, sources: Sequence[str], drafts: Sequence[str], languages: tuple[str, str], source_weight: float
    ) -> list[str]:
        """mvppe: each next subword is the likeliest under a mix of translating the source and rephrasing the draft."""
        source, target = languages
        results: list[str] = []
        for batch in by_tokens(zip(sources, drafts, strict=True), lambda both: len(both[0]), _BATCH_CHARACTERS):
            views = [
                self._inputs(texts, language, target)
                for texts, language in zip(zip(*batch, strict=True), (source, target), strict=True)
            ]
            states = [self.model.get_encoder()(**view) for view in views]
            start = [self.model.config.decoder_start_token_id, self._token(target)]
            written = new = torch.tensor([start] * len(batch), device=self.device)
            caches, ended = [None, None], torch.zeros(len(batch), dtype=torch.bool, device=self.device)
            for _ in range(max(map(_longest, views))):
                outputs = [
                    self.model(
                        encoder_outputs=state,
                        attention_mask=view.attention_mask,
                        decoder_input_ids=new,
                        cache=cache,
                        use_cache=True,
                    )
                    for state, view, cache in zip(states, views, caches, strict=True)
                ]
                caches = [output.cache for output in outputs]
                translating, rephrasing = (output.logits[:, -1].softmax(1) for output in outputs)
                best: Tensor = (source_weight * translating + (1 - source_weight) * rephrasing).argmax(1)
                new = best.masked_fill(ended, self.tokenizer.pad_token_id)[:, None]
                written, ended = torch.cat([written, new], 1), ended | (best == self.tokenizer.eos_token_id)
                if ended.all():
                    break
            results += [text.strip() for text in self.tokenizer.batch_decode(written[:, 2:], skip_special_tokens=True)]
        return results

    def _inputs(self, texts: Sequence[str], source: str, target: str) -> Any:
        if self.multilingual:
            self.tokenizer.src_lang = source
        elif self.model.config.model_type == "t5":
            texts = [f"translate {language_name(source)} to {language_name(target)}: {text}" for text in texts]
        return self.tokenizer(list(texts), padding=True, return_tensors="pt").to(self.device)

    def _token(self, language: str) -> int:
        """M2M-100 names a language as in "de", and NLLB as in "deu_Latn"."""
        known = getattr(self.tokenizer, "lang_code_to_id", None) or self.tokenizer.get_added_vocab()
        if language not in known:
            raise QEError(f"{self.name} has no language {language!r}. Use its own codes, such as {list(known)[-1]}.")
        return int(known[language])


def _longest(inputs: Any) -> int:
    return int(_GROWTH * inputs.input_ids.shape[1] + _SLACK)
