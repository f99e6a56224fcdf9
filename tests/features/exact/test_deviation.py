"""The command, the function and the page `deviation`. The rungs themselves are checked with the engine."""

import csv
import io
import json
import math
import re

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeClassifier

import vcexplore
from tests import oracle
from tests.tui.driving import explorer
from vcexplore.features.exact.deviation import query
from vcexplore.features.exact.deviation.charts import bars_chart, tails_chart

RNG = np.random.default_rng(5)
POINTS = RNG.normal(size=(60, 2))
SCORE = POINTS[:, 0] + RNG.normal(size=60)
DATA, THREE_CLASSES = (POINTS, SCORE > 0), (POINTS, np.digitize(SCORE, [-0.5, 0.5]))
LINE = (POINTS[:, :1], SCORE > 0)
RUNGS = ["fixed", "learner", "uniform", "counted", "capacity", "textbook"]


@pytest.fixture(scope="module")
def example():
    return vcexplore.deviation(model="stump", data="sklearn:breast_cancer", jobs=1)


def test_the_error_vectors_give_back_the_measured_rungs():
    result = vcexplore.deviation(model="stump", data=DATA, splits=400, train_size=20, side="upper", confidence="90%")
    wrong, trained = result.error_vectors().astype(int), result.training_sets()
    assert wrong.shape == (result.card, 60) and (trained.sum(axis=1) == 20).all()
    gaps = ~trained @ wrong.T / 40 - trained @ wrong.T / 20
    own = gaps[np.arange(400), result.vector_index()]
    assert result.gaps["learner"] == pytest.approx(np.sort(own)[-41])
    assert result.gaps["uniform"] == pytest.approx(np.sort(gaps.max(axis=1))[-41])


def test_the_sentence_multiplies_up_to_the_whole_with_the_largest_factor_first(example):
    gaps = example.gaps
    assert gaps["textbook"] == pytest.approx(
        math.sqrt(8 / 284 * math.log(4 * sum(math.comb(568, size) for size in range(8)) / 0.05))
    )
    whole, *factors = map(float, re.findall(r"([\d.]+)×", example.statement))
    assert whole == round(gaps["textbook"] / gaps["uniform"]) and factors == sorted(factors, reverse=True)
    assert math.prod(factors) == pytest.approx(whole, rel=0.08)
    assert f"{gaps['counted'] / gaps['uniform']:.1f}× from the union bound" in example.statement
    assert "only a lower one" in example.statement and "certifies nothing" in example.statement


def test_the_readme_quotes_and_pictures_this_example(example):
    picture = (oracle.ROOT / "docs" / "deviation.svg").read_text(encoding="utf-8")
    readme = (oracle.ROOT / "README.md").read_text(encoding="utf-8")
    bars = bars_chart(example).intervals
    assert all(f"<!-- {text} -->" in picture for bar in bars for text in (bar.label, bar.text)), "redraw the picture"
    assert all(bars[index].text in readme for index in (2, 3, 5))


@pytest.mark.parametrize("model", ["stump", "least-squares"])
def test_each_curve_falls_through_delta_within_a_step_of_its_rung(model):
    """Eq. 8 for least squares falls from 100% straight to 0, since no gap can be larger."""
    result = vcexplore.deviation(model=model, data="sklearn:breast_cancer", splits=400)
    *curves, level = tails_chart(result).series
    assert list(level.y) == [0.05, 0.05]
    for curve, rung in zip(curves, RUNGS[1:5], strict=True):
        crossing = np.interp(math.log(0.05), np.log(curve.y)[::-1], curve.x[::-1])
        assert curve.y[0] > 0.05 > curve.y[-1] and -1e-9 <= result.gaps[rung] - crossing <= 569 / (284 * 285)


def test_a_count_that_misses_many_vectors_is_marked_in_every_output():
    result = vcexplore.deviation(model=KNeighborsClassifier(1), data=DATA, splits=40)
    assert [(rung.id, rung.lower_estimate) for rung in result.rungs] == list(
        zip(RUNGS, [False, False, True, True], strict=False)
    )
    assert "only lower estimates" in result.statement and "A lower estimate" in result.to_latex()
    assert [bar.text[0] == "≥" for bar in bars_chart(result).intervals] == [False, False, True, True]
    assert result.vc_dim is None and "rough" in result.notes[0]


def test_a_count_too_low_for_eq_6_to_hold_blames_no_bound():
    """A nearest neighbour has no training errors, so on noise its gap is about a half on every split."""
    result = vcexplore.deviation(model=KNeighborsClassifier(1), data=(POINTS, np.arange(60) % 2), splits=20)
    assert result.failure_share > 0.5 and "too few error vectors to judge" in result.statement
    assert "×" not in result.statement


def test_a_textbook_bound_below_eq_8_is_left_out_of_the_sentence():
    points = RNG.normal(size=(2000, 1))
    noisy = points[:, 0] + RNG.normal(size=2000) > 0
    result = vcexplore.deviation(model="threshold", data=(points, noisy), train_size=1995, splits=100)
    assert result.gaps["textbook"] < result.gaps["capacity"] and result.statement.startswith("Eq. 8 is ")


def test_all_the_splits_of_a_small_pool_give_a_complete_count_at_any_delta():
    result = vcexplore.deviation(model="threshold", data=(LINE[0][:8], LINE[1][:8]), delta="1e-400")
    assert (result.splits, result.exhaustive, result.unseen_share) == (70, True, 0)
    assert "is complete" in result.statement and not result.notes


def most_shattered_by_trees(leaves, inputs, classes):
    """From the count of shapes, cuts and labels of the leaves."""
    shapes = math.comb(2 * leaves - 2, leaves - 1) // leaves
    return max(x for x in range(1, 500) if shapes * (inputs * x) ** (leaves - 1) * classes**leaves >= 2**x)


@pytest.mark.parametrize(
    ("model", "data", "vc_dim"),
    [
        ("interval", LINE, 2),
        ("least-squares", DATA, 3),
        (make_pipeline(StandardScaler(), PolynomialFeatures(2), LogisticRegression()), DATA, 6),
        (DecisionTreeClassifier(max_depth=2), DATA, most_shattered_by_trees(4, 2, 2)),
        (DecisionTreeClassifier(max_depth=3, max_leaf_nodes=5), THREE_CLASSES, most_shattered_by_trees(5, 2, 3)),
        (GridSearchCV(DecisionTreeClassifier(), {"max_depth": [1, 3]}, cv=2), DATA, most_shattered_by_trees(8, 2, 2)),
        (GridSearchCV(DecisionTreeClassifier(), {"max_depth": [1, None]}, cv=2), DATA, None),
        (DecisionTreeClassifier(), DATA, None),
        ("stump", THREE_CLASSES, most_shattered_by_trees(2, 2, 3)),
    ],
)
def test_h_is_proved_where_the_settings_fix_a_family(model, data, vc_dim):
    result = vcexplore.deviation(model=model, data=data, splits=2, delta=0.5)
    assert (result.vc_dim, result.vc_dim_source) == (vc_dim, vc_dim and "proved")
    assert list(result.gaps) == RUNGS[: 6 if vc_dim else 4] and not any("against" in note for note in result.notes)


def test_a_given_h_is_used_unless_the_count_refutes_it():
    given, refuted = (vcexplore.deviation(model="stump", data=DATA, splits=200, vc_dim=h) for h in (5, 0))
    assert (given.vc_dim, given.vc_dim_source, list(given.gaps)) == (5, "given", RUNGS)
    assert (refuted.vc_dim, list(refuted.gaps)) == (None, RUNGS[:4]) and "h is too small" in refuted.notes[0]


def test_a_learner_that_never_errs_is_described_and_drawn():
    labels = np.arange(80) % 2
    result = vcexplore.deviation(model="threshold", data=(labels[:, None], labels), splits=200)
    assert result.gaps["uniform"] == 0 and "too small here to tell" in result.statement and result.plot().axes


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"data": None}, "data is needed"),
        ({"model": "threshold"}, "gives 2 inputs, but threshold takes 1"),
        ({"train_size": 60}, "from 1 to 59"),
        ({"splits": 19}, "splits must be at least 20"),
        ({"splits": 50_001}, "from 1 to 50,000"),
        ({"delta": "1e-999999"}, "too small to measure"),
    ],
)
def test_bad_input_is_refused_before_any_training(arguments, message, monkeypatch):
    monkeypatch.setattr(query, "train_on_splits", None)
    with pytest.raises(vcexplore.InputError, match=message):
        vcexplore.deviation(**{"model": "stump", "data": DATA} | arguments)


def test_the_command_reads_a_file_and_writes_each_format(cli, file_with):
    path = file_with("a,b,label\n" + "".join(f"{a},{b},{int(y)}\n" for (a, b), y in zip(*DATA, strict=True)), "a.csv")
    command = f"deviation --model stump --data {path} --splits 200"
    expected = vcexplore.deviation(model="stump", data=DATA, splits=200)
    printed = json.loads(cli(command, "--json").out)
    assert {rung["id"]: rung["gap"] for rung in printed["rungs"]} == expected.gaps
    assert (printed["card"], printed["unseen_share"]) == (expected.card, expected.unseen_share)
    rows = csv.DictReader(io.StringIO(cli(command, "--csv").out))
    assert {row["id"]: float(row["gap"]) for row in rows} == expected.gaps
    assert "certifies nothing" in cli(command, "--latex").out


async def test_the_page_opens_on_its_example_and_changes_its_terms_without_training(example, monkeypatch):
    async with explorer(values={"model": "logistic", "data": "iris", "train_size": "5000"}) as ui:
        await ui.press("ctrl+n", "ctrl+n")
        assert ui.app.pane.result("deviation") == example
        assert all(bar.text in ui.screen for bar in bars_chart(example).intervals)
        assert "certifies nothing" in ui.screen and "from the union bound" in ui.screen
        expected = vcexplore.deviation(model="stump", data="breast_cancer", delta=0.01, side="upper", vc_dim=9)
        monkeypatch.setattr(query, "train_on_splits", None)
        await ui.fill(delta="0.01", side="upper", deviation_vc_dim="9")
        assert ui.app.pane.result("deviation") == expected
        await ui.press("ctrl+t")
        assert all(name in ui.screen for name in ("learner", "worst", "eq. 6", "eq. 8"))
        await ui.fill(delta="0.0001")
        assert "at least 10,000" in ui.problem("deviation_splits")


async def test_the_page_waits_to_be_told_before_it_runs_an_estimator():
    values = {"deviation_model": "sklearn.naive_bayes.GaussianNB", "deviation_data": "iris", "deviation_splits": "20"}
    async with explorer(pane="deviation", values=values) as ui:
        assert "Press Ctrl+R" in ui.headline and not ui.app.pane.answers
        await ui.press("ctrl+r")
        assert ui.app.pane.result("deviation").splits == 20 and "lower estimate" in ui.headline
