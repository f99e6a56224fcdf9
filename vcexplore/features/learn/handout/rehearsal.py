"""Go through a lesson in an explorer that has no terminal, and record what each step shows."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from textual.pilot import Pilot
from textual.widget import Widget

from vcexplore.base.errors import InputError, quoted
from vcexplore.base.types import Progress
from vcexplore.features.learn.simulate.pane import SimulatePane
from vcexplore.report.model.chart import Figure
from vcexplore.report.model.working import Working
from vcexplore.tui.app import Explorer
from vcexplore.tui.lessons.lesson import Lesson
from vcexplore.tui.pane import Pane
from vcexplore.tui.widgets.formula import Formula

#: In columns and rows. A view of text then fits the width of a page.
_WINDOW = (88, 44)
_POLL_SECONDS = 0.01


class Shown(NamedTuple):
    """What a step shows, once its work is done."""

    figures: Sequence[Figure] = ()
    #: The text of a view that has no figure.
    rows: tuple[str, ...] = ()
    #: What those rows say, if the view is Formula.
    working: Working | None = None
    #: The page's answer, with what it assumes.
    caption: str = ""


def rehearse(lesson: Lesson, progress: Progress) -> list[Shown]:
    """Return what each step of the lesson shows, or raise an `InputError` for a step that has no answer."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        # A notebook has an event loop of its own, and a thread can run only one.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(rehearse, lesson, progress).result()
    return asyncio.run(_go_through(lesson, progress))


async def _go_through(lesson: Lesson, progress: Progress) -> list[Shown]:
    """Play the lesson in an explorer without a screen, and return what each step shows."""
    steps = (step._replace(scene=step.scene and step.scene.for_print()) for step in lesson.steps)
    lesson, shown = lesson._replace(steps=tuple(steps)), []
    explorer = Explorer(lesson=lesson)
    async with explorer.run_test(size=_WINDOW) as pilot:
        for index, step in enumerate(lesson.steps):
            progress(index, len(lesson.steps))
            if index:
                await explorer.teach(lesson, index)
            if (pane := explorer.pane) is None:
                shown.append(Shown())
                continue
            if isinstance(pane, SimulatePane):
                pane.action_finish()
            await _wait_for_answers(pilot, pane, lambda: progress(len(shown), len(lesson.steps)))
            if problems := pane.problem_messages():
                raise InputError(f"step {index + 1}, {quoted(step.title)}, has no answer: {problems[0]}")
            shown.append(read_pane(pane))
    return shown


async def _wait_for_answers(pilot: Pilot[None], pane: Pane, report_progress: Callable[[], None]) -> None:
    """Wait until the pane has no work left, also none that an answer or a change of view has started."""
    while True:
        await pilot.pause(_POLL_SECONDS)
        if not pane.working:
            return
        while pane.working:
            report_progress()
            await asyncio.sleep(_POLL_SECONDS)


def read_pane(pane: Pane) -> Shown:
    """Return the figures of the view on show, or else its text, with the page's answer."""
    if figures := pane.charts_on_show():
        return Shown(figures=figures, caption=_describe_answer(pane))
    parts = (part for part in pane.views.current.walk_children(Widget) if not part.children and part.region)
    rows = [line.text.rstrip() for part in parts for line in part.render_lines(part.outer_size.region)]
    working = next((formula.working for formula in pane.views.current.query(Formula)), None)
    return Shown(
        rows=tuple("\n".join(rows).strip("\n").splitlines()),
        working=working,
        caption="" if working else _describe_answer(pane),
    )


def _describe_answer(pane: Pane) -> str:
    """Return the words beside the page's large digits, and those below them, as sentences."""
    answer, lines = pane.big_answer(), str(pane.headline()).splitlines()
    if answer is not None:
        lines.insert(0, "; ".join((answer.claim, *answer.details)))
    return " ".join(line if line.endswith((".", ":")) else f"{line}." for line in lines if line)
