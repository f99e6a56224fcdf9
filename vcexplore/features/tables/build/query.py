"""Answer `tables build`: precompute a table from a grid."""

from dataclasses import dataclass, replace
from pathlib import Path

from vcexplore.base.errors import InputError
from vcexplore.base.paths import PathLike
from vcexplore.base.types import Progress, no_progress
from vcexplore.features.tables.build.command import GRID, TABLE_OUT, TABLES_BUILD
from vcexplore.features.tables.info.query import TableInfo, describe_table
from vcexplore.intake.text import Text, read_text
from vcexplore.params.numbers import Number
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.inputs.table import open_chosen_table
from vcexplore.shared.parameters.common import ENCODING, JOBS, check_jobs
from vcexplore.store.files import user_path
from vcexplore.store.tables.build import build_table
from vcexplore.store.tables.grid import Grid, default_grid, parse_grid


@dataclass(frozen=True, kw_only=True)
class BuildQuestion:
    """The checked arguments of `tables build`."""

    out: Path
    grid: Grid
    #: None for all cores.
    jobs: int | None
    notes: tuple[str, ...]

    @classmethod
    def read(cls, given: Arguments) -> "BuildQuestion":
        if not given.has(TABLE_OUT):
            raise InputError("`out` is needed: the file to write the table to")
        jobs = check_jobs(given.unchecked(JOBS))
        grid, notes = read_grid(given.read_optional(GRID), given.read_optional(ENCODING))
        return cls(out=user_path(given.read(TABLE_OUT)), grid=grid, jobs=jobs, notes=notes)


@TABLES_BUILD.documents
def build(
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
    docs/tables/tables.md describes grids and table files.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     grid = pathlib.Path(folder, "grid.toml")
    ...     _ = grid.write_text("[epsilon]\\npool_size = [20]\\ntrain_share = [0.5]\\n"
    ...                         "mu = [0.1, 0.2]\\neta = [0.05]\\nside = ['two']")
    ...     build(grid=grid, out=pathlib.Path(folder, "mine.h5"), jobs=1).cells
    2
    """
    return write_table(BuildQuestion.read(Arguments(locals())), progress)


def write_table(question: BuildQuestion, progress: Progress) -> TableInfo:
    """Compute the grid into its file, and describe the new table."""
    build_table(question.grid, question.out, question.jobs, progress)
    return replace(describe_table(open_chosen_table(question.out)), notes=question.notes)


def read_grid(grid: PathLike | Text | None, encoding: str | None = None) -> tuple[Grid, tuple[str, ...]]:
    """Return the grid in a file, or the default one, and the notes on how its text was read."""
    if grid is None:
        return default_grid(), ()
    text = read_text(grid, encoding)
    return parse_grid(text.content, text.name), text.notes
