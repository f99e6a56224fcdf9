"""Run independent tasks on the local cores."""

import signal
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, nullcontext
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
    answers = None
    try:
        with nullcontext() if threads else _interrupts_held_back():
            answers = parallel(delayed(work)(task) for task in tasks)
        # Not `yield from`, which would close the answers before the warnings are silenced.
        for answer in answers:  # noqa: UP028
            yield answer
    finally:
        # Stopping early is on purpose here, so joblib's advice against it is noise.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if answers is not None:
                answers.close()


@contextmanager
def _interrupts_held_back() -> Iterator[None]:
    """A process started meanwhile inherits the mask, so Ctrl+C cannot break into its imports."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    from multiprocessing.resource_tracker import ensure_running

    # joblib would start it later, and starting it clears the mask.
    ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _ignore_interrupts() -> None:
    """Ctrl+C reaches every process of the terminal. The parent handles it, and ends its workers."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
