from dataclasses import replace

import numpy as np
import pytest

from explainable_qe.corpora.contrastive.contrast import Contrast
from explainable_qe.corpora.examples import sound
from explainable_qe.evaluation import faithfulness
from explainable_qe.evaluation.evaluate import evaluate
from explainable_qe.evaluation.report import format_report

SOURCE, FAULTY = "apple bread cloud drum", "appleo breado zorp drumo"


@pytest.fixture(scope="module")
def faulty(tiny):
    return tiny.assess(SOURCE, FAULTY)


def explained_as(assessment, values):
    estimate = assessment.components["transquest"]
    errors = estimate.errors._replace(words=np.array(values, float))
    return replace(assessment, components={"transquest": replace(estimate, errors=errors)})


def contrast(assessment, kind, place=(14, 18)):
    return Contrast(assessment.pair, assessment.pair, "en-de", (place,), kind)


@pytest.mark.parametrize(("values", "share"), [([0, 0.2, 0.9, 0], 1), ([1, 0, 0.9, 0], 0), ([0, 0, 0, 0], 0.25)])
def test_the_top_word_is_measured_beside_chance(faulty, values, share):
    rows = [contrast(faulty, "name"), contrast(faulty, "omission", (2, 2)), contrast(faulty, "typo")]
    explained = [explained_as(faulty, each) for each in (values, values, [0, 0, 1, 0])]
    found = {metric: each[0] for metric, each in faithfulness.top_word("set", rows, explained).items()}
    assert found == {
        "lime top": (share + 1) / 2,
        "random top": 0.25,
        "lime top one word": share,
        "random top one word": 0.25,
    }


def test_deleting_the_top_word_is_measured_beside_deleting_a_random_one(faulty):
    def score(pairs):
        return [90 - 40 * ("zorp" in pair.translation.tokens) for pair in pairs]

    found = faithfulness.deletion("set", score, [explained_as(faulty, [0, 0, 1, 0])] * 200)
    assert found["lime deletion"][0] == pytest.approx(0.4)
    assert found["random deletion"][0] == pytest.approx(0.1, abs=0.04)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # so few rows leave other figures undefined
@pytest.mark.parametrize("lime", [False, True])
def test_the_report_has_faithfulness_only_with_lime(tiny, faulty, lime):
    sets = {"critical": {"name": [contrast(faulty, "name")]}, "eval4nlp": {"et-en": [sound(faulty.pair, "et-en")] * 2}}
    page = format_report(evaluate(tiny, sets, lime), "dev", "command")
    assert ("| The top word is the planted antonym or name | 1.000" in page) == lime
    assert ("| Gain from deleting the top word |" in page) == lime
