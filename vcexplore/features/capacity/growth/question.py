"""The question that `growth` answers."""

from dataclasses import dataclass

from vcexplore.base.types import Side, Training
from vcexplore.features.capacity.growth.command import (
    MAX_COUNTED_POOL,
    POOL_SIZES,
    REPEATS,
    SPLITS,
    TRAINING,
    UNION_ETA,
)
from vcexplore.learning.experiments.examples import Experiment
from vcexplore.learning.experiments.workers import Workers
from vcexplore.params.domains import Whole
from vcexplore.params.exact import Exact
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.inputs.experiment import read_experiment, read_workers
from vcexplore.shared.parameters.common import DELTA, SIDE, VC_DIM

# The defaults, by whether the learner trains on many splits at once.
_USUAL_SPLITS = {True: 200_000, False: 1000}
_USUAL_REPEATS = {True: 8, False: 3}


@dataclass(frozen=True, kw_only=True)
class GrowthQuestion:
    """The checked arguments of `growth`."""

    experiment: Experiment
    #: In rising order. Empty unless the user chose them.
    pool_sizes: tuple[int, ...]
    training: Training
    #: The number of pools of each size.
    repeats: int
    #: None unless the user limited them.
    splits: int | None
    eta: Exact
    delta: Exact
    side: Side
    #: The one given, or else a proved upper limit.
    vc_dim: float | None
    workers: Workers
    notes: tuple[str, ...]

    @classmethod
    def read(cls, given: Arguments) -> "GrowthQuestion":
        workers, training, vc_dim = read_workers(given), given.read(TRAINING), given.read_optional(VC_DIM)
        eta, delta, side = given.read(UNION_ETA), given.read(DELTA), given.read(SIDE)
        experiment = read_experiment(given)
        largest = largest_pool(experiment)
        allowed = Whole(2, largest, "the rows of the data" if largest < MAX_COUNTED_POOL else "")
        return cls(
            experiment=experiment,
            pool_sizes=tuple(sorted(set(given.read_optional(POOL_SIZES.each_within(allowed)) or ()))),
            training=training,
            repeats=given.read_optional(REPEATS) or _USUAL_REPEATS[experiment.vectorised],
            splits=given.read_optional(SPLITS),
            eta=eta,
            delta=delta,
            side=side,
            vc_dim=experiment.proved_vc_dim if vc_dim is None else vc_dim,
            workers=workers,
            notes=tuple(given.notes),
        )

    @property
    def most_splits(self) -> int:
        """The most splits to try for one pool."""
        return self.splits or _USUAL_SPLITS[self.experiment.vectorised]


def largest_pool(experiment: Experiment) -> int:
    """Return the largest pool that can be counted on the experiment's examples."""
    return min(MAX_COUNTED_POOL, experiment.source.rows or MAX_COUNTED_POOL)
