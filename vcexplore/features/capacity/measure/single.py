"""Measure the effective dimension of one learner."""

from contextlib import ExitStack
from dataclasses import dataclass

from vcexplore.core.data.dataset import Examples
from vcexplore.core.effective.counted import Batch, Tally, count_dimension
from vcexplore.core.effective.fitting import fit_dimension
from vcexplore.features.capacity.fit.result import Evidence, FitResult, fit_fields
from vcexplore.features.capacity.measure.plan import TRIALS_NOT_SAVED, Callbacks, Plan
from vcexplore.learning.experiments.examples import Experiment
from vcexplore.learning.experiments.memorising import Counting
from vcexplore.learning.experiments.switching import Protocol, Task
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.inputs.experiment import read_experiment
from vcexplore.store.files import user_path
from vcexplore.store.runs import RunLog


@dataclass(frozen=True, kw_only=True)
class MeasureQuestion:
    """The checked arguments of `measure` for one learner."""

    plan: Plan
    experiment: Experiment
    notes: tuple[str, ...] = ()

    @classmethod
    def read(cls, given: Arguments) -> "MeasureQuestion":
        return cls(plan=Plan.read(given), experiment=read_experiment(given), notes=tuple(given.notes))


@dataclass(frozen=True, kw_only=True)
class MeasureResult(FitResult):
    """What `measure` returns."""

    model: str
    data: str
    examples: Examples | None = None
    inputs: int
    resumed_runs: int


def measure_learner(question: MeasureQuestion, callbacks: Callbacks) -> MeasureResult:
    """Make the runs and the trials of one learner, saving them if asked, and return its h."""
    plan, experiment, notes, progress = question.plan, question.experiment, list(question.notes), callbacks.progress
    with plan.start_workers([experiment], progress) as run, ExitStack() as stack:
        log = None
        if plan.out is not None:
            fingerprint = experiment.fingerprint
            objection = plan.make_resume_check(fingerprint, 0, run, progress)
            log = stack.enter_context(RunLog(user_path(plan.out), experiment.title, fingerprint.digest, objection))
        earlier = log.earlier if log else {}

        def record_run(_: int, task: Task, deviation: float) -> None:
            if log is not None:
                log.append(*task, deviation)
            callbacks.on_run(task[0], deviation)

        def record_batch(batch: Batch, tally: Tally) -> None:
            if log is not None:
                log.append_batch(batch, tally, experiment.proved_vc_dim)

        counting = Counting(run, 0, record_batch, progress, dict(log.earlier_trials if log else {}))
        protocol = Protocol(run, record_run, progress, [dict(earlier)])
        plan.carry_out(protocol, [counting], experiment, callbacks.on_run, notes)
        if log is not None and not log.holds_trials:
            notes.append(TRIALS_NOT_SAVED)

    # With every run of the file, so that `fit` on it gives the same answer.
    measurements = protocol.measurements(0, protocol.deviations[0])
    curves, count = fit_dimension(measurements, plan.scale, experiment.seed), count_dimension(counting.trials)
    evidence = Evidence(measurements, curves, count, experiment.proved_vc_dim)
    return MeasureResult(
        **fit_fields(evidence, evidence.reading, plan.scale, experiment.seed, notes),
        file=None if plan.out is None else str(plan.out),
        model=experiment.learner.name,
        data=experiment.source.name,
        examples=experiment.source.examples,
        inputs=experiment.source.inputs,
        resumed_runs=len(earlier),
    )
