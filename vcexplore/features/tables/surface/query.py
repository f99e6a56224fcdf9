"""Answer `surface`: a two-dimensional slice of a table."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from vcexplore.base.errors import InputError
from vcexplore.base.types import Side
from vcexplore.core.bounds import BOUNDS, Bound
from vcexplore.features.tables.surface.command import ACROSS, AXIS_PARAMETERS, OVER, SHOW, SURFACE, UPWARDS
from vcexplore.intake.text import PathLike
from vcexplore.params.domains import Choice, refusal
from vcexplore.params.numbers import Number, as_exact
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.inputs.table import chosen_table
from vcexplore.shared.parameters.common import TABLES
from vcexplore.shared.result import Result, Source, plain
from vcexplore.store.tables.layout import EPSILON_AXES, SURFACE_AXES
from vcexplore.store.tables.table import TableFile

#: For ε and for the bounds: the axes, and the two that are drawn unless others are chosen.
AXES = {"epsilon": EPSILON_AXES, "limit": SURFACE_AXES[:-1]}
DEFAULT_PLANE = {"epsilon": ("mu", "pool_size"), "limit": ("train_size", "vc_dim")}
#: An axis that is not drawn is held at this value, or at the nearest that the table has.
USUAL = {
    "pool_size": 1000,
    "train_share": 0.5,
    "mu": 0.1,
    "eta": 0.05,
    "train_size": 1000,
    "vc_dim": 10,
    "train_error_rate": 0.05,
    "delta": 0.05,
}
_HOLDS_FOR = "any learner of VC dimension at most h"


@dataclass(frozen=True, kw_only=True)
class SurfaceQuestion:
    """The checked arguments of `surface`."""

    table: TableFile
    show: str
    over: str | None
    #: The axes that are drawn.
    x: str
    y: str
    #: For each other axis, the index at which it is held.
    positions: dict[str, int]

    @classmethod
    def read(cls, given: Arguments) -> "SurfaceQuestion":
        table = chosen_table(given.read_optional(TABLES))
        show = given.read(SHOW.within(Choice(surfaces_in(table))))
        variable = variable_of(show)
        if given.has(OVER) and variable == "epsilon":
            raise InputError("`over` divides one bound by another, so `show` must be a bound, not epsilon")
        over = given.read_optional(OVER.within(Choice([name for name in surfaces_in(table) if name != "epsilon"])))
        x, y = plane_of(variable, given.read_optional(ACROSS), given.read_optional(UPWARDS))
        values = {axis.name: given.unchecked(axis) for axis in AXIS_PARAMETERS}
        held = [axis for axis in AXES[variable] if axis not in (x, y)]
        for name, value in values.items():
            if value is not None and name not in held:
                raise InputError(f"`{name}` is not one of the axes held fixed here, which are {', '.join(held)}")
        positions = {axis: _find_position(table, axis, values[axis]) for axis in held}
        return cls(table=table, show=show, over=over, x=x, y=y, positions=positions)


@dataclass(frozen=True, kw_only=True)
class SurfaceResult(Result):
    """What `surface` returns."""

    #: "epsilon", or a bound's id.
    show: str
    #: The bound whose limit divides each value.
    over: str | None
    x: str
    y: str
    x_values: tuple[Any, ...]
    y_values: tuple[Any, ...]
    #: The value of each other axis.
    fixed: dict[str, Any]
    #: values[y][x]; None where a bound does not apply.
    values: tuple[tuple[float | None, ...], ...]
    #: For each bound that is shown: `target`, `holds_for`, `origin`, `reviewed` and `caveat`, as in `compare`.
    bounds: dict[str, dict[str, Any]]
    source: Source = "table"

    def cell(self, column: int, row: int) -> dict[str, Any]:
        """The value of every axis at one cell."""
        return self.fixed | {self.x: self.x_values[column], self.y: self.y_values[row]}


def variable_of(show: str) -> str:
    """Return the name of the table's variable that holds what is to be shown."""
    return "epsilon" if show == "epsilon" else "limit"


def surfaces_in(table: TableFile) -> list[str]:
    """Return what a table can show: "epsilon", and the id of each bound that it holds in its current form."""
    bounds = [name for name in BOUNDS if table.is_current(name)]
    return ["epsilon", *bounds] if "epsilon" in table.variables else bounds


@SURFACE.documents
def surface(
    *,
    show: str = SHOW.default,
    over: str | None = None,
    x: str | None = None,
    y: str | None = None,
    pool_size: Number | None = None,
    train_share: Number | None = None,
    mu: Number | None = None,
    eta: Number | None = None,
    side: Side | None = None,
    train_size: Number | None = None,
    vc_dim: Number | None = None,
    train_error_rate: Number | None = None,
    delta: Number | None = None,
    confidence: Number | None = None,
    tables: PathLike | None = None,
) -> SurfaceResult:
    """ε, a bound's limit, or the ratio of two bounds' limits, over two axes of a table.

    The other axes are held at the values given, which must be on the table's grid.

    Returns
    -------
    SurfaceResult
        `values[y][x]` runs over `y_values` and `x_values`, and `fixed` has the other axes.

    References
    ----------
    Bottou, Cortes, Vapnik (1994), On the Effective VC Dimension, eq. 3, defines ε.

    Examples
    --------
    >>> result = surface(show="vc-original", over="hti-quantile")
    >>> result.cell(3, 4), round(result.values[4][3], 2)
    ({'train_error_rate': 0.05, 'delta': 0.05, 'train_size': 1000, 'vc_dim': 10}, 4.43)
    """
    return read_surface(SurfaceQuestion.read(Arguments(locals())))


def read_surface(question: SurfaceQuestion) -> SurfaceResult:
    """Return the slice of the table that the question asks for."""
    table, shown, over, positions = question.table, question.show, question.over, question.positions
    across, upwards, variable = question.x, question.y, variable_of(shown)
    where = tuple(positions.get(axis, slice(None)) for axis in AXES[variable])

    def plane(name: str) -> np.ndarray:
        cells = table.read(variable, where if name == "epsilon" else (*where, table.position("bound", name)))
        return cells.T if AXES[variable].index(across) < AXES[variable].index(upwards) else cells

    with np.errstate(divide="ignore", invalid="ignore"):
        cells = plane(shown) if over is None else plane(shown) / plane(over)
    mixed = over is not None and BOUNDS[shown].target != BOUNDS[over].target
    return SurfaceResult(
        show=shown,
        over=over,
        x=across,
        y=upwards,
        x_values=tuple(plain(table.axes[across])),
        y_values=tuple(plain(table.axes[upwards])),
        fixed={axis: plain(table.axes[axis][index]) for axis, index in positions.items()},
        values=tuple(tuple(value if math.isfinite(value) else None for value in row) for row in cells.tolist()),
        bounds={name: _provenance(BOUNDS[name]) for name in (shown, over) if name in BOUNDS},
        notes=("One of these bounds limits the test error and the other the true risk.",) if mixed else (),
    )


def _provenance(bound: Bound) -> dict[str, Any]:
    return {
        "target": bound.target,
        "holds_for": _HOLDS_FOR,
        "origin": bound.origin,
        "reviewed": bound.reviewed,
        "caveat": bound.cautions,
    }


def plane_of(variable: str, x: str | None, y: str | None) -> tuple[str, str]:
    """Return the two axes to draw, with the usual one for each that is not given."""
    across, upwards = (
        None if given is None else Choice(AXES[variable]).check(name, str(given).replace("-", "_"))
        for name, given in (("x", x), ("y", y))
    )
    if across is not None and across == upwards:
        raise InputError(f"`y` must differ from `x`, but both are {across}")
    across = across or next(axis for axis in DEFAULT_PLANE[variable] if axis != upwards)
    return across, upwards or next(axis for axis in reversed(DEFAULT_PLANE[variable]) if axis != across)


def usual_position(table: TableFile, axis: str) -> int:
    """Return the index on an axis of the value nearest to the usual one."""
    if axis not in USUAL:
        return 0
    return int(np.argmin([abs(float(value) - USUAL[axis]) for value in table.axes[axis]]))


def _find_position(table: TableFile, axis: str, value: object) -> int:
    """Return the index of a value on an axis, or raise an `InputError` that lists the axis's values."""
    if value is None:
        return usual_position(table, axis)
    position = table.position(axis, value if axis == "side" else as_exact(value))
    if position is None:
        values = [str(value) for value in plain(table.axes[axis])]
        listed = values if len(values) <= 16 else [*values[:3], "…", values[-1]]
        raise refusal(axis, value, f"on the table's grid ({', '.join(listed)})")
    return position
