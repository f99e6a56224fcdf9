import math
from fractions import Fraction
from functools import cache
from statistics import median

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import vcexplore
from tests import oracle
from vcexplore.core.bounds import BOUNDS
from vcexplore.core.heldout.binomial import rate_with_at_least, rate_with_at_most

deltas = st.sampled_from([0.5, 0.05, 1e-3, 1e-12])
sizes = st.one_of(st.integers(1, 30), st.integers(1, 5000))


def limits(**question):
    return {bound.id: bound.limit for bound in vcexplore.compare(**question).bounds if bound.limit is not None}


def test_published_values():
    for row in oracle.cases("published"):
        names = ("train_size", "train_errors", "vc_dim", "card", "growth_bound", "ghost_size", "delta")
        limit = limits(**{name: row[name] for name in names if row[name]})[row["bound"]]
        assert limit == pytest.approx(float(row["expected_limit"]), abs=float(row["tolerance"])), row


def test_closed_forms_worked_separately():
    ln, root = mpmath.log, mpmath.sqrt
    size, rate, h, delta = 4000, mpmath.mpf("0.05"), 10, mpmath.mpf("0.05")
    big_l = ln(oracle.sauer(8000, h) / delta)
    entropy, cost, a = (big_l + ln(4)) / size, (big_l + ln(2)) / size, (h + 1) * (2 + ln(2)) / (2 * h)
    catoni = min((1 + 1 / c) ** 2 * (h * ln(mpmath.e * (c + 1) * size / h) - ln(delta)) for c in range(1, 300))
    entropy_integral = mpmath.quad(lambda u: root(a - ln(u)), [0, 1])
    expected = {
        "absolute": rate + root((big_l + ln(2)) / (size - 1)),
        "relative": mpmath.findroot(lambda x: x - rate - 2 * root((x + rate) / 2 * cost), 0.2),
        "vapnik-additive": rate + 1 / size + root(entropy),
        "vapnik-relative": mpmath.findroot(lambda x: x - rate - 2 * root(x * entropy), 0.2),
        "vc-phi": rate + root(8 * ln(4 * (mpmath.e * size / h) ** h / delta) / size),
        "catoni": mpmath.findroot(lambda x: x - rate - root(2 * catoni * x * (1 - x) / size), 0.2),
        "chaining": rate + 24 * root(2 * h / size) * entropy_integral + root(-ln(delta) / (2 * size)),
    }
    found = limits(train_size=size, train_errors=200, vc_dim=h)
    assert {name: found[name] for name in expected} == pytest.approx(
        {name: float(x) for name, x in expected.items()}, rel=1e-9
    )
    blumer = 2 / size * math.log2(2 * oracle.sauer(8000, h) / 0.05)
    assert limits(train_size=size, train_errors=0, vc_dim=h)["blumer"] == pytest.approx(blumer)
    uneven = limits(train_size=300, test_size=100, train_errors=30)
    assert uneven["serfling"] == pytest.approx(0.1 + 4 * math.sqrt((1 - 299 / 400) * math.log(20) / 600))
    assert uneven["bardenet-maillard"] == pytest.approx(0.1 + 4 * math.sqrt(0.25 * 301 / 300 * math.log(20) / 600))


@given(sizes, st.one_of(st.none(), sizes), st.floats(0, 1), st.integers(0, 40), deltas)
def test_no_test_error_bound_is_below_the_hypergeometric(train, test, rate, vc_dim, delta):
    found = limits(train_size=train, test_size=test, train_errors=round(rate * train), vc_dim=vc_dim, delta=delta)
    assert found["hypergeometric"] == min(limit for name, limit in found.items() if BOUNDS[name].target == "test_error")


@given(sizes, st.floats(0, 1), deltas)
def test_no_true_risk_bound_is_below_clopper_pearson(train, rate, delta):
    found = limits(train_size=train, train_errors=round(rate * train), card=1, delta=delta)
    assert found["clopper-pearson"] == min(limit for name, limit in found.items() if BOUNDS[name].target == "true_risk")


@pytest.mark.parametrize(("size", "ghost", "card"), [(20, 60, 1), (40, 40, 3), (30, 150, 50)])
def test_hti_quantile_equals_its_definition(size, ghost, card):
    beta = math.exp(-(math.log(card) + 3) / 4)
    for errors in range(0, size, 3):
        pooled = (
            next(
                p
                for p in range(errors, size + ghost + 1)
                if stats.hypergeom.cdf(errors, size + ghost, p, size) <= beta * 0.05 / card
            )
            if errors < size - 6
            else None
        )
        if pooled is not None:
            needed = pooled - errors
            expected = stats.beta.ppf(beta, needed, ghost - needed + 1) if needed <= ghost else 1.0
            found = limits(train_size=size, train_errors=errors, card=card, ghost_size=ghost)["hti-quantile"]
            assert expected <= found <= expected + 1e-9


def test_hti_quantile_beats_the_published_hti():
    ratios = []
    for size in (100, 300, 1000):
        for vc_dim in (5, 20, 50):
            for rate in (0, 0.1, 0.3, 0.5):
                question = {"train_size": size, "train_errors": round(rate * size), "vc_dim": vc_dim}
                published = min(
                    limits(**question, growth_bound="exponential", ghost_size=round(times * size), bounds="hti")["hti"]
                    for times in np.geomspace(1, 14, 25)
                )
                if published < 0.95:
                    ratios.append(
                        (limits(**question, bounds="hti-quantile")["hti-quantile"] - rate) / (published - rate)
                    )
    assert len(ratios) > 25 and max(ratios) < 1 and median(ratios) <= 0.9


def test_free_constants_do_not_depend_on_the_training_errors():
    chosen = [
        {
            bound.id: bound.constants
            for bound in vcexplore.compare(train_size=5000, train_errors=k, vc_dim=7).bounds
            if bound.constants
        }
        for k in (0, 13, 400, 1500)
    ]
    assert chosen[0].keys() == {"hti", "hti-quantile", "hti-sharp", "hti-relative", "catoni"}
    assert chosen == [chosen[0]] * 4
    for k in (13, 1500):
        for name in ("hti", "hti-quantile", "hti-sharp", "hti-relative"):
            question = {"train_size": 5000, "train_errors": k, "vc_dim": 7}
            assert limits(**question)[name] == limits(**question, **chosen[0][name])[name]


@pytest.mark.parametrize("growth", ["sauer", "vapnik", "exponential", "power"])
@pytest.mark.parametrize(("size", "vc_dim"), [(1, 5), (100, 1000), (100, 10**9), (10**6, 10**9)])
def test_a_dimension_far_above_the_size_is_never_informative(size, vc_dim, growth):
    for bound in vcexplore.compare(train_size=size, train_errors=0, vc_dim=vc_dim, growth_bound=growth).bounds:
        assert bound.vacuous or (bound.limit is None and bound.reason), bound


def test_the_largest_sizes_work():
    found = limits(train_size=10**9 - 10**6, test_size=10**6, train_errors="5%", vc_dim=10**6)
    assert 0.05 < found["hti-quantile"] < found["hti"] < found["burges"] < 0.2


@settings(max_examples=60)
@given(st.integers(1, 300), st.floats(0, 1), st.floats(-500, -0.01))
def test_binomial_inversions_round_upwards(trials, rate, log_level):
    errors = min(trials - 1, round(rate * trials))

    def log_chance(counts, risk):
        risk = mpmath.mpf(risk)
        return mpmath.log(sum(math.comb(trials, k) * risk**k * (1 - risk) ** (trials - k) for k in counts))

    with mpmath.workdps(50):
        risk = rate_with_at_most(errors, trials, log_level)
        assert log_chance(range(errors + 1), risk) <= log_level < log_chance(range(errors + 1), risk * (1 - 1e-8))
        risk, above = rate_with_at_least(errors + 1, trials, log_level), range(errors + 1, trials + 1)
        assert log_chance(above, risk) >= log_level > log_chance(above, risk * (1 - 1e-8))


def test_the_textbook_sample_size():
    assert vcexplore.samples(vc_dim=10, margin=0.05, growth_bound="power")["vc-original"].train_size == 452_957


@pytest.mark.parametrize(
    ("rate", "margin", "capacity"),
    [
        ("0", "0.2", {"vc_dim": 2}),
        ("0.13", "0.21", {"vc_dim": 1}),
        ("0.3", "0.06", {}),
        ("0", "0.9", {}),
        ("0.5", "0.15", {"card": 9}),
    ],
)
@pytest.mark.slow_but("0-0.2-capacity0")
def test_sample_size_is_the_least_of_all(rate, margin, capacity):
    goal = float(Fraction(rate) + Fraction(margin))

    @cache
    def at(size):
        return limits(train_size=size, train_errors=math.ceil(Fraction(rate) * size), **capacity)

    found = {
        bound.id: bound.train_size
        for bound in vcexplore.samples(margin=margin, train_error_rate=rate, **capacity).bounds
        if bound.least_possible == bound.train_size
    }
    small = {name: size for name, size in found.items() if size and size < 700}
    assert len(small) > 3
    for name, size in small.items():
        assert size == next(least for least in range(1, 700) if at(least).get(name, 2) <= goal), name


@pytest.mark.parametrize(
    ("bound", "rate", "margin", "others"),
    [
        ("hti-sharp", "0.3", "0.04", {}),
        ("hti-sharp", "0.21", "0.09", {"vc_dim": 2}),
        ("hti-sharp", "0", "0.02", {"vc_dim": 2}),
        ("hti-quantile", "0.006", "0.032", {"vc_dim": 1, "ghost_size": 700}),
        ("hypergeometric", "0.6137", "0.011", {"delta": 0.3}),
        ("hoeffding", "0.7071", "0.007", {"delta": 0.3}),
        ("pac-bayes-catoni", "0.31", "0.06", {"kl": 3, "catoni_c": 0.5}),
    ],
)
@pytest.mark.slow_but("hti-sharp-0.3-0.04-others0")
def test_the_least_size_of_a_full_scan_is_where_the_answer_says(bound, rate, margin, others):
    goal = float(Fraction(rate) + Fraction(margin))

    def reaches(size):
        errors = math.ceil(Fraction(rate) * size)
        return vcexplore.compare(train_size=size, train_errors=errors, bounds=bound, **others)[bound].limit <= goal

    found = vcexplore.samples(margin=margin, train_error_rate=rate, bounds=bound, **others)[bound]
    assert reaches(found.train_size)
    below = range(max(1, found.least_possible - 300), found.least_possible)
    assert not any(map(reaches, [*below, *range(found.searched_from, found.train_size)]))


@pytest.mark.slow
def test_a_size_for_a_tiny_margin_reaches_it_by_an_independent_sum(cli):
    """No more than 30.01% of the test points may be wrong, so one more than that must have a chance under 5%."""
    found = vcexplore.samples(margin="0.0001", train_error_rate="0.3", bounds="hypergeometric")["hypergeometric"]

    def chance_of_too_many(size):
        errors, too_many = math.ceil(Fraction("0.3") * size), math.floor(Fraction("0.3001") * size) + 1
        with mpmath.workdps(30):
            return oracle.precise_tail((2 * size, size, errors + too_many), errors, digits=12)

    assert chance_of_too_many(found.train_size) <= 0.05 < chance_of_too_many(found.least_possible // 10_000 * 10_000)
    shown = cli("samples --margin 0.0001 --train-error-rate 0.3 --bounds hypergeometric").out
    assert "least possible" in shown and f"{found.least_possible:,}" in shown


def test_sample_size_says_why_there_is_none():
    result = vcexplore.samples(vc_dim=10**7, margin=0.01, train_error_rate=0.1)
    assert result["blumer"].reason == "needs zero training errors"
    assert (result["vc-original"].train_size, result["vc-original"].reason) == (None, "needs over 1,000,000,000 points")


def test_a_billion_training_points_need_no_test_set():
    size, vc_dim = 10**9, 10**6
    result = vcexplore.compare(train_size=size, train_errors=0, vc_dim=vc_dim)
    capacity_term = math.sqrt((vc_dim * (math.log(2 * size / vc_dim) + 1) + math.log(80)) / size)
    assert result["burges"].limit == pytest.approx(capacity_term)
    on_test_set = [row for row in result.bounds if (row.target, row.declaration.kind) == ("test_error", "class")]
    assert all("pool of at most" in row.reason for row in on_test_set)
    swept = vcexplore.compare(train_size=10, train_errors=0, vc_dim=vc_dim, sweep="l=100,1000000000")
    assert swept.points[-1] == result
    assert vcexplore.select(candidates=[("one", vc_dim, 0)], train_size=size, bound="burges")["one"].limit < 0.1
    with pytest.raises(vcexplore.InputError, match="pool"):
        vcexplore.compare(train_size=size - 1, test_size=2, train_errors=0)


@pytest.mark.parametrize(
    ("bound", "margin", "rate", "least"),
    [("hoeffding", "5e-4", 0.5, 5_991_466), ("hoeffding", "1e-4", 0.3, 149_786_620)],
)
def test_the_least_size_at_a_small_margin(bound, margin, rate, least):
    """The sizes are from a scan in mpmath."""
    result = vcexplore.samples(margin=margin, train_error_rate=rate, bounds=bound)
    assert result[bound].train_size == least and "too many sizes" in result.notes[0]
    assert 0.995 * least < result[bound].least_possible < least


def test_an_exact_bound_reaches_a_small_margin_at_a_round_size():
    """At l = 1,353,000 the tail falls below 0.05 at 0.501·l + 1 test errors, by mpmath."""
    assert (
        vcexplore.samples(margin=0.001, train_error_rate=0.5, bounds="hypergeometric").bounds[0].train_size <= 1_353_000
    )
