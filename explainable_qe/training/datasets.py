"""The training groups and dev sets that a recipe asks for."""

import random
from collections import defaultdict
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import torch

from explainable_qe.corpora import own
from explainable_qe.corpora.contrastive import geneval, triples
from explainable_qe.corpora.examples import Example, Group, constant_labels, sample, unlabelled
from explainable_qe.corpora.held_out import held_out, sentence_key
from explainable_qe.corpora.parallel import django, ntrex, tatoeba, tico19
from explainable_qe.corpora.parallel.bitext import Translation
from explainable_qe.corpora.rated import bio_mqm, mlqe_pe, mqm, wmt21, wmt24
from explainable_qe.corpora.rated.ratings import Rated
from explainable_qe.modeling.alignment import align, embed
from explainable_qe.modeling.batching import map_sorted
from explainable_qe.modeling.editing.proposer import Proposer
from explainable_qe.modeling.encoders.base import Encoder
from explainable_qe.modeling.encoders.loading import load_encoder
from explainable_qe.records import Offsets, Pair
from explainable_qe.text.chunks import cut
from explainable_qe.text.edits import word_edits
from explainable_qe.text.words import split_words
from explainable_qe.training.corruptions.groups import (
    Bitext,
    choose_seeds,
    fluency_groups,
    mixed_groups,
    published_groups,
)
from explainable_qe.training.distillation import with_anchors, with_teacher
from explainable_qe.training.recipe import SOUND, DataSettings, Helpers, Recipe
from explainable_qe.training.translation.translators import Translator
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.progress import note

if TYPE_CHECKING:
    from explainable_qe.training.corruptions.english import English

_RATED: dict[str, ModuleType] = {"mqm": mqm, "bio-mqm": bio_mqm, "wmt21": wmt21}
_WITH_ENGLISH = {"tatoeba": tatoeba.read, "tico-19": tico19.read, "django": django.read}
_FROM_ENGLISH = 0.7
_NTREX_SEEDS = 10_000  # when a recipe names no number; the corpus has 600,000 pairings


class Data(NamedTuple):
    train: list[Group]
    dev: dict[str, list[Example]]


class Sources:
    """Each corpus as named sets of groups."""

    def __init__(self, data: Path | None, helpers: Helpers, device: torch.device) -> None:
        self._data, self.helpers, self.device = data, helpers, device
        self.encoder = cache(partial(load_encoder, device=device))
        self._read_mlqe_pe, self._read_own = cache(mlqe_pe.read), cache(own.read)

    @property
    def data(self) -> Path:
        if not self._data:
            raise QEError("This recipe reads a public corpus. Give the folder that holds it with --data.")
        return self._data

    @property
    def aligner(self) -> Encoder:
        return self.encoder(self.helpers.aligner)

    @cached_property
    def _held_out(self) -> set[str]:
        return held_out(self._data)

    @cached_property
    def proposer(self) -> Proposer:
        return Proposer(self.encoder(self.helpers.proposer))

    @cached_property
    def english(self) -> "English":
        try:
            from explainable_qe.training.corruptions.english import English  # spaCy is slow to import
        except ModuleNotFoundError as error:
            raise QEError(
                f"These corruptions need {error.name}. In the checkout, run: pip install '.[parse]'"
            ) from error
        return English(self.helpers.parser, self.helpers.wordnet)

    def prepare(self, recipe: Recipe) -> Data:
        for settings in recipe.data:  # a bad row is found before anything slow
            for path in filter(None, (settings.path, settings.dev_path)):
                examples = self._read_own(path, settings.corpus == "file")
                if not recipe.model.tags and any(
                    each.post_edit or each.errors.words.max(initial=0) > 0 for each in examples
                ):
                    raise QEError(
                        f"{path} has post-edits or marks, and a regressor sees no word labels. Give scores alone."
                    )
        result = Data([], {})
        for settings in recipe.data:
            title = settings.corpus if settings.task == "tag" else f"{settings.corpus} translation"
            result.dev.update({f"{title}/{len(result.dev)} {name}": each for name, each in self.dev(settings).items()})
            groups = self.train(settings, recipe.training.seed)
            if settings.teacher and settings.task == "tag":
                groups = with_teacher(groups, Path(settings.teacher), self.device)
            if settings.anchor:
                groups = with_anchors(groups, self.encoder(recipe.model.encoder))
            result.train.extend(groups * settings.repeats)
            note(f"{title}: {sum(map(len, groups))} training examples")
        return result

    def train(self, settings: DataSettings, seed: int) -> list[Group]:
        """Less the rows of a public corpus that have a sentence on which any other is measured."""
        groups = [group for each in self.read(settings, "train", settings.rows, seed).values() for group in each]
        if settings.path:
            return groups
        return [
            group for group in groups if self._held_out.isdisjoint(sentence_key(side.raw) for side in group[0].pair)
        ]

    def dev(self, settings: DataSettings) -> dict[str, list[Example]]:
        """Dev sets have a seed of their own, so that runs with different seeds can be compared."""
        sets = self.read(settings, "dev", settings.dev_rows, seed=0)
        return {name: [example for group in groups for example in group] for name, groups in sets.items() if groups}

    def read(self, settings: DataSettings, split: str, rows: int | None, seed: int) -> dict[str, list[Group]]:
        rng = random.Random(seed)
        if settings.corpus in SOUND:
            return {"all": self._from_bitext(self._bitext(settings, split, rows, rng), settings, rng)}
        if rated := _RATED.get(settings.corpus):
            return {
                languages: self._chunks(rated.read(self.data, languages, split), rows, rng)
                for languages in settings.pairs or rated.PAIRS
            }
        if settings.corpus == "everyday":
            return {"all": _everyday(split, rows, rng)}
        if settings.corpus == "mt-geneval":
            return {"all": [each.group() for each in sample(geneval.read(self.data, split), rows, rng)]}
        if settings.corpus == "file":
            sets = {"all": self._with_source_tags(self._own(settings, split, rows, rng))}
        elif settings.corpus == "wmt24":
            sets = {name: sample(wmt24.read(self.data, name, split), rows, rng) for name in wmt24.PAIRS}
        elif settings.corpus == "unseen":
            sets = {name: mlqe_pe.read_wmt21(self.data, name, "dev")[:rows] for name in mlqe_pe.WMT21_PAIRS}
        else:
            sets = {name: self._mlqe_pe(name, split, rows, rng) for name in settings.pairs or mlqe_pe.PAIRS}
        return {name: [[example] for example in examples] for name, examples in sets.items()}

    def _bitext(self, settings: DataSettings, split: str, rows: int | None, rng: random.Random) -> list[Bitext]:
        if settings.corpus == "ntrex":
            return self._ntrex(settings.pairs, split, rows or _NTREX_SEEDS, rng)
        if read := _WITH_ENGLISH.get(settings.corpus):
            return _either_way(read(self.data, split), settings.pairs, rows, rng)
        if settings.corpus == "everyday-bitext":
            return [(each.sound, _two(each.languages)) for each in sample(triples.read(split).contrasts, rows, rng)]
        if settings.corpus == "bitext":
            return [(each.pair, _two(each.languages)) for each in self._own(settings, split, rows, rng)]
        return [
            (Pair(example.pair.source, example.post_edit), _two(languages))
            for languages in settings.pairs or mlqe_pe.PAIRS
            for example in self._mlqe_pe(languages, split, rows, rng)
            if example.post_edit
        ]

    def _from_bitext(self, bitext: list[Bitext], settings: DataSettings, rng: random.Random) -> list[Group]:
        if settings.task == "translate":
            bitext = self._distil(bitext, settings.teacher) if settings.teacher else bitext
            return [[unlabelled(pair, "-".join(languages), imitate=True)] for pair, languages in bitext]
        fitting = [each for each in bitext if self.proposer.encoder.fits(each[0])]
        seeds = choose_seeds(fitting, self.aligner, settings.closest, rng)
        if settings.corruptions == "fluency":
            return fluency_groups(seeds, rng, settings.variants)
        if settings.corruptions == "published":
            return published_groups(seeds, self.proposer, self.english, rng)
        english = self.english if settings.corruptions == "both" else None
        return mixed_groups(seeds, self.proposer, english, rng, settings.variants)

    def _distil(self, bitext: list[Bitext], name: str) -> list[Bitext]:
        """A teacher's translations vary less than people's, which a model that writes all words at once needs."""
        teacher, sources = Translator(name, self.device), defaultdict(list)
        for pair, languages in bitext:
            sources[languages].append(pair.source)
        return [
            (Pair(source, split_words(translation)), languages)
            for languages, texts in sources.items()
            for source, translation in zip(
                texts, teacher.translate([text.raw for text in texts], *languages), strict=True
            )
        ]

    def _own(self, settings: DataSettings, split: str, rows: int | None, rng: random.Random) -> list[Example]:
        path = settings.dev_path if split == "dev" and settings.dev_path else settings.path
        examples = self._read_own(path, settings.corpus == "file")
        if not settings.dev_path:
            examples = [example for example in examples if own.is_dev(example) == (split == "dev")]
        if len(examples) < 2:
            raise QEError(f"{path} leaves {len(examples)} rows for {split}. Give more rows, or a `dev_path`.")
        return sample(examples, rows, rng)

    def _with_source_tags(self, examples: list[Example]) -> list[Example]:
        """As in MLQE-PE, a source word is BAD if it is aligned to a word that the post-editor had to write."""

        def links(pairs: list[Pair]) -> list[list[Offsets]]:
            return [
                each.links for each in align(self.aligner.encode(self.aligner.tokenizer.lay_out(pairs, self.device)))
            ]

        edited = {
            example: pair
            for example in examples
            if example.post_edit and np.isnan(example.major.words).all()
            if self.aligner.fits(pair := Pair(example.pair.source, example.post_edit))
        }
        if not edited:
            return examples
        found = map_sorted(links, list(edited.values()), self.aligner.tokenizer.size, self.aligner.batch_tokens)
        tagged = {}
        for (example, pair), aligned in zip(edited.items(), found, strict=True):
            new, source = (
                word_edits(example.pair.translation.tokens, pair.translation.tokens).new,
                constant_labels(pair, 0).source,
            )
            source[[word for word, other in aligned if new[other]]] = 1
            tagged[example] = replace(example, errors=example.errors._replace(source=source))
        return [tagged.get(example, example) for example in examples]

    def _mlqe_pe(self, languages: str, split: str, rows: int | None, rng: random.Random) -> list[Example]:
        examples = self._read_mlqe_pe(self.data, languages, split)
        return sample(examples, rows, rng) if split == "train" else examples[:rows]

    def _chunks(self, segments: list[Rated], rows: int | None, rng: random.Random) -> list[Group]:
        """Paragraphs are cut as they will be when served."""
        groups = list[Group]()
        for rated in rng.sample(segments, len(segments)):
            chunks = cut(rated.pair, partial(embed, self.aligner), self.aligner.fits)
            groups += [[rated.example(chunk)] for chunk in chunks if all(chunk.of(rated.pair))]
            if rows and len(groups) >= rows:
                break
        return groups[:rows]

    def _ntrex(self, pairs: tuple[str, ...] | None, split: str, rows: int, rng: random.Random) -> list[Bitext]:
        """Without `pairs`: two fifths from English, two fifths into it, and the rest between other languages."""
        others = ntrex.LANGUAGES[1:]

        def direction() -> tuple[str, str]:
            if pairs:
                return _two(rng.choice(pairs))
            first, second = rng.sample(others, 2)
            return rng.choices([("en", first), (first, "en"), (first, second)], (2, 2, 1))[0]

        directions = [direction() for _ in range(rows)]
        texts = ntrex.read(self.data, {language for both in directions for language in both}, split)
        lines = range(len(texts[directions[0][0]]))
        if not lines:
            raise QEError(f"The NTREX files have no lines in the {split} split. They should have 1,997 lines each.")
        return [
            (Pair(*(split_words(texts[language][line]) for language in both)), both)
            for both, line in zip(directions, rng.choices(lines, k=rows), strict=True)
        ]


def _either_way(
    translations: list[Translation], pairs: tuple[str, ...] | None, rows: int | None, rng: random.Random
) -> list[Bitext]:
    """Mostly from English, as most of what users bring is."""
    chosen = []
    for english, other, language in rng.sample(translations, len(translations)):
        sides = [(english, "en"), (other, language)]
        texts, languages = zip(*(sides if rng.random() < _FROM_ENGLISH else sides[::-1]), strict=True)
        if not pairs or "-".join(languages) in pairs:
            chosen.append((texts, "-".join(languages)))
    return [(Pair(*map(split_words, texts)), _two(languages)) for texts, languages in chosen[:rows]]


def _everyday(split: str, rows: int | None, rng: random.Random) -> list[Group]:
    """On dev, as for a user, no error comes with its correction."""
    sound, contrasts = triples.read(split)
    groups = [contrast.group() for contrast in contrasts]
    if split != "train":
        groups = [*([each] for each in sound), *(group[1:] for group in groups)]
    return sample(groups, rows, rng)


def _two(languages: str) -> tuple[str, str]:
    source, _, target = languages.partition("-")
    return source, target
