import numpy as np

from explainable_qe.annotation.spans import Marking, find_spans
from explainable_qe.records import Levels, Pair
from explainable_qe.text.words import split_words

PAIR = Pair(split_words("the old red door opens"), split_words("die Tür geht auf"))
LINKS = [(0, 0), (3, 1), (4, 2)]
MARKING = Marking(minor=Levels(0.5, 0.5, 0.5), major=Levels(0.5, 0.5, 0.5))


def values(words=(0, 0, 0, 0), gaps=(0, 0, 0, 0, 0), source=(0, 0, 0, 0, 0)):
    return Levels(*(np.array(level, dtype=float) for level in (words, gaps, source)))


def spans(errors, major):
    return [tuple(span.to_dict().values()) for span in find_spans(PAIR, errors, major, LINKS, MARKING)]


def test_neighbours_make_one_span_as_severe_as_the_worst():
    errors = values(words=(0.6, 0, 0.7, 0.9))
    assert spans(errors, values(words=(0, 0, 0.8, 0))) == [
        ("translation", 0, 3, "die", "minor", 0.6),
        ("translation", 8, 16, "geht auf", "major", 0.9),
    ]


def test_a_mistranslation_is_shown_once():
    errors = values(words=(0, 0.9, 0, 0), gaps=(0, 0.8, 0, 0, 0), source=(0, 0, 0, 0.9, 0))
    assert spans(errors, errors) == [("translation", 4, 7, "Tür", "major", 0.9)]


def test_a_wrong_word_and_the_unaligned_source_words_that_it_replaced_are_one_error():
    errors = values(words=(0, 0, 0, 0.9), source=(0, 0, 0, 0, 0.8))
    word, source = find_spans(PAIR, errors, errors, LINKS[:2], MARKING)
    assert (word.text, word.left_out, source.text) == ("auf", (4,), "opens")


def test_left_out_words_get_a_caret_at_the_likeliest_gap():
    errors = values(gaps=(0.1, 0.3, 0.2, 0, 0), source=(0, 0.8, 0.9, 0, 0))
    caret, source = find_spans(PAIR, errors, values(), LINKS, MARKING)
    assert (caret.start, caret.end, caret.left_out, caret.confidence) == (3, 3, (1, 2), 0.9)
    assert (source.side, source.text, source.severity) == ("source", "old red", "minor")
