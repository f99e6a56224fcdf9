"""Train a user's estimator so that one seed gives one model, and check what it predicts."""

import random
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from threadpoolctl import ThreadpoolController

from vcexplore.base.errors import quoted
from vcexplore.base.pickling import in_saved_models
from vcexplore.learning.estimators.blame import WrongAnswer
from vcexplore.learning.estimators.building import kind_of
from vcexplore.learning.estimators.functions import has_a_training_function
from vcexplore.learning.estimators.seeding import copy_with_seeds

# Warning filters, thread limits, and the generators of NumPy, liblinear and libsvm belong to the whole process.
_ONE_AT_A_TIME = threading.RLock()


@in_saved_models
class SignClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A regressor as a classifier of two classes: it is fitted to ±1, and the sign of its answer decides."""

    __metadata_request__fit: ClassVar[dict[str, bool]] = {"groups": True}

    def __init__(self, regressor: Any, classes: tuple[Any, Any]) -> None:
        self.regressor = regressor
        self.classes = classes

    def fit(self, features: Any, labels: ArrayLike, groups: ArrayLike | None = None) -> Self:
        self.classes_ = np.array(self.classes)
        self.regressor_ = clone(self.regressor)
        routed = {} if groups is None else {"groups": groups}
        self.regressor_.fit(features, np.where(np.asarray(labels) == self.classes[1], 1.0, -1.0), **routed)
        return self

    def decision_function(self, features: Any) -> np.ndarray:
        scores = one_for_each_row(self.regressor_.predict(features), _count_rows(features)).astype(np.float64)
        if np.isnan(scores).any():
            raise WrongAnswer("predict returned NaN")
        return scores

    def predict(self, features: Any) -> np.ndarray:
        return np.asarray(self.classes_[(self.decision_function(features) > 0).astype(np.intp)])


def as_classifier(estimator: Any, classes: tuple[Any, Any]) -> Any:
    """Return a regressor wrapped in a `SignClassifier`, and any other estimator unchanged."""
    return SignClassifier(estimator, classes) if kind_of(estimator) == "regressor" else estimator


def trained_copy(classifier: Any, features: Any, labels: ArrayLike, seed: int) -> Any:
    """Return a seeded copy of the classifier, fitted to these rows. Call this inside `repeatable`."""
    model = copy_with_seeds(classifier, seed)
    model.fit(features, labels)
    return model


def predicted_labels(model: Any, features: Any, classes: ArrayLike) -> np.ndarray:
    """Return the model's prediction for each row, or raise `WrongAnswer` if any is not one of `classes`.

    Call this inside `repeatable`.
    """
    answers = one_for_each_row(model.predict(features), _count_rows(features))
    allowed = np.asarray(classes).tolist()
    for answer in dict.fromkeys(answers.tolist()):
        if isinstance(answer, float) and np.isnan(answer):
            raise WrongAnswer("predict returned NaN")
        if answer not in allowed:
            problem = f"predict returned {quoted(answer)}, which is not one of the labels that it was taught"
            if isinstance(answer, float) and kind_of(model) is None:
                problem += "; if it is a regressor, derive it from sklearn.base.RegressorMixin"
            elif has_a_training_function(model):
                problem += "; a predictor gives a label of y for each row, and no score"
            raise WrongAnswer(problem)
    return answers


@contextmanager
def repeatable(seed: int) -> Iterator[None]:
    """Make the code inside give the same result on any worker, silence its warnings, and restore global state.

    It runs on one thread, so that sums round alike, and the global generators are seeded for code that draws on them.
    """
    with _ONE_AT_A_TIME, warnings.catch_warnings(), _thread_pools().limit(limits=1), _seed_pytorch(seed):
        # Random labels are meant to be hard: warnings that training did not converge are expected.
        warnings.simplefilter("ignore")
        numpy_state, python_state = np.random.get_state(legacy=False), random.getstate()  # noqa: NPY002
        # As a list, so that the stream differs from that of a part whose random_state is this seed.
        np.random.seed([seed % 2**32, 1])  # noqa: NPY002
        random.seed(seed)
        try:
            yield
        finally:
            np.random.set_state(numpy_state)  # noqa: NPY002
            random.setstate(python_state)


@contextmanager
def _seed_pytorch(seed: int) -> Iterator[None]:
    """Seed PyTorch's generator inside this context, if the user's code has imported PyTorch."""
    if (torch := sys.modules.get("torch")) is None:
        yield
        return
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        yield


def one_for_each_row(returned: Any, rows: int) -> np.ndarray:
    """Return what `predict` returned as a flat array, or raise `WrongAnswer`."""
    if np.ma.is_masked(returned):
        raise WrongAnswer("predict returned masked values")
    answers = np.asarray(returned)
    if answers.shape not in ((rows,), (rows, 1)):
        found = f"an array of shape {answers.shape}" if answers.ndim else f"the one value {quoted(returned)}"
        raise WrongAnswer(f"predict returned {found} for {rows:,} rows, and not one answer for each")
    return answers.reshape(rows)


def _count_rows(features: Any) -> int:
    return int(features.shape[0]) if hasattr(features, "shape") else len(features)


@cache
def _thread_pools() -> Any:
    """Return the controller of the BLAS and OpenMP thread pools."""
    return ThreadpoolController()
