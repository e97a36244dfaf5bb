import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explainable_qe.explanation.lime.effects import SOURCE, TRANSLATION
from explainable_qe.records import Pair
from explainable_qe.text.words import split_words


def candidates(estimator, source, translation, side=TRANSLATION):
    pair = Pair(split_words(source), split_words(translation))
    return dict(zip(pair[side].tokens, estimator.lime.replacer.candidates(pair, side), strict=True))


@settings(max_examples=25)
@given(st.lists(st.sampled_from(["apple", "Apple", "appleo", "zorp", ".", "7", "猫", "🙂", "<b>"]), max_size=9))
def test_every_word_gets_a_replacement_that_differs_from_it(tiny, words):
    for side in (SOURCE, TRANSLATION):
        for word, options in candidates(tiny, "Apple bread 7.", " ".join([*words, "drumo"]), side).items():
            assert any(options)
            assert word not in options


@pytest.mark.parametrize(
    ("source", "translation", "wrong", "right"),
    [
        ("The water is too cold.", "Das Wasser ist zu heiß.", "heiß", "kalt"),
        ("Ask Okonkwo about the key.", "Demandez la clé à Lindqvist.", "Lindqvist", "Okonkwo"),
        ("The train is late.", "Der Zug ist leider verspätet.", "leider", ""),
    ],
)
def test_the_right_word_is_among_the_replacements(shipped, source, translation, wrong, right):
    assert right in candidates(shipped, source, translation)[wrong]
