"""How the panes look. After a wanted change, run `scripts/check --snapshot-update` and look at the new pictures."""

import pytest

from vcexplore.tui.app import Explorer
from vcexplore.tui.idle import settled
from vcexplore.tui.lessons.reading import shipped_lesson
from vcexplore.tui.themes import DARK, LIGHT

SMALL, LARGE = (80, 24), (140, 40)
SCREENS = {
    "interval-large": ("interval", LARGE, DARK.name),
    "interval-small-light": ("interval", SMALL, LIGHT.name),
    "epsilon-small": ("epsilon", SMALL, DARK.name),
    "deviation-large": ("deviation", LARGE, DARK.name),
    "compare-large-light": ("compare", LARGE, LIGHT.name),
    "surfaces-small": ("surfaces", SMALL, DARK.name),
    "effective-small": ("effective", SMALL, DARK.name),
    "select-small-light": ("select", SMALL, LIGHT.name),
    "certify-large": ("certify", LARGE, DARK.name),
    "shatter-small": ("shatter", SMALL, DARK.name),
}


async def at_rest(pilot):
    await settled(pilot.app)
    for field in pilot.app.query("Input"):
        field.cursor_blink = False
    # Versions of Textual differ on whether rows without the focus mark their cursor's line.
    for rows in pilot.app.query("TextArea"):
        rows.highlight_cursor_line = False


@pytest.mark.parametrize("name", SCREENS)
def test_pane(name, snap_compare):
    pane, size, theme = SCREENS[name]
    app = Explorer(pane=pane)
    app.theme = theme
    assert snap_compare(app, terminal_size=size, run_before=at_rest)


def test_tour(snap_compare):
    assert snap_compare(Explorer(lesson=shipped_lesson("tour")), terminal_size=SMALL, run_before=at_rest)
