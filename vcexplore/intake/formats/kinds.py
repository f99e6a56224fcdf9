"""The one way in for tables of examples, predictions and losses: any file in `FORMATS`, or a data frame."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from vcexplore.base.errors import InputError, listed
from vcexplore.base.paths import PathLike
from vcexplore.intake.files import TEXT_SUFFIXES, InputFile, in_memory, open_file
from vcexplore.intake.formats import arff, arrow, delimited, json_files, numpy_arrays
from vcexplore.intake.formats.frames import table_in_memory
from vcexplore.intake.table.records import plain_name
from vcexplore.intake.table.table import LABEL_NAMES, Asked, Table
from vcexplore.intake.text import Text


class Format(NamedTuple):
    """A file format: how to recognise it, and how to read it."""

    #: Looks only at the content, and not at the name.
    recognises: Callable[[InputFile], bool]
    read: Callable[[InputFile, Asked], Table]
    #: The endings of file names that tell the data from the other files of a zip archive.
    suffixes: tuple[str, ...]


DELIMITED = Format(lambda _: True, delimited.read_delimited, (*TEXT_SUFFIXES, ".svm", ".libsvm"))
#: The first that recognises a file reads it. Formats of text come last, since they refuse what is no text.
FORMATS = (
    Format(lambda file: file.is_workbook, delimited.split_table, (".xlsx",)),
    Format(lambda file: file.is_npz, numpy_arrays.read_npz, (".npz",)),
    Format(numpy_arrays.is_npy, numpy_arrays.read_npy, (".npy",)),
    Format(arrow.is_parquet, arrow.read_parquet, (".parquet",)),
    Format(arrow.is_feather, arrow.read_feather, (".feather", ".arrow")),
    Format(arff.is_arff, arff.read_arff, (".arff",)),
    Format(json_files.is_json, json_files.read_json, (".jsonl", ".ndjson")),
    DELIMITED,
)


def read_table(
    source: Any,
    *,
    name: str = "data",
    sheet: object = None,
    encoding: object = None,
    expected: Iterable[object] = (),
    listing: bool = False,
    of_classes: bool = False,
) -> Table:
    """Read a path (`-` is standard input), typed `Text`, a data frame, a dictionary of columns, or an array.

    `name` is what messages call a source that has none. `sheet` chooses within a workbook or a zip archive.
    `expected` has the names of columns that the user asked for; they help to tell a header from a row. A `listing`
    is likely to have one value on each line, so blanks within its words separate nothing. `of_classes` is for
    held-out cases: any column may hold classes, and the caller settles `Table.may_have_header`.

    >>> table = read_table(Text("typed", "Run 3\\ntruth;loss\\ncat;0,25\\n\\ndog;?\\n"), expected=["loss"])
    >>> table.names, table.column(0).words, table.column(1).values.tolist(), table.where(1)
    (['truth', 'loss'], ['cat', 'dog'], [0.25, nan], 'line 5')
    """
    if isinstance(source, str | os.PathLike):
        return table_in(open_table_file(source, sheet, encoding), sheet, expected, listing, of_classes)
    if sheet is not None:
        raise InputError(f"`sheet` chooses within a workbook or a zip archive, and {name} is no file")
    if isinstance(source, Text):
        typed = in_memory(source.name, source.content.encode(errors="backslashreplace"), "utf-8")
        return table_in(replace(typed, notes=source.notes), None, expected, listing, of_classes)
    return table_in_memory(name, source)


def open_table_file(path: PathLike, sheet: object, encoding: object) -> InputFile:
    """Open a file that holds a table in any of `FORMATS`."""
    return open_file(path, _sheet_name(sheet), encoding, tuple(end for each in FORMATS for end in each.suffixes))


def format_of(file: InputFile) -> Format:
    """Return the first of `FORMATS` that recognises the file."""
    return next(each for each in FORMATS if each.recognises(file))


def table_in(
    file: InputFile, sheet: object, expected: Iterable[object], listing: bool = False, of_classes: bool = False
) -> Table:
    """Read the table in an open file. The arguments are those of `read_table`."""
    table = format_of(file).read(file, Asked(_sheet_name(sheet), _list_header_names(expected), listing, of_classes))
    table.file, table.notes[:] = file, dict.fromkeys([*file.notes, *table.notes])
    if table.may_have_header and not of_classes:
        raise build_header_error(table)
    return table


def build_header_error(table: Table) -> InputError:
    """Return the refusal of a table whose first row, 0, 1, 2 and so on, may be a header."""
    return InputError(
        f"{table.name}, {table.where(0)}: {listed(list(map(str, range(table.width))))} could be the header or a row of "
        "data. Put a line of names in its place if it is the header, and above it if it is data"
    )


def _sheet_name(sheet: object) -> str | None:
    return None if sheet is None else str(sheet)


def _list_header_names(expected: Iterable[object]) -> set[str]:
    """Return the plain names that a header may hold. A column's number is not a name."""
    names = {plain_name(str(name)) for name in expected if name is not None}
    return {name for name in names if name and not name.isdigit()} | set(LABEL_NAMES)
