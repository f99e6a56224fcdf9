"""The labels that a missed requirement asks for would show it about 80% of the time."""

import numpy as np
import pytest
from scipy import stats

from vcexplore import certify, versus
from vcexplore.core.heldout import gaffke
from vcexplore.core.heldout.estimates import upper_limits
from vcexplore.core.heldout.prevalence import Stratum, least_share, risk_in_use
from vcexplore.core.heldout.sample import Sample
from vcexplore.core.heldout.tally import Tally
from vcexplore.core.heldout.threshold import candidate_cutoffs, widest_passing
from vcexplore.core.numerics.level import Level

LEVEL = Level(np.log(0.05))


def needed(result):
    (requirement,) = result.requirements
    assert not requirement.met and requirement.more_labels is None
    return requirement.new_set_size


def chance_with(size, rate, goal):
    """Of a Clopper–Pearson limit within the goal."""
    most = stats.binom.ppf(0.05, size, goal) - 1
    return stats.binom.cdf(most, size, rate)


@pytest.mark.parametrize(("errors", "size", "goal"), [(40, 1000, 0.05), (3, 50, 0.1), (100, 10**5, 0.0011)])
def test_an_error_rate(errors, size, goal):
    new = needed(certify(errors=errors, holdout_size=size, max_error=goal))
    assert 0.8 <= chance_with(new, errors / size, goal) < 0.86


def test_the_words_ask_for_a_new_set_and_only_where_one_would_help(cli):
    printed = " ".join(cli("certify --errors 0 --holdout-size 20 --max-error 5%").out.split())
    assert "a new set of 59 labels" in printed and "would void the limit" in printed
    assert needed(certify(errors=60, holdout_size=1000, max_error=0.055)) is None


@pytest.mark.parametrize(
    ("asked", "cases", "wrong"), [({"min_recall": "1=0.8"}, 40, 4), ({"min_precision": "1=0.7"}, 44, 8)]
)
def test_recall_and_precision_allow_for_the_random_number_of_their_cases(asked, cases, wrong):
    new = needed(certify(np.array([[952, 8], [4, 36]]), matrix="rows", **asked))
    sizes, goal = np.arange(1, new + 1), 0.2 if "min_recall" in asked else 0.3
    assert 0.8 <= stats.binom.pmf(sizes, new, cases / 1000) @ chance_with(sizes, wrong / cases, goal) < 0.85


def test_a_sequential_limit_may_add_labels():
    (missed,) = certify(errors=40, holdout_size=1000, max_error=0.055, sequential=True).requirements

    def chance(kept_errors, kept_size, new):
        added = np.arange(int(0.06 * new))
        errors, size = kept_errors + added, kept_size + new
        ratio = stats.binom.sf(errors, size + 1, 0.055) / ((size + 1) * 0.055 * stats.binom.pmf(errors, size, 0.055))
        return stats.binom.pmf(added[(ratio >= 20) & (errors < 0.055 * size)], new, 0.04).sum()

    assert 0.8 <= chance(40, 1000, missed.more_labels) < 0.85 and 0.8 <= chance(0, 0, missed.new_set_size) < 0.85


def share_passing(values, chances, size, goal):
    samples = np.random.default_rng(0).multinomial(size, chances, 1500) * 1.0
    return np.mean(np.array(gaffke.limits([Tally(np.array(values), each) for each in samples], LEVEL)) <= goal)


@pytest.mark.parametrize("rows", [1, 5], ids=["losses", "groups"])
def test_a_mean_loss(rows):
    losses = np.repeat([0.0, 2.0, 10.0], [150, 40, 10] * np.array(rows))
    group = np.arange(1000) // 5 if rows > 1 else None
    new = needed(certify(loss=losses, loss_range=(0, 10), max_error=1.1, group=group))
    assert 0.77 < share_passing([0, 0.2, 1], [0.75, 0.2, 0.05], new // rows, 0.11) < 0.86


@pytest.mark.parametrize(("first", "second", "size", "most"), [(12, 10, 1000, 0.01), (2, 6, 100, 0)])
def test_a_regression(first, second, size, most):
    new = needed(
        versus(only_first=first, only_second=second, holdout_size=size, baseline="second", max_regression=most)
    )
    chances = np.array([second, size - first - second, first]) / size
    assert 0.77 < share_passing([0, 0.5, 1], chances, new, (1 + most) / 2) < 0.86


def chance_on_two_classes(passes, size, rates):
    """Over 15 evenly spaced quantiles of the first count. The second must be low enough."""
    total = 0
    for first in stats.binom.ppf((np.arange(15) + 0.5) / 15, size, rates[0]).astype(int).tolist():
        low, high = stats.binom.ppf([1e-3, 1 - 1e-3], size, rates[1]).astype(int).tolist()
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (middle, high) if passes(first, middle) else (low, middle - 1)
        total += stats.binom.cdf(low, size, rates[1]) / 15
    return total


def test_shares_in_use():
    asked = {"file": np.array([[180, 20], [10, 190]]), "matrix": "rows", "prevalence": "0=0.2"}
    size = needed(certify(**asked, max_error=0.08)) // 2

    def is_accurate(first, second):
        return risk_in_use([Stratum(first, size, 0.2), Stratum(second, size, 0.8)], LEVEL) <= 0.08

    assert 0.75 < chance_on_two_classes(is_accurate, size, (0.1, 0.05)) < 0.88
    size = needed(certify(**asked, min_precision="0=0.74")) // 2

    def is_precise(first, second):
        return least_share([Stratum(size - first, size, 0.2)], [Stratum(second, size, 0.8)], LEVEL) >= 0.74

    assert 0.75 < chance_on_two_classes(is_precise, size, (0.1, 0.05)) < 0.88


def test_a_cut_off():
    """Cases with a score above 0.7 are of the class 90% of the time, and the others 20%."""
    ranks, random = np.arange(200), np.random.default_rng(0)
    labels = np.where(ranks < 60, ranks % 10 != 0, ranks % 5 == 0) * 1
    new = needed(certify(label=labels, score=1 - ranks / 200, min_precision="1=0.8"))

    def passes(scores):
        wrong = random.random(new) < np.where(scores > 0.7, 0.1, 0.8)
        return widest_passing(candidate_cutoffs(scores, wrong, 0.2, LEVEL), 0.2) is not None

    assert 0.75 < np.mean([passes(random.random(new)) for _ in range(200)]) < 0.97
    # A recall of 99% needs 299 cases of the class.
    new = needed(certify(label=labels, score=1 - ranks / 200, min_recall="1=0.99"))
    assert 0.8 <= stats.binom.sf(298, new, labels.mean()) < 0.9


def test_f1():
    new = needed(certify(np.array([[890, 10], [20, 80]]), matrix="rows", min_f1="1=0.8"))
    sizes = np.arange(1, new + 1)
    assert 0.8 <= stats.binom.pmf(sizes, new, 0.11) @ chance_with(sizes, 30 / 110, 1 - 0.8 / 1.2) < 0.85


def test_an_auc_and_a_drop_in_recall():
    random = np.random.default_rng(0)
    labels = (random.random(1000) < 0.2) * 1
    scores = 2 * labels + random.normal(size=1000)
    new, old = (scores > 1) * 1, (scores + random.normal(size=1000) / 2 > 1) * 1
    gate = {"min_auc": 0.88, "max_recall_drop": "1=0"}
    auc, drop = certify(label=labels, score=scores, prediction=new, baseline=old, **gate).requirements

    def chance(size, estimate, is_met):
        draws = [estimate(rows) for rows in random.integers(1000, size=(400, size))]
        return np.mean([is_met(limit) for limit in upper_limits(draws, LEVEL)])

    def misordered(rows):
        return Sample().aucs(scores[rows], labels[rows] == 1)[0].opposite

    def extra_misses(rows):
        return Sample().differences(new[rows] == 0, old[rows] == 0, labels[rows] == 1)[0]

    assert 0.75 < chance(auc.new_set_size, misordered, lambda limit: limit <= 0.12) < 0.88
    assert 0.75 < chance(drop.new_set_size, extra_misses, lambda limit: limit <= 0) < 0.88
