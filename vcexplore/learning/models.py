"""From a model's name and parameters to a learner. To add a built-in learner, add it to `BUILT_IN`."""

import ast
import math
import re
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from vcexplore.errors import InputError, quoted
from vcexplore.learning.cuts import Interval, Stump, Threshold
from vcexplore.learning.learner import Learner
from vcexplore.learning.linear import LeastSquares

Params = Mapping[str, Any] | Iterable[str] | str | None

_SUFFIXES = {"k": Fraction(10**3), "M": Fraction(10**6), "%": Fraction(1, 100)}


class BuiltIn(NamedTuple):
    make: Callable[[dict[str, Any]], Learner]
    #: The number of inputs, if the learner takes no other.
    inputs: int | None = None


def _without_params(learner: Learner) -> Callable[[dict[str, Any]], Learner]:
    def make(params: dict[str, Any]) -> Learner:
        if params:
            raise InputError(f"`param` {next(iter(params))} is unknown: {learner.name} has no parameters")
        return learner

    return make


def _ridge(params: dict[str, Any]) -> Learner:
    alpha = params.pop("alpha", 1.0)
    if params:
        raise InputError(f"`param` {next(iter(params))} is unknown: ridge has only alpha")
    if isinstance(alpha, bool) or not isinstance(alpha, int | float) or not 0 <= alpha < math.inf:
        raise InputError(f"`param` alpha must be a number of at least 0, not {quoted(alpha)}")
    return LeastSquares(float(alpha))


def _logistic(params: dict[str, Any]) -> Learner:
    from vcexplore.learning.estimator import logistic

    return logistic(params)


BUILT_IN = {
    "least-squares": BuiltIn(_without_params(LeastSquares())),
    "ridge": BuiltIn(_ridge),
    "logistic": BuiltIn(_logistic),
    "threshold": BuiltIn(_without_params(Threshold()), inputs=1),
    "interval": BuiltIn(_without_params(Interval()), inputs=1),
    "stump": BuiltIn(_without_params(Stump())),
}


def learner_of(model: object, params: Params) -> Learner:
    """`model` is a built-in's name, an estimator's dotted name, an estimator, or a `Learner`."""
    settings = _settings(params)
    if isinstance(model, Learner):
        return _without_params(model)(settings)
    if isinstance(model, str) and model in BUILT_IN:
        return BUILT_IN[model].make(settings)
    if model is None or (isinstance(model, str) and "." not in model):
        allowed = f"one of {', '.join(BUILT_IN)}, or a dotted name such as sklearn.svm.SVC"
        raise InputError(
            f"`model` must be {allowed}, not {quoted(model)}" if model else f"`model` is needed: {allowed}"
        )
    from vcexplore.learning.estimator import Estimator, named_estimator

    return named_estimator(model, settings) if isinstance(model, str) else Estimator(model, settings)


def _settings(params: Params) -> dict[str, Any]:
    if params is None or isinstance(params, Mapping):
        return dict(params or {})
    settings = {}
    for item in [params] if isinstance(params, str) else params:
        key, equals, text = (part.strip() for part in str(item).partition("="))
        if not (key and equals and text) or key in settings:
            raise InputError(f"`param` must be NAME=VALUE, with each name once, not {quoted(item)}")
        settings[key] = _value(text)
    return settings


def _value(text: str) -> Any:
    """A Python literal, or else the text itself. 100,100 is a pair, as for layer sizes; 1,000 is a number."""
    if re.fullmatch(r"[1-9]\d{0,2}(,0\d\d)+", text):
        return int(text.replace(",", ""))
    if short := re.fullmatch(r"(\d{1,15}(?:\.\d+)?)([kM%])", text):
        number = Fraction(short[1]) * _SUFFIXES[short[2]]
        return int(number) if number.denominator == 1 and short[2] != "%" else float(number)
    try:
        return ast.literal_eval(text.title() if text in ("true", "false", "none") else text)
    except (ValueError, SyntaxError, TypeError, RecursionError):
        return text
