"""Find the commands and the explorer's pages, by the names of the files in `vcexplore/features`.

The first folder below `features` is the topic. Below that, each `command.py` declares a subcommand, and each `page.py`
a page of the explorer. Both are light enough for --help to load.
"""

import os
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from vcexplore.params.parameter import Parameter
from vcexplore.shared.command import Command

Declaration = TypeVar("Declaration", bound=NamedTuple)

#: Each topic's folder, with the title of its tab in the explorer.
TOPICS = {
    "exact": "Interval",
    "bounds": "Compare",
    "tables": "Tables",
    "capacity": "Effective h",
    "learn": "Learn",
    "certify": "Certify",
}
_FEATURES = Path(__file__).parents[1] / "features"


def find_declarations(topic: str, module: str, kind: type[Declaration]) -> Iterator[tuple[str, Declaration]]:
    """Yield (package, value) for each value of type `kind` in the topic's modules of that name."""
    for path in sorted((_FEATURES / topic).glob(f"*/**/{module}.py")):
        yield from _declared_in(path, kind)


def _declared_in(path: Path, kind: type[Declaration]) -> list[tuple[str, Declaration]]:
    package = ".".join(["vcexplore", "features", *path.parent.relative_to(_FEATURES).parts])
    values = vars(import_module(f"{package}.{path.stem}")).values()
    return [(package, value) for value in values if isinstance(value, kind)]


def find_command(name: str) -> Command | None:
    """Return the command of that name without loading the others, if a folder has the same name."""
    folder = name.replace("-", "_")
    paths = (_FEATURES / topic / folder / "command.py" for topic in TOPICS if folder.isidentifier())
    declared = (command for path in paths if os.path.isfile(path) for _, command in _declared_in(path, Command))  # noqa: PTH113
    return next((command for command in declared if command.name == name), None)


@cache
def all_commands() -> dict[str, Command]:
    """Return the commands by name, in the order of their topics."""
    commands: list[Command] = []
    for topic in TOPICS:
        declared = (command for _, command in find_declarations(topic, "command", Command))
        commands += sorted(declared, key=lambda command: command.position)
    return {command.name: command for command in commands}


def all_parameters() -> dict[str, Parameter[Any]]:
    """Return every command's parameters by name. Where commands word one differently, the first's words are used."""
    parameters: dict[str, Parameter[Any]] = {}
    for command in all_commands().values():
        parameters = command.by_name | parameters
    return parameters
