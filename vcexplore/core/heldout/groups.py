"""Rows that come in groups, such as those of one patient. The groups are independent, and their rows need not be."""

import numpy as np
from numpy.typing import NDArray

from vcexplore.base.types import Floats, Ints


def group_means(values: NDArray[np.number | np.bool_], groups: Ints) -> Floats:
    """Return the mean of each group that has rows, in the order of their numbers."""
    if values.dtype.kind == "f":
        # The last digit of a sum depends on the order of its terms, and no answer may depend on that of the rows.
        order = np.argsort(values)
        values, groups = values[order], groups[order]
    sizes = np.bincount(groups)
    means: Floats = np.bincount(groups, weights=values)[sizes > 0] / sizes[sizes > 0]
    return means
