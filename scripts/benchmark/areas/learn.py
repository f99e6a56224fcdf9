"""How soon the pages of the tab Learn follow the keyboard, and how long a handout takes."""

import os
import re
import tempfile
import time
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

import vcexplore

from ..measuring import Row, within
from ..terminal import PLOT, explorer

UP, DOWN, TAB, PAUSE, NEXT_PAGE, NEXT_VIEW = b"\x1b[A", b"\x1b[B", b"\t", b"\x12", b"\x0e", b"\x14"


class _Trial(NamedTuple):
    #: From the page Simulate, paused, these lead to the page and its field.
    way_there: bytes
    #: These are pressed in turn.
    keys: tuple[bytes, ...]
    #: What only the answer draws, and only the picture.
    answer: re.Pattern[bytes]
    picture: re.Pattern[bytes]


PAGES = {
    "Simulate": _Trial(TAB * 3, (UP,), PLOT, PLOT),
    "Shatter": _Trial(NEXT_PAGE, (b"n",), re.compile(b"fits"), re.compile("·|░".encode())),
    "Nested": _Trial(NEXT_PAGE * 2 + NEXT_VIEW, (UP,), re.compile(rb"\d%"), PLOT),
    "Lessons": _Trial(NEXT_PAGE * 3, (DOWN, UP), re.compile(b"steps"), re.compile(b"classifier")),
}


def keys() -> Iterator[Row]:
    for page, trial in PAGES.items():
        with explorer("simulate", "-l", "1234", "--explore") as terminal:
            terminal.wait_for("Training points")
            os.write(terminal.keyboard, PAUSE + trial.way_there)
            terminal.frames()
            times = []
            for press in range(9):
                pressed = time.perf_counter()
                os.write(terminal.keyboard, trial.keys[press % len(trial.keys)])
                frames = terminal.frames()
                answered = min(moment for moment, drawn in frames if trial.answer.search(drawn))
                pictured = max(moment for moment, drawn in frames if trial.picture.search(drawn))
                times.append((answered - pressed, pictured - pressed))
        answer, picture = np.median(times, axis=0)
        yield within(f"{page}: key press to the answer, 140×40", answer, 0.016)
        yield within(f"{page}: key press to the last picture, 140×40", picture, 0.033)


def handouts() -> Iterator[Row]:
    for lesson in ("classical", "paper"):
        with tempfile.TemporaryDirectory() as folder:
            started = time.perf_counter()
            vcexplore.handout(lesson, figures=folder)
            yield within(f"`handout {lesson}`, with all its training and figures", time.perf_counter() - started, 30)
