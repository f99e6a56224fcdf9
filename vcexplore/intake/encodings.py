"""Which encoding a text has."""

import codecs
import io
from collections.abc import Iterator
from itertools import dropwhile, islice

from vcexplore.base.errors import InputError, quoted

# Left to choose among all encodings, chardet misreads small files in Windows-1252.
_DETECTED = (
    *("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "cp1251", "cp1253", "cp949"),
)


def named_encoding(name: object) -> str:
    """Return Python's name for the encoding that the user named, or refuse it."""
    try:
        io.TextIOWrapper(io.BytesIO(), str(name))
        return codecs.lookup(str(name)).name
    except (LookupError, ValueError):
        raise InputError(
            f"`encoding` must name an encoding of text, such as utf-8, cp1251 or shift_jis, not {quoted(name)}"
        ) from None


def detected_encoding(blocks: Iterator[bytes]) -> str | None:
    """Return the encoding of the bytes, or None if they are not text.

    ASCII says nothing about an encoding, so the sample begins at the first block that holds anything else.
    """
    telling = dropwhile(lambda block: block.isascii() and b"\0" not in block, blocks)
    if not (sample := b"".join(islice(telling, 2))):
        return "utf-8"
    import chardet

    return chardet.detect(sample, include_encodings=_DETECTED, max_bytes=len(sample), compat_names=False)["encoding"]
