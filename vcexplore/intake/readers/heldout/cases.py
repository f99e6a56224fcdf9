"""A table with a row for each held-out case, from a file, a data frame or a few arrays."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from vcexplore.base.errors import InputError, listed, quoted
from vcexplore.base.types import Bools, Floats, Ints
from vcexplore.core.data.cells import MISSING
from vcexplore.core.data.doubt import Doubt, Fact
from vcexplore.intake.files import InputFile
from vcexplore.intake.formats.frames import cells_of
from vcexplore.intake.formats.kinds import read_table
from vcexplore.intake.readers.heldout.arrays import table_of_arrays
from vcexplore.intake.readers.heldout.categories import (
    groups_in,
)
from vcexplore.intake.readers.heldout.doubts import Outcomes, doubts_in, twin_groups
from vcexplore.intake.readers.heldout.first_row import settle_first_row, settle_first_rows
from vcexplore.intake.readers.heldout.held_out import HeldOut
from vcexplore.intake.readers.heldout.label_file import (
    find_id_columns,
    join_label_file,
    label_column,
    match_ids,
    usual_label,
)
from vcexplore.intake.readers.heldout.marks import doubt_labels
from vcexplore.intake.readers.heldout.slices import (
    doubt_twin_slices,
    read_slices,
    refuse_class_slices,
    refuse_outcome_slices,
)
from vcexplore.intake.readers.heldout.source import HeldOutSource
from vcexplore.intake.readers.heldout.splits import doubt_names
from vcexplore.intake.table.classes import Classes, classes_in
from vcexplore.intake.table.names import (
    USUAL_NAMES,
    Role,
    is_truth_name,
    names_cases,
    role_of,
    says_prediction,
    says_right,
    says_score,
)
from vcexplore.intake.table.records import plain_name
from vcexplore.intake.table.table import Table

MAX_MODELS = 10_000
_SAMPLE_ROWS = 1000
_SCORED = ("label", "prediction", "score", "loss")


class CaseTable:
    """The table while it is being read: the rows that are left, and what each column has been taken for."""

    def __init__(self, source: HeldOutSource, arguments: Mapping[str, Any], also_expected: Any = None) -> None:
        """Open the table. Each of the `arguments` names columns, or holds their values if there is no file."""
        self.source = source
        self.inputs: list[InputFile] = []
        self.doubts: list[Doubt] = []
        #: The argument that each column serves, whether the user named it or not.
        self.roles: dict[int, str] = {}
        self.rivals: list[str] = []
        self.stacked = 1
        #: False once the user has said that every label is a class.
        self.checks_labels = True
        #: Clauses that complete "the cases …".
        self.restrictions: list[str] = []
        self._label_index: int | None = None
        self._label_table: Table | None = None
        #: The columns of `label_file` that hold neither the labels nor the ids.
        self._label_columns: list[int] = []
        self._label_classes: dict[bool, Classes] = {}
        self.slice_index: int | None = None
        arguments = {**arguments, "group": source.group, "by": source.by}
        given = {name: value for name, value in arguments.items() if value is not None}
        label = given.pop("label", None) if source.label_file is not None else None
        if source.id is not None and (source.file is None or source.label_file is None):
            raise InputError("`id` matches the rows of a `file` of predictions to those of a `label_file`; give both")
        if source.file is not None:
            expected = [*_expected_names(given | {"drop": source.drop}), also_expected, *self._id_names]
            self.table, self.named = self._open_table(source.file, source.sheet, expected), given
        elif source.sheet is not None:
            raise InputError("`file` is needed: the workbook that has that `sheet`")
        else:
            self.table, self.named = table_of_arrays(given)
        self.has_header, self.is_matrix = self.table.header is not None, False
        self.named = {name: self._by_name(value) for name, value in (self.named | {"drop": source.drop}).items()}
        #: The columns that were the index of a data frame.
        self.index_columns = self._add_index()
        if source.label_file is not None:
            self._join_labels(label)
        else:
            self.table = settle_first_row(self.table, self.named)
        self.dropped = self.table.find_all("drop", self.named["drop"])
        self.assign("drop", self.dropped)
        self.group_index = self.column("group")

    def _by_name(self, wanted: Any) -> Any:
        """Return the names of columns that are counted from the end, which must not move when others are added."""
        if isinstance(wanted, list | tuple):
            return [self._by_name(item) for item in wanted]
        if isinstance(wanted, str) and re.search(r",\s*-\d|-\d+,", wanted) and wanted not in self.table.names:
            return self._by_name(wanted.split(","))
        is_from_end = isinstance(wanted, str | int | np.integer) and re.fullmatch(r"\s*-[1-9]\d{0,8}", str(wanted))
        if is_from_end and -int(wanted) <= self.table.width and str(wanted) not in self.table.names:
            return self.table.names[int(wanted)]
        return wanted

    def _add_index(self) -> list[int]:
        """Make a column of each level of a frame's index that has a name or repeats, as saving it as CSV would."""
        table = self.table
        if table.frame is None or table.header is None or self.source.matrix is not None:
            return []
        index, added = table.frame.index, {}
        for number in range(index.nlevels):
            level = index.get_level_values(number)
            name = str(level.name or ("index" if index.nlevels == 1 else f"index_level_{number}"))
            is_telling = level.has_duplicates or (level.name is not None and table.rows > 2 * table.width)
            if is_telling and (level.name is None or name not in table.header):
                added["index_level_0" if name in table.header else name] = cells_of(table.name, level.to_series())
        if added:
            self.table = replace(table, header=[*table.header, *added], cells=[*table.cells, *added.values()])
        return list(range(table.width, self.table.width))

    def _open_table(self, origin: Any, sheet: object, expected: Iterable[object]) -> Table:
        table = read_table(
            origin,
            name="the table",
            sheet=sheet,
            encoding=self.source.encoding,
            expected=[*USUAL_NAMES, *expected],
            listing=self.source.label_file is not None,
            of_classes=True,
        )
        self.inputs += [table.file] if table.file else []
        return table

    def _join_labels(self, label: Any) -> None:
        """Read `label_file`, match its rows, find its labels, and add its other relevant columns to the table."""
        source = self.source
        labels = self._open_table(source.label_file, None, [*_expected_names({"label": label}), *self._id_names])
        paths = [each.path for each in self.inputs if each.path is not None]
        if len(paths) == 2 and paths[0].samefile(paths[1]):
            raise InputError(f"`file` and `label_file` must not both be {labels.name}; give the predictions as `file`")
        self.table.notes += labels.notes
        labels.notes = self.table.notes
        their_ids = []
        if source.id is not None:
            own, theirs = find_id_columns(self.table, labels, source.id)
            labels, their_ids = match_ids(self.table, labels, own, theirs), [theirs]
            self.assign("id", [own])
        labels, self._label_index = label_column(labels, label, self.table, their_ids)
        if self._label_index in their_ids:
            raise InputError(f"`label` and `id` must not both be {labels.column_name(self._label_index)}")
        self.table, self._label_table = settle_first_rows(self.table, labels, self._label_index)
        self._label_columns = [index for index in range(labels.width) if index not in (self._label_index, *their_ids)]
        self.has_header = self.table.header is not None
        wanted = [*(column for column, _ in source.conditions), *_expected_names({"drop": source.drop})]
        wanted += [column for column in (source.group, source.by) if isinstance(column, str)]
        names = {plain_name(str(name)) for name in wanted}
        self.table = join_label_file(self.table, self._label_table, self._label_index, names, their_ids)

    @property
    def _id_names(self) -> list[str]:
        return [] if self.source.id is None else str(self.source.id).split("=")

    def find_labels(self, *, required: bool) -> None:
        """Find the column of labels. Where they are not `required`, they serve only to reveal rows of padding."""
        if self._label_table is not None:
            return
        if "label" in self.named:
            self._label_index = self.column("label")
            return
        if required:
            self._label_index = usual_label(self.table, self.free)
        else:
            named = [index for index in self.free if self.table.header and is_truth_name(self.table.header[index])]
            start = self.table.start(_SAMPLE_ROWS)
            self._label_index = next(
                (index for index in named if 2 * len(classes_in(start, index).names) <= _SAMPLE_ROWS), None
            )
        if self._label_index is not None:
            self.assign("label", [self._label_index])
        elif required:
            message = f"`label` is needed, to say where the true classes are: {self.table.choices}"
            hint = "".join(
                f". If {quoted(name)} says which are right, name it with `correct`" for name in self.results[:1]
            )
            hint += "".join(f". {advice}" for advice in self.advice_on_losses)
            raise self.table.refusal(f"{message}. If they are in another file, give that as `label_file`{hint}")

    def find_slices(self) -> None:
        """Find the column that `by` names. Call it once the columns of labels, predictions and scores have roles."""
        if "by" not in self.named:
            return
        self.slice_index = index = self.table.find("by", self.named["by"])
        role = self.roles.setdefault(index, "by")
        outcome = None if role in ("by", "drop", "group", "id") else role
        refuse_outcome_slices(self.table, index, outcome, None if index in self.dropped else "drop")

    @property
    def labels(self) -> tuple[Table, int] | None:
        """Return the table that has the labels and the index of their column, or None if there are none."""
        return None if self._label_index is None else (self._label_table or self.table, self._label_index)

    def label_classes(self, *, literal: bool = False) -> Classes:
        """Return the labels coded by class. If `literal`, words such as NA are classes and not missing values."""
        assert self.labels is not None
        if literal not in self._label_classes:
            found = classes_in(*self.labels, literal=True) if literal else self.label_classes(literal=True)
            has_missing = not literal and any(name.lower() in MISSING for name in found.names)
            self._label_classes[literal] = classes_in(*self.labels) if has_missing else found
        return self._label_classes[literal]

    @property
    def results(self) -> list[str]:
        """Return the free columns whose names say that they tell which cases are right."""
        return [self.table.names[index] for index in self.free if says_right(self.table.names[index])]

    @property
    def advice_on_losses(self) -> list[str]:
        """Return a sentence that points to `loss`, if any free column holds fractions."""
        start = self.table.start(_SAMPLE_ROWS)
        numbers = {self.table.names[index]: start.try_numbers(index) for index in self.unexplained}
        names = [name for name, values in numbers.items() if values is not None and (values > np.floor(values)).any()]
        names = [name for name in names if not says_score(name)]
        return [f"For a loss on each case, as in {listed(names)}, give `loss` and `loss_range`"] if names else []

    def header_of(self, index: int) -> str:
        """Return a column's name as it is written, or its number if the table has no header."""
        return self.table.header[index] if self.table.header else self.table.names[index]

    @property
    def unexplained(self) -> list[int]:
        """Return the free columns whose names give them no role, such as that of an identifier."""
        keys = [index for index in self.index_columns if not says_prediction(self.header_of(index))]
        return [index for index in self.free if role_of(self.header_of(index)) is None and index not in keys]

    def find_rivals(
        self, chosen: list[int], says_kind: Callable[[str], bool], has_values: Callable[[int], bool]
    ) -> None:
        """Find the columns of other models: those with values of the same kind as the chosen ones.

        If the names of the chosen say what kind they are, as loss_a does, the names of the others must say so too.
        """
        is_said = all(says_kind(self.header_of(index)) for index in chosen)
        for index in self.unexplained:
            name = self.header_of(index)
            if (says_kind(name) or not is_said) and not is_truth_name(name) and has_values(index):
                self.rivals.append(self.table.names[index])
                self.roles[index] = "rival"

    def column(self, argument: str) -> int | None:
        """Return the index of the column that an argument names, and record its role; None if it was not given."""
        if argument not in self.named:
            return None
        self.assign(argument, [index := self.table.find(argument, self.named[argument])])
        return index

    def columns(self, argument: str) -> list[int]:
        """Return the indices of the columns that an argument names, at least one, and record their role."""
        if not (found := self.table.find_all(argument, self.named.get(argument))):
            raise InputError(f"`{argument}` must be {self.table.choices}")
        self.assign(argument, found)
        return found

    def assign(self, argument: str, columns: Collection[int]) -> None:
        """Record that these columns serve an argument, and refuse any that already serves another."""
        if len(columns) > MAX_MODELS:
            raise InputError(f"`{argument}` must be at most {MAX_MODELS:,} columns, not {len(columns):,}")
        for index in columns:
            if self.roles.setdefault(index, argument) != argument:
                raise InputError(
                    f"`{argument}` and `{self.roles[index]}` must not both be {self.table.column_name(index)}"
                )

    @property
    def free(self) -> list[int]:
        """Return the indices of the columns that serve no argument yet."""
        return [index for index in range(self.table.width) if index not in self.roles]

    def keep(self, rows: Bools) -> None:
        """Keep only those rows, in the table and in its labels."""
        self.table = self.table.take(rows)
        self._label_table = self._label_table and self._label_table.take(rows)
        self._label_classes = {}

    def _names_categories(self, index: int) -> bool:
        """Return whether a column looks like an identifier, as site_id does, but may name kinds of cases."""
        name = self.header_of(index)
        return (
            role_of(name) is Role.IDENTIFIER or (role_of(name) is None and index in self.index_columns)
        ) and not names_cases(name)

    def held_out(self, losses: Floats | None, predicted: Ints | None = None, counts: Ints | None = None) -> HeldOut:
        """Return the cases with their notes and doubts. Call it last, with the first model's losses and classes."""
        table, column_index = self.table, self.group_index
        groups = None if column_index is None else groups_in(table, column_index)
        labels = self.label_classes(literal=True) if self.labels else Classes(np.zeros(table.rows, dtype=np.int64), [])
        # Beside right and wrong alone, an empty label is no fault. It is then one more code.
        codes = np.where(labels.codes < 0, len(labels.names), labels.codes) if labels.codes.min() < 0 else labels.codes
        seen = Outcomes(Classes(codes, labels.names), losses, predicted)
        doubts = doubt_labels(*self.labels, seen) if self.labels and self.checks_labels else []
        doubts += self.doubts
        doubts += doubt_names(table, [index for index, role in self.roles.items() if role in _SCORED])
        others = [index for index in range(table.width) if self.roles.get(index) in (None, "where", "by")]
        if self.slice_index is not None and self.slice_index in others and self._names_categories(self.slice_index):
            others.remove(self.slice_index)
        keys = [*self.index_columns[:1], *(index for index, role in self.roles.items() if role == "id")]
        doubts += doubts_in(table, others, keys, groups, seen, counted=counts is not None)
        if not doubts and self._label_table is not None and self._label_table.header:
            # The other columns of the file of labels are no models, but they describe the same rows.
            beside = [
                index for index in self._label_columns if self._label_table.header[index] not in (table.header or ())
            ]
            doubts += (
                doubts_in(self._label_table, beside, [], groups, seen, counted=counts is not None) if beside else []
            )
        if column_index is not None:
            doubts += twin_groups(table, column_index)
        slices = None
        if (index := self.slice_index) is not None:
            slices = read_slices(table, index)
            if index not in self.dropped:
                refuse_class_slices(slices, labels.names, [codes, *([] if predicted is None else [predicted])], "drop")
                doubts += doubt_twin_slices(table, index, slices, "drop")
        if self.dropped:
            names = listed([table.names[column_index] for column_index in self.dropped])
            table.notes.append(Fact(f"{table.name}: left out by --drop, and not checked: {names}."))
        return HeldOut(
            table.name,
            table.name if isinstance(self.source.file, str | os.PathLike) else None,
            table.rows if counts is None else int(counts.sum()),
            None if column_index is None else table.names[column_index],
            groups,
            tuple(dict.fromkeys(table.notes)),
            tuple(doubts),
            tuple(self.inputs),
            "the cases " + " and ".join(self.restrictions) if self.restrictions else None,
            tuple(self.rivals),
            self.stacked,
            slices,
        )


def _expected_names(given: Mapping[str, Any]) -> list[object]:
    """Return the column names that the user asked for, which help to tell a header from a row."""
    expected: list[object] = []
    for argument, value in given.items():
        if value is None:
            continue
        if not isinstance(value, str | int | np.integer | list | tuple) and not hasattr(value, "get_loc"):
            raise InputError(f"`{argument}` must name columns of `file`; to give the values themselves, leave it out")
        expected += value.split(",") if isinstance(value, str) else np.ravel(value).tolist()
    return expected
