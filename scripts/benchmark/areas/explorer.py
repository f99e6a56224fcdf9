"""How soon the explorer follows the keyboard, and drops work that is no longer wanted."""

import math
import os
import re
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vcexplore.base.errors import Cancelled
from vcexplore.core.numerics.interruption import interrupt_with
from vcexplore.features.bounds.compare.command import COMPARE
from vcexplore.features.bounds.samples.command import SAMPLES
from vcexplore.features.capacity.growth.command import GROWTH
from vcexplore.features.capacity.measure.command import MEASURE
from vcexplore.features.exact.deviation.command import DEVIATION
from vcexplore.tui.question import Question

from ..measuring import Row, within
from ..terminal import PLOT, explorer

UP, DOWN, RIGHT, TAB = b"\x1b[A", b"\x1b[B", b"\x1b[C", b"\t"
BACKSPACE, PAUSE, NEXT_PAGE, NEXT_VIEW = b"\x7f", b"\x12", b"\x0e", b"\x14"
#: Most answers hold a rate, which the form's echo of the key does not.
RATE = rb"\d%"
_PRESSES = 15
_LULL_AFTER_A_KEY_SECONDS = 0.2


class _Trial(NamedTuple):
    """How to reach a page's field, what to press there, and how to recognise what the page then draws."""

    command: str
    #: Words that are drawn once the command has opened.
    ready: str
    #: These keys lead from where the command opens to the field, and to a view with a picture.
    way_there: bytes = b""
    #: A pattern that only the answer draws, and one that only the picture does.
    answer: bytes = RATE
    picture: bytes = PLOT.pattern
    #: These are pressed in turn.
    keys: tuple[bytes, ...] = (UP,)


_SIZES = "-l 1234 -k 50 --vc-dim 10"
_LEARN = "simulate -l 1234"
#: Every page that answers as one types. Sweep and Growth train a learner first, on Ctrl+R.
PAGES = {
    "Interval": _Trial(f"interval {_SIZES}", "Training points", NEXT_VIEW * 2),
    "Gap ε": _Trial("epsilon -l 1234 --mu 0.1", "Training points"),
    "Deviation": _Trial(
        "deviation --model stump --data sklearn:breast_cancer --confidence 50%",
        "quantile",
        NEXT_VIEW + TAB * 5,
        b"quantile",
    ),
    "Compare": _Trial(f"compare {_SIZES}", "Training points", NEXT_VIEW * 2),
    "One scale": _Trial(f"compare {_SIZES} --on-test", "Training points"),
    "Look up": _Trial("surface", "Pool error", b"", "ε = ".encode(), rb"\[0\.\d+\]", (RIGHT,)),
    "Build": _Trial("surface", "Pool error", NEXT_PAGE + TAB * 3 + b"0.", b"Train share", b"Train share", (b"1",)),
    "Fit": _Trial("fit", "Effective h ≈", UP * 4 + RIGHT * 7, b"interval", keys=(b"1", BACKSPACE)),
    "Fit, a pasted row": _Trial("fit", "Effective h ≈", answer=b"interval", keys=(b"\x1b[200~400,0.19\x1b[201~",)),
    "Select": _Trial("select", "Chosen", TAB * 4),
    "Curve": _Trial("curve {folder}/curve.csv --cases 10", "points lower", TAB * 4, PLOT.pattern),
    "Simulate": _Trial(_LEARN, "Training points", PAUSE + TAB * 3, PLOT.pattern),
    "Shatter": _Trial(_LEARN, "Training points", PAUSE + NEXT_PAGE, b"fits", "·|░".encode(), (b"n",)),
    "Nested": _Trial(_LEARN, "Training points", PAUSE + NEXT_PAGE * 2 + NEXT_VIEW),
    "Lessons": _Trial(_LEARN, "Training points", PAUSE + NEXT_PAGE * 3, b"steps", b"classifier", (DOWN, UP)),
    "Certify, counts": _Trial("certify --errors 53 --holdout-size 1234", "Held-out cases", TAB + NEXT_VIEW, b"at most"),
    "Certify, a file of 5,000 rows": _Trial(
        "certify {folder}/predictions.csv --tried 2", "at most", TAB * 4, b"at most", "●".encode()
    ),
    "Certify, a plan": _Trial(
        "samples --margin 0.02 --train-error-rate 0.05 --power 0.8", "are needed", TAB, b"held-out cases"
    ),
}
SLOW = (
    Question(SAMPLES, {"margin": "0.0001", "train_error_rate": "30%", "vc_dim": "10"}),
    Question(COMPARE, {"train_errors": "30%", "vc_dim": "1000", "sweep": "l=1e5:5e8:2000"}),
    Question(GROWTH, {"model": "least-squares", "inputs": "5", "pool_sizes": "20,24"}),
    Question(DEVIATION, {"model": "stump", "data": "sklearn:breast_cancer", "splits": "50000"}),
    Question(MEASURE, {"model": "least-squares", "inputs": "300"}),
)


def keys() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        _write_inputs(Path(folder))
        for page, trial in PAGES.items():
            to_answer, to_picture = _time_keys(trial, folder)
            yield within(f"{page}: key press to the answer, 140×40", to_answer, 0.016)
            yield within(f"{page}: key press to the last picture, 140×40", to_picture, 0.033)


def _write_inputs(folder: Path) -> None:
    """Write the files that the trials' commands name."""
    curve = "size,train_error,test_error\n125,.04,.21\n250,.04,.16\n500,.04,.125\n1000,.04,.1\n"
    (folder / "curve.csv").write_text(curve)
    rng = np.random.default_rng(0)
    rows = (f"{label},{label ^ (rng.random() < 0.05)}\n" for label in rng.integers(2, size=5000).tolist())
    (folder / "predictions.csv").write_text("label,prediction\n" + "".join(rows))


def _time_keys(trial: _Trial, folder: str) -> tuple[float, float]:
    """Return the median seconds from a key to the answer, and to the last picture."""
    with explorer(*(word.format(folder=folder) for word in trial.command.split()), "--explore") as terminal:
        terminal.wait_for(trial.ready)
        os.write(terminal.keyboard, trial.way_there)
        terminal.frames()
        # The first use of a field may load modules.
        for key in trial.keys:
            os.write(terminal.keyboard, key)
            terminal.frames()
        times = []
        for key in islice(cycle(trial.keys), _PRESSES):
            pressed = time.perf_counter()
            os.write(terminal.keyboard, key)
            frames = terminal.frames(_LULL_AFTER_A_KEY_SECONDS)
            answered = min((moment for moment, drawn in frames if re.search(trial.answer, drawn)), default=math.inf)
            pictured = max((moment for moment, drawn in frames if re.search(trial.picture, drawn)), default=math.inf)
            times.append((answered - pressed, pictured - pressed))
    to_answer, to_picture = np.median(times, axis=0)
    return to_answer, to_picture


def stopping() -> Iterator[Row]:
    for question in SLOW:
        delays = [_delay(question, after) for after in (0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4)]
        # The first also loads the command's modules.
        yield within(f"`{question.command.name}`: from being superseded to stopping, at worst", max(delays[1:]), 0.2)


def _delay(question: Question, after: float) -> float:
    stale = threading.Event()

    def stop_if_stale(*_: int) -> None:
        if stale.is_set():
            raise Cancelled("stopped")

    def work() -> None:
        with suppress(Cancelled), interrupt_with(stop_if_stale):
            question.ask(stop_if_stale)

    thread = threading.Thread(target=work)
    thread.start()
    time.sleep(after)
    stale.set()
    superseded = time.perf_counter()
    thread.join()
    return time.perf_counter() - superseded
