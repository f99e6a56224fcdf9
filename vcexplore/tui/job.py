"""Run slow work in a background thread, and deliver only the newest request's result."""

import asyncio
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from textual.widget import Widget

from vcexplore.base.errors import Cancelled
from vcexplore.base.types import Progress
from vcexplore.core.numerics.interruption import interrupt_with
from vcexplore.machine.parallel import start_in_background

Work = Callable[[Progress], Any]
#: Gets the work's answer, or the exception that it raised.
Finish = Callable[[Any], None]


class Job:
    """Runs one piece of work at a time. A new request stops the last at its next progress report or checkpoint."""

    def __init__(self, owner: Widget) -> None:
        self._owner = owner
        self._next: tuple[Work, Finish] | None = None
        self._stale = threading.Event()
        self._thread: threading.Thread | None = None
        self.busy = False
        self.started = 0.0
        self.progress = (0, 0)

    @property
    def wanted(self) -> bool:
        """Whether an answer is still to come."""
        return self._next is not None or (self.busy and not self._stale.is_set())

    def start(self, work: Work, finish: Finish) -> None:
        """Stop any earlier work, run `work`, and call `finish` with its result or its exception."""
        self.stop()
        self._next = work, finish
        self.started, self.progress = time.monotonic(), (0, 0)
        if not self.busy:
            self.busy = True
            self._owner.run_worker(self._run_requests)  # type: ignore[arg-type]

    def stop(self) -> None:
        """Ask the work to stop, and discard its result."""
        self._next = None
        self._stale.set()

    def join(self, seconds: float) -> None:
        """Wait up to that long for the thread to end."""
        if self._thread is not None:
            self._thread.join(seconds)

    async def _run_requests(self) -> None:
        """Run the newest request, and then any that arrived meanwhile."""
        try:
            while self._next is not None:
                (work, finish), self._next = self._next, None
                self._stale = stale = threading.Event()
                outcome = await self._run_in_thread(work, stale)
                # An app that is closing takes its widgets down before it stops their work.
                if not stale.is_set() and self._owner.app.is_running:
                    stale.set()
                    finish(outcome)
        finally:
            self.busy = False

    def _run_in_thread(self, work: Work, stale: threading.Event) -> "asyncio.Future[Any]":
        """Start the work in a daemon thread, so that quitting never waits for it, and return its future."""
        loop = asyncio.get_running_loop()
        future: asyncio.Future[Any] = loop.create_future()

        def stop_if_stale() -> None:
            if stale.is_set():
                raise Cancelled("stopped")

        def report(done: int, total: int) -> None:
            stop_if_stale()
            if total:
                self.progress = done, total

        def deliver(outcome: Any) -> None:
            if not future.done():
                future.set_result(outcome)

        def run() -> None:
            try:
                with interrupt_with(stop_if_stale):
                    outcome = work(report)
            except (Exception, SystemExit) as error:
                outcome = error if isinstance(error, Exception) else RuntimeError(f"the work called sys.exit({error})")
            with suppress(RuntimeError):  # the loop closes when the app quits
                loop.call_soon_threadsafe(deliver, outcome)

        self._thread = start_in_background(run)
        return future
