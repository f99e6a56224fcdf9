"""Lists to pick from, for fields that also take typing: names such as those of models and data sets, and files."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from textual.app import App

from vcexplore.report.writers.console import one_line
from vcexplore.tui.widgets.chooser import ChoiceList

_MOST_FILES = 1000


def pick(
    app: App[object], title: str, names: Sequence[str], typed: str, with_files: bool, picked: Callable[[str], None]
) -> None:
    """Show the names, and the files in the folder of the path typed. Picking a folder lists that folder."""
    choices = [*names, *(list_folder(os.path.split(typed)[0]) if with_files else ())]

    def chosen(choice: str | None) -> None:
        if choice is not None and choice.endswith(os.sep):
            pick(app, title, (), choice, with_files, picked)
        elif choice is not None:
            picked(choice)

    captions = {choice: one_line(choice) for choice in choices}
    app.push_screen(ChoiceList(title, captions, typed if typed in choices else choices[0]), chosen)


def list_folder(folder: str) -> list[str]:
    """Return the paths of the folder's parent, its folders and its files. Those of folders end in a separator."""
    entries: list[tuple[bool, str]] = []
    # A folder that cannot be read is listed as empty, with the way back out of it.
    with suppress(OSError, ValueError, RuntimeError):
        visible = (path for path in Path(folder).expanduser().iterdir() if not path.name.startswith("."))
        entries = sorted((not path.is_dir(), path.name) for path in visible)[:_MOST_FILES]
    return [
        os.path.normpath(Path(folder, name)) + ("" if is_file else os.sep)
        for is_file, name in [(False, os.pardir), *entries]
    ]
