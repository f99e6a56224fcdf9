"""Held-out limits, paired tests and the size of a held-out set, against SciPy and whole numbers."""

from decimal import Decimal
from fractions import Fraction
from math import comb

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, stats

from tests import oracle
from vcexplore.core.heldout import error_rate, paired
from vcexplore.core.heldout.estimates import mean_intervals
from vcexplore.core.heldout.paired import Disagreements
from vcexplore.core.heldout.power import SizePlan, holdout_size
from vcexplore.core.numerics.level import Level
from vcexplore.core.numerics.search import first_true_around

FIVE_PERCENT = Level.of(Fraction(1, 20))


@pytest.mark.parametrize(("hits", "size"), [(0, 1), (1, 1), (0, 50), (53, 1000), (999, 1000), (4000, 10**6)])
def test_rate_intervals_are_scipys_rounded_outwards(hits, size):
    expected = stats.binomtest(hits, size).proportion_ci(0.95, "exact")
    low, high = error_rate.rate_interval(hits, size, FIVE_PERCENT)
    assert (low, high) == pytest.approx(tuple(expected), abs=1e-9)
    assert low <= expected.low
    assert high >= expected.high


def test_a_rate_with_no_cases_can_be_anything():
    assert error_rate.rate_interval(0, 0, FIVE_PERCENT) == (0, 1)


@pytest.mark.parametrize(("errors", "size", "future"), [(0, 19, 1), (3, 40, 25), (10, 30, 60), (12, 12, 5)])
def test_future_errors_are_the_top_of_the_exact_interval(errors, size, future):
    expected = oracle.interval(size, future, errors, Fraction(1, 20), "upper")[1]
    assert error_rate.future_errors(errors, size, future, FIVE_PERCENT) == expected


@pytest.mark.parametrize(("first", "second"), [(0, 0), (1, 0), (4, 5), (25, 10), (0, 60), (480, 520), (700, 800)])
def test_mcnemar_is_the_binomial_test(first, second):
    expected = stats.binomtest(first, first + second).pvalue if first + second else 1
    assert float(paired.mcnemar(Disagreements(first, second, 5000))) == pytest.approx(expected, rel=1e-9)


def test_mcnemar_never_underflows_and_errs_upwards():
    exact = Fraction(2 * sum(comb(6000, count) for count in range(101)), 2**6000)
    assert 1 <= Fraction(paired.mcnemar(Disagreements(100, 5900, 10**4))) / exact < 1 + 1e-9


def test_holm_steps_down_and_keeps_the_order():
    raw = [Decimal(text) for text in ("0.01", "0.04", "0.03", "0.005")]
    assert paired.holm(raw, 4) == [Decimal(text) for text in ("0.03", "0.06", "0.06", "0.02")]
    assert paired.holm(raw, 40) == [Decimal(text) for text in ("0.39", "1", "1", "0.2")]


def test_models_that_never_disagree_may_still_differ():
    top = 1 - 0.025 ** (1 / 100)
    assert mean_intervals([Disagreements(0, 0, 100).estimate], FIVE_PERCENT) == [pytest.approx((-top, top))]


@pytest.mark.parametrize("seen", [(25, 10, 1000), (2, 9, 40), (0, 7, 30), (0, 0, 50)])
def test_tangos_ends_are_where_the_score_is_the_normal_quantile(seen):
    first, second, size = seen
    for end in paired.tango_interval(Disagreements(*seen), FIVE_PERCENT):

        def misfit(second_errs, end=end):
            return -stats.multinomial.logpmf(
                [first, second, size - first - second],
                size,
                [second_errs + end, second_errs, 1 - 2 * second_errs - end],
            )

        limits = (max(0, -end), (1 - end) / 2)
        fitted = optimize.minimize_scalar(misfit, bounds=limits, options={"xatol": 1e-11}).x
        score = (first - second - size * end) / np.sqrt(size * (2 * fitted + end * (1 - end)))
        assert abs(score) == pytest.approx(1.959964, abs=1e-4)


def test_tango_at_the_edges():
    assert paired.tango_interval(Disagreements(20, 0, 20), FIVE_PERCENT)[1] == 1
    assert paired.tango_interval(Disagreements(2, 1, 20), Level.of(Decimal("1e-400"))) is None


@settings(max_examples=60)
@given(st.integers(0, 40), st.integers(-5, 45), st.integers(0, 10), st.integers(30, 40))
def test_a_search_from_any_guess_finds_the_first(answer, guess, low, high):
    assert first_true_around(lambda x: x >= answer, guess, low, high) == min(max(answer, low), high)


def chances_of_passing(rate, goal, level, largest):
    sizes = np.arange(1, largest + 1)
    most = stats.binom.ppf(level, sizes, goal)
    most -= stats.binom.cdf(most, sizes, goal) > level
    return stats.binom.cdf(most, sizes, rate)


@pytest.mark.parametrize(
    ("rate", "goal", "level", "power"),
    [
        (0.05, 0.06, 0.05, 0.8),
        (0.05, 0.08, 0.05 / 200, 0.9),
        (0, 0.01, 0.05, 0.8),
        (0.001, 0.01, 0.01, 0.999),
        (0.3, 0.35, 0.1, 0.51),
        (0.9, 0.99, 0.05, 0.95),
        (0.2, 0.3, 0.6, 0.1),
    ],
)
def test_the_holdout_size_is_one_past_the_last_that_falls_short(rate, goal, level, power):
    plan = SizePlan(rate, goal, Level.of(Fraction(level)))
    size = holdout_size(plan, power)
    chances = chances_of_passing(rate, goal, level, 4 * size + 100)
    assert size == np.flatnonzero(np.append(0, chances) < power)[-1] + 1
    assert plan.chance(size) == pytest.approx(chances[size - 1])


def test_a_large_holdout_size_is_near_the_normal_approximation():
    spread = np.sqrt(0.101 * 0.899) * 1.6448536 + np.sqrt(0.1 * 0.9) * 0.8416212
    assert holdout_size(SizePlan(0.1, 0.101, FIVE_PERCENT), 0.8) == pytest.approx((spread / 0.001) ** 2, rel=0.005)
    assert holdout_size(SizePlan(0.1, 0.100001, FIVE_PERCENT), 0.8) is None
