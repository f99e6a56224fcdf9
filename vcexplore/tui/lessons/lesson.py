"""Read a lesson. It holds text and values only."""

from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

from vcexplore.base.errors import InputError, quoted
from vcexplore.core.bounds import BOUNDS
from vcexplore.intake.formats.toml import Document, Place
from vcexplore.intake.text import PathLike, read_text
from vcexplore.report.writers.console import one_line
from vcexplore.shared.parameters.common import DELTA, ESTIMATED, VC_DIM
from vcexplore.shared.parameters.confidence import CONFIDENCE, replace_confidence
from vcexplore.tui.lessons.shipped import SHIPPED
from vcexplore.tui.lessons.values import field_text
from vcexplore.tui.pages import PANES
from vcexplore.tui.pane import Pane
from vcexplore.tui.session import Session

LESSON_FORMAT = 2
#: For each format: where its lessons expect a pane to open on another view than the first.
_OPENING_VIEWS = {1: {"interval": "tails", "compare": "ranking", "surfaces": "map"}, 2: {}}

_MOST_CHARACTERS = 200_000
_WORDS = ("title", "pane", "text", "change", "watch", "view", "focus")


class Step(NamedTuple):
    title: str
    pane: str
    #: What the step shows, what to change, and what to watch.
    text: str
    change: str
    watch: str
    view: str
    focus: str | None
    #: The text of each field that does not show its example.
    values: dict[str, str]
    #: The fields that take what the step before left, if it left anything.
    keep: tuple[str, ...]


class Lesson(NamedTuple):
    title: str
    steps: tuple[Step, ...]


def open_lesson(name: PathLike, encoding: str | None = None) -> Lesson:
    """The file of that name, or else the shipped lesson."""
    return shipped_lesson(str(name)) if name in SHIPPED and not Path(name).is_file() else read_lesson(name, encoding)


def shipped_lesson(name: str) -> Lesson:
    return read_lesson(Path(__file__).with_name(f"{name}.toml"))


def read_lesson(path: PathLike, encoding: str | None = None) -> Lesson:
    text = read_text(path, encoding)
    if len(text.content) > _MOST_CHARACTERS:
        raise InputError(f"{text.name} has over {_MOST_CHARACTERS:,} characters, which is too long for a lesson")
    document = Document(text)
    version, steps = document.content.get("format"), document.content.get("step")
    if type(version) is int and version > LESSON_FORMAT:
        raise document.error(("format",), f"{version} is newer than {LESSON_FORMAT}; upgrade vcexplore to read it")
    if type(version) is not int or version not in _OPENING_VIEWS:
        raise document.error(("format",), f"a lesson begins with format = {LESSON_FORMAT}, as a number")
    _refuse_other_keys(document, (), document.content, ("format", "title", "step"))
    if not (isinstance(steps, list) and steps and all(isinstance(step, dict) for step in steps)):
        raise document.error(("step",), "a lesson needs one or more steps, each under the heading [[step]]")
    title = _words(document, ("title",), document.content) or "Lesson"
    views, read = dict(_OPENING_VIEWS[version]), []
    for at, given in enumerate(steps):
        read.append(step := _step(document, ("step", at), given, views))
        views[step.pane] = step.view
    return Lesson(title, tuple(read))


def _step(document: Document, place: Place, given: dict[str, Any], views: dict[str, str]) -> Step:
    """`views` has the view that each pane would be on, if the step names none."""
    _refuse_other_keys(document, place, given, (*_WORDS, "values", "curves", "keep"))
    words = {key: _words(document, (*place, key), given) for key in _WORDS}
    for key in ("title", "pane", "text"):
        if not words[key]:
            raise document.error((*place, key), "every step needs it")
    _check_name(document, (*place, "pane"), words["pane"], PANES)
    pane = PANES[words["pane"]].load()(words["pane"], Session())
    specs = {spec.parameter.name: spec for spec in reversed(pane.form.specs.values())} | pane.form.specs
    view = words.pop("view") or views.get(words["pane"], pane.views.current.key)
    _check_name(document, (*place, "view"), view, pane.views.views)
    if focus := words.pop("focus") or None:
        _check_name(document, (*place, "focus"), focus, sorted(specs))
    values = given.get("values", {})
    if not isinstance(values, dict):
        raise document.error((*place, "values"), "it must be a table, such as { train_size = 500 }")
    if DELTA.name in specs:
        try:
            values = replace_confidence(values)
        except InputError as error:
            raise document.error((*place, "values", CONFIDENCE.name), str(error)) from None
    _refuse_other_keys(document, (*place, "values"), values, tuple(sorted(specs)))
    texts = {}
    for name, value in values.items():
        try:
            texts[specs[name].name] = field_text(specs[name], value)
        except InputError as error:
            raise document.error((*place, "values", name), str(error)) from None
    on_opening = pane.form.setting(texts, {})
    for name in values:
        if texts[specs[name].name] and not pane.form.is_shown(specs[name].name, on_opening):
            raise document.error((*place, "values", name), "it does not go with the step's other values")
    if focus and not pane.form.is_shown(specs[focus].name, on_opening):
        raise document.error((*place, "focus"), f"the field {focus} is not on show; give it a value in this step")
    keep = tuple(_names(document, (*place, "keep"), given, sorted(specs)))
    if any(specs[name].parameter.name == VC_DIM.name for name in keep):
        # A measured h must not pass for a proved one.
        keep += (ESTIMATED.name,)
    return Step(**words, view=view, focus=focus, values=texts | _curves(document, place, given, pane), keep=keep)


def _curves(document: Document, place: Place, given: dict[str, Any], pane: Pane) -> dict[str, str]:
    if "curves" not in given:
        return {}
    if (with_curves := getattr(pane, "with_curves", None)) is None:
        raise document.error((*place, "curves"), f"the pane {pane.id} has no curves to choose")
    return dict(with_curves(_names(document, (*place, "curves"), given, BOUNDS)))


def _names(document: Document, place: Place, table: dict[str, Any], known: Collection[str]) -> list[str]:
    names = table.get(str(place[-1]), [])
    if not (isinstance(names, list) and all(isinstance(name, str) for name in names)):
        raise document.error(place, 'it must be a list of names, such as ["one", "another"]')
    for name in names:
        _check_name(document, place, name, known)
    return names


def _check_name(document: Document, place: Place, name: str, known: Collection[str]) -> None:
    if name not in known:
        raise document.error(place, f"it must be one of {', '.join(known)}, not {quoted(name)}")


def _words(document: Document, place: Place, table: dict[str, Any]) -> str:
    text = table.get(str(place[-1]), "")
    if not isinstance(text, str):
        raise document.error(place, "it must be text in quotation marks")
    return one_line(" ".join(text.split()))


def _refuse_other_keys(document: Document, place: Place, table: dict[str, Any], known: tuple[str, ...]) -> None:
    for key in table:
        if key not in known:
            raise document.error((*place, key), f"there is no such key here; the keys are {', '.join(known)}")
