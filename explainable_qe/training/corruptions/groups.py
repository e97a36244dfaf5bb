"""From sound bitext to ranked groups: each seed, one variant with a wrong word, and one more."""

import random
from collections.abc import Sequence

from explainable_qe.core.records import Offsets, Pair
from explainable_qe.neural.alignment import align
from explainable_qe.neural.batching import map_sorted
from explainable_qe.neural.encoder import Encoder
from explainable_qe.neural.proposer import Proposer
from explainable_qe.training.corruptions.change import Change, Seed, apply
from explainable_qe.training.corruptions.kinds import PHRASE_KINDS, WORD_KINDS, Corrupter, Kind
from explainable_qe.training.corruptions.substitution import substitutions
from explainable_qe.training.examples import Example, Group

Bitext = tuple[Pair, tuple[str, str]]
"""A sound pair and its two languages."""

_LEAST_LINKED = 0.4  # of the shorter side's words. Below it, a "translation" is a rewrite or a slip in the corpus
_SUBSTITUTED_SHARE = 0.4
_PHRASE_SHARE = 0.6
_TRIES = 20


def make_groups(bitext: Sequence[Bitext], aligner: Encoder, proposer: Proposer, chance: random.Random) -> list[Group]:
    def links(pairs: list[Pair]) -> list[list[Offsets]]:
        return [each.links for each in align(aligner.encode(aligner.tokenizer.lay_out(pairs, aligner.device)))]

    window = min(aligner.window, proposer.encoder.window) // 2
    usable = [each for each in bitext if all(each[0]) and aligner.tokenizer.size(each[0]) <= window]
    linked = map_sorted(links, [pair for pair, _ in usable], aligner.tokenizer.size, aligner.batch_tokens)
    seeds = [
        Seed(pair, languages, found)
        for (pair, languages), found in zip(usable, linked, strict=True)
        if len(found) >= _LEAST_LINKED * min(map(len, pair))
    ]
    chance.shuffle(seeds)
    corrupter = Corrupter(seeds, chance)

    def damage(seed: Seed, kinds: dict[Kind, float], rank: int, first_choice: Change | None = None) -> list[Example]:
        for kind in chance.choices(list(kinds), list(kinds.values()), k=_TRIES):
            change, first_choice = first_choice or kind(corrupter, seed), None
            if change and (example := apply(seed, change, rank)):
                return [example]
        return []

    fluent = dict(enumerate(substitutions(seeds[: int(_SUBSTITUTED_SHARE * len(seeds))], proposer, chance)))
    groups = []
    for row, seed in enumerate(seeds):
        other = damage(seed, PHRASE_KINDS, 2) if chance.random() < _PHRASE_SHARE else damage(seed, WORD_KINDS, 1)
        groups.append([seed.example(), *damage(seed, WORD_KINDS, 1, fluent.get(row)), *other])
    return groups
