"""Rows that stand for several cases each."""

import re
import shlex
from collections.abc import Sequence

import numpy as np

from vcexplore.base.errors import InputError, quoted
from vcexplore.base.types import Ints
from vcexplore.core.data.doubt import Doubt
from vcexplore.intake.readers.heldout.cases import CaseTable
from vcexplore.intake.table.classes import Classes, classes_in
from vcexplore.intake.table.names import Role, role_of, says_result
from vcexplore.intake.table.repeated_ids import sample_values
from vcexplore.intake.table.table import Table

MAX_COUNTED_CASES = 10**11
_FIRST_ROWS = 2000
_WHOLE = re.compile(r"\d+([\s,.'’]\d{3})*([.,]0)?")


def counts_in(table: Table, index: int) -> Ints:
    """Return a column as the number of cases in each row, and refuse anything but whole numbers."""
    values = table.numbers(index)
    table.require(index, (values >= 0) & (values == np.floor(values)), "a count of cases (a weight or a share is none)")
    if not 0 < (total := float(values.sum())) <= MAX_COUNTED_CASES:
        raise InputError(f"{table.name} must count from 1 to {MAX_COUNTED_CASES:,} cases, not {total:,.15g}")
    return values.astype(np.int64)


def find_total(counts: Ints) -> int | None:
    """Return the row of a matrix that is the sum of two or more other rows, if there is one."""
    is_total = (2 * counts == counts.sum(axis=0)).all(axis=1)
    return int(is_total.argmax()) if is_total.any() and np.count_nonzero(counts.any(axis=1)) > 2 else None


def refuse_totals(table: Table, columns: Sequence[int], counts: Ints) -> None:
    """Refuse counted rows if, in one of these columns, those of one value add up those of the other values."""
    import pandas as pd

    codes = pd.DataFrame({index: classes_in(table, index, literal=True).codes for index in columns})
    for index in columns if len(columns) > 1 else ():
        values, others = codes[index], [codes[other] for other in columns if other != index]
        is_half = 2 * pd.Series(counts).groupby(values).sum() == counts.sum()
        for value in is_half.index[is_half] if len(is_half) > 2 else ():
            if not pd.Series(np.where(values == value, -counts, counts)).groupby(others).sum().any():
                row = int((values == value).argmax())
                raise table.error(
                    row, index, f"the rows of {quoted(table.cell(row, index))} add up the other rows; remove the totals"
                )


def grand_total(labels: Classes, predicted: Ints, counts: Ints) -> list[Doubt]:
    """Return a doubt if one row has a class all to itself, and counts as many cases as all the others together."""
    row = int(counts.argmax())
    code = labels.codes[row]
    is_apart = len(labels.names) > 2 and np.count_nonzero((labels.codes == code) | (predicted == code)) == 1
    if not is_apart or 2 * counts[row] != counts.sum():
        return []
    name = labels.names[code]
    remedy = f"leave it out with --ignore-label={shlex.quote(name)}; if it is a class, give --ignore-label none"
    return [Doubt(f"the count of {quoted(name)} is the sum of all the others, as a total is", remedy)]


def find_count_column(cases: CaseTable, columns: Sequence[Ints], classes: int) -> int | None:
    """Return the column that counts each row's cases, or None. Rows must differ in their label or predictions."""
    table = cases.table
    if table.header is None or cases.group_index is not None or cases.source.score is not None:
        return None
    roles = {index: role_of(table.header[index]) for index in cases.free}
    possible = [
        index
        for index, role in roles.items()
        if role in (Role.COUNT, Role.WEIGHT, None) and not says_result(table.names[index])
    ]
    if not possible or not (_all_differ([column[:_FIRST_ROWS] for column in columns]) and _all_differ(columns)):
        return None
    possible = [index for index in possible if _may_be_counts(table, index, roles[index] is Role.COUNT)]
    named = [index for index in possible if roles[index] is Role.COUNT]
    # Single cases differ too, if nearly each has a class of its own.
    is_tally = 2 * table.rows >= 3 * classes
    if not named and not (possible and is_tally):
        return None
    index = (named or possible)[0]
    is_identified = any(role is Role.IDENTIFIER and table.header[index] for index, role in roles.items())
    if named == possible == [index] and is_tally and not is_identified and (np.diff(table.numbers(index)) != 1).any():
        table.note(index, "was taken as the number of cases that each row stands for; --drop overrules that")
        return index
    raise InputError(
        f"{table.name} can be read in two ways: each row is one case, or {table.column_name(index)} says how many "
        "cases it stands for. Name that column in `drop` for the first, or as `count` for the second"
    )


def _may_be_counts(table: Table, index: int, is_named_so: bool) -> bool:
    """Return whether most values are whole numbers, so that one empty or mistyped cell cannot hide counts."""
    sample = sample_values(table, index)
    if is_named_so and len(sample) > 1:
        return True
    if (values := table.try_numbers(index)) is None:
        return 2 * sum(bool(_WHOLE.fullmatch(value)) for value in sample) >= len(sample) > 0
    present = values[np.isfinite(values)]
    return 2 * len(present) >= table.rows and bool(((present >= 0) & (present % 1 == 0)).all() and (values != 1).any())


def _all_differ(columns: Sequence[Ints]) -> bool:
    """Return whether no two rows are equal in all these columns."""
    return len(np.unique(np.column_stack(columns), axis=0)) == len(columns[0])
