"""Answer `surface`: a two-dimensional slice of a table."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from vcexplore.base.errors import InputError
from vcexplore.base.paths import PathLike
from vcexplore.base.types import Side
from vcexplore.core.bounds import BOUNDS, Bound
from vcexplore.features.tables.surface.command import AXIS_PARAMETERS, COLUMNS, OVER, ROWS, SHOW, SURFACE
from vcexplore.params.domains import Choice, refusal
from vcexplore.params.numbers import Number, as_exact
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.inputs.table import open_chosen_table
from vcexplore.shared.parameters.common import TABLES
from vcexplore.shared.result import Result, Source, plain
from vcexplore.store.tables.table import TableFile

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
    indices: dict[str, int]

    @classmethod
    def read(cls, given: Arguments) -> "SurfaceQuestion":
        table = open_chosen_table(given.read_optional(TABLES))
        show = given.read(SHOW.within(Choice(surfaces_in(table))))
        variable = variable_of(show)
        if given.has(OVER) and variable == "epsilon":
            raise InputError("`over` divides one bound by another, so `show` must be a bound, not epsilon")
        over = given.read_optional(OVER.within(Choice([name for name in surfaces_in(table) if name != "epsilon"])))
        x, y = plane_of(table, variable, given.read_optional(COLUMNS), given.read_optional(ROWS))
        values = {axis.name: given.unchecked(axis) for axis in AXIS_PARAMETERS}
        held = [axis for axis in table.axes_of(variable) if axis not in (x, y)]
        for name, value in values.items():
            if value is not None and name not in held:
                raise InputError(f"`{name}` is not one of the axes held fixed here, which are {', '.join(held)}")
        indices = {axis: _find_index(table, variable, axis, values[axis]) for axis in held}
        return cls(table=table, show=show, over=over, x=x, y=y, indices=indices)


@dataclass(frozen=True, kw_only=True)
class SurfaceResult(Result):
    """What `surface` returns."""

    #: What the values are: "epsilon", or the id of a bound.
    show: str
    #: The bound whose limit divides each value.
    over: str | None
    x: str
    y: str
    x_values: tuple[Any, ...]
    y_values: tuple[Any, ...]
    #: The value of each other axis.
    fixed: dict[str, Any]
    #: The values, indexed as values[y][x]. One is None where a bound does not apply.
    values: tuple[tuple[float | None, ...], ...]
    #: For each bound that is shown: `target`, `holds_for`, `origin`, `reviewed` and `caveat`, as in `compare`.
    bounds: dict[str, dict[str, Any]]
    source: Source = "table"

    def cell(self, column: int, row: int) -> dict[str, Any]:
        """Return the value of every axis at one cell."""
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
    table, shown, over, indices = question.table, question.show, question.over, question.indices
    across, down, variable = question.x, question.y, variable_of(shown)
    axes = table.axes_of(variable)
    where = tuple(indices.get(axis, slice(None)) for axis in axes)

    def plane(name: str) -> np.ndarray:
        cells = table.read(variable, where if name == "epsilon" else (*where, table.axes["bound"].index(name)))
        return cells.T if list(axes).index(across) < list(axes).index(down) else cells

    with np.errstate(divide="ignore", invalid="ignore"):
        cells = plane(shown) if over is None else plane(shown) / plane(over)
    mixed = over is not None and BOUNDS[shown].target != BOUNDS[over].target
    return SurfaceResult(
        show=shown,
        over=over,
        x=across,
        y=down,
        x_values=tuple(plain(axes[across])),
        y_values=tuple(plain(axes[down])),
        fixed={axis: plain(axes[axis][index]) for axis, index in indices.items()},
        values=tuple(tuple(value if math.isfinite(value) else None for value in row) for row in cells.tolist()),
        bounds={name: _provenance(BOUNDS[name]) for name in (shown, over) if name in BOUNDS},
        notes=("One of these bounds limits the test error and the other the true risk.",) if mixed else (),
    )


def _provenance(bound: Bound) -> dict[str, Any]:
    """Return what a result says of a bound: its target, scope, origin and caveat."""
    return {
        "target": bound.target,
        "holds_for": _HOLDS_FOR,
        "origin": bound.origin,
        "reviewed": bound.reviewed,
        "caveat": bound.cautions,
    }


def plane_of(table: TableFile, variable: str, x: str | None, y: str | None) -> tuple[str, str]:
    """Return the axes of the columns and of the rows, with the usual one for each that is not given."""
    across, down = (
        None if given is None else Choice(tuple(table.axes_of(variable))).check(name, str(given).replace("-", "_"))
        for name, given in (("x", x), ("y", y))
    )
    if across is not None and across == down:
        raise InputError(f"`y` must differ from `x`, but both are {across}")
    usual = ("mu", table.grid.size_axis) if variable == "epsilon" else ("train_size", "vc_dim")
    across = across or next(axis for axis in usual if axis != down)
    return across, down or next(axis for axis in reversed(usual) if axis != across)


def usual_index(table: TableFile, variable: str, axis: str) -> int:
    """Return the index on an axis of the value nearest to the usual one."""
    if axis not in USUAL:
        return 0
    return int(np.argmin([abs(float(value) - USUAL[axis]) for value in table.axes_of(variable)[axis]]))


def _find_index(table: TableFile, variable: str, axis: str, value: object) -> int:
    """Return the index of a value on an axis, or raise an `InputError` that lists the axis's values."""
    if value is None:
        return usual_index(table, variable, axis)
    index = table.index_of(variable, axis, value if axis == "side" else as_exact(value))
    if index is None:
        values = [str(value) for value in plain(table.axes_of(variable)[axis])]
        listed = values if len(values) <= 16 else [*values[:3], "…", values[-1]]
        raise refusal(axis, value, f"on the table's grid ({', '.join(listed)})")
    return index
