import lxml.html
import numpy as np
import pytest
import torch
import toy

import explainable_qe as qe
from explainable_qe.explanation.lime import any_scorer

SOURCE, TRANSLATION = "apple bread  cloud, drum.", "appleo breado\nzorp, drumo."


@pytest.fixture(autouse=True)
def tiny_replacer(tiny, monkeypatch):
    monkeypatch.setattr(any_scorer, "_replacer", lambda device: tiny.lime.replacer)


def dislikes(word, side=1, cost=0.25):
    return lambda pairs: [0.9 - cost * (word in pair[side]) for pair in pairs]


def test_a_constant_scorer_blames_nothing():
    found = qe.explain(lambda pairs: [0.2] * len(pairs), SOURCE, TRANSLATION)
    assert (found.score, found.word_effects, found.source_effects) == (0.2, [0] * 6, [0] * 6)
    assert "No replacement" in found._repr_html_()


@pytest.mark.parametrize("word", ["appleo", "breado", "zorp", ",", "drumo", "."])
@pytest.mark.parametrize("cost", [0.001, 25])
def test_any_disliked_word_has_its_cost_as_its_effect(word, cost):
    found = qe.explain(dislikes(word, cost=cost), SOURCE, TRANSLATION)
    expected = [cost * (TRANSLATION[start:end] == word) for start, end in found.words]
    assert found.word_effects == pytest.approx(expected, abs=cost / 1000)
    assert not any(found.source_effects)


def test_the_source_is_explained_too():
    found = qe.explain(dislikes("cloud", side=0), SOURCE, TRANSLATION)
    assert SOURCE[slice(*found.source_words[np.argmax(found.source_effects)])] == "cloud"
    assert not any(found.word_effects)


def test_the_scorer_gets_the_text_as_typed_in_a_few_calls_and_the_result_repeats():
    calls = []

    def scorer(pairs):
        calls.append(pairs)
        return torch.tensor([len(source) / len(translation) for source, translation in pairs])

    found = qe.explain(scorer, SOURCE, TRANSLATION)
    assert calls[0] == [(SOURCE, TRANSLATION)]
    assert len(calls) == 5
    assert all((source == SOURCE) != (translation == TRANSLATION) for call in calls[1:] for source, translation in call)
    assert found == qe.explain(scorer, SOURCE, TRANSLATION)


def test_a_pair_longer_than_our_models_window_reaches_the_scorer_whole():
    source, translation = (" ".join([" ".join(words) + "."] * 9) for words in (toy.WORDS, toy.translate(toy.WORDS)))
    found = qe.explain(
        lambda pairs: [-("zorp" in text and text.count("o") > 100) for _, text in pairs], source, f"{translation} zorp"
    )
    assert len(found.words) > toy.WINDOW
    assert found.word_effects[-1] == pytest.approx(1, abs=0.01)


def test_an_empty_translation_has_no_words_to_blame():
    found = qe.explain(dislikes("bread", side=0), SOURCE, " ")
    assert (found.word_effects, np.argmax(found.source_effects)) == ([], 1)


@pytest.mark.parametrize(
    ("scorer", "source", "message"),
    [
        (lambda pairs: 0.5, SOURCE, "must return a list"),
        (lambda pairs: {"scores": [0.5] * len(pairs)}, SOURCE, "must return a list"),
        (lambda pairs: [0.5], SOURCE, "returned 1 scores"),
        (lambda pairs: [float("nan")] * len(pairs), SOURCE, "gave nan"),
        (dislikes("zorp"), "", "no source"),
        (dislikes("zorp"), "apple " * 501, "limit is 500"),
    ],
)
def test_bad_input_gets_a_clear_error(scorer, source, message):
    with pytest.raises(qe.QEError, match=message):
        qe.explain(scorer, source, TRANSLATION)


def test_a_notebook_shows_the_text_as_text_with_the_blamed_word_shaded():
    translation = 'appleo zorp <img src=x onerror="alert(1)"> &amp;'
    page = lxml.html.fromstring(qe.explain(dislikes("zorp"), SOURCE, translation)._repr_html_())
    assert [line.text_content() for line in page[:2]] == [SOURCE, translation]
    [shaded] = [word for word in page.iter("span") if "0.000)" not in word.get("style")]
    assert (shaded.text, shaded.get("title")[:5]) == ("zorp", "+0.25")
