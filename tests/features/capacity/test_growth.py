import math
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

import vcexplore
from tests import oracle
from tests.learning.exact_learners import half_space, intervals, labelings_by_intervals
from vcexplore.core.effective.degree import growth_degree, why_no_degree
from vcexplore.features.capacity.growth import report

RNG = np.random.default_rng(5)
POINTS = np.sort(RNG.normal(size=(10, 1)), axis=0)
PLANE = RNG.normal(size=(10, 2))
LABELS = RNG.random(10) < 0.5


def best_threshold(points, labels):
    cut = min([*sorted(points[:, 0]), np.inf], key=lambda cut: ((points[:, 0] >= cut) != labels).sum())
    return lambda new: new[:, 0] >= cut


def best_interval(points, labels):
    values = sorted(points[:, 0])
    spans = [(np.inf, np.inf)] + [(low, high) for high in values for low in values if low <= high]
    low, high = min(spans, key=lambda span: (((span[0] <= points[:, 0]) & (points[:, 0] <= span[1])) != labels).sum())
    return lambda new: (low <= new[:, 0]) & (new[:, 0] <= high)


def best_plane(points, labels):
    model = LinearRegression().fit(points, 2.0 * labels - 1)
    return lambda new: model.predict(new) > 0


def smallest_box(points, labels):
    low, high = points[labels == 1].min(axis=0), points[labels == 1].max(axis=0)
    return lambda new: ((low <= new) & (new <= high)).all(axis=1)


def brute_force(train, points, training):
    vectors = set()
    for split in combinations(range(10), 5):
        seen = np.isin(range(10), split)
        classify = train(points, LABELS ^ ~seen) if training == "flip" else train(points[seen], LABELS[seen])
        vectors.add(frozenset(np.flatnonzero(classify(points) != LABELS).tolist()))
    return vectors


@pytest.mark.parametrize("training", ["flip", "ordinary"])
@pytest.mark.parametrize(
    ("model", "train", "points", "side"),
    [
        ("threshold", best_threshold, POINTS, "two"),
        ("interval", best_interval, POINTS, "upper"),
        ("least-squares", best_plane, PLANE, "lower"),
        (LinearRegression(), best_plane, PLANE, "two"),
    ],
)
def test_counts_and_the_union_equal_a_plain_loop(model, train, points, side, training):
    vectors = brute_force(train, points, training)
    question = {"model": model, "data": (points, LABELS), "training": training, "side": side, "eta": 0.1, "delta": 0.5}
    (pool,) = vcexplore.growth(**question, pool_sizes=[10], repeats=1, jobs=1).pools
    assert (pool.card, pool.exhaustive, pool.unseen_share) == (len(vectors), True, 0)

    def share_exceeding(eta):
        limits = {wrong: oracle.epsilon(10, 5, len(wrong), eta, side) for wrong in vectors}
        return np.mean(
            [
                any(
                    oracle.deviation(10, 5, len(wrong), len(wrong & set(split)), side) > limits[wrong]
                    for wrong in vectors
                )
                for split in combinations(range(10), 5)
            ]
        )

    shared = Fraction(1, 2 * len(vectors))
    assert pool.union_probability == pytest.approx(share_exceeding("0.1"))
    assert pool.union_probability_at_delta == pytest.approx(share_exceeding(shared))
    assert pool.epsilon_from_card == max(oracle.epsilon(10, 5, p, shared, side) for p in range(11)) / 25


@pytest.mark.parametrize(("model", "vc_dim"), [("threshold", 1), ("interval", 2)])
@pytest.mark.slow
def test_the_degree_is_the_dimension(model, vc_dim):
    result = vcexplore.growth(model=model, pool_sizes="8,12,16,20", training="flip")
    assert result.degree == pytest.approx(vc_dim, abs=0.25)
    assert result.degree_low <= result.degree <= result.degree_high
    for pool in result.pools:
        assert max(pool.cards) <= oracle.sauer(pool.pool_size, vc_dim) == pool.growth_limits["sauer"]
        assert 0 < pool.union_probability <= pool.union_bound == pytest.approx(0.05 * pool.card)
        assert pool.union_probability_at_delta <= 0.05
        assert pool.epsilon_from_card <= pool.epsilon_from_vc_dim


def test_sampling_says_so_and_estimates_what_it_missed():
    question = {"model": "least-squares", "inputs": 4, "pool_sizes": [16], "repeats": 4}
    whole, sampled = vcexplore.growth(**question), vcexplore.growth(**question, splits=500)
    assert not sampled.pools[0].exhaustive and "sampled" in sampled.notes[0]
    assert all(some < every for some, every in zip(sampled.pools[0].cards, whole.pools[0].cards, strict=True))
    # Good–Turing: the unseen share is the rate at which further splits would bring new vectors.
    more = vcexplore.growth(**question, splits=600).pools[0].card - sampled.pools[0].card
    assert sampled.pools[0].unseen_share == pytest.approx(more / 100, abs=0.1)
    assert sampled.degree is None


def test_pools_wider_than_one_word_and_any_workers():
    question = {"model": "threshold", "pool_sizes": [9, 70], "repeats": 2, "splits": 20_000}
    result = vcexplore.growth(**question, jobs=1)
    assert 65 < result.pools[1].card <= 71
    assert result == vcexplore.growth(**question, jobs=2)


def test_an_exact_learner_is_counted_point_by_point_on_large_pools():
    result = vcexplore.growth(model="interval", pool_sizes=[8, 100, 400], jobs=1)
    assert [pool.method for pool in result.pools] == ["exhaustive", "sequential", "sequential"]
    assert result.degree_low < 2 < result.degree_high < 2.5 and not result.saturated
    for point in (*result.pools[1:], *result.curve):
        formula = math.log10(labelings_by_intervals(point.pool_size, 1))
        assert 0.94 * formula <= point.log10_card <= formula + 1e-9
    pool = result.pools[1]
    level = Fraction(1, 20) / Fraction(pool.card)
    assert pool.epsilon_from_card == max(oracle.epsilon(100, 50, p, level, "two") for p in range(101)) / 2500
    assert "eq. 9" in result.statement and "heuristic" in result.statement
    assert [series.label for series in report.charts(result)[0].series] == ["all 2^m", "Sauer, h = 2", "counted"]


def test_a_plain_function_gets_a_dimension_once_the_pool_is_large_enough():
    question = {"model": intervals, "param": {"count": 3}, "inputs": 1, "repeats": 1, "jobs": 1}
    result = vcexplore.growth(**question, pool_sizes=[64], vc_dim=3)
    slope = math.log(labelings_by_intervals(64, 3) / labelings_by_intervals(16, 3)) / math.log(4)
    assert result.degree == pytest.approx(slope, rel=0.1) and "exceeds Sauer's sum" in result.notes[0]
    assert vcexplore.growth(**question, pool_sizes=[16]).statement.startswith("Saturated")


@pytest.mark.parametrize(
    ("model", "inputs", "vc_dim", "degree"),
    [("threshold", 1, 1, 1), ("interval", 1, 2, 2), (half_space, 2, 3, 2), (smallest_box, 2, 4, 4)],
)
def test_without_sizes_an_exact_learner_gets_its_vc_dimension(model, inputs, vc_dim, degree):
    result = vcexplore.growth(model=model, inputs=inputs, repeats=1, jobs=1)
    assert (result.exact, result.estimated_vc_dim, round(result.degree)) == (True, vc_dim, degree)
    assert f"VC dimension is about {vc_dim}." in result.statement and "h − 1 for half-spaces" in result.statement


def test_without_sizes_any_other_learner_gets_small_pools_and_a_lower_limit():
    result = vcexplore.growth(model="least-squares", data=(RNG.normal(size=(19, 2)), np.arange(19) % 2), repeats=1)
    assert [pool.pool_size for pool in result.pools] == [8, 12, 16] and result.estimated_vc_dim is None
    result = vcexplore.growth(model=LinearRegression(), inputs=6, repeats=1, jobs=1)
    assert (result.exact, result.vc_dim, result.pools[-1].pool_size) == (False, 7, 20) and 3 <= result.least_vc_dim <= 7
    assert "not exact" in result.statement and "measure" in result.statement


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ({"model": "least-squares", "inputs": 20}, "not exact"),
        ({"model": "threshold", "training": "ordinary"}, "ordinary"),
        ({"model": "threshold", "splits": 100}, "splits"),
    ],
)
def test_a_large_pool_that_cannot_be_counted_is_refused(question, reason):
    with pytest.raises(vcexplore.InputError, match=f"at most 256, not 300.*{reason}"):
        vcexplore.growth(**question, pool_sizes=[300])


def test_the_union_bound_is_judged_at_delta_and_never_called_loose_where_it_was_exceeded():
    result = vcexplore.growth(model="threshold", pool_sizes=[12], repeats=1, eta=0.9)

    def with_share(share):
        return report.summary(replace(result, pools=(replace(result.pools[0], union_probability_at_delta=share),)))

    assert "δ is 5 times" in with_share(0.01).headline
    exceeded = with_share(0.19)
    assert "times" not in exceeded.sentence and "exceeded" in exceeded.listings[-1].lines[0].cells


def test_the_degree_of_a_power_law():
    sizes = np.array([8, 16, 32])
    # Pools that agree show no spread, and an interval of no width would claim certainty.
    assert growth_degree(sizes, np.stack([sizes**3, sizes**3], axis=1)) == (pytest.approx(3), None, None)
    # Two sizes, one with relative standard error 0.1: the slope's is 0.1/ln 2, and Student's t is 12.706.
    _, low, high = growth_degree(sizes[:2], np.array([[9, 11], [20, 20]]))
    assert (low, high) == pytest.approx((1 - 1.2706 / np.log(2), 1 + 1.2706 / np.log(2)), rel=1e-4)


def test_pools_that_hardly_hold_the_rare_class_give_no_degree():
    rare = oracle.DATA / "faults" / "rare.csv"
    result = vcexplore.growth(model="logistic", data=rare, training="ordinary", pool_sizes="6,8", repeats=2, jobs=1)
    assert (result.degree, result.degree_low, result.degree_high) == (None, None, None)
    assert result.statement.startswith("No degree of growth") and "effective dimension" not in result.statement


@pytest.mark.parametrize(
    ("counts", "reason"),
    [([[1, 1], [1, 1]], "same classifier"), ([[9, 9], [7, 7]], "fell"), ([[3, 20], [9, 30]], "vary so much")],
)
def test_a_slope_that_the_counts_do_not_support_is_no_degree(counts, reason):
    counts = np.array(counts)
    assert reason in why_no_degree(counts, *growth_degree(np.array([6, 8]), counts))
