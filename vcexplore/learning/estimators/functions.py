"""A plain function that trains on (X, y) and returns a predictor, as an estimator."""

import inspect
import pickle
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.metaestimators import available_if

from vcexplore.base.errors import InputError, listed, quoted
from vcexplore.base.pickling import dumps_with_code, in_saved_models
from vcexplore.learning.estimators.blame import WrongAnswer
from vcexplore.learning.estimators.parts import parts_of


def _if_the_predictor_has(method: str) -> Callable[[Any], Any]:
    """Return a decorator that exposes a method only if the fitted predictor has it."""
    return available_if(lambda self: hasattr(getattr(self, "predictor_", None), method))  # type: ignore[no-any-return]


@in_saved_models
class FunctionClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A training function as a scikit-learn classifier.

    `train(X, y, **settings)` gives `predictor_`: a function from rows to labels, or an object with `predict`.
    """

    def __init__(self, train: Callable[..., Any], settings: Mapping[str, Any]) -> None:
        self.train = train
        self.settings = settings

    def __repr__(self, N_CHAR_MAX: int = 0) -> str:
        return f"{name_of(self.train)}({', '.join(f'{name}={value!r}' for name, value in self.settings.items())})"

    def fit(self, features: Any, labels: Any) -> Self:
        self.classes_ = np.unique(labels)
        predictor = self.train(features, labels, **self.settings)
        if not (hasattr(predictor, "predict") or callable(predictor)):
            raise WrongAnswer(
                f"it returned {quoted(predictor)}, and no predictor: a function from rows to their labels, or an "
                "object with predict"
            )
        self.predictor_ = predictor
        return self

    def predict(self, features: Any) -> Any:
        answers = getattr(self.predictor_, "predict", self.predictor_)(features)
        return answers if np.ma.is_masked(answers) else np.asarray(answers)

    @_if_the_predictor_has("decision_function")
    def decision_function(self, features: Any) -> Any:
        return self.predictor_.decision_function(features)

    @_if_the_predictor_has("predict_proba")
    def predict_proba(self, features: Any) -> Any:
        return self.predictor_.predict_proba(features)


def is_training_function(value: Any) -> bool:
    """Return whether a value is a function that can take (X, y). A callable estimator does not count."""
    if not callable(value) or isinstance(value, type) or hasattr(value, "fit"):
        return False
    try:
        inspect.signature(value).bind_partial("X", "y")
    except (TypeError, ValueError):
        return False
    return True


def has_a_training_function(estimator: Any) -> bool:
    """Return whether any part of an estimator wraps a training function."""
    return any(isinstance(part, FunctionClassifier) for part in parts_of(estimator))


def dumps_for(estimator: Any) -> Callable[[Any], bytes]:
    """Return the function that pickles this estimator: cloudpickle's for a training function, which makes closures."""
    return dumps_with_code if has_a_training_function(estimator) else pickle.dumps


def as_estimator(train: Callable[..., Any], settings: Mapping[str, Any]) -> FunctionClassifier:
    """Wrap a training function as a classifier, after checking that it takes `settings` as keyword arguments."""
    signature = inspect.signature(train)
    try:
        signature.bind("X", "y", **settings)
    except TypeError as error:
        further = listed(list(signature.parameters)[2:]) or "nothing"
        raise InputError(
            f"`param` does not fit {name_of(train)}, which takes {further} after X and y: {error}"
        ) from None
    # 1e3 epochs are 1,000.
    whole = {name for name, parameter in signature.parameters.items() if type(parameter.default) is int}
    counts = {name: int(v) for name, v in settings.items() if name in whole and type(v) is float and v.is_integer()}
    return FunctionClassifier(train, {**settings, **counts})


def name_of(train: Callable[..., Any]) -> str:
    """Return a training function's name, with any keywords that `partial` has fixed."""
    if isinstance(train, partial):
        fixed = [f"{name}={quoted(value)}" for name, value in train.keywords.items()]
        return " ".join([name_of(train.func), *fixed])
    return str(getattr(train, "__name__", type(train).__name__))
