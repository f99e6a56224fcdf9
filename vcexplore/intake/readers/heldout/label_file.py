"""Labels that lie in another file than the predictions, row for row."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from vcexplore.base.errors import InputError, quoted
from vcexplore.intake.formats.kinds import read_table
from vcexplore.intake.table.classes import classes_in
from vcexplore.intake.table.columns import Column
from vcexplore.intake.table.heading import is_index
from vcexplore.intake.table.names import TRUTH_NAMES, Role, role_of, says_result
from vcexplore.intake.table.records import plain_name
from vcexplore.intake.table.table import Table

_SAMPLE_ROWS = 200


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


def label_column(labels: Table, label: object) -> tuple[Table, int]:
    """Return the table of labels and the index of their column. One-hot labels become a single column."""
    if label is not None:
        return labels, labels.find("label", label)
    if labels.width == 1:
        return labels, 0
    if labels.header is None and all(labels.column(index).words is None for index in range(labels.width)):
        bits = np.column_stack([labels.column(index).values for index in range(labels.width)])
        if np.isin(bits, (0, 1)).all() and (bits.sum(axis=1) == 1).all():
            labels.notes.append(f"{labels.name}: the labels are in one-hot form; its columns are classes 0, 1, ….")
            return replace(read_table(bits.argmax(axis=1), name=labels.name), notes=labels.notes), 0
    rest = [index for index in range(labels.width) if not labels.header or role_of(labels.header[index]) is None]
    rest = [index for index in rest if not says_result(labels.names[index])]
    if (found := usual_label(labels, rest)) is None and len(rest) != 1:
        raise labels.refusal(f"`label` is needed, to say where the true classes are: {labels.choices}")
    return labels, rest[0] if found is None else found


def with_header(table: Table, labels: Table, label_index: int) -> Table:
    """Return the predictions with their first row as the header, if it is one too many and lists the classes."""
    if table.header is not None or table.rows != labels.rows + 1 or table.width < 3:
        return table
    first = [table.cell(0, index) for index in range(table.width)]
    if first[1:] not in (classes_in(labels, label_index).names, list(map(str, range(table.width - 1)))):
        return table
    return replace(table.take(np.arange(table.rows) > 0), header=first)


def join_label_file(table: Table, labels: Table, label_index: int, wanted: set[str]) -> Table:
    """Return the predictions, with the columns of the labels' file that are `wanted` or could raise a doubt."""
    if labels.rows != table.rows:
        raise table.refusal(
            f"`label_file` must have a row for each prediction, but {labels.name} has {labels.rows:,} rows and "
            f"{table.name} has {table.rows:,}"
        )
    _check_order(table, labels, label_index)
    more: dict[str, Column] = {}
    for index, name in enumerate(labels.header or ()):
        if index != label_index and name not in (table.header or ()) and (role_of(name) or plain_name(name) in wanted):
            more[name] = Column(*classes_in(labels, index, literal=True))
    if not more:
        return table
    return replace(table, header=[*(table.header or table.names), *more], cells=[*table.cells, *more.values()])


def _check_order(table: Table, labels: Table, label_index: int) -> None:
    """Refuse two files whose identifiers, whatever they are called, are in different orders."""
    is_proved, conflicts = False, []
    their_columns = _identifiers(labels, without=label_index)
    for index, own in _identifiers(table).items() if their_columns else ():
        for other, theirs in their_columns.items():
            name, their_name = (
                (each.header or each.names)[column_index] for each, column_index in ((table, index), (labels, other))
            )
            is_namesake = bool(table.header and plain_name(name)) and plain_name(name) == plain_name(their_name)
            if not (differs := own != theirs).any():
                # Row numbers agree in any order of the cases, so only other identifiers outweigh a chance overlap.
                is_proved |= not is_index(own.tolist())
            elif is_namesake or 2 * len(set(own) & set(theirs)) > len(set(own)):
                conflicts.append((not is_namesake, index, int(differs.argmax()), other))
    if conflicts and not (is_proved and min(conflicts)[0]):
        _, index, row, other = min(conflicts)
        raise table.error(
            row,
            index,
            f"{quoted(table.cell(row, index))} stands where {labels.name} has {quoted(their_columns[other][row])}; "
            "rows are matched by their order, so sort both files by this column",
        )


def _identifiers(table: Table, without: int | None = None) -> dict[int, NDArray[np.object_]]:
    """Return the text of each column that is named like an identifier, or that hardly repeats and has no fractions."""
    start, found = table.start(_SAMPLE_ROWS), {}
    for index in range(table.width):
        cells = start.cells[index]
        has_fractions = isinstance(cells, np.ndarray) and cells.dtype.kind == "f" and (cells > np.floor(cells)).any()
        if index == without or has_fractions:
            continue
        is_named = table.header is not None and role_of(table.header[index]) is Role.IDENTIFIER
        if is_named or len(start.spelled(index).words or ()) > max(5, 0.9 * start.rows):
            codes, names = classes_in(table, index, literal=True)
            found[index] = np.array([*names, ""], dtype=object)[codes]
    return found
