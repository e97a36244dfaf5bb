import random
from dataclasses import replace

import numpy as np
import pytest

from explainable_qe.records import Pair
from explainable_qe.text.words import split_words
from explainable_qe.training.corruptions.change import SOURCE, TRANSLATION, Change, Seed, apply
from explainable_qe.training.corruptions.english import English
from explainable_qe.training.corruptions.groups import choose_seeds, published_groups
from explainable_qe.training.corruptions.kinds import FLUENCY_KINDS, PHRASE_KINDS, WORD_KINDS, Corrupter
from explainable_qe.training.corruptions.parsed import ParsedCorrupter
from explainable_qe.training.recipe import Helpers
from explainable_qe.utils.errors import QEError


def seed(source, translation):
    pair = Pair(split_words(source), split_words(translation))
    return Seed(pair, ("en", "es"), [(word, word) for word in range(len(pair.source))])


SEED = seed("Yesterday Maria planted 40 olive trees here .", "Ayer María plantó 40 olivos jóvenes aquí .")
OTHER = seed("Today Pedro plants 15 apple trees there .", "Hoy Pedro planta 15 manzanos viejos allí .")


def wrong(example):
    tokens = example.pair.translation.tokens, range(99), example.pair.source.tokens
    return [
        [names[index] for index in np.flatnonzero(level == 1)]
        for names, level in zip(tokens, example.errors, strict=True)
    ]


@pytest.mark.parametrize(
    ("change", "labels"),
    [
        (Change(TRANSLATION, 2, 3, ["quemó"]), [["quemó"], [], ["planted"]]),
        (Change(SOURCE, 2, 3, ["burned"]), [["plantó"], [], ["burned"]]),
        (Change(TRANSLATION, 4, 6, []), [[], [4], ["olive", "trees"]]),
        (Change(SOURCE, 4, 6, []), [["olivos", "jóvenes"], [], []]),
        (Change(TRANSLATION, 2, 2, ["no"]), [["no"], [], []]),
        (Change(SOURCE, 2, 2, ["never"]), [[], [2], ["never"]]),
    ],
)
def test_a_change_labels_itself_and_its_counterpart(change, labels):
    example = apply(SEED, change, rank=1)
    assert wrong(example) == labels
    assert example.quality < 55 < SEED.example().quality


def test_a_source_change_that_cannot_be_traced_is_dropped():
    assert apply(Seed(SEED.pair, SEED.languages, []), Change(SOURCE, 2, 3, ["burned"]), rank=1) is None


@pytest.mark.parametrize("kind", [*WORD_KINDS | FLUENCY_KINDS | PHRASE_KINDS], ids=lambda kind: kind.__name__)
def test_every_kind_makes_a_labelled_error(kind):
    corrupter, sound = Corrupter([SEED, OTHER], random.Random(0)), SEED
    if kind in (Corrupter.function_word, Corrupter.formality):
        sound = replace(seed("Have you your key ?", "Haben Sie Ihren Schlüssel , der fehlt ?"), languages=("en", "de"))
    changes = [change for _ in range(40) if (change := kind(corrupter, sound))]
    examples = [example for change in changes if (example := apply(sound, change, rank=1))]
    assert examples
    for example in examples:
        assert tuple(map(len, example.errors)) == example.pair.sizes
        assert example.pair != sound.pair
        assert any(wrong(example))


@pytest.fixture(scope="module")
def english():
    try:
        return English(Helpers().parser, Helpers().wordnet)
    except QEError as error:
        pytest.skip(str(error))


def test_wordnet_relatives_keep_the_words_form_and_are_no_synonyms(english):
    assert "vehicles" in english.related("rockets", "NNS", "hypernyms")
    assert "oak" in english.related("tree", "NN", "hyponyms")
    assert english.related("early", "JJ", "antonyms") == ["late", "middle"]
    assert "automobile" not in english.related("car", "NN", "sisters") > []


def test_swapped_roles_mark_both_words_and_nothing_between(english):
    sale = seed("The farmer paid the neighbour .", "El granjero pagó al vecino .")
    example = apply(sale, ParsedCorrupter([sale], english, random.Random(0)).swapped_roles(sale), rank=1)
    assert example.pair.source.raw == "The neighbour paid the farmer ."
    assert wrong(example) == [["granjero", "vecino"], [], ["neighbour", "farmer"]]
    both = seed("Wine and cheese .", "Vino y queso .")
    assert ParsedCorrupter([both], english, random.Random(0)).swapped_roles(both) is None


def test_the_published_corruptions_make_neighbouring_ranks(english, shipped):
    seeds = [
        seed("The old farmer sold a horse in the village .", "El viejo granjero vendió un caballo en el pueblo ."),
        seed("A young doctor bought the car near a river .", "Un joven médico compró el coche junto al río ."),
    ]
    groups = [
        each for each in published_groups(seeds * 4, shipped.runner.proposer, english, random.Random(0)) if each[3:]
    ]
    assert len(groups) >= 4
    for group in groups:
        clean, word, phrase, subtree = group
        assert [each.rank for each in group] == [0, 1, 2, 2]
        [changed] = np.flatnonzero(word.errors.source == 1)
        old, new = (each.pair.source.tokens[changed] for each in (clean, word))
        assert new in [*english.related(old, "NN", "hypernyms"), *english.related(old, "NN", "hyponyms")]
        assert len(phrase.pair.source) == len(clean.pair.source)
        assert phrase.errors.source.sum() >= 2
        assert sum(map(len, clean.pair)) - sum(map(len, subtree.pair)) in (2, 3, 4, 5)


def test_seeds_are_filtered_by_similarity_within_each_language_pair(shipped):
    source = split_words("The harbour froze in January.")
    texts = ["Der Hafen fror im Januar zu.", "Der Hafen ist im Januar teuer und laut.", "Le port a gelé en janvier."]
    bitext = [
        (Pair(source, split_words(text)), ("en", code)) for text, code in zip(texts, ("de", "de", "fr"), strict=True)
    ]
    kept = choose_seeds(bitext, shipped.runner.aligner, 0.5, random.Random(0))
    assert {each.pair.translation.raw for each in kept} == set(texts[::2])
