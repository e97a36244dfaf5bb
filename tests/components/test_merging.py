import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

SOURCE, TRANSLATION = "apple bread cloud", "appleo breado cloudo"


def test_tags_change_neither_the_score_nor_the_words_values(tiny):
    plain = tiny.assess(SOURCE, TRANSLATION)
    tagged = tiny.assess('<a href="/x">apple</a> bread cloud', '<a href="/x">appleo</a> breado cloudo')
    first, second, third = plain.verdict.errors.words
    assert tagged.score == pytest.approx(plain.score)
    assert tagged.verdict.errors.words.tolist() == pytest.approx([0, first, 0, second, third])
    assert tagged.alignment == tuple(tuple([1, 3, 4][word] for word in link) for link in plain.alignment)


def test_a_message_scores_as_its_worst_branch(tiny):
    message = "{{kind, select, a {{{}}} other {{{}}}}}"
    branches = [tiny.assess(SOURCE, text).score for text in (TRANSLATION, "drumo eagleo")]
    whole = tiny.assess(message.format(SOURCE, SOURCE), message.format(TRANSLATION, "drumo eagleo"))
    assert whole.score == pytest.approx(min(branches), abs=0.5)
    assert abs(branches[0] - branches[1]) > 1


def test_markup_alone_is_left_to_the_rules(tiny):
    assert tiny.assess("<br/>%s: %d", "<br/>%s : %d", lime=True, fix=True).score == 100
    assert tiny.assess("<br/>%s: %d", "<br/>%s").score < 100
    assert tiny.assess("<br/>%s: %d", "").score == tiny.assess("<b>apple</b>", "<b></b>").score == 0


PARTS = [
    *("<b>", "</b>", "%s", "{n}", "#", "**", "&amp;", '<img alt="drum">', "{n, plural, one {", "} other {", "}}", "}"),
    *("apple ", "appleo ", ". ", "10 miles ", "16 km ", "2 h 30 "),
]
MARKED_UP = st.lists(st.sampled_from(PARTS), min_size=1, max_size=14).map("".join)


@settings(derandomize=True, max_examples=80, deadline=None)
@given(MARKED_UP, MARKED_UP, st.booleans())
def test_any_markup_gives_a_value_for_every_word(tiny, source, translation, explained):
    assessment = tiny.assess(source, translation, source_language="en", lime=explained, fix=explained)
    assert [len(level) for level in assessment.verdict.errors] == list(assessment.pair.sizes)
    assert 0 <= assessment.score <= 100
    assert assessment.chunks[-1].translation[1] == len(assessment.pair.translation)
