import pytest
from hypothesis import given
from hypothesis import strategies as st

from explainable_qe.explanation.lime.effects import SOURCE, TRANSLATION, estimate_effects, perturb
from explainable_qe.records import Pair
from explainable_qe.text.words import split_words


def pair_of(translation):
    return Pair(split_words("the source"), split_words(translation))


def steps(score, translation, candidates=("new",), batch_size=100):
    pair = pair_of(translation)

    def scores(pairs):
        return [score(each.translation.tokens) for each in pairs]

    options = [candidates] * len(pair.translation)
    return list(estimate_effects(scores, pair, *scores([pair]), TRANSLATION, options, batch_size))


@given(st.lists(st.floats(-50, 50), min_size=1, max_size=25), st.floats(-100, 100), st.integers(3, 30))
def test_the_effects_on_an_additive_score_are_its_costs(costs, top, batch_size):
    cost = {f"w{index}": each for index, each in enumerate(costs)}
    found = steps(lambda words: top - sum(cost.get(word, 0) for word in words), " ".join(cost), batch_size=batch_size)
    assert found[-1].effects == pytest.approx(costs, abs=1e-3)
    done = [step.done for step in found]
    assert done == sorted({*done, 1})


def test_a_word_keeps_the_replacement_that_scores_best():
    *_, found = steps(lambda words: 5 * (words[1] == "good") - words.count("bad"), "a b", ["bad", "good", "fair"])
    assert found.replacements[1] == "good"
    assert found.effects == pytest.approx([0, 5], abs=1e-3)


def test_two_errors_that_hide_each_other_are_both_found():
    *_, found = steps(lambda words: float(not {"x", "y"} & set(words)), "x y")
    assert min(found.effects) > 0.1


@pytest.mark.parametrize(
    ("text", "sample", "expected"),
    [
        ("One  two,\nthree.", {1: "deux"}, "One  deux,\nthree."),
        ("One two, three.", {1: ""}, "One, three."),
        ("One two, three.", {0: "", 2: "and", 4: "!"}, "two and three!"),
        ("我们喜欢猫。", {2: "狗"}, "我们喜欢狗。"),
        ("One", {0: ""}, "One"),
    ],
)
def test_a_sample_changes_only_its_words(text, sample, expected):
    assert perturb(pair_of(text), TRANSLATION, sample).translation.raw == expected


@given(st.text("ab 猫,.(\n'", min_size=1), st.data())
def test_a_samples_offsets_point_at_its_words(raw, data):
    text = split_words(f"{raw} z")
    sample = data.draw(st.dictionaries(st.integers(0, len(text) - 1), st.sampled_from(["", "new", ",", "狗"])))
    expected = [new for index, old in enumerate(text.tokens) if (new := sample.get(index, old))]
    assert list(perturb(Pair(text, text), SOURCE, sample).source.tokens) == expected or not expected
