"""The paper's three corruptions, and WordNet's antonyms and sister terms. They change the English side."""

import random
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import TYPE_CHECKING

from explainable_qe.modeling.editing.proposer import Proposer
from explainable_qe.records import Severity
from explainable_qe.text.words import is_lexical
from explainable_qe.training.corruptions.change import Change, Seed
from explainable_qe.training.corruptions.kinds import content_words
from explainable_qe.training.corruptions.substitution import blind

if TYPE_CHECKING:
    from explainable_qe.training.corruptions.english import English

_FURTHEST_SWAP = 7
_SYMMETRIC = {"and", "or", ",", "is", "are", "was", "were", "met", "married"}  # the meaning survives a swap
_LONGEST_PHRASE = 8  # longer runs of tags hardly ever occur twice


class ParsedCorrupter:
    def __init__(self, seeds: Sequence[Seed], english: "English", rng: random.Random) -> None:
        self.english, self.rng = english, rng
        self.parses = english.parse(seed.pair[seed.english] for seed in seeds if seed.english is not None)
        self.phrases: dict[tuple[str, ...], list[tuple[str, ...]]] = defaultdict(list)
        for text, parse in self.parses.items():
            for size in range(2, _LONGEST_PHRASE + 1):
                for first in range(len(text) - size + 1):
                    self.phrases[parse.tags[first : first + size]].append(text.tokens[first : first + size])

    def lexical_substitutions(
        self, seeds: Sequence[Seed], relations: Sequence[str], proposer: Proposer, severity: Severity
    ) -> list[Change | None]:
        """A word becomes a WordNet relative: the one that a masked language model finds likeliest there."""
        places, blanks, among = {}, [], []
        for row, seed in enumerate(seeds):
            if (side := seed.english) is None:
                continue
            relation = self.rng.choice(relations)
            options = {
                word: subwords
                for word, relatives in self._relatives(seed, side, relation).items()
                if (subwords := proposer.single_subwords(relatives))
            }
            if options:
                word = self.rng.choice(list(options))
                places[row] = side, word
                blanks.append(blind(proposer, seed.pair[side], word))
                among.append(options[word])
        changes: list[Change | None] = [None] * len(seeds)
        for (row, (side, word)), subword in zip(places.items(), proposer.choose(blanks, among), strict=True):
            changes[row] = Change(side, word, word + 1, [proposer.encoder.tokenizer.spell([subword])], severity)
        return changes

    def _relatives(self, seed: Seed, side: int, relation: str) -> dict[int, list[str]]:
        text = seed.pair[side]
        return {
            word: relatives
            for word in content_words(seed, side)
            if (relatives := self.english.related(text.tokens[word], self.parses[text].tags[word], relation))
        }

    def antonym(self, seed: Seed) -> Change | None:
        if (side := seed.english) is None or not (options := self._relatives(seed, side, "antonyms")):
            return None
        word = self.rng.choice(list(options))
        return Change(side, word, word + 1, [self.rng.choice(options[word])])

    def swapped_roles(self, seed: Seed) -> Change | None:
        """Two nouns change places across a verb or a preposition, so that every word is still there."""
        if (side := seed.english) is None:
            return None
        tokens, tags = seed.pair[side].tokens, (*self.parses[seed.pair[side]].tags, "")
        linked = {link[side] for link in seed.links}
        heads = [word for word in sorted(linked) if tags[word].startswith("NN") and not tags[word + 1].startswith("NN")]
        options = [
            (first, last)
            for first, last in combinations(heads, 2)
            if tags[first] == tags[last] and tokens[first] != tokens[last] and last - first <= _FURTHEST_SWAP
            if any(tag.startswith(("VB", "IN", "TO")) for tag in tags[first:last])
            if _SYMMETRIC.isdisjoint(tokens[first:last]) and tokens[first].istitle() == tokens[last].istitle()
        ]
        if not options:
            return None
        first, last = self.rng.choice(options)
        return Change(side, first, last + 1, [tokens[last], *tokens[first + 1 : last], tokens[first]], is_swap=True)

    def phrase_replacement(self, seed: Seed) -> Change | None:
        """A span becomes another from the corpus with the same parts of speech."""
        if (side := seed.english) is None or len(text := seed.pair[side]) < 4:
            return None
        size = self.rng.randint(2, min(len(text) // 2, _LONGEST_PHRASE))
        first = self.rng.randint(0, len(text) - size)
        old, new = text.tokens[first : first + size], self.phrases[self.parses[text].tags[first : first + size]]
        tokens = self.rng.choice(new)
        differs = tokens[0] != old[0] and tokens[-1] != old[-1]  # or the span's edge would be labelled wrongly
        return Change(side, first, first + size, tokens) if differs else None

    def subtree_deletion(self, seed: Seed) -> Change | None:
        """A dependency subtree goes, or the words aligned to it on the other side."""
        if (side := seed.english) is None:
            return None
        text = seed.pair[side]
        subtrees = [
            (first, last)
            for first, last in self.parses[text].subtrees
            if sum(map(is_lexical, text.tokens[first:last])) >= 2 and last - first <= len(text) / 2
        ]
        if not subtrees:
            return None
        first, last = self.rng.choice(subtrees)
        if self.rng.random() < 0.5:
            return Change(side, first, last, [])
        aligned = seed.counterparts(side, first, last)
        is_compact = len(aligned) > 1 and aligned[-1] - aligned[0] < 2 * len(aligned)
        return Change(1 - side, aligned[0], aligned[-1] + 1, []) if is_compact else None
