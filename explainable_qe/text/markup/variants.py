"""A pair as its readers will see it: without markup, and once for each branch of an ICU message."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from explainable_qe.records import Chunk, Floats, Levels, Offsets, Pair, Text
from explainable_qe.text.languages import detect
from explainable_qe.text.markup.messages import MOST_BRANCHES, SAMPLE_NUMBERS, Branch, Choice, Value, find_choices
from explainable_qe.text.words import is_lexical


class Variant(NamedTuple):
    """A pair of plain texts, and for each of their words its index in the pair as it was given."""

    pair: Pair
    source_words: Sequence[int]
    words: Sequence[int]

    def spread(self, values: Levels[Floats], given: Pair) -> Levels[Floats]:
        """Values for this variant's places, at those of the given pair. Markup, and what was not read, get 0."""
        spread = Levels[Floats](*(np.zeros(size) for size in given.sizes))
        gaps = [self.words[0] if self.words else 0, *(word + 1 for word in self.words)]
        for level, places, found in zip(spread, (self.words, gaps, self.source_words), values, strict=True):
            level[list(places)] = found
        for level, text in ((spread.words, given.translation), (spread.source, given.source)):
            level[[word for word in range(len(text)) if text.is_markup(word)]] = 0
        return spread

    def spread_chunks(self, chunks: Sequence[Chunk], given: Pair) -> tuple[Chunk, ...]:
        """Chunks that cover the given pair, as these cover the variant."""

        def edge(word: int, indices: Sequence[int], text: Text) -> int:
            return len(text) if word == len(indices) else word and indices[word]

        sides = ((self.source_words, given.source), (self.words, given.translation))
        edges = [
            (0, 0),
            *(tuple(edge(span[1], *side) for span, side in zip(each, sides, strict=True)) for each in chunks),
        ]
        return tuple(Chunk((i, k), (j, m)) for (i, j), (k, m) in pairwise(edges))


def without_markup(pair: Pair) -> Variant:
    """The pair with stand-ins for its markup. Where neither side has any other word, there is nothing to read."""
    if not (pair.source.stand_ins or pair.translation.stand_ins):
        return Variant(pair, range(len(pair.source)), range(len(pair.translation)))
    has_words = (
        is_lexical(token) and not text.is_markup(word) for text in pair for word, token in enumerate(text.tokens)
    )
    if pair.translation.words and not any(has_words):
        return Variant(Pair(Text("", ()), Text("", ())), (), ())
    return _variant(pair, [{}, {}])


def branch_variants(pair: Pair, source_language: str | None, target_language: str | None) -> list[Variant]:
    """For each branch of the translation, both messages as a value that selects it would show them.

    So Russian's `few` is read with 3, beside English's `other`. A pair without choices has no variants.
    """
    choices = [find_choices(text.raw) if text.stand_ins else [] for text in pair]
    if not any(choices) or not all(plain := without_markup(pair).pair):
        return []
    languages = source_language or detect(plain.source.raw), target_language or detect(plain.translation.raw)
    branches = [branch for choice in choices[1] for branch in choice.branches][:MOST_BRANCHES]
    defaults: dict[str, Value] = {
        choice.name: "other" if choice.type == "select" else SAMPLE_NUMBERS[0] for side in choices for choice in side
    }
    settings = [defaults | dict(_values_selecting(branch, languages[1])) for branch in branches] or [defaults]
    variants = (
        _variant(pair, [_overrides(*side, values) for side in zip(pair, choices, languages, strict=True)])
        for values in settings
    )
    return list({variant.pair: variant for variant in variants}.values())


def _values_selecting(branch: Branch | None, language: str) -> Iterator[tuple[str, Value]]:
    while branch:
        choice, selector = branch.choice, branch.opening.name
        if choice.type == "select":
            yield choice.name, selector
        else:
            numbers = [int(selector[1:])] if selector.startswith("=") else SAMPLE_NUMBERS
            yield choice.name, next((each for each in numbers if choice.select(each, language) is branch), selector)
        branch = choice.parent


def _overrides(text: Text, choices: list[Choice], language: str, values: Mapping[str, Value]) -> dict[int, str]:
    """What to read for some words: nothing in a branch that is not selected, and the number for its placeholder."""
    numbers = {f"{{{name}}}": str(value) for name, value in values.items() if not isinstance(value, str)}
    overrides = {word: numbers[token] for word, token in enumerate(text.tokens) if token in numbers}
    for choice in choices:
        value = values[choice.name]
        selected = choice.select(value, language)
        for branch in choice.branches:
            for word in text.overlapping(branch.opening.end, branch.end):
                if branch is not selected:
                    overrides[word] = ""
                elif not isinstance(value, str) and text.tokens[word] == "#":
                    overrides[word] = "" if overrides.get(word) == "" else str(value)
    return overrides


def _variant(pair: Pair, overrides: Sequence[Mapping[int, str]]) -> Variant:
    (source, source_words), (translation, words) = map(_plain_text, pair, overrides)
    return Variant(Pair(source, translation), source_words, words)


def _plain_text(text: Text, overrides: Mapping[int, str]) -> tuple[Text, list[int]]:
    parts, length, end_before = [], 0, 0
    words: list[Offsets] = []
    kept = []
    for index, (start, end) in enumerate(text.words):
        if word := overrides.get(index, text.readable[index]):
            between = text.raw[end_before:start]
            space = "" if not (words and between) else "\n" if "\n" in between else " "
            parts += [space, word]
            length += len(space) + len(word)
            words.append((length - len(word), length))
            kept.append(index)
            end_before = end
    return Text("".join(parts), tuple(words)), kept
