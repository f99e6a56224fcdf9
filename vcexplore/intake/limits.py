"""How large a file and its table may be. Each limit is checked before the work that it guards."""

from vcexplore.base.errors import InputError
from vcexplore.machine.memory import spare_bytes

MAX_FILE_BYTES = 10**9
MAX_LINE_BYTES = 20 * 10**6
#: Enough for a column for each human gene.
MAX_COLUMNS = 65_536
#: Below this, asking the system for its free memory would cost more than the reading.
ALWAYS_SPARE_BYTES = 10**7


class TooLarge(InputError):
    """A file is over a limit, so that no other way of reading it would help."""


def check_size(name: str, unpacked_bytes: int) -> None:
    """Refuse a file that unpacks to more than `MAX_FILE_BYTES`."""
    if unpacked_bytes > MAX_FILE_BYTES:
        raise TooLarge(f"{name} holds more than 1 GB, the most that is read")


def check_line(name: str, length: int) -> None:
    """Refuse a line that is longer than `MAX_LINE_BYTES`."""
    if length > MAX_LINE_BYTES:
        raise TooLarge(f"{name} has a line of more than {MAX_LINE_BYTES // 10**6} MB, the most that is read")


def check_width(name: str, columns: int) -> None:
    """Refuse a table with more than `MAX_COLUMNS` columns."""
    if columns > MAX_COLUMNS:
        raise TooLarge(
            f"{name} has {columns:,} columns; the most is {MAX_COLUMNS:,}. Keep fewer, and check that each case is a "
            "row and not a column"
        )


def check_spare(name: str, needed_bytes: float) -> None:
    """Refuse a file that needs more memory than can be spared."""
    if needed_bytes > ALWAYS_SPARE_BYTES and needed_bytes > (spare := spare_bytes()):
        raise TooLarge(
            f"{name} takes about {needed_bytes / 1e6:,.0f} MB to read, and only {spare / 1e6:,.0f} MB can be spared; "
            "use a part of its rows, or a machine with more memory"
        )
