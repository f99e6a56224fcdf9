"""The sequential count against closed forms and brute force."""

import math
from itertools import product

import numpy as np
import pytest
from scipy.stats import binom

from tests.learning.exact_learners import half_space, intervals, labelings_by_half_spaces, labelings_by_intervals
from vcexplore.base.errors import Cancelled
from vcexplore.base.types import no_progress
from vcexplore.intake.readers.examples.dataset import Reading
from vcexplore.learning.experiments import sequential
from vcexplore.learning.experiments.examples import Experiment, Gaussian, make_source
from vcexplore.learning.experiments.workers import Workers
from vcexplore.learning.learners.built_in import learner_of
from vcexplore.shared.inputs.data import load_training_set


def count(model, source, pool_size, pools=1, param=None, jobs=1, progress=no_progress):
    experiment = Experiment(learner_of(model, param), source, seed=0)
    with Workers(jobs).start(experiment, progress, threads=experiment.learner.vectorised) as run:
        return sequential.count_sequentially(pool_size, pools, run, progress)


def test_the_count_is_exact_while_every_labeling_is_kept():
    assert np.exp(count("threshold", Gaussian(1), 60)[0]) == pytest.approx(np.arange(61) + 1)
    expected = [1] + [labelings_by_half_spaces(size, 2) for size in range(1, 13)]
    assert np.exp(count(half_space, Gaussian(2), 12)[0]) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("model", "param", "inputs", "size", "pools", "formula"),
    [
        ("interval", None, 1, 512, 4, lambda size: labelings_by_intervals(size, 1)),
        (intervals, {"count": 5}, 1, 64, 1, lambda size: labelings_by_intervals(size, 5)),
        (half_space, None, 9, 64, 1, lambda size: labelings_by_half_spaces(size, 9)),
    ],
)
def test_the_logarithm_is_within_six_percent_of_the_formula(model, param, inputs, size, pools, formula):
    logs = count(model, Gaussian(inputs), size, pools, param).mean(axis=0)
    for points in (size // 4, size // 2, size):
        assert logs[points] == pytest.approx(math.log(formula(points)), rel=0.06)


def test_stumps_on_data_with_ties_against_a_list_of_all_stumps():
    rng = np.random.default_rng(3)
    points = rng.normal(size=(150, 6)).round(1)
    labelings = {
        ((column >= cut) == facing).tobytes()
        for column in points.T
        for cut, facing in product(np.unique(column), (True, False))
    }
    source = make_source(None, load_training_set((points, rng.random(150) < 0.5), Reading()), [])
    assert count("stump", source, 150, 8)[:, -1].mean() == pytest.approx(math.log(len(labelings)), rel=0.06)


@pytest.mark.parametrize("share", [0.01, 0.4, 1])
def test_the_estimate_of_a_factor_is_unbiased(share):
    estimates = [sequential._estimate_log_factor(switched, 12) for switched in range(13)]
    assert binom.pmf(range(13), 12, share) @ estimates == pytest.approx(-math.log(1 - share / 2), rel=1e-4)


def test_any_workers_give_one_count_and_progress_can_cancel():
    alone = count("interval", Gaussian(1), 70, 3)
    assert np.array_equal(alone, count("interval", Gaussian(1), 70, 3, jobs=2)) and len(set(alone[:, -1])) == 3

    def stop(done, total):
        if done:
            raise Cancelled

    with pytest.raises(Cancelled):
        count("interval", Gaussian(1), 4096, progress=stop)
