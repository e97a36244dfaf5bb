"""The shipped weights, on a few pairs."""

import unicodedata

import pytest

from explainable_qe import Segment

SOURCE = "The teacher opened the window because the classroom was too warm."
SOUND = "Die Lehrerin öffnete das Fenster, weil es im Klassenzimmer zu warm war."


def marked(assessment, side="translation"):
    return " | ".join(span.text or "^" for span in assessment.spans if span.side == side)


@pytest.mark.parametrize(
    "translation",
    [
        SOUND,
        "La profesora abrió la ventana porque el aula estaba demasiado caliente.",
        "老师打开了窗户，因为教室里太热了。",
    ],
)
def test_a_sound_translation_looks_clean(shipped, translation):
    assessment = shipped.assess(SOURCE, translation)
    assert assessment.score >= 75
    assert (assessment.spans, assessment.checks) == ((), ())


@pytest.mark.parametrize(
    ("old", "new", "word"),
    [("Fenster", "Klavier", "Klavier"), ("Fenster", "Fenster nicht", "nicht")],
)
def test_one_wrong_word_is_marked_and_lowers_the_score(shipped, old, new, word):
    faulty = shipped.assess(SOURCE, SOUND.replace(old, new))
    assert word in marked(faulty)
    assert faulty.score < shipped.assess(SOURCE, SOUND).score - 10


def test_every_component_sees_a_mistranslation(shipped):
    sound, faulty = (shipped.assess(SOURCE, text) for text in (SOUND, SOUND.replace("Fenster", "Klavier")))
    for name, estimate in faulty.components.items():
        assert estimate.errors.words.argmax() == 4, name
        assert estimate.score < sound.components[name].score, name


def test_an_omission_is_marked_on_both_sides(shipped):
    assessment = shipped.assess(SOURCE, "Die Lehrerin öffnete das Fenster.")
    assert marked(assessment) == "^"
    assert "classroom" in marked(assessment, "source")
    assert assessment.to_dict()["gap_tags"][5] == "BAD"


def test_words_are_aligned(shipped):
    assessment = shipped.assess(SOURCE, SOUND)
    source, translation = (text.tokens for text in assessment.pair)
    links = {(source[i], translation[j]) for i, j in assessment.alignment}
    assert links >= {("teacher", "Lehrerin"), ("window", "Fenster"), ("was", "war"), ("warm", "warm")}


def test_a_score_depends_on_neither_batch_mates_nor_unicode_form(shipped):
    alone = shipped.assess(SOURCE, SOUND).score
    others = [Segment(SOURCE[:size], SOUND[:size]) for size in range(5, 60, 2)]
    *_, together = shipped.assess_many([*others, Segment(SOURCE, SOUND)])
    assert together.score == pytest.approx(alone, abs=0.5)
    assert shipped.assess(SOURCE, unicodedata.normalize("NFD", SOUND)).score == alone


def test_an_error_past_the_window_is_found_and_length_alone_costs_nothing(shipped):
    source = " ".join([SOURCE] * 30)
    assert shipped.assess(source, " ".join([SOUND] * 30)).score == pytest.approx(shipped.assess(SOURCE, SOUND).score)
    translation = " ".join([*[SOUND] * 29, SOUND.replace("Fenster", "Klavier")])
    [span] = [span for span in shipped.assess(source, translation).spans if span.side == "translation"]
    assert span.start <= translation.index("Klavier") < span.end


def test_lime_blames_the_word_that_costs_the_regressor_points(shipped):
    source = "Copiii se joacă în grădina din spatele casei."
    explained = shipped.assess(source, "The children are playing in the hammer behind the house.", lime=True)
    assert explained.components["transquest"].errors.words.argmax() == 6
