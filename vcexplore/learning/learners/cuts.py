"""The built-in learners that cut one input: thresholds, intervals and stumps."""

from typing import Any

import numpy as np

from vcexplore.base.errors import InputError
from vcexplore.base.types import Bools, Floats
from vcexplore.core.capacity import families
from vcexplore.learning.learners import best_cuts
from vcexplore.learning.learners.learner import Learner


def _make_range_model(learner: Learner, classes: np.ndarray, open_ended: bool) -> Any:
    """Return an unfitted threshold or interval classifier. Refuse more than two classes."""
    from vcexplore.learning.learners.cut_classifiers import IntervalClassifier

    if len(classes) > 2:
        raise InputError(
            f"`model` {learner.name} tells two classes apart, but `data` has {len(classes):,}; stump takes any number"
        )
    return IntervalClassifier(tuple(classes.tolist()), open_ended)


class ThresholdLearner(Learner):
    """Predicts positive where the one input is at least a cut."""

    name = "threshold"

    def vc_dim(self, inputs: int) -> int:
        return 1

    def model_for(self, classes: np.ndarray) -> Any:
        return _make_range_model(self, classes, open_ended=True)

    def predictions(self, points: Floats, labels: Bools, trained: Bools | None, seed: int) -> Bools:
        return best_cuts.by_threshold(points[:, 0], labels, trained)


class IntervalLearner(Learner):
    """Predicts positive where the one input lies between two cuts, or nowhere."""

    name = "interval"

    def vc_dim(self, inputs: int) -> int:
        return 2

    def model_for(self, classes: np.ndarray) -> Any:
        return _make_range_model(self, classes, open_ended=False)

    def predictions(self, points: Floats, labels: Bools, trained: Bools | None, seed: int) -> Bools:
        return best_cuts.by_interval(points[:, 0], labels, trained)


class StumpLearner(Learner):
    """A threshold on any one input, facing either way."""

    name = "stump"

    def vc_dim(self, inputs: int) -> int:
        return families.Stump(inputs).vc_dim

    def model_for(self, classes: np.ndarray) -> Any:
        from vcexplore.learning.learners.cut_classifiers import StumpClassifier

        return StumpClassifier()

    def predictions(self, points: Floats, labels: Bools, trained: Bools | None, seed: int) -> Bools:
        return best_cuts.by_stump(points, labels, trained)
