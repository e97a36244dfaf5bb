"""The shipped weights, on a few pairs."""

import re
import unicodedata

import pytest

import explainable_qe as qe
from explainable_qe import Segment
from explainable_qe.utils.statistics import wins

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
    assert not assessment.checks
    assert all(error.severity == "minor" and error.confidence < 0.3 for error in assessment.errors)


@pytest.mark.parametrize(
    ("old", "new", "word"),
    [("Fenster", "Klavier", "Klavier"), ("Fenster", "Fenster nicht", "nicht")],
)
def test_one_wrong_word_is_marked_and_lowers_the_score(shipped, old, new, word):
    faulty = shipped.assess(SOURCE, SOUND.replace(old, new))
    assert word in marked(faulty)
    assert faulty.score < shipped.assess(SOURCE, SOUND).score - 10


EVERYDAY = [
    ("Water the plants twice a week.", "Gießen Sie die Pflanzen zweimal pro [Woche|Monat]."),
    ("The driver thanked the mechanic.", "Le [chauffeur a remercié le mécanicien|mécanicien a remercié le chauffeur]."),
    ("This door must stay locked.", "Esta puerta debe permanecer [cerrada con llave|abierta]."),
    ("We do not accept cheques.", "[Non accettiamo|Accettiamo] assegni."),
    ("Your parcel has left our warehouse.", "Ваша посылка [покинула|прибыла на] наш склад."),
    ("It's raining cats and dogs, so take a taxi.", "Es regnet in Strömen, also nimm [ein Taxi|ein Fahrrad]."),
    ("My sister lives in Canada.", "[姉|兄]はカナダに住んでいます。"),
    ("Add a little salt.", "加一点[盐|糖]。"),
]


def everyday(estimator, version):
    texts = ((source, re.sub(r"\[(.*)\|(.*)\]", rf"\{version}", both)) for source, both in EVERYDAY)
    return list(estimator.assess_many(texts))


@pytest.mark.parametrize("preset", ["default", "fast"])
def test_one_threshold_tells_sound_everyday_sentences_from_wrong_ones(shipped, preset):
    estimator = shipped if preset == "default" else qe.load(preset)
    sound, faulty = everyday(estimator, 1), everyday(estimator, 2)
    assert wins(*([each.score for each in side] for side in (sound, faulty))).mean() >= 0.9
    assert sum(bool(each.errors) for each in faulty) >= 7
    assert sum(any(error.severity == "major" for error in each.errors) for each in sound) <= 1
    assert len(estimator.runner.loader.encoders) == (2 if preset == "default" else 1)


def test_one_lost_negation_pulls_down_a_paragraph(shipped):
    source = "The lamp is new. It uses little power. Do not cover it. Dust it once a month. Keep the box."
    right = "Die Lampe ist neu. Sie braucht wenig Strom. Decken Sie sie nicht ab. Stauben Sie sie monatlich ab."
    sound, faulty = (
        shipped.assess(source, f"{text} Bewahren Sie den Karton auf.") for text in (right, right.replace("nicht ", ""))
    )
    assert faulty.score < sound.score - 25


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
