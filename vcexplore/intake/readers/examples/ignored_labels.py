"""Decide which rows count for a certificate. None is left out for its label unless the user asks."""

from typing import Any, NamedTuple

import numpy as np

from vcexplore.base.errors import InputError, quoted
from vcexplore.base.types import Bools
from vcexplore.core.data.doubt import Doubt
from vcexplore.intake.readers.heldout.marks import SIGNS, likely_padding
from vcexplore.intake.readers.heldout.rows import ignored_codes, ignored_values, keeps_every_label
from vcexplore.intake.table.classes import classes_in
from vcexplore.intake.table.labels import Labels, labels_in
from vcexplore.intake.table.table import Table


class KeptLabels(NamedTuple):
    #: Which of the table's rows are kept, and their labels.
    rows: Bools
    labels: Labels
    #: Completes "the cases …", if any were left out.
    restriction: str | None
    doubts: list[Doubt]


def keep_labelled_rows(table: Table, index: int, ignore_label: Any) -> KeptLabels:
    """Leave out the rows that `ignore_label` names, and refuse any other row without a label."""
    written = classes_in(table, index, literal=True)
    values = ignored_values(ignore_label, written.names)
    ignored = ignored_codes(table, index, written.names, values)
    rows, restriction = ~np.isin(written.codes, list(ignored)), None
    if not rows.any():
        raise InputError(f"{table.name}: every row has a label that is ignored, so no case is left; see `ignore_label`")
    if not rows.all():
        names = " or ".join(written.names[code] if code >= 0 else "missing" for code in sorted(ignored))
        table.note(index, f"is {names} in {np.count_nonzero(~rows):,} of {table.rows:,} rows, which were left out")
        table, restriction = table.take(rows), f"whose label is not {names}"
    labels, doubts = labels_in(table, index), []
    if any(map(keeps_every_label, values)):
        labels = Labels(table, index, *classes_in(table, index, literal=True))
    # Padding flatters a model by being common, so -1 beside 0 and 1 is a class unless most rows have it.
    elif labels.classes != SIGNS or 2 * np.count_nonzero(labels.codes == 0) > table.rows:
        doubts = likely_padding(table, index, labels.classes)
    if (missing := labels.codes < 0).any():
        row = int(missing.argmax())
        code = written.codes[rows][row]
        problem = f"the label is missing in {np.count_nonzero(missing):,} of {table.rows:,} rows"
        if code < 0:
            raise table.error(row, index, f"{problem}; fill it in, or leave those rows out with `ignore_label` NA")
        word = quoted(written.names[code])
        remedy = f"leave those rows out with `ignore_label` {word}, or take it as a class with `ignore_label` none"
        raise table.error(row, index, f"{problem}, and here it is {word}; {remedy}")
    return KeptLabels(rows, labels, restriction, doubts)
