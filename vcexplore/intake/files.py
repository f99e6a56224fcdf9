"""From a path to the bytes that it holds, unpacked if they are compressed."""

import io
import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path, PurePosixPath
from typing import IO

from vcexplore.base.errors import InputError, listed, quoted
from vcexplore.base.paths import PathLike
from vcexplore.core.data.doubt import Fact
from vcexplore.intake.encodings import detected_encoding, named_encoding
from vcexplore.intake.limits import ALWAYS_SPARE_BYTES, MAX_FILE_BYTES, check_line, check_size, check_spare

Opener = Callable[[], AbstractContextManager[IO[bytes]]]

#: How files of rows in text are named.
TEXT_SUFFIXES = (".csv", ".tsv", ".data", ".dat")

_STEP_BYTES = 1 << 17
_MOST_LAYERS = 3
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_COMPRESSORS = {
    b"\x1f\x8b": "gzip",
    b"\xfd7zXZ\x00": "lzma",
    **{b"BZh%d1AY&SY" % level: "bz2" for level in range(1, 10)},
}


@dataclass(eq=False)
class InputFile:
    """Content that can be read from its start any number of times, and so need not be held in memory."""

    #: What messages call it.
    name: str
    open: Opener
    #: Opens it as it was given, before anything was unpacked.
    open_given: Opener
    #: None until compressed content has been read to its end.
    known_size: int | None
    notes: tuple[Fact, ...] = ()
    #: The unpacked size of each part, if it is a format built on zip, as workbooks and .npz files are.
    parts: dict[str, int] | None = None
    #: Where these very bytes lie on disk, if they do.
    path: Path | None = None
    #: The encoding that the user named, if any.
    named_encoding: str | None = None
    #: The name of a workbook's sheet, once that has been read.
    sheet: str | None = None

    @property
    def size(self) -> int:
        """The number of bytes, once unpacked."""
        return sum(map(len, self.blocks())) if self.known_size is None else self.known_size

    def blocks(self) -> Iterator[bytes]:
        """Yield the unpacked bytes in blocks. None is kept, so a file over the limit never fills the memory."""
        size = 0
        with self._open_checked() as stream:
            while block := stream.read(_STEP_BYTES):
                size += len(block)
                check_size(f"{self.name}, once unpacked,", size)
                yield block
        self.known_size = size

    def start(self, length: int) -> bytes:
        """Return the first unpacked bytes."""
        with self._open_checked() as stream:
            return stream.read(length)

    def read(self) -> bytes:
        """Return all the unpacked bytes, if they fit in memory."""
        # The text is held beside the bytes while they are decoded.
        check_spare(self.name, 2 * self.size)
        return self.start(self.size)

    @cached_property
    def encoding(self) -> str | None:
        """The encoding, or None if it is not text. The pass that finds it also refuses a line that is too long."""
        blocks = self._check_line_lengths()
        encoding = self.named_encoding or detected_encoding(blocks)
        for _ in blocks if encoding else ():
            pass
        return encoding

    @property
    def is_workbook(self) -> bool:
        return "xl/workbook.xml" in (self.parts or ())

    @property
    def is_npz(self) -> bool:
        return bool(self.parts) and all(part.endswith(".npy") for part in self.parts or ())

    def _check_line_lengths(self) -> Iterator[bytes]:
        """Yield the blocks, and refuse a line that is too long."""
        unbroken = 0
        for block in self.blocks():
            unbroken = 0 if b"\n" in block or b"\r" in block else unbroken + len(block)
            check_line(self.name, unbroken)
            yield block

    @contextmanager
    def _open_checked(self) -> Iterator[IO[bytes]]:
        """Open the content, and report any failure to read it as damage."""
        kind = "a file" if self.open is self.open_given else "a compressed file"
        with report_damage(self.name, kind), self.open() as stream:
            yield stream


def open_file(
    path: PathLike, sheet: str | None = None, encoding: object = None, suffixes: tuple[str, ...] = TEXT_SUFFIXES
) -> InputFile:
    """Open a path, or standard input for `-`, and unpack it if it is compressed.

    `sheet` chooses among the files of a zip archive, or is left for a workbook. Without it, `suffixes` choose.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected the path of a file, not a value of type {type(path).__name__}")
    if "\0" in os.fspath(path):
        raise InputError(f"cannot read {quoted(os.fspath(path))}: a path has no null character")
    named = None if encoding is None else named_encoding(encoding)
    name = "standard input" if path == "-" else os.fspath(path)
    try:
        file = _read_stream(name, sys.stdin.buffer) if path == "-" else _open_path(name)
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None
    has_sheets = False
    for _ in range(_MOST_LAYERS):
        signature = file.start(10)
        if module := next((module for start, module in _COMPRESSORS.items() if signature.startswith(start)), None):
            file = _replace_opener(file, partial(_open_compressed, file, module))
        elif signature.startswith(_ZIP) and file.parts is None:
            file, has_sheets = _open_zip(file, sheet, suffixes), True
    if sheet is not None and (file.is_npz or not has_sheets):
        raise InputError(f"`sheet` chooses within a workbook or a zip archive, and {name} is neither")
    return replace(file, named_encoding=named)


def in_memory(name: str, content: bytes, encoding: str | None = None) -> InputFile:
    """Return bytes as a file."""
    opener = partial(io.BytesIO, content)
    return InputFile(name, opener, opener, len(content), named_encoding=encoding)


def lines_in_large_text(path: PathLike) -> int:
    """Count the lines of a large file of plain text without parsing it. Return 0 for any other file."""
    with suppress(OSError, ValueError):
        on_disk = Path(os.path.expanduser(path))  # noqa: PTH111
        if on_disk.is_file() and ALWAYS_SPARE_BYTES < on_disk.stat().st_size <= MAX_FILE_BYTES:
            with on_disk.open("rb") as stream:
                if b"\0" not in (start := stream.read(_STEP_BYTES)):
                    steps = iter(partial(stream.read, _STEP_BYTES), b"")
                    return start.count(b"\n") + sum(step.count(b"\n") for step in steps)
    return 0


@contextmanager
def report_damage(name: str, kind: str) -> Iterator[None]:
    """Turn any error of a library that unpacks or parses into a message that the file is damaged."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise InputError(f"{name} cannot be read as {kind}; it may be damaged or cut short ({cause})") from None


def _open_path(name: str) -> InputFile:
    path = Path(os.path.expanduser(name)).absolute()  # noqa: PTH111
    with path.open("rb") as stream:
        status = os.fstat(stream.fileno())
        if not stat.S_ISREG(status.st_mode) or not status.st_size:
            return _read_stream(name, stream)
    check_size(name, status.st_size)

    def opener() -> IO[bytes]:
        return path.open("rb")

    return InputFile(name, opener, opener, status.st_size, path=path)


def _read_stream(name: str, stream: IO[bytes]) -> InputFile:
    """Read a pipe into memory, since it can be read only once."""
    held = io.BytesIO()
    while step := stream.read(_STEP_BYTES):
        check_size(name, held.tell() + len(step))
        check_spare(name, held.tell() / 4)
        held.write(step)
    return in_memory(name, held.getvalue())


def _replace_opener(packed: InputFile, opener: Opener) -> InputFile:
    """Return the file with an opener that unpacks it."""
    check_size(packed.name, packed.size)
    return replace(packed, open=opener, known_size=None, path=None)


@contextmanager
def _open_compressed(file: InputFile, module: str) -> Iterator[IO[bytes]]:
    with file.open() as packed, import_module(module).open(packed, "rb") as stream:
        yield stream


@contextmanager
def _open_member(file: InputFile, member: str) -> Iterator[IO[bytes]]:
    import zipfile

    with file.open() as packed, zipfile.ZipFile(packed) as archive, archive.open(member) as stream:
        yield stream


def _open_zip(file: InputFile, sheet: str | None, suffixes: tuple[str, ...]) -> InputFile:
    """Return a workbook or .npz file whole, and of any other zip archive the one member that holds the data."""
    import zipfile

    check_size(file.name, file.size)
    with (
        report_damage(file.name, "a spreadsheet or a zip archive"),
        file.open() as packed,
        zipfile.ZipFile(packed) as archive,
    ):
        parts = {entry.filename: entry.file_size for entry in archive.infolist() if not entry.is_dir()}
    whole = replace(file, parts=parts)
    if whole.is_workbook or whole.is_npz:
        return whole
    if "mimetype" in parts or "[Content_Types].xml" in parts:
        raise InputError(f"{file.name} is a spreadsheet or document of another kind than .xlsx; save it as that or CSV")
    # macOS adds a hidden twin of each file.
    members = [part for part in parts if not PurePosixPath(part).name.startswith(".")]
    if not members:
        raise InputError(f"{file.name} is an empty archive")
    if sheet is not None:
        chosen = [member for member in members if sheet in (member, PurePosixPath(member).name)]
    else:
        chosen = [member for member in members if member.lower().endswith(suffixes)] or members
    if len(chosen) != 1:
        raise InputError(f"`sheet` must name one file of {file.name}, or unpack it; it holds {listed(members)}")
    if len(members) > 1 and sheet is None:
        file = replace(file, notes=(Fact(f"{file.name}: of its {len(members):,} files, {chosen[0]} was read."),))
    return _replace_opener(file, partial(_open_member, file, chosen[0]))
