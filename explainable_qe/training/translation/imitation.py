"""The Levenshtein Transformer's first stage: learning to translate by imitating an edit-distance oracle."""

import random
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from explainable_qe.corpora.examples import Example
from explainable_qe.modeling.editing.editor import Editor, with_placeholders
from explainable_qe.modeling.network import MOST_PLACEHOLDERS
from explainable_qe.modeling.tokenization import Subwords
from explainable_qe.text.edits import edit_script

_EMPTY_SHARE = 0.25  # decoding starts from nothing


class Imitation:
    def __init__(self, editor: Editor) -> None:
        self.editor, self.head = editor, editor.encoder.language_head()

    def loss(self, examples: Sequence[Example], rng: random.Random) -> Tensor:
        """Dropped subwords teach insertion and filling. The model's own guesses for them teach deletion."""
        tokenizer = self.editor.encoder.tokenizer
        sources = [tokenizer.split(example.pair.source) for example in examples]
        targets = [tokenizer.split(example.pair.translation).ids for example in examples]
        rates = [1.0 if rng.random() < _EMPTY_SHARE else rng.random() for _ in targets]
        drafts = [
            [subword for subword in ids if rng.random() >= rate] for ids, rate in zip(targets, rates, strict=True)
        ]
        inserting, missing = self._editing_loss(sources, drafts, targets)

        blanked = [
            with_placeholders(draft, [len(subwords) for subwords in gaps], tokenizer.mask)
            for draft, gaps in zip(drafts, missing, strict=True)
        ]
        output = self.editor.read(sources, blanked)
        layout = output.layout
        places = layout.ranges.words[:, 0]
        logits = self.head(self.editor.network.fill_states(output.states[places[layout.ids[places] == tokenizer.mask]]))
        answers = places.new_tensor([subword for gaps in missing for subwords in gaps for subword in subwords])
        filling = functional.cross_entropy(logits.float(), answers, reduction="sum") / max(len(answers), 1)

        generator = torch.Generator(logits.device).manual_seed(rng.getrandbits(32))
        guesses = iter(logits.detach().float().softmax(1).multinomial(1, generator=generator).flatten().tolist())
        own = [[next(guesses) if subword == tokenizer.mask else subword for subword in draft] for draft in blanked]
        return inserting + filling + self._editing_loss(sources, own, targets)[0]

    def _editing_loss(
        self, sources: list[Subwords], drafts: list[list[int]], targets: list[list[int]]
    ) -> tuple[Tensor, list[list[list[int]]]]:
        """Both heads against the oracle, and the subwords that it inserts at each gap of each draft."""
        scripts = [edit_script(draft, target, substitutes=False) for draft, target in zip(drafts, targets, strict=True)]
        missing = [
            [[target[index] for index in gap[:MOST_PLACEHOLDERS]] for gap in script.missing]
            for script, target in zip(scripts, targets, strict=True)
        ]
        tags = self.editor.read(sources, drafts).tags
        assert tags
        deleted = tags.errors.words.new_tensor([wrong for script in scripts for wrong in script.wrong])
        counts = torch.tensor([len(subwords) for gaps in missing for subwords in gaps], device=deleted.device)
        deleting = functional.binary_cross_entropy_with_logits(tags.errors.words, deleted, reduction="sum")
        return deleting / max(len(deleted), 1) + functional.cross_entropy(tags.placeholders, counts), missing
