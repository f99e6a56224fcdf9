"""The smallest ball that encloses points in a kernel's feature space."""

from collections.abc import Callable

import numpy as np

from vcexplore.base.types import Floats

_TOLERANCE = 1e-9
_STEPS_PER_POINT = 100


def squared_radius(kernel: Floats, pause: Callable[[], None] = lambda: None) -> float:
    """Return R², the squared radius of the smallest ball around the points whose kernel matrix is given.

    R² = max of Σλᵢ·Kᵢᵢ − λᵀKλ over λ ≥ 0 with Σλ = 1, found by moving weight between pairs of points.

    The value given is the farthest point's distance from the centre found, so it is never too small.
    `pause` is called now and then, and may raise to stop the work.

    >>> round(squared_radius(np.eye(4)), 9)
    0.75
    """
    lengths = kernel.diagonal().copy()
    weights = np.zeros(len(kernel))
    weights[0] = 1.0
    # Each point's squared distance from the centre, less the centre's own squared length.
    distances = lengths - 2 * kernel[0]
    noise = 1e-14 * float(np.abs(lengths).max())
    for step in range(10_000 + _STEPS_PER_POINT * len(kernel)):
        if step % 500 == 0:
            pause()
        far = int(distances.argmax())
        mean = float(weights @ distances)
        dual = (float(weights @ lengths) + mean) / 2
        if distances[far] - mean <= _TOLERANCE * dual + noise:
            break
        lead = distances[far] - distances
        apart = np.maximum(lengths[far] + lengths - 2 * kernel[far], noise + 1e-300)
        near = int(np.where(weights > 0, lead * (lead / apart), -1.0).argmax())
        moved = min(weights[near], lead[near] / (2 * apart[near]))
        weights[far] += moved
        weights[near] -= moved
        distances -= 2 * moved * (kernel[far] - kernel[near])
    pulled = kernel @ weights
    return max(0.0, float((lengths - 2 * pulled).max() + weights @ pulled))
