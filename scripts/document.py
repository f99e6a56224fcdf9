#!/usr/bin/env python3
"""Write the parts of the manual that follow from the declarations. A test checks that they are current."""

import inspect
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from vcexplore.core.bounds import TARGETS, built_in_bounds
from vcexplore.params.parameter import Parameter
from vcexplore.report.writers.outputs import output_flags
from vcexplore.shared.catalog import all_commands
from vcexplore.shared.command import Command, capitalised

DOCS = Path(__file__).resolve().parents[1] / "docs"
START, END = "<!-- written by scripts/document.py -->", "<!-- end -->"
_FLAG_HEADINGS = ("flag", "meaning")
_WRITTEN = re.compile(f"{re.escape(START)}.*?{re.escape(END)}", re.DOTALL)


def current_pages() -> dict[Path, str]:
    """Each page that has a written part, as it should be."""
    parts = {DOCS / "reference.md": reference(), DOCS / "bounds/formulas.md": bound_tables()}
    return {page: _with_part(page.read_text(encoding="utf-8"), lines) for page, lines in parts.items()}


def bound_tables() -> list[str]:
    lines = []
    for target, quantity in TARGETS.items():
        rows = [
            (f"`{bound.id}`", bound.formula, str(bound.sides), "; ".join(bound.needs), bound.origin)
            for bound in built_in_bounds().values()
            if bound.target == target
        ]
        lines += ["", f"### `{target}`: {quantity.meaning}", *_table(("id", "limit", "sides", "needs", "origin"), rows)]
    return lines


def reference() -> list[str]:
    commands = all_commands().values()
    overview = [(f"[`{each.name}`](#{each.name.replace(' ', '-')})", capitalised(each.purpose)) for each in commands]
    outputs = {name: flag for command in commands for name, flag in output_flags(command).items()}
    shared = _shared_flags(commands)
    return [
        *_table(("command", "what it gives"), overview),
        *(line for command in commands for line in _section(command, shared)),
        "",
        "## Shared flags",
        *_table(_FLAG_HEADINGS, sorted(shared.values(), key=lambda row: row[0].partition("--")[2])),
        "",
        "## Output flags",
        *_table(_FLAG_HEADINGS, map(_row, outputs.values())),
    ]


def _shared_flags(commands: Iterable[Command]) -> dict[str, tuple[str, str]]:
    """For each flag that several commands describe alike, the commonest description."""
    uses = Counter(
        (each.flag, _row(each)) for command in commands for each in command.by_name.values() if not each.positional
    )
    return {flag: row for (flag, row), count in reversed(uses.most_common()) if count > 1}


def _section(command: Command, shared: dict[str, tuple[str, str]]) -> list[str]:
    returns = re.search(r"Returns\n-+\n(.*)", inspect.getdoc(command.function) or "")
    assert returns, f"the docstring of {command.name} has no section Returns"
    outputs = ", ".join(f"`{flag.flag}`" for flag in output_flags(command).values())
    own = [each for each in command.by_name.values() if shared.get(each.flag) != _row(each)]
    others = ", ".join(f"`{each.flag}`" for each in command.by_name.values() if each not in own)
    return [
        "",
        f"## {command.name}",
        "",
        f"{capitalised(command.purpose)}. For example: `vcexplore {command.example}`",
        *(_table(_FLAG_HEADINGS, map(_row, own)) if own else []),
        "",
        *([f"Its [shared flags](#shared-flags) are {others}."] if others else []),
        f"Its [output flags](#output-flags) are {outputs}.",
        f"In Python it returns `{returns[1]}`.",
    ]


def _row(parameter: Parameter[Any]) -> tuple[str, str]:
    value = None if parameter.is_switch or parameter.positional else parameter.placeholder
    spelled = " ".join(filter(None, (parameter.short_flag, parameter.flag, value)))
    return f"`{spelled}`", parameter.brief


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"

    return ["", line(headings), "|---" * len(headings) + "|", *map(line, rows)]


def _with_part(page: str, lines: list[str]) -> str:
    text, places = _WRITTEN.subn(lambda _: "\n".join([START, *lines, "", END]), page)
    assert places == 1, f"a page needs one part between {START} and {END}"
    return text


if __name__ == "__main__":
    for path, content in current_pages().items():
        path.write_text(content, encoding="utf-8")
