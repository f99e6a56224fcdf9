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
    """Raised when a model is not proved to lie in a known family. The message says why."""


class Scores(NamedTuple):
    """The form of a model that decides by scores which are polynomials in the inputs."""

    degree: int


class Cuts(NamedTuple):
    """The form of a tree of cuts, each on one input."""

    #: What its settings allow. It is infinite if they set no limit.
    most_leaves: float

    @property
    def just_one(self) -> bool:
        """Whether it makes a single cut at most."""
        return self.most_leaves == 2


class Range(NamedTuple):
    """The form of a model that predicts one class on a range of one input, with one or two free ends."""

    ends: int
    #: The class between them.
    inside: Any


Form = Scores | Cuts | Range


def form_of(estimator: Any, classes: int, before: Sequence[Any] = ()) -> Form:
    """Return the form of every model that an estimator can fit, or raise `NoFamily`.

    `before` holds the steps that the inputs have been through.
    """
    if _is_one_of(estimator, PIPELINE):
        *steps, (_, last) = estimator.steps
        return form_of(last, classes, [*before, *_flatten_steps(steps)])
    if _is_one_of(estimator, GRID_SEARCH):
        return _widest_form([form_of(candidate, classes, before) for candidate in _list_candidates(estimator)])
    if type(estimator) is SignClassifier:
        return form_of(estimator.regressor, classes, before)
    if _is_one_of(estimator, ONE_AGAINST_THE_REST):
        if not isinstance(form := form_of(estimator.estimator, 2, before), Scores):
            raise NoFamily("it fits a separate tree for each class, and only a single tree is covered")
        return form
    if _is_one_of(estimator, LINEAR_MODELS):
        return Scores(_degree_of(before))
    if _is_one_of(estimator, KERNEL_MACHINES):
        return Scores(_kernel_degree(estimator, classes) * _degree_of(before))
    if _is_one_of(estimator, TREES) or type(estimator) is StumpClassifier:
        _check_order_kept(before)
        return Cuts(2 if type(estimator) is StumpClassifier else _most_leaves(estimator))
    if type(estimator) is IntervalClassifier:
        _check_order_kept(before)
        if selector := next((step for step in before if _is_one_of(step, SELECTORS)), None):
            raise NoFamily(
                f"the step {_describe_part(selector)} lets the data choose the input, so the line is not fixed"
            )
        return Range(1 if estimator.open_ended else 2, estimator.classes[1])
    raise NoFamily(f"{_describe_part(estimator)} is not proved to be a linear model or a single tree")


def leaves_of(model: Any) -> int:
    """Return the number of leaves of a fitted model whose form is `Cuts`."""
    if _is_one_of(model, PIPELINE):
        return leaves_of(model.steps[-1][1])
    if _is_one_of(model, GRID_SEARCH):
        return leaves_of(model.best_estimator_)
    if type(model) is SignClassifier:
        return leaves_of(model.regressor_)
    return 2 if type(model) is StumpClassifier else int(model.get_n_leaves())


def _most_leaves(tree: Any) -> float:
    """Return the most leaves that a tree's `max_depth` and `max_leaf_nodes` allow, or infinity."""
    depth, leaves = tree.max_depth, tree.max_leaf_nodes
    by_depth = 2 ** int(depth) if isinstance(depth, Integral) and 1 <= int(depth) < 64 else math.inf
    return min(by_depth, int(leaves) if isinstance(leaves, Integral) and int(leaves) >= 2 else math.inf)


def _degree_of(steps: Sequence[Any]) -> int:
    """Return the greatest degree of these steps' outputs, as polynomials in their inputs."""
    degree = 1
    for step in steps:
        if _is_one_of(step, POWERS):
            degree *= _whole_degree(step, step.degree[-1] if isinstance(step.degree, Sequence) else step.degree)
        elif _is_one_of(step, SCALERS) and getattr(step, "clip", False):
            raise NoFamily(f"{_describe_part(step)} clips its outputs, so what follows is not linear in the inputs")
        elif not (_is_one_of(step, SCALERS, SELECTORS, PROJECTIONS) or _is_plain_imputer(step)):
            raise NoFamily(f"the step {_describe_part(step)} is not proved to keep the model linear in the inputs")
    return degree


def _check_order_kept(steps: Sequence[Any]) -> None:
    """Raise `NoFamily` unless a cut on any output of these steps is a cut on one input."""
    for step in steps:
        if not (_is_one_of(step, SCALERS, SELECTORS, MONOTONE_MAPS) or _is_plain_imputer(step)):
            raise NoFamily(f"after the step {_describe_part(step)}, a cut is not proved to be a cut on one input")


def _is_plain_imputer(step: Any) -> bool:
    """Return whether a step fills missing values with one value for each input, and changes nothing else."""
    if not _is_one_of(step, IMPUTER):
        return False
    import pandas as pd

    return step.missing_values is pd.NA or (isinstance(step.missing_values, Real) and math.isnan(step.missing_values))


def _kernel_degree(machine: Any, classes: int) -> int:
    """Return the degree of a linear or polynomial kernel, or raise `NoFamily`."""
    if machine.kernel not in ("linear", "poly"):
        kernel = f"the {machine.kernel} kernel" if isinstance(machine.kernel, str) else "a kernel of its own"
        raise NoFamily(f"{_describe_part(machine)} with {kernel} is neither linear nor polynomial")
    if classes > 2:
        raise NoFamily(f"with more than two classes, {_describe_part(machine)} is a vote among many models")
    return 1 if machine.kernel == "linear" else _whole_degree(machine, machine.degree)


def _whole_degree(owner: Any, degree: Any) -> int:
    if not isinstance(degree, Integral):
        raise NoFamily(f"the degree of {_describe_part(owner)} is not a whole number")
    return max(1, int(degree))


def _list_candidates(search: Any) -> list[Any]:
    """Return an estimator for each setting of a grid search, since the family must hold all that it might choose."""
    try:
        grid = ParameterGrid(search.param_grid)
        return [clone(search.estimator).set_params(**clone(settings, safe=False)) for settings in grid]
    except (ValueError, TypeError) as error:
        raise NoFamily(f"the search's grid does not fit its estimator: {str(error).rstrip('.')}") from None


def _widest_form(forms: Sequence[Form]) -> Form:
    """Return the form that includes all the others, or raise `NoFamily`."""
    if len({type(form) for form in forms}) != 1:
        raise NoFamily("the search chooses among models of different families")
    if len({form.inside for form in forms if isinstance(form, Range)}) > 1:
        raise NoFamily("the search also chooses which class lies inside the range")
    return max(forms)


def _flatten_steps(steps: Sequence[tuple[str, Any]]) -> list[Any]:
    """Return the steps as a flat list, with nested pipelines expanded and passthroughs left out."""
    found = []
    for _, step in steps:
        if _is_one_of(step, PIPELINE):
            found += _flatten_steps(step.steps)
        elif step not in (None, "passthrough"):
            found.append(step)
    return found


def _is_one_of(part: Any, *kinds: Reviewed) -> bool:
    """Return whether a part is of exactly one of these classes. Raise `NoFamily` if it sets an unreviewed parameter."""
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


def _describe_part(part: Any) -> str:
    """Return the words for a part in a message."""
    kind = type(part)
    if kind is FunctionClassifier:
        return "what a training function returns"
    proved = (PIPELINE, LINEAR_MODELS, KERNEL_MACHINES, TREES, SCALERS, SELECTORS, PROJECTIONS)
    known = [name for each in proved for name in each.classes]
    for parent in kind.__mro__[1:]:
        if not _is_of_sklearn(kind) and _is_of_sklearn(parent) and parent.__name__ in known:
            return f"{kind.__name__}, a subclass of {parent.__name__} that may work differently,"
    return kind.__name__
