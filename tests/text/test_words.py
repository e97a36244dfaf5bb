import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from explainable_qe.text.edits import word_edits
from explainable_qe.text.words import is_blank, respell, splice, split_words


@pytest.mark.parametrize(
    ("raw", "words"),
    [
        ("It's 3,500.25 km, isn't it?", ["It's", "3,500.25", "km", ",", "isn't", "it", "?"]),
        ("我们明天去图书馆。", ["我们", "明天", "去", "图书", "馆", "。"]),
        ("แมวกินปลา", ["แมว", "กิน", "ปลา"]),
        ("किताब मेज़ पर है।", ["किताब", "मेज़", "पर", "है", "।"]),
        ("🧑‍🚀 lands 🇵🇹 here", ["🧑‍🚀", "lands", "🇵🇹", "here"]),
        ("one \u200b two \ufe0f", ["one", "two"]),
        ("Oui\u202f!", ["Oui", "!"]),
        (" \n", []),
    ],
)
def test_words_in_any_script(raw, words):
    assert list(split_words(raw).tokens) == words


def test_pretokenized_words_are_whatever_whitespace_separates():
    assert split_words("l'eau ,  \u200b x-y", pretokenized=True).tokens == ("l'eau", ",", "\u200b", "x-y")


@given(st.text(), st.booleans())
def test_words_are_in_order_and_leave_out_nothing_visible(raw, pretokenized):
    text = split_words(raw, pretokenized)
    edges = [0, *(edge for word in text.words for edge in word), len(raw)]
    assert edges == sorted(edges)
    assert all(start < end for start, end in text.words)
    assert all(is_blank(raw[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True))
    assert len(respell(text)) == len(text)


@pytest.mark.parametrize(
    ("tokenised", "raw"),
    [
        ('He said , " I didn \'t go ( yet ) . "', 'He said, "I didn’t go (yet)."'),
        ("他 买 了 3 本 书 。", "他买了 3 本书。"),
        (unicodedata.normalize("NFD", "déjà vu"), "déjà vu"),
        ("soft\u00adware", "software"),
    ],
)
def test_models_read_tokenised_and_raw_text_alike(tokenised, raw):
    assert respell(split_words(tokenised, pretokenized=True)).raw == respell(split_words(raw)).raw


def test_splice_keeps_the_spacing_of_other_words():
    text = split_words("A well-known fact, really.")
    assert splice(text, 4, 5, ["myth"]).raw == "A well-known myth, really."
    assert splice(text, 1, 4, []).raw == "A fact, really."
    assert splice(text, 0, 0, ["Quite"]).tokens[:2] == ("Quite", "A")


def test_missing_words_go_in_the_earliest_gap_that_the_corpus_rule_allows():
    assert word_edits(["a", "c"], ["A", "b", "c", "d"]).missing == [[], [1], [3]]
    assert word_edits(["a", "x"], ["a", "b", "c"]).missing == [[], [1], []]
    assert word_edits([], ["a"]).missing == [[0]]
