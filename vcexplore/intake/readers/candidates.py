"""Candidate classes for structural risk minimisation: `name,vc_dim,train_errors`."""

from typing import NamedTuple

import numpy as np

from vcexplore.base.errors import InputError, quoted
from vcexplore.base.types import MAX_VC_DIM
from vcexplore.core.data.cells import SUMMARIES
from vcexplore.core.exact.epsilon import count_at_least
from vcexplore.intake.table.records import Sheet, Vocabulary, read_sheet
from vcexplore.intake.text import Text

COLUMNS: Vocabulary = {
    "name": ("name", "model", "class", "candidate"),
    "vc_dim": ("vcdim", "h", "vc", "vcdimension"),
    "train_errors": ("trainerrors", "k", "trainingerrors", "errors", "trainerror"),
    "test_error_rate": ("testerrorrate", "testerror"),
}
MOST_CANDIDATES = 10_000


class CandidateRow(NamedTuple):
    name: str
    vc_dim: float
    train_errors: int
    test_error_rate: float | None


def read_candidates(text: Text, train_size: int) -> tuple[list[CandidateRow], list[str]]:
    """Return the candidates in a text, and notes on how it was read."""
    sheet = read_sheet(text, COLUMNS)
    if sheet.header is None and sheet.width == 3:
        sheet.header = ["name", "vc_dim", "train_errors"]
    name, dimension, errors, tested = (sheet.find(meaning, COLUMNS) for meaning in COLUMNS)
    if name is None or dimension is None or errors is None:
        raise InputError(f"{sheet.name}, line {sheet.rows[0].line}: expected the columns name,vc_dim,train_errors")
    if len(sheet.rows) > MOST_CANDIDATES:
        raise InputError(f"{sheet.name} has {len(sheet.rows):,} candidates; the most is {MOST_CANDIDATES:,}")
    names, seen = sheet.texts(name), set()
    for row, label in enumerate(names):
        if not label or label in seen:
            raise sheet.error(row, name, f"each candidate needs a name of its own, not {quoted(label)}")
        if row == len(names) - 1 and label.lower().rstrip(":") in SUMMARIES:
            raise sheet.error(row, name, f"{label} looks like a summary of the other rows; remove or rename it")
        seen.add(label)
    dimensions = sheet.floats(dimension)
    sheet.require(dimension, (dimensions >= 0) & (dimensions <= MAX_VC_DIM), "a number from 0 to 1e9")
    rates = np.full(len(names), np.nan)
    if tested is not None:
        rates = sheet.floats(tested, blank_allowed=True)
        sheet.require(tested, ~((rates < 0) | (rates > 1)), "a rate from 0 to 1")
    rows = [
        CandidateRow(
            label,
            int(h) if h % 1 == 0 else h,
            _read_error_count(sheet, row, errors, train_size),
            None if np.isnan(rate) else rate,
        )
        for row, (label, h, rate) in enumerate(zip(names, dimensions.tolist(), rates.tolist(), strict=True))
    ]
    return rows, list(sheet.notes)


def _read_error_count(sheet: Sheet, row: int, column: int, train_size: int) -> int:
    """Return a cell's number of training errors, which may be written as a percentage."""
    text, number = sheet.rows[row].cells[column], sheet.exact(row, column)
    if text.endswith("%") or sheet.in_percent(column):
        if 0 <= number <= 1:
            return count_at_least(number, train_size)
    elif 0 <= number <= train_size and number == int(number):
        return int(number)
    raise sheet.error(row, column, f"must be a whole number from 0 to {train_size:,} or a percentage, not {text}")
