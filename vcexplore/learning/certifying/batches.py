"""Check that a model classifies each row on its own. Otherwise its errors on held-out rows are not independent."""

from collections.abc import Callable

import numpy as np

from vcexplore.base.types import Ints

_MOST_ROWS = 2000
_MOST_CLASSES = 3


def answers_each_row_alone(predict: Callable[[Ints], np.ndarray], rows: Ints, answers: np.ndarray) -> bool:
    """Return whether `rows` get the same `answers` in other batches. `predict` takes the indices of rows.

    Rows that got one answer make a batch as unlike the whole as can easily be had. Rounding may tip a few rows that
    lie on the boundary.
    """
    sample = np.random.default_rng(0).permutation(len(rows))[:_MOST_ROWS]
    _, codes, counts = np.unique(answers[sample].astype(str), return_inverse=True, return_counts=True)
    batches = [sample[codes == code] for code in np.argsort(-counts)[:_MOST_CLASSES]]
    for batch in (sample[: len(sample) // 2], *batches):
        if len(batch) < 2:
            continue
        try:
            changed = int((predict(rows[batch]) != answers[batch]).sum())
        except MemoryError:
            raise
        except Exception:
            # It did answer for these rows among others.
            return False
        if changed > 1 + len(batch) // 100:
            return False
    return True
