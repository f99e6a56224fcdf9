import math
from fractions import Fraction
from itertools import combinations

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vcexplore
from tests import oracle
from vcexplore.core.capacity.growth import GROWTH_BOUNDS, Capacity
from vcexplore.core.exact.gap import observed_tails
from vcexplore.core.exact.hypergeometric import Law, log_total
from vcexplore.core.exact.interval import error_interval
from vcexplore.core.numerics.level import Level

sides = st.sampled_from(oracle.SIDES)
deltas = st.sampled_from(["0.5", "0.2", "0.05", "0.001", "1e-12"])


def test_reference_intervals():
    for row in oracle.cases("interval"):
        given_ = {name: row[name] for name in ("train_errors", "delta", "side")}
        result = vcexplore.interval(train_size=row["l"], test_size=row["n"], vc_dim=row["h"], **given_)
        assert result.test_errors == (int(row["expected_low"]), int(row["expected_high"])), row


@given(st.integers(1, 70), st.integers(1, 120), st.floats(0, 1), deltas, st.integers(0, 3), sides)
def test_interval_equals_the_definition(train, test, rate, delta, vc_dim, side):
    errors = round(rate * train)
    result = vcexplore.interval(
        train_size=train, test_size=test, train_errors=errors, delta=delta, vc_dim=vc_dim, side=side
    )
    eta = Fraction(delta) / oracle.sauer(train + test, vc_dim)
    assert result.test_errors == oracle.interval(train, test, errors, eta, side)
    assert result.exact


@pytest.mark.parametrize("size", [1, 2, 7, 16])
def test_equal_halves_at_every_count_and_at_ties(size):
    for errors in range(size + 1):
        ties = {oracle.chance_of_at_least(2 * size, size, errors + j, errors, "two") for j in range(0, size + 1, 3)}
        for delta in ties - {1} | {Fraction(1, 20), Fraction(999, 1000)}:
            # The command refuses a δ above a half, but ties there test the arithmetic too.
            found = tuple(error_interval(size, size, errors, Level.of(delta), "two")[:2])
            assert found == oracle.interval(size, size, errors, delta, "two")


def test_the_two_sided_end_lies_beyond_a_hole_in_the_kept_set():
    kept = [j for j in range(201) if oracle.chance_of_at_least(220, 20, j, 0, "two") > Fraction(1, 20)]
    assert len(kept) <= kept[-1], "the case must have a hole"
    assert vcexplore.interval(train_size=20, test_size=200, train_errors=0).test_errors == (0, kept[-1])


@pytest.mark.parametrize("side", oracle.SIDES)
@pytest.mark.parametrize(("train", "test", "delta"), [(6, 6, "0.1"), (4, 9, "0.25"), (10, 3, "0.05"), (1, 9, "0.2")])
def test_coverage_over_all_splits_and_every_count_of_errors(train, test, delta, side):
    ends = [
        vcexplore.interval(train_size=train, test_size=test, train_errors=k, delta=delta, side=side).test_errors
        for k in range(train + 1)
    ]
    for errors in range(train + test + 1):
        counts = oracle.train_errors_of_every_split(train + test, train, errors)
        covered = sum(ends[k][0] <= errors - k <= ends[k][1] for k in counts)
        assert Fraction(covered, len(counts)) >= 1 - Fraction(delta)


def test_coverage_of_every_threshold_at_once():
    labels = [0, 0, 1, 0, 0, 0, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1]
    vectors = [{at for at, label in enumerate(labels) if (at >= cut) != label} for cut in range(17)]
    ends = [vcexplore.interval(train_size=8, train_errors=k, delta=0.3, vc_dim=1).test_errors for k in range(9)]
    splits = [set(split) for split in combinations(range(16), 8)]
    failures = sum(
        any(not ends[len(wrong & split)][0] <= len(wrong - split) <= ends[len(wrong & split)][1] for wrong in vectors)
        for split in splits
    )
    assert 0 < failures <= 0.3 * len(splits)


def test_a_huge_interval_ends_where_the_probability_crosses_the_level():
    result = vcexplore.interval(train_size="5e5", train_errors=25_000, vc_dim=1000)
    log_eta = math.log(0.05) - math.log(oracle.sauer(10**6, 1000))
    low, high = result.test_errors
    for count, kept in ((low - 1, False), (low, True), (high, True), (high + 1, False)):
        assert (log_total(observed_tails(Law(10**6, 500_000, 25_000 + count), 25_000, "two")) > log_eta) == kept


def test_reference_gaps():
    for row in oracle.cases("gap"):
        given_ = {name: row[name] for name in ("train_errors", "test_errors", "side")}
        result = vcexplore.gap(train_size=row["l"], test_size=row["n"], **given_)
        assert result.log10_probability == pytest.approx(float(row["expected_log10"]), rel=1e-9, abs=0), row


@given(st.integers(1, 300), st.integers(1, 300), st.floats(0, 1), st.floats(0, 1), deltas, sides)
def test_gap_equals_the_definition_even_near_probability_one(train, test, one, other, delta, side):
    seen, tested = round(one * train), round(other * test)
    chance = oracle.chance_of_at_least(train + test, train, seen + tested, seen, side)
    result = vcexplore.gap(
        train_size=train, test_size=test, train_errors=seen, test_errors=tested, delta=delta, side=side, vc_dim=2
    )
    with mpmath.workdps(250):
        fixed = mpmath.log10(mpmath.mpf(chance.numerator) / chance.denominator)
        with_capacity = min(0, fixed + mpmath.log10(oracle.sauer(train + test, 2)))
    assert result.log10_probability_fixed == pytest.approx(float(fixed), rel=1e-10, abs=0)
    assert result.log10_probability == pytest.approx(float(with_capacity), abs=1e-10)
    least = result.least_vc_dim
    assert chance * oracle.sauer(train + test, least) > Fraction(delta)
    assert least == 0 or chance * oracle.sauer(train + test, least - 1) <= Fraction(delta)


def test_a_probability_equal_to_delta_is_not_explained_by_chance():
    result = vcexplore.gap(train_size=1, test_size=4, train_errors=1, test_errors=0, delta=0.2)
    assert (result.least_vc_dim, result.significant) == (1, True)


@given(st.integers(1, 3000), st.integers(0, 400))
def test_growth_bounds(points, dimension):
    sauer = oracle.sauer(points, dimension)
    expected = dict.fromkeys(GROWTH_BOUNDS, mpmath.mpf(2) ** points) | {"power": mpmath.mpf(points) ** dimension + 1}
    if points > dimension:
        expected["sauer"] = mpmath.mpf(sauer)
        expected["vapnik"] = max(mpmath.mpf(sauer), 1.5 * mpmath.mpf(points) ** dimension / mpmath.factorial(dimension))
        expected["exponential"] = (mpmath.e * points / dimension) ** dimension if dimension else 1
    for form, count in expected.items():
        capacity = Capacity(dimension, None, form)
        assert capacity.log_count(points) == pytest.approx(float(mpmath.log(count)), rel=1e-13)
        assert capacity.count(points) is None or capacity.count(points) >= sauer


def test_growth_corners():
    assert Capacity(2, None, "vapnik").count(3) == 7
    assert Capacity(2.1).count(10) == oracle.sauer(10, 3)
    with mpmath.workdps(60):
        expected = mpmath.log(mpmath.binomial(10**18, 10**6))
    assert Capacity(10**6).log_count(10**18) == pytest.approx(float(expected), rel=1e-14)
