"""Progress on standard error, for work that turns out to be slow."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from vcexplore.base.types import Progress
from vcexplore.cli.streams import print_to_stderr

_QUIET_SECONDS = 0.7
_REDRAW_SECONDS = 0.1
_LOG_SECONDS = 5.0


@contextmanager
def show_progress(title: str) -> Iterator[Progress]:
    """Yield a progress callback that draws a bar on a terminal, or writes lines to a log. Quick work shows nothing."""
    state = [0, 0]
    finished = threading.Event()

    def report(done: int, total: int) -> None:
        if total:
            state[:] = done, total

    def watch() -> None:
        if not finished.wait(_QUIET_SECONDS):
            with suppress(OSError):
                (_draw_bar if sys.stderr.isatty() else _write_lines)(title, state, finished)

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield report
    finally:
        finished.set()
        watcher.join()


def _draw_bar(title: str, state: list[int], finished: threading.Event) -> None:
    from rich.console import Console
    from rich.progress import Progress as Bars
    from rich.progress import TimeElapsedColumn

    columns = (*Bars.get_default_columns()[:-1], TimeElapsedColumn())
    with Bars(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
        task = bars.add_task(title, total=None)
        while not finished.wait(_REDRAW_SECONDS):
            done, total = state
            bars.update(task, completed=done, total=total or None)


def _write_lines(title: str, state: list[int], finished: threading.Event) -> None:
    while not finished.is_set():
        done, total = state
        print_to_stderr(f"{title}: {done:,} of {total:,} ({done / total:.0%})" if total else f"{title}: working")
        finished.wait(_LOG_SECONDS)
