"""Answer `tables info`: describe a table."""

import math
from dataclasses import dataclass
from typing import Any

from vcexplore.base.paths import PathLike
from vcexplore.features.tables.info.command import TABLE_FILE, TABLES_INFO
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.inputs.table import open_chosen_table
from vcexplore.shared.parameters.common import TABLES
from vcexplore.shared.result import Result
from vcexplore.store.tables.table import TableFile


@dataclass(frozen=True)
class InfoQuestion:
    """The checked arguments of `tables info`."""

    table: TableFile

    @classmethod
    def read(cls, given: Arguments) -> "InfoQuestion":
        return cls(read_named_table(given))


@dataclass(frozen=True, kw_only=True)
class TableInfo(Result):
    """What `tables.info` and `tables.build` return."""

    file: str
    bytes: int
    format_version: int
    #: Each variable's axes.
    variables: dict[str, tuple[str, ...]]
    #: Each axis's values.
    axes: dict[str, tuple[Any, ...]]
    cells: int


@TABLES_INFO.documents
def info(file: PathLike | None = None, *, tables: PathLike | None = None) -> TableInfo:
    """Describe a table: the one in use, unless a file is given.

    Returns
    -------
    TableInfo
        Its `variables`, and the values on its `axes`.

    References
    ----------
    docs/tables/tables.md describes grids and table files.

    Examples
    --------
    >>> info().axes["side"]
    ('two', 'upper', 'lower')
    """
    return describe_table(InfoQuestion.read(Arguments(locals())).table)


def read_named_table(given: Arguments) -> TableFile:
    """Open the table that `file` or `tables` names, or else the one in use."""
    given.refuse_together(TABLE_FILE, TABLES)
    return open_chosen_table(given.read_optional(TABLE_FILE if given.has(TABLE_FILE) else TABLES))


def describe_table(table: TableFile) -> TableInfo:
    """Return a table's size, variables and axes, with a note for each bound that has changed since it was built."""
    variables = dict(table.variables)
    revised = [name for name in table.revisions if not table.is_current(name)]
    return TableInfo(
        file=str(table.path),
        bytes=table.path.stat().st_size,
        format_version=table.format_version,
        variables=variables,
        axes=table.axes,
        cells=sum(math.prod(len(table.axes[axis]) for axis in axes) for axes in set(variables.values())),
        notes=tuple(f"The bound {name} has changed since this table was built; it is computed." for name in revised),
    )
