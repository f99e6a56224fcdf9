"""The questions `tables build`, `tables info` and `tables verify`."""

import math
from dataclasses import dataclass, replace
from typing import Any

from vcexplore.base.errors import InputError
from vcexplore.base.types import Progress, no_progress
from vcexplore.features.tables.build.command import TABLES_BUILD
from vcexplore.features.tables.info.command import TABLES_INFO
from vcexplore.features.tables.verify.command import SAMPLE, TABLES_VERIFY
from vcexplore.intake.text import PathLike, Text, read_text
from vcexplore.params.domains import Choice
from vcexplore.params.numbers import Number
from vcexplore.params.parameter import only_one
from vcexplore.shared.inputs.table import chosen_table
from vcexplore.shared.parameters.common import SEED, jobs_of
from vcexplore.shared.result import Result
from vcexplore.store.files import user_path
from vcexplore.store.tables.build import build_table
from vcexplore.store.tables.grid import Grid, default_grid, parse_grid
from vcexplore.store.tables.layout import VARIABLES
from vcexplore.store.tables.verify import verify_table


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


@dataclass(frozen=True, kw_only=True)
class TableCheck(Result):
    """Only a sound table gives a result; any other raises."""

    file: str
    ok: bool = True
    cells_read: int
    cells_recomputed: int
    seed: int


class Tables:
    """Precomputed HDF5 tables. `tables.info(file)` and `tables("info", file)` are the same call.

    >>> tables.info().variables["epsilon"]
    ('pool_size', 'train_share', 'mu', 'eta', 'side')
    """

    def __call__(self, action: str, *positional: Any, **named: Any) -> Any:
        return getattr(self, Choice(("build", "info", "verify")).check("action", action))(*positional, **named)

    @TABLES_BUILD.documents
    def build(
        self,
        *,
        out: PathLike | None = None,
        grid: PathLike | None = None,
        jobs: Number | None = None,
        force: bool = False,
        progress: Progress = no_progress,
        encoding: str | None = None,
    ) -> TableInfo:
        """Compute a TOML grid, or the default one, into `out`. An old file stays whole until the new one is.

        Returns
        -------
        TableInfo
            The new table.

        References
        ----------
        docs/exact/intervals.md describes grids and table files.

        Examples
        --------
        >>> import pathlib, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     grid = pathlib.Path(folder, "grid.toml")
        ...     _ = grid.write_text("format = 1\\n[epsilon]\\npool_size = [20]\\ntrain_share = [0.5]\\n"
        ...                         "mu = [0.1, 0.2]\\neta = [0.05]\\nside = ['two']")
        ...     tables.build(grid=grid, out=pathlib.Path(folder, "mine.h5"), jobs=1).cells
        2
        """
        if out is None:
            raise InputError("`out` is needed: the file to write the table to")
        path, workers = user_path(out), jobs_of(jobs)
        chosen, notes = read_grid(grid, encoding)
        build_table(chosen, path, workers, progress)
        return replace(self.info(path), notes=notes)

    @TABLES_INFO.documents
    def info(self, file: PathLike | None = None, *, tables: PathLike | None = None) -> TableInfo:
        """Describe a table: the one in use, unless a file is given.

        Returns
        -------
        TableInfo
            Its `variables`, and the values on its `axes`.

        References
        ----------
        docs/exact/intervals.md describes grids and table files.

        Examples
        --------
        >>> tables.info().axes["side"]
        ('two', 'upper', 'lower')
        """
        only_one(file=file, tables=tables)
        table = chosen_table(tables if file is None else file)
        variables = {name: VARIABLES[name].axes for name in table.variables}
        revised = [name for name in table.revisions if not table.is_current(name)]
        return TableInfo(
            file=str(table.path),
            bytes=table.path.stat().st_size,
            format_version=table.format_version,
            variables=variables,
            axes=table.axes,
            cells=sum(math.prod(len(table.axes[axis]) for axis in axes) for axes in set(variables.values())),
            notes=tuple(
                f"The bound {name} has changed since this table was built; it is computed." for name in revised
            ),
        )

    @TABLES_VERIFY.documents
    def verify(
        self,
        file: PathLike | None = None,
        *,
        tables: PathLike | None = None,
        sample: Number = SAMPLE.default,
        seed: Number = SEED.default,
        progress: Progress = no_progress,
    ) -> TableCheck:
        """Check every checksum, and recompute a seeded sample of the cells.

        Returns
        -------
        TableCheck
            How many cells were read and recomputed. A table that is not sound raises an error.

        References
        ----------
        docs/exact/intervals.md describes grids and table files.

        Examples
        --------
        >>> tables.verify(sample=10).ok
        True
        """
        only_one(file=file, tables=tables)
        count, checked_seed = SAMPLE.check(sample), SEED.check(seed)
        table = chosen_table(tables if file is None else file)
        read, recomputed = verify_table(table, count, checked_seed, progress)
        return TableCheck(file=str(table.path), cells_read=read, cells_recomputed=recomputed, seed=checked_seed)


def read_grid(grid: PathLike | Text | None, encoding: str | None = None) -> tuple[Grid, tuple[str, ...]]:
    """The grid, and the notes on how its text was read."""
    if grid is None:
        return default_grid(), ()
    text = read_text(grid, encoding)
    return parse_grid(text.content, text.name), text.notes


tables = Tables()
