"""Run independent tasks on the local cores."""

import signal
import warnings
from collections.abc import Callable, Generator, Sequence
from typing import TypeVar

_Task = TypeVar("_Task")
_Answer = TypeVar("_Answer")


def on_cores(
    work: Callable[[_Task], _Answer],
    tasks: Sequence[_Task],
    jobs: int | None = None,
    *,
    threads: bool = False,
) -> Generator[_Answer, None, None]:
    """The answers as they finish, in any order. `jobs` is all cores unless given."""
    if jobs == 1 or len(tasks) < 2:
        yield from map(work, tasks)
        return
    from joblib import Parallel, delayed

    backend = {"backend": "threading"} if threads else {"backend": "loky", "initializer": _ignore_interrupts}
    parallel = Parallel(n_jobs=jobs or -1, return_as="generator_unordered", **backend)
    answers = parallel(delayed(work)(task) for task in tasks)
    try:
        # Not `yield from`, which would close the answers before the warnings are silenced.
        for answer in answers:  # noqa: UP028
            yield answer
    finally:
        # Stopping early is on purpose here, so joblib's advice against it is noise.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            answers.close()


def _ignore_interrupts() -> None:
    """Ctrl+C reaches every process of the terminal. The parent handles it, and ends its workers."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
