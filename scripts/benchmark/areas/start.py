"""Start-up, of a command and of the explorer."""

import sys
import time
from collections.abc import Iterator
from functools import partial

import numpy as np

from ..measuring import PROGRAM, Row, faster, run, scales, seconds
from ..terminal import explorer


def first_answer() -> Iterator[Row]:
    lookup, scipy, least = seconds(
        partial(run, PROGRAM, "epsilon", "-l", "500", "--mu", "0.1"),
        partial(run, sys.executable, "-c", "import scipy.stats"),
        partial(run, sys.executable, "-c", "import numpy, h5py"),
    )
    yield faster("`vcexplore epsilon -l 500 --mu 0.1`, against `import scipy.stats`", lookup, scipy, 3.5)
    yield scales("the same, against `import numpy, h5py`", lookup, least, 1.2)
    frames = []
    for _ in range(7):
        (textual,) = seconds(partial(run, sys.executable, "-c", "import textual.app"), repeats=1)
        begun = time.perf_counter()
        with explorer() as terminal:
            frames.append((textual, terminal.wait_for("fixed in advance") - begun))
    textual, answered = np.median(frames, axis=0)
    yield scales("the explorer's first frame with its plots, against `import textual.app`", answered, textual, 2.5)
