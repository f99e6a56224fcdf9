import math
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from itertools import combinations
from math import comb

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from vcexplore.core.bounds import BOUNDS, Setting
from vcexplore.core.capacity.growth import Capacity
from vcexplore.core.limits.compression import stable_risk_limit, stable_test_errors
from vcexplore.core.numerics.level import Level

deltas = st.sampled_from(["0.999999", "0.9", "0.5", "0.25", "0.05", "1e-3", "1e-12", "1e-400"])


def level(delta):
    return Level.of(Decimal(delta))


@settings(max_examples=40)
@given(st.integers(1, 2000), st.floats(0, 1), st.floats(0, 1), st.sampled_from(["0.5", "0.05", "1e-9"]))
def test_any_scheme_is_clopper_pearson_on_the_other_points(size, share, rate, delta):
    used = min(size, round(30 * share))
    errors = round(rate * (size - used))
    shared = float(delta) / (size * comb(size, used))
    found = BOUNDS["compression"].limit(Setting(size, 1, errors, Capacity(), level(delta), {"compression_size": used}))
    if errors == size - used:
        assert found == 1
    else:
        tail = stats.binom(size - used, found * (1 - 1e-8)).cdf(errors), stats.binom(size - used, found).cdf(errors)
        assert tail[0] > shared >= tail[1] * (1 - 1e-11)


def stable_sum(size, kept, risk):
    """Σ C(i,c)/C(l,c)·(1−q)^−(l−i), term by term from i = l−1 down."""
    term, total = mpmath.mpf(1), 0
    for place in range(size, kept, -1):
        term *= mpmath.mpf(place - kept) / place / (1 - mpmath.mpf(risk))
        total += term
    return total


@settings(max_examples=80)
@given(st.one_of(st.integers(1, 12), st.integers(1, 300)), st.floats(0, 1), deltas)
def test_the_stable_risk_limit_is_just_above_its_root(size, share, delta):
    kept = round(share * size)
    found = stable_risk_limit(size, kept, level(delta))
    with mpmath.workdps(40):
        goal = size / mpmath.mpf(delta)
        assert found == 1 or stable_sum(size, kept, found) >= goal
        assert stable_sum(size, kept, found * (1 - 1e-9) - 1e-12) < goal


def log_far_sum(log_whole, log_term, ratio):
    """ln(Pr{X > c}/Pr{X = c}), given ln Pr{X = c} and the ratios P(c−i−1)/P(c−i) of the short side."""
    term = below = 1.0
    steps = 0
    while term > 1e-18 * below:
        term *= ratio(steps)
        below, steps = below + term, steps + 1
    return mpmath.log(mpmath.exp(log_whole - log_term) - below)


LARGE = [
    (size, kept, delta)
    for size in (10**6, 10**9 - 10**5)
    for kept in (0, 1, 1000, size // 3, size - 1000)
    for delta in ("0.9", "0.05", "1e-3000", "1e-1000000")
]


@pytest.mark.parametrize(("size", "kept", "delta"), LARGE)
def test_the_stable_risk_limit_over_the_whole_range(size, kept, delta):
    def log_sum(risk):
        exact = mpmath.mpf(risk)
        log_term = mpmath.log(mpmath.binomial(size, kept) * exact**kept * (1 - exact) ** (size - kept))
        against = (1 - risk) / risk
        return log_far_sum(0, log_term, lambda i: against * (kept - i) / (size - kept + i + 1)) - mpmath.log(exact)

    found = stable_risk_limit(size, kept, level(delta))
    with mpmath.workdps(40):
        goal = mpmath.log(size / mpmath.mpf(delta))
        assert found == 1 or log_sum(found) >= goal
        assert log_sum(found * (1 - 1e-9)) < goal


def most_by_definition(size, test, kept, delta):
    pool = size + test

    def mean(errors):
        terms = (
            Fraction(comb(i, kept) * comb(pool - i, size - i), comb(size, kept) * comb(pool - i - errors, size - i))
            for i in range(kept, size)
        )
        return sum(terms) / size

    return max(errors for errors in range(test + 1) if delta * mean(errors) < 1), mean


@given(st.integers(1, 30), st.integers(1, 30), st.floats(0, 1), deltas)
def test_the_stable_test_errors_equal_their_definition(size, test, share, delta):
    kept = round(share * size)
    assert (
        stable_test_errors(size, test, kept, level(delta)) == most_by_definition(size, test, kept, Fraction(delta))[0]
    )


@pytest.mark.parametrize(("size", "test", "kept", "errors"), [(1, 3, 0, 3), (9, 7, 2, 6), (30, 20, 4, 11)])
def test_a_tie_is_settled_exactly(size, test, kept, errors):
    tie = 1 / most_by_definition(size, test, kept, 0)[1](errors)
    assert stable_test_errors(size, test, kept, Level.of(tie)) == errors - 1
    assert stable_test_errors(size, test, kept, Level.of(tie * (1 - Fraction(1, 10**30)))) == errors
    assert stable_test_errors(size, test, kept, Level(math.log(tie))) == errors, "an open tie takes the safe side"


@pytest.mark.parametrize(("size", "kept", "delta"), LARGE)
def test_the_stable_test_errors_over_the_whole_range(size, kept, delta):
    test = 10**9 - size

    def log_sum(errors):
        log_whole = mpmath.log(mpmath.binomial(size + test + 1, kept + errors + 1))
        log_term = mpmath.log(mpmath.binomial(size, kept) * mpmath.binomial(test + 1, errors + 1))

        def ratio(i):
            return (kept - i) * (test - errors - i) / ((size - kept + i + 1) * (errors + 2 + i))

        return log_far_sum(log_whole, log_term, ratio) + mpmath.log(mpmath.mpf(test + 1) / (errors + 1))

    found = stable_test_errors(size, test, kept, level(delta))
    with mpmath.workdps(40):
        goal = mpmath.log(size / mpmath.mpf(delta))
        assert found == test or log_sum(found + 1) >= goal
        assert log_sum(found) < goal + 1e-6


def smallest_interval(labels, split):
    """The size of the set with the errors counted in, and the test errors, of the tightest interval on a line."""
    positives = [point for point in split if labels[point]]
    inside = range(positives[0], positives[-1] + 1) if positives else ()
    wrong = {point for point, label in enumerate(labels) if label != (point in inside)}
    seen = len(wrong.intersection(split))
    return min(2, len(positives)) + seen, len(wrong) - seen


@pytest.mark.parametrize(("pool", "size"), [(12, 3), (11, 5), (12, 8)])
def test_every_split_of_small_pools_under_a_stable_rule(pool, size):
    rng = np.random.default_rng(pool)
    pools = [[start <= point < start + width for point in range(pool)] for start in (0, 2) for width in range(1, pool)]
    pools += list(rng.random((10, pool)) < 0.6)
    worst = 0.0
    for labels in pools:
        outcomes = Counter(smallest_interval(labels, split) for split in combinations(range(pool), size))
        for delta in ("0.9", "0.5", "0.2", "0.05"):
            failures = sum(
                splits
                for (kept, errors), splits in outcomes.items()
                if errors > stable_test_errors(size, pool - size, kept, level(delta))
            )
            worst = max(worst, failures / comb(pool, size) / float(delta))
    assert 0.05 < worst <= 1, "no pool fails more often than δ, and the test can see failures"
