"""A question as a pane asks it. The same object gives the answer and the command that would print it."""

import os
import shlex
from typing import Any, NamedTuple

from vcexplore.base.errors import InputError, quoted
from vcexplore.base.types import Progress
from vcexplore.intake.text import Text
from vcexplore.params.domains import File
from vcexplore.shared.command import Command
from vcexplore.shared.parameters.common import PLUGIN
from vcexplore.shared.parameters.data import DATA
from vcexplore.shared.parameters.learner import MODEL
from vcexplore.store.files import user_path


class Question(NamedTuple):
    """A command and its arguments."""

    command: Command
    #: Texts, as on the command line. Empty and false values are left out.
    arguments: dict[str, Any]

    def given(self) -> dict[str, Any]:
        """Return the arguments that are not empty."""
        return {name: value for name, value in self.arguments.items() if value}

    def but(self, **changes: Any) -> "Question":
        """Return a copy with these arguments changed."""
        return Question(self.command, self.arguments | changes)

    @property
    def trains(self) -> bool:
        """Whether answering would train a model or load a data set."""
        return bool(self.arguments.get(MODEL.name) or self.arguments.get(DATA.name))

    def files(self) -> list[str]:
        """Return the names of the arguments that hold a path or typed rows."""
        parameters = self.command.by_name
        given = self.given().items()
        return [name for name, value in given if isinstance(parameters[name].domain, File) and type(value) is not list]

    def checked(self) -> dict[str, Any]:
        """Return the arguments that are not empty, or raise an `InputError` if one names a pipe or a device."""
        given = self.given()
        for name in self.files():
            if isinstance(given[name], str):
                _require_a_plain_file(name, given[name])
        return given

    def ask(self, progress: Progress, **more: Any) -> Any:
        """Call the command's function, and return its result."""
        given = self.checked()
        # Plug-ins have run at the start. Running a changed one now would take bounds from under other questions.
        given.pop(PLUGIN.name, None)
        if "progress" in self.command.callbacks:
            more["progress"] = progress
        return self.command.function(**given, **more)

    def as_command(self) -> str:
        """Return the shell command that asks this question. Typed rows become a here-document."""
        parameters = self.command.by_name
        words, rows = ["vcexplore", *self.command.name.split()], ""
        for name, value in self.given().items():
            parameter = parameters[name]
            flag = [] if parameter.positional else [parameter.short_flag or parameter.flag]
            if isinstance(value, Text):
                words += [*flag, "-"]
                rows = f" <<'END_OF_ROWS'\n{value.content.rstrip()}\nEND_OF_ROWS"
            elif value is True:
                words += flag
            else:
                words += [word for item in (value if isinstance(value, list) else [value]) for word in (*flag, item)]
        return shlex.join(map(str, words)) + rows


def _require_a_plain_file(name: str, typed: str) -> None:
    """Raise an `InputError` for standard input, a pipe or a device, since reading it might never end."""
    path = user_path(typed)
    if typed == "-" or (os.path.exists(path) and not os.path.isfile(path)):  # noqa: PTH110, PTH113
        raise InputError(f"`{name}` must be a file, not {quoted(typed)}")
