"""Check whether runs made earlier, with the same parameters, examples and seed, came from this very learner."""

from collections.abc import Mapping
from contextlib import closing

import numpy as np

from vcexplore.base.types import Progress
from vcexplore.learning.estimators.fingerprint import Fingerprint
from vcexplore.learning.experiments.switching import Task, run_job
from vcexplore.learning.experiments.workers import Run

_REPEATED_RUNS = 5


def find_objection(
    fingerprint: Fingerprint, earlier: Mapping[str, Mapping[Task, float]], index: int, run: Run, progress: Progress
) -> str | None:
    """Return why the earlier runs cannot be resumed, or None if they can.

    `earlier` maps each learner's digest, which may be empty, to its runs.

    Code can read what no fingerprint sees, such as a file or the environment, so a few of its runs are repeated.
    `index` is this experiment's index among those that the workers share.
    """
    if earlier.keys() - {fingerprint.digest, ""}:
        return (
            "holds another experiment: the learner's code has changed, or a value that the code reads, "
            "or the names of the columns that it is given"
        )
    if fingerprint.unreadable is not None:
        return (
            f"may hold another experiment: the learner depends on {fingerprint.unreadable}, "
            "so there is no telling whether it is the same"
        )
    if not fingerprint.digest:
        return None
    for digest, runs in earlier.items():
        if runs and (differing := _find_first_difference(runs, index, run, progress)) is not None:
            why = "the learner has changed, or draws random numbers that the seed does not control"
            if not digest:
                why = "version 0.1 trained regressors and nested random parts differently, or the learner has changed"
            return f"holds another experiment: {differing} ({why})"
    return None


def _find_first_difference(runs: Mapping[Task, float], index: int, run: Run, progress: Progress) -> str | None:
    """Repeat a few earlier runs, and describe the first whose result differs. Return None if all agree."""
    # Any two learners agree on a run that both fit perfectly, so such runs tell least.
    informative = sorted(task for task, deviation in runs.items() if deviation < 1) or sorted(runs)
    positions = np.unique(np.linspace(0, len(informative) - 1, _REPEATED_RUNS).round().astype(int))
    progress(0, 0)
    with closing(run(run_job, [(index, informative[position]) for position in positions])) as answers:
        for _, task, deviation in answers:
            if abs(deviation - runs[task]) > 1e-9:
                return f"a run at l = {task[0]:,} gave {runs[task]:.4g} then, and gives {deviation:.4g} now"
            progress(0, 0)
    return None
