"""Textual's private members are used in one file, and do there what is expected of them."""

import ast
import inspect
import re
from collections import namedtuple
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages

import textual

import vcexplore.tui
from tests.tui.driving import explorer
from vcexplore.tui import internals
from vcexplore.tui.internals import has_more_to_draw

ROOT = Path(vcexplore.__file__).parents[1]
PRIVATE = re.compile(r"_[a-z]\w*")


def private_names(path):
    """Those that the file takes from a module of Textual's, or from an object other than its own."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and str(node.module).startswith("textual"):
            yield from filter(PRIVATE.fullmatch, [*node.module.split("."), *(each.name for each in node.names)])
        elif isinstance(node, ast.Attribute) and PRIVATE.fullmatch(node.attr):
            yield node.attr


def test_no_other_file_touches_or_replaces_a_private_member():
    source = "\n".join(path.read_text(encoding="utf-8") for path in Path(textual.__file__).parent.rglob("*.py"))
    of_textual = set(re.findall(r"(?:def |self\.|textual\.)(_[a-z]\w*)", source)) - set(dir(namedtuple("Any", "")))
    assert of_textual >= {"_compositor", "_on_timer_update"} <= set(private_names(Path(internals.__file__)))
    for path in {*ROOT.glob("vcexplore/tui/**/*.py"), *ROOT.glob("scripts/**/*.py")} - {Path(internals.__file__)}:
        own = set(re.findall(r"(?:def |self\.|^ +)(_[a-z]\w*)", path.read_text(encoding="utf-8"), re.MULTILINE))
        assert not set(private_names(path)) & of_textual - own, path
    for found in walk_packages(vcexplore.tui.__path__, "vcexplore.tui."):
        for ours in vars(import_module(found.name)).values():
            if inspect.isclass(ours) and ours.__module__ == found.name != internals.__name__:
                theirs = {name for base in ours.__mro__ if base.__module__.startswith("textual") for name in vars(base)}
                methods = {name for name, value in vars(ours).items() if inspect.isfunction(value)}
                assert not set(filter(PRIVATE.fullmatch, methods & theirs)), ours


async def test_a_frame_can_be_drawn_at_once_and_read():
    async with explorer() as ui:
        assert not has_more_to_draw(ui.app.screen) and len(ui.lines) == 24
        ui.app.screen.refresh(layout=True)
        assert has_more_to_draw(ui.app.screen)
        frames = []
        ui.app.screen.call_after_refresh(frames.append, 1)
        await ui.settle()
        assert frames and not has_more_to_draw(ui.app.screen)
