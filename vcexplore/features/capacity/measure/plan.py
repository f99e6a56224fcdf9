"""How a measurement is to be made, whether of one learner or of a sweep."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from vcexplore.base.errors import InputError
from vcexplore.base.paths import PathLike
from vcexplore.base.types import FIRST_SIZE, Progress
from vcexplore.core.data.dataset import MAX_DATA_CELLS
from vcexplore.core.effective.counted import count_dimension
from vcexplore.features.capacity.fit.query import read_scale
from vcexplore.features.capacity.measure.command import MAX_SIZE, RUNS, RUNS_OUT, SAME_LEARNER, SIZES
from vcexplore.learning.estimators.fingerprint import Fingerprint
from vcexplore.learning.experiments.examples import Experiment
from vcexplore.learning.experiments.memorising import Counting, bracket_memorised_size
from vcexplore.learning.experiments.resuming import find_objection
from vcexplore.learning.experiments.switching import LEAST_RUNS, RUNS_BESIDE_COUNT, Design, Protocol
from vcexplore.learning.experiments.workers import Run, Workers
from vcexplore.params.domains import Whole
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.inputs.experiment import read_workers
from vcexplore.store.files import user_path
from vcexplore.store.runs import Objection

USUAL_MAX_SIZE = 65_536
TRIALS_NOT_SAVED = (
    "The file is in an older format, which has no room for the trials of the counted h. They were made afresh, and "
    "are saved only in a new file."
)
# A learner whose deviation has not begun to fall by here, or by four times its inputs, is taken as saturated.
_PATIENCE = 2048


def ignore_run(size: int, deviation: float) -> None:
    """Do nothing; the default for `on_run`."""


class Callbacks(NamedTuple):
    """The caller's functions that follow a measurement as it goes."""

    progress: Progress
    on_run: Callable[[int, float], None] = ignore_run


@dataclass(frozen=True, kw_only=True)
class Plan:
    """The checked arguments of `measure` that say how the runs are made and saved."""

    workers: Workers
    #: None leaves the choice to a pilot experiment.
    sizes: list[int] | None = None
    runs: int | None = None
    max_size: int | None = None
    scale: float = 1.0
    out: PathLike | None = None
    same_learner: bool = False

    @classmethod
    def read(cls, given: Arguments) -> "Plan":
        given.refuse_together(SIZES, MAX_SIZE)
        if given.read(SAME_LEARNER) and not given.has(RUNS_OUT):
            raise InputError("`same_learner` needs `out`: the file of runs to resume from")
        return cls(
            workers=read_workers(given),
            sizes=given.read_optional(SIZES),
            runs=given.read_optional(RUNS),
            max_size=given.read_optional(MAX_SIZE),
            scale=read_scale(given),
            out=given.read_optional(RUNS_OUT),
            same_learner=given.read(SAME_LEARNER),
        )

    @contextmanager
    def start_workers(self, experiments: Sequence[Experiment], progress: Progress) -> Iterator[Run]:
        """Check the sizes against the examples, and then yield the function that runs tasks on the workers."""
        allowed = SIZES.each_within(Whole(1, *_largest_possible_size(experiments[0])))
        allowed.optional(self.sizes)
        try:
            with self.workers.start(experiments, progress, threads=experiments[0].learner.vectorised) as run:
                yield run
        except KeyboardInterrupt as interrupt:
            if self.out is not None and user_path(self.out).exists():
                interrupt.add_note(f"the runs so far are in {self.out}; the same command resumes")
            raise

    def make_resume_check(self, fingerprint: Fingerprint, index: int, run: Run, progress: Progress) -> Objection | None:
        """Return the check that saved runs come from this learner, or None if the user vouches for that."""
        if self.same_learner:
            return None
        return partial(find_objection, fingerprint, index=index, run=run, progress=progress)

    def carry_out(
        self,
        protocol: Protocol,
        countings: Sequence[Counting],
        experiment: Experiment,
        on_run: Callable[[int, float], None],
        notes: list[str],
    ) -> None:
        """Make the label-switching runs, and each learner's trials for the counted h.

        `experiment` is any of the protocol's, since they share their examples.
        """
        earlier = [(task[0], deviation) for runs in protocol.deviations for task, deviation in runs.items()]
        for size, deviation in earlier:
            on_run(size, deviation)
        if self.sizes is not None:
            sizes = sorted(set(self.sizes))
            first_runs = all_runs = self.runs or LEAST_RUNS
        else:
            design = self._search_sizes(protocol, experiment, notes)
            sizes, first_runs, all_runs = design.sizes, self.runs or RUNS_BESIDE_COUNT, self.runs or design.runs
        protocol.measure(sizes, first_runs)
        most_points = 2 * min(_largest_possible_size(experiment)[0], self.max_size or USUAL_MAX_SIZE)
        for counting, deviations in zip(countings, protocol.deviations, strict=True):
            bracket = bracket_memorised_size({task: deviations[task] for task in protocol.shared})
            counting.count(bracket, most_points, self.runs, unlimited=not sizes)
        if not all(count_dimension(counting.trials).exact for counting in countings):
            protocol.measure(sizes, all_runs)
        if earlier:
            trust = ", on your word that the learner is the same" if self.same_learner else ""
            notes.append(f"Resumed from {len(earlier):,} runs in {self.out}{trust}.")

    def _search_sizes(self, protocol: Protocol, experiment: Experiment, notes: list[str]) -> Design:
        """Run the pilot experiment, and return the sizes and the number of runs that it calls for."""
        possible, why = _largest_possible_size(experiment)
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


def _largest_possible_size(experiment: Experiment) -> tuple[int, str]:
    """Return the largest l that the examples allow, and why."""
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
