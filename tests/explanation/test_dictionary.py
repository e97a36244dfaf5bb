"""These read LaBSE and XLM-R as published, and none of the trained weights."""

import os
from dataclasses import replace
from pathlib import Path

import pytest

from explainable_qe import records
from explainable_qe.explanation.dictionary.embedder import Phrase
from explainable_qe.explanation.dictionary.word_lists import load_index, spell
from explainable_qe.explanation.fixing.relatives import relatives_in
from explainable_qe.records import Location, MarkedError


def planted(estimator, source, translation, languages, category=records.MISTRANSLATION):
    """An assessment whose one error is the words in brackets."""
    texts = {"source": source, "translation": translation}
    names = dict(zip(("source_language", "target_language"), languages.split("-"), strict=True))
    assessment = estimator.assess(*(text.replace("[", "").replace("]", "") for text in texts.values()), **names)
    there, here = (
        Location.of_words(
            assessment.pair, side, getattr(assessment.pair, side).overlapping(text.find("["), text.find("]") - 1)
        )
        if "[" in text
        else None
        for side, text in texts.items()
    )
    return replace(assessment, errors=(MarkedError((here,), here, there, "major", 1, category, "Wrong."),))


def test_words_are_translated_into_a_language_with_a_list(shipped):
    found = shipped.dictionary.look_up([Phrase("Fenster"), Phrase("雨"), Phrase("понедельник")], "en-GB", 6)
    assert [each[0].word for each in found] == ["window", "rain", "Monday"]
    assert shipped.dictionary.look_up([Phrase("window")], "sw", 6) == [[]]


def test_a_lookup_does_not_depend_on_the_others(shipped):
    [alone] = shipped.dictionary.look_up([Phrase("chien")], "en", 4)
    among = shipped.dictionary.look_up([Phrase("la " * 99), Phrase("\u200b"), Phrase("chien")], "en", 4)[2]
    assert [each.word for each in among] == [each.word for each in alone]


def test_listed_words_get_back_their_capitals_and_letters(shipped):
    spelled = spell(["strasse", "gross", "dass", "zucker", "gehen"], "de", shipped.dictionary.embedder)
    assert spelled == ["Straße", "groß", "dass", "Zucker", "gehen"]


def test_an_index_is_kept_and_survives_damage_or_a_folder_that_cannot_be_made(shipped, tmp_path, monkeypatch):
    monkeypatch.setenv("EXPLAINABLE_QE_CACHE", str(tmp_path))
    words = load_index("nl", 300, shipped.dictionary.embedder).words
    [file] = Path(os.environ["EXPLAINABLE_QE_CACHE"]).rglob("*.safetensors")
    size = file.stat().st_size
    os.truncate(file, 100)
    assert load_index("nl", 300, shipped.dictionary.embedder).words == words
    assert file.stat().st_size == size
    monkeypatch.setenv("EXPLAINABLE_QE_CACHE", str(file))
    assert load_index("nl", 300, shipped.dictionary.embedder).words == words


@pytest.mark.parametrize(
    ("source", "translation", "reason"),
    [
        ("We met at [sunset].", "Wir trafen uns bei [Sonnenaufgang].",
         "“Sonnenaufgang” means “sunrise”; the source says “sunset”."),
        ("Bring the [ladder].", "Bring den [Zwurbelkrampf] mit.", "Wrong."),  # no such word
        ("It needs a new [window].", "Es braucht ein neues [Fenster].", "Wrong."),  # it means what the source says
        ("Sign in with [Google].", "Mit [Facebook] anmelden.", "Wrong."),  # it means itself
    ],
)  # fmt: skip
def test_a_gloss_is_given_only_if_it_is_sure_and_says_something(shipped, source, translation, reason):
    [assessment] = shipped.with_glosses([planted(shipped, source, translation, "en-de")])
    assert [span.reason for span in assessment.spans] == [reason]


@pytest.mark.parametrize(
    ("source", "translation", "category", "expected"),
    [
        ("She drives a [black] car.", "Sie fährt ein [gelbes] Auto.", records.MISTRANSLATION, ["schwarzes"]),
        ("We see the [house] from here.", "Wir sehen den [Hund] von hier.", records.MISTRANSLATION, ["das", "Haus"]),
        ("The children are playing outside.", "Die Kinder [spielt] draußen.", records.GRAMMAR, ["spielen"]),
        ("That is a good question.", "Das ist eine gute [Frgae].", records.SPELLING, ["Frage"]),
    ],
)  # fmt: skip
def test_the_right_word_is_proposed_in_the_right_form(shipped, source, translation, category, expected):
    assessment = planted(shipped, source, translation, "en-de", category)
    best, *_ = shipped.fixer.rewrites(assessment, assessment.errors[0], assessment.chunks[0], False)
    assert [change.text for change in best] == expected


def test_relatives_share_a_stem_or_differ_by_a_slip():
    german = relatives_in("de")
    assert "kleinem" in german.inflections("klein", 3, like="großem")
    assert german.respellings("Wohnnug", 1) == ["wohnung"]
