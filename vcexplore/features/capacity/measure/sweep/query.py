"""Measure a model at several values of one parameter: its h, and its errors on the data's own labels."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from vcexplore.base.errors import InputError
from vcexplore.base.types import Progress
from vcexplore.core.data.dataset import Dataset, Examples
from vcexplore.core.effective.counted import Batch, Tally, count_dimension
from vcexplore.core.effective.fitting import fit_dimension
from vcexplore.core.effective.verdict import Reading
from vcexplore.features.capacity.fit.result import Evidence, FitResult, fit_fields
from vcexplore.features.capacity.measure.plan import TRIALS_NOT_SAVED, Callbacks, Plan
from vcexplore.features.capacity.measure.sweep.values import Variation, read_variation
from vcexplore.learning.experiments.examples import Experiment
from vcexplore.learning.experiments.memorising import Counting
from vcexplore.learning.experiments.switching import Protocol, Task
from vcexplore.learning.experiments.validation import FOLDS, Fit, FitErrors, Validation, error_rates, list_fits
from vcexplore.learning.experiments.workers import Run, Workers
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.inputs.experiment import read_experiments
from vcexplore.shared.result import Result
from vcexplore.store.files import user_path
from vcexplore.store.runs import Counts, Record, SweepLog


@dataclass(frozen=True, kw_only=True)
class SweepQuestion:
    """The checked arguments of `measure` with `sweep`."""

    plan: Plan
    variation: Variation
    #: One for each value.
    experiments: tuple[Experiment, ...]
    #: With all its classes. None for Gaussian inputs.
    dataset: Dataset | None
    notes: tuple[str, ...]

    @classmethod
    def read(cls, given: Arguments) -> "SweepQuestion":
        plan, variation = Plan.read(given), read_variation(given)
        experiments, dataset = read_experiments(given, [setting.learner for setting in variation.settings])
        return cls(
            plan=plan, variation=variation, experiments=tuple(experiments), dataset=dataset, notes=tuple(given.notes)
        )


@dataclass(frozen=True, kw_only=True)
class SweepPoint(FitResult):
    """One value in a `MeasureSweep`. It has all that `fit` returns."""

    value: Any
    #: The value as tables and the file of runs write it.
    value_text: str
    #: The training error rate over all the folds. None for Gaussian inputs, which have no labels to learn.
    train_error: float | None
    #: The cross-validated error rate. None for Gaussian inputs.
    test_error: float | None


@dataclass(frozen=True, kw_only=True)
class MeasureSweep(Result):
    """What `measure` returns with `sweep`."""

    model: str
    parameter: str
    data: str
    examples: Examples | None
    folds: int | None
    seed: int
    file: str | None
    resumed_runs: int
    sweep: tuple[SweepPoint, ...]


def run_sweep(question: SweepQuestion, callbacks: Callbacks) -> MeasureSweep:
    """Measure and cross-validate the model at each value, on the same draws."""
    plan, experiments, dataset, notes = question.plan, question.experiments, question.dataset, list(question.notes)
    first, (model, parameter, settings), progress = experiments[0], question.variation, callbacks.progress
    names = [f"{parameter}={setting.text}" for setting in settings]
    validations = [] if dataset is None else _set_up_validations(experiments, dataset, notes)
    with plan.start_workers(experiments, progress) as run, ExitStack() as stack:
        log, records = None, [Record("") for _ in names]
        if plan.out is not None:
            records = _make_records(question, run, progress)
            log = stack.enter_context(SweepLog(user_path(plan.out), dict(zip(names, records, strict=True))))

        def record_fold(index: int, fold: int, counts: Counts) -> None:
            if log is not None:
                log.append_fold(names[index], fold, counts)

        def record_run(index: int, task: Task, deviation: float) -> None:
            if log is not None:
                log.append(names[index], *task, deviation)
            callbacks.on_run(task[0], deviation)

        def record_batch(index: int, batch: Batch, tally: Tally) -> None:
            if log is not None:
                log.append_batch(names[index], batch, tally, experiments[index].proved_vc_dim)

        folds = [dict(record.folds) for record in records]
        errors = _cross_validate(validations, folds, record_fold, plan.workers, progress)
        protocol = Protocol(run, record_run, progress, [dict(record.runs) for record in records])
        countings = [
            Counting(run, index, partial(record_batch, index), progress, dict(record.trials))
            for index, record in enumerate(records)
        ]
        plan.carry_out(protocol, countings, first, callbacks.on_run, notes)
        if log is not None and not log.holds_trials:
            notes.append(TRIALS_NOT_SAVED)

    evidence = []
    for index, experiment in enumerate(experiments):
        measurements = protocol.measurements(index, protocol.shared)
        curves, count = fit_dimension(measurements, plan.scale, first.seed), count_dimension(countings[index].trials)
        evidence.append(Evidence(measurements, curves, count, experiment.proved_vc_dim))
    # One reading serves every value, since a switch between them would look like a jump in h.
    all_counted = all(each.reading == "counted" for each in evidence)
    reading: Reading = "counted" if all_counted else "linear"
    file = None if plan.out is None else str(plan.out)
    points = tuple(
        SweepPoint(
            **fit_fields(evidence[index], reading, plan.scale, first.seed, []),
            file=file,
            value=setting.value,
            value_text=setting.text,
            train_error=errors[index][0] if errors else None,
            test_error=errors[index][1] if errors else None,
        )
        for index, setting in enumerate(settings)
    )
    return MeasureSweep(
        model=model,
        parameter=parameter,
        data=first.source.name,
        examples=first.source.examples,
        folds=FOLDS if errors else None,
        seed=first.seed,
        file=file,
        resumed_runs=sum(len(record.runs) for record in records),
        sweep=points,
        notes=(*notes, *_merge_notes(parameter, points)),
    )


def _set_up_validations(experiments: Sequence[Experiment], dataset: Dataset, notes: list[str]) -> list[Validation]:
    """Return a cross-validation for each value, or none, with a note, if the model allows none."""
    try:
        validations = [Validation.of(each.learner, dataset, each.seed, notes) for each in experiments]
    except InputError as error:
        notes.append(f"There are no errors beside h, since the model cannot be cross-validated: {error}.")
        return []
    if len(dataset.classes) > 2:
        notes.append(f"That is for h alone: the errors are those of telling all {len(dataset.classes)} classes apart.")
    return validations


def _make_records(question: SweepQuestion, run: Run, progress: Progress) -> list[Record]:
    """Return an empty record for each value, with the title and the check by which its saved runs are found."""
    # A title knows only the two classes of the runs, and the folds see them all.
    labels_digest = ""
    if question.dataset is not None:
        classes = np.unique(question.dataset.labels, return_inverse=True)[1]
        labels_digest = hashlib.sha256(classes.astype("<i8").data).hexdigest()[:6]
    records = []
    for index, experiment in enumerate(question.experiments):
        title, fingerprint = experiment.title_as(question.variation.model) + labels_digest, experiment.fingerprint
        check = question.plan.make_resume_check(fingerprint, index, run, progress)
        records.append(Record(title, fingerprint.digest, check))
    return records


def _cross_validate(
    validations: Sequence[Validation],
    folds: list[dict[int, Counts]],
    record: Callable[[int, int, Counts], None],
    workers: Workers,
    progress: Progress,
) -> list[tuple[float, float]]:
    """Return the training and cross-validated error at each value, after running the fits that `folds` lacks."""
    indices = range(len(validations))
    if missing := [(index, fit) for index in indices for fit in list_fits() if fit.fold not in folds[index]]:
        progress(0, len(missing))
        with workers.start(validations, progress, threads=False) as run, closing(run(_run_fit, missing)) as answers:
            for done, (index, errors) in enumerate(answers, start=1):
                folds[index][errors.fit.fold] = errors[1:]
                record(index, errors.fit.fold, errors[1:])
                progress(done, len(missing))
    return [error_rates(FitErrors(fit, *folds[index][fit.fold]) for fit in list_fits()) for index in indices]


def _run_fit(validations: Sequence[Validation], job: tuple[int, Fit]) -> tuple[int, FitErrors]:
    index, fit = job
    return index, validations[index].errors(fit)


def _merge_notes(parameter: str, points: Sequence[SweepPoint]) -> list[str]:
    """Return each of the points' notes once, with the values that it is about."""
    about: dict[str, list[str]] = {}
    for point in points:
        for note in point.notes:
            about.setdefault(note, []).append(point.value_text)
    return [
        note if len(values) == len(points) else f"At {parameter} = {', '.join(values)}: {note}"
        for note, values in about.items()
    ]
