"""The completion script for a shell."""

import argparse

import shtab

from vcexplore.cli.parser import build_parser
from vcexplore.core.bounds import BOUNDS
from vcexplore.core.capacity import GROWTH_BOUNDS
from vcexplore.core.types import SIDES
from vcexplore.learning.counting import TRAININGS
from vcexplore.learning.models import BUILT_IN

_VALUES = {
    "side": SIDES,
    "growth_bound": GROWTH_BOUNDS,
    "training": TRAININGS,
    "model": tuple(BUILT_IN),
    "bound": tuple(BOUNDS),
    "bounds": tuple(BOUNDS),
    "over": tuple(BOUNDS),
    "show": ("epsilon", *BOUNDS),
}


def completion_script(shell: str) -> str:
    parser = build_parser()
    _offer_values(parser)
    return shtab.complete(parser, shell)


def _offer_values(parser: argparse.ArgumentParser) -> None:
    """Only here: the parser that runs leaves the checking to the queries."""
    for action in parser._actions:
        if isinstance(action.choices, dict):
            for command in action.choices.values():
                _offer_values(command)
        elif action.dest in _VALUES:
            action.choices = _VALUES[action.dest]
