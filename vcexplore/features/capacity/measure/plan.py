"""How a measurement is to be made, whether of one learner or of a sweep."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial

from vcexplore.base.errors import InputError
from vcexplore.base.types import FIRST_SIZE, Progress, no_progress
from vcexplore.core.data.dataset import MAX_DATA_CELLS
from vcexplore.core.effective.counted import count_dimension
from vcexplore.features.capacity.measure.command import SIZES
from vcexplore.intake.text import PathLike
from vcexplore.learning.estimators.fingerprint import Fingerprint
from vcexplore.learning.experiments.examples import Experiment
from vcexplore.learning.experiments.memorising import Counting
from vcexplore.learning.experiments.resuming import find_objection
from vcexplore.learning.experiments.switching import LEAST_RUNS, RUNS_BESIDE_COUNT, Design, Protocol
from vcexplore.learning.experiments.workers import Run, workers
from vcexplore.params.domains import Whole
from vcexplore.params.numbers import Number
from vcexplore.store.files import user_path
from vcexplore.store.runs import Objection

USUAL_MAX_SIZE = 65_536
TRIALS_NOT_SAVED = (
    "The file is in an older format, which has no room for the trials of the counted h. They were made afresh, and "
    "are saved only in a new file."
)
# A learner whose deviation has not begun to fall by here, or by four times its inputs, is taken as saturated.
_PATIENCE = 2048


def no_listener(size: int, deviation: float) -> None:
    pass


@dataclass(frozen=True)
class Plan:
    """The arguments of `measure`, checked. The sizes wait for the examples, which set their limit."""

    cores: int | None = None
    scheduler: str | None = None
    progress: Progress = no_progress
    sizes: str | Sequence[Number] | None = None
    runs: int | None = None
    max_size: int | None = None
    scale: float = 1.0
    out: PathLike | None = None
    same_learner: bool = False
    on_run: Callable[[int, float], None] = no_listener

    @contextmanager
    def working_on(self, experiments: Sequence[Experiment]) -> Iterator[Run]:
        """What is wrong with the sizes is said before any worker starts or any file is made."""
        self._chosen_sizes(experiments[0])
        try:
            with self.workers(experiments, threads=experiments[0].learner.vectorised) as run:
                yield run
        except KeyboardInterrupt as interrupt:
            if self.out is not None and user_path(self.out).exists():
                interrupt.add_note(f"the runs so far are in {self.out}; the same command resumes")
            raise

    def workers(self, shared: object, *, threads: bool) -> AbstractContextManager[Run]:
        return workers(shared, self.cores, self.scheduler, self.progress, threads=threads)

    def objection(self, fingerprint: Fingerprint, at: int, run: Run) -> Objection | None:
        return (
            None
            if self.same_learner
            else partial(find_objection, fingerprint, index=at, run=run, progress=self.progress)
        )

    def carry_out(
        self, protocol: Protocol, countings: Sequence[Counting], experiment: Experiment, notes: list[str]
    ) -> None:
        """Make the label-switching runs, and each learner's trials for the counted h.

        `experiment` is any of the protocol's, since they share their examples.
        """
        earlier = [(task[0], deviation) for runs in protocol.deviations for task, deviation in runs.items()]
        for size, deviation in earlier:
            self.on_run(size, deviation)
        if (sizes := self._chosen_sizes(experiment)) is not None:
            first_runs = all_runs = self.runs or LEAST_RUNS
        else:
            design = self._search(protocol, experiment, notes)
            sizes, first_runs, all_runs = design.sizes, self.runs or RUNS_BESIDE_COUNT, self.runs or design.runs
        protocol.measure(sizes, first_runs)
        most_points = 2 * min(_possible_size(experiment)[0], self.max_size or USUAL_MAX_SIZE)
        for counting, deviations in zip(countings, protocol.deviations, strict=True):
            counting.count({task: deviations[task] for task in protocol.shared}, most_points, self.runs)
        if not all(count_dimension(counting.trials).exact for counting in countings):
            protocol.measure(sizes, all_runs)
        if earlier:
            trust = ", on your word that the learner is the same" if self.same_learner else ""
            notes.append(f"Resumed from {len(earlier):,} runs in {self.out}{trust}.")

    def _chosen_sizes(self, experiment: Experiment) -> list[int] | None:
        allowed = SIZES.each_within(Whole(1, *_possible_size(experiment)))
        return None if self.sizes is None else sorted(set(allowed.check(self.sizes)))

    def _search(self, protocol: Protocol, experiment: Experiment, notes: list[str]) -> Design:
        possible, why = _possible_size(experiment)
        limit = self.max_size or USUAL_MAX_SIZE
        patience = self.max_size or max(_PATIENCE, 4 * experiment.source.inputs)
        largest = min(possible, limit)
        least = protocol.first_size(largest)
        if least > FIRST_SIZE:
            notes.append(f"The learner fails on few examples, so l starts at {least:,}.")
        design = protocol.search(least, largest, patience)
        if design.wanted > largest:
            reason = why if possible <= limit else "max_size allows no more"
            notes.append(f"Larger sizes were wanted, but l stops at {largest:,}: {reason}.")
        return design


def _possible_size(experiment: Experiment) -> tuple[int, str]:
    """The largest l that the examples allow, and why."""
    source = experiment.source
    if source.rows is None:
        return MAX_DATA_CELLS // (8 * source.inputs), "larger runs would not fit in memory"
    if source.rows < 2 * FIRST_SIZE:
        raise InputError(
            f"`data` {source.name} has too few rows: {source.rows}, where at least {2 * FIRST_SIZE} are needed"
        )
    return (
        source.rows // 2,
        f"a run draws 2l different rows, and the data have too few rows for more ({source.rows:,})",
    )
