"""The argument parser. It passes every value on as text: the queries do the checking."""

import argparse
import re
from typing import Any, NoReturn

from vcexplore.cli.commands import COMMANDS, GROUPS, Command
from vcexplore.errors import InputError
from vcexplore.report.glossary import TERMS, flag_of
from vcexplore.version import __version__

SHELLS = ("bash", "zsh", "fish", "tcsh")

_DESCRIPTION = """\
How far can your test error be from your training error, which bound says so
most tightly, and what capacity does your learner really have?
Without a command, the explorer opens."""
_NUMBERS = "Sizes may be written 1e6, 10,000 or 50k, and rates 0.05 or 5%."
_REPEATABLE = ("param",)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An abbreviation that works today would break when a later release adds a flag.
        super().__init__(allow_abbrev=False, formatter_class=argparse.RawDescriptionHelpFormatter, **options)
        # Lets -1e5 and -5% through as values, so that they get the message of their own flag.
        self._negative_number_matcher = re.compile(r"-(\.?\d|inf|nan)")

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see {self.prog} --help")


class _Once(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, given: Any, value: Any, flag: str | None = None) -> None:
        if getattr(given, self.dest, value) != value:
            parser.error(f"{flag} is given twice, as {getattr(given, self.dest)} and as {value}")
        setattr(given, self.dest, value)


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="vcexplore", description=_DESCRIPTION, epilog=_epilog(COMMANDS[1].example))
    parser.add_argument("--version", action="version", version=f"vcexplore {__version__}")
    _add_flag(parser, "tables")
    _add_flag(parser, "explore")
    groups: dict[str, Any] = {"": parser.add_subparsers(title="commands", metavar="COMMAND")}
    for command in COMMANDS:
        group, _, name = command.name.rpartition(" ")
        if group not in groups:
            holder = _add_command(groups[""], group, *GROUPS[group])
            groups[group] = holder.add_subparsers(title="commands", metavar="COMMAND", required=True)
        _declare(_add_command(groups[group], name, command.purpose, command.example), command)
    completion = _add_command(groups[""], "completion", "print a completion script for a shell", "completion bash")
    completion.add_argument("shell", choices=SHELLS)
    return parser


def _epilog(example: str) -> str:
    return f"example:\n  vcexplore {example}\n\n{_NUMBERS}"


def _add_command(group: Any, name: str, purpose: str, example: str) -> argparse.ArgumentParser:
    description = (purpose[0].upper() if purpose[0].isascii() else purpose[0]) + purpose[1:] + "."
    parser: argparse.ArgumentParser = group.add_parser(
        name, help=purpose, description=description, epilog=_epilog(example)
    )
    return parser


def _declare(parser: argparse.ArgumentParser, command: Command) -> None:
    parser.set_defaults(command=command)
    if command.file:
        file = parser.add_argument("file", nargs="?", metavar="FILE", help=command.file, default=argparse.SUPPRESS)
        file.complete = _FILES  # type: ignore[attr-defined]
    for name in command.flags + command.outputs:
        action = _add_flag(parser, name)
        action.help = command.own_help.get(name, action.help)


#: How each shell completes a path, in the form that shtab reads.
_FILES = {"bash": "_shtab_compgen_files", "zsh": "_files", "tcsh": "f", "fish": "(__fish_complete_path)"}


def _add_flag(parser: argparse.ArgumentParser, name: str) -> argparse.Action:
    term = TERMS[name]
    flags = [term.short_flag, flag_of(name)] if term.short_flag else [flag_of(name)]
    options: dict[str, Any] = {"help": term.brief.replace("%", "%%"), "default": argparse.SUPPRESS}
    if term.value is None:
        return parser.add_argument(*flags, action="store_true", **options)
    action = parser.add_argument(
        *flags, action="append" if name in _REPEATABLE else _Once, metavar=term.value, **options
    )
    if term.value == "FILE":
        action.complete = _FILES  # type: ignore[attr-defined]
    return action
