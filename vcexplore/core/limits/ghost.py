"""Limits for a class that test the training errors against a ghost sample of g further points."""

import math

from vcexplore.core.capacity.growth import Capacity
from vcexplore.core.exact.hypergeometric import Law, Tail
from vcexplore.core.exact.interval import most_test_errors
from vcexplore.core.exact.ties import Judge
from vcexplore.core.heldout.binomial import rate_with_at_least
from vcexplore.core.numerics.budget import Budget
from vcexplore.core.numerics.level import Level
from vcexplore.core.numerics.rounding import UPWARDS
from vcexplore.core.numerics.search import first_true
from vcexplore.core.numerics.stirling import log_choose

# Any β that never rises with k is valid, so it may be kept this far from 1, where the binomial can be inverted.
_LEAST_COMPLEXITY = 1e-6
# How many times ln(G/δ) the whole pool must cost before a part of the test set does better.
_WORTHWHILE = 1.25


def sharp_ghost_size(train_size: int, capacity: Capacity, delta: Level) -> int:
    """Return the default ghost size ⌈1.5·√(l·L₀) + L₀ + 4·L₀²/l⌉, with L₀ = ln(G(l)/δ)."""
    complexity = capacity.log_count(train_size) - delta.log
    return max(1, math.ceil(1.5 * math.sqrt(train_size * complexity) + complexity + 4 * complexity**2 / train_size))


def sharp_log_beta(train_size: int, ghost_size: int, train_errors: int, complexity: float) -> float:
    """ln β(k) = −(4L/(3u))·ln(1 + 3ul/(4g)), with u = 1/√(1 + k/(2L)).

    The proof needs only that it never rises with k. It does not, since u falls and ln(1 + cu)/u rises as u falls.
    """
    complexity = max(complexity, _LEAST_COMPLEXITY)
    damping = 1 / math.sqrt(1 + train_errors / (2 * complexity))
    log_beta = -4 * complexity / (3 * damping) * math.log1p(3 * damping * train_size / (4 * ghost_size))
    return min(log_beta, -_LEAST_COMPLEXITY)


def sharp_limit(train_size: int, ghost_size: int, train_errors: int, capacity: Capacity, delta: Level) -> float:
    """`quantile_limit` at a β that falls as the training errors rise."""
    complexity = capacity.log_count(train_size + ghost_size) - delta.log
    log_beta = sharp_log_beta(train_size, ghost_size, train_errors, complexity)
    return quantile_limit(train_size, ghost_size, train_errors, log_beta, complexity)


def sharp_tooth(train_size: int, ghost_size: int, train_errors: int, capacity: Capacity, delta: Level) -> float:
    """What one more ghost error would add to `sharp_limit`."""
    complexity = capacity.log_count(train_size + ghost_size) - delta.log
    log_beta = sharp_log_beta(train_size, ghost_size, train_errors, complexity)
    too_many = _least_ruled_out(train_size, ghost_size, train_errors, log_beta - complexity)
    return rate_with_at_least(too_many + 1, ghost_size, log_beta) - rate_with_at_least(too_many, ghost_size, log_beta)


def part_does_better(train_size: int, test_size: int, ghost_size: int, capacity: Capacity, delta: Level) -> bool:
    """Whether to take g of the test points as a ghost sample. The training errors must have no say in this."""
    if ghost_size >= test_size:
        return False
    whole, part = (capacity.log_count(train_size + size) - delta.log for size in (test_size, ghost_size))
    return whole >= _WORTHWHILE * part


def sharp_test_errors(
    train_size: int, test_size: int, ghost_size: int, train_errors: int, capacity: Capacity, delta: Level
) -> int:
    """The greatest j at which g of the n test points, j of them errors, hold t errors with probability below β."""
    complexity = capacity.log_count(train_size + ghost_size) - delta.log
    log_beta = sharp_log_beta(train_size, ghost_size, train_errors, complexity)
    log_beta *= (test_size - ghost_size) / (test_size + train_size)
    too_many = _least_ruled_out(train_size, ghost_size, train_errors, log_beta - complexity)

    def is_ruled_out(test_errors: int) -> bool:
        correct = Law(test_size, ghost_size, test_size - test_errors)
        return Tail(correct, ghost_size - too_many).log_probability() >= log_beta + correct.log_error(log_beta)

    return first_true(is_ruled_out, too_many, test_size + 1) - 1


def quantile_limit(train_size: int, ghost_size: int, train_errors: int, log_beta: float, complexity: float) -> float:
    """The q with Pr{Binomial(g,q) ≥ t} = β, where t = Kinv(k, l, β·e^−L, l+g) − k; or 1 if t > g."""
    too_many = _least_ruled_out(train_size, ghost_size, train_errors, log_beta - complexity)
    return rate_with_at_least(too_many, ghost_size, log_beta)


def _least_ruled_out(train_size: int, ghost_size: int, train_errors: int, log_level: float) -> int:
    """Return the least count of ghost errors that the level rules out, or g + 1 if it rules out none."""
    # No split is that improbable, so no count of ghost errors is ruled out.
    if log_level < -log_choose(train_size + ghost_size, train_size) - 1:
        return ghost_size + 1
    return most_test_errors(train_size, ghost_size, train_errors, Judge(Level(log_level))) + 1


def most_ghost_errors(train_size: int, ghost_size: int, train_errors: int, capacity: Capacity, delta: Level) -> int:
    """Kinv(k, l, δ/(4G(l+g)), l+g) − 1 − k. The ghost errors reach their mean with probability over ¼."""
    level = Budget(capacity.share(delta, train_size + ghost_size)).each_of(4)
    return most_test_errors(train_size, ghost_size, train_errors, Judge(level))


def relative_limit(train_size: int, ghost_size: int, train_errors: int, capacity: Capacity, delta: Level) -> float:
    """r + η²/2 + (η/2)·√(η² + 4r), with η = max(1/√g, (M/g)(u − r)/√u) and u the greatest error on M = l+g points."""
    pool_size, rate = train_size + ghost_size, train_errors / train_size
    ghost_errors = most_ghost_errors(train_size, ghost_size, train_errors, capacity, delta)
    deviation = 1 / math.sqrt(ghost_size)
    # (M/g)(u − r) is the ghost error minus the training error, which whole numbers give without cancellation.
    gap = (ghost_errors * train_size - train_errors * ghost_size) / (ghost_size * train_size)
    if gap > 0:
        deviation = max(deviation, gap / math.sqrt((train_errors + ghost_errors) / pool_size))
    return UPWARDS * (rate + deviation**2 / 2 + deviation / 2 * math.sqrt(deviation**2 + 4 * rate))


def most_errors_given_part(test_size: int, ghost_size: int, ghost_errors: int, log_beta: float) -> int:
    """Return the greatest j at which g of n test points, j of them errors, hold t errors with probability below β."""

    def is_ruled_out(test_errors: int) -> bool:
        correct = Law(test_size, ghost_size, test_size - test_errors)
        return Tail(correct, ghost_size - ghost_errors).log_probability() >= log_beta + correct.log_error(log_beta)

    return first_true(is_ruled_out, ghost_errors, test_size + 1) - 1
