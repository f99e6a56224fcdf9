"""Open the explorer, with a command's values filled in."""

import gc
import os
import signal
import sys
from types import FrameType
from typing import Any

from vcexplore.base.errors import InputError, VcexploreError
from vcexplore.cli.streams import reserve_terminal
from vcexplore.report.writers.outputs import EXPLORE
from vcexplore.shared.command import Command
from vcexplore.shared.parameters.common import LESSON
from vcexplore.shared.parameters.confidence import replace_confidence
from vcexplore.store.settings import settings_path
from vcexplore.tui.app import Explorer
from vcexplore.tui.pages import PANES
from vcexplore.tui.session import FOR_THE_SESSION


def explore(command: Command | None, given: dict[str, Any]) -> int:
    """Run the explorer until the user quits, and return its exit code."""
    app = make_explorer(command, given)
    if not (sys.stdin.isatty() and sys.stdout.isatty()) or os.environ.get("TERM") == "dumb":
        raise VcexploreError(
            "the explorer needs an interactive terminal; in a script or a pipe, use a command (see vcexplore --help)"
        )
    reserve_terminal()
    # A worker's turn on the interpreter must be short, or it holds up typing.
    sys.setswitchinterval(0.0005)
    # What has been loaded stays, so the collector need not pause the screen to look through it.
    gc.freeze()
    _save_on_hang_up(app)
    try:
        app.run()
    finally:
        app.save_settings()
    return app.return_code or 0


def _save_on_hang_up(app: Explorer) -> None:
    """Make a hang-up save the settings before it ends the process. The terminal is gone, so it is not restored."""

    def hang_up(number: int, frame: FrameType | None) -> None:
        # The shell passes on the terminal's signal, so a second one can follow at once.
        signal.signal(number, signal.SIG_IGN)
        app.save_settings()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
        signal.signal(signal.SIGHUP, hang_up)


def make_explorer(command: Command | None, given: dict[str, Any]) -> Explorer:
    """Return the explorer with these arguments filled in. Bad ones are refused here, before it takes the screen."""
    given = {name: value for name, value in replace_confidence(given).items() if name != EXPLORE.name}
    arguments = {name: given[name] for name in FOR_THE_SESSION if name in given}
    if "tables" in arguments:
        from vcexplore.shared.inputs.table import open_chosen_table

        open_chosen_table(arguments["tables"])
    if LESSON.name in given:
        from vcexplore.tui.lessons.reading import open_lesson

        if command is not None:
            raise InputError(f"`lesson` sets the fields itself, so it cannot be used with {command.name}")
        app = Explorer(arguments=arguments, settings_file=settings_path(), lesson=open_lesson(given[LESSON.name]))
        app.session.lesson_file = given[LESSON.name]
        return app
    if command is None or (pane := command.pane_for(given)) is None:
        return Explorer(arguments=arguments, settings_file=settings_path())
    values = PANES[pane].load().opening(command, given)
    return Explorer(command.name, values, pane=pane, arguments=arguments, settings_file=settings_path())
