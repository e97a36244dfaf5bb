import numpy as np
import pytest

from explainable_qe.records import Chunk, Levels, Pair
from explainable_qe.text.markup.variants import branch_variants, without_markup
from explainable_qe.text.words import respell, splice, split_words

FILES = "Found {n, plural, =0 {no files} one {# file} other {{n} files}} here."


def pair_of(source, translation):
    return Pair(split_words(source), split_words(translation))


def read(variants):
    return [tuple(respell(text).raw for text in variant.pair) for variant in variants]


@pytest.mark.parametrize(
    ("raw", "words"),
    [
        ('<p><a href="/faq" class="big">Read</a> the <b>rules</b>.</p>', "Read the rules."),
        ("%2$d photos by %1$s", "N photos by X"),
        ("{b} after {a}, {count} times", "Y after X, N times"),
        ('Ask <x id="3"/> for **two**&nbsp;[maps](/m)', "Ask X for two maps"),
        ("R&amp;D at 5%%", "R&D at 5%"),
        ('<img src="a.png" alt="A red barn"/>', "A red barn"),
        ("Satış %5 arttı.", "Satış%5 arttı."),
    ],
)
def test_models_read_the_words(raw, words):
    text = split_words(raw)
    [(plain, _)] = read([without_markup(Pair(text, text))])
    assert plain == respell(text).raw == words


def test_a_tag_is_one_word_unless_the_text_is_pretokenized():
    assert split_words('<a href="x">Go</a>!').tokens == ('<a href="x">', "Go", "</a>", "!")
    assert respell(split_words("<b> Go </b> %s", pretokenized=True)).raw == "<b> Go </b> %s"


def test_parts_and_splices_keep_their_stand_ins():
    text = split_words("<b>Hello</b> dear {user}")
    assert respell(text.part(2, 5)).raw == "dear X"
    assert respell(splice(text, 3, 4, ["my", "friend"])).raw == "Hello my friend X"


def test_plural_branches_are_paired_by_the_number_that_selects_them():
    polish = "Tu {n, plural, =0 {nie ma plików} one {jest # plik} few {są # pliki} other {jest # plików}}."
    assert read(branch_variants(pair_of(FILES, polish), "en", "pl")) == [
        ("Found no files here.", "Tu nie ma plików."),
        ("Found 1 file here.", "Tu jest 1 plik."),
        ("Found 3 files here.", "Tu są 3 pliki."),
        ("Found 5 files here.", "Tu jest 5 plików."),
    ]
    assert read(branch_variants(pair_of(FILES, "{n}件あります"), "en", "ja")) == [
        ("Found 5 files here.", "5件あります")
    ]


def test_nested_branches_are_each_read():
    source = "{g, select, f {She has {n, plural, one {a cat} other {# cats}}} other {They have cats}}"
    translation = "{g, select, f {Sie hat {n, plural, one {eine Katze} other {# Katzen}}} other {Sie haben Katzen}}"
    assert set(read(branch_variants(pair_of(source, translation), "en", "de"))) == {
        ("She has a cat", "Sie hat eine Katze"),
        ("She has 5 cats", "Sie hat 5 Katzen"),
        ("They have cats", "Sie haben Katzen"),
    }


def test_values_and_chunks_return_to_the_words_as_given():
    pair = pair_of("<i>Hi</i> %s", "<i>Hallo</i> du %s<br>")
    variant = without_markup(pair)
    spread = variant.spread(Levels(*(np.arange(1.0, size + 1) for size in variant.pair.sizes)), pair)
    assert [level.tolist() for level in spread] == [[0, 1, 0, 2, 0, 0], [0, 1, 2, 0, 3, 4, 0], [0, 1, 0, 0]]
    chunks = [Chunk((0, 1), (0, 1)), Chunk((1, 2), (1, 3))]
    assert variant.spread_chunks(chunks, pair) == (Chunk((0, 3), (0, 3)), Chunk((3, 4), (3, 6)))
