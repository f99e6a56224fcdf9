"""Check a column of classes or groups for missing values and for names that look alike."""

import numpy as np

from vcexplore.base.types import Bools, Ints
from vcexplore.intake.table.classes import classes_in, lookalikes
from vcexplore.intake.table.table import Table

_MOST_COMPARED_WORDS = 100_000


def groups_in(table: Table, group_index: int) -> Ints:
    """Return each row's group, numbered consecutively from 0."""
    codes, names = classes_in(table, group_index)
    require_present(
        table, group_index, codes < 0, "the group is missing", "fill it in, with a new name if it stands alone"
    )
    note_lookalikes(table, group_index, names, "groups")
    if len(names) == table.rows:
        table.note(group_index, "has a different value in every row, so each row is a group of its own")
    return np.asarray(codes, dtype=np.int64)


def require_present(table: Table, index: int, missing: Bools, problem: str, remedy: str) -> None:
    """Raise InputError at the first row where `missing` is true, if there is one."""
    if count := int(np.count_nonzero(missing)):
        more = f", here and in {count - 1:,} more {'rows' if count > 2 else 'row'}" if count > 1 else ""
        raise table.error(int(missing.argmax()), index, f"{problem}{more}; {remedy}")


def note_lookalikes(table: Table, index: int, names: list[str], kind: str) -> None:
    """Add a note if two names look alike, as `Cat` and `cat` do, which may be a slip."""
    if len(names) <= _MOST_COMPARED_WORDS and (pair := lookalikes(names)):
        table.note(index, f"has both {pair}, which were taken as different {kind}")
