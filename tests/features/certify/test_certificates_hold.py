"""No claim is wrong more often than δ: by simulation through the library, and exactly where the law is simple."""

import runpy

import numpy as np
import pytest
from scipy import stats

import vcexplore
from tests import oracle

SCRIPT = runpy.run_path(str(oracle.ROOT / "scripts" / "simulate_certificates.py"))
TRIALS, DELTA = 200, 0.1
# Their limits are slow to find, and test_prevalence.py sums their chances exactly.
SLOW = ("balanced", "stratified")


@pytest.mark.slow_but(*(world.__name__ for world in SCRIPT["WORLDS"] if world.__name__ not in SLOW))
@pytest.mark.parametrize("world", SCRIPT["WORLDS"], ids=lambda world: world.__name__)
def test_claims_fail_within_their_level_and_shortcuts_do_not(world):
    trials = 30 if world.__name__ in SLOW else TRIALS
    most = stats.binom.ppf(0.99, trials, DELTA)
    counts = SCRIPT["failures"](world, trials, DELTA, seed=0)
    assert counts
    for claim, count in counts.items():
        assert (count <= most) == claim.promised, (claim, count)


def test_the_limits_from_counts_hold_at_every_true_rate_and_waste_little():
    size, future = 60, 25
    results = [vcexplore.certify(errors=errors, holdout_size=size, future_size=future) for errors in range(size + 1)]
    limits, most = np.array([(result.risk_limit, result.future_errors) for result in results]).T
    rates = np.concatenate([np.linspace(0, 1, 201), np.minimum(1, limits + 1e-9)])[:, None]
    chances = stats.binom.pmf(np.arange(size + 1), size, rates)
    assert 0.0499 < (chances * (limits < rates)).sum(axis=1).max() <= 0.05
    assert 0.025 < (chances * stats.binom.sf(most, future, rates)).sum(axis=1).max() <= 0.05


def test_a_planned_set_succeeds_as_often_as_promised():
    plan = vcexplore.samples(margin="3%", train_error_rate="5%", power=0.9, tried=20, bounds="clopper-pearson")

    def limit(errors):
        return vcexplore.certify(errors=errors, holdout_size=plan.holdout_size, tried=20).risk_limit

    assert limit(plan.holdout_errors) <= 0.08 < limit(plan.holdout_errors + 1)
    assert plan.holdout_chance == pytest.approx(stats.binom.cdf(plan.holdout_errors, plan.holdout_size, 0.05))
    assert plan.holdout_chance >= 0.9
