from dataclasses import replace

import pytest

from explainable_qe import records
from explainable_qe.corpora.contrastive import glosses
from explainable_qe.corpora.contrastive.contrast import Contrast
from explainable_qe.evaluation import explanations
from explainable_qe.records import Fix, Location, MarkedError, Pair
from explainable_qe.text.words import split_words

SOUND, FAULTY = (Pair(split_words("apple bread"), split_words(text)) for text in ("appleo breado", "appleo zorp"))
PLACE = Location.of_words(FAULTY, "translation", range(1, 2))


@pytest.fixture
def blank(tiny):
    return replace(tiny.assess("apple bread", "appleo zorp"), errors=())


def contrast(kind):
    return Contrast(SOUND, FAULTY, "en-de", (PLACE.offsets,), kind)


def test_each_kind_weighs_the_same_and_unmarked_errors_do_not_count(blank):
    def marked(category):
        return replace(blank, errors=(MarkedError((PLACE,), PLACE, None, "major", 1, category, "Wrong."),))

    contrasts = [*[contrast("antonym")] * 3, contrast("name"), contrast("name")]
    found = [*[marked(records.MISTRANSLATION)] * 3, marked(records.GRAMMAR), blank]
    assert explanations.categories("", contrasts, found)["category right"][0] == pytest.approx(0.5)


def test_only_the_correction_itself_counts_as_restored(blank):
    fixed = [replace(blank, fix=text and Fix(text, 90)) for text in ("appleo breado", "appleo", "x y z", None)]
    figures = explanations.restorations("", [contrast("name")] * 4, fixed, fixed[2:])
    assert {name: values[0] for name, values in figures.items()} == pytest.approx(
        {"restored": 1 / 4, "fixed": 3 / 4, "closer fix": 1 / 3, "further fix": 1 / 3, "left alone": 1 / 2}
    )


def test_a_gloss_is_right_only_if_it_is_listed(blank):
    rows = glosses.read()[:4]
    endings = iter([f"means “{rows[0].glosses[0]}”", "means “zorp”", "", ""])

    def with_glosses(assessments):
        return [replace(each, errors=(replace(each.errors[0], reason=next(endings)),)) for each in assessments]

    figures = explanations.glosses("", rows, [blank] * 4, with_glosses)
    assert {name: values[0] for name, values in figures.items()} == {"lookup given": 0.5, "lookup right": 0.5}
