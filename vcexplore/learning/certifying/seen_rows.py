"""Find proof, inside a fitted model, that it was trained on the rows that are to judge it.

Only some models carry any: those that store rows, as nearest neighbours and SVMs do, and scikit-learn's trees.
"""

import math
from typing import Any

import numpy as np
from scipy.special import betainc, gammaln
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline

from vcexplore.core.data.dataset import MAX_DATA_CELLS
from vcexplore.core.data.repeats import count_shared_rows

_MOST_LOG_CHANCE = math.log(1e-9)


def find_training_rows(model: Any, rows: Any, classes: int) -> str | None:
    """Return a clause that says how the model shows that it was trained on these rows, or None."""
    try:
        last, inputs = _reach_last_step(model, rows)
        return _match_stored_rows(last, inputs) or _match_leaves(last, inputs, classes)
    except (AttributeError, TypeError, ValueError, IndexError):
        # A model from elsewhere may use these attributes' names for other things.
        return None


def _reach_last_step(model: Any, rows: Any) -> tuple[Any, Any]:
    """Return the estimator that makes the predictions, and the rows as it gets them."""
    if isinstance(model, FrozenEstimator):
        return _reach_last_step(model.estimator, rows)
    if isinstance(model, Pipeline):
        for _, step in model.steps[:-1]:
            rows = rows if step in (None, "passthrough") else step.transform(rows)
        return _reach_last_step(model.steps[-1][1], rows)
    if hasattr(model, "best_estimator_"):
        return _reach_last_step(model.best_estimator_, rows)
    return model, rows


def _match_stored_rows(model: Any, inputs: Any) -> str | None:
    stored = getattr(model, "support_vectors_", getattr(model, "_fit_X", None))
    if stored is None or (stored.shape[0] + np.shape(inputs)[0]) * stored.shape[1] > MAX_DATA_CELLS / 10:
        return None
    # Single precision, since a transform may round differently in another batch.
    stored, inputs = (np.float32(each.toarray() if hasattr(each, "toarray") else each) for each in (stored, inputs))
    shared = count_shared_rows(np.asarray(stored, dtype=np.float64), np.asarray(inputs, dtype=np.float64))
    return f"the model stores {shared:,} of these very rows from its training" if shared else None


def _match_leaves(model: Any, inputs: Any, classes: int) -> str | None:
    """Check whether each leaf gets at least the rows that it was grown on, which new rows would hardly manage."""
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
