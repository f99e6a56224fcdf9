"""The explorer's panes. Each is loaded when it is first shown, so the first frame does not wait for the others.

A command whose `pane` is not in the table of contents gets one that is made from its declaration, in a tab of its own.
"""

from pkgutil import iter_modules, resolve_name

from vcexplore.shared.catalog import all_commands
from vcexplore.shared.command import capitalised
from vcexplore.tui import contents
from vcexplore.tui.contents import Entry


def all_panes() -> dict[str, Entry]:
    """In the order of their tabs."""
    listed: dict[str, Entry] = {}
    for module in iter_modules(contents.__path__):
        listed |= resolve_name(f"{contents.__name__}.{module.name}:PANES")
    panes = dict(sorted(listed.items(), key=lambda item: contents.TABS.index(item[1].tab)))
    for command in all_commands().values():
        if command.pane is not None and command.pane not in panes:
            title = capitalised(command.pane.replace("-", " "))
            panes[command.pane] = Entry(title, title, command, capitalised(command.purpose))
    return panes


PANES = all_panes()

#: For a pane that is asked without a capacity.
POINTER_TO_CERTIFY = f"For a trained model, use {contents.CERTIFY}"
