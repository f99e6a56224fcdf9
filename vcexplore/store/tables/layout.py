"""The names and shapes in a table file; docs/tables/tables.md describes them."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

FORMAT_NAME = "vcexplore-table"
FORMAT_VERSION = 2
#: Ends the name of the variable that spells out an axis whose values floats only come near.
EXACT_SUFFIX = "_exact"

EPSILON_AXES = ("pool_size", "train_share", "mu", "eta", "side")
SURFACE_AXES = ("train_size", "vc_dim", "train_error_rate", "delta", "bound")


class Variable(NamedTuple):
    axes: tuple[str, ...]
    dtype: str
    meaning: str


VARIABLES = {
    "epsilon": Variable(EPSILON_AXES, "<f8", "smallest value of the deviation D with Pr{D > epsilon} <= eta"),
    "numerator": Variable(EPSILON_AXES, "<i8", "epsilon times l*n, with l = round(train_share*pool_size)"),
    "exact": Variable(EPSILON_AXES, "u1", "0 where a tie was too costly to settle and epsilon is the larger"),
    "limit": Variable(SURFACE_AXES, "<f8", "upper limit at confidence 1 - delta; NaN where it does not apply"),
}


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
