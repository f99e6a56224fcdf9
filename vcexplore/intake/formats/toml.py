"""A TOML document that can say on which line a key stands, which the parser does not record."""

import tomllib
from bisect import bisect_left
from decimal import Decimal
from typing import Any

from vcexplore.base.errors import InputError
from vcexplore.intake.text import Text

#: Keys and positions in lists, from the top of the document.
Place = tuple[str | int, ...]


class Document:
    def __init__(self, text: Text) -> None:
        self.name = text.name
        self._lines = text.content.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")
        try:
            self.content = _parse_lines(self._lines)
        except (ValueError, ArithmeticError, RecursionError) as error:
            raise InputError(f"{self.name} is not valid TOML: {error}") from None

    def error(self, path: Place, problem: str) -> InputError:
        """Return an error about a key. A key that is missing is blamed on the table that lacks it."""
        present = path
        while not _has_key(self.content, present):
            present = present[:-1]
        key = next(part for part in reversed(path) if isinstance(part, str))
        return InputError(f"{self.name}, line {self._find_line(present)}, key {key[:40]}: {problem}")

    def _find_line(self, path: Place) -> int:
        """Return a key's line: the one after the longest valid start of the document that lacks the key."""
        without = bisect_left(
            range(len(self._lines) + 1), True, key=lambda end: _has_key(self._parse_start(end)[1], path)
        )
        return self._parse_start(max(0, without - 1))[0] + 1

    def _parse_start(self, most: int) -> tuple[int, dict[str, Any]]:
        """Return the length and content of the longest start, of at most `most` lines, that is valid TOML."""
        for end in range(most, 0, -1):
            try:
                return end, _parse_lines(self._lines[:end])
            except tomllib.TOMLDecodeError:
                continue
        return 0, {}


def _parse_lines(lines: list[str]) -> dict[str, Any]:
    return tomllib.loads("\n".join(lines), parse_float=Decimal)


def _has_key(content: Any, path: Place) -> bool:
    try:
        for part in path:
            content = content[part]
    except (KeyError, IndexError, TypeError):
        return False
    return True
