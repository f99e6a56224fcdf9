"""The pane Lessons: see the steps of a lesson, and start it."""

from collections.abc import Iterable
from typing import NamedTuple

from rich.text import Text

from vcexplore.base.errors import InputError, quoted
from vcexplore.base.types import Progress
from vcexplore.features.learn.handout.command import HANDOUT
from vcexplore.params.domains import Choice, Whole
from vcexplore.params.parameter import Parameter
from vcexplore.report.model.numerals import plural
from vcexplore.shared.command import capitalised
from vcexplore.shared.parameters.common import LESSON
from vcexplore.store.files import user_path
from vcexplore.tui.exporting import Export
from vcexplore.tui.fields import Action, Buttons, Only, Spec
from vcexplore.tui.lessons.guide import Guide
from vcexplore.tui.lessons.lesson import Lesson
from vcexplore.tui.lessons.reading import read_lesson, shipped_lesson
from vcexplore.tui.lessons.shipped import SHIPPED
from vcexplore.tui.pane import Pane
from vcexplore.tui.question import Question
from vcexplore.tui.widgets.answer import BigAnswer
from vcexplore.tui.widgets.views import View
from vcexplore.tui.widgets.words import Words

_JOB, _OWN = "lesson", "your own"
_WHICH = Parameter(
    "which_lesson",
    Choice((*SHIPPED, _OWN)),
    label="Lesson",
    help="the lesson to take",
    detail=" ".join(f"{name}: {about}." for name, about in SHIPPED.items()),
    example="tour",
)
_FILE = LESSON.but(label="Its file", help="a TOML file of steps", detail="The manual says how to write one.")
_FIRST = Parameter("first_step", Whole(1, 10_000), label="From step", help="the step to start at", default=1)


class _Plan(NamedTuple):
    lesson: Lesson
    about: str
    first: int


class LessonsPane(Pane):
    ABOUT = (
        "A lesson leads through the panes, a step at a time. PgDn and PgUp move between its steps, as a presenter's "
        "remote does. Esc ends it, and your own values come back. Ctrl+Y copies the command for its handout."
    )
    FORM = (_WHICH, Only({_WHICH.name: _OWN}, Spec(_FILE)), _FIRST, Buttons("run"))
    ACTIONS = (Action("run", "Start", "Start the lesson (Ctrl+R)"),)

    def make_views(self) -> Iterable[View]:
        yield View("steps", "Steps", "The steps of the lesson.", Words())

    def recompute(self) -> None:
        self._read(start=False)

    def action_run(self) -> None:
        """Start the lesson. Its file is read again, since its author may have changed it."""
        self._read(start=True)

    def _read(self, start: bool) -> None:
        which, path, first = (self.fields[each.name].text.strip() for each in (_WHICH, _FILE, _FIRST))

        def work(progress: Progress) -> _Plan | None:
            if which == _OWN and not path:
                return None
            if which == _OWN and not user_path(path).is_file():
                raise InputError(f"`{_FILE.name}` must be a file, not {quoted(path)}")
            lesson = read_lesson(path) if which == _OWN else shipped_lesson(which)
            step = _FIRST.within(Whole(1, len(lesson.steps))).check(first or _FIRST.default)
            return _Plan(lesson, SHIPPED.get(which, "your own lesson"), step - 1)

        def show(plan: _Plan | None) -> None:
            self.query_one(Words).show_text(_outline(plan) if plan else "")
            if plan and start:
                self.post_message(Guide.Called(plan.lesson, plan.first))

        self.ask(_JOB, None, work, show)

    def big_answer(self) -> BigAnswer | None:
        if (plan := self.answers.get(_JOB)) is None:
            return None
        steps = plan.lesson.steps
        questions = sum(bool(step.question) for step in steps)
        size = plural(len(steps), "step") + (f", {plural(questions, 'question')}" if questions else "")
        return BigAnswer(str(len(steps)), plan.lesson.title, (size, "Ctrl+R starts; PgDn goes on"))

    def headline(self) -> str:
        if (plan := self.answers.get(_JOB)) is None:
            return "Type the path of your lesson." if _JOB in self.answers else ""
        return capitalised(plan.about)

    def questions(self) -> list[Question]:
        """Return the command that prints the lesson as a handout."""
        which, path = (self.fields[each.name].text.strip() for each in (_WHICH, _FILE))
        name = path if which == _OWN else which
        return [self.question(HANDOUT, lesson=name)] if self.answers.get(_JOB) else []

    def exported(self) -> Export:
        return Export({})


def _outline(plan: _Plan) -> Text:
    """Return a line for each step, with the first to be shown in bold."""
    lines = (
        Text(f"{number:>2} {step.title}", "bold" if number == plan.first + 1 else "")
        for number, step in enumerate(plan.lesson.steps, start=1)
    )
    return Text("\n").join(lines)
