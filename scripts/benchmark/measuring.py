"""Timing, and the rows that report it."""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

PROGRAM = str(Path(sys.executable).with_name("vcexplore"))


#: (work, result, target, whether it is met)
Row = tuple[str, str, str, bool]


def seconds(*works: Callable[[], object], repeats: int = 7) -> list[float]:
    """Return the median time of each. They take turns, so that a slow spell of the machine hits all alike."""
    times = np.zeros((repeats + 1, len(works)))
    for repeat, index in np.ndindex(times.shape):
        start = time.perf_counter()
        works[index]()
        times[repeat, index] = time.perf_counter() - start
    return list(np.median(times[1:], axis=0))


def span(duration: float) -> str:
    """Format a duration in s, ms or µs."""
    unit, name = next(((unit, name) for unit, name in ((1, "s"), (1e-3, "ms")) if duration >= unit), (1e-6, "µs"))
    return f"{duration / unit:.3g} {name}"


def faster(work: str, ours: float, peer: float, times: float) -> Row:
    """Return a row for work that should be at least `times` as fast as its peer."""
    return work, f"{span(ours)} against {span(peer)}: {peer / ours:,.1f}×", f"≥ {times}×", peer / ours >= times


def scales(work: str, ours: float, peer: float, times: float) -> Row:
    """Return a row for work that may take up to `times` as long as its peer."""
    result = f"{span(ours)} against {span(peer)}: {ours / peer:.1f} times as long"
    return work, result, f"≤ {times} times", ours <= times * peer


def within(work: str, duration: float, most: float) -> Row:
    """Return a row for work that may take up to `most` seconds."""
    return work, span(duration), f"≤ {span(most)}", duration <= most


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, capture_output=True)
