"""Classical limits as limits on the test error."""

import json

import numpy as np
import pytest
from scipy import stats

import vcexplore

QUESTION = {"train_size": 1000, "train_errors": 50, "vc_dim": 10}


@pytest.mark.parametrize("test_size", [1, 7, 1000, 10**6])
@pytest.mark.parametrize("side", ["upper", "lower"])
def test_it_is_a_binomial_quantile_at_the_risk_of_nine_tenths_of_delta(test_size, side):
    question = {"train_size": 400, "train_errors": 90, "test_size": test_size, "side": side}
    row = vcexplore.compare(**question, on_test=True)["clopper-pearson"]
    if side == "upper":
        expected = stats.binom.isf(0.005, test_size, stats.beta.isf(0.045, 91, 310))
    else:
        expected = stats.binom.ppf(0.005, test_size, stats.beta.ppf(0.045, 90, 311))
    assert row.test_error_limit == expected / test_size
    assert row.limit == vcexplore.compare(**question)["clopper-pearson"].limit


def test_it_fails_at_most_delta_at_every_risk():
    question = {"train_size": 25, "test_size": 40, "bounds": "clopper-pearson", "on_test": True}
    limits = [vcexplore.compare(**question, train_errors=k).bounds[0].test_error_limit for k in range(26)]
    risks = np.linspace(0.001, 0.999, 500)[:, None]
    chances = stats.binom.pmf(range(26), 25, risks) * stats.binom.sf(np.round(np.array(limits) * 40), 40, risks)
    assert 0 < chances.sum(axis=1).max() <= 0.05


def test_the_command_names_both_kinds_and_what_they_assume(cli):
    flags = "compare -l 1000 -k 50 --vc-dim 10"
    apart = " ".join(cli(flags).out.split())
    assert "Transductive: limits" in apart and "split at random" in apart
    assert "Classical: limits" in apart and "independent draws" in apart
    together = " ".join(cli(flags, "--on-test").out.split())
    assert (
        "hti-sharp Sharp tail inversion classical 19.4%" in together and "Hypergeometric transductive 21.1%" in together
    )
    assert "a model that never saw the test points" in together
    rows = json.loads(cli(flags, "--on-test --json").out)["bounds"]
    on_risk = [row for row in rows if row["target"] == "true_risk" and row["limit"] is not None]
    assert on_risk and all(min(1, row["limit"]) <= row["test_error_limit"] <= 1 for row in on_risk)


def test_a_sweep_along_n_keeps_the_training_set():
    swept = vcexplore.compare(**QUESTION, sweep="n=1e4,1e6", bounds="hypergeometric", on_test=True)
    assert [point["hypergeometric"].test_error_limit for point in swept.points] == [0.1894, 0.23022]
