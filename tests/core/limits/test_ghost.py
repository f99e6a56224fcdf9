import math
from decimal import Decimal
from fractions import Fraction
from itertools import combinations, pairwise

import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import vcexplore
from tests import oracle
from vcexplore.core.bounds import BOUNDS, Setting
from vcexplore.core.bounds.formula.expression import Values
from vcexplore.core.bounds.ghost_sample import sharp_beta
from vcexplore.core.capacity.growth import Capacity
from vcexplore.core.numerics.level import Level


@pytest.fixture(autouse=True)
def _precise():
    with mpmath.workdps(40):
        yield


def limit_of(name, size, ghost_size, errors, capacity, level):
    return BOUNDS[name].limit(Setting(size, size, errors, capacity, level, {"ghost_size": ghost_size}))


def errors_from_a_part(size, test_size, ghost_size, errors, capacity, level):
    """The first branch of hypergeometric-sharp, also where the bound would not choose it."""
    setting = Setting(size, test_size, errors, capacity, level, {"ghost_size": ghost_size})
    return round(BOUNDS["hypergeometric-sharp"].expression.operands[0](setting) * test_size)


def lower_tail(size, ghost_size, errors, pool_errors):
    ways = oracle.ways(size + ghost_size, size, pool_errors)
    return Fraction(sum(number for count, number in ways.items() if count <= errors), sum(ways.values()))


def sharp_constants(size, ghost_size, errors, count, delta):
    """β, and the level β·δ/G."""
    big_l = mpmath.log(count / mpmath.mpf(delta))
    u = 1 / mpmath.sqrt(1 + errors / (2 * big_l))
    beta = (1 + 3 * u * size / (4 * ghost_size)) ** (-4 * big_l / (3 * u))
    return beta, beta * mpmath.exp(-big_l)


def least_ruled_out(size, ghost_size, errors, level):
    """Kinv − k, or g + 1 where no count of ghost errors qualifies."""
    counts = (j for j in range(ghost_size + 1) if lower_tail(size, ghost_size, errors, errors + j) <= level)
    return next(counts, ghost_size + 1)


small = st.tuples(
    st.integers(1, 50), st.integers(1, 60), st.floats(0, 1), st.integers(0, 3), st.sampled_from(["0.9", "0.05", "1e-6"])
)


@settings(max_examples=60)
@given(small)
def test_the_sharp_limit_is_just_above_its_definition(question):
    size, ghost_size, share, vc_dim, delta = question
    errors = round(share**2 * size)
    beta, level = sharp_constants(size, ghost_size, errors, oracle.sauer(size + ghost_size, vc_dim), delta)
    needed = least_ruled_out(size, ghost_size, errors, Fraction(mpmath.nstr(level, 35)))
    found = limit_of("hti-sharp", size, ghost_size, errors, Capacity(vc_dim), Level.of(Decimal(delta)))

    def chance(risk):
        return mpmath.betainc(needed, ghost_size - needed + 1, 0, risk, regularized=True)

    assert found == 1 if needed > ghost_size else chance(found) >= beta > chance(found * (1 - 1e-9))


@settings(max_examples=60)
@given(small)
def test_the_relative_limit_is_just_above_its_definition(question):
    size, ghost_size, share, vc_dim, delta = question
    errors, pool = round(share**2 * size), size + ghost_size
    needed = least_ruled_out(size, ghost_size, errors, Fraction(delta) / (4 * oracle.sauer(pool, vc_dim)))
    rate, u = mpmath.mpf(errors) / size, mpmath.mpf(errors + needed - 1) / pool
    eta = max(1 / mpmath.sqrt(ghost_size), pool * (u - rate) / mpmath.sqrt(u) / ghost_size if u else 0)
    expected = rate + eta**2 / 2 + eta / 2 * mpmath.sqrt(eta**2 + 4 * rate)
    found = limit_of("hti-relative", size, ghost_size, errors, Capacity(vc_dim), Level.of(Decimal(delta)))
    assert expected <= found <= expected * (1 + 1e-13)


def sharp_test_errors(size, test_size, ghost_size, errors, count, delta):
    """By its definition, trying every count in whole numbers."""
    beta, level = sharp_constants(size, ghost_size, errors, count, delta)
    thinned = beta ** ((1 - mpmath.mpf(ghost_size) / test_size) * test_size / (test_size + size))
    needed = least_ruled_out(size, ghost_size, errors, Fraction(mpmath.nstr(level / beta * thinned, 35)))
    enough = Fraction(mpmath.nstr(thinned, 35)) * math.comb(test_size, ghost_size)

    def draws(j):
        return sum(math.comb(j, i) * math.comb(test_size - j, ghost_size - i) for i in range(needed, ghost_size + 1))

    return max(j for j in range(test_size + 1) if draws(j) < enough)


@settings(max_examples=60)
@given(small, st.integers(1, 200))
def test_the_sharp_limit_on_test_errors_is_its_definition(question, more):
    size, ghost_size, share, vc_dim, delta = question
    sizes, errors = (size, ghost_size + more, ghost_size), round(share**2 * size)
    found = errors_from_a_part(*sizes, errors, Capacity(vc_dim), Level.of(Decimal(delta)))
    assert found == sharp_test_errors(*sizes, errors, oracle.sauer(size + ghost_size, vc_dim), delta)


@pytest.mark.parametrize(
    ("setting", "published", "sharp"),
    [
        ((1000, 1000, 50, 10, 0.05), 211, 211),
        ((1000, 10**4, 50, 10, 0.05), 1894, 1686),
        ((1000, 10**6, 50, 10, 0.05), 230_220, 164_182),
        ((500, 50_000, 0, 4, 0.01), 4301, 3108),
        ((5000, 200_000, 600, 25, 0.05), 49_395, 44_228),
        ((200, 8000, 7, 3, 0.1), 1687, 1425),
    ],
)
def test_hypergeometric_sharp_equals_a_separate_program_and_yields_a_tie(setting, published, sharp):
    question = dict(zip(("train_size", "test_size", "train_errors", "vc_dim", "delta"), setting, strict=True))
    result = vcexplore.compare(**question, bounds="hypergeometric-sharp,hypergeometric")
    limits = result["hypergeometric"].limit, result["hypergeometric-sharp"].limit
    assert limits == (published / result.test_size, sharp / result.test_size)
    assert result.tightest("test_error").id == ("hypergeometric" if sharp == published else "hypergeometric-sharp")
    assert "not peer-reviewed" in result["hypergeometric-sharp"].caveat


@pytest.mark.parametrize(("size", "test_size", "ghost_size"), [(7, 9, 4), (6, 12, 5), (9, 8, 7)])
def test_the_sharp_limit_on_test_errors_holds_over_every_split_of_a_pool(size, test_size, ghost_size):
    """The class is two error vectors, at their worst: each may err on any number of points, from its own end."""
    pool, capacity, delta = size + test_size, Capacity(card=Decimal(2)), Level.of(Decimal("0.5"))
    limits = [errors_from_a_part(size, test_size, ghost_size, k, capacity, delta) for k in range(size + 1)]
    splits = [sum(1 << point for point in chosen) for chosen in combinations(range(pool), size)]

    def failing(vector):
        counts = ((split, (split & vector).bit_count()) for split in splits)
        return {split for split, errors in counts if vector.bit_count() - errors > limits[errors]}

    lows = [failing((1 << errors) - 1) for errors in range(pool + 1)]
    highs = [failing(((1 << errors) - 1) << (pool - errors)) for errors in range(pool + 1)]
    assert 0 < max(len(low | high) for low in lows for high in highs) <= 0.5 * len(splits)


@given(st.integers(1, 10**9), st.integers(1, 10**10), st.floats(-20, 20))
def test_beta_never_rises_with_the_training_errors(size, ghost_size, log_complexity):
    counts = sorted({min(size, 3**power - 1) for power in range(20)})
    level, inputs = Level(-math.exp(log_complexity)), {"ghost_size": ghost_size}
    betas = [sharp_beta.log(Values(Setting(size, size, count, Capacity(), level, inputs))) for count in counts]
    # Where it is flat, the last digit may go either way.
    assert all(later <= earlier * (1 - 1e-15) < 0 for earlier, later in pairwise(betas))


@pytest.mark.parametrize(("size", "ghost_size", "card"), [(30, 14, 1), (40, 25, 3), (25, 60, 20)])
def test_the_mean_score_of_the_proof_is_at_most_one_on_every_pool(size, ghost_size, card):
    levels = [float(sharp_constants(size, ghost_size, errors, card, "0.3")[1]) for errors in range(size + 1)]
    means = []
    for pool_errors in range(size + ghost_size + 1):
        ways = oracle.ways(size + ghost_size, size, pool_errors)
        total, below, mean = sum(ways.values()), 0, 0.0
        for errors, number in ways.items():
            below += number
            mean += number / total / levels[errors] if below / total <= levels[errors] else 0
        means.append(mean)
    assert 0.8 < max(means) <= 1


def log_tail(log_first, ratio):
    term = total = 1.0
    steps = 0
    while term > 1e-18 * total:
        term *= ratio(steps)
        total, steps = total + term, steps + 1
    return log_first + math.log(total)


@pytest.mark.parametrize("delta", ["0.05", "1e-1000000"])
@pytest.mark.parametrize(("size", "errors", "vc_dim"), [(10**9, 0, 1), (10**9, 3 * 10**8, 10), (10**8, 10**6, 10**5)])
def test_the_sharp_limit_at_the_largest_sizes(size, errors, vc_dim, delta):
    capacity, level = Capacity(vc_dim, growth_bound="exponential"), Level.of(Decimal(delta))
    ghost_size = BOUNDS["hti-sharp"].constants(Setting(size, size, errors, capacity, level))["ghost_size"]
    pool, choose = size + ghost_size, mpmath.binomial
    beta, allowed = sharp_constants(size, ghost_size, errors, (mpmath.e * pool / vc_dim) ** vc_dim, delta)

    def is_ruled_out(j):
        first = choose(size, errors) * choose(ghost_size, j) / choose(pool, errors + j)
        return log_tail(
            mpmath.log(first), lambda i: (errors - i) * (ghost_size - j - i) / ((size - errors + i + 1) * (j + i + 1))
        ) <= mpmath.log(allowed)

    needed, low = ghost_size, errors * ghost_size // size
    while needed - low > 1:
        middle = (low + needed) // 2
        low, needed = (low, middle) if is_ruled_out(middle) else (middle, needed)

    def log_chance(risk):
        first = (
            choose(ghost_size, needed) * mpmath.mpf(risk) ** needed * (1 - mpmath.mpf(risk)) ** (ghost_size - needed)
        )
        return log_tail(mpmath.log(first), lambda i: (ghost_size - needed - i) / (needed + i + 1) * risk / (1 - risk))

    found = limit_of("hti-sharp", size, ghost_size, errors, capacity, level)
    assert log_chance(found) >= mpmath.log(beta) > log_chance(found * (1 - 1e-9))
