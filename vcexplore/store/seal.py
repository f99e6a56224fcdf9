"""A last line that proves which command wrote a file, and that nobody has changed it since.

Markdown takes the line for a comment. HDF5 and pickle know where their content ends, and never read it.
"""

import os
from pathlib import Path
from typing import IO

_CHUNK_BYTES = 1 << 20
_DIGEST_LETTERS = 64


def append_seal(path: Path, command: str, argument: str) -> None:
    """Mark the finished file as the output `argument` of `command`."""
    with path.open("rb+") as file:
        digest = _hash_start(file, os.fstat(file.fileno()).st_size)
        file.seek(0, os.SEEK_END)
        file.write(_format_seal(command, argument, digest))


def is_sealed(path: Path, command: str, argument: str) -> bool:
    """Return whether the file is, byte for byte, what that command wrote for that argument."""
    blank = _format_seal(command, argument, "0" * _DIGEST_LETTERS)
    with path.open("rb") as file:
        content_size = os.fstat(file.fileno()).st_size - len(blank)
        if content_size < 0:
            return False
        file.seek(content_size)
        found = file.read()
        # A large file of another kind is not read through.
        if not found.startswith(blank.rpartition(b":")[0]):
            return False
        return found == _format_seal(command, argument, _hash_start(file, content_size))


def _format_seal(command: str, argument: str, digest: str) -> bytes:
    return f"\n<!-- vcexplore {command}, {argument}; SHA-256 of the content: {digest} -->\n".encode()


def _hash_start(file: IO[bytes], size: int) -> str:
    """Return the SHA-256 of the file's first `size` bytes."""
    import hashlib

    file.seek(0)
    digest = hashlib.sha256()
    while chunk := file.read(min(_CHUNK_BYTES, size - file.tell())):
        digest.update(chunk)
    return digest.hexdigest()
