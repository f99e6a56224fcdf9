"""The grid of a table: which values each axis takes. It is written in TOML."""

import math
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from vcexplore.base.errors import InputError, quoted
from vcexplore.base.types import MAX_POOL_SIZE, MAX_VC_DIM, SIDES, SMALLEST_LEVEL
from vcexplore.core.exact.epsilon import nearest_count

GRID_FORMAT = 1
MAX_AXIS_LENGTH = 100_001
MAX_CELLS = {"epsilon": 10**9, "surfaces": 10**7}
# One (pool size, share) of ε, and one (l, h) of the surfaces, is computed in memory at once.
MAX_SLAB_CELLS = 5 * 10**6

#: For each axis, in order, its values: whole numbers, exact decimals or names.
Axes = dict[str, tuple[Any, ...]]


class _Axis(NamedTuple):
    wanted: str
    allows: Callable[[Any], bool]
    kind: type


def _whole(least: int, most: int) -> _Axis:
    return _Axis(f"whole numbers from {least} to {most:,}", lambda x: least <= x <= most and x % 1 == 0, int)


_RATE = _Axis("numbers from 0 to 1", lambda x: 0 <= x <= 1, Decimal)
_LEVEL = _Axis("numbers from 1e-1000000 to below 1", lambda x: SMALLEST_LEVEL <= x < 1, Decimal)
_SECTIONS = {
    "epsilon": {
        "pool_size": _whole(2, MAX_POOL_SIZE),
        "train_share": _Axis("numbers between 0 and 1", lambda x: 0 < x < 1, Decimal),
        "mu": _RATE,
        "eta": _LEVEL,
        "side": _Axis('"two", "upper" or "lower"', lambda x: x in SIDES, str),
    },
    "surfaces": {
        "train_size": _whole(1, MAX_POOL_SIZE // 2),
        "vc_dim": _whole(0, MAX_VC_DIM),
        "train_error_rate": _RATE,
        "delta": _LEVEL,
    },
}


@dataclass(frozen=True)
class Grid:
    """A section that the grid leaves out is empty."""

    epsilon: Axes
    surfaces: Axes

    def to_toml(self) -> str:
        """The grid with every value written out, so that it never depends on the defaults."""
        lines = [f"format = {GRID_FORMAT}"]
        for section, axes in (("epsilon", self.epsilon), ("surfaces", self.surfaces)):
            lines += [f"[{section}]"] if axes else []
            for name, values in axes.items():
                written = (f'"{value}"' if isinstance(value, str) else str(value) for value in values)
                lines.append(f"{name} = [{', '.join(written)}]")
        return "\n".join(lines) + "\n"


def shipped(name: str) -> Path:
    """A file of the `tables` folder: inside the package once installed, beside it in a checkout."""
    here = Path(__file__).parents[1]
    return (here / "shipped" if (here / "shipped").is_dir() else here.parents[1] / "tables") / name


@cache
def default_grid() -> Grid:
    return parse_grid(shipped("default.toml").read_text(encoding="utf-8"), "the default grid")


def parse_grid(text: str, name: str) -> Grid:
    try:
        document = tomllib.loads(text.removeprefix("\ufeff"), parse_float=Decimal)
    except (ValueError, ArithmeticError) as error:
        raise InputError(f"{name} is not valid TOML: {error}") from None
    version = document.pop("format", GRID_FORMAT)
    if type(version) is int and version > GRID_FORMAT:
        raise InputError(f"{name} has grid format {version}, newer than {GRID_FORMAT}; upgrade vcexplore to read it")
    if not _is_number(version) or version != GRID_FORMAT:
        given = f'the text "{version[:40]}"' if isinstance(version, str) else quoted(version)
        raise InputError(f"{name}: format must be the number {GRID_FORMAT}, not {given}")
    if not document or not all(key in _SECTIONS and isinstance(document[key], dict) for key in document):
        found = ", ".join(document) or "nothing"
        raise InputError(f"{name} must have the section [epsilon], [surfaces] or both; found {found}")
    grid = Grid(*(_section(name, key, document[key]) if key in document else {} for key in _SECTIONS))
    if grid.epsilon:
        pool, shares = grid.epsilon["pool_size"][0], grid.epsilon["train_share"]
        for share in (shares[0], shares[-1]):
            if not 0 < nearest_count(share, pool) < pool:
                raise InputError(f"{name}: train_share {share} leaves one part of a pool of {pool} empty")
    return grid


def _section(name: str, section: str, given: dict[str, Any]) -> Axes:
    known = _SECTIONS[section]
    if unknown := sorted(given.keys() - known.keys()):
        raise InputError(f"{name}: [{section}] has no axis {unknown[0]}; its axes are {', '.join(known)}")
    axes = {
        key: _values(f"{name}: {key}", axis, given[key]) if key in given else getattr(default_grid(), section)[key]
        for key, axis in known.items()
    }
    lengths = [len(values) for values in axes.values()]
    for cells, most in ((math.prod(lengths), MAX_CELLS[section]), (math.prod(lengths[2:]), MAX_SLAB_CELLS)):
        if cells > most:
            raise InputError(f"{name}: [{section}] needs {cells:,} cells at once, over the limit of {most:,}")
    return axes


def _values(where: str, axis: _Axis, given: Any) -> tuple[Any, ...]:
    values = _expand(where, given) if isinstance(given, dict) else given if isinstance(given, list) else [given]
    if not 0 < len(values) <= MAX_AXIS_LENGTH:
        raise InputError(f"{where} must have from 1 to {MAX_AXIS_LENGTH:,} values")
    for value in values:
        if not (isinstance(value, str) if axis.kind is str else _is_number(value)) or not axis.allows(value):
            raise InputError(f"{where} must hold {axis.wanted}, not {quoted(value)}")
    return tuple(sorted(set(map(axis.kind, values)), key=SIDES.index if axis.kind is str else None))


def _is_number(value: Any) -> bool:
    return type(value) is int or (isinstance(value, Decimal) and value.is_finite())


def _expand(where: str, span: dict[str, Any]) -> list[Decimal]:
    if span.keys() != {"start", "stop", "step"} or not all(_is_number(x) and 0 <= x <= 1e9 for x in span.values()):
        raise InputError(f"{where} must be a list, or {{start = …, stop = …, step = …}} with numbers up to 1e9")
    start, stop, step = (Decimal(span[key]) for key in ("start", "stop", "step"))
    if not 0 <= stop - start < step * MAX_AXIS_LENGTH:
        raise InputError(f"{where} must rise from start to stop in at most {MAX_AXIS_LENGTH - 1:,} steps")
    return [start + step * count for count in range(int((stop - start) / step) + 1)]
