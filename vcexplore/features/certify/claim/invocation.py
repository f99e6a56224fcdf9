"""The command line that asks a question again, or the call in Python where values in memory had a part."""

import os
import shlex
from collections.abc import Mapping
from numbers import Number
from typing import Any

from vcexplore.params.domains import File, Free
from vcexplore.params.parameter import Parameter
from vcexplore.shared.command import Command

_MOST_ITEMS_SHOWN = 12


def invocation(command: Command, arguments: Mapping[str, Any]) -> tuple[str, str]:
    """Return the language, "sh" or "python", and the line that runs the command with these arguments."""
    parameters = command.by_name
    # Without a file to name columns of, a list holds the values themselves.
    has_columns = any(_is_typeable(arguments.get(name)) for name in ("file", "data"))
    typed = {name: _as_typed(parameters[name], value, has_columns) for name, value in arguments.items()}
    if None in typed.values():
        listed = ", ".join(f"{name}={_format_as_python(value)}" for name, value in arguments.items())
        return "python", f"vcexplore.{command.name}({listed})"
    words = ["vcexplore", command.name]
    for name in sorted(typed, key=lambda name: not parameters[name].positional):
        words += [word for text in typed[name] or () for word in _with_flag(parameters[name], text)]
    return "sh", " ".join(map(_quote_for_shell, words))


def _is_typeable(value: object) -> bool:
    """Return whether a value can be written as one word of a command line."""
    return isinstance(value, str | Number | os.PathLike)


def _as_typed(parameter: Parameter[Any], value: Any, has_columns: bool) -> list[str] | None:
    """Return the text that follows each use of the flag, or None if no text says the same."""
    if _is_typeable(value) or parameter.is_switch:
        return [str(value)]
    if isinstance(parameter.domain, File):
        return None
    if parameter.repeatable and isinstance(value, Mapping):
        return [f"{key}={item}" for key, item in value.items()] if all(map(_is_typeable, value.values())) else None
    if not isinstance(value, list | tuple) or not all(map(_is_typeable, value)):
        return None
    items = list(map(str, value))
    if parameter.repeatable:
        return items
    if isinstance(parameter.domain, Free) and not (has_columns and parameter.placeholder == "COLUMNS"):
        return None
    return None if any("," in item for item in items) else [",".join(items)]


def _with_flag(parameter: Parameter[Any], text: str) -> list[str]:
    """Return the words that give a parameter this text, so that it cannot be taken for a flag itself."""
    if parameter.positional:
        return [f"./{text}" if text.startswith("-") and text != "-" else text]
    if parameter.is_switch:
        return [parameter.flag]
    return [f"{parameter.flag}={text}"] if text.startswith("-") else [parameter.flag, text]


def _quote_for_shell(word: str) -> str:
    """Quote a word for a shell, spelling out any control character."""
    if word.isprintable():
        return shlex.quote(word)
    return (
        "$'"
        + "".join(chr(byte) if chr(byte).isalnum() and byte < 128 else f"\\x{byte:02x}" for byte in os.fsencode(word))
        + "'"
    )


def _format_as_python(value: Any) -> str:
    """Format a value as Python. Data in memory is shown as its type, in angle brackets."""
    if isinstance(value, os.PathLike):
        return repr(os.fspath(value))
    if isinstance(value, dict) and len(value) <= _MOST_ITEMS_SHOWN:
        return "{" + ", ".join(f"{key!r}: {_format_as_python(item)}" for key, item in value.items()) + "}"
    is_short = isinstance(value, list | tuple) and len(value) <= _MOST_ITEMS_SHOWN and all(map(_is_typeable, value))
    return repr(value) if _is_typeable(value) or is_short else f"<{type(value).__name__}>"
