"""`versus` on bounded losses."""

import json
import shlex
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tests.tui.driving import explorer
from vcexplore import InputError, versus

RANDOM = np.random.default_rng(0)
OLD = RANDOM.uniform(0, 40, 500)
FRAME = pd.DataFrame({"new": np.clip(OLD - 3 + RANDOM.normal(0, 4, 500), 0, 50), "old": OLD})


@pytest.mark.parametrize(("low", "high"), [(0, 1), (-3, 47)])
def test_losses_of_two_values_give_the_known_interval_in_their_units(low, high):
    rows = np.arange(1000)
    losses = {"a": np.where(rows < 25, high, low), "b": np.where(rows >= 990, high, low)}
    (pair,) = versus(loss=losses, loss_range=(low, high)).pairs
    assert np.divide(pair.difference, high - low) == pytest.approx((0.00255554, 0.02810962), abs=1e-7)
    assert (pair.only_first, pair.only_second, pair.better) == (25, 10, "b")


def test_the_interval_is_that_of_random_weights():
    (pair,) = versus(FRAME, loss="new,old", loss_range="0,50").pairs
    differences, weights = (FRAME.new - FRAME.old).to_numpy(), RANDOM.dirichlet(np.ones(501), 10_000)
    ends = [np.quantile(weights @ [*differences, end], share) for end, share in ((-50, 0.025), (50, 0.975))]
    assert pair.difference == pytest.approx(ends, abs=0.03)
    assert pair.observed_difference == pytest.approx(differences.mean())


def test_a_false_pass_is_rare_by_exact_sums():
    size, steps = 12, np.array([-0.5, 0.0, 3.9])
    counts = [(*two, size - sum(two)) for two in product(range(size + 1), repeat=2) if sum(two) <= size]
    limits = []
    for each in counts:
        losses = {"new": 1 + np.repeat(steps, each), "old": np.ones(size)}
        gate = versus(loss=losses, loss_range=(0.5, 5), baseline="old", max_regression=4.4)
        limits.append(gate.requirements[0].limit)
    shares = [(*two, 1 - sum(two)) for two in product(np.arange(1, 40) / 40, repeat=2) if sum(two) < 0.99]
    wrong = [stats.multinomial.pmf(counts, size, law) @ (np.array(limits) < steps @ law) for law in shares]
    assert 0.02 < max(wrong) <= 0.05


def test_the_gate_is_in_the_units_of_the_loss(cli, file_with):
    line = "--loss new --baseline old --loss-range 0,50 --max-regression"
    path = file_with(FRAME.to_csv(index=False))
    passed, missed = cli("versus", path, line, "1"), cli("versus", path, line + "=-5")
    assert (passed.code, missed.code) == (0, 3) and "at most 1" in passed.out and "points" not in passed.out
    with pytest.raises(InputError, match="any model would meet"):
        versus(FRAME, loss="new", baseline="old", loss_range=(0, 50), max_regression=50)


def test_each_group_counts_once():
    frame = FRAME.assign(ward=np.arange(500) ** 2 // 5000)
    grouped = versus(frame, loss="new,old", loss_range=(0, 50), group="ward")
    (means,) = versus(frame.groupby("ward").mean(), loss="new,old", loss_range=(0, 50)).pairs
    assert grouped.groups == 50 and grouped.pairs[0].difference == pytest.approx(means.difference)


def test_other_losses_count_as_tried_and_doubts_fail_the_gate():
    frame = FRAME.assign(third=OLD / 2)
    assert versus(frame, loss="new,old", loss_range=(0, 50)).tests == 3
    assert versus(frame, loss="new", baseline="old", loss_range=(0, 50)).tried == 2
    repeated = FRAME.assign(patient_id=np.arange(500) // 5)
    assert not versus(repeated, loss="new", baseline="old", loss_range=(0, 50), max_regression=1)


@pytest.mark.parametrize("losses", ["new,old", "new,old,third"])
def test_the_words_are_those_of_a_loss(losses, cli, file_with):
    path = file_with(FRAME.assign(third=OLD / 2).to_csv(index=False))
    line = f"--loss {losses} --loss-range 0,50"
    for form in ("", "--latex"):
        out = cli("versus", path, line, form).out
        assert "loss" in out and "error" not in out and "points" not in out
    result = versus(path, loss=losses, loss_range=(0, 50))
    assert "outside 0 to 50" in result.statement and result.to_dict()["loss_range"] == [0, 50]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"loss": "new,old"}, "loss_range is needed"),
        ({"loss": "new", "loss_range": (0, 50)}, "loss must be from 2"),
        ({"loss": "new,old", "loss_range": (0, 30)}, "lies outside loss_range"),
        ({"loss": "new,old", "loss_range": (0, 50), "prediction": "new"}, "prediction cannot be used with loss"),
        ({}, "give loss and loss_range"),
    ],
)
def test_refusals(arguments, words):
    with pytest.raises(InputError, match=words):
        versus(FRAME, **arguments)


def test_a_second_model_that_is_not_named_as_one(cli, file_with):
    labels = RANDOM.integers(2, size=100)
    path = file_with(pd.DataFrame({"label": labels, "prediction": labels, "baseline": 1}).to_csv(index=False))
    for line in cli("versus", path, "--json").err.splitlines()[1:3]:
        (pair,) = json.loads(cli(" ".join(shlex.split(line)[1:])).out)["pairs"]
        assert (pair["second"], pair["only_second"]) == ("baseline", 100 - labels.sum())


@pytest.mark.parametrize(("classes", "theirs"), [(["fraud", "ok"], ["Fraud", "ok"]), ([0, 1], [1, 2])])
def test_a_baseline_that_spells_the_classes_in_another_way_flatters_no_model(classes, theirs):
    codes = RANDOM.integers(2, size=200)
    bad = codes ^ (np.arange(200) % 5 == 0)
    frame = {"label": np.take(classes, codes), "new": np.take(classes, bad), "old": np.take(theirs, codes)}
    result = versus(frame, prediction="new", baseline="old", max_regression=0)
    assert not result and "spell" in result.doubts[0].remedy


async def test_the_explorer_compares_losses_and_cuts_a_score(file_with):
    path = file_with(FRAME.assign(label=1 * (OLD > 20)).to_csv(index=False))
    async with explorer(pane="certify", values={"certify_task": "A or B: losses", "certify_file": str(path)}) as ui:
        await ui.fill(versus_loss="new,old", loss_range="0,50")
        assert f"{(FRAME.old - FRAME.new).mean():.2f} apart" in ui.screen and "points" not in ui.screen
        await ui.fill(certify_task="predictions", score="old", cutoff="20")
        assert (ui.app.pane.result("certify").errors, ui.app.pane.result("certify").cutoff) == (0, 20)
