"""A set that is planned for a recall certifies it as often as promised."""

import numpy as np
import pytest
from scipy import stats

from vcexplore import InputError, certify, samples


def chance_with(cases, recall, least, delta):
    """Of a Clopper–Pearson limit on the recall of at least `least`."""
    return stats.binom.cdf(stats.binom.ppf(delta, cases, 1 - least) - 1, cases, 1 - recall)


@pytest.mark.parametrize(
    ("recall", "margin", "share", "power", "tried"),
    [(0.9, 0.05, 0.02, 0.8, 1), (0.75, 0.03, 0.5, 0.9, 4), (1, 0.1, 0.001, 0.8, 1)],
)
def test_both_sizes_have_the_chance_asked_for_and_none_to_spare(recall, margin, share, power, tried):
    plan = samples(recall=recall, margin=margin, class_share=share, power=power, tried=tried)
    cases = np.arange(1, 3 * plan.class_cases)
    chances = chance_with(cases, recall, recall - margin, 0.05 / tried)
    assert plan.class_cases == cases[chances < power].max() + 1
    assert stats.binom.pmf(cases, plan.holdout_size, share) @ chances == pytest.approx(plan.holdout_chance, abs=1e-4)
    assert power <= plan.holdout_chance < power + 0.002


def test_certify_allows_just_the_misses_that_the_plan_does():
    plan = samples(recall="90%", margin="5%", class_share="2%", power=0.8)

    def passes(missed):
        matrix = np.array([[1000, 7], [missed, plan.class_cases - missed]])
        return certify(matrix, matrix="rows", min_recall={1: plan.min_recall}).passed

    assert passes(plan.holdout_errors) and not passes(plan.holdout_errors + 1)
    assert f"{plan.holdout_size:,} random cases" in plan.statement and "cases of the class" in plan.to_latex()
    assert plan.to_frame().class_cases.tolist() == [plan.class_cases]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"class_share": None}, "class_share is needed"),
        ({"recall": None}, "recall is needed"),
        ({"power": None}, "power is needed"),
        ({"margin": 0.9}, "less than recall"),
        ({"vc_dim": 10}, "vc_dim cannot be used with recall"),
        ({"train_error_rate": 0.1}, "train_error_rate cannot be used with recall"),
        ({"compression_size": 5}, "compression_size cannot be used with recall"),
    ],
)
def test_what_the_plan_lacks_or_cannot_use_is_refused(changes, words):
    with pytest.raises(InputError, match=words):
        samples(**{"recall": 0.9, "margin": 0.05, "class_share": 0.02, "power": 0.8} | changes)
