"""Turn whatever goes wrong in a user's learner into one error that says where, and why."""

from collections.abc import Iterator
from contextlib import contextmanager

from vcexplore.base.errors import LearnerError
from vcexplore.learning.estimators.interrupts import keep_interrupts


class WrongAnswer(Exception):
    """Raised when a model's predictions have the wrong shape or values."""


@contextmanager
def blame_learner(name: str, where: str) -> Iterator[None]:
    """Turn any error inside into a `LearnerError`: "the learner `name` failed at `where`", and why.

    Ctrl+C inside always ends in `KeyboardInterrupt`, so a fit that it cut short is never used.
    """
    try:
        with keep_interrupts():
            yield
    except (Exception, SystemExit) as error:
        raise LearnerError(f"the learner {name} failed at {where}: {_describe_cause(error)}") from error


def _describe_cause(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return "it called sys.exit" if error.code is None else f"it called sys.exit({error.code!r})"
    message = " ".join(str(error).split())
    return message if isinstance(error, WrongAnswer) else f"{type(error).__name__}: {message}"
