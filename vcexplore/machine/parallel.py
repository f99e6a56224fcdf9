"""Run independent tasks on the local cores."""

import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from typing import TypeVar

from vcexplore.core.numerics.interruption import checkpoint

_Task = TypeVar("_Task")
_Answer = TypeVar("_Answer")

_WATCH_SECONDS = 0.2
_BACKGROUND_THREAD = "vcexplore background work"


def start_in_background(work: Callable[[], None]) -> threading.Thread:
    """Start `work` in a thread that the program does not wait for when it ends."""
    thread = threading.Thread(target=work, name=_BACKGROUND_THREAD, daemon=True)
    thread.start()
    return thread


def has_background_work() -> bool:
    """Return whether a thread of `start_in_background` is still running."""
    return any(thread.name == _BACKGROUND_THREAD for thread in threading.enumerate())


def on_cores(
    work: Callable[[_Task], _Answer],
    tasks: Sequence[_Task],
    jobs: int | None = None,
    *,
    threads: bool = False,
) -> Generator[_Answer, None, None]:
    """Run `work` on each task in parallel, and yield the results as they finish. `jobs=None` uses all cores."""
    if jobs == 1 or len(tasks) < 2:
        yield from map(work, tasks)
        return
    from joblib import Parallel, delayed

    class Interruptible(Parallel):  # type: ignore[misc]
        def _wait_retrieval(self) -> bool:
            """Check for cancellation. joblib calls this every few milliseconds while it waits for a result."""
            checkpoint()
            return bool(super()._wait_retrieval())

    processes = {"backend": "loky", "initializer": _set_up_worker, "initargs": (os.getpid(),)}
    backend = {"backend": "threading"} if threads else processes
    parallel = Interruptible(n_jobs=jobs or -1, return_as="generator_unordered", **backend)
    answers = None
    try:
        with nullcontext() if threads else _block_terminal_signals():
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
def _block_terminal_signals() -> Iterator[None]:
    """Block Ctrl+C and hang-up signals while workers start, so that neither interrupts their imports.

    Both signals reach every process of the terminal. Workers inherit the mask; the parent handles the signals, and ends
    its workers.
    """
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    from joblib.externals.loky.backend import resource_tracker as lokys_tracker

    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGHUP})
    try:
        # joblib would start these later, and starting either can let Ctrl+C through again.
        resource_tracker.ensure_running()
        lokys_tracker.ensure_running()
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _set_up_worker(parent: int) -> None:
    """Set up a worker to leave Ctrl+C to its parent, and to end with it even if that is killed outright."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_when_parent_ends, args=(parent,), daemon=True).start()


def _exit_when_parent_ends(parent: int) -> None:
    """Wait until the parent process has ended, and then exit at once."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_WATCH_SECONDS)
    os._exit(1)
