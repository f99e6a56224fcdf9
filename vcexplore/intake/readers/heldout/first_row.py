"""A first line 0, or 0,1 and so on. NumPy saves a case so, and pandas the header of unnamed columns.

Two files settle it by their lengths. Otherwise the line is a case only if that counts against the model.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from vcexplore.core.data.doubt import Fact
from vcexplore.intake.formats.kinds import build_header_error
from vcexplore.intake.table.classes import classes_in
from vcexplore.intake.table.table import Table

_EITHER = "reads both as pandas' header and as a case"


def settle_first_row(table: Table, arguments: Collection[str]) -> Table:
    """Return a table with or without a doubtful first row. `arguments` are those that name its columns."""
    if not table.may_have_header:
        return table
    if table.width > 1 and ("loss" in arguments or "correct" in arguments):
        raise build_header_error(table)
    if "loss" in arguments:
        return _drop_first_row(table, f"{_EITHER}, and was left out, which cannot lower the limit")
    # Its numbers all differ, so it is an error, as is a 0 for `correct`.
    table.notes.append(
        Fact(f"{table.name}: {table.where(0)} {_EITHER}, and was counted as an error, which cannot lower the limit.")
    )
    return table


def settle_first_rows(table: Table, labels: Table, label_index: int) -> tuple[Table, Table]:
    """Return the predictions and the labels, each without a first row that is a header or may be one."""
    surplus, is_header = table.rows - labels.rows, "was taken as the header, since the other file has one row fewer"
    if surplus == 1 and table.header is None:
        first = [table.cell(0, index) for index in range(table.width)]
        numbers = list(map(str, range(table.width - 1)))
        if table.width > 2 and first[1:] in (classes_in(labels, label_index).names, numbers):
            return replace(_drop_first_row(table, is_header), header=first), labels
        if table.may_have_header:
            return _drop_first_row(table, is_header), labels
    if surplus == -1 and labels.may_have_header:
        return table, _drop_first_row(labels, is_header)
    if surplus == 0 and table.may_have_header and labels.may_have_header:
        remark = f"{_EITHER} that is right, and was left out"
        return _drop_first_row(table, remark), _drop_first_row(labels, remark)
    return table, labels


def _drop_first_row(table: Table, remark: str) -> Table:
    table.notes.append(Fact(f"{table.name}: {table.where(0)} {remark}."))
    return table.take(np.arange(table.rows) > 0)
