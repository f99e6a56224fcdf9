"""The test of whether a learner gives back its own answers."""

import pytest

from vcexplore.learning.experiments.exactness import is_exact
from vcexplore.learning.experiments.examples import Experiment, Gaussian
from vcexplore.learning.learners.built_in import learner_of


@pytest.mark.parametrize(
    ("model", "param", "inputs", "points", "exact"),
    [
        ("threshold", None, 1, 16, True),
        ("interval", None, 1, 20, True),
        ("stump", None, 10, 32, True),
        ("logistic", None, 2, 24, True),
        ("least-squares", None, 5, 36, False),
        ("sklearn.dummy.DummyClassifier", None, 2, 16, False),
        ("sklearn.neighbors.KNeighborsClassifier", "n_neighbors=25", 2, 16, False),
    ],
)
def test_only_learners_that_minimise_their_errors_are_exact(model, param, inputs, points, exact):
    assert is_exact(Experiment(learner_of(model, param), Gaussian(inputs), 0), points) is exact
