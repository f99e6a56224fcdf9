"""The argument parser. It passes every value on as text: the queries do the checking."""

import argparse
import re
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from vcexplore.base.errors import InputError
from vcexplore.base.version import __version__
from vcexplore.params.parameter import Parameter
from vcexplore.report.writers.outputs import EXPLORE, output_flags
from vcexplore.shared.catalog import all_commands, find_command
from vcexplore.shared.command import Command, capitalised
from vcexplore.shared.parameters.common import LESSON, PLUGIN, TABLES

SHELLS = ("bash", "zsh", "fish", "tcsh")
#: These may also stand before a command, or alone, for the explorer.
PROGRAM_FLAGS: tuple[Parameter[Any], ...] = (TABLES, PLUGIN, LESSON)

#: Called with each flag that is added, for what only a completion script needs.
Finish = Callable[[argparse.Action, Parameter[Any]], None]

_DESCRIPTION = """\
How far can your test error be from your training error, which bound says so
most tightly, and what capacity does your learner really have?
Without a command, the explorer opens."""
_NUMBERS = "Sizes may be written 1e6, 10,000 or 50k, and rates 0.05 or 5%."


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An abbreviation that works today would break when a later release adds a flag.
        super().__init__(allow_abbrev=False, formatter_class=argparse.RawDescriptionHelpFormatter, **options)
        # Lets -1e5 and -5% through as values, so that they get the message of their own flag.
        self._negative_number_matcher = re.compile(r"-(\.?\d|inf|nan)")

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see {self.prog} --help")


class _StoreOnce(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, given: Any, value: Any, flag: str | None = None) -> None:
        if getattr(given, self.dest, value) != value:
            parser.error(f"{flag} is given twice, as {getattr(given, self.dest)} and as {value}")
        setattr(given, self.dest, value)


def find_named_plugins(words: Sequence[str]) -> list[str]:
    """Return the files of --plugin. They run before the rest is parsed, since their bounds may bring flags."""
    parser = _Parser(prog="vcexplore", add_help=False)
    _add_flag(parser, PLUGIN)
    return list(getattr(parser.parse_known_args(words)[0], PLUGIN.name, []))


def find_named_commands(words: Sequence[str]) -> list[Command]:
    """Return the commands that a command line may be asking for. Usually that is its first word."""
    if words and (first := find_command(words[0])):
        return [first]
    return [command for command in all_commands().values() if command.name.split()[0] in words]


def build_parser(only: Command | None = None, finish: Finish | None = None) -> argparse.ArgumentParser:
    """Return the parser for all commands, or for `only` one, which saves start-up time."""
    commands = list(all_commands().values()) if only is None else [only]
    parser = _Parser(prog="vcexplore", description=_DESCRIPTION, epilog=_epilog(commands[0].example))
    parser.add_argument("--version", action="version", version=f"vcexplore {__version__}")
    for parameter in (*PROGRAM_FLAGS, EXPLORE):
        _add_flag(parser, parameter, finish)
    groups: dict[str, Any] = {"": parser.add_subparsers(title="commands", metavar="COMMAND")}
    for command in commands:
        group, _, name = command.name.rpartition(" ")
        if group not in groups:
            holder = _add_command(groups[""], group, command.group_purpose, command.example)
            groups[group] = holder.add_subparsers(title="commands", metavar="COMMAND", required=True)
        subparser = _add_command(groups[group], name, command.purpose, command.example)
        _add_command_flags(subparser, command, finish)
    completion = _add_command(groups[""], "completion", "print a completion script for a shell", "completion bash")
    completion.add_argument("shell", choices=SHELLS)
    return parser


def answer_flags(command: Command) -> dict[str, Parameter[Any]]:
    """Return the flags that choose a command's output. A function that writes files takes `force` itself."""
    own = {parameter.name for parameter in command.parameters}
    return {name: flag for name, flag in output_flags(command).items() if name not in own}


def _epilog(example: str) -> str:
    return f"example:\n  vcexplore {example}\n\n{_NUMBERS}"


def _add_command(group: Any, name: str, purpose: str, example: str) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = group.add_parser(
        name, help=purpose, description=f"{capitalised(purpose)}.", epilog=_epilog(example)
    )
    return parser


def _add_command_flags(parser: argparse.ArgumentParser, command: Command, finish: Finish | None) -> None:
    parser.set_defaults(command=command)
    parameters, outputs = command.by_name, answer_flags(command)
    if taken := parameters.keys() & {*outputs, "help", "command", "shell", "progress"}:
        raise InputError(f"a bound's input cannot be named {min(taken)}, which the program itself uses")
    for parameter in parameters.values():
        _add_flag(parser, parameter, finish)
    answer = parser.add_argument_group("the answer")
    for parameter in outputs.values():
        _add_flag(answer, parameter, finish)


def _add_flag(parser: Any, parameter: Parameter[Any], finish: Finish | None = None) -> None:
    options: dict[str, Any] = {"help": parameter.brief.replace("%", "%%"), "default": argparse.SUPPRESS}
    flags = list(filter(None, (parameter.short_flag, parameter.flag)))
    if parameter.positional:
        count = "*" if parameter.repeatable else "?"
        action = parser.add_argument(parameter.name, nargs=count, metavar=parameter.placeholder, **options)
    elif parameter.is_switch:
        action = parser.add_argument(*flags, action="store_true", **options)
    else:
        kind = "append" if parameter.repeatable else _StoreOnce
        action = parser.add_argument(*flags, action=kind, metavar=parameter.placeholder, **options)
    if finish is not None:
        finish(action, parameter)
