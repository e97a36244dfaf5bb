import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explainable_qe.records import Estimate, Levels, Pair
from explainable_qe.text.chunks import cut, join
from explainable_qe.text.words import split_words

SENTENCES = [f"Topic{n} begins here and item{n} follows with thing{n} and case{n} too." for n in range(30)]


def embed(texts):
    vectors = np.zeros((len(texts), 512))
    for row, text in zip(vectors, texts, strict=True):
        for token in text.tokens:
            row[zlib.crc32(token.encode()) % 512] += 3 if token[-1].isdigit() else 1
    return vectors


def chunks_of(source, translation, window=60):
    pair = Pair(split_words(source), split_words(translation))
    return pair, cut(pair, embed, lambda part: len(part.source) + len(part.translation) <= window)


def raw_chunks(source, translation, window=60):
    pair, chunks = chunks_of(" ".join(source), " ".join(translation), window)
    return [tuple(text.raw for text in chunk.of(pair)) for chunk in chunks]


def test_a_short_pair_is_read_whole():
    assert len(raw_chunks(SENTENCES[:2], SENTENCES[:2])) == 1


def test_three_short_sentences_are_read_apart():
    short = ["Stop1 it.", "Wait2 here.", "Go3 home."]
    assert raw_chunks(short, short) == list(zip(short, short, strict=True))


def scored(score, major):
    values = Levels(np.array([major]), np.zeros(2), np.zeros(1))
    return Estimate(score, values, values)


@pytest.mark.parametrize("place", range(6))
def test_a_sure_error_costs_a_paragraph_what_it_costs_a_sentence_and_errors_add_up(place):
    chunks = [scored(90, 0.03)] * 5
    chunks.insert(place, scored(48, 0.95))
    assert join(chunks).score == pytest.approx(48, abs=1)
    assert join([*chunks, scored(48, 0.95)]).score < 35


def test_doubts_that_a_long_text_is_bound_to_raise_cost_it_little():
    assert join([*[scored(90, 0.03)] * 47, *[scored(60, 0.7)] * 3]).score == pytest.approx(88, abs=1.5)


def test_sentences_stay_paired_across_a_merge_and_an_omission():
    merged = f"{SENTENCES[1][:-1]}, {SENTENCES[2]}"
    chunks = raw_chunks(SENTENCES[:8], [SENTENCES[0], merged, *SENTENCES[3:5], *SENTENCES[6:8]])
    assert (" ".join(SENTENCES[1:3]), merged) in chunks
    assert chunks[-1] == (SENTENCES[7], SENTENCES[7])
    assert all(translation[:6] in source for source, translation in chunks)


@pytest.mark.parametrize("ending", [",", "", "\n"])
def test_a_side_without_full_stops_follows_the_other_sides_sentences(ending):
    chunks = raw_chunks(
        SENTENCES[:12], [sentence.lower().replace(".", ending).replace("topic", "Topic") for sentence in SENTENCES[:12]]
    )
    assert [source for source, _ in chunks] == SENTENCES[:12]
    assert all(f"thing{number} " in translation for number, (_, translation) in enumerate(chunks))


def test_a_translation_that_stops_early_leaves_the_rest_unmatched():
    chunks = raw_chunks(SENTENCES, SENTENCES[:3], window=500)
    assert chunks[0] == (SENTENCES[0], SENTENCES[0])
    assert chunks[-1][1] == ""


@given(*[st.lists(st.sampled_from(["Ab ", "c ", ". ", "。", "字", "\n"]), min_size=1, max_size=150).map("".join)] * 2)
def test_chunks_cover_every_word_once_and_fit(source, translation):
    pair, chunks = chunks_of(f"A {source}", translation, window=12)
    for side, text in enumerate(pair):
        assert [word for chunk in chunks for word in range(*chunk[side])] == list(range(len(text)))
    assert all(sum(map(len, chunk.of(pair))) <= 12 for chunk in chunks if all(chunk.of(pair)))


def test_joining_keeps_every_place_and_length_does_not_move_the_score():
    chunk = Estimate(80.0, Levels(np.array([0.1]), np.array([0.2, 0.7]), np.array([0.3])))
    joined = join([chunk] * 3)
    assert joined.score == 80
    assert joined.errors.gaps.tolist() == [0.2, 0.7, 0.7, 0.7]
