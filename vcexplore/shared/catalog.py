"""Every command and its parameters, each declared once, in modules that are light enough for --help to load.

A module in this folder is found by itself: whatever `Command` it holds becomes a subcommand.
"""

import pkgutil
from functools import cache
from importlib import import_module
from typing import Any

from vcexplore.params.parameter import Parameter
from vcexplore.shared.command import Command


@cache
def all_commands() -> dict[str, Command]:
    """By name, in the order of their topics."""
    modules = [import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)]
    commands = [value for module in modules for value in vars(module).values() if isinstance(value, Command)]
    return {command.name: command for command in sorted(commands, key=lambda command: command.topic)}


def all_parameters() -> dict[str, Parameter[Any]]:
    """By name. Where commands word one name differently, the first command's words are given."""
    parameters: dict[str, Parameter[Any]] = {}
    for command in all_commands().values():
        parameters = command.by_name | parameters
    return parameters
