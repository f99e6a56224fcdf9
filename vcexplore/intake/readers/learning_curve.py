"""Read a learning curve that was measured elsewhere, from a table such as `size,train_error,test_error`."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import compress
from unicodedata import normalize

import numpy as np

from vcexplore.base.errors import InputError, listed, quoted
from vcexplore.base.types import MAX_POOL_SIZE, Floats, Ints
from vcexplore.core.data.doubt import Fact
from vcexplore.core.effective.forecast import CurvePoint
from vcexplore.intake.table.records import Sheet, Vocabulary, plain_name, read_sheet
from vcexplore.intake.text import Text
from vcexplore.params.numbers import is_number, parse_number

Pairs = Sequence[tuple[str, str]]

_TRAINING = ("train", "training")
_TESTING = ("test", "testing", "val", "valid", "validation", "cv", "holdout", "heldout", "dev", "eval")
_ERRORS = ("error", "errors", "err", "errorrate")
_ACCURACIES = ("accuracy", "acc")
_SIZES = ("size", "sizes", "n", "l", "rows", "examples", "samples")
# A column with one of these names tells whole curves apart.
_CURVE_NAMES = ("model", "learner", "classifier", "estimator", "algorithm", "experiment", "dataset")
_REPEATS = ("fold", "cvfold", "split", "seed", "randomstate", "repeat", "rep", "repetition", "run", "trial")


def _combine_names(starts: tuple[str, ...], ends: tuple[str, ...]) -> list[str]:
    """Return every name that is one of `starts` followed by one of `ends`."""
    return [start + end for start in starts for end in ends]


COLUMNS: Vocabulary = {
    "size": [*_SIZES, "ntrain", "nsamples", "samplesize", *_combine_names(_TRAINING, _SIZES)],
    "train_error": _combine_names(_TRAINING, _ERRORS),
    "test_error": _combine_names(_TESTING, _ERRORS),
    "train_accuracy": _combine_names(_TRAINING, _ACCURACIES),
    "test_accuracy": _combine_names(_TESTING, _ACCURACIES),
    "repeat": _combine_names(_REPEATS, ("", "id", "index", "idx")),
}


def read_curve(text: Text, columns: Pairs = (), where: Pairs = ()) -> tuple[list[CurvePoint], list[str]]:
    """Return the points by rising size, and notes on how they were read. Repeats at one size are averaged.

    `columns` pairs a key of `COLUMNS` with the file's name for it, and `where` a column with a value to keep.
    """
    given_names = [name for _, name in columns] + [name for name, _ in where]
    sheet = read_sheet(text, {**COLUMNS, "given": [plain_name(name) for name in given_names]})
    roles = _CurveColumns(sheet, columns)
    _choose_rows(sheet, where)
    _skip_failed_fits(sheet, roles)
    sizes = sheet.wholes(roles.size, 1, MAX_POOL_SIZE)
    _refuse_mixtures(sheet, roles, sizes)
    if roles.train is None:
        training = np.full(len(sizes), np.nan)
        sheet.notes.append(Fact(f"{sheet.name}: no training errors were read, so the forecast falls towards 0."))
    else:
        training = _read_error_rates(sheet, *roles.train, needed=sizes == sizes.max())
    testing = _read_error_rates(sheet, *roles.test, needed=sizes > 0)
    distinct, size_index, repeats = np.unique(sizes, return_inverse=True, return_counts=True)
    if repeats.max() > 1:
        sheet.notes.append(Fact(f"{sheet.name}: the rows of each size were averaged, as repeats of one experiment."))
    counted = np.bincount(size_index, ~np.isnan(training))
    mean_training = np.bincount(size_index, np.nan_to_num(training)) / np.where(counted, counted, np.nan)
    means = distinct, mean_training, np.bincount(size_index, testing) / repeats
    return [CurvePoint(*point) for point in zip(*(each.tolist() for each in means), strict=True)], list(sheet.notes)


class _CurveColumns:
    """The index of each column that is read. `train` and `test` pair it with whether the column holds accuracies."""

    def __init__(self, sheet: Sheet, columns: Pairs) -> None:
        self._sheet = sheet
        self._named: dict[str, int] = {}
        header = sheet.header or []
        # A column such as split may also hold train and test, which are no repeats.
        self.repeats = [
            index
            for index, name in enumerate(header)
            if plain_name(name) in COLUMNS["repeat"] and all(map(_has_digit, set(sheet.texts(index)) - {""}))
        ]
        for role, name in columns:
            if role not in COLUMNS:
                raise InputError(f"`columns` has no role {quoted(role)}; the roles are {', '.join(COLUMNS)}")
            column = _find_named_column(sheet, name, "columns")
            if role == "repeat":
                self.repeats.append(column)
            elif role in self._named or column in self._named.values():
                raise InputError(f"`columns` names {role if role in self._named else quoted(name)} twice")
            else:
                self._named[role] = column
        size = self._named["size"] if "size" in self._named else self._find_usual("size")
        if size is None:
            raise _build_missing_column_error(sheet, "size", "size=NAME")
        test, train = self._find_rates("test"), self._find_rates("train")
        if test is None:
            raise _build_missing_column_error(
                sheet, "test_error or test_accuracy", "test_accuracy=NAME,train_accuracy=NAME"
            )
        # Training errors may stand under a name that is not known, so only a user who names columns goes without.
        if train is None and not self._named.keys() & {"test_error", "test_accuracy"}:
            named = f"test_{'accuracy' if test[1] else 'error'}={shlex.quote(header[test[0]])}"
            raise _build_missing_column_error(
                sheet, "train_error or train_accuracy", f"train_accuracy=NAME, or {named} if there is none"
            )
        self.size, self.train, self.test = size, train, test

    @property
    def in_use(self) -> set[int]:
        """The indices of all the columns that have a role."""
        return {self.size, *self.repeats, *(rates[0] for rates in (self.train, self.test) if rates)}

    def _find_rates(self, part: str) -> tuple[int, bool] | None:
        """Return the column for "train" or "test" and whether it holds accuracies, or None if there is none."""
        errors, accuracies = f"{part}_error", f"{part}_accuracy"
        if errors in self._named and accuracies in self._named:
            raise InputError(f"`columns` names both {errors} and {accuracies}; give only one of them")
        for find in (self._named.get, self._find_usual):
            for role in (errors, accuracies):
                if (column := find(role)) is not None:
                    return column, role == accuracies
        return None

    def _find_usual(self, role: str) -> int | None:
        """Return the one column that has a usual name for the role, and was not given another."""
        header = enumerate(self._sheet.header or ())
        found = [index for index, name in header if plain_name(name) in COLUMNS[role]]
        found = [index for index in found if index not in self._named.values()]
        if len(found) > 1:
            first, second = map(self._sheet.column_name, found[:2])
            raise InputError(
                f"{self._sheet.name}: {first} and {second} could both be {role}; choose with `columns` {role}=NAME"
            )
        return found[0] if found else None


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _find_named_column(sheet: Sheet, name: str, argument: str) -> int:
    """Return the index of the column with that name, or failing that with another spelling of it."""
    header = sheet.header or []
    exact = [index for index, other in enumerate(header) if other == name]
    found = exact or [index for index, other in enumerate(header) if plain_name(other) == plain_name(name)]
    if len(found) == 1:
        return found[0]
    has = f"its columns are {listed(header)}" if header else "it has no header"
    raise InputError(f"`{argument}` must name one column of {sheet.name}, not {quoted(name)}; {has}")


def _keep_rows(sheet: Sheet, wanted: Sequence[bool]) -> None:
    """Keep only the wanted rows of the sheet."""
    # The decimal mark is cached, so asking now lets the whole file decide it.
    _ = sheet.decimal_mark
    sheet.rows = list(compress(sheet.rows, wanted))


def _choose_rows(sheet: Sheet, where: Pairs) -> None:
    """Keep the rows that have one of the values given for each column. Numbers match by value, as 0.10 does 0.1."""
    values_by_column = defaultdict(list)
    for name, value in where:
        values_by_column[_find_named_column(sheet, name, "where")].append(value)
    for column, values in values_by_column.items():
        texts = sheet.texts(column)
        matching: dict[str, str] = {}
        for value in values:
            found = {text for text in set(texts) if _is_same_value(text, value)}
            if not found:
                raise InputError(
                    f"`where` leaves no row of {sheet.name}: {sheet.column_name(column)} has "
                    f"{listed(list(dict.fromkeys(texts)))}, not {quoted(value)}"
                )
            matching |= dict.fromkeys(found, min(found))
        _keep_rows(sheet, [text in matching for text in texts])
        for row in sheet.rows:  # two spellings of one value are not two curves
            row.cells[column] = matching[row.cells[column]]
        if others := [text for text in dict.fromkeys(texts) if text not in matching]:
            sheet.notes.append(
                Fact(f"{sheet.name}: rows with {listed(others)} in {sheet.column_name(column)} were left out.")
            )


def _is_same_value(cell: str, typed: str) -> bool:
    """Return whether a cell is the value that the user typed: the same number, or the same text in any case."""
    if is_number(cell) and is_number(typed):
        # The user may type a decimal point where the file has a comma.
        numbers = {parse_number(cell, "."), parse_number(cell, ",")} if "," in cell else {parse_number(cell, ".")}
        return cell == typed or parse_number(typed, ".") in numbers - {None}
    return normalize("NFKC", cell).casefold() == normalize("NFKC", typed).casefold()


def _skip_failed_fits(sheet: Sheet, roles: _CurveColumns) -> None:
    """Drop the rows without a test error, which is how scikit-learn records a fit that failed."""
    failed = np.isnan(sheet.floats(roles.test[0], blank_allowed=True))
    if failed.all():
        raise InputError(f"{sheet.name}: {sheet.column_name(roles.test[0])} has no values")
    if failed.any():
        sizes = list(dict.fromkeys(compress(sheet.texts(roles.size), failed)))
        sheet.notes.append(Fact(f"{sheet.name}: rows without a test error were skipped, at the size {listed(sizes)}."))
        _keep_rows(sheet, (~failed).tolist())


def _read_error_rates(sheet: Sheet, column: int, is_accuracy: bool, needed: np.ndarray) -> Floats:
    """Return a column as error rates, with NaN for a missing value. The `needed` rows must have one."""
    rates = sheet.floats(column, blank_allowed=True)
    allowed = np.where(np.isnan(rates), ~needed, (rates >= 0) & (rates <= 1))
    sheet.require(column, allowed, "a rate from 0 to 1 (write a percentage with %)")
    return 1 - rates if is_accuracy else rates


def _refuse_mixtures(sheet: Sheet, roles: _CurveColumns, sizes: Ints) -> None:
    """Refuse a file in which a column that is no repeat tells the rows of one size apart.

    Once the repeats tell all rows apart, a column such as the time of a fit varies too. So a column then counts only
    if it runs through the same values at every size, as a setting does.
    """
    runs = list(zip(sizes.tolist(), *map(sheet.texts, roles.repeats), strict=True))
    run_count = len(set(runs))
    settings = []
    for column, name in enumerate(sheet.header or ()):
        texts = sheet.texts(column)
        is_index = not name or plain_name(name) in ("index", "unnamed0")
        if column in roles.in_use or len(set(texts)) == 1 or (is_index and all(map(str.isdigit, texts))):
            continue
        splits_runs = len(set(zip(runs, texts, strict=True))) > run_count
        if splits_runs or plain_name(name) in _CURVE_NAMES or _occurs_evenly_at_every_size(sizes, texts):
            settings.append(column)
    if settings:
        column = min(settings, key=lambda column: len(set(sheet.texts(column))))
        name, values = (sheet.header or [])[column], list(dict.fromkeys(sheet.texts(column)))
        raise InputError(
            f"{sheet.name} holds more than one curve: {sheet.column_name(column)} has {listed(values)}. Choose one "
            f"with `where` {shlex.quote(f'{name}={values[-1]}')}, or average them as repeats with `columns` "
            f"{shlex.quote(f'repeat={name}')}"
        )


def _occurs_evenly_at_every_size(sizes: Ints, texts: list[str]) -> bool:
    """Return whether every value occurs at every size, and equally often."""
    counts = Counter(zip(sizes.tolist(), texts, strict=True))
    return len(counts) == len(set(sizes.tolist())) * len(set(texts)) and len(set(counts.values())) == 1


def _build_missing_column_error(sheet: Sheet, wanted: str, naming: str) -> InputError:
    """Return the refusal of a file without the `wanted` column. `naming` is an example of `columns`."""
    if sheet.header:
        advice = f"found {listed(sheet.header)}. Say which is which with `columns`, as in {naming}"
    else:
        advice = "add the header size,train_error,test_error"
    return InputError(f"{sheet.name}, above line {sheet.rows[0].line}: no column is named {wanted}; {advice}")
