"""What form every model that an estimator can give must have, read from its settings before it is trained.

Only classes whose predictions are known to have the form are listed, and only those very classes: a subclass may
predict in any way. So may a listed class with a parameter that a later scikit-learn adds.
"""

import math
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any, NamedTuple

from sklearn.base import clone
from sklearn.model_selection import ParameterGrid

from vcexplore.learning.certifying.reviewed import (
    GRID_SEARCH,
    IMPUTER,
    KERNEL_MACHINES,
    LINEAR_MODELS,
    MONOTONE_MAPS,
    ONE_AGAINST_THE_REST,
    PIPELINE,
    POWERS,
    PROJECTIONS,
    SCALERS,
    SELECTORS,
    TREES,
    Reviewed,
)
from vcexplore.learning.estimators.functions import FunctionClassifier
from vcexplore.learning.estimators.training import SignClassifier
from vcexplore.learning.learners.cut_classifiers import IntervalClassifier, StumpClassifier


class NoFamily(Exception):
    """Nothing is proved. The message says why."""


class Scores(NamedTuple):
    """Scores that are polynomials in the inputs decide."""

    degree: int


class Cuts(NamedTuple):
    """A tree of cuts, each on one input."""

    just_one: bool


class Range(NamedTuple):
    """One class between two ends on a line, of which so many are free."""

    ends: int
    #: The class between them.
    inside: Any


Form = Scores | Cuts | Range


def form_of(estimator: Any, classes: int, before: Sequence[Any] = ()) -> Form:
    """`before` holds the steps that the inputs have been through."""
    if _is(estimator, PIPELINE):
        *steps, (_, last) = estimator.steps
        return form_of(last, classes, [*before, *_flattened(steps)])
    if _is(estimator, GRID_SEARCH):
        return _widest([form_of(candidate, classes, before) for candidate in _candidates(estimator)])
    if type(estimator) is SignClassifier:
        return form_of(estimator.regressor, classes, before)
    if _is(estimator, ONE_AGAINST_THE_REST):
        if not isinstance(form := form_of(estimator.estimator, 2, before), Scores):
            raise NoFamily("it fits a separate tree for each class, and only a single tree is covered")
        return form
    if _is(estimator, LINEAR_MODELS):
        return Scores(_degree_of(before))
    if _is(estimator, KERNEL_MACHINES):
        return Scores(_kernel_degree(estimator, classes) * _degree_of(before))
    if _is(estimator, TREES) or type(estimator) is StumpClassifier:
        _check_order_kept(before)
        return Cuts(type(estimator) is StumpClassifier or estimator.max_depth == 1 or estimator.max_leaf_nodes == 2)
    if type(estimator) is IntervalClassifier:
        _check_order_kept(before)
        if selector := next((step for step in before if _is(step, SELECTORS)), None):
            raise NoFamily(f"the step {_named(selector)} lets the data choose the input, so the line is not fixed")
        return Range(1 if estimator.open_ended else 2, estimator.classes[1])
    raise NoFamily(f"{_named(estimator)} is not proved to be a linear model or a single tree")


def leaves_of(model: Any) -> int:
    """Of a fitted model whose form is `Cuts`."""
    if _is(model, PIPELINE):
        return leaves_of(model.steps[-1][1])
    if _is(model, GRID_SEARCH):
        return leaves_of(model.best_estimator_)
    if type(model) is SignClassifier:
        return leaves_of(model.regressor_)
    return 2 if type(model) is StumpClassifier else int(model.get_n_leaves())


def _degree_of(steps: Sequence[Any]) -> int:
    """The greatest degree of what comes out of these steps, as polynomials in what goes in."""
    degree = 1
    for step in steps:
        if _is(step, POWERS):
            degree *= _whole_degree(step, step.degree[-1] if isinstance(step.degree, Sequence) else step.degree)
        elif _is(step, SCALERS) and getattr(step, "clip", False):
            raise NoFamily(f"{_named(step)} clips its outputs, so what follows is not linear in the inputs")
        elif not (_is(step, SCALERS, SELECTORS, PROJECTIONS) or _fills_gaps(step)):
            raise NoFamily(f"the step {_named(step)} is not proved to keep the model linear in the inputs")
    return degree


def _check_order_kept(steps: Sequence[Any]) -> None:
    for step in steps:
        if not (_is(step, SCALERS, SELECTORS, MONOTONE_MAPS) or _fills_gaps(step)):
            raise NoFamily(f"after the step {_named(step)}, a cut is not proved to be a cut on one input")


def _fills_gaps(step: Any) -> bool:
    """With one value for each input. It must leave the numbers that are there alone."""
    if not _is(step, IMPUTER):
        return False
    import pandas as pd

    return step.missing_values is pd.NA or (isinstance(step.missing_values, Real) and math.isnan(step.missing_values))


def _kernel_degree(machine: Any, classes: int) -> int:
    if machine.kernel not in ("linear", "poly"):
        kernel = f"the {machine.kernel} kernel" if isinstance(machine.kernel, str) else "a kernel of its own"
        raise NoFamily(f"{_named(machine)} with {kernel} is neither linear nor polynomial")
    if classes > 2:
        raise NoFamily(f"with more than two classes, {_named(machine)} is a vote among many models")
    return 1 if machine.kernel == "linear" else _whole_degree(machine, machine.degree)


def _whole_degree(owner: Any, degree: Any) -> int:
    if not isinstance(degree, Integral):
        raise NoFamily(f"the degree of {_named(owner)} is not a whole number")
    return max(1, int(degree))


def _candidates(search: Any) -> list[Any]:
    """The family must hold every setting that the search might choose, not just the one that it does."""
    try:
        grid = ParameterGrid(search.param_grid)
        return [clone(search.estimator).set_params(**clone(settings, safe=False)) for settings in grid]
    except (ValueError, TypeError) as error:
        raise NoFamily(f"the search's grid does not fit its estimator: {str(error).rstrip('.')}") from None


def _widest(forms: Sequence[Form]) -> Form:
    if len({type(form) for form in forms}) != 1:
        raise NoFamily("the search chooses among models of different families")
    if len({form.inside for form in forms if isinstance(form, Range)}) > 1:
        raise NoFamily("the search also chooses which class lies inside the range")
    return min(forms) if isinstance(forms[0], Cuts) else max(forms)


def _flattened(steps: Sequence[tuple[str, Any]]) -> list[Any]:
    found = []
    for _, step in steps:
        if _is(step, PIPELINE):
            found += _flattened(step.steps)
        elif step not in (None, "passthrough"):
            found.append(step)
    return found


def _is(part: Any, *kinds: Reviewed) -> bool:
    """Whether it is of exactly one of these classes of scikit-learn. A parameter that is new to us must be None."""
    name = type(part).__name__
    kind = next((kind for kind in kinds if name in kind.classes), None)
    if kind is None or not _is_of_sklearn(type(part)):
        return False
    for parameter, value in part.get_params(deep=False).items():
        if parameter not in kind.parameters and value is not None:
            raise NoFamily(f"the parameter {parameter} of {name} has not been reviewed, and may void the proof")
    return True


def _is_of_sklearn(kind: type) -> bool:
    return kind.__module__.partition(".")[0] == "sklearn"


def _named(part: Any) -> str:
    kind = type(part)
    if kind is FunctionClassifier:
        return "what a training function returns"
    proved = (PIPELINE, LINEAR_MODELS, KERNEL_MACHINES, TREES, SCALERS, SELECTORS, PROJECTIONS)
    known = [name for each in proved for name in each.classes]
    for parent in kind.__mro__[1:]:
        if not _is_of_sklearn(kind) and _is_of_sklearn(parent) and parent.__name__ in known:
            return f"{kind.__name__}, a subclass of {parent.__name__} that may work differently,"
    return kind.__name__
