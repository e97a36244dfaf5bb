import pytest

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
