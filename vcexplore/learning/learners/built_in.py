"""From a model's name and parameters to a learner.

A built-in learner is one entry of `BUILT_IN`, from which every command, the completions and the explorer take it.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from vcexplore.base.errors import InputError, quoted
from vcexplore.learning.learners.cuts import IntervalLearner, StumpLearner, ThresholdLearner
from vcexplore.learning.learners.learner import Learner
from vcexplore.learning.learners.linear import LeastSquares
from vcexplore.learning.learners.params import Params as Params
from vcexplore.learning.learners.params import settings_of


class BuiltIn(NamedTuple):
    """A built-in learner: how to make it from its parameters, and what the explorer must know of it."""

    make: Callable[[dict[str, Any]], Learner]
    #: The number of inputs, if the learner takes no other.
    inputs: int | None = None
    #: It trains on many labelings at once, so the explorer need not wait to be told to start.
    quick: bool = True


def _without_params(learner: Learner) -> Callable[[dict[str, Any]], Learner]:
    """Return a factory that gives this learner, and refuses any parameter."""

    def make(params: dict[str, Any]) -> Learner:
        if params:
            raise InputError(f"`param` {next(iter(params))} is unknown: {learner.name} has no parameters")
        return learner

    return make


def _make_ridge(params: dict[str, Any]) -> Learner:
    alpha = params.pop("alpha", 1.0)
    if params:
        raise InputError(f"`param` {next(iter(params))} is unknown: ridge has only alpha")
    if isinstance(alpha, bool) or not isinstance(alpha, int | float) or not 0 <= alpha < math.inf:
        raise InputError(f"`param` alpha must be a number of at least 0, not {quoted(alpha)}")
    return LeastSquares(float(alpha))


def _make_logistic(params: dict[str, Any]) -> Learner:
    from vcexplore.learning.estimators.building import logistic
    from vcexplore.learning.learners.estimator import Estimator

    return Estimator(logistic(params), _format_name("logistic", params), linear=True)


BUILT_IN = {
    "least-squares": BuiltIn(_without_params(LeastSquares())),
    "ridge": BuiltIn(_make_ridge),
    "logistic": BuiltIn(_make_logistic, quick=False),
    "threshold": BuiltIn(_without_params(ThresholdLearner()), inputs=1),
    "interval": BuiltIn(_without_params(IntervalLearner()), inputs=1),
    "stump": BuiltIn(_without_params(StumpLearner())),
}


def learner_of(model: object, params: Params) -> Learner:
    """Return the learner for a model and its parameters.

    `model` is a built-in's name, an estimator, a training function, the name of either, or a `Learner`.
    """
    settings = settings_of(params)
    if isinstance(model, Learner):
        return _without_params(model)(settings)
    if isinstance(model, str) and model in BUILT_IN:
        return BUILT_IN[model].make(settings)
    if model is None or (isinstance(model, str) and "." not in model and ":" not in model):
        allowed = f"one of {', '.join(BUILT_IN)}, a dotted name such as sklearn.svm.SVC, or module:function"
        raise InputError(
            f"`model` must be {allowed}, not {quoted(model)}" if model else f"`model` is needed: {allowed}"
        )
    from vcexplore.learning.estimators import functions
    from vcexplore.learning.estimators.building import configure_estimator
    from vcexplore.learning.estimators.loading import load_model, short_name
    from vcexplore.learning.learners.estimator import Estimator

    found: Any = load_model(model) if isinstance(model, str) else model
    if functions.is_training_function(found):
        kind = short_name(model) if isinstance(model, str) else functions.name_of(found)
        return Estimator(functions.as_estimator(found, settings), _format_name(kind, settings))
    kind = short_name(model) if isinstance(model, str) else type(model).__name__
    return Estimator(configure_estimator(found, settings), _format_name(kind, settings))


def _format_name(kind: str, settings: dict[str, Any]) -> str:
    """Return a learner's display name, such as "SVC C=10"."""
    return " ".join([kind, *(f"{key}={value}" for key, value in settings.items())])
