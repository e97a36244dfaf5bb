"""From sound bitext to ranked groups: each seed, a variant with a wrong word, and worse ones."""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from explainable_qe.corpora.examples import Example, Group
from explainable_qe.modeling.alignment import align, similarities
from explainable_qe.modeling.batching import map_sorted
from explainable_qe.modeling.editing.proposer import Proposer
from explainable_qe.modeling.encoders.base import Encoder
from explainable_qe.records import Offsets, Pair
from explainable_qe.training.corruptions.change import Change, Seed, apply
from explainable_qe.training.corruptions.kinds import FLUENCY_KINDS, PHRASE_KINDS, WORD_KINDS, Corrupter
from explainable_qe.training.corruptions.parsed import ParsedCorrupter
from explainable_qe.training.corruptions.substitution import substitutions

if TYPE_CHECKING:
    from explainable_qe.training.corruptions.english import English

Bitext = tuple[Pair, tuple[str, str]]
"""A sound pair and its two languages."""
Kinds = dict[Callable[[Seed], Change | None], float]

_LEAST_LINKED = 0.3  # of the shorter side's words. Below it, a long "translation" is a slip in the corpus
_FREE_WORDS = 14  # while a short one is only free, and a model must learn that free is not wrong
_REFILLED_SHARE, _SISTER_SHARE, _HYPERNYM_SHARE = 0.2, 0.15, 0.02
_PHRASE_SHARE = 0.5
_TRIES = 20
_UP_OR_DOWN = ("hypernyms", "hyponyms")


def choose_seeds(bitext: Sequence[Bitext], aligner: Encoder, closest: float, rng: random.Random) -> list[Seed]:
    """Aligned and shuffled. Of each language pair, the `closest` share by sentence similarity is kept."""

    def read(pairs: list[Pair]) -> list[tuple[list[Offsets], float]]:
        encoded = aligner.encode(aligner.tokenizer.lay_out(pairs, aligner.device))
        return list(zip((each.links for each in align(encoded)), similarities(encoded), strict=True))

    usable = [each for each in bitext if all(each[0]) and aligner.tokenizer.size(each[0]) <= aligner.window // 2]
    found = map_sorted(read, [pair for pair, _ in usable], aligner.tokenizer.size, aligner.batch_tokens)
    by_languages = defaultdict(list)
    for (pair, languages), (links, _) in sorted(zip(usable, found, strict=True), key=lambda row: -row[1][1]):
        if len(links) >= _LEAST_LINKED * min(map(len, pair)) or min(map(len, pair)) <= _FREE_WORDS:
            by_languages[languages].append(Seed(pair, languages, links))
    seeds = [seed for ranked in by_languages.values() for seed in ranked[: math.ceil(closest * len(ranked))]]
    rng.shuffle(seeds)
    return seeds


def published_groups(seeds: list[Seed], proposer: Proposer, english: "English", rng: random.Random) -> list[Group]:
    """Clean, then a lexical substitution, then a phrase replacement and a subtree deletion, which rank the same."""
    parsed = ParsedCorrupter(seeds, english, rng)
    groups = [
        [
            seed.example(),
            *_damage(seed, {}, 1, rng, substitution),
            *_damage(seed, {parsed.phrase_replacement: 1}, 2, rng),
            *_damage(seed, {parsed.subtree_deletion: 1}, 2, rng),
        ]
        for seed, substitution in zip(
            seeds, parsed.lexical_substitutions(seeds, _UP_OR_DOWN, proposer, "minor"), strict=True
        )
    ]
    return [group for group in groups if len(group) > 1]


def fluency_groups(seeds: list[Seed], rng: random.Random, variants: int) -> list[Group]:
    """Errors of grammar, formality and spelling, which show in the translation alone."""
    corrupter = Corrupter(seeds, rng)
    kinds = Kinds({partial(kind, corrupter): weight for kind, weight in FLUENCY_KINDS.items()})
    groups = (
        [seed.example(), *(each for _ in range(variants) for each in _damage(seed, kinds, 1, rng))] for seed in seeds
    )
    return [group for group in groups if len(group) > 1]


def mixed_groups(
    seeds: list[Seed], proposer: Proposer, english: "English | None", rng: random.Random, variants: int = 2
) -> list[Group]:
    """Our own kinds of error, with the parser's and WordNet's among them if they are given."""
    corrupter, count = Corrupter(seeds, rng), len(seeds)
    words, phrases = (
        Kinds({partial(kind, corrupter): weight for kind, weight in kinds.items()})
        for kinds in (WORD_KINDS, PHRASE_KINDS)
    )
    chosen = substitutions(seeds[: int(_REFILLED_SHARE * count)], proposer, rng)
    if english:
        parsed = ParsedCorrupter(seeds, english, rng)
        words |= {parsed.antonym: 5, parsed.swapped_roles: 9}
        phrases |= {parsed.phrase_replacement: 3, parsed.subtree_deletion: 7}
        sisters = seeds[len(chosen) : len(chosen) + int(_SISTER_SHARE * count)]
        chosen += parsed.lexical_substitutions(sisters, ["sisters"], proposer, "major")
        kin = seeds[len(chosen) : len(chosen) + int(_HYPERNYM_SHARE * count)]
        chosen += parsed.lexical_substitutions(kin, _UP_OR_DOWN, proposer, "minor")
    groups = []
    for seed, change in zip(seeds, chosen + [None] * (count - len(chosen)), strict=True):
        kinds, rank = (phrases, 2) if rng.random() < _PHRASE_SHARE else (words, 1)
        damaged = [*_damage(seed, words, 1, rng, change), *_damage(seed, kinds, rank, rng)]
        if variants == 1 and damaged:
            damaged = [damaged[-1 if not change and rng.random() < _PHRASE_SHARE else 0]]
        groups.append([seed.example(), *damaged])
    return groups


def _damage(seed: Seed, kinds: Kinds, rank: int, rng: random.Random, first: Change | None = None) -> list[Example]:
    """One variant: by `first` if that works, else by the first kind drawn that finds a place."""
    if first and (example := apply(seed, first, rank)):
        return [example]
    for kind in rng.choices(list(kinds), list(kinds.values()), k=_TRIES) if kinds else ():
        if (change := kind(seed)) and (example := apply(seed, change, rank)):
            return [example]
    return []
