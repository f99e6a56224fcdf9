"""What the experiments need from a learner."""

from abc import ABC, abstractmethod

from vcexplore.core.types import Bools, Floats


class Learner(ABC):
    #: For people.
    name: str
    #: Whether it trains on many labelings at once in NumPy, so that threads serve as well as processes.
    vectorised = True

    @property
    def identity(self) -> str:
        """Differs between any two learners that could train differently."""
        return self.name

    def vc_dim(self, inputs: int) -> int | None:
        """A proved upper limit on the VC dimension, if one is known."""
        return None

    @abstractmethod
    def predictions(self, points: Floats, labels: Bools, trained: Bools | None, seed: int) -> Bools:
        """Train once for each row of `labels`, and classify every point.

        `points` is m × inputs. `labels`, `trained` and the answer are trainings × m. Each training sees only
        the points that its row of `trained` marks, or all of them if that is None.
        """
