"""The test errors that are compatible with the training errors seen (the paper's eq. 6 and 8, inverted).

A count j of test errors is kept if the observed deviation is at most ε((k+j)/m, l, m, η). That is the same
as Pr{D ≥ observed} > η, which needs one tail sum and no quantile.
"""

import math
from typing import NamedTuple

from vcexplore.base.types import Side
from vcexplore.core.exact.hypergeometric import Law, Tail
from vcexplore.core.exact.ties import Judge
from vcexplore.core.numerics.divergence import kl
from vcexplore.core.numerics.level import Level
from vcexplore.core.numerics.search import first_true_around


class ErrorInterval(NamedTuple):
    """A range of counts of test errors, both ends included."""

    low: int
    high: int
    #: False if a tie was too costly to settle, and the wider interval was taken.
    exact: bool


def error_interval(train_size: int, test_size: int, train_errors: int, level: Level, side: Side) -> ErrorInterval:
    """The least and the greatest count of test errors that is kept at level η.

    >>> from fractions import Fraction
    >>> error_interval(1000, 1000, 50, Level.of(Fraction(1, 20)), "two")
    ErrorInterval(low=32, high=71, exact=True)
    """
    judge = Judge(level)
    low, high = 0, test_size
    if side != "lower":
        high = most_test_errors(train_size, test_size, train_errors, judge, two_sided=side == "two")
    if side != "upper":
        correct = train_size - train_errors
        low = test_size - most_test_errors(train_size, test_size, correct, judge, two_sided=side == "two")
    return ErrorInterval(low, high, judge.exact)


def most_test_errors(
    train_size: int, test_size: int, train_errors: int, judge: Judge, *, two_sided: bool = False
) -> int:
    """Return the greatest count of test errors that is kept. One-sided, it is Kinv(k, l, η, m) − 1 − k."""

    def law(test_errors: int) -> Law:
        return Law(train_size + test_size, train_size, train_errors + test_errors)

    def own_tail(test_errors: int) -> Tail:
        return Tail(law(test_errors), train_errors)

    if two_sided and test_size == train_size:
        # The law is symmetric, so the far tail equals the own one, and the kept counts have no holes.
        guess = _guess_test_errors(train_size, test_size, train_errors, judge.level.log - math.log(2))
        beyond = train_errors + 1, test_size + 1
        return first_true_around(lambda count: not judge.exceeds((own_tail(count),) * 2), guess, *beyond) - 1

    guess = _guess_test_errors(train_size, test_size, train_errors, judge.level.log)
    one_sided = first_true_around(lambda count: not judge.exceeds((own_tail(count),)), guess, 1, test_size + 1) - 1
    if not two_sided:
        return one_sided

    # The count nearest to k·n/l has the smallest deviation of its law, so it is always kept.
    kept = max(one_sided, (2 * train_errors * test_size + train_size) // (2 * train_size))
    # The far tail makes the kept set saw-toothed, so no bisection is safe. Over a range of counts, the own
    # tail is largest at the first, and the far tail is at most the last law's at the first count's cut.
    # Ranges that this rules out are dropped whole, from the top down. It seldom rules out one that is longer than
    # its distance from the answer, so their lengths start out doubling.
    widths = (1 << power for power in range((test_size - kept).bit_length()))
    ranges = [(kept + width, min(test_size, kept + 2 * width - 1)) for width in widths]
    while ranges:
        first, last = ranges.pop()
        far_cut = law(first).mirrored().reaching(law(first).deviation(train_errors)).last
        tails = own_tail(first), Tail(law(last).mirrored(), far_cut)
        if first == last:
            if judge.exceeds(tails):
                return first
        elif judge.may_exceed(tails):
            middle = (first + last) // 2
            ranges += [(first, middle), (middle + 1, last)]
    return kept


def _guess_test_errors(train_size: int, test_size: int, train_errors: int, log_level: float) -> int:
    """Guess the one-sided limit, to start the search. A tail is about ½·erfc(√d), with d the table's deviance."""
    deviance = max(0.0, -log_level)
    for _ in range(3):
        spread = math.sqrt(math.pi) * (math.sqrt(deviance) + math.sqrt(deviance + 1.5))
        deviance = max(0.01, -log_level - math.log(spread))
    rate, share = (train_errors + 0.5) / train_size, test_size / (train_size + test_size)
    highest = 1 - 0.5 / test_size
    if rate >= highest:
        return test_size
    # The deviance is convex in the test error, so Newton's steps fall to the root from Bernstein's guess above it.
    cost = deviance / (train_size * share)
    test_rate = min(highest, rate + cost + math.sqrt(2 * cost * rate * (1 - rate)))
    for _ in range(5):
        pool_rate = rate + share * (test_rate - rate)
        excess = train_size * kl(rate, pool_rate) + test_size * kl(test_rate, pool_rate) - deviance
        gain_per_error = math.log(test_rate * (1 - pool_rate) / (pool_rate * (1 - test_rate)))
        if gain_per_error <= 0 or abs(excess) < gain_per_error / 4:
            break
        test_rate = min(highest, max((rate + test_rate) / 2, test_rate - excess / gain_per_error / test_size))
    return math.ceil(test_rate * test_size + 0.5)
