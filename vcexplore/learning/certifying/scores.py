"""A fitted classifier's score for one class, for its AUC."""

from collections.abc import Callable
from typing import Any

import numpy as np

from vcexplore.base.errors import InputError
from vcexplore.base.types import Floats, Ints
from vcexplore.learning.certifying.batches import answers_each_row_alone
from vcexplore.learning.estimators.blame import WrongAnswer


def find_scoring_method(model: Any) -> str:
    """Return the name of the method that gives the model's scores, or refuse a model without one."""
    for name in ("predict_proba", "decision_function"):
        if hasattr(model, name):
            return name
    raise InputError(
        "`min_auc` needs a `model` with predict_proba or decision_function; or else write its scores to a file, and "
        "name their column with `score`"
    )


def score_class(model: Any, rows: Any, size: int, position: int) -> Floats:
    """Return the scores of `size` rows for the class at that position in the model's `classes_`."""
    method, classes = find_scoring_method(model), len(model.classes_)
    scores = np.asarray(getattr(model, method)(rows), dtype=np.float64)
    if scores.shape == (size,) and classes == 2:
        # By scikit-learn's rule, one score speaks for the second class.
        scores = np.column_stack([-scores, scores])
    if scores.shape != (size, classes) or np.isnan(scores).any():
        raise WrongAnswer(f"{method} must return a number for each of {size:,} rows and {classes:,} classes")
    return scores[:, position]


def scores_each_row_alone(score: Callable[[Ints], Floats], scores: Floats) -> bool:
    """Return whether the rows get the same `scores` in other batches. `score` takes the indices of rows."""
    finite = np.abs(scores[np.isfinite(scores)])
    tolerance, is_high = 1e-4 * finite.max(initial=0), scores > np.median(scores)

    def predict(rows: Ints) -> np.ndarray:
        # A score that has moved gives the opposite answer.
        return np.asarray(is_high[rows] == np.isclose(score(rows), scores[rows], rtol=0, atol=tolerance))

    return answers_each_row_alone(predict, np.arange(len(scores)), is_high)
