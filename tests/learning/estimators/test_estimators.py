"""The learner that is measured is the one that was given."""

import math
import random
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.frozen import FrozenEstimator
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import RidgeClassifier, RidgeClassifierCV, SGDClassifier
from sklearn.model_selection import GridSearchCV, KFold, ShuffleSplit
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.random_projection import GaussianRandomProjection
from sklearn.svm import LinearSVC

import vcexplore
from vcexplore.learning.estimators.seeding import copy_with_seeds
from vcexplore.learning.learners.built_in import learner_of
from vcexplore.learning.learners.params import settings_of

RNG = np.random.default_rng(0)
POINTS, LABELS = RNG.normal(size=(40, 12)), RNG.random((4, 40)) < 0.5
QUICK = {"inputs": 3, "sizes": [10], "runs": 2, "jobs": 1}


def predictions(model, params=None, seed=0):
    return learner_of(model, params).predictions(POINTS, LABELS, None, seed).tolist()


class Answering(BaseEstimator):
    def __init__(self, answer=None):
        self.answer = answer

    def fit(self, features, labels):
        return self

    def predict(self, features):
        return self.answer(len(features))


class AnsweringClassifier(ClassifierMixin, Answering):
    pass


class AnsweringRegressor(RegressorMixin, Answering):
    pass


class MixinLast(BaseEstimator, RegressorMixin):
    """A plane through the origin, with its bases in the order that scikit-learn's tags do not see."""

    def fit(self, features, targets):
        self.weights_ = np.linalg.solve(features.T @ features + np.eye(features.shape[1]), features.T @ targets)
        return self

    def predict(self, features):
        return features @ self.weights_


@pytest.mark.parametrize("model", [KernelRidge(), MixinLast(), make_pipeline(FunctionTransformer(), MixinLast())])
def test_a_regressor_is_taught_plus_and_minus_one_and_gives_its_sign(model):
    labels = np.vstack([LABELS, np.ones(40, dtype=bool)])
    hat = POINTS @ np.linalg.inv(POINTS.T @ POINTS + np.eye(12)) @ POINTS.T
    assert (learner_of(model, None).predictions(POINTS, labels, None, 0) == ((2 * labels - 1) @ hat > 0)).all()


def test_four_unseeded_projections_are_four():
    union = make_union(*[GaussianRandomProjection(5)] * 4)
    model = make_pipeline(union, RidgeClassifier())
    result = vcexplore.measure(model=model, inputs=30, sizes=[100, 200], runs=20, jobs=1)
    assert result.vc_dim == pytest.approx(21, rel=0.2)
    assert union.transformer_list[0][1].random_state is None


def test_every_unset_seed_is_set_apart_and_the_others_stay():
    frozen = FrozenEstimator(SGDClassifier())
    grid = {"sgdclassifier": [SGDClassifier(), SGDClassifier(random_state=5), frozen]}
    search = copy_with_seeds(GridSearchCV(make_pipeline(SGDClassifier()), grid, cv=ShuffleSplit()), 9)
    free, fixed, _ = search.param_grid["sgdclassifier"]
    assert len({search.cv.random_state, search.estimator[0].random_state, free.random_state} - {None}) == 3
    assert (fixed.random_state, frozen.estimator.random_state) == (5, None)


@pytest.mark.parametrize(
    "model",
    [
        RidgeClassifierCV(alphas=(0.1, 30, 1000), cv=KFold(2, shuffle=True)),
        AnsweringClassifier(lambda rows: np.random.randint(2, size=rows)),  # noqa: NPY002
        AnsweringClassifier(lambda rows: random.choices([0, 1], k=rows)),
    ],
)
def test_one_seed_gives_one_answer_and_leaves_the_global_generators_alone(model):
    def states():
        return np.random.get_state()[1:3][0].tolist(), np.random.get_state()[2], random.getstate()  # noqa: NPY002

    before = states()
    assert predictions(model) == predictions(model) != predictions(model, seed=1)
    assert states() == before


def test_threads_change_neither_the_answers_nor_the_warning_filters():
    learner, filters = learner_of(LinearSVC(dual=True, C=100, max_iter=300), None), list(warnings.filters)

    def train(seed):
        return learner.predictions(POINTS, LABELS, None, seed).tolist()

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(train, range(12))) == list(map(train, range(12)))
    assert warnings.filters == filters


def test_an_estimator_that_works_in_place_does_not_alter_the_examples():
    points = POINTS + 5
    model = make_pipeline(StandardScaler(copy=False), RidgeClassifier())
    found = learner_of(model, None).predictions(points, LABELS, None, 0).tolist()
    assert found == predictions(make_pipeline(StandardScaler(), RidgeClassifier())) and (points == POINTS + 5).all()


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (AnsweringClassifier(lambda rows: np.full(rows, np.nan)), "returned NaN"),
        (AnsweringRegressor(lambda rows: np.full(rows, np.nan)), "returned NaN"),
        (AnsweringClassifier(lambda rows: 1), "the one value 1 for"),
        (AnsweringClassifier(lambda rows: None), "the one value None"),
        (AnsweringRegressor(lambda rows: np.ones(1)), r"shape \(1,\)"),
        (AnsweringClassifier(lambda rows: np.ones((rows, 2))), r"shape \(\d+, 2\)"),
        (AnsweringClassifier(lambda rows: np.full(rows, 7)), "returned 7, which is not one of the labels"),
        (AnsweringClassifier(lambda rows: np.full(rows, "cat")), "returned 'cat'"),
        (Answering(lambda rows: np.full(rows, 0.3)), "returned 0.3.*RegressorMixin"),
        (Answering(lambda rows: sys.exit(0)), r"called sys.exit\(0\)"),
    ],
)
def test_wrong_answers_are_the_learners_error(model, message):
    with pytest.raises(vcexplore.LearnerError, match=message):
        vcexplore.measure(model=model, **QUICK)
    with pytest.raises(vcexplore.LearnerError, match=message):
        vcexplore.growth(model=model, inputs=2, pool_sizes=[4], jobs=1)


@pytest.mark.parametrize("source", ["import sys; sys.exit()", "1 +", "raise RuntimeError('no')"])
def test_a_module_that_fails_to_load_is_bad_input(source, file_with, monkeypatch):
    monkeypatch.syspath_prepend(file_with(source, "broken_learner.py").parent)
    with pytest.raises(vcexplore.InputError, match="cannot be loaded"):
        vcexplore.measure(model="broken_learner.Model", **QUICK)


@pytest.mark.parametrize("alpha", [1, 10])
def test_logistic_takes_alpha_and_c_on_any_scikit_learn(alpha):
    design = np.hstack([POINTS, np.ones((40, 1))])
    penalty = np.diag([alpha] * 12 + [0])

    def newton(labels):
        weights = np.zeros(13)
        for _ in range(20):
            chance = 1 / (1 + np.exp(-design @ weights))
            curvature = design.T * (chance * (1 - chance)) @ design + penalty
            weights -= np.linalg.solve(curvature, design.T @ (chance - labels) + penalty @ weights)
        return (design @ weights > 0).tolist()

    expected = list(map(newton, LABELS))
    assert predictions("logistic", f"alpha={alpha}") == predictions("logistic", f"C=1/{alpha}") == expected
    assert predictions("logistic") != expected


def test_logistic_takes_the_ends_of_its_ranges_and_refuses_the_rest():
    assert predictions("logistic", "alpha=0") == predictions("logistic", "C=inf")
    no_weights = predictions("logistic", ["l1_ratio=1", "solver=liblinear", "C=0.01"])
    assert all(len(set(row)) == 1 for row in no_weights)
    for params in (["C=1", "alpha=1"], "C=0", "alpha=-1", "alpha=inf", "C=nan", "C=big"):
        with pytest.raises(vcexplore.InputError, match="param"):
            learner_of("logistic", params)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,000", 1000),
        ("10k", 10_000),
        ("5%", 0.05),
        ("100,100", (100, 100)),
        ("rbf", "rbf"),
        ("inf", math.inf),
        ("−∞", -math.inf),
        ("1/4", 0.25),
        ("2^-3", 0.125),
        ("10**2", 100.0),
        ("1.0", 1.0),
        ("TRUE", True),
        ("none", None),
    ],
)
def test_parameters_take_numbers_as_people_write_them(text, value):
    assert repr(settings_of(f"x={text}")["x"]) == repr(value)


@pytest.mark.parametrize("text", ["1/0", "10^999"])
def test_a_number_that_cannot_be_worked_out_is_refused(text):
    with pytest.raises(vcexplore.InputError, match="param C must be a number"):
        settings_of(f"C={text}")


@pytest.mark.parametrize(
    ("model", "name", "text", "value"),
    [
        ("logistic", "max_iter", "1e4", 10_000),
        ("sklearn.svm.SVC", "C", "1e4", 10_000.0),
        ("sklearn.tree.DecisionTreeClassifier", "max_depth", "1e1", 10),
        ("sklearn.tree.DecisionTreeClassifier", "max_features", "1.0", 1.0),
        ("sklearn.neural_network.MLPClassifier", "hidden_layer_sizes", "1e2,5", (100, 5)),
        ("sklearn.preprocessing.StandardScaler,sklearn.svm.SVC", "svc__max_iter", "2e3", 2000),
    ],
)
def test_a_number_is_made_whole_only_where_it_must_be(model, name, text, value):
    assert repr(learner_of(model, f"{name}={text}").estimator.get_params()[name]) == repr(value)


class LogisticWithoutC(ClassifierMixin, Answering):
    """The parameters of a scikit-learn that has replaced C by alpha."""

    def __init__(self, alpha=1.0, max_iter=100):
        self.alpha, self.max_iter = alpha, max_iter


@pytest.mark.parametrize(("params", "alpha"), [(None, 1e-4), ("alpha=10", 10), ("C=4", 0.25), ("C=inf", 0)])
def test_logistic_keeps_its_strength_where_only_alpha_exists(params, alpha, monkeypatch):
    monkeypatch.setattr("sklearn.linear_model.LogisticRegression", LogisticWithoutC)
    assert learner_of("logistic", params).estimator.alpha == pytest.approx(alpha)
