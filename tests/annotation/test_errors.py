import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explainable_qe import records
from explainable_qe.annotation.errors import find_errors
from explainable_qe.annotation.spans import Marking, level_of
from explainable_qe.records import Check, Estimate, Levels, Pair, Place
from explainable_qe.text.words import split_words

PAIR = Pair(split_words("the old red door opens"), split_words("die Tür geht auf"))
LINKS = [(0, 0), (3, 1), (4, 2)]
MARKING = Marking(minor=Levels(0.5, 0.5, 0.5), major=Levels(0.5, 0.5, 0.5))


def values(words=(0, 0, 0, 0), gaps=(0, 0, 0, 0, 0), source=(0, 0, 0, 0, 0)):
    return Levels(*(np.array(level, dtype=float) for level in (words, gaps, source)))


def errors_of(errors, major=None, links=LINKS, checks=(), pair=PAIR, categories=None):
    return find_errors(pair, Estimate(50, errors, major, categories=categories), links, checks, MARKING)


def text(place, pair=PAIR):
    return place and (getattr(pair, place.side).raw[place.start : place.end] or "^")


def shown(errors):
    return [([text(place) for place in error.marked], error.severity) for error in errors]


def test_neighbours_make_one_error_as_severe_as_the_worst():
    errors = errors_of(values(words=(0.6, 0, 0.7, 0.9)), values(words=(0, 0, 0.8, 0)))
    assert shown(errors) == [(["die"], "minor"), (["geht auf"], "major")]
    assert [error.confidence for error in errors] == [0.6, 0.9]


def test_a_mistranslation_is_shown_once_and_names_its_counterpart():
    [error] = errors_of(values(words=(0, 0.9, 0, 0), gaps=(0, 0.8, 0, 0, 0), source=(0, 0, 0, 0.9, 0)))
    assert shown([error]) == [(["Tür"], "major")]
    assert (text(error.source), error.category) == ("door", records.MISTRANSLATION)
    assert "“Tür”" in error.reason
    assert "“door”" in error.reason


def test_a_lost_negation_is_one_omission_though_it_is_linked_to_its_verb():
    pair = Pair(split_words("do not close it now"), split_words("schließen Sie es jetzt"))
    found = values(words=(0.5, 0, 0, 0), gaps=(0, 0.7, 0, 0, 0.6), source=(0, 0.97, 0, 0, 0))
    [error] = errors_of(found, links=[(1, 0), (2, 0), (3, 2), (4, 3)], pair=pair)
    assert (error.category, error.reason, error.translation.start) == (records.OMISSION, "“not” is not translated.", 9)


@pytest.mark.parametrize(("links", "count"), [([(0, 3), (4, 0)], 1), ([(0, 0), (4, 3)], 2)])
def test_two_words_in_each_others_place_are_one_error(links, count):
    pair = Pair(split_words("Anna will be paying Ben"), split_words("Ben zahlt an Anna"))
    errors = errors_of(values(words=(0.9, 0, 0, 0.8), source=(0.7, 0, 0, 0, 0.7)), links=links, pair=pair)
    assert len(errors) == count
    assert (errors[0].reason == "“Ben” and “Anna” seem to have changed places.") == (count == 1)


@pytest.mark.parametrize(("probability", "count"), [(0.6, 1), (0.85, 2)])
def test_a_surely_wrong_word_is_not_hidden_by_a_rule_beside_it(probability, count):
    pair = Pair(split_words("we need 3 hammers"), split_words("wir brauchen 8 Lampen"))
    check = Check("number", "Another number.", 0.75, (Place("translation", 13, 14, "major"),))
    found = values(words=(0, 0, 0.9, probability), source=(0, 0, 0, 0))
    assert len(errors_of(found, links=[(3, 3)], checks=[check], pair=pair)) == count


def test_a_wrong_word_and_the_unaligned_source_words_that_it_replaced_are_one_error():
    errors = errors_of(values(words=(0, 0, 0, 0.9), source=(0, 0, 0, 0, 0.8)), links=LINKS[:2])
    assert shown(errors) == [(["auf", "opens"], "major")]


def test_left_out_words_get_a_caret_at_the_likeliest_gap():
    [error] = errors_of(values(gaps=(0.1, 0.3, 0.2, 0, 0), source=(0, 0.8, 0.9, 0, 0)), values())
    assert shown([error]) == [(["^", "old red"], "minor")]
    assert (error.translation.start, error.confidence, error.category) == (3, 0.9, records.OMISSION)
    assert error.reason == "“old red” is not translated."


def test_one_lost_word_is_one_omission_however_many_gaps_are_marked():
    errors = errors_of(values(gaps=(0.7, 0.9, 0.8, 0.6, 0), source=(0, 0.9, 0, 0, 0)))
    assert shown(errors) == [(["^", "old"], "major")]


def test_the_two_parts_of_a_separable_verb_are_one_error():
    pair = Pair(split_words("open the door"), split_words("mach die Tür zu"))
    [error] = errors_of(values(words=(0.9, 0, 0, 0.9), source=(0, 0, 0)), links=[(0, 0), (0, 3)], pair=pair)
    assert [text(place, pair) for place in error.marked] == ["mach", "zu"]


@pytest.mark.parametrize("severity", ["minor", "major"])
def test_the_places_of_a_check_are_one_error_with_its_category_message_and_severity(severity):
    places = Place("translation", 0, 3, severity), Place("translation", 13, 16, severity), Place("source", 12, 16)
    check = Check("some", "It is so.", places=places, category=records.TERMINOLOGY)
    [error] = errors_of(values(words=(0.9, 0, 0, 0), source=(0, 0, 0, 0.9, 0)), checks=[check])
    assert shown([error]) == [(["die", "auf"], severity)]
    assert (error.category, error.reason, text(error.source)) == (records.TERMINOLOGY, "It is so.", "door")


def test_a_minor_rule_does_not_hide_a_major_error_beside_it():
    check = Check("some", "It is so.", places=(Place("translation", 0, 3, "minor"),))
    assert shown(errors_of(values(words=(0.9, 0.9, 0, 0)), checks=[check])) == [(["die"], "minor"), (["Tür"], "major")]


def test_a_rule_about_spaces_gets_a_caret():
    check = Check("some", "It is so.", places=(Place("translation", 7, 8, "minor"),))
    [error] = errors_of(values(), checks=[check])
    assert error.translation.offsets == (7, 7)


def test_the_learned_category_is_used_when_there_is_one():
    learned = np.tile([0.1, 0.1, 0.4, 0.3, 0.1], (4, 1))  # its first choice cannot be: the word is not the source's
    [error] = errors_of(values(words=(0.9, 0, 0, 0)), categories=learned)
    assert error.category == records.GRAMMAR


@pytest.mark.parametrize(
    ("translation", "category"),
    [("die Tür opens", records.UNTRANSLATED), ("die Tür leider", records.ADDITION), ("die Tür ?", records.PUNCTUATION)],
)
def test_without_a_learned_category_the_evidence_decides(translation, category):
    pair = Pair(split_words("the door opens"), split_words(translation))
    links = [(0, 0), (1, 1), (2, 1)]
    [error] = errors_of(values((0, 0, 0.9), (0, 0, 0, 0), (0, 0, 0)), links=links, pair=pair)
    assert error.category == category


def probabilities(size):
    return st.lists(st.sampled_from([0, 0.9]), min_size=size, max_size=size)


PLACES = st.builds(
    lambda side, start, size, severity: Place(side, start, start + size, severity),
    st.sampled_from(["source", "translation"]),
    st.integers(0, 9),
    st.integers(0, 7),
    st.sampled_from([None, "minor", "major"]),
)


@given(
    st.builds(values, probabilities(4), probabilities(5), probabilities(5)),
    st.lists(st.tuples(st.integers(0, 4), st.integers(0, 3)), unique=True),
    st.lists(st.lists(PLACES, max_size=3).map(lambda places: Check("some", "So.", places=tuple(places))), max_size=3),
)
def test_no_place_belongs_to_two_errors_and_something_marked_is_always_shown(errors, links, checks):
    found = errors_of(errors, links=links, checks=checks)
    places = [(level_of(place), index) for error in found for place in error.marked for index in place.places]
    assert len(places) == len(set(places))
    assert all(error.marked and error.reason and (error.translation or error.source) for error in found)
    assert found or not any(level.any() for level in errors)


@pytest.mark.parametrize("link", [(2, 0), (2, 1)])
def test_a_wrong_word_with_no_link_or_one_to_an_article_gets_the_likeliest_source_word_near_by(link):
    pair = Pair(split_words("stir in the flour gently"), split_words("den Hammer sanft unterrühren"))
    errors = values(words=(0, 0.9, 0, 0), source=(0, 0, 0, 0.3, 0))
    [error] = errors_of(errors, links=[(0, 3), (1, 3), link, (4, 2)], pair=pair)
    assert (error.category, text(error.source, pair)) == (records.MISTRANSLATION, "flour")


def test_a_counterpart_leaves_out_the_tags_around_it():
    pair = Pair(split_words("click <b>Save</b> now"), split_words("jetzt Löschen klicken !"))
    [error] = errors_of(values(words=(0, 0.9, 0, 0)), links=[(1, 1), (2, 1), (3, 1)], pair=pair)
    assert text(error.source, pair) == "Save"
