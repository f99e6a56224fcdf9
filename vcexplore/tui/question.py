"""A question as a pane asks it. The same object gives the answer and the command that would print it."""

import os
import shlex
from typing import Any, NamedTuple

from vcexplore.base.errors import InputError, quoted
from vcexplore.base.types import Progress
from vcexplore.intake.text import Text
from vcexplore.params.domains import File
from vcexplore.shared.catalog import all_commands
from vcexplore.shared.parameters.common import PLUGIN
from vcexplore.shared.parameters.data import DATA
from vcexplore.shared.parameters.learner import MODEL
from vcexplore.store.files import user_path


class Question(NamedTuple):
    command: str
    #: Texts, as on the command line. Empty and false values are left out.
    arguments: dict[str, Any]

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in self.arguments.items() if value}

    def but(self, **changes: Any) -> "Question":
        return Question(self.command, self.arguments | changes)

    @property
    def trains(self) -> bool:
        return bool(self.arguments.get(MODEL.name) or self.arguments.get(DATA.name))

    def files(self) -> list[str]:
        """The arguments that are a path, or typed rows."""
        parameters = all_commands()[self.command].by_name
        given = self.given().items()
        return [name for name, value in given if isinstance(parameters[name].domain, File) and type(value) is not list]

    def checked(self) -> dict[str, Any]:
        """What is given, unless a file among it could not be read to its end."""
        given = self.given()
        for name in self.files():
            if isinstance(given[name], str):
                _require_a_plain_file(name, given[name])
        return given

    def ask(self, progress: Progress, **more: Any) -> Any:
        command, given = all_commands()[self.command], self.checked()
        # Plug-ins have run at the start. Running a changed one now would take bounds from under other questions.
        given.pop(PLUGIN.name, None)
        if "progress" in command.callbacks:
            more["progress"] = progress
        return command.function(**given, **more)

    def as_command(self) -> str:
        """Typed rows go in by standard input."""
        parameters = all_commands()[self.command].by_name
        words, rows = ["vcexplore", *self.command.split()], ""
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
    """Reading the keyboard, a pipe or a device would never end."""
    path = user_path(typed)
    if typed == "-" or (os.path.exists(path) and not os.path.isfile(path)):  # noqa: PTH110, PTH113
        raise InputError(f"`{name}` must be a file, not {quoted(typed)}")
