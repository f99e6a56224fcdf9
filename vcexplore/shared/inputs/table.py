"""Choose the table that a question is looked up in."""

import os
from functools import cache
from pathlib import Path

from vcexplore.base.paths import PathLike
from vcexplore.store.files import user_path
from vcexplore.store.tables.grid import shipped
from vcexplore.store.tables.table import TableFile, open_table

TABLES_VARIABLE = "VCEXPLORE_TABLES"


@cache
def default_table_path() -> Path:
    """Return the path of the table that is shipped."""
    return shipped("default.h5")


def open_chosen_table(tables: PathLike | None) -> TableFile:
    """Open the table given, or else the one that the environment names, or else the shipped one."""
    given = tables if tables is not None else os.environ.get(TABLES_VARIABLE) or None
    return open_table(default_table_path() if given is None else user_path(given))
