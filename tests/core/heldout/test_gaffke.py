"""Gaffke's limit, against its definition in rational numbers, Clopper–Pearson's, and exact failure rates."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from tests import oracle
from vcexplore.core.heldout import gaffke
from vcexplore.core.heldout.error_rate import risk_limit
from vcexplore.core.heldout.estimates import MeanLoss, mean_intervals
from vcexplore.core.heldout.paired import Disagreements
from vcexplore.core.heldout.tally import MOST_VALUES, Tally
from vcexplore.core.numerics.level import Level

FIVE_PERCENT = Level.of(Fraction(1, 20))
LAWS = {
    "uniform": lambda random, size: random.integers(1, 64, size) / 64,
    "near the ends": lambda random, size: random.choice([0, 1 / 64, 63 / 64, 1], size),
    "tiny": lambda random, size: random.integers(1, 64, size) / 2**20,
    "near 1": lambda random, size: 1 - random.integers(1, 64, size) / 2**10,
    "paired": lambda random, size: np.append(0.5, random.choice([0, 0.5, 1], size - 1, p=[0.1, 0.8, 0.1])),
}


def counted(values, counts):
    return Tally(np.array(values, dtype=float), np.array(counts, dtype=float))


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize(("size", "delta"), [(1, 0.5), (2, 0.05), (5, 1e-3), (12, 0.3), (25, 0.05), (25, 1e-30)])
def test_the_limit_is_the_root_of_the_exact_tail_rounded_up(law, size, delta):
    values = LAWS[law](np.random.default_rng(size), size).astype(float)
    limit = gaffke.limit(Tally.of(values), Level(math.log(delta)))
    assert 1 - 1e-4 < oracle.gaffke_tail(values, limit) / Fraction(delta) <= 1


def test_a_level_below_any_float():
    values = np.arange(400) % 2 / 2
    limit = gaffke.limit(Tally.of(values), Level(-1100 * math.log(2)))
    assert 1 - 1e-4 < oracle.gaffke_tail(values, limit) * 2**1100 <= 1


@pytest.mark.parametrize(("errors", "size"), [(0, 1), (0, 50), (53, 1000), (7, 7)])
def test_on_errors_it_is_clopper_and_pearsons(errors, size):
    limit = MeanLoss.of((np.arange(size) < errors) * 1.0).limit(FIVE_PERCENT)
    assert limit == risk_limit(errors, size, FIVE_PERCENT) == pytest.approx(oracle.binomial_limit(errors, size))


@pytest.mark.parametrize("size", [10, 10**4, 10**8, 10**11])
@pytest.mark.parametrize("share", [0, 1e-3, 0.5])
@pytest.mark.parametrize("delta", [0.5, 0.05, 1e-12])
def test_two_values_of_any_count_give_a_beta_quantile(size, share, delta):
    top = round(share * size)
    margin = (stats.beta.isf(delta, top + 1, size - top) - top / size) / 2
    limit = gaffke.limit(counted([0.5, 1], [size - top, top]), Level(math.log(delta)))
    assert -1e-13 < limit - (0.5 + top / size / 2 + margin) < 1e-4 * margin + 1e-9


@pytest.mark.parametrize("size", [3, 10**6, 10**11])
def test_the_deepest_level_that_users_can_ask_for(size):
    """With no value above v, T(q) = ((1 − q)/(1 − v))^size."""
    log_level = -2e6 * math.log(10)
    exact = -math.expm1(log_level / size)
    assert 0 <= gaffke.limit(counted([0.5], [size]), Level(log_level)) - (0.5 + exact / 2) < 1e-9
    assert 0 <= gaffke.limit(counted([0], [size]), Level(log_level)) - exact < 1e-9


@pytest.mark.parametrize(
    ("seen", "ends"),
    [
        ((25, 10, 1000), (0.00255554, 0.02810962)),
        ((60, 30, 10_000), (0.00105692, 0.00500312)),
        ((3, 0, 100), (-0.01596556, 0.08517605)),
        ((200, 150, 2000), (0.00619746, 0.04383942)),
    ],
)
def test_the_difference_matches_a_separate_implementation(seen, ends):
    assert mean_intervals([Disagreements(*seen).estimate], FIVE_PERCENT) == [pytest.approx(ends, abs=1e-8)]


def test_many_at_once_are_each_as_on_its_own():
    random = np.random.default_rng(0)
    tallies = [Tally.of(law(random, size) * 1.0) for law in LAWS.values() for size in (1, 3, 3, 40, 60)]
    tallies += [Tally.of(np.array(values)) for values in ([], [0.0, 1.0], [1.0])]
    alone = [gaffke.limit(tally, FIVE_PERCENT) for tally in tallies]
    assert gaffke.limits(tallies, FIVE_PERCENT) == pytest.approx(alone, rel=1e-10)


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("mean", [0.01, 0.5, 0.999])
def test_a_p_value_is_the_exact_tail_rounded_up(law, mean):
    values = LAWS[law](np.random.default_rng(0), 20)
    (log_p,) = gaffke.log_p_values([Tally.of(values)], mean)
    exact = oracle.gaffke_tail(values, mean)
    assert exact <= math.exp(log_p) and (exact > 0.5 or math.exp(log_p) < 1.0001 * exact)


@pytest.mark.parametrize("power", [1, 40])
def test_very_many_values_are_rounded_up_at_little_cost(power):
    tally = Tally.of(np.random.default_rng(0).random(150_000) ** power)
    rounded = tally.rounded_up
    assert len(rounded.values) <= MOST_VALUES and rounded.size == tally.size
    assert (np.repeat(rounded.values, rounded.counts.astype(int)) >= tally.values).all()
    normal_margin = stats.norm.isf(0.05) * math.sqrt(tally.variance / tally.size)
    assert 1 < (gaffke.limit(tally, FIVE_PERCENT) - tally.mean) / normal_margin < 1.04


@pytest.mark.parametrize(
    ("size", "middle", "chances"),
    [
        (500, 0.2, (0.0055, 0.0076)),
        (60, 0.2, (0.3, 0.1)),
        (60, 0.5, (0.9, 0.06)),
        (60, 0.5, (0.45, 0.1)),
        (60, 0.5, (0.95, 0.05)),
        (8, 0.7, (0.2, 0.2)),
    ],
)
def test_it_fails_at_most_delta_of_the_time_by_exact_sums(size, middle, chances):
    """The values are 0, `middle` and 1, and the last two have these chances. Unlikely samples count as failures."""
    counts = np.array([(size - a - b, a, b) for a in range(size + 1) for b in range(size + 1 - a)])
    probabilities = stats.multinomial.pmf(counts, size, [max(0, 1 - sum(chances)), *chances])
    likely = probabilities > 1e-9
    limits = np.array(gaffke.limits([counted([0, middle, 1], each) for each in counts[likely]], FIVE_PERCENT))
    failed = 1 - probabilities[likely][limits >= middle * chances[0] + chances[1]].sum()
    assert 0.005 < failed <= 0.05
