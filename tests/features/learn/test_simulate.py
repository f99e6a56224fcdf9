"""`simulate` against failure probabilities worked out with SciPy."""

import csv
import io
import json
import math

import numpy as np
import pytest
from scipy import stats

import vcexplore
from vcexplore.base.types import no_progress
from vcexplore.features.learn.simulate.charts import gaps
from vcexplore.features.learn.simulate.query import make_sampler


def agrees(rate, trials, chance):
    return stats.binomtest(round(rate * trials), trials, chance).pvalue > 1e-4


def one_fails(size, risk, level):
    """Clopper–Pearson fails on the counts whose lower tail is under its level."""
    tails = stats.binom.cdf(np.arange(size), size, risk)
    return tails[tails < level].max()


@pytest.mark.parametrize(("tried", "seed"), [(10, 1), (30, 2), (5000, 3)])
def test_best_of_fails_as_its_formula_says(tried, seed):
    result = vcexplore.simulate(
        train_size=300, tried=tried, error_rate="20%", trials=4000, bounds="clopper-pearson", seed=seed
    )
    alone, row = one_fails(300, 0.2, 0.05), result["clopper-pearson"]
    assert agrees(result.fixed_failure_rate, 4000, alone)
    assert agrees(result.uncorrected_failure_rate, 4000, 1 - (1 - alone) ** tried)
    assert agrees(row.failure_rate, 4000, 1 - (1 - one_fails(300, 0.2, 0.05 / tried)) ** tried)
    assert result.uncorrected.fails_too_often and not row.fails_too_often
    assert row.failure_interval == pytest.approx(tuple(stats.binomtest(row.failures, 4000).proportion_ci()), abs=1e-8)

    counts = np.arange(300)
    least = -np.diff(stats.binom.sf(np.arange(-1, 300), 300, 0.2) ** tried)
    assert result.mean_train_error == pytest.approx(least @ counts / 300, abs=0.001)
    assert row.mean_limit == pytest.approx(least @ stats.beta.isf(0.05 / tried, counts + 1, 300 - counts), abs=0.001)


def test_the_limit_that_would_do_is_the_quantile_of_the_gap():
    row = vcexplore.simulate(train_size=200, tried=20, error_rate=0.3, trials=20_000, bounds="hoeffding")["hoeffding"]
    least_is_under = 1 - stats.binom.sf(np.arange(-1, 200), 200, 0.3) ** 20
    gap = 0.3 - np.flatnonzero(least_is_under <= 0.05).max() / 200
    assert row.needed_share == pytest.approx(gap / math.sqrt(math.log(20 / 0.05) / 400), abs=0.0011)


@pytest.mark.parametrize("world", ["best-of", "threshold", "interval", "needles"])
def test_in_every_world_the_bounds_hold_and_the_uncorrected_limit_does_not(world):
    result = vcexplore.simulate(world=world, train_size=60, trials=400)
    assert result.uncorrected_failure_rate > 0.15
    assert {row.target for row in result.bounds} == {"true_risk", "test_error"}
    assert all(row.failure_rate <= 0.07 and not row.fails_too_often for row in result.bounds)
    assert result.not_applied and not result.not_applied.keys() & {row.id for row in result.bounds}


def test_stepping_ends_where_one_run_does_whatever_the_bounds():
    sampler = make_sampler({"train_size": 80, "seed": 5, "bounds": "hoeffding,serfling"})
    for trials in (1, 2, 700):
        sampler.run_to(trials, no_progress)
    stepped, whole = sampler.run_to(1500, no_progress), vcexplore.simulate(train_size=80, seed=5, trials=1500)
    assert (stepped.uncorrected, stepped["serfling"]) == (whole.uncorrected, whole["serfling"])
    assert stepped.chosen_gaps.counts.sum() == 1500
    assert stepped.chosen_failure_rate == stepped.uncorrected_failure_rate


def test_named_pac_bayes_bounds_get_the_divergence_of_choosing_one_classifier():
    result = vcexplore.simulate(
        train_size=100, tried=8, error_rate=0, trials=5, bounds="pac-bayes-mcallester,compression"
    )
    assert result["pac-bayes-mcallester"].mean_limit == pytest.approx(math.sqrt(math.log(8 * 20 / 0.05) / 200))
    assert result["compression"].failure_rate is None


def test_users_bounds_are_scored_and_a_broken_one_costs_only_its_row(cli, file_with):
    plugin = file_with(
        "import vcexplore\n"
        "vcexplore.bound('flat')(lambda at: at.rate + 0.045)\n"
        "vcexplore.bound('broken')(lambda at: 1 / 0)\n",
        "mine.py",
    )
    outcome = cli("simulate -l 100 --tried 3 --trials 3000 --bounds flat,broken,hoeffding --json --plugin", plugin)
    rows = {row["id"]: row for row in json.loads(outcome.out)["bounds"]}
    assert agrees(rows["flat"]["failure_rate"], 3000, 1 - stats.binom.sf(5, 100, 0.1) ** 3)
    assert rows["flat"]["fails_too_often"] and not rows["flat"]["built_in"]
    assert rows["broken"]["failure_rate"] is None and "ZeroDivisionError" in outcome.err
    assert rows["hoeffding"]["failure_rate"] < 0.05
    assert "flat fails more often than δ allows" in cli("simulate -l 100 --trials 99 --bounds flat").out


@pytest.mark.parametrize(
    "flags",
    [
        "-l 1 --tried 1",
        "-l 20 --error-rate 0",
        "-l 20 --error-rate 1 --tried 1e15",
        "-l 20 -n 3 --delta 1e-300",
        "-l 3 --world needles --vc-dim 50",
        "-l 20 --world interval --points 2 --error-rate 0.5",
        "-l 20 --bounds burges",
    ],
)
def test_the_edges_give_words_and_rows(cli, flags):
    assert "uncorrected" in cli("simulate --trials 30", flags).out
    rows = list(csv.DictReader(io.StringIO(cli("simulate --csv --trials 30", flags).out)))
    assert rows[0]["id"] == "uncorrected" and 0 <= float(rows[0]["failure_rate"]) <= 1


def test_the_histogram_shows_every_sample():
    result = vcexplore.simulate(train_size=20_000, trials=300, bounds="hoeffding")
    (best, *_) = gaps(result).series
    assert np.nansum(best.y) == 300 and len(best.x) <= 62


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ("--world mars", "--world"),
        ("--trials 0", "--trials"),
        ("--tried 2.5", "--tried"),
        ("--vc-dim 3", "--vc-dim is no part of the world best-of"),
        ("--world needles --error-rate 0.1", "--error-rate"),
        ("--world needles --vc-dim 10 --points 12", "--points"),
        ("--world threshold --error-rate 0.7", "--error-rate"),
        ("-l 1e6", "--train-size"),
    ],
)
def test_bad_input_is_named(cli, flags, named):
    outcome = cli("simulate", flags)
    assert outcome.code == 2 and named in outcome.err
