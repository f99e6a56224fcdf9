"""Read a lesson from a TOML file, and check it against the pages that it names."""

from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Any

from vcexplore.base.errors import InputError, quoted
from vcexplore.base.paths import PathLike
from vcexplore.core.bounds import BOUNDS
from vcexplore.intake.formats.toml import Document, Place
from vcexplore.intake.text import read_text
from vcexplore.params.numbers import as_exact
from vcexplore.report.model.markdown import escape_markdown, parse_markdown
from vcexplore.report.writers.console import one_line, printable
from vcexplore.shared.parameters.common import DELTA, ESTIMATED, VC_DIM
from vcexplore.shared.parameters.confidence import CONFIDENCE, replace_confidence
from vcexplore.tui.fields import Spec
from vcexplore.tui.lessons.lesson import Lesson, Scene, Step
from vcexplore.tui.lessons.shipped import SHIPPED
from vcexplore.tui.lessons.values import field_text
from vcexplore.tui.pages import PANES
from vcexplore.tui.pane import Pane
from vcexplore.tui.session import Session

LESSON_FORMAT = 3
#: For each format: where its lessons expect a pane to open on another view than the first.
_OPENING_VIEWS = {1: {"interval": "tails", "compare": "ranking", "surfaces": "map"}, 2: {}, 3: {}}

_MOST_CHARACTERS = 200_000
_KEYS_OF_TEXT = ("title", "text", "change", "watch", "question", "answer")
_KEYS_OF_A_SCENE = ("pane", "view", "focus", "values", "curves", "keep", "form", "headline", "run")
_KEYS_NEW_IN_FORMAT_3 = ("question", "answer", "form", "headline", "run")
#: Before format 3, these fields took any rate. Such a lesson still opens, and the field itself says what to change.
_ONCE_ANY_RATE = ("delta", "max_regression")


def open_lesson(name: PathLike) -> Lesson:
    """Read the file of that name, or else the shipped lesson."""
    return shipped_lesson(str(name)) if name in SHIPPED and not Path(name).is_file() else read_lesson(name)


@cache
def shipped_lesson(name: str) -> Lesson:
    """Read one of the lessons that come with the package."""
    return read_lesson(Path(__file__).with_name(f"{name}.toml"))


def read_lesson(path: PathLike, encoding: str | None = None) -> Lesson:
    """Read a lesson of any format. A mistake raises an `InputError` with its line and key."""
    text = read_text(path, encoding)
    if len(text.content) > _MOST_CHARACTERS:
        raise InputError(f"{text.name} has over {_MOST_CHARACTERS:,} characters, which is too long for a lesson")
    document = Document(text)
    top = _Table(document, (), document.content)
    version, given_steps = top.content.get("format"), top.content.get("step")
    if type(version) is int and version > LESSON_FORMAT:
        raise top.error("format", f"{version} is newer than {LESSON_FORMAT}; upgrade vcexplore to read it")
    if type(version) is not int or version not in _OPENING_VIEWS:
        raise top.error("format", f"a lesson begins with format = {LESSON_FORMAT}, as a number")
    top.refuse_other_keys(("format", "title", "step"))
    if not (isinstance(given_steps, list) and given_steps and all(isinstance(step, dict) for step in given_steps)):
        raise top.error("step", "a lesson needs one or more steps, each under the heading [[step]]")
    title, views, steps = top.line("title") or "Lesson", dict(_OPENING_VIEWS[version]), []
    for index, given in enumerate(given_steps):
        steps.append(step := _read_step(_Table(document, ("step", index), given), version, views))
        if step.scene is not None:
            views[step.scene.pane] = step.scene.view
    return Lesson(title, tuple(steps))


class _Table:
    """One table of a TOML document. Each method returns a key's checked value, or raises an error with its line."""

    def __init__(self, document: Document, path: Place, content: dict[str, Any]) -> None:
        self._document, self._path, self.content = document, path, content

    def error(self, key: str, problem: str) -> InputError:
        return self._document.error((*self._path, key), problem)

    def refuse_other_keys(self, known: Collection[str]) -> None:
        for key in self.content:
            if key not in known:
                raise self.error(key, f"there is no such key here; the keys are {', '.join(known)}")

    def table(self, key: str) -> "_Table":
        if not isinstance(content := self.content.get(key, {}), dict):
            raise self.error(key, "it must be a table, such as { train_size = 500 }")
        return _Table(self._document, (*self._path, key), content)

    def text(self, key: str) -> str:
        if not isinstance(text := self.content.get(key, ""), str):
            raise self.error(key, "it must be text in quotation marks")
        return text.strip()

    def line(self, key: str) -> str:
        return one_line(" ".join(self.text(key).split()))

    def markdown(self, key: str) -> str:
        """Return a key's text, after checking that it is Markdown which a lesson may use."""
        text = printable(self.text(key).expandtabs(4))
        try:
            parse_markdown(text)
        except InputError as error:
            raise self.error(key, str(error)) from None
        return text

    def switch(self, key: str, default: bool) -> bool:
        """Return a key's value, which must be true or false."""
        if not isinstance(value := self.content.get(key, default), bool):
            raise self.error(key, "it must be true or false")
        return value

    def name(self, key: str, known: Collection[str]) -> str | None:
        if name := self.line(key):
            self._check_name(key, name, known)
        return name or None

    def names(self, key: str, known: Collection[str]) -> list[str]:
        names = self.content.get(key, [])
        if not (isinstance(names, list) and all(isinstance(name, str) for name in names)):
            raise self.error(key, 'it must be a list of names, such as ["one", "another"]')
        for name in names:
            self._check_name(key, name, known)
        return names

    def _check_name(self, key: str, name: str, known: Collection[str]) -> None:
        if name not in known:
            raise self.error(key, f"it must be one of {', '.join(known)}, not {quoted(name)}")


def _read_step(given: _Table, version: int, views: dict[str, str]) -> Step:
    """Return one step. `views` has the view that each pane would be on, if the step names none."""

    def read_markdown(key: str) -> str:
        # Before format 3, a text was one plain paragraph.
        return escape_markdown(given.line(key)) if version < 3 else given.markdown(key)

    given.refuse_other_keys((*_KEYS_OF_TEXT, *_KEYS_OF_A_SCENE))
    for key in _KEYS_NEW_IN_FORMAT_3:
        if version < 3 and key in given.content:
            raise given.error(key, "it needs format = 3 at the top of the lesson")
    for key in (
        ("title", "pane", "text") if version < 3 else ("title", "question" if given.text("question") else "text")
    ):
        if not given.text(key):
            raise given.error(key, "every step needs it")
    if given.text("answer") and not given.text("question"):
        raise given.error("answer", "it needs a question")
    return Step(
        title=given.line("title"),
        text=read_markdown("text"),
        change=read_markdown("change"),
        watch=read_markdown("watch"),
        question=read_markdown("question"),
        answer=read_markdown("answer"),
        scene=_read_scene(given, version, views),
    )


def _read_scene(given: _Table, version: int, views: dict[str, str]) -> Scene | None:
    """Return what a step shows, or None if it is text alone."""
    if (pane_id := given.name("pane", PANES)) is None:
        for key in _KEYS_OF_A_SCENE[1:]:
            if key in given.content:
                raise given.error(key, "it needs a pane; a step without one is text alone")
        return None
    pane = PANES[pane_id].load()(pane_id, Session())
    specs = {spec.parameter.name: spec for spec in reversed(pane.form.specs.values())} | pane.form.specs
    view = given.name("view", pane.views.views) or views.get(pane_id, pane.views.current.key)
    focus = given.name("focus", sorted(specs))
    texts = _read_values(given.table("values"), version, pane, specs)
    if focus and not pane.form.is_shown(specs[focus].name, pane.form.setting(texts, {})):
        raise given.error("focus", f"the field {focus} is not on show; give it a value in this step")
    keep = given.names("keep", sorted(specs))
    if any(specs[name].parameter.name == VC_DIM.name for name in keep):
        # A measured h must not pass for a proved one.
        keep = [*keep, ESTIMATED.name]
    gives_rows = any(pane.form.specs[name].rows for name in texts)
    return Scene(
        pane=pane_id,
        view=view,
        focus=focus,
        values=texts | _read_curves(given, pane),
        keep=tuple(keep),
        large=version >= 3 and not given.switch("form", default=False),
        # Only the answer says that a limit at an estimated h is a heuristic.
        shows_answer=given.switch("headline", default=True) or any(ESTIMATED.name in name for name in (*keep, *texts)),
        runs=version >= 3 and given.switch("run", default=not gives_rows),
        gives_rows=gives_rows,
    )


def _read_values(given: _Table, version: int, pane: Pane, specs: dict[str, Spec]) -> dict[str, str]:
    """Return the text for each field that a step sets, by the field's stored name."""
    values = given.content
    if DELTA.name in specs:
        try:
            values = replace_confidence(values)
        except InputError as error:
            raise given.error(CONFIDENCE.name, str(error)) from None
    texts = {}
    for name, value in values.items():
        if name not in specs:
            raise given.error(name, f"there is no such key here; the keys are {', '.join(sorted(specs))}")
        try:
            texts[specs[name].name] = field_text(specs[name], value)
        except InputError as error:
            if not (version < 3 and name in _ONCE_ANY_RATE and _is_large_rate(value)):
                raise given.error(name, str(error)) from None
            texts[specs[name].name] = one_line(str(value))
    on_opening = pane.form.setting(texts, {})
    for name in values:
        if texts[specs[name].name] and not pane.form.is_shown(specs[name].name, on_opening):
            raise given.error(name, "it does not go with the step's other values")
    return texts


def _is_large_rate(value: object) -> bool:
    """Return whether a value is a number from 0.5 to 1."""
    number = as_exact(value)
    return number is not None and 0.5 <= number <= 1


def _read_curves(given: _Table, pane: Pane) -> dict[str, str]:
    """Return the values that make the pane draw the bounds that a step names."""
    if "curves" not in given.content:
        return {}
    if (with_curves := getattr(pane, "with_curves", None)) is None:
        raise given.error("curves", f"the pane {pane.id} has no curves to choose")
    return dict(with_curves(given.names("curves", BOUNDS)))
