"""From a scikit-learn estimator and its parameters to an unfitted copy."""

import inspect
import math
import warnings
from collections.abc import Mapping
from contextlib import suppress
from numbers import Real
from typing import Any, cast

from sklearn.base import RegressorMixin, clone
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags

from vcexplore.base.errors import InputError, quoted

# So little weight decay that logistic regression is a plain linear learner.
_LOGISTIC_C = 1e4


def configure_estimator(estimator: Any, params: Mapping[str, Any]) -> Any:
    """Return an unfitted copy with those parameters. Anything but a classifier or a regressor is refused."""
    if isinstance(estimator, type) or not _is_trainable(estimator):
        raise InputError(
            "`model` must be an estimator object with fit and predict, or a function that trains on (X, y), not "
            f"{quoted(estimator)}"
        )
    try:
        copy = clone(estimator)
    except (TypeError, RuntimeError, AttributeError) as error:
        raise InputError(f"`model` cannot be copied for each training: {error}") from None
    # Outer ones first, since a parameter may replace the part that another belongs to.
    for key in sorted(params, key=lambda key: str(key).count("__")):
        known = copy.get_params()
        path, _, name = str(key).rpartition("__")
        owner = known.get(path) if path else copy
        if key not in known and not _takes_any_keyword(owner):
            raise InputError(f"`param` must name one of {', '.join(sorted(known))}, not {quoted(key)}")
        copy.set_params(**{key: _to_int_if_needed(owner, name, known.get(key), params[key])})
    if (kind := kind_of(copy)) not in (None, "classifier", "regressor"):
        raise InputError(f"`model` must be a classifier, but {type(_last_step(copy)).__name__} is of kind {kind}")
    return copy


def _is_trainable(estimator: Any) -> bool:
    if not (hasattr(estimator, "fit") and hasattr(estimator, "get_params")):
        return False
    # A stack with the default final estimator hides its `predict` until it is fitted.
    return hasattr(estimator, "predict") or (hasattr(type(estimator), "predict") and kind_of(estimator) is not None)


def _takes_any_keyword(estimator: Any) -> bool:
    """Return whether it has settings beyond those that it lists, as LightGBM's and XGBoost's estimators have."""
    if not hasattr(estimator, "get_params"):
        return False
    return any(each.kind is each.VAR_KEYWORD for each in inspect.signature(type(estimator)).parameters.values())


def kind_of(estimator: Any) -> str | None:
    """Return scikit-learn's estimator type, such as "classifier" or "regressor", or None if it declares none."""
    last = _last_step(estimator)
    with suppress(AttributeError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if kind := get_tags(last).estimator_type:
            return cast(str, kind)
    # Tags miss a mixin that stands after BaseEstimator, and the attribute that older estimators have.
    return "regressor" if isinstance(last, RegressorMixin) else getattr(last, "_estimator_type", None)


def logistic(params: Mapping[str, Any]) -> Any:
    """Return a logistic regression from C or alpha = 1/C, and l1_ratio, in any version of scikit-learn."""
    from sklearn.linear_model import LogisticRegression

    settings, defaults = {"max_iter": 500, **params}, LogisticRegression().get_params()
    if "C" in settings and "alpha" in settings:
        raise InputError("`param` alpha is 1/C, so give only one of them")
    given = "alpha" if "alpha" in settings else "C"
    value = settings.pop(given, _LOGISTIC_C)
    c = math.nan
    if isinstance(value, Real) and not isinstance(value, bool):
        c = float(value) if given == "C" else _inverse(float(value))
    if not c > 0:
        allowed = "above 0" if given == "C" else "of at least 0"
        raise InputError(f"`param` {given} must be a number {allowed}, not {quoted(value)}")
    # Where both exist C is used, since it overrules alpha, and files of runs name it.
    settings |= {"C": value if given == "C" else c} if "C" in defaults else {"alpha": _inverse(c)}
    if defaults.get("penalty") == "l2" and settings.get("l1_ratio"):
        # Before version 1.8, l1_ratio is ignored unless the penalty is named too.
        settings.setdefault("penalty", "l1" if settings["l1_ratio"] == 1 else "elasticnet")
    return configure_estimator(LogisticRegression(), settings)


def _inverse(value: float) -> float:
    return 1 / value if value else math.inf


def _last_step(estimator: Any) -> Any:
    while isinstance(estimator, Pipeline) and estimator.steps:
        estimator = estimator.steps[-1][1]
    return estimator


def _to_int_if_needed(owner: Any, name: str, default: Any, value: Any) -> Any:
    """Convert a whole float to an int if the parameter needs one.

    1e4 iterations are 10,000. But max_features=1.0 is a share and 1 a count, so a valid float stays one.
    """
    if isinstance(value, tuple) and isinstance(default, tuple) and all(type(item) is int for item in default):
        return tuple(int(item) if _is_whole_float(item) else item for item in value)
    if not _is_whole_float(value):
        return value
    if name in getattr(owner, "_parameter_constraints", ()):
        needed = _accepts(owner, name, int(value)) and not _accepts(owner, name, value)
    else:
        needed = type(default) is int
    return int(value) if needed else value


def _is_whole_float(value: Any) -> bool:
    return isinstance(value, float) and value.is_integer()


def _accepts(owner: Any, name: str, value: Any) -> bool:
    """Return whether scikit-learn's constraints allow this value for the parameter."""
    from sklearn.utils._param_validation import validate_parameter_constraints

    try:
        validate_parameter_constraints(owner._parameter_constraints, {name: value}, caller_name="")
    except ValueError:
        return False
    return True
