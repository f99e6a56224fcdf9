"""The rows that are left out before any is scored: those of another split or setting, and padding."""

import numpy as np

from vcexplore.base.errors import InputError, listed, quoted
from vcexplore.core.data.cells import plain_number
from vcexplore.core.data.doubt import Doubt, Fact
from vcexplore.intake.readers.heldout.cases import CaseTable
from vcexplore.intake.readers.heldout.doubts import is_irregular, names_fitted_models
from vcexplore.intake.readers.heldout.marks import NO_LABEL, PADDED_TOKEN
from vcexplore.intake.table.classes import Classes, classes_in, find_class
from vcexplore.intake.table.names import is_truth_name, role_of, says_prediction, says_result, says_score
from vcexplore.intake.table.table import Table
from vcexplore.params.pairs import several

#: The label that PyTorch's losses and Hugging Face's collators give to padding.
_PADDING = "-100"
_HOLDS = {"label": "labels", "prediction": "predictions", "correct": "results", "loss": "losses", "score": "scores"}


def keep_wanted_rows(cases: CaseTable) -> None:
    """Keep only the rows that `where` asks for. Several values of one column are alternatives."""
    table, wanted = cases.table, dict[int, list[object]]()
    for column, value in cases.source.conditions:
        wanted.setdefault(table.find("where", column), []).append(value)
    if not wanted:
        return
    rows = np.ones(table.rows, dtype=np.bool_)
    for index, values in wanted.items():
        found = classes_in(table, index, literal=True)
        _refuse_an_outcome(cases, index, found)
        cases.roles.setdefault(index, "where")
        chosen = {_find_value(table, index, value, found.names) for value in values}
        rows &= np.isin(found.codes, list(chosen))
        if index not in cases.dropped and len(chosen) == 1 and _stacks_models(cases, index, found):
            cases.stacked *= len(found.names)
    asked = " and ".join(f"{table.names[index]} is {' or '.join(map(str, values))}" for index, values in wanted.items())
    if not rows.any():
        raise InputError(f"`where` leaves no row of {table.name}: there is none where {asked}")
    table.notes.append(
        Fact(f"{table.name}: {np.count_nonzero(rows):,} of {table.rows:,} rows were used, those where {asked}.")
    )
    cases.restrictions.append(f"where {asked}")
    cases.keep(rows)


def _stacks_models(cases: CaseTable, index: int, found: Classes) -> bool:
    """Return whether each value of a column stands for another model: by its name, or as all have the same labels."""
    if names_fitted_models(cases.table.names[index]):
        return True
    sizes = np.bincount(found.codes + 1)[1:]
    if cases.labels is None or role_of(cases.table.names[index]) or found.codes.min() < 0 or np.ptp(sizes):
        return False
    runs = cases.label_classes(literal=True).codes[np.argsort(found.codes, kind="stable")].reshape(len(sizes), -1)
    return bool((runs == runs[0]).all()) and is_irregular(runs[0], int(runs.max()) + 1)


def _find_value(table: Table, index: int, value: object, names: list[str]) -> int:
    """Return the index in `names` of a value that `where` gives, matching 0.10 to 0.1 if need be."""
    if (position := find_class(value, names)) is not None:
        return position
    numbers, number = [plain_number(name) for name in names], plain_number(str(value))
    if number is not None and None not in numbers and numbers.count(number) == 1 and abs(number) < 2**53:
        return numbers.index(number)
    raise InputError(
        f"`where` must give a value of {table.column_name(index)} in {table.name}: one of {listed(names)}, not "
        f"{quoted(value)}"
    )


def _refuse_an_outcome(cases: CaseTable, index: int, found: Classes) -> None:
    """Refuse to choose rows by a column of labels, predictions or results, which would bias the sample."""
    table, name, argument = cases.table, cases.table.names[index], cases.roles.get(index)
    refusal = f"`where` cannot choose rows by {table.column_name(index)}"
    reason = "rows that are chosen by a label or by what a model made of them are no random sample"
    if argument in _HOLDS:
        raise InputError(f"{refusal}, which holds {_HOLDS[argument]}: {reason}")
    if argument == "drop" or role_of(name):
        return
    classes = set(cases.label_classes(literal=True).names if cases.labels else ())
    has_classes = 2 * np.array([*(value in classes for value in found.names), False])[found.codes].sum() > table.rows
    is_named_so = (
        says_result(name) or is_truth_name(name) or says_prediction(name) or says_score(name) or name in classes
    )
    if has_classes or is_named_so:
        raise InputError(
            f"{refusal}, which seems to hold labels, predictions or results: {reason}. If it is a setting or a "
            "property of the cases, also name it in `drop`"
        )


def leave_out_unlabelled(cases: CaseTable) -> None:
    """Remove the rows whose label `ignore_label` names, and those with the padding label -100."""
    if cases.labels is None:
        if cases.source.ignore_label is not None:
            raise InputError(f"`ignore_label` needs a column of labels, and {cases.table.name} has none")
        return
    table, index = cases.labels
    found = cases.label_classes(literal=True)
    values = ignored_values(cases.source.ignore_label, found.names)
    ignored = ignored_codes(table, index, found.names, values)
    cases.checks_labels = not any(map(keeps_every_label, values))
    if cases.checks_labels and {name for name in found.names if not name.isdecimal()} == {_PADDING}:
        ignored.add(found.names.index(_PADDING))
    rows = np.isin(found.codes, list(ignored))
    if rows.all():
        raise InputError(f"{table.name}: every row has a label that is ignored, so no case is left; see `ignore_label`")
    if not rows.any():
        return
    names = [found.names[code] if code >= 0 else "missing" for code in sorted(ignored)]
    table.note(
        index, f"is {' or '.join(names)} in {np.count_nonzero(rows):,} of {table.rows:,} rows, which were left out"
    )
    cases.restrictions.append(f"whose label is not {' or '.join(names)}")
    if cases.group_index is None and (padding := next(filter(PADDED_TOKEN.fullmatch, names), None)):
        shows = f"the label {quoted(padding)} marks padding, so the rows are tokens and not independent cases"
        cases.doubts.append(Doubt(shows, "give the column that tells the sequences apart as --group"))
    cases.keep(~rows)


def keeps_every_label(ignore_label: object) -> bool:
    """Return whether the user says that every label is a class, even one such as NA."""
    return isinstance(ignore_label, str) and ignore_label.strip().lower() == NO_LABEL


def ignored_values(ignore_label: object, classes: list[str]) -> list[object]:
    """Return the values that the argument lists. Commas separate them, unless the whole text is a class."""
    if isinstance(ignore_label, str) and find_class(ignore_label, classes) is None:
        return list(ignore_label.split(","))
    return [] if ignore_label is None else several(ignore_label)


def ignored_codes(table: Table, index: int, classes: list[str], values: list[object]) -> set[int]:
    """Return the codes of the classes that these values name, with −1 for an empty cell."""
    codes = set()
    for value in values:
        if value == NO_LABEL:
            continue
        if (code := find_class(value, classes)) is not None:
            codes.add(code)
        elif str(value).strip().lower() in ("", "nan", "na"):
            codes.add(-1)
        elif not keeps_every_label(value):
            table.note(index, f"has no label {quoted(value)}, so --ignore-label left no row out for it")
    return codes
