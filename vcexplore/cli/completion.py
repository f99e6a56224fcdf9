"""The completion script for a shell."""

import argparse
from typing import Any

import shtab

from vcexplore.cli.parser import build_parser
from vcexplore.params.domains import File
from vcexplore.params.parameter import Parameter

#: How each shell completes a path, in the form that shtab reads.
_FILES = {"bash": "_shtab_compgen_files", "zsh": "_files", "tcsh": "f", "fish": "(__fish_complete_path)"}


def completion_script(shell: str) -> str:
    """Return the script that completes commands, flags and values in that shell."""
    return shtab.complete(build_parser(finish=_offer_values), shell)


def _offer_values(action: argparse.Action, parameter: Parameter[Any]) -> None:
    """Give a flag its completions. The parser that runs has no choices, since the commands check the values."""
    if isinstance(parameter.domain, File):
        action.complete = _FILES  # type: ignore[attr-defined]
    elif suggestions := parameter.domain.suggestions:
        action.choices = suggestions
