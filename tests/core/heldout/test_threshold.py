import math
from decimal import Decimal

import numpy as np
import pytest
from scipy import stats

from vcexplore.core.heldout.threshold import allowed_misses, candidate_cutoffs, cutoff_missing, widest_passing
from vcexplore.core.numerics.level import Level

LEVEL = Level.of(Decimal("0.05"))


def sample(seed, size, steps=None):
    """A case is wrong with chance (1 − score)/2, so those above a cut-off c err at the rate (1 − c)/4."""
    rng = np.random.default_rng(seed)
    scores = rng.random(size)
    return scores if steps is None else np.floor(scores * steps) / steps, rng.random(size) < (1 - scores) / 2


@pytest.mark.parametrize("steps", [None, 12], ids=["distinct", "tied"])
def test_the_candidates_are_those_of_the_definition(steps):
    scores, wrong = sample(0, 200, steps)
    # ⌈ln 0.05 / ln 0.8⌉, and then a quarter more each time.
    ranks = [14, 18, 23, 29, 37, 47, 59, 74, 93, 117, 147, 184]
    values = [*np.sort(scores)[::-1][ranks], -math.inf]
    candidates = candidate_cutoffs(scores, wrong, 0.2, LEVEL)
    assert [cutoff.value for cutoff in candidates] == values
    for value, cases, errors, limit, _ in candidates:
        assert (cases, errors) == (np.sum(scores > value), np.sum(wrong[scores > value]))
        assert limit == pytest.approx(stats.beta.isf(0.05 / 13, errors + 1, cases - errors) if cases else 1)


def test_the_widest_is_taken_even_beyond_one_that_fails():
    scores, wrong = -np.arange(400.0), np.isin(np.arange(400), [0, 1, 2]) | (np.arange(400) > 300)
    candidates = candidate_cutoffs(scores, wrong, 0.1, LEVEL)
    assert candidates[0].limit > 0.1
    assert widest_passing(candidates, 0.1).cases == 288
    assert widest_passing(candidate_cutoffs(scores, wrong, 0.001, LEVEL), 0.001) is None


def test_a_chosen_cutoff_rarely_misses_its_target():
    chosen = [widest_passing(candidate_cutoffs(*sample(seed, 1000), 0.15, LEVEL), 0.15) for seed in range(100)]
    found = [cutoff for cutoff in chosen if cutoff]
    assert len(found) > 80
    assert sum((1 - cutoff.value) / 4 > 0.15 for cutoff in found) <= 5


@pytest.mark.parametrize("size", [29, 100, 1000])
def test_the_recall_cutoff_is_the_highest_whose_exact_failure_rate_is_within_delta(size):
    cutoff = cutoff_missing(np.arange(1.0, size + 1), allowed_misses(size, 0.1, LEVEL), LEVEL)
    assert cutoff.errors == cutoff.value - 1
    # The share of a class that lies below its j-th lowest score is Beta(j, size + 1 − j).
    failing = [stats.beta.sf(0.1, rank, size + 1 - rank) for rank in (cutoff.value, cutoff.value + 1)]
    assert failing[0] <= 0.05 < failing[1]


def test_tied_scores_miss_fewer_cases_but_keep_the_limit_that_was_settled():
    cutoff = cutoff_missing(np.repeat([1.0, 2.0, 3.0], [1, 9, 90]), 4, LEVEL)
    assert (cutoff.value, cutoff.errors, cutoff.limit) == (2, 1, pytest.approx(stats.beta.isf(0.05, 5, 96)))


def test_too_few_cases_give_no_recall_cutoff():
    assert allowed_misses(28, 0.1, LEVEL) == allowed_misses(0, 0.1, LEVEL) == -1
