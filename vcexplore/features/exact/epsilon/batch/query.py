"""ε for each row of a file."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from vcexplore.base.errors import InputError
from vcexplore.base.types import SIDES, Progress, progress_within
from vcexplore.features.exact.epsilon.batch.questions import QuestionReader
from vcexplore.features.exact.epsilon.values import answer_many
from vcexplore.intake.table.records import Sheet, Vocabulary, read_sheet
from vcexplore.intake.text import PathLike, read_text
from vcexplore.shared.inputs.table import chosen_table
from vcexplore.shared.result import INEXACT_NOTE, Result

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
    #: The file's own columns, and then the results.
    columns: tuple[str, ...]
    #: The file's cells stay the text that they were.
    rows: tuple[dict[str, Any], ...]


def epsilon_batch(
    file: PathLike, encoding: str | None, defaults: tuple[Any, ...], tables: PathLike | None, progress: Progress
) -> BatchResult:
    """`defaults` are in the order of `COLUMNS`, and serve for a column that is missing."""
    sheet = read_sheet(read_text(file, encoding), COLUMNS)
    if sheet.header is None:
        sheet.header = _assumed_header(sheet)
    columns = {name: at for name in COLUMNS if (at := sheet.find(name, COLUMNS)) is not None}
    if not columns:
        raise InputError(f"{sheet.name}: the header names none of the columns m, l, n, p, mu, eta and side")
    fallback = dict(zip(COLUMNS, defaults, strict=True))
    for name in columns.keys() - {"eta", "side"}:
        if fallback[name] is not None:
            raise InputError(f"`{name}` contradicts {sheet.column_name(columns[name])} of {sheet.name}; drop one")

    pool, train, errors, levels, level_index, side_index, moved = QuestionReader(sheet, columns, fallback).read()
    count, done = len(sheet.rows), 0
    numerator, exact, stored = np.zeros(count, np.int64), np.ones(count, np.bool_), np.zeros(count, np.bool_)
    table = chosen_table(tables)
    for at in np.flatnonzero(np.bincount(side_index)).tolist():
        rows = np.flatnonzero(side_index == at)
        share = progress_within(progress, done, rows.size, count)
        numerator[rows], exact[rows], stored[rows] = answer_many(
            pool[rows], train[rows], errors[rows], levels, level_index[rows], SIDES[at], table, share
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
    if "pool_errors" in sheet.header and all(sheet.texts(columns["pool_errors"])):
        del results["pool_errors"]
    notes = sheet.notes + _stand_ins(sheet, columns, fallback)
    if not exact.all():
        notes.append(INEXACT_NOTE)
    if moved.any():
        notes.append(f"In {moved.sum():,} of the rows μ was no multiple of 1/m; pool_errors gives the count used.")
    names = (*_kept_names(sheet.header, set(results), notes), *results)
    added = zip(*results.values(), strict=True)
    table_rows = (dict(zip(names, (*row.cells, *new), strict=True)) for row, new in zip(sheet.rows, added, strict=True))
    return BatchResult(file=sheet.name, columns=names, rows=tuple(table_rows), notes=tuple(notes))


def _stand_ins(sheet: Sheet, columns: dict[str, int], fallback: dict[str, Any]) -> list[str]:
    """Name each value that the output does not show, where a column that was not read might be taken for it."""
    notes = [
        f"{sheet.name} has its own column {name}, so {fallback[name]} was not used."
        for name, usual in (("eta", 0.05), ("side", "two"))
        if name in columns and str(fallback[name]) != str(usual)
    ]
    assumed = [f"{name} = {fallback[name]}" for name in ("eta", "side") if name not in columns]
    if not any(name in columns or fallback[name] is not None for name in ("test_size", "pool_size")):
        assumed.append("n = l")
    unread = [name for at, name in enumerate(sheet.header or ()) if name and at not in columns.values()]
    if assumed and unread:
        shown = ", ".join(unread if len(unread) <= 6 else [*unread[:6], "…"])
        notes.append(f"Every row has {', '.join(assumed)}. These columns were copied, not read: {shown}.")
    return notes


def _assumed_header(sheet: Sheet) -> list[str]:
    if not 3 <= sheet.width <= 5:
        raise InputError(f"{sheet.name}, line {sheet.rows[0].line}: add a header, such as m,l,p,eta,side")
    header = ["m", "l", "p", "eta", "side"][: sheet.width]
    sheet.notes.append(f"{sheet.name} has no header, so its columns were taken as {','.join(header)}.")
    return header


def _kept_names(header: list[str], taken: set[str], notes: list[str]) -> list[str]:
    """The file's column names, with `_input` added where one would hide another column."""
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
