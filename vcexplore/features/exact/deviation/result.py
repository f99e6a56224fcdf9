"""What `deviation` returns."""

from dataclasses import dataclass, field
from typing import Literal

from vcexplore.base.types import Bools, Ints, Side
from vcexplore.core.bounds.rungs import Ladder, Rung
from vcexplore.core.data.dataset import Examples
from vcexplore.core.exact.reached import Reached
from vcexplore.shared.result import INTERNAL, Result


@dataclass(frozen=True, kw_only=True)
class Trainings:
    """A learner, trained on many splits of one data set."""

    model: str
    data: str
    examples: Examples
    seed: int
    reached: Reached
    proved_vc_dim: int | None
    notes: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class RungGap:
    """One step from a fixed classifier to the textbook's bound."""

    id: Rung
    #: The gap between the error rates that at most a share δ of the splits exceed, measured or by a bound.
    gap: float
    #: True if it rests on the error vectors reached, and many more are unseen. The true value may then be larger.
    lower_estimate: bool


@dataclass(frozen=True, kw_only=True)
class DeviationResult(Result):
    """What `deviation` returns. It needs every label of the pool, so it explains a bound and certifies nothing."""

    model: str
    data: str
    examples: Examples
    train_size: int
    test_size: int
    pool_size: int
    splits: int
    #: Whether every split was tried. If not, `card` may be too low.
    exhaustive: bool
    delta: float | str
    side: Side
    seed: int
    #: The h behind the rungs `capacity` and `textbook`, which are absent if this is None.
    vc_dim: float | None
    vc_dim_source: Literal["proved", "given"] | None
    #: The number of distinct error vectors that the splits gave.
    card: int
    #: An estimate of the chance that one more split gives a new vector.
    unseen_share: float
    #: The share of splits on which the gap exceeded the ε that follows from the other splits' count of error vectors.
    failure_share: float
    rungs: tuple[RungGap, ...]
    ladder: Ladder = field(metadata=INTERNAL, repr=False, compare=False)
    trainings: Trainings = field(metadata=INTERNAL, repr=False, compare=False)

    @property
    def gaps(self) -> dict[Rung, float]:
        """Each rung's gap, by its id."""
        return {rung.id: rung.gap for rung in self.rungs}

    def error_vectors(self) -> Bools:
        """Return the distinct error vectors, `card` × `pool_size`: True where that classifier gets that row wrong."""
        return self.ladder.reached.error_vectors()

    def training_sets(self) -> Bools:
        """Return the splits, `splits` × `pool_size`: True where that split trains on that row."""
        return self.ladder.reached.training_sets()

    def vector_index(self) -> Ints:
        """Return, for each split, the row of `error_vectors()` that belongs to the classifier trained on it."""
        return self.ladder.reached.vector_index.copy()
