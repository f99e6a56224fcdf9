"""Where the held-out cases are, and how they are to be read. Importing this loads no reader."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from vcexplore.base.errors import InputError, quoted


class Cutoff(NamedTuple):
    """A value that was fixed beforehand, at or above which a score predicts the `positive` class."""

    value: float
    #: None until it is named, or found to be certain.
    positive: str | None = None


@dataclass(frozen=True, kw_only=True)
class HeldOutSource:
    """The arguments that say where the held-out cases are, as the user gave them; None if not given."""

    file: Any = None
    sheet: Any = None
    encoding: str | None = None
    label: Any = None
    prediction: Any = None
    group: Any = None
    drop: Any = None
    where: Any = None
    ignore_label: Any = None
    label_file: Any = None
    id: Any = None
    correct: Any = None
    count: Any = None
    matrix: str | None = None
    score: Any = None
    by: Any = None
    cutoff: Cutoff | None = None

    @property
    def conditions(self) -> list[tuple[object, object]]:
        """Return `where` as pairs of a column and a value that it is to have."""
        if self.where is None:
            return []
        if isinstance(self.where, Mapping):
            return [(column, value) for column, values in self.where.items() for value in several(values)]
        conditions: list[tuple[object, object]] = []
        for text in map(str, several(self.where)):
            parts = [part for part in text.split(";") if part.strip()]
            for part in parts if parts and all("=" in part for part in parts) else [text]:
                column, sign, value = part.partition("=")
                if not sign or not column.strip() or column.endswith(("!", "<", ">")):
                    raise InputError(f"`where` must be COLUMN=VALUE, such as split=test, not {quoted(part)}")
                conditions.append((column, value.strip()))
        return conditions


def several(values: Any) -> list[object]:
    """Return the values as a list. A string or a scalar becomes a list of one."""
    return list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
