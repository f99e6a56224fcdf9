"""Answer `tables verify`: check that a table is sound."""

from dataclasses import dataclass

from vcexplore.base.paths import PathLike
from vcexplore.base.types import Progress, no_progress
from vcexplore.features.tables.info.query import read_named_table
from vcexplore.features.tables.verify.command import SAMPLE, TABLES_VERIFY
from vcexplore.params.numbers import Number
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.parameters.common import SEED
from vcexplore.shared.result import Result
from vcexplore.store.tables.table import TableFile
from vcexplore.store.tables.verify import verify_table


@dataclass(frozen=True, kw_only=True)
class VerifyQuestion:
    """The checked arguments of `tables verify`."""

    #: The number of cells to recompute.
    sample: int
    seed: int
    table: TableFile

    @classmethod
    def read(cls, given: Arguments) -> "VerifyQuestion":
        return cls(sample=given.read(SAMPLE), seed=given.read(SEED), table=read_named_table(given))


@dataclass(frozen=True, kw_only=True)
class TableCheck(Result):
    """What `tables.verify` returns for a sound table. Any other raises an error."""

    file: str
    ok: bool = True
    cells_read: int
    cells_recomputed: int
    seed: int


@TABLES_VERIFY.documents
def verify(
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
    docs/tables/tables.md describes grids and table files.

    Examples
    --------
    >>> verify(sample=10).ok
    True
    """
    return check_table(VerifyQuestion.read(Arguments(locals())), progress)


def check_table(question: VerifyQuestion, progress: Progress) -> TableCheck:
    """Read every cell, recompute a sample, and return how many of each."""
    read, recomputed = verify_table(question.table, question.sample, question.seed, progress)
    return TableCheck(file=str(question.table.path), cells_read=read, cells_recomputed=recomputed, seed=question.seed)
