"""The experiment behind the uniform deviation, and its rungs, against plain loops."""

import math
from decimal import Decimal
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import hypergeom
from sklearn.neighbors import KNeighborsClassifier

from tests import oracle
from vcexplore.base.errors import Cancelled
from vcexplore.core.bounds.rungs import build_ladder, log_exceeding
from vcexplore.core.capacity.growth import Capacity
from vcexplore.core.exact import reached as reached_module
from vcexplore.core.exact.hypergeometric import Law
from vcexplore.intake.readers.examples.dataset import Reading
from vcexplore.learning.experiments.splitting import train_on_splits
from vcexplore.learning.experiments.workers import Workers
from vcexplore.learning.learners.built_in import learner_of
from vcexplore.shared.inputs.data import load_training_set

DELTA = Decimal("0.05")
RNG = np.random.default_rng(11)
POINTS = RNG.normal(size=(60, 1))
NOISY = POINTS[:, 0] + RNG.normal(size=60)
TWO_CLASSES, THREE_CLASSES = NOISY > 0, np.array(["low", "mid", "high"])[np.digitize(NOISY, [-0.5, 0.5])]


def reach(model, data, train_size, splits, seed=0, jobs=1, **options):
    dataset = load_training_set(data, Reading())
    options = {"workers": Workers(jobs), **options}
    return train_on_splits(
        learner_of(model, None), dataset, train_size=train_size, splits=splits, seed=seed, notes=[], **options
    )


def threshold_errors(values, labels, split):
    cut = min([*sorted(values[split]), np.inf], key=lambda cut: ((values[split] >= cut) != labels[split]).sum())
    return frozenset(np.flatnonzero((values >= cut) != labels).tolist())


def neighbour_errors(values, labels, split):
    nearest = np.abs(values[:, None] - values[split]).argmin(axis=1)
    return frozenset(np.flatnonzero(labels[split][nearest] != labels).tolist())


def as_sets(rows):
    return [frozenset(np.flatnonzero(row).tolist()) for row in rows]


@pytest.mark.parametrize(("train_size", "side"), [(5, "two"), (3, "upper"), (7, "lower"), (6, "two")])
@pytest.mark.parametrize(
    ("model", "errors_of", "labels"),
    [("threshold", threshold_errors, TWO_CLASSES[:10]), (KNeighborsClassifier(1), neighbour_errors, THREE_CLASSES[:9])],
)
def test_every_rung_and_tail_equals_a_loop_over_all_splits(model, errors_of, labels, train_size, side, monkeypatch):
    monkeypatch.setattr(reached_module, "_TILE_ROWS", 25)
    monkeypatch.setattr(reached_module, "_TILE_POINTS", 3)
    pool, delta = len(labels), Fraction(3, 10)
    splits = [list(split) for split in combinations(range(pool), train_size)]
    own = [errors_of(POINTS[:pool, 0], labels, split) for split in splits]
    vectors, denominator = set(own), train_size * (pool - train_size)

    def deviation(wrong, split):
        return oracle.deviation(pool, train_size, len(wrong), len(wrong & set(split)), side)

    def epsilon(errors, level):
        return oracle.epsilon(pool, train_size, errors, level, side)

    def quantile(values):
        return min(value for value in values if sum(other > value for other in values) <= delta * len(values))

    measured = {
        "learner": [deviation(wrong, split) for wrong, split in zip(own, splits, strict=True)],
        "uniform": [max(deviation(wrong, split) for wrong in vectors) for split in splits],
    }
    counts = {"counted": len(vectors), "capacity": oracle.sauer(pool, 3)}
    expected = {"fixed": epsilon(sorted(map(len, own))[len(own) // 2], delta)}
    expected |= {rung: quantile(values) for rung, values in measured.items()}
    expected |= {rung: max(epsilon(len(wrong), delta / count) for wrong in vectors) for rung, count in counts.items()}
    textbook = math.sqrt(8 * math.log(4 * oracle.sauer(2 * train_size, 3) / delta) / train_size)

    reached = reach(model, (POINTS[:pool], labels), train_size, 1000)
    ladder = build_ladder(reached, delta, side, Capacity(3))
    assert (reached.exhaustive, reached.splits, reached.unseen_share) == (True, len(splits), 0)
    assert set(as_sets(reached.error_vectors())) == vectors and reached.card == len(vectors)
    gaps = {rung: value / denominator for rung, value in expected.items()}
    assert ladder.gaps == pytest.approx(gaps | {"textbook": textbook})
    limits = {wrong: epsilon(len(wrong), delta / len(vectors)) for wrong in vectors}
    failed = np.mean([any(deviation(wrong, split) > limits[wrong] for wrong in vectors) for split in splits])
    assert ladder.failure_share == pytest.approx(failed) and failed <= delta

    for rung, values in measured.items():
        gaps, log_shares = ladder.tail(rung)
        grid = np.round(gaps * denominator)
        assert np.exp(log_shares) == pytest.approx((np.array(values) > grid[:, None]).mean(axis=1))
    every = np.array([[deviation(wrong, split) for split in splits] for wrong in vectors])
    for rung, count in counts.items():
        gaps, log_shares = ladder.tail(rung)
        worst = (every > np.round(gaps * denominator)[:, None, None]).mean(axis=2).max(axis=1)
        assert np.exp(log_shares) == pytest.approx(np.minimum(1, count * worst))


def test_a_sampled_count_is_checked_on_each_split_with_what_the_others_reached():
    reached = reach(KNeighborsClassifier(1), (POINTS[:16], TWO_CLASSES[:16]), 8, 80)
    splits = [sorted(split) for split in as_sets(reached.training_sets())]
    own = [neighbour_errors(POINTS[:16, 0], TWO_CLASSES[:16], split) for split in splits]
    failed = []
    for index, split in enumerate(splits):
        level = Fraction(9, 10) / len(set(own[:index] + own[index + 1 :]))
        failed.append(
            any(
                oracle.deviation(16, 8, len(wrong), len(wrong & set(split)), "two")
                > oracle.epsilon(16, 8, len(wrong), level, "two")
                for wrong in set(own)
            )
        )
    ladder = build_ladder(reached, Fraction(9, 10), "two")
    assert ladder.deviations.failed.tolist() == failed and 0 < sum(failed) < 80
    assert reached.unseen_share == sum(own.count(wrong) == 1 for wrong in own) / 80
    assert reach(KNeighborsClassifier(1), (POINTS, TWO_CLASSES), 30, 20).misses_many
    assert list(ladder.gaps) == ["fixed", "learner", "uniform", "counted"]


def test_the_stump_on_breast_cancer_gives_the_figures_of_an_independent_program():
    reached = reach("stump", "sklearn:breast_cancer", 284, 2000)
    ladder = build_ladder(reached, DELTA, "two", Capacity(7))
    points = {rung: 100 * gap for rung, gap in ladder.gaps.items()}
    assert [points["fixed"], points["learner"], points["uniform"]] == pytest.approx([4.6, 6.3, 7.4], abs=0.5)
    assert 9 < points["counted"] < 10.3 and 19.5 < points["capacity"] < 22.5 and round(points["textbook"]) == 106
    assert not reached.misses_many and not ladder.refutes_capacity and ladder.failure_share < DELTA
    for rung in ladder.gaps.keys() - {"textbook"}:
        gaps, log_shares = ladder.tail(rung)
        assert gaps[np.argmax(log_shares <= math.log(DELTA) + 1e-12)] == ladder.gaps[rung]


@pytest.mark.parametrize("side", ["two", "upper", "lower"])
@pytest.mark.parametrize("model", ["threshold", "interval"])
def test_an_earlier_ladder_changes_no_answer(model, side):
    reached = reach(model, (POINTS, TWO_CLASSES), 25, 500)
    earlier, failures = build_ladder(reached, DELTA, "two"), 0
    for delta in map(Decimal, ("0.5", "0.002", "0.2")):
        fresh, earlier = build_ladder(reached, delta, side), build_ladder(reached, delta, side, earlier=earlier)
        assert fresh.gaps == earlier.gaps and all(map(np.array_equal, fresh.deviations, earlier.deviations))
        failures += fresh.deviations.failed.sum()
    assert failures


def test_far_tails_of_a_large_pool():
    pool, train, errors = 100_000, 30_000, 9000
    lasts = np.array([2700, 2600, 2000, 1500])
    found = log_exceeding(Law(pool, train, errors), errors * train - lasts * pool - 1, "upper")
    assert found == pytest.approx(hypergeom.logcdf(lasts, pool, errors, train), rel=1e-8)


def test_too_few_splits_give_the_largest_gap_and_too_small_a_capacity_is_refuted():
    reached = reach("interval", (POINTS, TWO_CLASSES), 5, 19)
    ladder = build_ladder(reached, DELTA, "two", Capacity(0))
    assert ladder.refutes_capacity
    assert ladder.gaps["uniform"] == ladder.deviations.largest.max() / (5 * 55)


def test_the_splits_depend_on_the_seed_alone():
    data = POINTS, TWO_CLASSES
    alone, together = reach("stump", data, 40, 600), reach("stump", data, 40, 600, jobs=2)
    assert np.array_equal(alone.packed_vectors[alone.vector_index], together.packed_vectors[together.vector_index])
    assert np.array_equal(reach("logistic", data, 40, 25).training_sets(), alone.training_sets()[:25])
    assert not np.array_equal(reach("stump", data, 40, 25, seed=1).training_sets(), alone.training_sets()[:25])
    assert (alone.training_sets().sum(axis=1) == 40).all()
    assert alone.training_sets().mean(axis=0) == pytest.approx(2 / 3, abs=0.08)


def test_progress_can_cancel():
    seen = []

    def stop_halfway(done, total):
        seen.append((done, total))
        if 2 * done >= total:
            raise Cancelled

    with pytest.raises(Cancelled):
        reach("stump", (POINTS, TWO_CLASSES), 30, 1000, progress=stop_halfway)
    assert seen == [(0, 1000), (250, 1000), (500, 1000)]


def test_few_training_rows_may_hold_one_class_alone():
    reached = reach("logistic", (POINTS[:12], THREE_CLASSES[:12]), 1, 100)
    assert set(as_sets(reached.error_vectors())) == set(
        as_sets(THREE_CLASSES[:12] != label for label in THREE_CLASSES[:12])
    )


def test_least_squares_on_a_wide_and_long_pool_equals_a_plain_fit():
    rng = np.random.default_rng(2)
    points = rng.normal(size=(3000, 40))
    labels = points[:, 0] + rng.normal(size=3000) > 0
    reached = reach("least-squares", (points, labels), 1000, 3)
    design = np.column_stack([points, np.ones(3000)])
    for trained, wrong in zip(reached.training_sets(), reached.error_vectors()[reached.vector_index], strict=True):
        weights = np.linalg.lstsq(design[trained], 2.0 * labels[trained] - 1)[0]
        assert np.array_equal(wrong, (design @ weights > 0) != labels)
