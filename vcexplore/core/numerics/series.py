"""The terms of a log-concave law, walked outwards by their ratios until they no longer matter."""

import math
from collections.abc import Callable

import numpy as np

from vcexplore.base.types import Floats
from vcexplore.core.numerics.interruption import checkpoint

#: A tail's sum leaves out less than exp(−SUM_DEPTH) of itself.
SUM_DEPTH = 34.0
# Larger temporary arrays are fetched from the system afresh, which costs more than the arithmetic.
_BLOCK = 8000


def descend(
    ratio: Callable[[Floats], Floats], start: int, end: int, depth: float, slope: float, variance: float
) -> Floats:
    """P(start − i)/P(start) for i = 0, 1, …, down to `end` or until the rest sum to under exp(−depth).

    `ratio(k)` is P(k−1)/P(k). `slope`, which is −ln ratio(start), and `variance` only size the first attempt.
    """
    checkpoint()
    depth += math.log(2 + math.sqrt(variance))
    count = 8 + int(2.1 * depth / (slope + math.sqrt(slope * slope + 2 * depth / (variance + 0.1))))
    while True:
        count = min(count, start - end)
        terms = np.empty(count + 1)
        terms[0] = 1.0
        for done in range(0, count, _BLOCK):
            stop = min(count, done + _BLOCK)
            terms[done + 1 : stop + 1] = ratio(np.arange(start - done, start - stop, -1.0))
        falling = terms[-1] < 1
        np.multiply.accumulate(terms, out=terms)
        if count == start - end or (falling and terms[-1] < math.exp(-depth)):
            return terms
        count *= 2


def bell_area(slope: float, bend: float) -> float:
    """∫₀^∞ exp(−slope·i − bend·i(i−1)/2) di, to eight digits. If slope ≥ bend/2, the sum over i is 0 to 1 more."""
    start = (slope - bend / 2) / math.sqrt(2 * bend)
    if start < 25:
        return math.sqrt(math.pi / (2 * bend)) * math.exp(start * start) * math.erfc(start)
    small = 1 / (2 * start * start)
    return (1 - small + 3 * small * small) / (slope - bend / 2)


def log_add(first: float, second: float) -> float:
    """Return ln(exp(first) + exp(second)), as `np.logaddexp` does for arrays."""
    high, low = max(first, second), min(first, second)
    return high if low == -math.inf else high + math.log1p(math.exp(low - high))
