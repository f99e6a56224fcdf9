"""Keep a learner from swallowing Ctrl+C, as `MLPClassifier` does: it would hand back a half-trained model."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from types import FrameType

_STOPPING = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


class _Disguised(BaseException):
    """An interrupt on its way past code that catches `KeyboardInterrupt`."""


@contextmanager
def keep_interrupts() -> Iterator[None]:
    """Make sure that a `KeyboardInterrupt` from a signal leaves this context, even if code inside catches it."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    interrupts: list[KeyboardInterrupt] = []

    def disguise_interrupt(handler: Callable[..., object], number: int, frame: FrameType | None) -> None:
        try:
            handler(number, frame)
        except KeyboardInterrupt as interrupt:
            interrupts.append(interrupt)
            raise _Disguised from None

    handlers = {number: handler for number in _STOPPING if callable(handler := signal.getsignal(number))}
    try:
        for number, handler in handlers.items():
            signal.signal(number, partial(disguise_interrupt, handler))
        yield
    finally:
        try:
            for number, handler in handlers.items():
                # A handler may have had its signal ignored from now on.
                if callable(signal.getsignal(number)):
                    signal.signal(number, handler)
        finally:
            if interrupts:
                raise interrupts[0] from None
