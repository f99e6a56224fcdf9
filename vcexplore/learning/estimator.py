"""Any scikit-learn classifier or pipeline as a learner."""

import re
import warnings
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any, cast

import joblib
import numpy as np
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.utils import get_tags
from threadpoolctl import ThreadpoolController

from vcexplore.core.types import Bools, Floats
from vcexplore.errors import InputError, quoted
from vcexplore.learning.learner import Learner


class Estimator(Learner):
    vectorised = False

    def __init__(self, estimator: Any, params: Mapping[str, Any], name: str = "", linear: bool = False) -> None:
        if isinstance(estimator, type) or not all(
            hasattr(estimator, part) for part in ("fit", "predict", "get_params")
        ):
            raise InputError(f"`model` must be an estimator object with fit and predict, not {quoted(estimator)}")
        try:
            self._estimator = clone(estimator)
        except (TypeError, RuntimeError) as error:
            raise InputError(f"`model` cannot be copied for each training: {error}") from None
        if (kind := _kind(self._estimator)) not in (None, "classifier", "regressor"):
            raise InputError(f"`model` must be a classifier, but {name or type(estimator).__name__} is of kind {kind}")
        known = self._estimator.get_params()
        if unknown := [key for key in params if key not in known]:
            raise InputError(f"`param` must name one of {', '.join(sorted(known))}, not {quoted(unknown[0])}")
        self._estimator.set_params(**params)
        settings = [f"{key}={value}" for key, value in params.items()]
        self.name = " ".join([name or type(estimator).__name__, *settings])
        self._linear = linear

    @property
    def identity(self) -> str:
        return _describe(self._estimator)

    def vc_dim(self, inputs: int) -> int | None:
        return inputs + 1 if self._linear else None

    def predictions(self, points: Floats, labels: Bools, trained: Bools | None, seed: int) -> Bools:
        params = self._estimator.get_params()
        seeds = {key: seed for key, value in params.items() if key.endswith("random_state") and value is None}
        answers = np.empty(labels.shape, dtype=np.bool_)
        # One thread, so that sums round alike however many workers there are.
        with warnings.catch_warnings(), _thread_pools().limit(limits=1):
            # Random labels are meant to be hard: warnings that training did not converge are expected.
            warnings.simplefilter("ignore")
            for row, targets in enumerate(labels):
                seen = slice(None) if trained is None else trained[row]
                if targets[seen].all() or not targets[seen].any():
                    answers[row] = targets[seen][0]
                    continue
                model = clone(self._estimator).set_params(**seeds)
                model.fit(points[seen], targets[seen].astype(np.int64))
                answers[row] = np.ravel(model.predict(points)) > 0.5
        return answers


def named_estimator(dotted_names: str, params: Mapping[str, Any]) -> Estimator:
    """Several names, with commas between them, make a pipeline."""
    names = [name.strip() for name in dotted_names.split(",")]
    steps = [_load(name) for name in names]
    title = "+".join(name.rpartition(".")[2] for name in names)
    return Estimator(steps[0] if len(steps) == 1 else make_pipeline(*steps), params, title)


def logistic(params: Mapping[str, Any]) -> Estimator:
    """With so little weight decay that it is a plain linear learner."""
    from sklearn.linear_model import LogisticRegression

    return Estimator(LogisticRegression(C=1e4, max_iter=500), params, "logistic", linear=True)


def _kind(estimator: Any) -> str | None:
    """None for an estimator that does not say."""
    with suppress(AttributeError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return cast("str | None", get_tags(estimator).estimator_type)
    return None


def _load(dotted_name: str) -> Any:
    module, _, attribute = dotted_name.rpartition(".")
    try:
        found = getattr(import_module(module), attribute)
    except (ImportError, AttributeError, ValueError, TypeError) as error:
        raise InputError(f"`model` {quoted(dotted_name)} cannot be loaded: {error}") from None
    if not (hasattr(found, "fit") and hasattr(found, "get_params")):
        raise InputError(f"`model` must name a scikit-learn estimator, not {quoted(dotted_name)}")
    try:
        return found() if isinstance(found, type) else found
    except TypeError as error:
        raise InputError(f"`model` {quoted(dotted_name)} needs arguments, so build it in Python: {error}") from None


def _describe(value: Any) -> str:
    """The whole configuration, without the memory addresses that would differ from run to run."""
    if hasattr(value, "get_params") and not isinstance(value, type):
        kind = type(value)
        return f"{kind.__module__}.{kind.__qualname__}{_describe(value.get_params(deep=False))}"
    if isinstance(value, Mapping):
        return _describe(sorted(value.items(), key=lambda item: str(item[0])))
    if isinstance(value, list | tuple):
        return f"({', '.join(map(_describe, value))})"
    if isinstance(value, np.ndarray | np.random.RandomState):
        return str(joblib.hash(value))
    if code := getattr(value, "__code__", None):
        captured = [cell.cell_contents for cell in value.__closure__ or () if cell.cell_contents is not value]
        return _describe([value.__qualname__, code.co_code, code.co_names, code.co_consts, captured])
    return re.sub(r" at 0x[0-9a-fA-F]+", "", repr(value))


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()
