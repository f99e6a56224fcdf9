"""Find proof, inside a fitted model, that it was trained on the rows that are to judge it.

Only some models carry any: scalers, trees, logistic and ridge models with many inputs, and those that store rows, as
nearest neighbours and SVMs do.
"""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy.special import betainc, chdtr, gammaln
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.pipeline import Pipeline

from vcexplore.base.types import Bools
from vcexplore.core.data.dataset import MAX_DATA_CELLS
from vcexplore.core.data.repeats import count_shared_rows

_MOST_LOG_CHANCE = math.log(1e-9)
_LEAST_VALUES = 30
# About a second of arithmetic.
_MOST_OPERATIONS = 1e9


def find_training_rows(model: Any, rows: Any, classes: int, has_label: Callable[[Any], Bools]) -> str | None:
    """Return a clause that says how the model shows that it was trained on these rows, or None.

    `has_label` takes one of the model's classes, and returns a mask of the rows that belong to it.
    """
    try:
        for step, inputs in _steps_with_inputs(model, rows):
            found = (
                _match_means(step, inputs)
                or _match_stored_rows(step, inputs)
                or _match_gradient(step, inputs, has_label)
                or _match_leaves(step, inputs, classes)
            )
            if found:
                return found
    except (AttributeError, TypeError, ValueError, IndexError):
        # A model from elsewhere may use these attributes' names for other things.
        return None
    return None


def _steps_with_inputs(model: Any, rows: Any) -> Iterator[tuple[Any, Any]]:
    """Yield each step of a model, with the rows as it gets them."""
    if isinstance(model, FrozenEstimator):
        yield from _steps_with_inputs(model.estimator, rows)
    elif isinstance(model, Pipeline):
        for _, step in model.steps[:-1]:
            if step not in (None, "passthrough"):
                yield from _steps_with_inputs(step, rows)
                rows = step.transform(rows)
        yield from _steps_with_inputs(model.steps[-1][1], rows)
    elif hasattr(model, "best_estimator_"):
        yield from _steps_with_inputs(model.best_estimator_, rows)
    else:
        yield model, rows


def _match_means(step: Any, inputs: Any) -> str | None:
    """Return the evidence if a scaler or a projection is centred on just these rows, or else None."""
    if getattr(step, "mean_", None) is None or hasattr(inputs, "toarray"):
        return None
    inputs = np.asarray(inputs, dtype=np.float64)
    means = inputs.mean(axis=0)
    # Other rows can have the same mean if both were centred beforehand, or if they take few values.
    is_telling = np.abs(means) > 1e-6 * inputs.std(axis=0)
    if (
        not np.allclose(means, step.mean_, rtol=1e-10, atol=0)
        or len(np.unique(inputs[:1000, is_telling])) < _LEAST_VALUES
    ):
        return None
    return f"the model's {type(step).__name__} was fitted on just these rows, since it has their means"


def _match_stored_rows(model: Any, inputs: Any) -> str | None:
    """Return the evidence if the model stores some of these rows, or else None."""
    stored = getattr(model, "support_vectors_", getattr(model, "_fit_X", None))
    if stored is None or (stored.shape[0] + np.shape(inputs)[0]) * stored.shape[1] > MAX_DATA_CELLS / 10:
        return None
    # Single precision, since a transform may round differently in another batch.
    stored, inputs = (np.float32(each.toarray() if hasattr(each, "toarray") else each) for each in (stored, inputs))
    shared = count_shared_rows(np.asarray(stored, dtype=np.float64), np.asarray(inputs, dtype=np.float64))
    return f"the model stores {shared:,} of these very rows from its training" if shared else None


def _match_gradient(model: Any, inputs: Any, has_label: Callable[[Any], Bools]) -> str | None:
    """Return the evidence if a linear model's weights are the best ones for just these rows, or else None.

    On its training rows, the gradient of its penalised loss is 0. On new rows it is a sum of independent terms, so its
    squared length in units of their spread is about χ², or more, with a degree of freedom for each input.
    """
    if type(model) not in (LogisticRegression, RidgeClassifier):
        return None
    if math.prod(np.shape(inputs)) * min(np.shape(inputs)) > _MOST_OPERATIONS:
        return None
    belongs = has_label(model.classes_[-1])
    if isinstance(model, LogisticRegression):
        residuals, penalty = belongs - model.predict_proba(inputs)[:, -1], 1 / model.C
    else:
        scores = model.decision_function(inputs).reshape(len(belongs), -1)[:, -1]
        residuals, penalty = 2 * belongs - 1 - scores, model.alpha
    terms = residuals[:, None] * np.asarray(inputs.toarray() if hasattr(inputs, "toarray") else inputs, np.float64)
    gradient = terms.sum(axis=0) - penalty * np.atleast_2d(model.coef_)[-1]
    standardised, _, rank, _ = np.linalg.lstsq(terms.T, gradient, rcond=None)
    # The 1 allows for inputs with few values, whose gradient can be exactly 0 by chance.
    if not rank or not chdtr(rank, 1 + standardised @ standardised) < math.exp(_MOST_LOG_CHANCE):
        return None
    return "the model's weights are the best ones for just these rows, as they are only for its training rows"


def _match_leaves(model: Any, inputs: Any, classes: int) -> str | None:
    """Return the evidence if each leaf gets at least the rows that it was grown on, as new rows would hardly do."""
    members = getattr(model, "estimators_", [model])
    tree = members.flat[0] if isinstance(members, np.ndarray) else members[0]
    if not hasattr(tree, "tree_"):
        return None
    if hasattr(model, "estimators_features_"):
        inputs = np.asarray(inputs)[:, model.estimators_features_[0]]
    is_leaf = tree.tree_.children_left < 0
    grown = tree.tree_.n_node_samples[is_leaf]
    found = np.bincount(tree.apply(inputs), minlength=len(is_leaf))[is_leaf]
    if (found < grown).any():
        return None
    # A stratified split fixes the count of each class, and so of its largest leaf.
    free = np.sort(grown)[:-classes]
    if (found == grown).all():
        log_chance = (free * np.log(free) - free - gammaln(free + 1)).sum()
    else:
        # Given a leaf's training rows, the count of new rows in it is negative binomial.
        log_chance = np.log(betainc(free, free, found.sum() / (found.sum() + grown.sum()))).sum()
    if log_chance > _MOST_LOG_CHANCE:
        return None
    return f"these rows fill all {len(grown):,} leaves of the model's tree as only its training rows would"
