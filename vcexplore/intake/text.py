"""From a file, in whatever encoding it was saved, to text."""

import codecs
import csv
import io
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from vcexplore.errors import InputError
from vcexplore.memory import spare_bytes

MAX_FILE_BYTES = 10**9
# Below this, asking the system for its free memory would cost more than the reading.
_ALWAYS_SPARE_BYTES = 10**7

PathLike = str | os.PathLike[str]

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_TEXT = {
    b"PK\x03\x04": "a spreadsheet or an archive",
    b"\xd0\xcf\x11\xe0": "a spreadsheet",
    b"\x1f\x8b": "a compressed file",
    b"\x89HDF": "an HDF5 file",
}


class Text(NamedTuple):
    #: What messages call it.
    name: str
    content: str


#: A file, typed text, a data frame, or rows in memory.
Rows = PathLike | Text | Iterable[Iterable[object]]


def text_of(argument: str, source: Rows) -> Text:
    """Rows in memory pass through the reader too, so they get the same checks as a file."""
    if isinstance(source, str | os.PathLike | Text):
        return read_text(source)
    if hasattr(source, "to_csv"):
        return Text("the data frame", source.to_csv(index=False))
    written = io.StringIO()
    try:
        csv.writer(written, delimiter="\t").writerows([str(cell) for cell in row] for row in source)
    except TypeError:
        raise InputError(f"`{argument}` must be the path of a file, or rows of values") from None
    return Text("the rows", written.getvalue())


def read_bytes(path: PathLike) -> tuple[str, bytes]:
    """A file's name and content; `-` is standard input."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected the path of a file, not a value of type {type(path).__name__}")
    name = "standard input" if path == "-" else os.fspath(path)
    too_large = InputError(f"{name} is larger than 1 GB, the most that is read")
    try:
        if path == "-":
            content = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        else:
            with Path(os.path.expanduser(path)).open("rb") as file:  # noqa: PTH111
                if os.fstat(file.fileno()).st_size > MAX_FILE_BYTES:
                    raise too_large
                content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None
    if len(content) > MAX_FILE_BYTES:
        raise too_large
    return name, content


def read_text(source: PathLike | Text) -> Text:
    return source if isinstance(source, Text) else decode(*read_bytes(source))


def check_room(text: Text, rows: int, values: int, *, bytes_per_value: int) -> None:
    """Every row and value becomes a Python object, so a table takes many times its file's size."""
    needed = 8 * len(text.content) + 300 * rows + bytes_per_value * values
    if needed > _ALWAYS_SPARE_BYTES and needed > (spare := spare_bytes()):
        raise InputError(
            f"{text.name} has {rows:,} lines, which take about {needed / 1e9:,.1f} GB to read; the {spare / 1e9:,.1f} "
            f"GB that can be spared hold about {int(rows * spare / needed):,}. Examples take far less as .npz, and "
            "measurements as one mean for each size"
        )


def decode(name: str, content: bytes) -> Text:
    for signature, kind in _NOT_TEXT.items():
        if content.startswith(signature):
            raise InputError(f"{name} is {kind}, not text; save the table as CSV")
    for encoding in _likely_encodings(content):
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return Text(name, text)
    raise InputError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252; save the table as CSV")


def _likely_encodings(content: bytes) -> tuple[str, ...]:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return (encoding,)
    start = content[:400]
    if 3 * start.count(0) > len(start):
        return ("utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be",)
    return "utf-8", "cp1252"
