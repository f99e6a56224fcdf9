"""Measure a learning curve by cross-validation at several sizes."""

import math
from collections import defaultdict
from dataclasses import dataclass

from vcexplore.base.errors import InputError, LearnerError
from vcexplore.base.types import Progress
from vcexplore.core.data.dataset import Dataset
from vcexplore.core.data.repeats import row_kinds
from vcexplore.core.effective.forecast import HALVINGS, CurvePoint
from vcexplore.features.capacity.curve.command import CURVE_GROUP, CURVE_REPEATS, CURVE_SIZES, MEASURE_H
from vcexplore.features.capacity.curve.gap_limits import Dimension
from vcexplore.features.capacity.curve.points import LearningCurve, Origin, require_enough_sizes
from vcexplore.features.capacity.measure.plan import Callbacks, Plan
from vcexplore.features.capacity.measure.single import MeasureQuestion, measure_learner
from vcexplore.learning.experiments.proved import prove_vc_dim
from vcexplore.learning.experiments.validation import FOLDS, Fit, FitErrors, Validation, error_rates, list_fits
from vcexplore.learning.experiments.workers import Run, Workers
from vcexplore.learning.learners.learner import Learner
from vcexplore.params.domains import Whole
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.inputs.data import find_dependent_rows, load_training_set, read_data_options
from vcexplore.shared.inputs.experiment import make_experiment, read_learner, read_workers
from vcexplore.shared.parameters.common import SEED
from vcexplore.shared.parameters.data import DATA

_LEAST_SIZE = 8
_MOST_HALVINGS = 6
_MOST_REPEATS = 5
# With this many answers at each size, more repeats change little.
_ENOUGH_TESTS = 2500


@dataclass(frozen=True, kw_only=True)
class CurveToMeasure:
    """The checked arguments of `curve` about a model and its data."""

    learner: Learner
    dataset: Dataset
    sizes: list[int] | None
    repeats: int
    measure_h: bool
    workers: Workers
    seed: int

    @classmethod
    def read(cls, given: Arguments) -> "CurveToMeasure":
        workers, seed = read_workers(given), given.read(SEED)
        sizes, repeats = given.read_optional(CURVE_SIZES), given.read_optional(CURVE_REPEATS)
        learner = read_learner(given)
        if not given.has(DATA):
            raise InputError("`data` is needed: the labelled rows to train and test `model` on")
        options = read_data_options(given)._replace(group=given.read_optional(CURVE_GROUP))
        dataset = load_training_set(given.read(DATA), options, getattr(learner, "estimator", None))
        given.notes += [*dataset.notes, *_note_dependent_rows(dataset)]
        return cls(
            learner=learner,
            dataset=dataset,
            sizes=sizes,
            repeats=repeats or min(_MOST_REPEATS, math.ceil(_ENOUGH_TESTS / len(dataset.features))),
            measure_h=given.read(MEASURE_H),
            workers=workers,
            seed=seed,
        )

    def find_curve(self, progress: Progress, notes: list[str]) -> LearningCurve:
        """Cross-validate the learner at each size, and measure its h if that was asked for."""
        dataset = self.dataset
        validation = Validation.of(self.learner, dataset, self.seed, notes)
        sizes = _choose_sizes(self.sizes, validation.largest_size(self.repeats), dataset)
        require_enough_sizes(sizes, "`sizes`")
        with self.workers.start(validation, progress, threads=False) as run:
            points = _measure_points(run, sizes, self.repeats, progress, notes)
        require_enough_sizes([point.size for point in points], "`sizes`, without those at which the learner fails,")
        proved = prove_vc_dim(self.learner, dataset.examples) if len(dataset.classes) == 2 else None
        return LearningCurve(
            points=points,
            cases=len(dataset.features) if dataset.groups is None else int(dataset.groups.max()) + 1,
            origin=Origin(
                model=self.learner.name,
                data=dataset.name,
                examples=dataset.examples,
                group=dataset.group,
                folds=FOLDS,
                repeats=self.repeats,
                seed=self.seed,
            ),
            proved=None if proved is None else Dimension(proved, "proved"),
            measured=self._measure_dimension(progress, notes) if self.measure_h else None,
        )

    def _measure_dimension(self, progress: Progress, notes: list[str]) -> Dimension | None:
        """Return the measured h, or None if the measurement is not to be trusted."""
        experiment = make_experiment(self.learner, self.dataset, self.seed, notes)
        question = MeasureQuestion(plan=Plan(workers=self.workers), experiment=experiment)
        found = measure_learner(question, Callbacks(progress))
        if found.status != "ok" or found.vc_dim is None:
            notes.append(f"No bounds are drawn at a measured h, since its status is {found.status}; measure says more.")
            return None
        return Dimension(found.vc_dim, "measured")


def _choose_sizes(given: list[int] | None, largest: int, dataset: Dataset) -> list[int]:
    """Return the sizes given, once checked against the largest; or else the largest and its halvings."""
    if given is not None:
        why = "a fifth of the rows is kept for testing"
        return sorted(set(CURVE_SIZES.each_within(Whole(1, largest, why)).check(given)))
    if largest < _LEAST_SIZE * 2**HALVINGS:
        raise InputError(
            f"`data` {dataset.name} has too few rows for a curve: {largest:,} are left for training once a fifth is "
            f"kept for testing, and at least {_LEAST_SIZE * 2**HALVINGS} are needed"
        )
    sizes = [largest >> halvings for halvings in range(_MOST_HALVINGS, -1, -1)]
    return [size for size in sizes if size >= _LEAST_SIZE]


def _measure_points(run: Run, sizes: list[int], repeats: int, progress: Progress, notes: list[str]) -> list[CurvePoint]:
    """Return the errors at each size. A size at which the learner fails is left out, unless the forecast needs it."""
    # The largest first, so that a learner that never works says so at once.
    tasks = list_fits(repeats, sizes[::-1])
    found: dict[int, list[FitErrors]] = defaultdict(list)
    failed = 0
    progress(0, len(tasks))
    for done, (size, outcome) in enumerate(run(_try_fit, tasks), 1):
        if isinstance(outcome, FitErrors):
            found[size].append(outcome)
        elif size < sizes[-1] >> HALVINGS:
            failed = max(failed, size)
        else:
            raise outcome
        progress(done, len(tasks))
    if failed:
        notes.append(f"The learner fails on {failed:,} rows, so the curve starts above that size.")
    return [CurvePoint(size, *error_rates(found[size])) for size in sizes if size > failed]


def _note_dependent_rows(dataset: Dataset) -> list[str]:
    """Return notes on rows that seem to belong together. They make the test error too low, and fall too fast."""
    doubts = find_dependent_rows(dataset, row_kinds(dataset.case_features))
    return [f"The test errors may be too low, and the gain too high: {doubt}." for doubt in doubts]


def _try_fit(validation: Validation, fit: Fit) -> tuple[int | None, FitErrors | LearnerError]:
    """Return the fit's size, with its errors or with what the learner raised."""
    try:
        return fit.size, validation.errors(fit)
    except LearnerError as error:
        return fit.size, error
