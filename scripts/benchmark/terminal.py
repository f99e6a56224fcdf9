"""The explorer, driven as a user drives it."""

import os
import pty
import re
import select
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from .measuring import PROGRAM

#: Braille characters, in UTF-8. Only the plots have them.
PLOT = re.compile(rb"\xe2[\xa0-\xa3]")
_LULL_SECONDS = 1.0


class Terminal(NamedTuple):
    keyboard: int

    def wait_for(self, text: str) -> float:
        """Wait until the text is drawn, and return the time."""
        drawn = b""
        while text.encode() not in drawn:
            if not select.select([self.keyboard], [], [], 60)[0]:
                raise TimeoutError(f"the explorer never showed {text}")
            drawn += os.read(self.keyboard, 1 << 20)
        return time.perf_counter()

    def frames(self, lull: float = _LULL_SECONDS) -> list[tuple[float, bytes]]:
        """Return all that is drawn before a lull of so many seconds, each piece with the moment at which it came."""
        frames, busy = [], time.perf_counter()
        while select.select([self.keyboard], [], [], max(0, busy + lull - time.perf_counter()))[0]:
            chunk, now = os.read(self.keyboard, 1 << 20), time.perf_counter()
            frames.append((now, chunk))
            # A blinking cursor draws less than this.
            busy = now if len(chunk) > 1000 else busy
        return frames


@contextmanager
def explorer(*arguments: str) -> Iterator[Terminal]:
    """Run the real program in a 140×40 pseudo-terminal, and yield that."""
    ours, theirs = pty.openpty()
    with tempfile.TemporaryDirectory() as home:
        terminal = {"TERM": "xterm-256color", "COLUMNS": "140", "LINES": "40", "HOME": home, "XDG_CONFIG_HOME": home}
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        with subprocess.Popen([PROGRAM, *arguments], env=os.environ | terminal, **streams) as process:  # type: ignore[call-overload]
            try:
                yield Terminal(ours)
            finally:
                process.kill()
    os.close(ours)
    os.close(theirs)
