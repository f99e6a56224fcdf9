"""Rates on a named set of cases, in slices: against published values, plain loops and exact sums."""

import math

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import f1_score, roc_auc_score

from vcexplore.core.heldout.auc import Auc
from vcexplore.core.heldout.error_rate import complement
from vcexplore.core.heldout.estimates import CountedRate, WeightedRate, upper_limits
from vcexplore.core.heldout.paired import Disagreements
from vcexplore.core.heldout.sample import Sample
from vcexplore.core.heldout.tally import Tally
from vcexplore.core.numerics.level import Level

FIVE_PERCENT = Level(math.log(0.05))


def lower_limit(estimate):
    return complement(estimate.opposite.limit(FIVE_PERCENT))


@pytest.mark.parametrize("kind", ["rows", "counts", "groups"])
def test_each_slice_has_the_estimate_of_its_own_rows(kind):
    random = np.random.default_rng(0)
    labels, new, old = random.random((3, 600)) < 0.4
    scores, slices = random.integers(9, size=600) + labels * 2.0, random.choice([0, 2, 3], 600)
    counts = random.integers(1, 5, 600) if kind == "counts" else None
    groups = random.integers(40, size=600) if kind == "groups" else None
    sample = Sample(counts=counts, groups=groups, slices=slices, slice_count=5)

    def check(estimates, oracle, among):
        assert len(estimates) == 6
        for estimate, in_slice in zip(estimates, [True, *(slices == index for index in range(5))], strict=True):
            rows = np.flatnonzero(among & in_slice)
            rows = rows if counts is None else np.repeat(rows, counts[rows])
            parts = [rows] if groups is None else [rows[groups[rows] == each] for each in np.unique(groups[rows])]
            assert estimate.observed == (pytest.approx(np.mean(list(map(oracle, parts)))) if len(rows) else None)

    either = labels | new
    check(sample.rates(labels == new, either, hit_weight=2), lambda rows: f1_score(labels[rows], new[rows]), either)
    check(sample.differences(~new, ~old, labels), lambda rows: old[rows].mean() - new[rows].mean(), labels)
    if kind != "counts":
        check(sample.means(scores, (0, 10)), lambda rows: scores[rows].mean(), np.ones(600, bool))
    if kind != "groups":
        check(sample.aucs(scores, labels), lambda rows: roc_auc_score(labels[rows], scores[rows]), np.ones(600, bool))


def test_a_set_without_cases_has_no_limit():
    empty = Tally.of(np.array([]))
    estimates = [CountedRate(0, 0), Disagreements(0, 0, 0).estimate, Auc(empty, Tally.of(np.ones(3)))]
    assert upper_limits(estimates, FIVE_PERCENT) == [None] * 3


@pytest.mark.parametrize(("size", "both"), [(30, 0.9), (110, 0.7), (400, 0.5)])
def test_the_limit_on_f1_fails_at_most_as_often_as_allowed(size, both):
    limits = np.array([lower_limit(WeightedRate(CountedRate(hits, size), 2)) for hits in range(size + 1)])
    failure = stats.binom.pmf(np.arange(size + 1), size, both)[limits > 2 * both / (1 + both)].sum()
    assert 0.03 < failure <= 0.05


@pytest.mark.parametrize(("positives", "auc"), [(20, 0.86), (150, 0.95), (150, 0.6)])
def test_the_limit_on_auc_holds_where_it_varies_most(positives, auc):
    """Each positive scores above every negative or below every one, so that the AUC is a binomial share."""
    negatives = Tally(np.array([0.5]), np.array([1e6]))
    samples = (Tally(np.array([0.0, 1.0]), np.array([positives - high, high], float)) for high in range(positives + 1))
    limits = np.array([lower_limit(Auc(sample, negatives)) for sample in samples])
    assert 0.003 < stats.binom.pmf(np.arange(positives + 1), positives, auc)[limits > auc].sum() <= 0.05
