import random

import numpy as np
import pytest

from explainable_qe.core.records import Pair
from explainable_qe.core.words import split_words
from explainable_qe.training.corruptions.change import SOURCE, TRANSLATION, Change, Seed, apply
from explainable_qe.training.corruptions.kinds import PHRASE_KINDS, WORD_KINDS, Corrupter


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


@pytest.mark.parametrize("kind", [*WORD_KINDS, *PHRASE_KINDS], ids=lambda kind: kind.__name__)
def test_every_kind_makes_a_labelled_error(kind):
    corrupter = Corrupter([SEED, OTHER], random.Random(0))
    changes = [change for _ in range(40) if (change := kind(corrupter, SEED))]
    examples = [example for change in changes if (example := apply(SEED, change, rank=1))]
    assert examples
    for example in examples:
        assert tuple(map(len, example.errors)) == example.pair.sizes
        assert example.pair != SEED.pair
        assert any(wrong(example))
