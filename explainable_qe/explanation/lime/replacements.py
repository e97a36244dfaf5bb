"""The words that LIME tries in each word's place.

Hiding a word makes any sentence worse, whether the word was right or wrong. A replacement that fits can make it better.
"""

import torch

from explainable_qe.explanation.dictionary.embedder import Phrase
from explainable_qe.explanation.dictionary.lookup import Dictionary
from explainable_qe.explanation.lime.effects import SOURCE
from explainable_qe.modeling.alignment import align
from explainable_qe.modeling.editing.proposer import Blank, Proposer
from explainable_qe.modeling.encoders.base import Encoder
from explainable_qe.records import Pair
from explainable_qe.text.languages import detect
from explainable_qe.text.words import is_blank, is_cjk, is_lexical
from explainable_qe.utils.scheduler import InferenceScheduler

_STRIDE = 6  # words this far apart are masked in one pass
_PROPOSALS = 20
_SHORTLIST = 4  # of the dictionary, for each word


class Replacer:
    def __init__(
        self, proposer: Proposer, aligner: Encoder, dictionary: Dictionary | None, scheduler: InferenceScheduler
    ) -> None:
        self.proposer, self.aligner, self.dictionary, self.scheduler = proposer, aligner, dictionary, scheduler

    def candidates(self, pair: Pair, side: int) -> list[list[str]]:
        """For each word of one side, at least one replacement that differs from it. "" leaves the word out."""
        words, others = pair[side].tokens, pair[1 - side].tokens
        counterparts, linked = self._counterparts(pair, side)
        translations = self._translations(pair, side, counterparts)
        candidates = [[proposal] for proposal in self._proposals(pair, side)]
        for word, counterpart in counterparts.items():
            if (new := translations.get(counterpart)) and new.casefold() != words[word].casefold():
                candidates[word].append(new[:1].upper() + new[1:] if words[word].istitle() else new)
            if _may_be_copied(others[counterpart]) and others[counterpart] not in words:
                candidates[word].append(others[counterpart])
        return [list(dict.fromkeys(each if word in linked else [*each, ""])) for word, each in enumerate(candidates)]

    def _counterparts(self, pair: Pair, side: int) -> tuple[dict[int, int], set[int]]:
        """Each word's counterpart on the other side, and the words that the alignment links.

        A wrong word often has no link, and then takes the closest of the other side's words that have none either.
        """
        with self.scheduler.take(), torch.inference_mode():
            [alignment] = align(self.aligner.encode(self.aligner.tokenizer.lay_out([pair], self.aligner.device)))
        cosines = alignment.cosines if side == SOURCE else alignment.cosines.T  # [words, words of the other side]
        linked, taken = ({link[each] for link in alignment.links} for each in (side, 1 - side))
        lexical = [other for other, token in enumerate(pair[1 - side].tokens) if is_lexical(token)]
        free = [other for other in lexical if other not in taken] or lexical
        counterparts = {
            word: max(lexical if word in linked else free, key=cosines[word].__getitem__)
            for word, token in enumerate(pair[side].tokens)
            if lexical and is_lexical(token)
        }
        return counterparts, linked

    def _translations(self, pair: Pair, side: int, counterparts: dict[int, int]) -> dict[int, str]:
        """The dictionary's best word for each counterpart, in the language of `side`."""
        if not self.dictionary:
            return {}
        others = sorted(set(counterparts.values()))
        phrases = [Phrase.at(pair[1 - side], range(other, other + 1)) for other in others]
        found = self.dictionary.look_up(phrases, detect(pair[side].raw), _SHORTLIST)
        return {other: each[0].word for other, each in zip(others, found, strict=True) if each}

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
