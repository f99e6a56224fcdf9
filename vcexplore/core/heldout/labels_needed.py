"""How many labels would probably show a requirement that was missed, if the true rates are those that were seen."""

import math
from collections.abc import Callable, Iterator
from statistics import NormalDist

import numpy as np

from vcexplore.base.types import MAX_POOL_SIZE
from vcexplore.core.heldout.binomial import log_at_most, log_pmf_at_odds
from vcexplore.core.numerics.search import first_true_around, first_true_near

#: The chance of a pass that is planned for.
POWER = 0.8
#: A result that is this many standard errors worse than the truth is exceeded with the chance 1 − `POWER`.
UNLUCKY_DEVIATIONS = NormalDist().inv_cdf(POWER)
_GOLDEN_RATIO = (1 + math.sqrt(5)) / 2


def least_round_size(is_enough: Callable[[int], bool], least: int = 1) -> int | None:
    """Return a size of two significant digits that is enough, where the one before is not. None if none is.

    The chance of a pass is saw-toothed in the size, so a size that was rounded afterwards might fall short.

    >>> least_round_size(lambda size: size >= 3419)
    3500
    """
    round_sizes = {digits * 10**power for digits in range(1, 100) for power in range(10)}
    sizes = sorted(size for size in round_sizes if least <= size <= MAX_POOL_SIZE)
    index = first_true_near(lambda index: is_enough(sizes[index]), 0, len(sizes))
    return sizes[index] if index < len(sizes) else None


def chance_of_pass(passes: Callable[[int, int], bool], rate: float, labels: int, share: float) -> float:
    """Return the chance that `passes(count, cases)` holds on new labels. It must hold for all lower counts too.

    Each label is one of the `cases` with the chance `share`, and each of those is counted with the chance `rate`.
    """

    def chance_among(cases: int) -> float:
        guess = round(cases * rate + UNLUCKY_DEVIATIONS * math.sqrt(cases * rate * (1 - rate)))
        first_miss = first_true_around(lambda count: not passes(count, cases), guess, 0, cases + 1)
        return math.exp(log_at_most(first_miss - 1, cases, rate))

    return sum(weight * chance_among(cases) for cases, weight in binomial_points(labels, share))


def binomial_points(trials: int, chance: float, per_deviation: int = 3) -> Iterator[tuple[int, float]]:
    """Yield the likely counts with their probabilities.

    Of a wide law, one count stands for a stretch of them, with at least `per_deviation` in each standard deviation.
    """
    if chance == 1:
        yield trials, 1.0
        return
    mean, deviation = trials * chance, math.sqrt(trials * chance * (1 - chance))
    low, high = max(0, int(mean - 4 * deviation) - 1), min(trials, int(mean + 4 * deviation) + 2)
    step = max(1, int(deviation / per_deviation))
    starts = range(low - low % step, high + 1, step)
    middles = [min(trials, start + step // 2) for start in starts]
    weights = np.exp([log_pmf_at_odds(count, trials, math.log(chance / (1 - chance))) for count in middles])
    # Even steps could fall on one phase of a saw-tooth, so each stretch is represented at another offset.
    counts = [min(trials, start + int(start // step * _GOLDEN_RATIO % 1 * step)) for start in starts]
    yield from zip(counts, (weights / weights.sum()).tolist(), strict=True)
