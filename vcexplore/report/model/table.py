"""A result as complete tables of values, which say how they may be rounded. A summary's listings hold only text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from vcexplore.report.model.numerals import Direction


class Number(NamedTuple):
    """A value that may be rounded, but only in `direction`."""

    value: float | Decimal
    direction: Direction = "nearest"
    #: With "%", the value is a share of 1.
    unit: Literal["", "%", "×"] = ""
    #: The least number of significant digits.
    digits: int = 3
    bold: bool = False
    #: It is a limit that says nothing.
    vacuous: bool = False


class Span(NamedTuple):
    """A cell that holds an interval, shown as "low to high"."""

    low: "Cell"
    high: "Cell"


#: Text is escaped, a bare number is written in full, and None is a dash.
Cell = Number | Span | str | int | float | Decimal | None


class Row(NamedTuple):
    cells: tuple[Cell, ...]
    best: bool = False
    #: A footnote to the first cell.
    remark: str = ""
    #: The bound or method that the first cell names, whose sources are cited there.
    cited: str = ""


@dataclass(frozen=True)
class ValueTable:
    """A captioned table of unformatted values, for export."""

    #: It must stand on its own: the setting, and what the numbers hold for.
    caption: str
    #: The first tells the rows apart, and is repeated when a wide table is split.
    columns: tuple[str, ...]
    rows: tuple[Row, ...]
    #: The bounds and methods that it rests on. The caption cites those that no row does.
    cited: tuple[str, ...] = ()
    #: Each row is another quantity, so the numbers of a column do not share their decimals.
    mixed: bool = False
    #: Every column holds the same quantity, so all the numbers share their decimals.
    uniform: bool = False


def rounded(value: float | None, direction: Direction = "nearest", digits: int = 3) -> Number | None:
    """Return a cell that is rounded to `digits` significant digits, or None for a missing value."""
    return None if value is None else Number(value, direction, digits=digits)


def share(rate: float | None, direction: Direction = "nearest", bold: bool = False) -> Number | None:
    """Return a cell that shows a rate as a percentage, or None for a missing value."""
    return None if rate is None else Number(rate, direction, "%", bold=bold)


def limit(rate: float | None, direction: Direction = "up", bold: bool = False) -> Number | None:
    """Return a cell for an upper limit on an error rate, or with "down" a lower one, marked if it is vacuous."""
    if rate is None:
        return None
    return Number(rate, direction, "%", bold=bold, vacuous=rate <= 0 if direction == "down" else rate >= 1)


def times(ratio: float | None) -> Number | None:
    """Return a cell that shows a ratio, such as 2.5×, or None for a missing value."""
    return None if ratio is None else Number(ratio, unit="×")


def outwards(low: float | None, high: float | None, unit: Literal["", "%"] = "") -> Span | None:
    """Return a cell for an interval whose ends are rounded outwards, or None if an end is missing."""
    return None if low is None or high is None else Span(Number(low, "down", unit), Number(high, "up", unit))


def exact(value: float | str | None) -> Cell:
    """Return an unrounded cell for an input that a result echoes, as a float or as text."""
    return Decimal(value) if isinstance(value, str) and "/" not in value else value


def quantities(caption: str, *named: tuple[str, Cell], cited: tuple[str, ...] = ()) -> ValueTable:
    """Return a table of (name, value) pairs, with the first emphasised as the answer."""
    rows = tuple(Row(pair, best=not index) for index, pair in enumerate(named))
    return ValueTable(caption, ("quantity", "value"), rows, cited=cited, mixed=True)


def of_records(caption: str, records: Sequence[Mapping[str, Any]]) -> list[ValueTable]:
    """Return unrounded tables of CSV records: one of the fields that vary, and one of those that do not."""
    names = list(dict.fromkeys(name for record in records for name in record))
    varying = [name for name in names if any(record.get(name) != records[0].get(name) for record in records)]
    shared = [name for name in names if name not in varying and records[0].get(name) is not None]
    tables = []
    if varying:
        rows = tuple(Row(tuple(_to_cell(record.get(name)) for name in varying)) for record in records)
        tables.append(ValueTable(caption, tuple(name.replace("_", " ") for name in varying), rows))
    if shared:
        rows = tuple(Row((name.replace("_", " "), _to_cell(records[0][name]))) for name in shared)
        tables.append(
            ValueTable("The same in every row." if varying else caption, ("quantity", "value"), rows, mixed=True)
        )
    return tables


def _to_cell(value: Any) -> Cell:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value if value is None or isinstance(value, int | float) else str(value)
