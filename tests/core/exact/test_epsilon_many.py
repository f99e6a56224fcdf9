"""The ways of finding ε for many counts p of one split, against whole numbers and against each other."""

from fractions import Fraction

import mpmath
import numpy as np
import pytest

import vcexplore
from tests import oracle
from vcexplore.base.types import no_progress
from vcexplore.core.exact import epsilon_many
from vcexplore.core.exact.epsilon_sums import summed_quantiles
from vcexplore.core.numerics.level import Level


@pytest.fixture
def left_to_sum(monkeypatch):
    """How many cells each call left to the slow way. Without it, a quick way that settled nothing would pass."""
    sizes = []

    def counted(*arguments):
        sizes.append(np.broadcast(*arguments[:4]).size)
        return summed_quantiles(*arguments)

    monkeypatch.setattr(epsilon_many, "summed_quantiles", counted)
    return sizes


def numerators(pool, train, counts, etas, side):
    result = vcexplore.epsilon(pool_size=pool, train_size=train, pool_errors=counts[:, None], eta=etas, side=side)
    assert result.exact.all()
    return result.numerator


@pytest.mark.parametrize("side", oracle.SIDES)
@pytest.mark.parametrize(("pool", "train"), [(64, 1), (70, 69), (96, 48), (143, 33)])
def test_a_whole_small_pool_equals_the_integer_oracle(pool, train, side, left_to_sum):
    tie = min(oracle.chance_of_at_least(pool, train, 30, count, side) for count in oracle.ways(pool, train, 30))
    etas = [Fraction(1, 2), Fraction(93, 100), Fraction(1, 21), Fraction(1, 10**13), Fraction(1, 10**300), tie]
    found = numerators(pool, train, np.arange(pool + 1), etas, side)
    assert found.tolist() == [[oracle.epsilon(pool, train, p, eta, side) for eta in etas] for p in range(pool + 1)]
    assert sum(left_to_sum) < found.size / 2


@pytest.mark.parametrize("side", oracle.SIDES)
@pytest.mark.parametrize(("pool", "train"), [(999, 500), (999, 980), (1001, 500), (4001, 2000), (5001, 4000)])
def test_every_count_equals_its_own_sum(pool, train, side, left_to_sum):
    counts, etas = np.arange(pool + 1), [Fraction(7, 10), Fraction(1, 20), Fraction(1, 10**9), Fraction(1, 10**250)]
    for at, eta in enumerate(etas):
        expected, _ = summed_quantiles(*map(np.array, (pool, train, counts, 0)), [Level.of(eta)], side, no_progress)
        assert (numerators(pool, train, counts, [eta], side)[:, 0] == expected).all()
        if at == 1 and pool != 1001:
            assert sum(left_to_sum) < counts.size


@pytest.mark.parametrize("side", oracle.SIDES)
def test_a_walk_settles_no_tie_and_no_near_tie(side, left_to_sum):
    pool, train, errors = 2400, 1100, 1000
    tie = oracle.chance_of_at_least(pool, train, errors, 490 if side == "lower" else 430, side)
    for eta in (tie * (1 + Fraction(nudge, 10**20)) for nudge in (-1, 0, 1)):
        found = numerators(pool, train, np.arange(900, 1156), [eta], side)
        assert found[100, 0] == oracle.epsilon(pool, train, errors, eta, side)
        assert 0 < left_to_sum.pop() < 10


def chance_beyond(pool, train, errors, numerator):
    """Pr{|D| > numerator/(l·n)}, by mpmath."""
    arms = (errors, pool - errors)
    return sum(oracle.precise_tail((pool, train, p), (p * train - numerator - 1) // pool, digits=20) for p in arms)


@pytest.mark.parametrize(("pool", "train", "first"), [(1_000_003, 400_000, 250_000), (10**9, 7 * 10**8, 200_000)])
def test_a_long_walk_meets_the_definition(pool, train, first, left_to_sum):
    counts = np.arange(first, first + 40_000)
    found = numerators(pool, train, counts, ["1e-7"], "two")[:, 0]
    assert sum(left_to_sum) < 400
    with mpmath.workdps(40):
        for at in (4095, 16_383, 39_999):
            law, numerator = (pool, train, int(counts[at])), int(found[at])
            assert chance_beyond(*law, numerator) <= mpmath.mpf("1e-7") < chance_beyond(*law, numerator - 1)


def test_crowded_and_lone_splits_in_one_call_with_progress():
    splits = [(90, 40, 91), (3001, 1500, 3002), (57, 9, 3)]
    laws = np.array([(pool, train, p) for pool, train, count in splits for p in range(count)])
    pool, train, errors = np.random.default_rng(0).permutation(laws).T
    seen = []
    result = vcexplore.epsilon(
        pool_size=pool, train_size=train, pool_errors=errors, progress=lambda *step: seen.append(step)
    )
    for at in (*np.flatnonzero(pool < 100), *np.flatnonzero(pool > 100)[:5]):
        assert result.numerator[at] == oracle.epsilon(int(pool[at]), int(train[at]), int(errors[at]), "0.05", "two")
    assert seen == sorted(seen)
    assert seen[-1] == (len(laws), len(laws))
