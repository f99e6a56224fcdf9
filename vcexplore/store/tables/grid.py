"""The grid of a table: which values each axis takes. It is written in TOML."""

import math
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from vcexplore.base.errors import InputError, quoted
from vcexplore.base.types import MAX_POOL_SIZE, MAX_VC_DIM, SIDES, SMALLEST_LEVEL
from vcexplore.core.exact.epsilon import nearest_count

#: Format 2 adds `train_size` to [epsilon].
GRID_FORMAT = 2
MAX_AXIS_LENGTH = 100_001
MAX_CELLS = {"epsilon": 10**9, "surfaces": 10**7}
# One (size, share) of ε, and one (l, h) of the surfaces, is computed in memory at once.
MAX_SLAB_CELLS = 5 * 10**6

#: For each axis, in order, its values: whole numbers, exact decimals or names.
Axes = dict[str, tuple[Any, ...]]


class _Axis(NamedTuple):
    """What an axis may hold: in words for messages, as a test, and as the type to store."""

    wanted: str
    allows: Callable[[Any], bool]
    kind: type


def _whole_number_axis(least: int, most: int) -> _Axis:
    return _Axis(f"whole numbers from {least} to {most:,}", lambda x: least <= x <= most and x % 1 == 0, int)


_RATE = _Axis("numbers from 0 to 1", lambda x: 0 <= x <= 1, Decimal)
_LEVEL = _Axis("numbers from 1e-1000000 to below 1", lambda x: SMALLEST_LEVEL <= x < 1, Decimal)
_SECTIONS = {
    "epsilon": {
        # A grid has one of these two.
        "pool_size": _whole_number_axis(2, MAX_POOL_SIZE),
        "train_size": _whole_number_axis(1, MAX_POOL_SIZE - 1),
        "train_share": _Axis("numbers between 0 and 1", lambda x: 0 < x < 1, Decimal),
        "mu": _RATE,
        "eta": _LEVEL,
        "side": _Axis('"two", "upper" or "lower"', lambda x: x in SIDES, str),
    },
    "surfaces": {
        "train_size": _whole_number_axis(1, MAX_POOL_SIZE // 2),
        "vc_dim": _whole_number_axis(0, MAX_VC_DIM),
        "train_error_rate": _RATE,
        "delta": _LEVEL,
    },
}


@dataclass(frozen=True)
class Grid:
    """The axes of a table's two sections. A section that the grid leaves out is empty."""

    epsilon: Axes
    surfaces: Axes

    @property
    def size_axis(self) -> str:
        """The name of the first axis of ε: "pool_size" or "train_size"."""
        return "train_size" if "train_size" in self.epsilon else "pool_size"

    @property
    def cells(self) -> int:
        """The number of combinations of the axes' values, over both sections."""
        return sum(math.prod(map(len, axes.values())) for axes in (self.epsilon, self.surfaces) if axes)

    def to_toml(self) -> str:
        """Return the grid as TOML in the oldest format that holds it, with no axis left to the defaults."""
        lines = [f"format = {2 if self.size_axis == 'train_size' else 1}"]
        for section, axes in (("epsilon", self.epsilon), ("surfaces", self.surfaces)):
            lines += [f"[{section}]"] if axes else []
            for name, values in axes.items():
                written = (f'"{value}"' if isinstance(value, str) else str(value) for value in values)
                lines.append(f"{name} = [{', '.join(written)}]")
        return "\n".join(lines) + "\n"


def split_sizes(size_axis: str, size: int, train_share: Decimal) -> tuple[int, int]:
    """Return the pool size m and the training size l of a cell of ε. The one not given is rounded, with ties up.

    >>> split_sizes("pool_size", 25, Decimal("0.5")), split_sizes("train_size", 100, Decimal("0.3"))
    ((25, 13), (333, 100))
    """
    if size_axis == "pool_size":
        return size, nearest_count(train_share, size)
    return nearest_count(1 / Fraction(train_share), size), size


def shipped(name: str) -> Path:
    """Return the path of a file in the `tables` folder: inside the package once installed, beside it in a checkout."""
    here = Path(__file__).parents[1]
    return (here / "shipped" if (here / "shipped").is_dir() else here.parents[1] / "tables") / name


@cache
def default_grid() -> Grid:
    """Return the grid of the shipped table."""
    return parse_grid(shipped("default.toml").read_text(encoding="utf-8"), "the default grid")


def parse_grid(text: str, name: str) -> Grid:
    """Return the grid in a TOML text, or raise an `InputError` that begins with `name`."""
    try:
        document = tomllib.loads(text.removeprefix("\ufeff"), parse_float=Decimal)
    except (ValueError, ArithmeticError) as error:
        raise InputError(f"{name} is not valid TOML: {error}") from None
    version = document.pop("format", GRID_FORMAT)
    if type(version) is int and version > GRID_FORMAT:
        raise InputError(f"{name} has grid format {version}, newer than {GRID_FORMAT}; upgrade vcexplore to read it")
    if not _is_number(version) or version not in (1, GRID_FORMAT):
        given = f'the text "{version[:40]}"' if isinstance(version, str) else quoted(version)
        raise InputError(f"{name}: format must be the number 1 or {GRID_FORMAT}, not {given}")
    if not document or not all(key in _SECTIONS and isinstance(document[key], dict) for key in document):
        found = ", ".join(document) or "nothing"
        raise InputError(f"{name} must have the section [epsilon], [surfaces] or both; found {found}")
    grid = Grid(*(_parse_section(name, key, document[key]) if key in document else {} for key in _SECTIONS))
    if grid.epsilon:
        _check_splits(name, grid)
    return grid


def _check_splits(name: str, grid: Grid) -> None:
    """Raise an `InputError` unless every cell of ε has training points, test points and a pool within the limit."""
    sizes, shares = grid.epsilon[grid.size_axis], grid.epsilon["train_share"]
    if grid.size_axis == "train_size" and shares[0] < Fraction(sizes[-1], MAX_POOL_SIZE):
        raise InputError(
            f"{name}: [epsilon] train_share {shares[0]} needs a pool of over {MAX_POOL_SIZE:,} "
            f"for {sizes[-1]:,} training points"
        )
    for share in (shares[0], shares[-1]):
        pool, train = split_sizes(grid.size_axis, sizes[0], share)
        if not 0 < train < pool:
            raise InputError(f"{name}: [epsilon] train_share {share} leaves one part of a pool of {pool} empty")


def _parse_section(name: str, section: str, given: dict[str, Any]) -> Axes:
    """Return a section's checked axes, with the default grid's values for those that it leaves out."""
    known = dict(_SECTIONS[section])
    if unknown := sorted(given.keys() - known.keys()):
        raise InputError(f"{name}: [{section}] has no axis {unknown[0]}; its axes are {', '.join(known)}")
    if section == "epsilon":
        if given.keys() >= {"pool_size", "train_size"}:
            raise InputError(f"{name}: [epsilon] takes pool_size or train_size, but not both")
        del known["pool_size" if "train_size" in given else "train_size"]
    axes = {
        key: _parse_axis(f"{name}: [{section}] {key}", axis, given[key])
        if key in given
        else getattr(default_grid(), section)[key]
        for key, axis in known.items()
    }
    lengths = [len(values) for values in axes.values()]
    for cells, most in ((math.prod(lengths), MAX_CELLS[section]), (math.prod(lengths[2:]), MAX_SLAB_CELLS)):
        if cells > most:
            raise InputError(f"{name}: [{section}] needs {cells:,} cells at once, over the limit of {most:,}")
    return axes


def _parse_axis(where: str, axis: _Axis, given: Any) -> tuple[Any, ...]:
    """Return the sorted, distinct values of an axis that is given as a list, a range or one value."""
    values = _expand_range(where, given) if isinstance(given, dict) else given if isinstance(given, list) else [given]
    if not 0 < len(values) <= MAX_AXIS_LENGTH:
        raise InputError(f"{where} must have from 1 to {MAX_AXIS_LENGTH:,} values")
    for value in values:
        if not (isinstance(value, str) if axis.kind is str else _is_number(value)) or not axis.allows(value):
            raise InputError(f"{where} must hold {axis.wanted}, not {quoted(value)}")
    return tuple(sorted(set(map(axis.kind, values)), key=SIDES.index if axis.kind is str else None))


def _is_number(value: Any) -> bool:
    return type(value) is int or (isinstance(value, Decimal) and value.is_finite())


def _expand_range(where: str, span: dict[str, Any]) -> list[Decimal]:
    """Return the values from start to stop, both included, in exact decimal steps."""
    if span.keys() != {"start", "stop", "step"} or not all(_is_number(x) and 0 <= x <= 1e9 for x in span.values()):
        raise InputError(f"{where} must be a list, or {{start = …, stop = …, step = …}} with numbers up to 1e9")
    start, stop, step = (Decimal(span[key]) for key in ("start", "stop", "step"))
    if not 0 <= stop - start < step * MAX_AXIS_LENGTH:
        raise InputError(f"{where} must rise from start to stop in at most {MAX_AXIS_LENGTH - 1:,} steps")
    return [start + step * count for count in range(int((stop - start) / step) + 1)]
