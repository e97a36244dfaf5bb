"""The words that LIME tries in each word's place.

Hiding a word makes any sentence worse, whether the word was right or wrong. A replacement that fits can make it better.
"""

import torch

from explainable_qe.explanation.lime.effects import SOURCE
from explainable_qe.modeling.alignment import align
from explainable_qe.modeling.encoders.base import Encoder
from explainable_qe.modeling.proposer import Blank, Proposer
from explainable_qe.records import Pair
from explainable_qe.text.words import is_blank, is_cjk, is_lexical
from explainable_qe.utils.scheduler import InferenceScheduler

_STRIDE = 6  # words this far apart are masked in one pass
_PROPOSALS = 20


class Replacer:
    def __init__(self, proposer: Proposer, aligner: Encoder, scheduler: InferenceScheduler) -> None:
        self.proposer, self.aligner, self.scheduler = proposer, aligner, scheduler

    def candidates(self, pair: Pair, side: int) -> list[list[str]]:
        """For each word of one side, at least one replacement that differs from it. "" leaves the word out."""
        with self.scheduler.take(), torch.inference_mode():
            [alignment] = align(self.aligner.encode(self.aligner.tokenizer.lay_out([pair], self.aligner.device)))
        cosines = alignment.cosines if side == SOURCE else alignment.cosines.T  # [words, words of the other side]
        linked = {link[side] for link in alignment.links}
        words, others = pair[side].tokens, pair[1 - side].tokens
        candidates = []
        for index, proposal in enumerate(self._proposals(pair, side)):
            options = [proposal]
            counterpart = others[cosines[index].argmax()] if others else ""
            if _may_be_copied(counterpart) and counterpart not in words:
                options.append(counterpart)
            if index not in linked:
                options.append("")
            candidates.append(list(dict.fromkeys(options)))
        return candidates

    def _proposals(self, pair: Pair, side: int) -> list[str]:
        """The masked language model's likeliest other word in each place, as it reads both sides."""
        tokenizer, words = self.proposer.encoder.tokenizer, pair[side].tokens
        sides = tokenizer.split(pair.source), tokenizer.split(pair.translation)
        blanks = [Blank(sides, side, range(first, len(words), _STRIDE)) for first in range(min(_STRIDE, len(words)))]
        with self.scheduler.take():
            proposals = self.proposer.propose(blanks, _PROPOSALS)
        by_word = {
            word: subwords
            for blank, each in zip(blanks, proposals, strict=True)
            for word, subwords in zip(blank.words, each, strict=True)
        }
        return [self._choose(word, by_word[index]) for index, word in enumerate(words)]

    def _choose(self, old: str, subwords: list[int]) -> str:
        """The first that differs from `old`: a whole word for a word, and a mark for a mark, if there is one."""
        tokenizer = self.proposer.encoder.tokenizer

        def misfit(subword: int) -> tuple[bool, bool, bool]:
            new = tokenizer.spell([subword])
            is_whole = tokenizer.backend.id_to_token(subword).startswith("▁") or is_cjk(new) or not is_lexical(new)
            return is_blank(new) or new.casefold() == old.casefold(), is_lexical(new) != is_lexical(old), not is_whole

        return tokenizer.spell([min(subwords, key=misfit)])


def _may_be_copied(word: str) -> bool:
    """Names and numbers are often the same in both languages, and no language model can guess them."""
    return word[:1].isupper() or word[:1].isdigit()
