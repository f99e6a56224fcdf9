"""The errors that vcexplore raises on purpose."""

import re
from collections.abc import Callable, Mapping, Sequence

_ARGUMENT = re.compile(r"`([a-z0-9_]+)`")


class VcexploreError(Exception):
    """A failure with a message meant for the user.

    Argument names stand in backticks in the message, so that each interface can spell them its own way:
    ``train_size`` in Python, ``--train-size`` on the command line, a field's label in the explorer.
    """

    def __str__(self) -> str:
        return self.spelled(lambda name: name)

    def spelled(self, spell: Callable[[str], str]) -> str:
        """Return the message with each argument's name replaced by `spell(name)`."""
        return _ARGUMENT.sub(lambda match: spell(match[1]), self.args[0])

    @property
    def arguments(self) -> list[str]:
        """The arguments that the message names, the one most to blame first."""
        return _ARGUMENT.findall(self.args[0])


class InputError(VcexploreError, ValueError):
    """An argument or an input file is impossible, contradictory, unreadable or over a limit."""


class UnclearColumns(InputError):
    """Raised when a file's columns must be named. Its second argument holds the likely ways to name them."""

    @property
    def suggestions(self) -> Sequence[Mapping[str, str]]:
        """Return each likely reading as the arguments to add, the likeliest first."""
        return list(self.args[1])


class TableError(InputError):
    """A table file is missing, damaged, foreign or of a newer format."""


class LearnerError(VcexploreError):
    """A learner raised while it was being trained."""


class Cancelled(VcexploreError):
    """Raise this from a progress callback to stop the work."""


def quoted(value: object) -> str:
    """Format a user's value for a message: short, on one line, and in quotes if it is text."""
    if isinstance(value, int) and value.bit_length() > 128:
        return "a number of over 38 digits"
    text = str(value)
    text = text if len(text) <= 40 else text[:37] + "..."
    return repr(text) if isinstance(value, str) and not re.fullmatch(r"[-+]?[\d.][\w.,%+-]*", text) else text


def listed(names: Sequence[str]) -> str:
    """Join names for a message, on one line, leaving out the middle ones if there are many."""
    short = [" ".join(name.split())[:40] for name in (names if len(names) <= 16 else [*names[:8], "…", *names[-4:]])]
    return ", ".join(short)
