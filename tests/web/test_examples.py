"""What each of the page's examples promises, on the shipped weights. If new weights break one, choose another."""

import pytest

from explainable_qe.annotation.marks import marks_of
from explainable_qe.records import ADDITION, MISTRANSLATION, OMISSION
from explainable_qe.web.examples import EXAMPLES

# Each mark's category and words, then the words that Apply replaces and what it puts there.
PROMISES = {
    "Mistranslation": ([(MISTRANSLATION, "Küche")], ("die Küche", "der Garten")),
    "Omission": ([(OMISSION, "away from children")], None),
    "Addition": ([(ADDITION, "with free drinks for all passengers")], (" with free drinks for all passengers", "")),
    "Wrong number": ([(MISTRANSLATION, "1985")], ("1985", "1895")),
    "Clean": ([], None),
    "Chinese": ([(MISTRANSLATION, "医院")], None),
    "Arabic": ([(MISTRANSLATION, "المطار")], ("المطار", "الجامعة")),
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_gets_its_marks_and_is_clean_after_apply(shipped, name):
    (source, translation), (marks, edit) = EXAMPLES[name], PROMISES[name]
    assessment = shipped.assess(source, translation, fix=True)
    found = [(mark.category, mark.words(source, translation), mark.severity) for mark in marks_of(assessment)]
    assert found == [(*mark, "major") for mark in marks]
    assert (assessment.fix and assessment.fix.translation) == (edit and translation.replace(*edit))
    if assessment.fix:
        fixed = shipped.assess(source, assessment.fix.translation)
        assert (marks_of(fixed), round(fixed.score)) == ((), round(assessment.fix.score))
