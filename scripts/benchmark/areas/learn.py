"""How long a handout takes."""

import tempfile
import time
from collections.abc import Iterator

import vcexplore

from ..measuring import Row, within


def handouts() -> Iterator[Row]:
    for lesson in ("classical", "paper"):
        with tempfile.TemporaryDirectory() as folder:
            started = time.perf_counter()
            vcexplore.handout(lesson, figures=folder)
            yield within(f"`handout {lesson}`, with all its training and figures", time.perf_counter() - started, 30)
