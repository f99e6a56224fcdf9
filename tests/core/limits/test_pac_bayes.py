import math
from fractions import Fraction

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vcexplore.core.bounds import BOUNDS, Setting
from vcexplore.core.capacity.growth import Capacity
from vcexplore.core.limits import pac_bayes
from vcexplore.core.numerics.divergence import kl, kl_inverse
from vcexplore.core.numerics.level import Level

sizes = st.one_of(st.integers(20, 300), st.integers(20, 10**9), st.just(10**9))
shares = st.one_of(st.floats(0, 1), st.sampled_from([0, 1e-9, 1e-6, 0.5, 1 - 1e-9, 1]))
divergences = st.sampled_from([0, 1e-3, 5, 700.5, 1e6, 1e12])
log_deltas = st.sampled_from([-1e-9, -0.1, -3.0, -1000.0, -2302585.0])


@pytest.fixture(autouse=True)
def _precise():
    with mpmath.workdps(50):
        yield


def limit_of(name, size, rate, divergence, log_delta, constant=1, test_size=1):
    inputs = {"kl": divergence, "catoni_c": constant}
    setting = Setting(size, test_size, math.ceil(rate * size), Capacity(), Level(log_delta), inputs, mean_rate=rate)
    return BOUNDS[f"pac-bayes-{name}"].compute(setting)


def exact_kl(rate, risk):
    rate, risk = mpmath.mpf(rate), mpmath.mpf(risk)
    return sum(a * mpmath.log(a / b) for a, b in ((rate, risk), (1 - rate, 1 - risk)) if a)


def assert_just_above_the_root(found, rate, used, allowed):
    below = found * (1 - 1e-9)
    assert found == 1 or used(found) >= allowed
    assert below <= rate or used(below) < allowed


@given(st.one_of(shares, st.just(5e-324)), st.floats(-28, 15))
def test_the_inverse_of_kl_rounds_upwards(rate, log_allowed):
    allowed = math.exp(log_allowed)
    assert_just_above_the_root(kl_inverse(rate, allowed), rate, lambda risk: exact_kl(rate, risk), allowed)


def test_kl_at_the_ends():
    assert (kl(0, 0), kl(1, 1), kl(0.3, 0.3), kl(0.3, 0), kl(0.3, 1)) == (0, 0, 0, math.inf, math.inf)
    assert kl(1, 0.25) == pytest.approx(math.log(4))


def exact_moment(size):
    """ξ = ∫ e^−x·(1 + x/l)^l dx."""
    root = mpmath.sqrt(size)
    return mpmath.quad(lambda x: mpmath.exp(size * mpmath.log1p(x / size) - x), [0, root, 8 * root, 200 * root])


@pytest.mark.parametrize("size", [1, 2, 7, 60])
def test_the_moment_is_the_mean_of_exp_l_kl(size):
    mean = sum(
        math.comb(size, k) * Fraction(k, size) ** k * Fraction(size - k, size) ** (size - k) for k in range(size + 1)
    )
    assert pac_bayes.log_moment(size) == pytest.approx(math.log(mean), abs=1e-14)


@pytest.mark.parametrize("size", [1, 499, 2999, 3000, 10**5, 10**9])
def test_the_kl_limit_over_the_whole_range(size):
    log_moment = mpmath.log(exact_moment(size))
    assert pac_bayes.log_moment(size) == pytest.approx(float(log_moment), abs=1e-14)
    for rate, divergence, log_delta in [(0, 0, -0.1), (0.1, 5, -3.0), (0.5, 1e6, -2302585.0), (0.999, 0, -3.0)]:
        found = limit_of("kl", size, rate, divergence, log_delta)
        allowed = (divergence + log_moment - log_delta) / size
        assert_just_above_the_root(found, rate, lambda risk, rate=rate: exact_kl(rate, risk), allowed)


@given(sizes, shares, divergences, log_deltas, st.sampled_from([1e-6, 0.5, 30]))
def test_closed_forms_round_upwards(size, share, divergence, log_delta, constant):
    errors = round(share * size)
    rate, given = mpmath.mpf(errors) / size, (size, errors / size, divergence, log_delta)
    cost = (divergence + mpmath.log(2 * mpmath.sqrt(size)) - log_delta) / size
    exponent = constant * rate + (mpmath.mpf(divergence) - log_delta) / size
    pairs = [
        (limit_of("mcallester", *given), rate + mpmath.sqrt(cost / 2)),
        # The least value over λ, in closed form.
        (limit_of("lambda", *given), rate + cost + mpmath.sqrt(cost * (cost + 2 * rate))),
        (limit_of("catoni", *given, constant), (1 - mpmath.exp(-exponent)) / (1 - mpmath.exp(-constant))),
    ]
    for found, expected in pairs:
        assert expected <= found <= expected * (1 + 1e-13)


@given(sizes, sizes, shares, divergences, log_deltas)
def test_the_transductive_limit_is_just_above_its_root(size, test, share, divergence, log_delta):
    errors, pool = round(share * size), size + test
    rate = mpmath.mpf(errors) / size

    def used(test_rate):
        pool_rate = (errors + test * mpmath.mpf(test_rate)) / pool
        return size * exact_kl(rate, pool_rate) + test * exact_kl(test_rate, pool_rate)

    allowed = divergence + mpmath.log(3 * mpmath.log(size) * mpmath.sqrt(mpmath.mpf(size) * test / pool)) - log_delta
    found = limit_of("transductive", size, errors / size, divergence, log_delta, test_size=test)
    assert_just_above_the_root(found, rate, used, allowed)
