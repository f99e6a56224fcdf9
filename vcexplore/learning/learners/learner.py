"""What the experiments and the certificates need from a learner."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from vcexplore.base.errors import InputError
from vcexplore.base.types import Bools, Floats
from vcexplore.learning.estimators.fingerprint import Fingerprint, fingerprint_of


class Learner(ABC):
    """A training algorithm for two classes, which can be run on many labelings of the same points."""

    #: The name that reports and messages show.
    name: str
    #: Whether it trains on many labelings at once in NumPy, so that threads serve as well as processes.
    vectorised = True

    @property
    def identity(self) -> str:
        """The learner's kind and parameters as text, by which its stored runs are found."""
        return self.name

    @property
    def fingerprint(self) -> Fingerprint:
        """A digest of the user's code. With `identity`, it tells apart learners that could train differently."""
        own_class = type(self).__module__.partition(".")[0] != "vcexplore"
        return fingerprint_of(self) if own_class else Fingerprint("")

    def vc_dim(self, inputs: int) -> int | None:
        """Return a proved upper limit on the VC dimension, or None if none is known."""
        return None

    def model_for(self, classes: np.ndarray) -> Any:
        """Return the same learner as an unfitted estimator, whose fits can be kept and asked about new rows.

        Import scikit-learn inside this, so that only those who need it wait for it.
        """
        raise InputError(f"`model` {self.name} gives no fitted model; use an estimator or a training function")

    @abstractmethod
    def predictions(self, points: Floats, labels: Bools, trained: Bools | None, seed: int) -> Bools:
        """Train once for each row of `labels`, and classify every point.

        `points` is m × inputs. `labels`, `trained` and the answer are trainings × m. Each training sees only
        the points that its row of `trained` marks, or all of them if that is None.
        """
