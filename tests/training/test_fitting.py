import numpy as np
import pytest
from scipy.special import expit

from explainable_qe.training.tuning.fitting import fit_mix, fit_threshold
from explainable_qe.training.tuning.head_choice import choose_heads


def test_a_mix_recovers_the_weights_behind_its_labels():
    useful, noise = np.random.default_rng(0).normal(size=(2, 2000))
    mix = fit_mix([{"useful": useful, "noise": noise}], [expit(2 * useful - 1)], [1.0])
    assert (mix.bias, mix.weights["useful"], mix.weights["noise"]) == pytest.approx((-1, 2, 0), abs=0.05)


def test_a_threshold_is_found_among_small_values():
    values = np.repeat([0.018, 0.03], [900, 100])
    assert 0.018 < fit_threshold([(np.repeat([0.0, 1.0], [900, 100]), values)]) <= 0.03


def test_the_head_that_points_at_errors_is_chosen():
    rng, labels = np.random.default_rng(0), [np.array([0.0, 1.0, 0.0])] * 50
    received = [rng.normal(size=(3, 4)) + 9 * np.outer(gold, [0, 0, 1, 0]) for gold in labels]
    assert choose_heads(received, labels) == (2,)
