"""From a file, in whatever encoding it was saved, to text."""

import csv
import io
import os
from collections.abc import Iterable
from typing import NamedTuple

from vcexplore.base.errors import InputError
from vcexplore.base.paths import PathLike
from vcexplore.core.data.doubt import Fact
from vcexplore.intake.files import TEXT_SUFFIXES, InputFile, open_file
from vcexplore.intake.limits import ALWAYS_SPARE_BYTES, check_spare
from vcexplore.intake.workbook import read_workbook
from vcexplore.machine.memory import spare_bytes

_LEAST_BYTES_PER_LETTER = 8
_START_BYTES = 1_000_000
_NOT_TEXT = {
    b"PK\x03\x04": "an archive of arrays",
    b"\xd0\xcf\x11\xe0": "a spreadsheet of the old kind (.xls), or one with a password",
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard",
    b"PAR1\x15": "a Parquet file",
    b"ARROW1\0": "a Feather file",
    b"\x93NUMPY": "a NumPy array",
    b"\x89HDF": "an HDF5 file",
}


class Text(NamedTuple):
    """Decoded text, with the name that messages give it and the notes on how it was read."""

    #: What messages call it.
    name: str
    content: str
    notes: tuple[Fact, ...] = ()
    #: If so, commas separate the cells, and a row counts as one line even if a cell has several.
    from_workbook: bool = False


#: A file, typed text, a data frame, or rows in memory.
Rows = PathLike | Text | Iterable[Iterable[object]]


def text_of(argument: str, source: Rows, encoding: str | None = None) -> Text:
    """Return a file, a data frame or rows in memory as text, so that all get the same checks."""
    if isinstance(source, str | os.PathLike | Text):
        return read_text(source, encoding)
    if hasattr(source, "to_csv"):
        return Text("the data frame", source.to_csv(index=False))
    written = io.StringIO()
    try:
        csv.writer(written, delimiter="\t").writerows([str(cell) for cell in row] for row in source)
    except TypeError:
        raise InputError(f"`{argument}` must be the path of a file, or rows of values") from None
    return Text("the rows", written.getvalue())


def read_text(source: PathLike | Text, encoding: str | None = None) -> Text:
    """Return the text of a path, or of its workbook's first sheet."""
    if isinstance(source, Text):
        return source
    return text_in(open_file(source, None, encoding, (*TEXT_SUFFIXES, ".xlsx")))


def text_in(file: InputFile, sheet: str | None = None) -> Text:
    """Return the text of an open file. A sheet of a workbook becomes comma-separated text."""
    if file.is_workbook:
        content, notes = read_workbook(file, sheet)
        return Text(file.name, content, (*file.notes, *notes), from_workbook=True)
    encoding = encoding_of(file)
    check_spare(file.name, _LEAST_BYTES_PER_LETTER * file.size)
    try:
        content = file.read().decode(encoding)
    except UnicodeError as error:
        above = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
        line = above.count(b"\n") + 1
        raise InputError(f"{file.name}, line {line}: this is not text in {encoding}; name its `encoding`") from None
    if "\0" in content:
        raise _build_not_text_error(file)
    return Text(file.name, content, notes_on(file))


def encoding_of(file: InputFile) -> str:
    """Return the encoding of a file of text, or refuse a file of another kind by its name."""
    start = file.start(262)
    for signature, kind in _NOT_TEXT.items():
        if start.startswith(signature):
            raise InputError(f"{file.name} is {kind}, not text; save the table as CSV")
    if start[257:] == b"ustar" and b"\0" in start:
        raise InputError(f"{file.name} is a tar archive; unpack it first")
    if file.encoding is None:
        raise _build_not_text_error(file)
    return file.encoding


def notes_on(file: InputFile) -> tuple[Fact, ...]:
    """Return a text file's notes, with one on its encoding unless that is UTF-8."""
    if file.encoding in ("utf-8", "utf-8-sig"):
        return file.notes
    return (*file.notes, Fact(f"{file.name} was read as {file.encoding}, not as UTF-8."))


def start_of(file: InputFile) -> str:
    """Return the start of a file's text, which is enough to tell its format."""
    try:
        return file.start(_START_BYTES).decode(encoding_of(file), errors="replace").lstrip("\ufeff")
    except UnicodeError:
        raise _build_not_text_error(file) from None


def check_room(text: Text, rows: int, values: int, *, bytes_per_value: int) -> None:
    """Refuse a text whose rows and values would not fit in memory once each is a Python object."""
    needed = _LEAST_BYTES_PER_LETTER * len(text.content) + 300 * rows + bytes_per_value * values
    if needed > ALWAYS_SPARE_BYTES and needed > (spare := spare_bytes()):
        raise InputError(
            f"{text.name} has {rows:,} lines, which take about {needed / 1e9:,.1f} GB to read; the {spare / 1e9:,.1f} "
            f"GB that can be spared hold about {int(rows * spare / needed):,}. Examples take far less as regular CSV "
            "or Parquet, and measurements as one mean for each size"
        )


def _build_not_text_error(file: InputFile) -> InputError:
    above, null, _ = file.start(_START_BYTES).partition(b"\0")
    if null and b"\n" in above and b"".join(above.split()).decode(errors="ignore").isprintable():
        line = above.count(b"\n") + 1
        return InputError(f"{file.name}, line {line}: a null character is not text; remove it, or name the `encoding`")
    tried = file.named_encoding or "UTF-8, UTF-16, UTF-32 or Windows-1251, -1252, -1253 or -949"
    return InputError(f"{file.name} is not text in {tried}; name its `encoding`, or save the table as CSV")
