"""Check the rows of a batch. Whole columns are checked at once, and a row by itself only where that fails."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np

from vcexplore.base.errors import InputError
from vcexplore.base.types import MAX_POOL_SIZE, SIDES, Bools, Ints, Side
from vcexplore.core.exact.epsilon import nearest_count
from vcexplore.features.exact.epsilon.command import MU
from vcexplore.features.exact.epsilon.single import check_pool_errors, was_rounded
from vcexplore.intake.table.records import Sheet
from vcexplore.params.domains import Whole
from vcexplore.params.exact import Exact
from vcexplore.params.numbers import is_number
from vcexplore.shared.inputs.split import check_split
from vcexplore.shared.parameters.common import ETA, SIDE

_Value = TypeVar("_Value")

#: Stands for a cell that its column alone does not settle. It fails every check of a count.
_UNREAD = -1
_COUNT = Whole(0, MAX_POOL_SIZE)


class Rows(NamedTuple):
    """The checked questions of a file, as arrays with an element for each row."""

    pool: Ints
    train: Ints
    errors: Ints
    #: The distinct values of η.
    levels: list[Exact]
    level_index: Ints
    side_index: Ints
    #: Whether μ was no multiple of 1/m.
    rounded: Bools


class RowReader:
    """Reads a sheet. `columns` has the index of each argument's column, and `defaults` the value of the others."""

    def __init__(self, sheet: Sheet, columns: dict[str, int], defaults: dict[str, Any]) -> None:
        self._sheet, self._columns, self._defaults = sheet, columns, defaults
        self._count = len(sheet.rows)

    def read(self) -> Rows:
        # What is wrong with the arguments, or with the choice of columns, shows in any row.
        self._read_row(0)
        levels: dict[Exact, int] = {}

        def index_of_level(level: Exact) -> int:
            return levels.setdefault(level, len(levels))

        pool, train, is_split = self._read_sizes()
        errors, rounded = self._read_pool_errors(pool)
        level_index = np.array(self._read_column("eta", lambda eta: index_of_level(ETA.check(eta)), _UNREAD))
        side_index = np.array(self._read_column("side", lambda side: SIDES.index(SIDE.check(side)), _UNREAD))
        is_read = is_split & (errors >= 0) & (errors <= pool) & (level_index >= 0) & (side_index >= 0)
        for row in np.flatnonzero(~is_read).tolist():
            pool[row], train[row], errors[row], eta, side, rounded[row] = self._read_row(row)
            level_index[row], side_index[row] = index_of_level(eta), SIDES.index(side)
        return Rows(pool, train, errors, list(levels), level_index, side_index, rounded)

    def _read_sizes(self) -> tuple[Ints, Ints, Bools]:
        """Return m, l, and whether they make a split that agrees with every size given."""
        sizes = {name: self._read_counts(name) for name in ("train_size", "test_size", "pool_size") if self._has(name)}
        train = sizes["train_size"] if "train_size" in sizes else sizes["pool_size"] - sizes["test_size"]
        pool = sizes.get("pool_size", train + sizes.get("test_size", train))
        agrees = sizes.get("test_size", pool - train) == pool - train
        return pool, train, agrees & (train > 0) & (train < pool) & (pool <= MAX_POOL_SIZE)

    def _read_pool_errors(self, pool: Ints) -> tuple[Ints, Bools]:
        rounded = np.zeros(self._count, dtype=np.bool_)
        if not self._has("mu"):
            return self._read_counts("pool_errors"), rounded
        errors = np.full(self._count, _UNREAD)
        for row, (mu, size) in enumerate(zip(self._read_column("mu", MU.check, None), pool.tolist(), strict=True)):
            if mu is not None and size > 0:
                errors[row] = nearest = nearest_count(mu, size)
                rounded[row] = was_rounded(mu, nearest, size)
        if self._has("pool_errors"):
            errors[errors != self._read_counts("pool_errors")] = _UNREAD
        return errors, rounded

    def _has(self, name: str) -> bool:
        return name in self._columns or self._defaults[name] is not None

    def _read_counts(self, name: str) -> Ints:
        if name in self._columns and not self._sheet.in_percent(self._columns[name]):
            texts = self._sheet.texts(self._columns[name])
            digits = "".join(texts)
            if digits.isascii() and digits.isdigit() and all(texts) and max(map(len, texts)) <= 10:
                return np.array(list(map(int, texts)))
        return np.array(self._read_column(name, lambda value: _COUNT.check(name, value), _UNREAD))

    def _read_column(self, name: str, check: Callable[[Any], _Value], unread: _Value) -> list[_Value]:
        """Return a column's checked values, with `unread` where the check fails. Each distinct text is checked once."""
        if name not in self._columns:
            return [check(self._defaults[name])] * self._count
        texts = self._sheet.texts(column := self._columns[name])
        values = {}
        for text, row in dict(zip(texts, range(self._count), strict=True)).items():
            try:
                values[text] = check(text if name == "side" else self._sheet.exact(row, column))
            except InputError:
                values[text] = unread
        return [values[text] for text in texts]

    def _read_row(self, row: int) -> tuple[int, int, int, Exact, Side, bool]:
        """Return m, l, p, η, the side and whether μ was rounded, or raise an error that names the row's line."""
        sheet, columns, given = self._sheet, self._columns, dict(self._defaults)
        for name, column in columns.items():
            if text := sheet.rows[row].cells[column]:
                given[name] = text if name == "side" or not is_number(text) else sheet.exact(row, column)
            elif not _settled_by_others(name, sheet.rows[row].cells, columns):
                raise sheet.error(row, column, "the value is missing; fill it in or remove the row")
        try:
            train, _, pool = check_split(given["train_size"], given["test_size"], given["pool_size"])
            mu = MU.optional(given["mu"])
            if mu is not None and given["pool_errors"] is None:
                errors = nearest_count(mu, pool)
            else:
                errors = check_pool_errors(given["pool_errors"], pool)
                if mu is not None and nearest_count(mu, pool) != errors:
                    raise InputError(f"`mu` {mu} contradicts `pool_errors` {errors} in a pool of {pool:,}")
            eta, side = ETA.check(given["eta"]), SIDE.check(given["side"])
        except InputError as error:
            blamed = next((name for name in error.arguments if name in columns), None)
            if blamed is None:
                raise InputError(f"{sheet.name}, line {sheet.rows[row].line}: {error.args[0]}") from None
            raise sheet.error(row, columns[blamed], str(error)) from None
        return pool, train, errors, eta, side, mu is not None and was_rounded(mu, errors, pool)


def _settled_by_others(name: str, cells: list[str], columns: dict[str, int]) -> bool:
    """Return whether a row may leave this cell empty: two sizes settle the third, and μ and p each other."""
    for group in (("train_size", "test_size", "pool_size"), ("mu", "pool_errors")):
        if name in group:
            return all(other in columns and cells[columns[other]] for other in group if other != name)
    return False
