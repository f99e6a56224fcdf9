"""`certify` from counts, predictions and losses, against SciPy, scikit-learn and whole numbers."""

import csv
import io
import json
import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import confusion_matrix

import vcexplore
from tests import oracle
from vcexplore import certify, cite
from vcexplore.report.finding import report_of


@pytest.fixture
def animals():
    random = np.random.default_rng(3)
    names = ["bird", "cat", "dog"]
    labels = random.choice(names, 400, p=[0.1, 0.5, 0.4])
    models = {
        model: np.where(random.random(400) < noise, random.choice(names, 400), labels)
        for model, noise in (("svm", 0.3), ("forest", 0.1), ("linear", 0.5))
    }
    return pd.DataFrame({"label": labels, **models})


@pytest.mark.parametrize(("errors", "size", "tried"), [(0, 1, 1), (53, 1000, 1), (53, 1000, 200), (7, 10**8, 10**30)])
def test_counts_give_the_binomial_limit_at_the_shared_level(errors, size, tried):
    result = certify(errors=errors, holdout_size=size, tried=tried)
    assert 1 <= result.risk_limit / oracle.binomial_limit(errors, size, 0.05 / tried) < 1 + 1e-8
    assert result.uncorrected_limit == pytest.approx(oracle.binomial_limit(errors, size))
    assert (result.errors, result.holdout_size, result.future_errors, result.model) == (errors, size, None, None)


def test_the_next_cases_get_the_top_of_the_exact_interval():
    result = certify(errors=4, holdout_size=50, future_size=120, tried=7, delta=0.1)
    assert result.future_errors == oracle.interval(50, 120, 4, Fraction(1, 70), "upper")[1]
    assert result.uncorrected_future_errors == oracle.interval(50, 120, 4, Fraction(1, 10), "upper")[1]


def test_a_percentage_of_errors_is_rounded_up_and_said():
    result = certify(errors="5.25%", holdout_size="1k")
    assert result.errors == 53 and "rounded up" in result.notes[0]


def test_the_paragraph_has_the_claim_the_confidence_and_the_conditions(cli):
    # The limit is 8.2049%, which must not be shown as 8.2%.
    assert oracle.binomial_limit(53, 1000, 0.05 / 200) == pytest.approx(0.08205, abs=5e-5)
    assert "at most 8.21%" in cli("certify --errors 53 --holdout-size 1000 --tried 200").out.splitlines()[0]
    paragraph = certify(errors=53, holdout_size=1000, tried=200).to_dict()["statement"]
    for words in ("confidence 95%", "at most 8.21%", "53 errors on 1,000", "200 models", "at random", "retrained"):
        assert words in paragraph


@pytest.mark.parametrize(
    "question", [{"errors": 9, "holdout_size": 9}, {"errors": 0, "holdout_size": 9, "tried": "1e9999"}]
)
def test_a_limit_of_one_is_said_to_rule_nothing_out(question):
    result = certify(**question)
    assert result.risk_limit == 1 and "rules nothing out" in result.statement
    curve = report_of(result).charts(result)[1].series[0]
    assert np.isfinite(curve.x).all() and curve.y[-1] == 1


def test_the_best_of_the_columns_is_certified_for_the_whole_search(animals):
    result = certify(animals, future_size=300)
    errors = {model: int((animals[model] != animals.label).sum()) for model in ("forest", "svm", "linear")}
    assert [(model.name, model.errors) for model in result.models] == list(errors.items())
    for model in result.models:
        assert model.risk_limit == pytest.approx(oracle.binomial_limit(model.errors, 400, 0.05 / 3))
    assert (result.chosen, result.tried, result.risk_limit) == ("forest", 3, result.models[0].risk_limit)
    assert result.future_errors == oracle.interval(400, 300, errors["forest"], Fraction(1, 60), "upper")[1]
    assert certify(animals, prediction="svm", tried=50).risk_limit == pytest.approx(
        oracle.binomial_limit(errors["svm"], 400, 0.001)
    )


@pytest.mark.parametrize(("classes", "rows"), [(3, 300), (400, 40_000)])
def test_recall_and_precision_are_scipys_intervals_on_the_confusion_matrix(classes, rows):
    random = np.random.default_rng(classes)
    labels = random.integers(classes, size=rows)
    predicted = np.where(random.random(rows) < 0.3, random.integers(classes - 1, size=rows), labels % (classes - 1))
    result = certify(label=labels, prediction=predicted, tried=5)
    matrix = confusion_matrix(labels, predicted)
    hits = matrix.diagonal()
    assert [each.label for each in result.classes] == list(map(str, range(classes)))
    for name, sizes in (("recall", matrix.sum(axis=1)), ("precision", matrix.sum(axis=0))):
        low, high = np.array([getattr(each, name) for each in result.classes]).T
        true_low = np.where(hits > 0, stats.beta.ppf(0.005, hits, sizes - hits + 1), 0)
        true_high = np.where(hits < sizes, stats.beta.isf(0.005, hits + 1, sizes - hits), 1)
        assert ((true_low - 1e-9 < low) & (low <= true_low) & (true_high <= high) & (high < true_high + 1e-9)).all()
    assert result.classes[-1].observed_precision is None


def test_each_group_counts_once_with_its_mean():
    patients = np.repeat(np.arange(60), [4, 40] * 30)
    labels = np.arange(len(patients)) // 4 % 2
    result = certify(label=labels, prediction=labels ^ (np.arange(len(labels)) % 4 == 0), group=patients)
    assert (result.groups, result.holdout_size, result.errors, result.observed_risk) == (60, 1320, 330, 0.25)
    assert result.risk_limit == pytest.approx(oracle.gaffke_limit([0.25] * 60))
    assert "averaged over groups" in result.statement


def test_large_groups_weigh_no_more_than_small_ones():
    result = certify(label=[0, 1] * 50, prediction=[0, 1] * 49 + [1, 0], group=["a"] * 98 + ["b", "c"])
    assert result.observed_risk == pytest.approx(2 / 3)
    assert result.classes[0].observed_recall == 0.5


@pytest.mark.parametrize("case", oracle.cases("losses"), ids=lambda case: case["bound"])
def test_loss_limits_come_in_the_units_of_the_loss(case):
    scaled = (0.6180339887498949 * np.arange(1, int(case["size"]) + 1) % 1) ** int(case["power"])
    result = certify(loss=20 * scaled - 5, loss_range="-5,15", delta=case["delta"], loss_bound=case["bound"])
    assert result.risk_limit == pytest.approx(20 * float(case["expected_limit"]) - 5, abs=1e-7)
    assert [bound.id for bound in result.bounds].index(case["bound"]) == 0 and len(result.bounds) == 5


def test_gaffkes_limit_certifies_a_loss_and_is_cited_with_its_caveat():
    result = certify(loss=[0.5] * 40, loss_range=(0, 2), tried=4)
    assert result.risk_limit == pytest.approx(2 * oracle.gaffke_limit([0.25] * 40, 0.0125))
    assert result.bound == "gaffke" and "the proof is a preprint" in result.statement
    assert "note = {The proof is a preprint" in cite("gaffke").bibtex and "preprint" in cite("gaffke").notes[0]


def test_the_other_loss_bounds_pay_for_the_models_that_were_tried():
    limits = {bound.id: bound.limit for bound in certify(loss=[0.25] * 40, loss_range=(0, 1), tried=4).bounds}
    assert limits["hoeffding"] == pytest.approx(0.25 + np.sqrt(np.log(4 / 0.05) / 80))


def test_no_order_and_no_seed_moves_a_limit_on_losses():
    losses = np.random.default_rng(0).random(1000)
    orders = (losses, np.sort(losses), np.sort(losses)[::-1])
    assert len({certify(loss=each, loss_range=(0, 1), seed=seed).risk_limit for seed, each in enumerate(orders)}) == 1


def test_one_loss_is_too_few_for_a_variance():
    result = certify(loss=[0.2], loss_range=(0, 1))
    assert [bound.id for bound in result.bounds if bound.limit is None] == ["empirical-bernstein"]
    assert result.risk_limit == pytest.approx(1 - 0.05 * 0.8)  # Markov's inequality


@pytest.mark.parametrize(
    ("content", "flags", "words"),
    [
        ("label,a,b\n0,0,1\n1,0,1\n", "--tried 1", "--tried must be at least the 2 models"),
        ("label,a,g\n0,0,x\n1,1,y\n", "--group g --future-size 9", "needs independent rows"),
        ("label,a\n0,0\n", "--errors 3", "--errors cannot be used with FILE"),
        ("cost\n0.5\n1.01\n", "--loss cost --loss-range 0,1", "line 3, column 1 (cost): the loss 1.01 lies outside"),
        ("cost\n-0.5\n1\n", "--loss cost --loss-range 0,1", "line 2, column 1 (cost): the loss -0.5 lies outside"),
        ("cost,b\n0.5,1\n,1\n", "--loss cost --loss-range 0,1", "line 3, column 1 (cost): the loss is missing"),
        ("cost\n0.5\n1\n", "--loss cost", "never taken from the data"),
        ("cost\n0.5\n1\n", "--loss-range 0,1", "--loss is needed"),
        ("cost\n0.5\n1\n", "--loss cost --loss-range 1,0", "the lower first"),
        ("cost\n0.5\n1\n", "--loss cost --loss-range 0,inf", "--loss-range must be two numbers"),
        ("cost\n0.5\n1\n", "--loss cost --loss-range 0,1 --future-size 5", "no meaning for a loss"),
        (None, "", "give --errors and --holdout-size"),
        (None, "--errors 0 --holdout-size 0", "an empty held-out set"),
        (None, "--errors 11 --holdout-size 10", "--errors must be a whole number from 0 to 10"),
        (None, "--holdout-size 10", "--errors is needed"),
        (None, "--errors 1 --holdout-size 10 --tried 0", "--tried must be"),
        (None, "--errors 1 --holdout-size 10 --future-size 999999999", "must add up to at most"),
        (None, "--label y --prediction p", "FILE is needed"),
    ],
)
def test_bad_input_names_its_cause(content, flags, words, cli, file_with):
    outcome = cli("certify", *([] if content is None else [file_with(content)]), flags)
    assert (outcome.code, outcome.out) == (2, "")
    assert words in outcome.err


@pytest.mark.parametrize(
    ("line", "keys"),
    [
        (
            "certify --errors 5 --holdout-size 90 --future-size 1",
            "risk_limit future_errors errors holdout_size holds_for",
        ),
        ("certify FILE --prediction svm,forest --future-size 90", "risk_limit future_errors chosen models classes"),
        ("certify FILE --prediction svm,forest --group ward", "risk_limit groups classes"),
        ("certify FILE --loss cost --loss-range 0,9 --group ward --tried 3", "risk_limit bounds"),
        ("versus FILE --prediction svm,forest,linear", "pairs models"),
        ("versus FILE --prediction svm,forest --group ward", "pairs groups"),
        ("samples --margin 5% --train-error-rate 0.1 --power 0.8 --bounds clopper-pearson", "holdout_size power"),
    ],
)
def test_every_output(line, keys, animals, cli, tmp_path):
    path = tmp_path / "held out.csv"
    animals.assign(ward=np.arange(400) // 5, cost=np.arange(400) % 7).to_csv(path, index=False)
    words = [path if word == "FILE" else word for word in line.split()]
    printed = json.loads(cli(*words, "--json").out, parse_constant=pytest.fail)
    assert printed.keys() >= set(keys.split())
    header, *rows = csv.reader(io.StringIO(cli(*words, "--csv").out))
    assert rows and all(len(row) == len(header) for row in rows)
    assert cli(*words, "--plot", tmp_path / "figure.svg").out == cli(*words).out != ""
    assert "<svg" in (tmp_path / "figure.svg").read_text(encoding="utf-8")


def test_results_can_be_pickled(animals):
    for result in (certify(animals), certify(loss=[0, 1], loss_range=(0, 1)), vcexplore.versus(animals)):
        assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()


def test_the_labels_needed_for_the_published_plan(cli):
    plan = vcexplore.samples(margin=0.01, train_error_rate=0.05, power=0.8, bounds="clopper-pearson")
    assert plan.holdout_size == 3419
    assert "1,580 cases" in plan.statement and "only 53% of the time" in plan.statement
    assert "only if the observed error comes out as assumed" in cli("samples --margin 0.1 --bounds clopper-pearson").out


@pytest.mark.parametrize("command", ["compare", "interval"])
def test_a_question_without_a_capacity_points_to_certify(command, cli):
    assert "vcexplore certify" in cli(command, "-l 1000 -k 5").out
    assert "certify" not in cli(command, "-l 1000 -k 5 --vc-dim 3").out
