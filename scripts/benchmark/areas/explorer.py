"""How soon the explorer follows the keyboard, and drops work that is no longer wanted."""

import os
import re
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import suppress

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
from ..terminal import PLOT, Terminal, explorer

UP, RIGHT, NEXT_VIEW = b"\x1b[A", b"\x1b[C", b"\x14"
#: Each opens with the focus on the training size, which every view depends on. The number is how often Ctrl+T must be
#: pressed to reach a view with curves.
PANES = {
    "Interval": ("interval -l 1234 -k 50 --vc-dim 10", 2),
    "Gap ε": ("epsilon -l 1234 --mu 0.1", 0),
    "Compare": ("compare -l 1234 -k 50 --vc-dim 10", 2),
    "One scale": ("compare -l 1234 -k 50 --vc-dim 10 --on-test", 0),
}
#: Every answer holds a rate, which the form's echo of the key does not.
ANSWER = re.compile(rb"\d%")
SLOW = (
    Question(SAMPLES, {"margin": "0.0001", "train_error_rate": "30%", "vc_dim": "10"}),
    Question(COMPARE, {"train_errors": "30%", "vc_dim": "1000", "sweep": "l=1e5:5e8:2000"}),
    Question(GROWTH, {"model": "least-squares", "inputs": "5", "pool_sizes": "20,24"}),
    Question(DEVIATION, {"model": "stump", "data": "sklearn:breast_cancer", "splits": "50000"}),
    Question(MEASURE, {"model": "least-squares", "inputs": "300"}),
)


def keys() -> Iterator[Row]:
    for pane, (command, views_on) in PANES.items():
        with explorer(*command.split(), "--explore") as terminal:
            terminal.wait_for("Training points")
            os.write(terminal.keyboard, NEXT_VIEW * views_on)
            yield from _time_keys(pane, terminal, ANSWER)
    with explorer("certify", "--errors", "53", "--holdout-size", "1234", "--explore") as terminal:
        terminal.wait_for("Held-out cases")
        # From the question to the errors, and on to the view with a curve.
        os.write(terminal.keyboard, b"\t" + NEXT_VIEW)
        yield from _time_keys("Certify", terminal, re.compile(b"at most"))


def table_keys() -> Iterator[Row]:
    """Steps of the cursor through the table of ε, and new values typed into a grid."""
    with explorer("surface", "--explore") as terminal:
        terminal.wait_for("Pool error")
        yield from _time_keys("Look up", terminal, re.compile("ε = ".encode()), RIGHT, re.compile(rb"\[0\.\d+\]"))
        os.write(terminal.keyboard, b"\x0e")
        terminal.wait_for("Sizes of the pool")
        os.write(terminal.keyboard, b"\t\t\t" + b"0.")
        yield from _time_keys("Build", terminal, re.compile(b"Train share"), b"1", re.compile(b"Train share"))


def deviation_keys() -> Iterator[Row]:
    """Steps of the confidence, in the view Tails. They reuse the trainings."""
    command = "deviation --model stump --data sklearn:breast_cancer --confidence 50% --explore"
    with explorer(*command.split()) as terminal:
        terminal.wait_for("quantile")
        os.write(terminal.keyboard, NEXT_VIEW + b"\t" * 5)
        yield from _time_keys("Deviation", terminal, re.compile(b"quantile"))


def capacity_keys() -> Iterator[Row]:
    """The pages of Effective h that answer as one types. Sweep and Growth train a learner first."""
    with explorer("fit", "--explore") as terminal:
        terminal.wait_for("Effective h ≈")
        pasted_row = b"\x1b[200~400,0.19\x1b[201~"
        yield from _time_keys("Fit", terminal, re.compile(b"interval"), pasted_row)
    with explorer("select", "--explore") as terminal:
        terminal.wait_for("Chosen")
        os.write(terminal.keyboard, b"\t" * 4)
        yield from _time_keys("Select", terminal, ANSWER)
    with tempfile.NamedTemporaryFile("w", suffix=".csv") as file:
        file.write("size,train_error,test_error\n125,.04,.21\n250,.04,.16\n500,.04,.125\n1000,.04,.1\n")
        file.flush()
        with explorer("curve", file.name, "--cases", "10", "--explore") as terminal:
            terminal.wait_for("points lower")
            os.write(terminal.keyboard, b"\t" * 4)
            yield from _time_keys("Curve", terminal, PLOT)


def _time_keys(
    pane: str, terminal: Terminal, answer: re.Pattern[bytes], key: bytes = UP, plot: re.Pattern[bytes] = PLOT
) -> Iterator[Row]:
    terminal.frames()
    times = []
    for _ in range(9):
        pressed = time.perf_counter()
        os.write(terminal.keyboard, key)
        frames = terminal.frames()
        answered = min(moment for moment, drawn in frames if answer.search(drawn))
        plotted = max(moment for moment, drawn in frames if plot.search(drawn))
        times.append((answered - pressed, plotted - pressed))
    to_answer, to_plot = np.median(times, axis=0)
    yield within(f"{pane}: key press to the answer, 140×40", to_answer, 0.016)
    yield within(f"{pane}: key press to the last plot, 140×40", to_plot, 0.033)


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
