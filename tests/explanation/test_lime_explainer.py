import numpy as np
import pytest

import explainable_qe as qe
from explainable_qe.components.ensemble import plain_mean
from explainable_qe.explanation.lime.explainer import LimeExplainer
from explainable_qe.records import Estimate, Levels, Pair
from explainable_qe.text.words import split_words

PAIR = "apple bread cloud drum eagle", "appleo breado zorp drumo eagleo"


@pytest.fixture(scope="module")
def umd2021(tiny_models):
    return qe.load("umd2021", tiny_models)


def last_step(tiny, score):
    *_, step = LimeExplainer(lambda pairs: [*map(score, pairs)], tiny.lime.replacer).explain(
        Pair(*map(split_words, PAIR))
    )
    return step


@pytest.mark.parametrize("constant", [0, 35, 100])
def test_a_constant_regressor_blames_nothing(tiny, constant):
    step = last_step(tiny, lambda pair: constant)
    assert not np.concatenate([step.words, step.source]).any()


def test_a_value_depends_only_on_the_points_that_the_word_costs(tiny):
    def value(top, cost):
        step = last_step(tiny, lambda pair: top - cost * ("drumo" in pair.translation.tokens))
        assert np.delete(step.words, 3) == pytest.approx(0, abs=1e-3)
        return step.words[3]

    assert value(90, 30) == pytest.approx(value(40, 30))
    assert 0 < value(90, 2) < 0.5 < value(90, 30) < 1


def test_the_reference_lime_hides_words_and_repeats_exactly(tiny_models, monkeypatch):
    estimator, seen = qe.load(models=tiny_models, reference_lime=200), []
    real = estimator.lime.score
    monkeypatch.setattr(estimator.lime, "score", lambda pairs: seen.extend(pairs) or real(pairs))
    first, second = (estimator.assess(*PAIR, lime=True).to_dict() for _ in range(2))
    assert first == second
    assert first["signature"].endswith("lime:reference-200")
    assert len(seen) == 2 * 400
    assert {sum("UNKWORDZ" in text.raw for text in pair) for pair in seen} == {0, 1}


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        PAIR,
        ("apple <b>bread</b> {name} drum", "appleo <b>zorp</b> {name} drumo"),
        ("{n, plural, one {apple bread} other {apple drum}}", "{n, plural, one {appleo zorp} other {appleo drumo}}"),
        (" ".join([f"{PAIR[0]}."] * 9), " ".join([f"{PAIR[1]}."] * 9)),
    ],
)
def test_a_word_has_the_same_value_by_every_path(tiny, umd2021, source, translation):
    assessment = tiny.assess(source, translation)
    *_, (streamed, _) = tiny.explain(assessment)
    values = streamed.components["transquest"].errors
    for other in (tiny.assess(source, translation, lime=True), umd2021.assess(source, translation, lime=True)):
        assert other.components["transquest"].errors.words.tolist() == values.words.tolist()
        assert other.components["transquest"].errors.source.tolist() == values.source.tolist()
    text = assessment.pair.translation
    assert text.tokens[values.words.argmax()] == "zorp"
    assert not any(value for word, value in enumerate(values.words) if text.is_markup(word))


def test_in_the_plain_mean_a_negligible_gain_does_not_reorder_the_words():
    def estimate(*words):
        return Levels(np.array(words), np.full(len(words) + 1, 0.1), np.array([0.1]))

    tagger = estimate(0.9, 0.02, 0.01, 0.001)
    lime = Estimate(50, estimate(0.8, 0, 0.001, 0), explainer="lime")
    assert plain_mean([lime, Estimate(50, tagger, tagger)]).errors.words.argsort().tolist() == [3, 2, 1, 0]
