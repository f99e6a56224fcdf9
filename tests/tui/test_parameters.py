"""A pane that is written by hand must not lack a parameter of its commands unnoticed."""

import pytest

from vcexplore.shared.catalog import all_commands
from vcexplore.tui.form import Form
from vcexplore.tui.pages import PANES
from vcexplore.tui.session import FOR_THE_SESSION


def opened_by(command):
    return {command.pane, *(command.other_pane or ())[1:]} - {None}


def fields_of(pane):
    return {spec.parameter.name for spec in Form(PANES[pane].load().items()).specs.values()}


def accounted_for(pane):
    """Fields for l and n stand for the pool's size, and the field for δ for the confidence."""
    fields = fields_of(pane)
    pool = ["pool_size"] if fields >= {"train_size", "test_size"} else []
    confidence = ["confidence"] if "delta" in fields else []
    return {*fields, *pool, *confidence, *PANES[pane].load().WITHOUT_FIELD, *FOR_THE_SESSION}


@pytest.mark.parametrize("pane", PANES)
def test_each_parameter_has_a_field_or_a_reason_to_have_none(pane):
    """Where a command opens two panes, a field in either will do."""
    lacking = {
        name
        for command in all_commands().values()
        if pane in opened_by(command)
        for name in command.by_name.keys() - set().union(*map(accounted_for, opened_by(command)))
    }
    assert not lacking, f"add a field, or a reason in WITHOUT_FIELD, for: {' '.join(sorted(lacking))}"
    excused = PANES[pane].load().WITHOUT_FIELD
    known = {name for command in all_commands().values() for name in command.by_name}
    assert all(excused.values()) and excused.keys() <= known - fields_of(pane), "a reason is out of date"
