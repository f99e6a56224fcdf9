"""The built-in threshold, interval and stump as fitted models, which can be kept and asked about new rows."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from vcexplore.base.pickling import in_saved_models
from vcexplore.learning.learners.best_cuts import by_interval, by_threshold


class _Cuts(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Answers `inside_` where input `column_` is from `low_` to `high_`, and `outside_` elsewhere."""

    column_: int
    low_: float
    high_: float
    inside_: Any
    outside_: Any

    def predict(self, features: Any) -> np.ndarray:
        check_is_fitted(self)
        values = validate_data(self, features, reset=False)[:, self.column_]
        return np.asarray(np.where((self.low_ <= values) & (values <= self.high_), self.inside_, self.outside_))


@in_saved_models
class IntervalClassifier(_Cuts):
    """Predicts the second class between two cuts on the first input, or from one cut up if `open_ended`."""

    def __init__(self, classes: tuple[Any, Any], open_ended: bool = False) -> None:
        self.classes = classes
        self.open_ended = open_ended

    def fit(self, features: Any, labels: ArrayLike) -> Self:
        points = validate_data(self, features)
        self.classes_ = np.array(self.classes)
        self.outside_, self.inside_ = self.classes_
        best = by_threshold if self.open_ended else by_interval
        positive = np.asarray(labels) == self.inside_
        inside = points[best(points[:, 0], positive[None], None)[0], 0].astype(np.float64)
        self.column_, self.low_ = 0, float(inside.min(initial=np.inf))
        self.high_ = np.inf if self.open_ended else float(inside.max(initial=-np.inf))
        return self


@in_saved_models
class StumpClassifier(_Cuts):
    """The one cut on one input that makes the fewest training errors, for any number of classes."""

    def fit(self, features: Any, labels: ArrayLike) -> Self:
        points = validate_data(self, features)
        self.classes_, codes = np.unique(np.asarray(labels), return_inverse=True)
        members = np.eye(len(self.classes_), dtype=np.int32)[codes]
        totals, most_right = members.sum(axis=0), -1
        for column, values in enumerate(points.T):
            order = np.argsort(values, kind="stable")
            cuts, starts = np.unique(values[order], return_index=True)
            below = (np.cumsum(members[order], axis=0) - members[order])[starts]
            right = below.max(axis=1) + (totals - below).max(axis=1)
            best = int(right.argmax())
            if right[best] > most_right:
                most_right = right[best]
                self.column_, self.low_, self.high_ = column, float(cuts[best]), np.inf
                self.inside_ = self.classes_[(totals - below[best]).argmax()]
                self.outside_ = self.classes_[below[best].argmax()] if best else self.inside_
        return self
