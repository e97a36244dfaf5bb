from dataclasses import replace

import numpy as np
import pytest

from explainable_qe import records
from explainable_qe.explanation.fixing.fixer import Change
from explainable_qe.explanation.fixing.suggestions import suggest
from explainable_qe.records import Location, MarkedError

SOURCE, RIGHT = "apple bread cloud drum", "appleo breado cloudo drumo"
WRONG = RIGHT.replace("breado", "zorp")


def suggested(tiny, assessment, *rewrites):
    return suggest(assessment, lambda *_: rewrites, lambda texts: [tiny.assess(*each) for each in texts], False)


def with_error(assessment, place, category, source=None):
    return replace(assessment, errors=(MarkedError((place,), place, source, "major", 1, category, "Wrong."),))


def with_learned_categories(assessment, words, category):
    learned = np.ones((len(assessment.pair.translation), len(records.WORD_CATEGORIES)))
    assessment = replace(assessment, verdict=replace(assessment.verdict, categories=learned))
    return with_error(assessment, Location.of_words(assessment.pair, "translation", words), category)


def test_the_first_rewrite_that_leaves_no_error_is_the_fix(tiny):
    record = suggested(
        tiny, tiny.assess(SOURCE, WRONG), (Change(7, 11, "blick"),), (Change(7, 11, "breado"),)
    ).to_dict()
    assert record["fix"] == {"translation": RIGHT, "score": tiny.assess(SOURCE, RIGHT).score}
    assert [span["replacement"] for span in record["spans"] if span["side"] == "translation"] == ["breado"]


def test_a_rewrite_that_is_still_wrong_is_not_offered(tiny):
    assessment = suggested(tiny, tiny.assess(SOURCE, WRONG), (Change(7, 11, "blick"),))
    assert (assessment.fix, assessment.edits) == (None, ())
    assert {span.replacement for span in assessment.spans} == {None}


def test_a_caret_moves_to_where_the_missing_word_fits(tiny):
    assessment = tiny.assess(SOURCE, "appleo cloudo drumo")
    assessment = with_error(assessment, Location.of_gap(assessment.pair, 2), records.OMISSION)
    assessment = replace(assessment, verdict=replace(assessment.verdict, score=0))
    perfect = replace(tiny.assess(SOURCE, RIGHT), errors=())
    [span] = suggest(
        assessment, lambda *_: [(Change(6, 6, " breado"),)], lambda texts: [perfect] * len(texts), False
    ).spans
    assert (span.start, span.end, span.replacement) == (6, 6, " breado")


@pytest.mark.parametrize(
    ("translation", "category", "is_deleted"),
    [
        (WRONG, records.MISTRANSLATION, False),
        (WRONG, records.GRAMMAR, False),
        (WRONG, records.ADDITION, True),
        ("appleo appleo breado", records.MISTRANSLATION, True),
    ],
)
def test_only_additions_and_repeats_are_deleted(tiny, translation, category, is_deleted):
    assessment = tiny.assess(SOURCE, translation)
    assessment = with_learned_categories(assessment, range(1, 2), category)
    rewrites = tiny.fixer.rewrites(assessment, assessment.errors[0], assessment.chunks[0], False)
    assert any(not change.text for rewrite in rewrites for change in rewrite) == is_deleted


def test_a_rule_that_knows_the_right_text_supplies_it(tiny):
    assessment = tiny.assess(f"{SOURCE} 40", f"{RIGHT} 90")
    [error] = [error for error in assessment.errors if error.check]
    assert tiny.fixer.rewrites(assessment, error, assessment.chunks[0], False) == [(Change(27, 29, "40"),)]


def test_a_deletion_passes_its_capital_on_and_needs_a_major_error_and_a_learned_category(tiny):
    assessment = with_learned_categories(tiny.assess(SOURCE, f"Zorp {RIGHT}"), range(1), records.ADDITION)
    [error], [chunk] = assessment.errors, assessment.chunks
    assert tiny.fixer.rewrites(assessment, error, chunk, False) == [(Change(0, 6, "A"),)]
    assert tiny.fixer.rewrites(assessment, replace(error, severity="minor"), chunk, False) == []
    unlearned = replace(assessment, verdict=replace(assessment.verdict, categories=None))
    assert tiny.fixer.rewrites(unlearned, error, chunk, False) == []
