"""The training groups and dev sets that a recipe asks for."""

import random
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import torch

from explainable_qe.core.errors import QEError
from explainable_qe.core.pieces import cut
from explainable_qe.core.progress import note
from explainable_qe.core.records import Pair
from explainable_qe.core.words import split_words
from explainable_qe.neural.alignment import embed
from explainable_qe.neural.encoder import Encoder
from explainable_qe.neural.proposer import Proposer
from explainable_qe.training.corpora import mlqe_pe, mqm, ntrex
from explainable_qe.training.corruptions.groups import Bitext, choose_seeds, mixed_groups, published_groups
from explainable_qe.training.examples import Example, Group, sample
from explainable_qe.training.recipe import DataSettings, Helpers, Recipe

if TYPE_CHECKING:
    from explainable_qe.training.corruptions.english import English

_NTREX_SEEDS = 10_000  # when a recipe names no number; the corpus has 600,000 pairings


class Data(NamedTuple):
    train: list[Group]
    dev: dict[str, list[Example]]


def prepare(recipe: Recipe, data: Path, device: torch.device) -> Data:
    sources, result = Sources(data, recipe.helpers, device), Data([], {})
    for settings in recipe.data:
        result.dev.update({f"{settings.corpus}/{name}": examples for name, examples in sources.dev(settings).items()})
        before = len(result.train)
        for groups in sources.read(settings, "train", settings.rows, recipe.training.seed).values():
            result.train.extend(groups)
        note(f"{settings.corpus}: {sum(map(len, result.train[before:]))} training examples")
    return result


class Sources:
    """Each corpus as named sets of groups."""

    def __init__(self, data: Path, helpers: Helpers, device: torch.device) -> None:
        self.data, self.helpers, self.device = data, helpers, device

    @cached_property
    def aligner(self) -> Encoder:
        return Encoder(self.helpers.aligner, self.device)

    @cached_property
    def proposer(self) -> Proposer:
        return Proposer(Encoder(self.helpers.proposer, self.device))

    @cached_property
    def english(self) -> "English":
        from explainable_qe.training.corruptions.english import English  # spaCy is slow to import

        return English(self.helpers.parser, self.helpers.wordnet)

    def read(self, settings: DataSettings, split: str, rows: int | None, seed: int) -> dict[str, list[Group]]:
        chance = random.Random(seed)
        if settings.corpus == "mlqe-pe":
            return {
                languages: [[example] for example in self._mlqe_pe(languages, split, rows, chance)]
                for languages in settings.pairs or mlqe_pe.PAIRS
            }
        if settings.corpus == "mqm":
            return {languages: self._mqm(languages, split, rows, chance) for languages in settings.pairs or mqm.PAIRS}
        if settings.corpus == "ntrex":
            bitext = self._ntrex(settings.pairs, split, rows or _NTREX_SEEDS, chance)
        else:
            bitext = [
                (Pair(example.pair.source, split_words(example.post_edit, pretokenized=True)), _two(languages))
                for languages in settings.pairs or mlqe_pe.PAIRS
                for example in self._mlqe_pe(languages, split, rows, chance)
            ]
        fitting = [each for each in bitext if self.proposer.encoder.fits(each[0])]
        seeds = choose_seeds(fitting, self.aligner, settings.closest, chance)
        if settings.corruptions == "published":
            return {"all": published_groups(seeds, self.proposer, self.english, chance)}
        english = self.english if settings.corruptions == "both" else None
        return {"all": mixed_groups(seeds, self.proposer, english, chance)}

    def dev(self, settings: DataSettings) -> dict[str, list[Example]]:
        """Dev sets have a seed of their own, so that runs with different seeds can be compared."""
        sets = self.read(settings, "dev", settings.dev_rows, seed=0)
        return {name: [example for group in groups for example in group] for name, groups in sets.items()}

    def _mlqe_pe(self, languages: str, split: str, rows: int | None, chance: random.Random) -> list[Example]:
        examples = mlqe_pe.read(self.data, languages, split)
        return sample(examples, rows, chance) if split == "train" else examples[:rows]

    def _mqm(self, languages: str, split: str, rows: int | None, chance: random.Random) -> list[Group]:
        """Paragraphs are cut as they will be when served."""
        segments, groups = mqm.read(self.data, languages, split), list[Group]()
        chance.shuffle(segments)
        for rated in segments:
            pieces = cut(rated.pair, partial(embed, self.aligner), self.aligner.fits)
            groups += [[rated.example(piece)] for piece in pieces if all(piece.of(rated.pair))]
            if rows and len(groups) >= rows:
                break
        return groups[:rows]

    def _ntrex(self, pairs: tuple[str, ...] | None, split: str, rows: int, chance: random.Random) -> list[Bitext]:
        """Without `pairs`: two fifths from English, two fifths into it, and the rest between other languages."""
        others = ntrex.LANGUAGES[1:]

        def direction() -> tuple[str, str]:
            if pairs:
                return _two(chance.choice(pairs))
            first, second = chance.sample(others, 2)
            return chance.choices([("en", first), (first, "en"), (first, second)], (2, 2, 1))[0]

        directions = [direction() for _ in range(rows)]
        texts = ntrex.read(self.data, {language for both in directions for language in both}, split)
        lines = range(len(texts[directions[0][0]]))
        if not lines:
            raise QEError(f"The NTREX files have no lines in the {split} split. They should have 1,997 lines each.")
        return [
            (Pair(*(split_words(texts[language][line]) for language in both)), both)
            for both, line in zip(directions, chance.choices(lines, k=rows), strict=True)
        ]


def _two(languages: str) -> tuple[str, str]:
    source, _, target = languages.partition("-")
    return source, target
