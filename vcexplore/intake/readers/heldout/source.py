"""Where the held-out cases are, and how they are to be read. Importing this loads no reader."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from vcexplore.base.errors import InputError, quoted
from vcexplore.params.pairs import several, split_pairs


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
        if (pairs := split_pairs(self.where, ";")) is None:
            wrong = next(text for text in several(self.where) if split_pairs(text, ";") is None)
            raise InputError(f"`where` must be COLUMN=VALUE, such as split=test, not {quoted(wrong)}")
        return pairs
