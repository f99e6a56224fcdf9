"""Data frames and arrays as tables."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from vcexplore.base.errors import InputError
from vcexplore.core.data.dataset import MAX_DATA_CELLS
from vcexplore.intake.table.columns import EXACT_WHOLES, Column, renumber_codes
from vcexplore.intake.table.table import Table


def is_frame(value: object) -> bool:
    """Return whether a value has named columns: a frame, an Arrow table, a dictionary or a structured array."""
    has_fields = isinstance(value, np.ndarray) and value.dtype.names is not None
    return hasattr(value, "columns") or isinstance(value, Mapping) or has_fields


def table_in_memory(name: str, source: Any) -> Table:
    """Return a data frame or an array as a table."""
    return _read_frame(name, _convert_to_pandas(name, source)) if is_frame(source) else _read_array(name, source)


def index_as_columns(frame: Any) -> Any:
    """Return a frame whose first columns are its index, as in its CSV file. A level without a name is called "".

    An unnamed range only counts the rows, and is left out; so is a level that is also a column.
    """
    import pandas as pd

    index, frame = frame.index, frame.reset_index(drop=True)
    if isinstance(index, pd.RangeIndex) and index.name is None:
        return frame
    frame.columns = frame.columns.to_flat_index()
    for level, name in reversed(list(enumerate(index.names))):
        values = index.get_level_values(level)
        if name is None or name not in frame.columns:
            frame.insert(0, "" if name is None else name, values, allow_duplicates=True)
        elif not values.equals(pd.Index(frame[name])):
            frame.insert(0, "", values, allow_duplicates=True)
    return frame


def cells_of(name: str, values: Any) -> Any:
    """Return a series or an array of one dimension as `column_of` takes it."""
    if hasattr(values, "iloc"):
        return _convert_series(name, values)
    if values.dtype.kind == "c":
        raise InputError(f"{name} must hold real numbers or text, not complex numbers")
    if np.ma.is_masked(values):
        kind = np.float64 if values.dtype.kind in "iuf" and not _would_be_rounded(values) else object
        return np.where(values.mask, np.nan, values.data.astype(kind))
    values = np.asarray(values)
    return values if values.dtype.kind in "iufb" else values.astype(object)


def array_of(values: Any) -> Any:
    """Return values as an array. Unlike `np.asarray`, this keeps a mask, and leaves numbers among text as numbers."""
    if isinstance(values, np.ndarray):
        return values if isinstance(values, np.ma.MaskedArray) else np.asarray(values)
    if isinstance(values, list | tuple) and any(isinstance(row, np.ma.MaskedArray) for row in values):
        return np.ma.array(values)
    array = np.asarray(_protect_long_integers(values))
    return np.array(values, dtype=object) if array.dtype.kind in "US" else array


def _convert_to_pandas(name: str, source: Any) -> Any:
    import pandas as pd

    if isinstance(source, pd.DataFrame):
        return source
    if hasattr(source, "to_pydict"):
        source = source.to_pydict()
    elif hasattr(source, "columns"):
        source = {column: _convert_foreign_column(source[column]) for column in source.columns}
    if isinstance(source, Mapping):
        source = {column: _protect_long_integers(values) for column, values in source.items()}
    try:
        return pd.DataFrame(source)
    except (ValueError, TypeError) as error:
        raise InputError(f"{name} must be columns of one length: {error}") from None


def _convert_foreign_column(column: Any) -> Any:
    """Return a Polars column as an array, or as a list where floats would round its whole numbers."""
    array = np.asarray(column)
    return list(column) if array.dtype.kind == "f" and (np.abs(array) >= EXACT_WHOLES).any() else array


def _read_frame(name: str, frame: Any) -> Table:
    if frame.empty:
        raise InputError(f"{name} has no rows" if len(frame.columns) else f"{name} has no columns")
    cells = [cells_of(name, series) for _, series in frame.items()]
    return Table(name, [str(column).strip() for column in frame.columns], cells, len(frame), frame=frame)


def _convert_series(name: str, series: Any) -> Any:
    """Return a series of any of pandas' types as `column_of` takes it."""
    if series.dtype == "category":
        series = series.cat.remove_unused_categories()
        words = [str(word) for word in series.cat.categories]
        distinct = list(dict.fromkeys(words))
        return Column(renumber_codes(series.cat.codes.to_numpy(), words, distinct), distinct, declared=True)
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "iufc":
        return cells_of(name, series.to_numpy())
    if series.dtype.kind in "iu" and not series.hasnans:
        return series.to_numpy(dtype=f"{series.dtype.kind}8")
    if series.dtype.kind in "iuf" and not _would_be_rounded(series.dropna()):
        return series.to_numpy(dtype=np.float64, na_value=np.nan)
    if series.dtype.kind in "Mm":
        return series.astype(str).where(series.notna())
    return series


def _would_be_rounded(values: Any) -> bool:
    """Return whether the values are whole numbers that floats cannot hold."""
    return values.dtype.kind in "iu" and len(values) > 0 and max(int(values.max()), -int(values.min())) > EXACT_WHOLES


def _protect_long_integers(values: Any) -> Any:
    """Return a list with long whole numbers as an array of objects, which NumPy and pandas will not round."""
    if isinstance(values, list | tuple) and any(type(value) is int and abs(value) > EXACT_WHOLES for value in values):
        return np.array(values, dtype=object)
    return values


def _read_array(name: str, values: Any) -> Table:
    if hasattr(values, "toarray"):
        if np.prod(values.shape, dtype=float) > MAX_DATA_CELLS:
            raise InputError(f"{name} has the shape {values.shape}; the most is {MAX_DATA_CELLS:,} values, once dense")
        values = values.toarray()
    try:
        array = array_of(values)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be a table, with the same number of values in each row") from None
    if array.ndim == 1:
        array = array[:, None]
    if array.ndim != 2 or not array.size:
        raise InputError(f"{name} must be a table, with a row of features for each label, not of shape {array.shape}")
    return Table(name, None, [cells_of(name, column) for column in array.T], len(array))
