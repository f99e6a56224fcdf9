"""The labels of a data set."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vcexplore.base.errors import InputError, listed, quoted
from vcexplore.base.types import Bools, Ints
from vcexplore.core.data.cells import SUMMARIES, TRUTHS, plain_number
from vcexplore.core.data.doubt import Fact
from vcexplore.intake.table.classes import classes_in, lookalikes
from vcexplore.intake.table.table import LABEL_NAMES, Table

_MOST_CLASSES = 1000
_FEW_CLASSES = 20
_RARE_ROWS = 2


class Labels(NamedTuple):
    """A table's column of labels, coded by class."""

    table: Table
    column_index: int
    #: Each row's index in `classes`, or −1 where it has no label.
    codes: Ints
    classes: list[str]

    def texts(self, rows: Bools) -> NDArray[np.str_]:
        """Return the labels of those rows as strings."""
        return np.take(np.array(self.classes), self.codes[rows])

    def targets(self, rows: Bools) -> NDArray[Any]:
        """Return the labels of those rows as booleans, numbers or strings. Text given in memory stays text."""
        given = None if self.table.find_lines else self._first_given()
        numbers = [plain_number(name) for name in self.classes]
        values: list[Any] = self.classes
        if not isinstance(given, str):
            if all(name.lower() in TRUTHS for name in self.classes):
                values = [bool(TRUTHS[name.lower()]) for name in self.classes]
            elif all(name.lstrip("-").isdecimal() and len(name) < 19 for name in self.classes):
                values = [int(name) for name in self.classes]
            elif None not in numbers:
                values = numbers
        # 3.1 and 3.10 are two classes, and would be one number.
        if len(set(values)) < len(self.classes):
            values = self.classes
        return np.take(np.array(values), self.codes[rows])

    def _first_given(self) -> object:
        """Return the first label that is not missing, as the source holds it."""
        row, frame = int((self.codes >= 0).argmax()), self.table.frame
        return self.table.cells[self.column_index][row] if frame is None else frame.iloc[row, self.column_index]


def label_column(table: Table, label: object) -> int:
    """Return the index of the column of labels: the one that `label` names, or else the usual one."""
    found = table.named("label", LABEL_NAMES) if label is None else table.find("label", label)
    if found is None and table.usual_label is not None:
        found = table.usual_label
        table.note(found, "was taken as the labels, since it is the last")
    if found is None:
        raise table.refusal(f"`label` is needed, as {table.choices}")
    return found


def labels_in(table: Table, index: int, known: list[str] | None = None) -> Labels:
    """Read a column as labels. `known` has the classes of the training set, if these are other rows."""
    codes, classes = classes_in(table, index, known)
    is_lone_word = known is None and len(classes) == 1 and plain_number(classes[0]) is None
    if is_lone_word and "NA" in classes_in(table, index, literal=True).names:
        known = [*classes, "NA"]
        codes, classes = classes_in(table, index, known)
        table.note(index, "has only one other class, so NA was taken as a class, and not as missing")
    if not classes:
        raise table.error(0, index, "the label is missing, and so is every other")
    if len(classes) > min(_MOST_CLASSES, max(_FEW_CLASSES, table.rows // 2)) and known is None:
        raise InputError(
            f"`label`: {table.name} has {len(classes):,} different labels in {table.rows:,} rows; classes are needed. "
            "Is the label a quantity or a name? Then group its values, or choose another column"
        )
    return Labels(table, index, codes, classes)


def note_odd_classes(labels: Labels, rows: Bools) -> None:
    """Add notes on classes that are empty, rare, spelled alike, or perhaps a quantity."""
    table, classes = labels.table, labels.classes
    counts = np.bincount(labels.codes[rows], minlength=len(classes))
    if lost := [name for name, count in zip(classes, counts, strict=True) if not count]:
        table.notes.append(Fact(f"{table.name}: no row is left of the class {listed(lost)}."))
    rare = np.flatnonzero((counts > 0) & (counts <= _RARE_ROWS)).tolist()
    if len(rare) > 3:
        names = listed([classes[code] for code in rare])
        table.notes.append(Fact(f"{table.name}: {len(rare)} classes have only one or two rows: {names}."))
    for code in rare if len(rare) <= 3 else ():
        size, where = "one row" if counts[code] == 1 else "two rows", table.where_all(rows & (labels.codes == code))
        table.notes.append(Fact(f"{table.name}: the class {quoted(classes[code])} has only {size} ({where})."))
    if len(classes) > _FEW_CLASSES and all(plain_number(name) is not None for name in classes):
        table.notes.append(Fact(f"{table.name}: each of the {len(classes)} numbers among the labels is a class."))
    if pair := lookalikes(classes):
        table.notes.append(Fact(f"{table.name}: the labels {pair} look alike, but count as two classes."))


def refuse_a_summary(table: Table, codes: Ints) -> None:
    """Raise InputError if a file's last row has a class of its own and is named like a total."""
    last = table.rows - 1
    if table.find_lines is None or codes[last] < 0 or np.count_nonzero(codes == codes[last]) > 1:
        return
    if (word := table.cell(last, 0)).lower().rstrip(":") in SUMMARIES:
        raise table.error(last, 0, f"{word} looks like a summary of the other rows; remove or rename it")
