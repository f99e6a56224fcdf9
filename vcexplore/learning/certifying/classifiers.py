"""From any learner to an unfitted classifier of the data's own classes."""

import re
from typing import Any

import numpy as np
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import Pipeline

from vcexplore.learning.certifying.leaks import refuse_fitted_parts
from vcexplore.learning.estimators.building import kind_of
from vcexplore.learning.estimators.training import SignClassifier
from vcexplore.learning.learners.learner import Learner


def classifier_of(learner: Learner, classes: np.ndarray) -> Any:
    """Return the learner as an unfitted classifier of these classes.

    A regressor is fitted to ±1: once for two classes, and for more, once for each class against the rest.
    """
    estimator = learner.model_for(classes)
    refuse_fitted_parts(estimator)
    if kind_of(estimator) != "regressor":
        return estimator
    if len(classes) == 2:
        return SignClassifier(estimator, tuple(classes.tolist()))
    return OneVsRestClassifier(SignClassifier(estimator, (0, 1)))


def describe_estimator(estimator: Any) -> str:
    """Describe an estimator on one line for an audit, with the settings that differ from the defaults."""
    if isinstance(estimator, Pipeline):
        return " + ".join(describe_estimator(step) for _, step in estimator.steps)
    return re.sub(r" at 0x[0-9a-fA-F]+", "", " ".join(repr(estimator).split()))
