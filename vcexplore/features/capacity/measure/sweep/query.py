"""Measure a model at several values of one parameter: its h, and its errors on the data's own labels."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from vcexplore.base.errors import InputError
from vcexplore.core.data.dataset import Dataset, Examples
from vcexplore.core.effective.counted import Batch, Tally, count_dimension
from vcexplore.core.effective.fitting import fit_dimension
from vcexplore.core.effective.verdict import Reading, choose_reading
from vcexplore.features.capacity.fit.query import Evidence, FitResult, fit_fields
from vcexplore.features.capacity.measure.plan import TRIALS_NOT_SAVED, Plan
from vcexplore.features.capacity.measure.sweep.values import Variation
from vcexplore.learning.experiments.examples import Experiment
from vcexplore.learning.experiments.memorising import Counting
from vcexplore.learning.experiments.switching import Protocol, Task
from vcexplore.learning.experiments.validation import FOLDS, Fit, FitErrors, Validation, error_rates, list_fits
from vcexplore.learning.experiments.workers import Run
from vcexplore.shared.result import Result
from vcexplore.store.files import user_path
from vcexplore.store.runs import Counts, Record, SweepLog


@dataclass(frozen=True, kw_only=True)
class SweepPoint(FitResult):
    """One value in a `MeasureSweep`. It has all that `fit` returns."""

    #: As text, if JSON has no such value.
    value: Any
    #: The value as tables and the file of runs write it.
    value_text: str
    #: Shares of the rows, over all the folds. None for Gaussian inputs, which have no labels to learn.
    train_error: float | None
    test_error: float | None


@dataclass(frozen=True, kw_only=True)
class MeasureSweep(Result):
    """What `measure` returns with `sweep`."""

    #: With the parameters that stay fixed.
    model: str
    #: The parameter that varies.
    parameter: str
    data: str
    #: What was used of the data. None for Gaussian inputs.
    examples: Examples | None
    #: Of the cross-validation. None without one.
    folds: int | None
    seed: int
    file: str | None
    #: The runs that `out` already held.
    resumed_runs: int
    sweep: tuple[SweepPoint, ...]


def swept(
    variation: Variation,
    experiments: Sequence[Experiment],
    dataset: Dataset | None,
    plan: Plan,
    notes: list[str],
) -> MeasureSweep:
    first, (model, parameter, settings) = experiments[0], variation
    names = [f"{parameter}={setting.text}" for setting in settings]
    validations = [] if dataset is None else _validations(experiments, dataset, notes)
    with plan.working_on(experiments) as run, ExitStack() as stack:
        log, records = None, [Record("") for _ in names]
        if plan.out is not None:
            records = _records(model, experiments, dataset, plan, run)
            log = stack.enter_context(SweepLog(user_path(plan.out), dict(zip(names, records, strict=True))))

        def record_fold(at: int, fold: int, counts: Counts) -> None:
            if log is not None:
                log.append_fold(names[at], fold, counts)

        def record_run(at: int, task: Task, deviation: float) -> None:
            if log is not None:
                log.append(names[at], *task, deviation)
            plan.on_run(task[0], deviation)

        def record_batch(index: int, batch: Batch, tally: Tally) -> None:
            if log is not None:
                log.append_batch(names[index], batch, tally, experiments[index].proved_vc_dim)

        errors = _cross_validated(validations, [dict(record.folds) for record in records], record_fold, plan)
        protocol = Protocol(run, record_run, plan.progress, [dict(record.runs) for record in records])
        countings = [
            Counting(run, index, partial(record_batch, index), plan.progress, dict(record.trials))
            for index, record in enumerate(records)
        ]
        plan.carry_out(protocol, countings, first, notes)
        if log is not None and not log.holds_trials:
            notes.append(TRIALS_NOT_SAVED)

    evidence = []
    for index, experiment in enumerate(experiments):
        measurements = protocol.measurements(index, protocol.shared)
        curves, count = fit_dimension(measurements, plan.scale, first.seed), count_dimension(countings[index].trials)
        evidence.append(Evidence(measurements, curves, count, experiment.proved_vc_dim))
    # One reading serves every value, since a switch between them would look like a jump in h.
    all_counted = all(choose_reading(each.curves, each.counted) == "counted" for each in evidence)
    reading: Reading = "counted" if all_counted else "linear"
    file = None if plan.out is None else str(plan.out)
    points = tuple(
        SweepPoint(
            **fit_fields(evidence[at], reading, plan.scale, first.seed, []),
            file=file,
            value=setting.value,
            value_text=setting.text,
            train_error=errors[at][0] if errors else None,
            test_error=errors[at][1] if errors else None,
        )
        for at, setting in enumerate(settings)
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
        notes=(*notes, *_notes_of(parameter, points)),
    )


def _validations(experiments: Sequence[Experiment], dataset: Dataset, notes: list[str]) -> list[Validation]:
    try:
        validations = [Validation.of(each.learner, dataset, each.seed, notes) for each in experiments]
    except InputError as error:
        notes.append(f"There are no errors beside h, since the model cannot be cross-validated: {error}.")
        return []
    if len(dataset.classes) > 2:
        notes.append(f"That is for h alone: the errors are those of telling all {len(dataset.classes)} classes apart.")
    return validations


def _records(
    model: str, experiments: Sequence[Experiment], dataset: Dataset | None, plan: Plan, run: Run
) -> list[Record]:
    # A title knows only the two classes of the runs, and the folds see them all.
    labels = ""
    if dataset is not None:
        labels = hashlib.sha256(np.unique(dataset.labels, return_inverse=True)[1].astype("<i8").data).hexdigest()[:6]
    records = []
    for at, experiment in enumerate(experiments):
        title, fingerprint = experiment.title_as(model) + labels, experiment.fingerprint
        records.append(Record(title, fingerprint.digest, plan.objection(fingerprint, at, run)))
    return records


def _cross_validated(
    validations: Sequence[Validation],
    folds: list[dict[int, Counts]],
    record: Callable[[int, int, Counts], None],
    plan: Plan,
) -> list[tuple[float, float]]:
    """The two errors of each. `folds` holds what is known already."""
    places = range(len(validations))
    if missing := [(at, fit) for at in places for fit in list_fits() if fit.fold not in folds[at]]:
        plan.progress(0, len(missing))
        with plan.workers(validations, threads=False) as run, closing(run(_errors_of, missing)) as answers:
            for done, (at, found) in enumerate(answers, start=1):
                folds[at][found.fit.fold] = found[1:]
                record(at, found.fit.fold, found[1:])
                plan.progress(done, len(missing))
    return [error_rates(FitErrors(fit, *folds[at][fit.fold]) for fit in list_fits()) for at in places]


def _errors_of(validations: Sequence[Validation], job: tuple[int, Fit]) -> tuple[int, FitErrors]:
    at, fit = job
    return at, validations[at].errors(fit)


def _notes_of(parameter: str, points: Sequence[SweepPoint]) -> list[str]:
    """Each once, with the values that it is about."""
    about: dict[str, list[str]] = {}
    for point in points:
        for note in point.notes:
            about.setdefault(note, []).append(point.value_text)
    return [
        note if len(values) == len(points) else f"At {parameter} = {', '.join(values)}: {note}"
        for note, values in about.items()
    ]
