"""Whatever a release offered, every later version offers too."""

import json
from functools import cache

import pytest

from tests import interface

RELEASES = {path.stem: json.loads(path.read_text()) for path in (interface.DATA / "interface").glob("*.json")}
#: Defaults that were changed on purpose. CHANGELOG.md has the upgrade step for each.
CHANGED_DEFAULTS = {"certify": {"seed = 0"}}
names, flags, keys = cache(interface.names), cache(interface.flags), cache(interface.keys)


def released(part):
    return [
        pytest.param(name, offered, id=f"{release} {name}")
        for release, record in RELEASES.items()
        for name, offered in record[part].items()
    ]


def test_every_release_is_recorded():
    assert set(RELEASES) == {"edd7f52", "13df7f3"}


@pytest.mark.parametrize(("name", "offered"), released("names"))
def test_functions_keep_their_arguments_and_defaults(name, offered):
    assert set(offered) - set(names()[name]) <= CHANGED_DEFAULTS.get(name, set())


@pytest.mark.parametrize(("command", "offered"), released("flags"))
def test_commands_keep_their_flags(command, offered):
    assert set(offered) - set(flags()[command]) == set()


@pytest.mark.parametrize(("question", "offered"), released("keys"))
def test_results_keep_their_keys_and_columns(question, offered):
    assert set(offered) - set(keys(question)) == set()
