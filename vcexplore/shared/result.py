"""What every answer has in common."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Protocol, TypeVar

import numpy as np

from vcexplore.base.version import __version__
from vcexplore.params.exact import Exact
from vcexplore.params.numbers import echo

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

    from vcexplore.shared.parameters.figures import Scale, ShownAs

Source = Literal["table", "computed"]
Record = TypeVar("Record", covariant=True)

INEXACT_NOTE = (
    "A probability was so close to the allowed chance of failure that an exact comparison was too costly, so the "
    "safer, wider answer was taken."
)

#: Marks a field that serves the plots and reports, and is no part of the JSON.
INTERNAL = {"internal": True}
#: Marks a mapping whose items stand in the JSON beside the other fields.
SPREAD = {"spread": True}
#: The entry of a field's metadata that holds its key in the JSON, if that is not its name.
JSON_KEY = "json_key"


class _Outputs(Protocol):
    def as_statement(self, result: Any) -> str: ...
    def as_frame(self, result: Any) -> "DataFrame": ...
    def as_latex(self, result: Any) -> str: ...
    def as_figure(self, result: Any, **shape: object) -> "Figure": ...
    def as_html(self, result: Any) -> str: ...
    def as_text(self, result: Any) -> str: ...


@dataclass(frozen=True, kw_only=True)
class Result:
    """The base of every result. It is frozen, prints as its command does, and shows as a table in a notebook."""

    #: The output format that the command prints unless another is asked for; None for words.
    PRINTED_AS: ClassVar[str | None] = None

    #: Remarks on how the input was taken. The commands print them on standard error.
    notes: tuple[str, ...] = ()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        # `dataclass` gives every class a `__repr__` that lists its fields, unless the class itself has one.
        if "__repr__" not in vars(cls):
            cls.__repr__ = Result.__repr__  # type: ignore[method-assign]

    def __repr__(self) -> str:
        """Return the answer in words, as the command prints it, followed by any notes."""
        return self._outputs().as_text(self)

    @property
    def shortfall(self) -> str | None:
        """Why a check did not pass, or None. The command prints its answer, then this, and exits with 1."""
        return None

    @property
    def unmet(self) -> str | None:
        """Which requirements are not shown, or None. The command prints its answer, then this, and exits with 3."""
        return None

    def to_dict(self) -> dict[str, Any]:
        """Return what `--json` prints."""
        content: dict[str, Any] = plain(self)
        content["version"] = __version__
        content["notes"] = content.pop("notes")
        return content

    @staticmethod
    def _outputs() -> "_Outputs":
        """Return the module that writes results. Users expect its outputs here, so this import defies the layers."""
        from vcexplore.report.writers import notebook

        return notebook

    @property
    def statement(self) -> str:
        """The answer in whole sentences, with what it assumes, as the command prints it below its tables."""
        return self._outputs().as_statement(self)

    def to_frame(self) -> "DataFrame":
        """Return the rows that `--csv` prints, as a pandas data frame."""
        return self._outputs().as_frame(self)

    def to_latex(self) -> str:
        """Return the tables that `--latex` prints."""
        return self._outputs().as_latex(self)

    def plot(self, *, show_as: "ShownAs | None" = None, scale_y: "Scale | None" = None) -> "Figure":
        """Return the figure that `--plot` saves, as a matplotlib Figure. It needs the extra 'plot'.

        Parameters
        ----------
        show_as : "limit", "margin" or "ratio"
            For `compare`: each limit, its margin above the training error, or that margin over the tightest.
        scale_y : "linear" or "log"
            The vertical axis, or a heat map's colours.
        """
        return self._outputs().as_figure(self, show_as=show_as, scale_y=scale_y)

    def _repr_html_(self) -> str:
        return self._outputs().as_html(self)


#: By the command that gave each. A command has one result, and a pane may have several.
Results = Mapping[str, Result]


class Records(tuple[Record, ...]):
    """A tuple of a result's rows, such as its `classes`, that can also be had as a data frame."""

    __slots__ = ()

    def to_frame(self) -> "DataFrame":
        """Return a pandas data frame with a row for each item. An interval becomes the columns `…_low` and `…_high`."""
        from pandas import DataFrame

        return DataFrame([split_intervals(row) for row in plain(self)])


def split_intervals(row: Mapping[str, Any]) -> dict[str, Any]:
    """Return a row of JSON with each pair of ends under two keys, such as `recall_low` and `recall_high`."""
    flat: dict[str, Any] = {}
    for name, value in row.items():
        flat |= {f"{name}_low": value[0], f"{name}_high": value[1]} if isinstance(value, list) else {name: value}
    return flat


def plain(value: Any) -> Any:
    """Convert a value to JSON's own types."""
    if value is None or type(value) in (str, float, int, bool):
        return value
    if isinstance(value, str):
        return str(value)
    if is_dataclass(value):
        keys, spread = _json_fields(value.__class__)
        content = {key: plain(getattr(value, name)) for name, key in keys.items()}
        for field_name in spread:
            content |= {name: item for name, item in content.pop(field_name).items() if name not in content}
        return content
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [plain(item) for item in value]
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return echo(value) if isinstance(value, Exact) else value


@cache
def _json_fields(kind: Any) -> tuple[dict[str, str], list[str]]:
    """Return the key of each field that JSON shows, by the field's name, and the names of those that are spread."""
    shown = [field for field in fields(kind) if field.metadata != INTERNAL]
    keys = {field.name: field.metadata.get(JSON_KEY, field.name) for field in shown}
    return keys, [field.name for field in shown if field.metadata == SPREAD]


def log10(natural_log: float) -> float:
    """Convert a natural logarithm to base 10. Adding 0.0 turns a negative zero into a plain one."""
    return natural_log / math.log(10) + 0.0
