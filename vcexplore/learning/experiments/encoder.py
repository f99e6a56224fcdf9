"""Encode categories and missing values inside an experiment."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vcexplore.base.types import Bools, Floats
from vcexplore.core.data.dataset import Feature
from vcexplore.learning.estimators.encoding import Encoding
from vcexplore.learning.learners.learner import Learner


class Encoder(NamedTuple):
    """Encodes categories and missing values as numbers for a learner, anew inside each training."""

    columns: Sequence[Feature]
    impute: bool

    def predictions(self, learner: Learner, points: Floats, labels: Bools, trained: Bools | None, seed: int) -> Bools:
        """Call `learner.predictions` on points whose encoding is fitted to each training set alone."""
        if trained is None:
            return learner.predictions(self._encode(points, points), labels, None, seed)
        answers = [
            learner.predictions(self._encode(points[seen], points), targets[None], seen[None], seed)
            for targets, seen in zip(labels, trained, strict=True)
        ]
        return np.concatenate(answers)

    def _encode(self, training: Floats, points: Floats) -> Floats:
        return Encoding.fitted(self.columns, training, self.impute)(points)
