"""The test errors that are compatible with the training errors seen (the paper's eq. 6 and 8, inverted).

A count j of test errors is kept if the observed deviation is at most ε((k+j)/m, l, m, η). That is the same
as Pr{D ≥ observed} > η, which needs one tail sum and no quantile.
"""

from typing import NamedTuple

from vcexplore.core.hypergeometric import Law, Tail
from vcexplore.core.level import Level
from vcexplore.core.search import first_true
from vcexplore.core.ties import Judge
from vcexplore.core.types import Side


class Interval(NamedTuple):
    low: int
    high: int
    #: False if a tie was too costly to settle, and the wider interval was taken.
    exact: bool


def error_interval(train_size: int, test_size: int, train_errors: int, level: Level, side: Side) -> Interval:
    """The least and the greatest count of test errors that is kept at level η.

    >>> from fractions import Fraction
    >>> error_interval(1000, 1000, 50, Level.of(Fraction(1, 20)), "two")
    Interval(low=32, high=71, exact=True)
    """
    judge = Judge(level)
    low, high = 0, test_size
    if side != "lower":
        high = most_test_errors(train_size, test_size, train_errors, judge, two_sided=side == "two")
    if side != "upper":
        correct = train_size - train_errors
        low = test_size - most_test_errors(train_size, test_size, correct, judge, two_sided=side == "two")
    return Interval(low, high, judge.exact)


def most_test_errors(
    train_size: int, test_size: int, train_errors: int, judge: Judge, *, two_sided: bool = False
) -> int:
    """The greatest count kept. One-sided, it is Kinv(k, l, η, m) − 1 − k."""

    def law(test_errors: int) -> Law:
        return Law(train_size + test_size, train_size, train_errors + test_errors)

    def own_tail(test_errors: int) -> Tail:
        return Tail(law(test_errors), train_errors)

    one_sided = first_true(lambda count: not judge.exceeds((own_tail(count),)), 1, test_size + 1) - 1
    if not two_sided:
        return one_sided

    # The count nearest to k·n/l has the smallest deviation of its law, so it is always kept.
    kept = max(one_sided, (2 * train_errors * test_size + train_size) // (2 * train_size))
    # The far tail makes the kept set saw-toothed, so no bisection is safe. Over a range of counts, the own
    # tail is largest at the first, and the far tail is at most the last law's at the first count's cut.
    # Ranges that this rules out are dropped whole, from the top down.
    ranges = [(kept + 1, test_size)] if kept < test_size else []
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
