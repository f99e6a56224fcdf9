#!/usr/bin/env python3
"""Write the parts of the manual that follow from the declarations. A test checks that they are current."""

import inspect
import pkgutil
import re
import textwrap
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import Field, fields, is_dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from vcexplore.core.bounds import TARGETS, built_in_bounds
from vcexplore.params.parameter import Parameter
from vcexplore.report.writers.outputs import output_flags
from vcexplore.shared.catalog import all_commands
from vcexplore.shared.command import Command, capitalised
from vcexplore.shared.result import INTERNAL, JSON_KEY, SPREAD, Result

DOCS = Path(__file__).resolve().parents[1] / "docs"
START, END = "<!-- written by scripts/document.py -->", "<!-- end -->"
_FLAG_HEADINGS = ("flag", "meaning")
_LINE_WIDTH = 120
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
    """Return the lines that list each command's JSON keys, from the fields of its result classes.

    A class is listed once: a result under its command, and a part or base with several uses under "Shared parts".
    """
    results = {command.name: _find_results(command) for command in all_commands().values()}
    homes = {kind: name for name, kinds in results.items() for kind in kinds}
    homes |= {kind: name for name, kinds in results.items() for kind in kinds if _is_defined_in(kind, name)}
    uses = _count_uses(homes)
    shared = [kind for kind in uses if kind not in homes and (uses[kind] > 1 or kind.__subclasses__())]
    anchors = {kind: kind.__name__.lower() for kind in (*homes, *shared)}
    anchors |= {kinds[0]: name.replace(" ", "-") for name, kinds in results.items() if homes[kinds[0]] == name}
    links = {kind: f"[{kind.__name__}](#{anchor})" for kind, anchor in anchors.items()}

    lines: list[str] = []
    for name, (first, *others) in results.items():
        arguments = all_commands()[name].by_name
        lines += ["", f"## {name}"]
        if homes[first] == name:
            lines += _describe_class(first, "", arguments, links)
        else:
            lines += ["", f"Keys as in {links[first]}."]
        for kind in others:
            lines += ["", f"### {kind.__name__}", *_describe_class(kind, _read_summary(kind), arguments, links)]
    lines += ["", "## Shared parts"]
    for kind in shared:
        lines += ["", f"### {kind.__name__}", *_describe_class(kind, "", (), links)]
    return lines


def _find_folder(command: Command) -> str:
    """Return the name of a command's package, with a dot at its end."""
    module: str = inspect.unwrap(command.function).__module__
    return module.rpartition(".")[0] + "."


def _is_defined_in(kind: type, command_name: str) -> bool:
    return kind.__module__.startswith(_find_folder(all_commands()[command_name]))


def _find_results(command: Command) -> list[type]:
    """Return the classes that a command's function can return, each before its subclasses in the command's folder."""
    folder = _find_folder(command)
    names: dict[str, Any] = {}
    for module in pkgutil.walk_packages(import_module(folder.rstrip(".")).__path__, folder):
        if not module.name.rpartition(".")[2].startswith("pane"):
            names |= vars(import_module(module.name))
    found = list(_find_classes(get_type_hints(inspect.unwrap(command.function), localns=names)["return"]))
    for result in found:
        subclasses: list[type] = result.__subclasses__()
        own = (each for each in subclasses if each.__module__.startswith(folder))
        found += sorted(own, key=lambda each: each.__name__)
    return list(dict.fromkeys(found))


def _count_uses(results: Iterable[type]) -> Counter[type]:
    """Return how often each class is a base or a part of the results, at any depth."""
    uses: Counter[type] = Counter()
    classes = list(results)
    for kind in classes:
        parts = (part for field in _list_own_fields(kind) for part in _find_classes(field.type))
        for used in (*_find_bases(kind), *parts):
            uses[used] += 1
            if used not in classes:
                classes.append(used)
    return uses


def _describe_class(kind: type, summary: str, arguments: Collection[str], links: Mapping[type, str]) -> list[str]:
    """Return the lines of a class's section: a paragraph, and a table of the keys that need explaining."""
    sentences, rows = _list_keys(kind, "", arguments, links)
    paragraph = textwrap.wrap(f"{summary} {sentences}".strip(), _LINE_WIDTH, break_on_hyphens=False)
    return [*(["", *paragraph] if paragraph else []), *(_table(("key", "meaning"), rows) if rows else [])]


def _list_keys(
    kind: type, path: str, arguments: Collection[str], links: Mapping[type, str]
) -> tuple[str, list[tuple[str, str]]]:
    """Return sentences that name a class's bases and plain keys, and a table row for each of its other keys.

    A plain key has no `#:` comment. One that only echoes one of the `arguments` is left out.
    """
    comments = _read_comments(kind)
    plain: list[str] = []
    rows: list[tuple[str, str]] = []
    for field in _list_own_fields(kind):
        key, comment = field.metadata.get(JSON_KEY, field.name), comments.get(field.name, "")
        part, choices = next(_find_classes(field.type), None), _list_choices(field.type)
        if part is not None:
            key += _mark_container(field.type)
            if part not in links:
                sentences, inner_rows = _list_keys(part, f"{path}{key}.", (), links)
                rows += [(f"`{path}{key}`", f"{comment} {sentences}".strip())] if comment or sentences else []
                rows += inner_rows
            elif comment:
                rows.append((f"`{path}{key}`", f"{comment} Keys as in {links[part]}."))
            else:
                plain.append(f"`{key}` ({links[part]})")
        elif comment:
            unnamed_choices = f" It is {choices}." if choices and '"' not in comment else ""
            rows.append((f"`{path}{key}`", comment + unnamed_choices))
        elif key not in arguments:
            plain.append(f"`{key}` ({choices})" if choices else f"`{key}`")
    listed = [f"Keys as in {links[base]}." for base in _find_bases(kind)]
    return " ".join(listed + ([f"Plain keys: {', '.join(plain)}."] if plain else [])), rows


def _list_own_fields(kind: type) -> list[Field[Any]]:
    """Return the fields for which a class itself adds a key to the JSON."""
    own = inspect.get_annotations(kind)
    return [field for field in fields(kind) if field.name in own and field.metadata not in (INTERNAL, SPREAD)]


def _find_bases(kind: type) -> list[type]:
    """Return the classes whose keys stand beside a class's own, by inheritance or from a field that is spread."""
    spread = (part for field in fields(kind) if field.metadata == SPREAD for part in _find_classes(field.type))
    bases: list[type] = []
    for base in (*kind.__bases__, *spread):
        if is_dataclass(base) and base is not Result:
            bases += [base] if _list_own_fields(base) else _find_bases(base)
    return bases


def _read_summary(kind: type) -> str:
    """Return a class's docstring on one line, without its examples."""
    return _reword_for_json(re.split(r">>>|Examples\n", kind.__doc__ or "")[0])


def _read_comments(kind: type) -> dict[str, str]:
    """Return the `#:` comment above each field of a class."""
    found = re.findall(r"(?m)((?:^    #: .*\n)+)    (\w+):", inspect.getsource(kind))
    return {name: _reword_for_json(block.replace("#:", "")) for block, name in found}


def _reword_for_json(text: str) -> str:
    """Return a comment on one line, with JSON's words for None, True and False."""
    text = re.sub(r' It completes "[^"]*"\.', "", " ".join(text.split()))
    return re.sub(r"\b(None|True|False)\b", lambda word: f"`{_JSON_WORDS[word[0]]}`", text)


def _list_choices(annotation: Any) -> str:
    """Return the values of a `Literal` that may be optional, or an empty text for any other annotation."""
    options = get_args(annotation) if get_origin(annotation) is Union else (annotation,)
    values = [f'"{value}"' for option in options if get_origin(option) is Literal for value in get_args(option)]
    return " or ".join(filter(None, (", ".join(values[:-1]), *values[-1:])))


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
