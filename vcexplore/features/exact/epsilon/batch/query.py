"""ε for each row of a file."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from vcexplore.base.errors import InputError
from vcexplore.base.types import SIDES, Progress, progress_within
from vcexplore.core.data.doubt import Fact
from vcexplore.features.exact.epsilon.arrays import find_epsilons
from vcexplore.features.exact.epsilon.batch.rows import RowReader, Rows
from vcexplore.features.exact.epsilon.command import BATCH, NUMERIC
from vcexplore.intake.table.records import Sheet, Vocabulary, read_sheet
from vcexplore.intake.text import read_text
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.inputs.table import open_chosen_table
from vcexplore.shared.parameters.common import ENCODING, SIDE, TABLES
from vcexplore.shared.result import INEXACT_NOTE, Result
from vcexplore.store.tables.table import TableFile

COLUMNS: Vocabulary = {
    "train_size": ("l", "ℓ", "trainsize", "trainingsize"),
    "test_size": ("n", "testsize"),
    "pool_size": ("m", "poolsize"),
    "mu": ("mu", "μ"),
    "pool_errors": ("p", "poolerrors"),
    "eta": ("eta", "η"),
    "side": ("side",),
}


@dataclass(frozen=True, kw_only=True)
class BatchResult(Result):
    """What `epsilon` returns for a file of questions."""

    PRINTED_AS = "csv"

    file: str
    #: The names of the file's own columns, and then those of the results.
    columns: tuple[str, ...]
    #: Each question with its answer, by column. The file's own cells stay text.
    rows: tuple[dict[str, Any], ...]


@dataclass(frozen=True, kw_only=True)
class BatchQuestion:
    """A file of questions, read and checked. The other arguments stand in for the columns that it lacks."""

    sheet: Sheet
    header: tuple[str, ...]
    rows: Rows
    #: Whether every row gives its errors on the pool, under the name that the output uses for them.
    has_pool_errors: bool
    table: TableFile
    notes: tuple[str, ...]

    @classmethod
    def read(cls, given: Arguments) -> "BatchQuestion":
        sheet = read_sheet(read_text(given.read(BATCH), given.read_optional(ENCODING)), COLUMNS)
        if sheet.header is None:
            sheet.header = _assume_header(sheet)
        columns = {name: index for name in COLUMNS if (index := sheet.find(name, COLUMNS)) is not None}
        if not columns:
            raise InputError(f"{sheet.name}: the header names none of the columns m, l, n, p, mu, eta and side")
        defaults = {parameter.name: given.unchecked(parameter) for parameter in (*NUMERIC, SIDE)}
        for name in columns.keys() - {"eta", "side"}:
            if defaults[name] is not None:
                raise InputError(f"`{name}` contradicts {sheet.column_name(columns[name])} of {sheet.name}; drop one")
        return cls(
            sheet=sheet,
            header=tuple(sheet.header),
            rows=RowReader(sheet, columns, defaults).read(),
            has_pool_errors="pool_errors" in sheet.header and all(sheet.texts(columns["pool_errors"])),
            table=open_chosen_table(given.read_optional(TABLES)),
            notes=(*sheet.notes, *_notes_on_defaults(sheet, columns, defaults)),
        )


def compute_batch(question: BatchQuestion, progress: Progress) -> BatchResult:
    """Return the file's rows, each followed by its ε."""
    sheet, table = question.sheet, question.table
    pool, train, errors, levels, level_index, side_index, rounded = question.rows
    count, done = len(sheet.rows), 0
    numerator, exact, stored = np.zeros(count, np.int64), np.ones(count, np.bool_), np.zeros(count, np.bool_)
    for side in np.flatnonzero(np.bincount(side_index)).tolist():
        rows = np.flatnonzero(side_index == side)
        share = progress_within(progress, done, rows.size, count)
        numerator[rows], exact[rows], stored[rows] = find_epsilons(
            pool[rows], train[rows], errors[rows], levels, level_index[rows], SIDES[side], table, share
        )
        done += rows.size
        progress(done, count)

    denominator = train * (pool - train)
    results = {
        "epsilon": [top / bottom for top, bottom in zip(numerator.tolist(), denominator.tolist(), strict=True)],
        "numerator": numerator.tolist(),
        "denominator": denominator.tolist(),
        "pool_errors": errors.tolist(),
        "exact": exact.tolist(),
        "source": ["table" if is_stored else "computed" for is_stored in stored.tolist()],
    }
    if question.has_pool_errors:
        del results["pool_errors"]
    notes = list(question.notes)
    if not exact.all():
        notes.append(INEXACT_NOTE)
    if rounded.any():
        notes.append(f"In {rounded.sum():,} of the rows μ was no multiple of 1/m; pool_errors gives the count used.")
    names = (*_rename_clashes(question.header, set(results), notes), *results)
    added = zip(*results.values(), strict=True)
    table_rows = (dict(zip(names, (*row.cells, *new), strict=True)) for row, new in zip(sheet.rows, added, strict=True))
    return BatchResult(file=sheet.name, columns=names, rows=tuple(table_rows), notes=tuple(notes))


def _notes_on_defaults(sheet: Sheet, columns: dict[str, int], defaults: dict[str, Any]) -> list[str]:
    """Return notes on the arguments that a column overrode, and on those that an unread column might seem to give."""
    notes = [
        f"{sheet.name} has its own column {name}, so {defaults[name]} was not used."
        for name, usual in (("eta", 0.05), ("side", "two"))
        if name in columns and str(defaults[name]) != str(usual)
    ]
    assumed = [f"{name} = {defaults[name]}" for name in ("eta", "side") if name not in columns]
    if not any(name in columns or defaults[name] is not None for name in ("test_size", "pool_size")):
        assumed.append("n = l")
    unread = [name for index, name in enumerate(sheet.header or ()) if name and index not in columns.values()]
    if assumed and unread:
        shown = ", ".join(unread if len(unread) <= 6 else [*unread[:6], "…"])
        notes.append(f"Every row has {', '.join(assumed)}. These columns were copied, not read: {shown}.")
    return notes


def _assume_header(sheet: Sheet) -> list[str]:
    if not 3 <= sheet.width <= 5:
        raise InputError(f"{sheet.name}, line {sheet.rows[0].line}: add a header, such as m,l,p,eta,side")
    header = ["m", "l", "p", "eta", "side"][: sheet.width]
    sheet.notes.append(Fact(f"{sheet.name} has no header, so its columns were taken as {','.join(header)}."))
    return header


def _rename_clashes(header: tuple[str, ...], taken: set[str], notes: list[str]) -> list[str]:
    """Return the file's column names, with `_input` added where one would hide another column."""
    names = []
    for name in header:
        unique = name
        while unique in taken:
            unique += "_input"
        if unique != name:
            notes.append(f"The file's column {name or 'without a name'} is kept as {unique}.")
        taken.add(unique)
        names.append(unique)
    return names
