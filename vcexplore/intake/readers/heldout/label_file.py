"""Labels that lie in another file than the predictions, in the same order or under the same identifiers."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from vcexplore.base.errors import InputError, UnclearColumns, quoted
from vcexplore.base.types import Bools, Ints
from vcexplore.core.data.doubt import Fact
from vcexplore.intake.formats.kinds import read_table
from vcexplore.intake.table.classes import classes_in
from vcexplore.intake.table.columns import Column
from vcexplore.intake.table.heading import is_index
from vcexplore.intake.table.names import (
    TRUTH_NAMES,
    Role,
    is_index_name,
    role_of,
    says_prediction,
    says_result,
)
from vcexplore.intake.table.records import plain_name
from vcexplore.intake.table.table import Table

_SAMPLE_ROWS = 200
_NO_ID = ("nan", "null", "none", "<na>", "n/a", "?")


def usual_label(table: Table, among: list[int]) -> int | None:
    """Return the one of these columns that has a usual name for labels, or None. Refuse if two have."""
    for names in TRUTH_NAMES:
        found = [index for index in among if table.header and plain_name(table.header[index]) in names]
        if len(found) > 1:
            first, second = map(table.column_name, found[:2])
            raise InputError(f"`label` must say which is meant in {table.name}: {first} or {second}")
        if found:
            return found[0]
    return None


def label_column(labels: Table, label: object, predictions: Table, ids: Collection[int]) -> tuple[Table, int]:
    """Return the table of labels and the index of their column. One-hot labels become a single column."""
    if label is not None:
        return labels, labels.find("label", label)
    guessed = [index for index, name in enumerate(labels.header or ()) if says_prediction(name)]
    if guessed and usual_label(labels, list(range(labels.width))) is None:
        raise InputError(
            f"`label_file` must hold the true classes, but {labels.name} has {labels.column_name(guessed[0])}, "
            "named for predictions; swap the two files, or name the column of true classes with `label`"
        )
    if labels.width == 1:
        return labels, 0
    if labels.header is None and not ids and all(labels.column(index).words is None for index in range(labels.width)):
        bits = np.column_stack([labels.column(index).values for index in range(labels.width)])
        if np.isin(bits, (0, 1)).all() and (bits.sum(axis=1) == 1).all():
            labels.notes.append(
                Fact(f"{labels.name}: the labels are in one-hot form; its columns are classes 0, 1, ….")
            )
            return replace(read_table(bits.argmax(axis=1), name=labels.name), notes=labels.notes), 0
    rest = [index for index in range(labels.width) if not labels.header or role_of(labels.header[index]) is None]
    rest = [index for index in rest if not says_result(labels.names[index]) and index not in ids]
    # A submission names its column of predictions as the solution names the labels.
    shared = [index for index in rest if labels.header and labels.header[index] in (predictions.header or ())]
    if len(shared) == 1 and predictions.width <= 2 and usual_label(labels, rest) is None:
        rest = shared
    if (found := usual_label(labels, rest)) is None and len(rest) != 1:
        raise labels.refusal(f"`label` is needed, to say where the true classes are: {labels.choices}")
    return labels, rest[0] if found is None else found


def match_ids(table: Table, labels: Table, own: int, theirs: int) -> Table:
    """Return the labels in the order of the predictions, given each table's column of identifiers."""
    import pandas as pd

    if (paired := _pair_texts(table.cells[own], labels.cells[theirs])) is not None:
        return labels.take(paired)
    sides = ((table, own), (labels, theirs))
    numbers = [each.plain_numbers(index) for each, index in sides]
    ids = []
    for (each, index), values in zip(sides, numbers, strict=True):
        if values is None or any(other is None for other in numbers):
            column = each.spelled(index)
            # macOS stores the accents of file names apart from their letters.
            words = [None if word.lower() in _NO_ID else normalize("NFC", word) for word in column.words or ()]
            values = np.array([*words, None], dtype=object)[column.values]
        ids.append(keys := pd.Index(values))
        _refuse_ids(each, index, keys.isna(), "is missing", "fill it in")
        if not keys.is_unique:
            _refuse_ids(each, index, keys.duplicated(), "is repeated", "keep one row for each case")
    positions = ids[1].get_indexer(ids[0])
    _refuse_ids(table, own, positions < 0, f"is not in {labels.name}", "give every prediction a label")
    remedy = "dropping such cases would flatter the model, so give each a prediction, such as abstain"
    _refuse_ids(labels, theirs, np.bincount(positions, minlength=labels.rows) == 0, f"is not in {table.name}", remedy)
    return labels.take(positions)


def _pair_texts(own: Any, theirs: Any) -> Ints | None:
    """Return each own text's row among theirs, or None unless the two pair up exactly as they are written.

    This is the usual case, and is several times quicker than tidying each text first.
    """
    import pandas as pd

    if not all(isinstance(getattr(each, "dtype", None), pd.StringDtype) for each in (own, theirs)):
        return None
    codes, distinct = pd.factorize(pd.concat([theirs, own]))
    rows: Ints = codes[len(theirs) :]
    is_complete = len(own) == len(theirs) == len(distinct) and codes.min() >= 0
    is_paired = is_complete and np.array_equal(codes[: len(theirs)], np.arange(len(theirs)))
    is_paired = is_paired and bool(np.bincount(rows, minlength=len(rows)).all())
    return rows if is_paired and not distinct.str.lower().isin(("", *_NO_ID)).any() else None


def _refuse_ids(table: Table, index: int, rows: Bools, problem: str, remedy: str) -> None:
    """Raise InputError at the first of those rows, if there is one."""
    if count := int(np.count_nonzero(rows)):
        row, more = int(rows.argmax()), f", like {count - 1:,} more" if count > 1 else ""
        value = f"{quoted(table.cell(row, index))} " if table.cell(row, index) else ""
        raise table.error(row, index, f"the `id` {value}{problem}{more}; {remedy}")


def find_id_columns(table: Table, labels: Table, wanted: object) -> tuple[int, int]:
    """Return the columns of the predictions and of the labels that `id` names, as COLUMN or A=B."""
    own, sign, theirs = str(wanted).partition("=") if str(wanted) not in table.names else (str(wanted), "", "")
    try:
        return table.find("id", own), labels.find("id", theirs if sign else own)
    except InputError as error:
        hint = "" if sign else f"; if the files name it differently, give A=B, with A in {table.name}"
        raise InputError(error.args[0] + hint) from None


def join_label_file(table: Table, labels: Table, label_index: int, wanted: set[str], ids: Collection[int]) -> Table:
    """Return the predictions, with the columns of the labels' file that are `wanted` or could raise a doubt.

    `ids` has the labels' column of identifiers, if the rows were matched by one.
    """
    if labels.rows != table.rows:
        raise table.refusal(
            f"`label_file` must have a row for each prediction, but {labels.name} has {labels.rows:,} rows and "
            f"{table.name} has {table.rows:,}"
        )
    _check_order(table, labels, {label_index, *ids}, is_joined=bool(ids))
    more: dict[str, Column] = {}
    for index, name in enumerate(labels.header or ()):
        is_relevant = role_of(name) or plain_name(name) in wanted
        if is_relevant and index not in (label_index, *ids) and name not in (table.header or ()):
            more[name] = Column(*classes_in(labels, index, literal=True))
    if not more:
        return table
    return replace(table, header=[*(table.header or table.names), *more], cells=[*table.cells, *more.values()])


def _check_order(table: Table, labels: Table, without: Collection[int], *, is_joined: bool) -> None:
    """Refuse two files whose identifiers, whatever they are called, are in different orders.

    The labels' columns `without` are no identifiers to check. Once the rows are joined, only namesakes must agree.
    """
    is_proved, conflicts = is_joined, []
    their_columns = _find_identifiers(labels, without)
    for index, own in _find_identifiers(table).items() if their_columns else ():
        for other, theirs in their_columns.items():
            name, their_name = (
                (each.header or each.names)[column_index] for each, column_index in ((table, index), (labels, other))
            )
            is_namesake = bool(table.header and plain_name(name)) and plain_name(name) == plain_name(their_name)
            if is_joined and is_index_name(name):
                continue
            if not (differs := own != theirs).any():
                # Row numbers agree in any order of the cases, so only other identifiers outweigh a chance overlap.
                is_proved |= not is_index(own.tolist())
            elif is_namesake or 2 * len(set(own) & set(theirs)) > len(set(own)):
                conflicts.append((not is_namesake, index, int(differs.argmax()), other))
    if conflicts and not (is_proved and min(conflicts)[0]):
        _, index, row, other = min(conflicts)
        problem = f"{quoted(table.cell(row, index))} stands where {labels.name} has {quoted(their_columns[other][row])}"
        if is_joined:
            raise table.error(row, index, f"{problem} for the same `id`; name a column that identifies the cases")
        remedy = "sort both files by this column, or match their rows by it with `id`"
        names = "=".join(dict.fromkeys((table.names[index], labels.names[other])))
        raise UnclearColumns(table.error(row, index, f"{problem}; {remedy}").args[0], [{"id": names}])


def _find_identifiers(table: Table, without: Collection[int] = ()) -> dict[int, NDArray[np.object_]]:
    """Return the text of each column that is named like an identifier, or that hardly repeats and has no fractions."""
    start, found = table.start(_SAMPLE_ROWS), {}
    for index in range(table.width):
        cells = start.cells[index]
        has_fractions = isinstance(cells, np.ndarray) and cells.dtype.kind == "f" and (cells > np.floor(cells)).any()
        if index in without or has_fractions:
            continue
        is_named = table.header is not None and role_of(table.header[index]) is Role.IDENTIFIER
        if is_named or len(start.spelled(index).words or ()) > max(5, 0.9 * start.rows):
            codes, names = classes_in(table, index, literal=True)
            found[index] = np.array([*names, ""], dtype=object)[codes]
    return found
