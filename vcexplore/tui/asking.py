"""The part of a pane that asks its questions in the background, and keeps their answers and errors."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, cast

from vcexplore.shared.result import Result
from vcexplore.tui.job import Job, Work
from vcexplore.tui.widgets.containers import Row


class Asking(Row):
    """A widget with named jobs. Each job answers one question at a time, and a newer question stops the older."""

    def __init__(self, name: str) -> None:
        super().__init__(id=name)
        self.jobs: dict[str, Job] = defaultdict(lambda: Job(self))
        #: The latest answer of each job that has one.
        self.answers: dict[str, Any] = {}
        self._asked: dict[str, object] = {}
        self._shows: dict[str, Callable[[Any], None]] = {}
        self._problems: dict[str, Exception] = {}
        #: The work of each job that waits for the screen to be drawn.
        self._waiting: dict[str, Work] = {}

    def refresh_messages(self) -> None:
        """Bring the screen up to date after a job has finished or was stopped."""
        raise NotImplementedError

    @property
    def working(self) -> bool:
        """Whether an answer is still to come."""
        return bool(self._waiting) or any(job.wanted for job in self.jobs.values())

    def on_unmount(self) -> None:
        for job in self.jobs.values():
            job.stop()
        for job in self.jobs.values():
            job.join(1.0)

    def ask(self, job: str, key: object, work: Work, show: Callable[[Any], None]) -> None:
        """Run `work` unless `key` is what was last asked. `show` gets its answer, or None if it failed."""
        if key is not None and self._asked.get(job) == key:
            return
        self._asked[job] = key

        def finish(outcome: Any) -> None:
            self.forget(job, keep_question=True)
            if isinstance(outcome, Exception):
                self._problems[job] = outcome
            else:
                self.answers[job] = outcome
            with self.app.batch_update():
                show(self.answers.get(job))
                self.refresh_messages()

        self._shows[job] = show
        self.jobs[job].start(work, finish)

    def ask_after_drawing(self, job: str, work: Work, show: Callable[[Any], None]) -> None:
        """Run `work` once the screen has been drawn, so that a slow picture does not hold up the answer."""
        self.forget(job)
        self._waiting[job] = work

        def start() -> None:
            if self._waiting.get(job) is work:
                self.ask(job, None, self._waiting.pop(job), show)

        self.call_after_refresh(start)

    def result(self, job: str) -> Result | None:
        """Return a job's result, or None. If the job's answer is a tuple, the result is its first item."""
        answer = self.answers.get(job)
        return cast(Result | None, answer[0] if isinstance(answer, tuple) else answer)

    def forget(self, job: str, keep_question: bool = False) -> None:
        """Drop a job's answer and error. Unless `keep_question` is set, also stop it and forget its question."""
        self.answers.pop(job, None)
        self._problems.pop(job, None)
        if not keep_question:
            self._asked.pop(job, None)
            self._waiting.pop(job, None)
            self.jobs[job].stop()

    def postpone(self, *jobs: str) -> None:
        """Stop these jobs if they are running, to make way for more urgent work. Their old answers stay on screen."""
        for job in jobs:
            if self.jobs[job].wanted:
                self.jobs[job].stop()
                del self._asked[job]

    def action_stop(self) -> None:
        """Stop every running job."""
        for name, job in list(self.jobs.items()):
            if job.wanted:
                job.stop()
                self._asked.pop(name, None)
                self.stopped(name)
        self.refresh_messages()

    def stopped(self, job: str) -> None:
        """Clear the answer of a job that the user stopped, since it no longer matches the fields."""
        self.answers.pop(job, None)
        self._shows[job](None)
        self.notify("Stopped. Ctrl+R starts again.")
