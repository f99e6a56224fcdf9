"""Read the rows that a fitted model is given just as its training rows were read.

A certificate is about the model on rows as they were read here. `pandas.read_csv` leaves blanks around words, keeps
`?` and `12%` as text, and takes the category `None` for a missing value, so the model would otherwise differ.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from vcexplore.base.errors import InputError, quoted
from vcexplore.base.types import Floats
from vcexplore.core.data.cells import ALWAYS_MISSING, MISSING, TRUTHS, bare_number, class_name
from vcexplore.core.data.dataset import Feature, Layout
from vcexplore.params.numbers import Ambiguous, parse_number


def features_of(rows: Any, columns: Sequence[Feature], layout: Layout) -> Floats:
    """Convert raw rows to an array like `Dataset.features`. They may include the label and dropped columns."""
    found = zip(_select_columns(rows, columns, layout), columns, strict=True)
    return np.column_stack(
        [_encode_categories(*pair) if pair[1].is_categorical else _parse_numbers(*pair) for pair in found]
    )


def frame_of(rows: Any, columns: Sequence[Feature], layout: Layout) -> Any:
    """Convert raw rows to the data frame that a pipeline got in training. New categories and texts are kept."""
    import pandas as pd

    cells: dict[str | int, Any] = {}
    for index, (series, column) in enumerate(zip(_select_columns(rows, columns, layout), columns, strict=True)):
        values: Any
        if column.is_categorical:
            codes, words = _factorise(series, column)
            values = np.array([np.nan if word is None else word for word in words], dtype=object)[codes]
            if column.kind == "category":
                values = pd.Categorical(values, list(dict.fromkeys([*column.categories, *filter(None, words)])))
        else:
            values = series.to_numpy() if series.dtype.kind in "iufb" else _parse_numbers(series, column)
        cells[column.name if layout.has_header else index] = values
    return pd.DataFrame(cells)


def _select_columns(rows: Any, columns: Sequence[Feature], layout: Layout) -> list[Any]:
    """Return a pandas Series from the raw rows for each of `columns`."""
    import pandas as pd

    if isinstance(rows, pd.Series) and str(rows.name) not in layout.names:
        rows = rows.to_numpy()
    frame = rows if isinstance(rows, pd.DataFrame) else pd.DataFrame(rows)
    names = [str(name).strip() for name in frame.columns]
    # A column without a name goes by its number here.
    names = [
        str(index + 1) if name == f"Unnamed: {index}" and name not in layout.names else name
        for index, name in enumerate(names)
    ]
    return [frame.iloc[:, index] for index in _find_column_indices(names, columns, layout)]


def _find_column_indices(names: list[str], columns: Sequence[Feature], layout: Layout) -> list[int]:
    """Return the index of each of `columns` among `names`: by name if there is a header, or else by position."""
    index_of = {name: index for index, name in enumerate(names)}
    if layout.has_header and all(column.name in index_of for column in columns):
        return [index_of[column.name] for column in columns]
    if layout.has_header and names != [str(index) for index in range(len(names))]:
        absent = next(column.name for column in columns if column.name not in index_of)
        raise InputError(f"the rows lack the column {quoted(absent)}, which the model was trained on")
    indices = list(range(len(names)))
    if len(names) == len(layout.names) + 1 and layout.label_place is not None:
        del indices[layout.label_place]
    if len(indices) == len(layout.names):
        return [indices[column.place] for column in columns]
    if len(indices) != len(columns):
        raise InputError(f"the rows must have {len(layout.names)} columns, as in training, not {len(names)}")
    return indices


def _factorise(series: Any, column: Feature) -> tuple[np.ndarray, list[str | None]]:
    """Factorise a column: return each row's code, and the words that the codes index.

    None is a missing value, and the last word is what NaN stands for.
    """
    codes, cells = series.factorize()
    known = set(column.categories)
    words = [class_name(str(cell).strip()) for cell in cells]
    return codes, [
        *(None if word not in known and word.lower() in ALWAYS_MISSING else word for word in words),
        column.gap_means,
    ]


def _encode_categories(series: Any, column: Feature) -> Floats:
    """Return each row's category code from training: NaN if it is missing, and one past the last if it is new."""
    codes, words = _factorise(series, column)
    code_of = {name: code for code, name in enumerate(column.categories)}
    values = [np.nan if word is None else code_of.get(word, len(code_of)) for word in words]
    return np.take(np.array(values, dtype=np.float64), codes)


def _parse_numbers(series: Any, column: Feature) -> Floats:
    """Return a column as floats, parsing any text."""
    if series.dtype.kind in "iufb":
        return np.asarray(series.to_numpy(dtype=np.float64, na_value=np.nan))
    codes, cells = series.factorize()
    return np.asarray(np.take([*(_parse_cell(cell, column) for cell in cells), np.nan], codes))


def _parse_cell(cell: object, column: Feature) -> float:
    """Parse one cell as a number, which is NaN if the cell is missing."""
    word = str(cell).strip()
    if word.lower() in MISSING:
        return np.nan
    if word.lower() in TRUTHS:
        return TRUTHS[word.lower()]
    with suppress(Ambiguous, OverflowError):
        if (
            exact := parse_number(bare_number(word), column.decimal_mark if isinstance(cell, str) else ".")
        ) is not None:
            return float(exact)
    raise InputError(f"the column {quoted(column.name)} must have numbers, not {quoted(word)}")
