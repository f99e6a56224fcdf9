"""Any scikit-learn classifier, regressor or pipeline as a learner."""

from typing import Any

import numpy as np

from vcexplore.base.types import Bools, Floats
from vcexplore.learning.estimators.building import kind_of
from vcexplore.learning.estimators.fingerprint import Fingerprint, fingerprint_of, outline
from vcexplore.learning.estimators.seeding import unset_seeds
from vcexplore.learning.estimators.training import (
    SignClassifier,
    as_classifier,
    predicted_labels,
    repeatable,
    trained_copy,
)
from vcexplore.learning.learners.learner import Learner

_CLASSES = (0, 1)


class Estimator(Learner):
    """A learner that trains a fresh copy of a scikit-learn estimator for each labeling."""

    vectorised = False

    def __init__(self, estimator: Any, name: str, linear: bool = False) -> None:
        #: Unfitted, with the user's parameters set.
        self.estimator = estimator
        self.name = name
        self._linear = linear

    @property
    def identity(self) -> str:
        return outline(self.estimator)

    @property
    def fingerprint(self) -> Fingerprint:
        # Version 0.1 taught regressors 0 and 1, and gave parts of one class one seed. Its runs of those need checking.
        kinds = [type(part) for part, _ in unset_seeds(self.estimator)]
        trained_anew = kind_of(self.estimator) == "regressor" or len(set(kinds)) < len(kinds)
        return fingerprint_of(self.estimator, always=trained_anew)

    def vc_dim(self, inputs: int) -> int | None:
        return inputs + 1 if self._linear else None

    def model_for(self, classes: np.ndarray) -> Any:
        return self.estimator

    def predictions(self, points: Floats, labels: Bools, trained: Bools | None, seed: int) -> Bools:
        answers = np.empty(labels.shape, dtype=np.bool_)
        for row, targets in enumerate(labels):
            seen = slice(None) if trained is None else trained[row]
            with repeatable(seed):
                answers[row] = self._classify(points[seen], targets[seen], points, seed)
        return answers

    def _classify(self, examples: Floats, targets: Bools, points: Floats, seed: int) -> Bools:
        """Train on `examples` and `targets`, and return the predictions for `points`."""
        classifier = as_classifier(self.estimator, _CLASSES)
        # Many classifiers refuse to be taught one class alone. A regressor has its own answer to that.
        if (targets == targets[0]).all() and not isinstance(classifier, SignClassifier):
            return np.full(len(points), targets[0])
        # Copies, since an estimator may be told to work in place.
        model = trained_copy(classifier, examples.copy(), targets.astype(np.int64), seed)
        return np.asarray(predicted_labels(model, points.copy(), _CLASSES) == 1)
