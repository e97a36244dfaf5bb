import numpy as np
import pytest
from scipy.stats import pearsonr, spearmanr
from sklearn.metrics import average_precision_score, f1_score, matthews_corrcoef, roc_auc_score

from explainable_qe.evaluation.metrics import confusion, explanation_scores, tag_scores
from explainable_qe.utils.statistics import interval, pearson, pearson_terms, ranks, resampled_sums


@pytest.mark.parametrize("seed", range(20))
def test_metrics_agree_with_the_libraries_even_with_ties(seed):
    rng = np.random.default_rng(seed)
    gold, values = np.array([0, 1, *rng.integers(0, 2, 12)], dtype=float), rng.integers(0, 5, 14) / 4
    ranking = explanation_scores([gold], [values])
    assert ranking["auc"] == pytest.approx(roc_auc_score(gold, values))
    assert ranking["ap"] == pytest.approx(average_precision_score(gold, values))
    tags = values > 0.4
    expected = {"mcc": matthews_corrcoef(gold, tags), "f1_ok": f1_score(gold, tags, pos_label=0)}
    assert tag_scores(confusion(gold, tags)) == pytest.approx(expected | {"f1_bad": f1_score(gold, tags)})
    expected = {"pearson": pearsonr(gold, values)[0], "spearman": spearmanr(gold, values)[0]}
    both = {"pearson": (gold, values), "spearman": (ranks(gold), ranks(values))}
    assert {name: pearson(pearson_terms(*each).sum(0)) for name, each in both.items()} == pytest.approx(expected)


def test_ties_are_not_broken_in_golds_favour():
    for gold in ([1.0, 0, 0, 0], [0, 0, 0, 1.0]):
        assert explanation_scores([np.array(gold)], [np.zeros(4)]) == {"auc": 0.5, "ap": 0.25, "recall": 0.25}


def test_recall_counts_the_errors_among_the_top_k():
    assert explanation_scores([np.array([1.0, 1, 0, 0])], [np.array([0.9, 0.1, 0.5, 0.0])])["recall"] == 0.5


def test_sentences_of_one_class_are_skipped():
    gold = [np.zeros(2), np.ones(2), np.array([0.0, 1.0])]
    assert explanation_scores(gold, [np.array([0.1, 0.2])] * 3)["auc"] == 1


def test_a_bootstrap_interval_is_two_standard_errors_wide_on_each_side():
    values = np.random.default_rng(0).normal(5, 2, 400)
    mean, low, high = interval(resampled_sums(values) / 400)
    assert (mean, mean - low, high - mean) == pytest.approx((values.mean(), 0.196, 0.196), abs=0.025)
