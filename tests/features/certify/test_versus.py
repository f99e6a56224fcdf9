"""`versus`, against SciPy and worked examples."""

import hashlib
import json
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

from tests import oracle
from vcexplore import versus
from vcexplore.core.heldout.estimates import mean_limits
from vcexplore.core.heldout.paired import Disagreements
from vcexplore.core.numerics.level import Level


def test_the_worked_example():
    (pair,) = versus(only_first=25, only_second=10, holdout_size=1000).pairs
    assert pair.p_value == pair.adjusted_p_value == pytest.approx(stats.binomtest(10, 35).pvalue)
    assert pair.difference == pair.joint_difference == pytest.approx((0.00255554, 0.02810962), abs=1e-8)
    assert pair.approximate_difference == pytest.approx((0.0036, 0.02774), abs=1e-5)
    assert pair.verdict == "second is better"


def test_the_better_model_is_named_whichever_comes_first():
    one, other = (versus(only_first=b, only_second=c, holdout_size=1000).statement for b, c in ((25, 10), (10, 25)))
    assert one.startswith("The second model is better") and other.startswith("The first model is better")
    assert "lower by 0.255 to 2.82 percentage points" in one and "lower by 0.255 to 2.82" in other


@pytest.mark.parametrize("counts", [(0, 0), (12, 9)])
def test_no_difference_shown_is_not_equal(counts):
    result = versus(only_first=counts[0], only_second=counts[1], holdout_size=100)
    assert result.pairs[0].better is None and "does not mean that they are equal" in result.statement


def test_a_tie_with_the_level_shows_a_difference_that_the_interval_does_not():
    result = versus(only_first=5, only_second=0, holdout_size=100, delta=0.0625)
    assert result.pairs[0].better == "second" and "still reaches 0" in result.statement


def test_a_pair_picked_from_many_counts_every_pair():
    (pair,) = versus(only_first=25, only_second=10, holdout_size=1000, tried=5).pairs
    assert pair.adjusted_p_value == pytest.approx(10 * pair.p_value) and pair.better is None
    assert pair.joint_difference[0] < 0 < pair.difference[0]


def test_a_probability_below_any_float_is_not_zero(cli):
    (pair,) = versus(only_first=3000, only_second=0, holdout_size=3000).pairs
    assert 1 <= Decimal(pair.p_value) * 2**2999 < 1.0001
    assert "p = 1.63e-903" in cli("versus --only-first 3000 --only-second 0 --holdout-size 3000").out


def test_many_models_are_adjusted_by_holm():
    random = np.random.default_rng(5)
    labels = random.integers(3, size=500)
    noises = {"a": 0.1, "b": 0.12, "c": 0.2, "d": 0.4}
    models = {name: (labels + (random.random(500) < noise)) % 3 for name, noise in noises.items()}
    result = versus(label=labels, prediction=models)
    raw = []
    for pair in result.pairs:
        first, second = (models[name] != labels for name in (pair.first, pair.second))
        assert (pair.only_first, pair.only_second) == ((first & ~second).sum(), (second & ~first).sum())
        raw.append(stats.binomtest(pair.only_first, pair.only_first + pair.only_second).pvalue)
    order = np.argsort(raw)
    holm = np.minimum(1, np.maximum.accumulate(np.array(raw)[order] * np.arange(6, 0, -1)))
    assert [result.pairs[at].adjusted_p_value for at in order] == pytest.approx(holm)
    assert [pair.better for pair in result.pairs] == [None, "a", "a", "b", "b", "c"]
    assert 'it is better than "c" and "d", and no difference is shown from "b"' in result.statement


def test_groups_are_compared_by_gaffkes_test_on_their_means():
    labels = np.arange(120) % 2
    models = {"good": labels, "poor": labels ^ (np.arange(120) % 4 == 0)}
    (pair,) = versus(label=labels, prediction=models, group=np.arange(120) // 4).pairs
    assert pair.p_value == pytest.approx(2 * (0.5 / 0.625) ** 30)
    assert (pair.observed_difference, pair.approximate_difference) == (-0.25, None)
    assert (pair.better is None) == (pair.difference[1] >= 0)


@pytest.mark.parametrize(
    ("content", "flags", "words"),
    [
        (None, "", "give --only-first"),
        (None, "--only-first 6 --only-second 5 --holdout-size 10", "--holdout-size must be at least"),
        (None, "--only-first 6 --holdout-size 10", "--only-second is needed"),
        (None, "--only-first 6 --only-second 5 --holdout-size 99 --max-regression 0", "--baseline is needed"),
        (None, "--only-first 6 --only-second 5 --holdout-size 99 --baseline old", "must be first or second"),
        (None, "--only-first 6 --only-second 5 --holdout-size 99 --tried 1", "at least the 2 models"),
        ("label,a,b\n0,1,0\n1,1,0\n", "--baseline c", "--baseline must be a column of"),
        ("label,a\n0,1\n1,1\n", "", "--prediction must be from 2"),
        ("label,a,b,c\n0,1,0,1\n1,1,0,0\n", "--tried 2", "at least the 3 models"),
        ("label,a,b\n0,1,0.2\n1,1,0.7\n", "--prediction a,b", "looks like a probability"),
    ],
)
def test_bad_input_names_its_cause(content, flags, words, cli, file_with):
    outcome = cli("versus", *([] if content is None else [file_with(content)]), flags)
    assert outcome.code == 2 and words in outcome.err


def rivals(count, size=400):
    random = np.random.default_rng(count)
    return {f"m{at}": random.random(size) > 0.1 for at in range(count)} | {"production": random.random(size) > 0.25}


def test_a_baseline_makes_as_many_tests_as_there_are_other_models():
    right = rivals(201)
    result = versus(correct=right, baseline="production")
    assert [(pair.first, pair.second) for pair in result.pairs] == [(name, "production") for name in list(right)[:-1]]
    best = min(result.pairs, key=lambda pair: pair.p_value)
    only_first, only_second = (
        (right["production"] & ~right[best.first]).sum(),
        (~right["production"] & right[best.first]).sum(),
    )
    assert best.adjusted_p_value == pytest.approx(201 * stats.binomtest(only_first, only_first + only_second).pvalue)
    assert result.statement.startswith('Against the baseline "production", ')


def test_the_baseline_need_not_be_among_the_named_predictions(file_with):
    path = file_with("label,old,new,other\n0,1,0,0\n1,1,1,0\n1,1,0,0\n0,1,0,0\n")
    result = versus(path, prediction="new", baseline="old")
    assert [(pair.first, pair.only_first, pair.only_second) for pair in result.pairs] == [("new", 1, 2)]
    assert "also counted as tried: other" in result.notes[0] and result.tried == 2


def upper_limit(first, second, size, delta):
    """With E₊, E₀ and E₋ the gamma weights of the three kinds of case, the difference is (E₊ − E₋)/(E₊ + E₀ + E₋)."""
    disagree = stats.beta.ppf((np.arange(4000) + 0.5) / 4000, first + second + 1, size - first - second)
    return optimize.brentq(lambda d: stats.beta.sf((1 + d / disagree) / 2, first + 1, second).mean() - delta, -1, 1)


@pytest.mark.parametrize(("baseline", "counts"), [("second", (25, 10)), ("first", (10, 25))])
@pytest.mark.parametrize("tried", [1, 4])
def test_the_gate_has_a_one_sided_limit_that_the_models_share(baseline, counts, tried):
    result = versus(
        only_first=25, only_second=10, holdout_size=1000, baseline=baseline, max_regression=0.02, tried=tried
    )
    (requirement,) = result.requirements
    assert requirement.limit == pytest.approx(upper_limit(*counts, 1000, 0.05 / tried), abs=1e-5)
    assert result.passed == (baseline == "first")


@pytest.mark.parametrize(("first", "second"), [(0.06, 0.04), (0.04, 0.06), (0.05, 0.05), (0.02, 0.0), (0.1, 0.45)])
def test_the_gate_passes_a_worse_model_at_most_delta_of_the_time(first, second):
    size, level = 60, Level.of(Decimal("0.1"))
    outcomes = [(b, c, size - b - c) for b in range(size + 1) for c in range(size + 1 - b)]
    chances = stats.multinomial.pmf(outcomes, size, [first, second, 1 - first - second])
    limits = np.array(mean_limits([Disagreements(b, c, size).estimate for b, c, _ in outcomes], level))
    failed = chances[limits < first - second].sum()
    assert failed <= 0.1


def test_a_miss_exits_3_and_says_how_many_labels_would_settle_it(cli):
    line = "versus --only-first 12 --only-second 10 --holdout-size 1000 --baseline second --max-regression"
    passed, missed = cli(line, "2%"), cli(line, "1% --json")
    assert (passed.code, missed.code) == (0, 3)
    assert json.loads(missed.out)["requirements"][0]["new_set_size"] > 1000


def test_the_gate_needs_every_model_and_a_guarantee():
    right = rivals(2)
    assert versus(correct=right, baseline="production", max_regression=0).passed
    mixed = versus(correct=right, baseline="m0", max_regression=0.08)
    assert [each.met for each in mixed.requirements] == [True, False] and mixed.passed is False
    pooled = versus(right | {"fold": np.arange(400) % 5}, correct="m0", baseline="production", max_regression=0)
    assert (pooled.guaranteed, pooled.passed) == (False, False)


def test_grouped_pairs_share_delta():
    rows = np.arange(400)
    right = {"a": rows % 4 > 0, "b": rows % 4 > 1, "c": rows >= 0}
    result = versus(correct=right, group=rows // 4)
    for ends, delta in ((result.pairs[0].difference, 0.05), (result.pairs[0].joint_difference, 0.05 / 3)):
        low, high = 1 - oracle.gaffke_limit([0.625] * 100, delta / 2), oracle.gaffke_limit([0.375] * 100, delta / 2)
        assert ends == pytest.approx((2 * low - 1, 2 * high - 1))
    gate = versus(correct=right, group=rows // 4, baseline="b", max_regression=0)
    assert gate.requirements[0].limit == pytest.approx(2 * oracle.gaffke_limit([0.375] * 100, 0.05 / 2) - 1)


def sorted_groups(random, groups):
    """The first model errs on a group's ten rows at a rate from Beta(0.02, 0.08), and the second on a fifth of them."""
    errors = np.sort(random.binomial(10, random.beta(0.02, 0.08, groups)))[::-1]
    places = np.tile(np.arange(10), groups)
    return {"a": places >= np.repeat(errors, 10), "b": places >= 2}, np.repeat(np.arange(groups), 10)


def test_groups_give_the_same_answer_in_any_order_and_under_any_names():
    random = np.random.default_rng(0)
    right, groups = sorted_groups(random, 50)
    order = random.permutation(500)
    mixed = versus(
        correct={name: rows[order] for name, rows in right.items()}, group=random.permutation(50)[groups][order]
    )
    assert mixed.pairs == versus(correct=right, group=groups).pairs


def test_the_interval_holds_on_sorted_groups():
    random = np.random.default_rng(1)
    pairs = [
        versus(correct=right, group=groups).pairs[0]
        for right, groups in (sorted_groups(random, 200) for _ in range(100))
    ]
    assert sum(not pair.difference[0] <= 0 <= pair.difference[1] for pair in pairs) <= stats.binom.isf(0.01, 100, 0.05)


def test_the_report_has_the_verdict_and_the_inputs(cli, file_with, tmp_path):
    path = file_with(pd.DataFrame(rivals(2)).to_csv(index=False))
    outcome = cli("versus", path, "--correct m0 --baseline production --max-regression 0 --report", tmp_path / "r.md")
    page = (tmp_path / "r.md").read_text(encoding="utf-8")
    assert outcome.code == 0 and "Passed" in page and "--baseline production" in page
    assert hashlib.sha256(path.read_bytes()).hexdigest() in page
