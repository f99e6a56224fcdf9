"""The checked arguments of `deviation`."""

import math
from dataclasses import dataclass

from vcexplore.base.errors import InputError
from vcexplore.base.types import Side
from vcexplore.core.data.dataset import Dataset
from vcexplore.features.exact.deviation.command import (
    FEW_SPLITS,
    LEARNER_VC_DIM,
    MANY_SPLITS,
    MOST_SPLITS,
    SPLITS,
    TRAINING_ROWS,
)
from vcexplore.learning.experiments.examples import Experiment
from vcexplore.learning.experiments.splitting import covers_every_split, most_splits
from vcexplore.learning.experiments.workers import Workers
from vcexplore.learning.learners.learner import Learner
from vcexplore.params.domains import Whole
from vcexplore.params.exact import Exact
from vcexplore.params.numbers import echo
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.inputs.experiment import (
    check_number_of_inputs,
    make_experiment,
    read_learner_and_data,
    read_workers,
)
from vcexplore.shared.parameters.common import DELTA, SEED, SIDE
from vcexplore.shared.parameters.data import DATA


@dataclass(frozen=True, kw_only=True)
class Terms:
    """The arguments that the trainings do not depend on, so that the explorer can change them at once."""

    delta: Exact
    side: Side
    vc_dim: float | None

    @classmethod
    def read(cls, given: Arguments) -> "Terms":
        return cls(delta=given.read(DELTA), side=given.read(SIDE), vc_dim=given.read_optional(LEARNER_VC_DIM))

    def require_enough_splits(self, rows: int, train_size: int, splits: int) -> None:
        """Raise an `InputError` if a share δ of the splits is less than one of them, and so cannot be measured."""
        if self.delta * splits >= 1 or covers_every_split(rows, train_size, splits):
            return
        most = min(MOST_SPLITS, most_splits(rows))
        if self.delta * most < 1:
            raise InputError(
                f"`delta` {echo(self.delta)} is too small to measure: {rows:,} rows allow at most {most:,} splits"
            )
        raise InputError(
            f"`splits` must be at least {math.ceil(1 / self.delta):,} to measure `delta` {echo(self.delta)}, "
            f"not {splits:,}"
        )


@dataclass(frozen=True, kw_only=True)
class DeviationQuestion:
    """A learner, its data and how to split them."""

    terms: Terms
    learner: Learner
    dataset: Dataset
    proved_vc_dim: int | None
    train_size: int
    splits: int
    seed: int
    workers: Workers
    notes: tuple[str, ...]

    @classmethod
    def read(cls, given: Arguments) -> "DeviationQuestion":
        terms, seed, workers = Terms.read(given), given.read(SEED), read_workers(given)
        if not given.has(DATA):
            raise InputError("`data` is needed: a file of examples, or a built-in set such as sklearn:breast_cancer")
        learner, dataset = read_learner_and_data(given)
        # Its note on making two classes of many does not apply, since the trainings here keep all the classes.
        experiment = make_experiment(learner, dataset, seed, notes=[])
        check_number_of_inputs(given, experiment.source.inputs)

        rows = len(dataset.features)
        sizes = Whole(1, rows - 1, f"the data have {rows:,} rows")
        train_size = given.read_optional(TRAINING_ROWS.within(sizes)) or rows // 2
        most = min(MOST_SPLITS, most_splits(rows))
        usual = MANY_SPLITS if experiment.vectorised and len(dataset.classes) == 2 else FEW_SPLITS
        allowed = SPLITS.within(Whole(1, most, f"the most for {rows:,} rows"))
        splits = given.read_optional(allowed) or min(usual, most)
        terms.require_enough_splits(rows, train_size, splits)
        return cls(
            terms=terms,
            learner=learner,
            dataset=dataset,
            proved_vc_dim=_prove_vc_dim(experiment, dataset),
            train_size=train_size,
            splits=splits,
            seed=seed,
            workers=workers,
            notes=tuple(given.notes),
        )


def _prove_vc_dim(experiment: Experiment, dataset: Dataset) -> int | None:
    """Return a proved h for the data's own classes. The experiment's own holds only for two."""
    if len(dataset.classes) == 2:
        return experiment.proved_vc_dim
    from vcexplore.learning.experiments.proved import prove_vc_dim

    return prove_vc_dim(experiment.learner, dataset.examples, len(dataset.classes))
