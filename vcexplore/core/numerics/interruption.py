"""Let long searches and sums be stopped, without handing a callback down through every formula."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_check: ContextVar[Callable[[], None] | None] = ContextVar("check", default=None)


@contextmanager
def interrupt_with(check: Callable[[], None]) -> Iterator[None]:
    """Within this context, make each `checkpoint` on this thread call `check`, which raises to stop the work."""
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)


def checkpoint() -> None:
    """Call the current `check`, if any, so that it can stop the work.

    Put one wherever work can go on for long, and can be dropped without leaving anything half done.
    """
    if (check := _check.get()) is not None:
        check()
