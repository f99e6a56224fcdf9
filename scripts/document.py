#!/usr/bin/env python3
"""Write the parts of the manual that follow from the declarations. A test checks that they are current."""

import inspect
import pkgutil
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import Field, fields, is_dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, Literal, get_args, get_origin, get_type_hints

from vcexplore.core.bounds import TARGETS, built_in_bounds
from vcexplore.params.parameter import Parameter
from vcexplore.report.writers.outputs import output_flags
from vcexplore.shared.catalog import all_commands
from vcexplore.shared.command import Command, capitalised
from vcexplore.shared.result import INTERNAL, SPREAD, Result

DOCS = Path(__file__).resolve().parents[1] / "docs"
START, END = "<!-- written by scripts/document.py -->", "<!-- end -->"
_FLAG_HEADINGS = ("flag", "meaning")
_JSON_WORDS = {"None": "null", "True": "true", "False": "false"}
_WRITTEN = re.compile(f"{re.escape(START)}.*?{re.escape(END)}", re.DOTALL)


def current_pages() -> dict[Path, str]:
    """Return the text that each page with a generated part should have."""
    parts = {
        DOCS / "reference.md": write_reference(),
        DOCS / "json.md": write_json_keys(),
        DOCS / "bounds/formulas.md": write_bound_tables(),
    }
    return {page: _replace_generated(page.read_text(encoding="utf-8"), lines) for page, lines in parts.items()}


def write_bound_tables() -> list[str]:
    """Return the lines of a table of the built-in bounds for each target."""
    lines = []
    for target, quantity in TARGETS.items():
        rows = [
            (f"`{bound.id}`", bound.formula, str(bound.sides), "; ".join(bound.needs), bound.origin)
            for bound in built_in_bounds().values()
            if bound.target == target
        ]
        lines += ["", f"### `{target}`: {quantity.meaning}", *_table(("id", "limit", "sides", "needs", "origin"), rows)]
    return lines


def write_reference() -> list[str]:
    """Return the lines that list every command and flag."""
    commands = all_commands().values()
    overview = [(f"[`{each.name}`](#{each.name.replace(' ', '-')})", capitalised(each.purpose)) for each in commands]
    outputs = {name: flag for command in commands for name, flag in output_flags(command).items()}
    shared = _find_shared_flags(commands)
    return [
        *_table(("command", "what it gives"), overview),
        *(line for command in commands for line in _describe_command(command, shared)),
        "",
        "## Shared flags",
        *_table(_FLAG_HEADINGS, sorted(shared.values(), key=lambda row: row[0].partition("--")[2])),
        "",
        "## Output flags",
        *_table(_FLAG_HEADINGS, map(_describe_flag, outputs.values())),
    ]


def _find_shared_flags(commands: Iterable[Command]) -> dict[str, tuple[str, str]]:
    """Return the commonest table row of each flag that several commands describe alike."""
    uses = Counter(
        (each.flag, _describe_flag(each))
        for command in commands
        for each in command.by_name.values()
        if not each.positional
    )
    return {flag: row for (flag, row), count in reversed(uses.most_common()) if count > 1}


def _describe_command(command: Command, shared: dict[str, tuple[str, str]]) -> list[str]:
    returns = re.search(r"Returns\n-+\n(.*)", inspect.getdoc(command.function) or "")
    assert returns, f"the docstring of {command.name} has no section Returns"
    outputs = ", ".join(f"`{flag.flag}`" for flag in output_flags(command).values())
    own = [each for each in command.by_name.values() if shared.get(each.flag) != _describe_flag(each)]
    others = ", ".join(f"`{each.flag}`" for each in command.by_name.values() if each not in own)
    return [
        "",
        f"## {command.name}",
        "",
        f"{capitalised(command.purpose)}. For example: `vcexplore {command.example}`",
        *(_table(_FLAG_HEADINGS, map(_describe_flag, own)) if own else []),
        "",
        *([f"Its [shared flags](#shared-flags) are {others}."] if others else []),
        f"Its [output flags](#output-flags) are {outputs}.",
        f"In Python it returns `{returns[1]}`.",
    ]


def _describe_flag(parameter: Parameter[Any]) -> tuple[str, str]:
    value = None if parameter.is_switch or parameter.positional else parameter.placeholder
    spelled = " ".join(filter(None, (parameter.short_flag, parameter.flag, value)))
    return f"`{spelled}`", parameter.brief


def write_json_keys() -> list[str]:
    """Return the lines of a table of JSON keys for each command, from the fields of its result classes."""
    lines: list[str] = []
    first_uses: dict[type, str] = {Result: ""}
    for command in all_commands().values():
        rows: list[tuple[str, str]] = []
        for index, result in enumerate(_find_results(command)):
            if index:
                rows.append((f"**{result.__name__}**", _read_summary(result)))
            rows += _list_keys(result, "", command, first_uses)
        lines += ["", f"## {command.name}", *_table(("key", "meaning"), rows)]
    return lines


def _find_results(command: Command) -> list[type]:
    """Return the classes that a command's function can return, each before its subclasses in the command's folder."""
    folder = inspect.unwrap(command.function).__module__.rpartition(".")[0]
    names: dict[str, Any] = {}
    for module in pkgutil.walk_packages(import_module(folder).__path__, f"{folder}."):
        if not module.name.rpartition(".")[2].startswith("pane"):
            names |= vars(import_module(module.name))
    found = list(_find_classes(get_type_hints(inspect.unwrap(command.function), localns=names)["return"]))
    for result in found:
        subclasses: list[type] = result.__subclasses__()
        own = (each for each in subclasses if each.__module__.startswith(f"{folder}."))
        found += sorted(own, key=lambda each: each.__name__)
    return found


def _list_keys(kind: type, path: str, command: Command, first_uses: dict[type, str]) -> list[tuple[str, str]]:
    """Return a row for each key of a class at `path`, with those of its parts. An echoed argument gets none.

    A class is listed once, and noted in `first_uses`; after that it gets one row, which points there.
    """
    if kind in first_uses:
        return [(f"`{path}…`", f"{_list_first_keys(kind)}, as {first_uses[kind]}.")] if first_uses[kind] else []
    section = f"[`{command.name}`](#{command.name.replace(' ', '-')})"
    first_uses[kind] = f"in `{path.rstrip('.')}` of {section}" if path else f"in {section}"
    rows: list[tuple[str, str]] = []
    comments, is_bare = _read_comments(kind), False
    for field in _list_own_fields(kind):
        key = path + ("…" if field.metadata == SPREAD else field.name)
        parts = list(_find_classes(field.type))
        if not path and field.name in command.by_name and field.name not in comments and not parts:
            continue
        if meaning := comments.get(field.name) or _list_choices(field.type):
            rows.append((f"`{key}`", meaning))
        elif not parts:
            # Neighbours without a comment share a row.
            earlier = f"{rows.pop()[0]}, " if is_bare else ""
            rows.append((f"{earlier}`{key}`", ""))
        is_bare = not (meaning or parts)
        for part in parts:
            inner = path if field.metadata == SPREAD else f"{key}{_mark_container(field.type)}."
            rows += _list_keys(part, inner, command, first_uses)
    for base in (base for base in kind.__bases__ if is_dataclass(base)):
        if path or first_uses.get(base) != first_uses[kind]:
            rows += _list_keys(base, path, command, first_uses)
    return rows


def _list_first_keys(kind: type) -> str:
    """Return the first few keys that a class adds, by which a reader can find it."""
    names = [f"`{field.name}`" for field in _list_own_fields(kind) if field.metadata != SPREAD]
    return ", ".join(names[:3]) + (" and more" if names[3:] else "") if names else "More keys"


def _list_own_fields(kind: type) -> list[Field[Any]]:
    """Return the fields that a class itself adds to the JSON."""
    own = inspect.get_annotations(kind)
    return [field for field in fields(kind) if field.name in own and field.metadata != INTERNAL]


def _read_summary(kind: type) -> str:
    """Return the first paragraph of a class's docstring, on one line."""
    return _reword_for_json((kind.__doc__ or "").partition("\n\n")[0])


def _read_comments(kind: type) -> dict[str, str]:
    """Return the `#:` comment above each field of a class."""
    found = re.findall(r"(?m)((?:^    #: .*\n)+)    (\w+):", inspect.getsource(kind))
    return {name: _reword_for_json(block.replace("#:", "")) for block, name in found}


def _reword_for_json(text: str) -> str:
    """Return a comment on one line, with JSON's words for None, True and False."""
    text = re.sub(r' It completes "[^"]*"\.', "", " ".join(text.split()))
    return re.sub(r"\b(None|True|False)\b", lambda word: f"`{_JSON_WORDS[word[0]]}`", text)


def _list_choices(annotation: Any) -> str:
    """Return the values of a `Literal`, or an empty text for any other annotation."""
    values = get_args(annotation) if get_origin(annotation) is Literal else ()
    return ", ".join(f"`{value}`" for value in values)


def _mark_container(annotation: Any) -> str:
    """Return what follows a key in a path: [] for a list, .NAME for a mapping, and otherwise nothing."""
    origin = get_origin(annotation)
    if isinstance(origin, type) and issubclass(origin, tuple | list):
        return "[]"
    return ".NAME" if isinstance(origin, type) and issubclass(origin, Mapping) else ""


def _find_classes(annotation: Any) -> Iterator[type]:
    """Yield the dataclasses that an annotation names."""
    origin = get_origin(annotation) or annotation
    if isinstance(origin, type) and is_dataclass(origin):
        yield origin
    else:
        for argument in get_args(annotation):
            yield from _find_classes(argument)


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"

    return ["", line(headings), "|---" * len(headings) + "|", *map(line, rows)]


def _replace_generated(page: str, lines: list[str]) -> str:
    text, count = _WRITTEN.subn(lambda _: "\n".join([START, *lines, "", END]), page)
    assert count == 1, f"a page needs one part between {START} and {END}"
    return text


if __name__ == "__main__":
    for path, content in current_pages().items():
        path.write_text(content, encoding="utf-8")
