"""The public soundness check: every built-in bound stands, and spoiled ones fall."""

import json
import math
from dataclasses import replace

import pytest
from scipy import stats

import vcexplore
from vcexplore.core.bounds import BOUNDS, built_in_bounds


def spoiled(name, share):
    """A built-in bound with that share of its margin."""
    original = BOUNDS[name]

    def formula(at, **inputs):
        limit = original.limit(at)
        return limit if limit is None or limit >= 1 else at.rate + share * (limit - at.rate)

    BOUNDS["spoiled"] = replace(original, id="spoiled", compute=formula, built_in=False)
    return "spoiled"


@pytest.mark.parametrize("name", built_in_bounds())
def test_every_built_in_bound_stands(name):
    check = vcexplore.check_bound(name, quick=True)
    assert check.sound and check.verdict == "not refuted", str(check)
    assert check.limits_informative > 0 and check.worlds, "no world put it to the test"


@pytest.mark.parametrize("name", ["hypergeometric", "hti-sharp", "compression", "pac-bayes-kl"])
def test_lower_limits_stand(name):
    check = vcexplore.check_bound(name, side="lower", quick=True)
    assert check.sound and check.limits_informative > 0 and "swapped" in check.worlds[0].description


def test_a_stable_bound_has_no_lower_limit_to_check():
    assert vcexplore.check_bound("campi-garatti", side="lower", quick=True).verdict == "never applied"


@pytest.mark.parametrize(
    ("name", "world"),
    [
        ("compression", "lottery"),
        ("campi-garatti", "lucky-stop"),
        ("stable-hypergeometric", "lucky-stop"),
        ("pac-bayes-kl", "best-of"),
        ("pac-bayes-catoni", "best-of"),
        ("pac-bayes-transductive", "best-of"),
    ],
)
def test_each_kind_has_a_world_with_teeth(name, world):
    check = vcexplore.check_bound(spoiled(name, 0.7), quick=True)
    assert world in {finding.world for finding in check.worlds if finding.refutes}


@pytest.mark.parametrize("quick", [False, True])
@pytest.mark.parametrize(("name", "share"), [("clopper-pearson", 0.9), ("hti-quantile", 0.4)])
def test_a_bound_with_less_margin_is_refuted(name, share, quick):
    check = vcexplore.check_bound(spoiled(name, share), quick=quick)
    assert not check.sound and not check and check.verdict == "refuted"
    assert check.world == check.worlds[0].world and check.world in str(check)


def test_a_bound_that_ignores_capacity_is_refuted_in_an_everyday_setting():
    @vcexplore.bound("naive")
    def naive(at):
        return at.rate + math.sqrt(-at.delta.log / (2 * at.train_size))

    worst = vcexplore.check_bound(naive).worlds[0]
    assert (worst.world, worst.delta, worst.told["train_size"], worst.refutes) == ("best-of", 0.05, 1000, True)


def test_a_marginal_refutation_has_the_probability_that_scipy_gives():
    @vcexplore.bound("generous")
    def generous(at):
        if at.capacity.card == 20 and at.train_size == 1000 and at.train_errors < 1000:
            return stats.beta.isf(1.5 * math.exp(-at.complexity(1000)), at.train_errors + 1, 1000 - at.train_errors)
        return None

    worst = vcexplore.check_bound(generous).worlds[0]
    assert 10**worst.log10_failure == pytest.approx(1 - (1 - 1.5 * 0.05 / 20) ** 20, rel=1e-4)


def test_the_manuals_example_stands():
    @vcexplore.bound("my-bound", target="true_risk")
    def my_bound(at):
        return at.rate + math.sqrt(8 * (at.complexity(2 * at.train_size) + math.log(4)) / at.train_size)

    assert vcexplore.check_bound("my-bound").sound is True


def test_an_exact_limit_from_scipy_raises_no_false_alarm():
    @vcexplore.bound("exact")
    def exact(at):
        if at.capacity.vc_dim is None and at.train_errors < at.train_size:
            level = math.exp(-at.complexity(at.train_size))
            return stats.beta.ppf(1 - level, at.train_errors + 1, at.train_size - at.train_errors)
        return None

    check = vcexplore.check_bound("exact", quick=True)
    assert check.sound and 10 ** check.worlds[0].log10_failure == pytest.approx(0.05, rel=1e-4)


@pytest.mark.parametrize(
    ("formula", "reason"),
    [(lambda at: None, "needs"), (lambda at: math.nan, "returned nan"), (lambda at: 1 / 0, "ZeroDivisionError")],
)
def test_a_bound_that_never_applies_does_not_pass(formula, reason):
    vcexplore.bound("absent")(formula)
    check = vcexplore.check_bound("absent", quick=True)
    assert (check.sound, check.verdict, check.world) == (False, "never applied", None)
    assert reason in check.reason


def test_settings_in_which_a_formula_raises_are_reported():
    vcexplore.bound("brittle")(lambda at: 1 + 1 / at.train_errors)
    check = vcexplore.check_bound("brittle", quick=True)
    assert check.sound and check.limits_given < check.limits_asked
    assert "ZeroDivisionError" in check.notes[0] and "k = 0" in check.notes[0]


def test_a_bounds_own_input_is_tried_as_given():
    scale = vcexplore.Parameter("stretch", vcexplore.Real(0, 10))

    @vcexplore.bound("stretched", inputs=[scale])
    def stretched(at, *, stretch):
        return at.rate + stretch * math.sqrt(8 * (at.complexity(2 * at.train_size) + math.log(4)) / at.train_size)

    assert vcexplore.check_bound("stretched", quick=True).reason == "needs --stretch"
    assert vcexplore.check_bound("stretched", quick=True, stretch=1).sound
    assert vcexplore.check_bound("stretched", quick=True, stretch=0.1).worlds[0].told["stretch"] == 0.1
    assert not vcexplore.check_bound("stretched", quick=True, stretch=0.1).sound


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ({"bound": "nothing"}, "bound"),
        ({"bound": len}, "bound"),
        ({"bound": None}, "bound"),
        ({"side": "two"}, "side"),
        ({"kl": 3}, "kl"),
    ],
)
def test_bad_input_is_named(arguments, named):
    with pytest.raises(vcexplore.InputError) as caught:
        vcexplore.check_bound(**{"bound": "hoeffding"} | arguments)
    assert caught.value.arguments[0] == named


def test_the_command_says_not_refuted_and_never_proved(cli):
    words, data = cli("check-bound hoeffding --quick"), cli("check-bound hoeffding --quick --json")
    assert (words.code, json.loads(data.out)["sound"]) == (0, True)
    assert "not refuted" in words.out and "proved" not in words.out + data.out


def test_the_command_fails_on_a_refuted_plug_in(cli, file_with):
    plugin = file_with("import vcexplore\nvcexplore.bound('flat')(lambda at: at.rate + 0.02)\n", "flat.py")
    outcome = cli("check-bound flat --quick --json --plugin", plugin)
    assert outcome.code == 1 and json.loads(outcome.out)["world"] == "best-of"
    assert "refuted by the world best-of" in cli("check-bound flat --quick --plugin", plugin).out
