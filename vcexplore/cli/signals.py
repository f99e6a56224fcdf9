"""End the program on Ctrl+C, a request to terminate or a hang-up: soon, quietly, and with the signal's exit code."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType

_GRACE_SECONDS = 1.0
_SHOW_CURSOR = b"\x1b[?25h\n"

_unwinding = threading.Event()


class _Signalled(KeyboardInterrupt):
    """A signal to stop. It is no `SystemExit`, which would be taken for a learner's own call of `sys.exit`."""

    def __init__(self, number: int) -> None:
        super().__init__()
        self.number = number


def exit_code(interrupt: KeyboardInterrupt) -> int:
    """Return the exit code that a shell gives for the signal: 128 plus its number."""
    return 128 + (interrupt.number if isinstance(interrupt, _Signalled) else signal.SIGINT)


def unwind_on_signals() -> None:
    """Turn the signals to stop into exceptions, so that temporary files are removed and workers ended.

    A signal that is ignored, as under nohup, stays so.
    """
    signal.signal(signal.SIGTERM, _unwind)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) is signal.SIG_DFL:
        signal.signal(signal.SIGHUP, _unwind)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _unwind)


@contextmanager
def exit_if_signal_is_unhandled() -> Iterator[None]:
    """End the process from a thread, if it has not begun to unwind a second after a signal.

    Python handles a signal only once compiled code returns, which in an SVM's fit can take hours.
    """
    stopping = {number for number in signal.valid_signals() if signal.getsignal(number) is _unwind}
    if not stopping or sys.platform == "win32":
        yield
        return
    read_end, write_end = os.pipe()
    os.set_blocking(write_end, False)
    before = signal.set_wakeup_fd(write_end, warn_on_full_buffer=False)
    threading.Thread(target=_watch_signals, args=(read_end, stopping), daemon=True).start()
    try:
        yield
    finally:
        signal.set_wakeup_fd(before)
        os.close(write_end)


def _unwind(number: int, frame: FrameType | None) -> None:
    _unwinding.set()
    # The shell passes on the terminal's hang-up, and a second one would break into the unwinding.
    if number not in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    # joblib's own thread can trip over the tasks that are cancelled, which is of no interest by then.
    threading.excepthook = lambda failure: None
    raise _Signalled(number)


def _watch_signals(read_end: int, stopping: set[int]) -> None:
    while number := os.read(read_end, 1):
        if number[0] in stopping and not _unwinding.wait(_GRACE_SECONDS):
            with suppress(OSError):
                if os.isatty(2):
                    os.write(2, _SHOW_CURSOR)  # the progress bar hid it
            os._exit(128 + number[0])
    os.close(read_end)
