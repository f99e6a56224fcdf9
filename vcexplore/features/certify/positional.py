"""Let `certify` and `versus` be called with (y_true, y_pred), as scikit-learn's metrics are."""

from collections.abc import Mapping

import numpy as np

from vcexplore.features.certify.file_parameters import HELD_OUT_FILE, LABEL_FILE, PREDICTION
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.parameters.data import LABEL


def move_labels(given: Arguments) -> Arguments:
    """Return the arguments with the first as `label`, if it holds the labels of `prediction` and is no table."""
    values = given.changed([HELD_OUT_FILE, PREDICTION, LABEL, LABEL_FILE])
    first = values.get(HELD_OUT_FILE.name)
    if values.keys() != {HELD_OUT_FILE.name, PREDICTION.name} or not _is_one_column(first):
        return given
    return given.with_value(LABEL, first).with_value(HELD_OUT_FILE, None)


def _is_one_column(values: object) -> bool:
    """Return whether the values are a list, an array, a series or a tensor with one plain value for each case."""
    if isinstance(values, list | tuple):
        return not values or (not isinstance(values[0], Mapping) and np.ndim(values[0]) == 0)
    if getattr(getattr(values, "dtype", None), "names", None):
        return False
    shape = tuple(getattr(values, "shape", ()))
    return len(shape) > 0 and shape[1:] in ((), (1,))
