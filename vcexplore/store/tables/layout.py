"""The names and shapes in a table file; docs/tables/tables.md describes them."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from vcexplore.store.tables.grid import Axes, Grid

FORMAT_NAME = "vcexplore-table"
#: Format 3 lets ε run over training sizes. A table that does not is still written in format 2.
FORMAT_VERSION = 3
#: Ends the name of the variable that spells out an axis whose values floats only come near.
EXACT_SUFFIX = "_exact"


class Variable(NamedTuple):
    """The declaration of an array in a table file."""

    #: The section of the grid that it runs over.
    section: str
    dtype: str
    meaning: str


VARIABLES = {
    "epsilon": Variable("epsilon", "<f8", "smallest value of the deviation D with Pr{D > epsilon} <= eta"),
    "numerator": Variable("epsilon", "<i8", "epsilon times l*n, with l = round(train_share*pool_size)"),
    "exact": Variable("epsilon", "u1", "0 where a tie was too costly to settle and epsilon is the larger"),
    "limit": Variable("surfaces", "<f8", "upper limit at confidence 1 - delta; NaN where it does not apply"),
}


class Layout(NamedTuple):
    """What the file of one grid holds."""

    version: int
    #: The values of each axis, by its name in the file.
    axes: Axes
    #: The names of each variable's axes.
    variables: dict[str, tuple[str, ...]]
    #: Each variable's attribute `long_name`.
    meanings: dict[str, str]


def layout_of(grid: Grid, bounds: tuple[str, ...]) -> Layout:
    """Return the axes and the variables of the file for a grid, whose limits are those of `bounds`."""
    epsilon, surfaces = grid.epsilon, grid.surfaces and grid.surfaces | {"bound": bounds}
    meanings = {name: variable.meaning for name, variable in VARIABLES.items()}
    by_train_size = grid.size_axis == "train_size"
    if by_train_size:
        meanings["numerator"] = "epsilon times l*n, with l + n = round(l/train_share)"
        # One name cannot stand for two different axes.
        if surfaces and surfaces["train_size"] != epsilon["train_size"]:
            epsilon = {f"epsilon_{axis}" if axis == "train_size" else axis: values for axis, values in epsilon.items()}
    sections = {"epsilon": tuple(epsilon), "surfaces": tuple(surfaces)}
    variables = {name: sections[each.section] for name, each in VARIABLES.items() if sections[each.section]}
    return Layout(3 if by_train_size else 2, epsilon | surfaces, variables, meanings)


def stored_axes(axes: Mapping[str, tuple[Any, ...]], version: int = FORMAT_VERSION) -> dict[str, np.ndarray]:
    """Return the arrays that hold the axes in a file of that format, by name.

    Text is a row of letters for each value. Where no float equals a value, such as 1e-500, the axis has the nearest
    floats and is spelled out beside them. Format 1 had that text in the axis itself.
    """
    arrays = {}
    for name, values in axes.items():
        if isinstance(values[0], str):
            arrays[name] = _as_letters(values)
        elif isinstance(values[0], int):
            arrays[name] = np.array(values, dtype="<i8")
        else:
            arrays[name] = np.array(values, dtype="<f8")
            if any(Decimal(repr(float(value))) != value for value in values):
                arrays[name if version == 1 else name + EXACT_SUFFIX] = _as_letters(values)
    return arrays


def _as_letters(values: tuple[Any, ...]) -> np.ndarray:
    return np.array([str(value).encode() for value in values]).view("S1").reshape(len(values), -1)
