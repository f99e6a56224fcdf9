"""From whatever holds examples to a table, and to their labels if those come apart from it."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from vcexplore.base.errors import InputError, quoted
from vcexplore.core.data.cells import plain_number
from vcexplore.core.data.dataset import Layout
from vcexplore.core.data.doubt import Fact
from vcexplore.intake.files import InputFile
from vcexplore.intake.formats.frames import is_frame, table_in_memory
from vcexplore.intake.formats.kinds import DELIMITED, format_of, open_table_file, read_table, table_in
from vcexplore.intake.formats.libsvm import is_libsvm, read_libsvm
from vcexplore.intake.formats.numpy_arrays import npz_examples
from vcexplore.intake.table.table import Table
from vcexplore.intake.text import Text, start_of, text_in


class Holder(NamedTuple):
    """A table of examples, with its labels if they came separately."""

    table: Table
    #: A table of one column. None if the labels are a column of `table`, or there are none.
    labels: Table | None = None
    first_index: int | None = None


def is_column(label: object) -> bool:
    """Return whether an argument names a column or is None, as opposed to holding the values themselves."""
    return label is None or isinstance(label, str | int | np.integer)


def open_examples(
    name: str, data: Any, label: Any, sheet: object, encoding: object, like: Layout | None = None, labelled: bool = True
) -> Holder:
    """Open a path, a pair (X, y), X with y as `label`, or a data frame. `like` is the training set's layout."""
    expected = [label if is_column(label) else None, *((*like.names, like.label) if like and like.has_header else ())]
    if isinstance(data, str | os.PathLike):
        if not is_column(label):
            raise InputError("`label` must be a column's name or number when the data are a file")
        return _from_file(open_table_file(data, sheet, encoding), label, sheet, expected, like, labelled)
    if isinstance(data, tuple) and len(data) == 2 and not isinstance(data, Text):
        return _pair_with_labels(read_table(data[0], name=name, sheet=sheet), data[1])
    if not is_column(label):
        return _pair_with_labels(read_table(data, name=name, sheet=sheet), label)
    if is_frame(data) or isinstance(data, Text) or label is not None or not labelled:
        return Holder(read_table(data, name=name, sheet=sheet, expected=expected))
    raise InputError(f"`{name}` must be a file, a pair (X, y), or X with its labels or their column as `label`")


def _from_file(
    file: InputFile, label: Any, sheet: object, expected: Iterable[object], like: Layout | None, labelled: bool
) -> Holder:
    """Read examples from an .npz file, a LIBSVM file or a table."""
    if file.is_npz:
        features, labels = npz_examples(file, None if label is None else str(label), labelled)
        table = replace(table_in_memory(file.name, features), notes=list(file.notes), file=file)
        return Holder(table) if labels is None else _pair_with_labels(table, labels)
    if format_of(file) is not DELIMITED or not is_libsvm(start_of(file)):
        return Holder(table_in(file, sheet, expected))
    features, labels, first_index = read_libsvm(text := text_in(file))
    notes = list(text.notes)
    if like is not None:
        # Columns beyond the last are zeros left unwritten.
        width, wanted_first = len(like.names), first_index if like.first_index is None else like.first_index
        by_index = np.pad(features, ((0, 0), (first_index, max(0, width + 1 - features.shape[1]))))
        features = by_index[:, wanted_first : wanted_first + width]
        if np.count_nonzero(features) < np.count_nonzero(by_index):
            notes.append(Fact(f"{file.name} uses features that the training set lacks; they were left out."))
    table = replace(table_in_memory(file.name, features), notes=notes, file=file)
    # Text that is paired with features would stay text, but the file's labels are numbers if they all can be.
    numbers = [plain_number(label) for label in labels]
    return _pair_with_labels(table, labels if None in numbers else numbers)._replace(first_index=first_index)


def _pair_with_labels(table: Table, labels: Any) -> Holder:
    """Return the table with its separate labels, of which there must be one for each row."""
    if not hasattr(labels, "__len__"):
        raise InputError(f"`label` must be a column's name or number, or a sequence of labels, not {quoted(labels)}")
    column = table_in_memory(
        f"the labels of {table.name}", labels.to_frame() if hasattr(labels, "to_frame") else labels
    )
    if (column.rows, column.width) != (table.rows, 1):
        raise InputError(
            f"{table.name} must have a row of features for each label, but the features have the shape "
            f"{(table.rows, table.width)} and the labels {(column.rows, column.width)}"
        )
    return Holder(table, replace(column, name=table.name, header=["labels"], notes=table.notes))
