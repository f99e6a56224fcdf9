"""`curve`, from a file and from a model."""

import json
import math

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

import vcexplore
from tests import oracle
from vcexplore import InputError
from vcexplore.report.finding import report_of

CURVES = oracle.DATA / "curves"
CLEAN = "size,train_error,test_error\n125,0.04,0.21\n250,0.04,0.16\n500,0.04,0.125\n1000,0.04,0.10\n"


def clouds(rows=400, inputs=4):
    labels = np.arange(rows) % 2
    return np.random.default_rng(0).normal(size=(rows, inputs)) + labels[:, None], labels


def test_the_json_of_the_worked_example(cli, file_with):
    answer = json.loads(cli("curve --cases 1000 --json", file_with(CLEAN)).out)
    assert answer["measured"][0] == {"size": 125, "train_error": 0.04, "test_error": 0.21}
    assert [ahead["size"] for ahead in answer["forecasts"]] == [2000, 4000, 8000]
    ahead = answer["forecasts"][1]
    assert [ahead["error"], *ahead["range"]] == pytest.approx([0.069987, 0.048574, 0.091399], abs=1e-6)
    assert answer["heuristic"] and not answer["rising"]


def test_the_words_lead_with_the_gain(cli, file_with):
    outcome = cli("curve", file_with(CLEAN))
    assert outcome.out.startswith("Four times the rows: about 3 points lower (a heuristic)")
    assert "--cases" in outcome.err


@pytest.mark.parametrize(
    "content",
    [
        "My network\n\nSize;Train error;Test error\n1000;4%;10%\n\n500;4%;12,5%\n250;4%;16%\n125;4%;21%\n",
        "n_train,train_acc,val_acc\n125,.96,.79\n250,.96,.84\n500,.96,.875\n1000,.96,.9\n",
        "size,seed,train_error,test_error\n125,0,,.21\n250,0,,.16\n500,0,,.125\n1000,0,.03,.09\n1000,1,.05,.11\n",
    ],
    ids=["untidy", "accuracies", "repeats and gaps"],
)
def test_other_spellings_give_the_same_forecast(content, file_with):
    (ahead,) = vcexplore.curve(file_with(content), cases=1000, times=[4]).forecasts
    assert ahead.error == pytest.approx(0.069987, abs=1e-6)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("size,train_error,test_error\n100,0,.2\n1000,0,.1\n", "too few sizes .100, 1,000"),
        ("size,train_error,test_error\n500,0,.2\n700,0,.15\n1000,0,.1\n", "at most 125"),
        (CLEAN.replace("0.21", "21"), "line 2.*a rate from 0 to 1"),
        (CLEAN.replace("1000,0.04", "1000,"), "line 5"),
        ("size,train_error,loss\n1,0,1\n", "no column is named test_error"),
        ("model,size,train_error,test_error\na,10,0,.2\na,40,0,.1\nb,80,0,.1\n", "one curve"),
    ],
)
def test_a_file_that_is_no_curve_is_refused(content, message, file_with):
    with pytest.raises(InputError, match=message):
        vcexplore.curve(file_with(content))


def test_a_rising_curve_gets_a_warning_and_no_gain(cli, file_with):
    path = file_with("size,train_error,test_error\n125,0,.1\n250,0,.1\n500,0,.12\n1000,0,.15\n")
    first, rest = cli("curve", path).out.split("\n", 1)
    assert "about the same" in first and "rises" in first and "trust it less" in " ".join(rest.split())
    result = vcexplore.curve(path)
    assert {ahead.range for ahead in result.forecasts} == {None} and "80% of the time" not in result.statement
    assert result.to_frame()["low"].isna().all() and "No range" in result.to_latex()
    assert not any("range" in series.label for series in report_of(result).charts(result)[0].series)


def errors_in(name, **arguments):
    return {point.size: round(point.test_error, 9) for point in vcexplore.curve(CURVES / name, **arguments).measured}


FOREST = {100: 0.3, 200: 0.22, 400: 0.16, 800: 0.12, 1600: 0.09}


@pytest.mark.parametrize(
    ("name", "advice"), [("curve-two-algorithms.csv", "algorithm=stump"), ("curve-epochs.csv", "epoch=2")]
)
def test_several_curves_are_never_averaged(name, advice, cli):
    refused = cli("curve", CURVES / name)
    assert refused.code == 2 and f"--where {advice}" in refused.err
    assert f"where {advice}" in " ".join(cli("curve --where", advice, CURVES / name).out.split())


def test_where_chooses_one_curve():
    assert errors_in("curve-two-algorithms.csv", where={"algorithm": "forest"}) == FOREST
    assert errors_in("curve-epochs.csv", where="Epoch=2.0") == FOREST
    assert errors_in("curve-two-algorithms.csv", columns="repeat=algorithm")[100] == 0.36


@pytest.mark.parametrize("setting", ["depth", "kernel"])
def test_a_setting_is_found_even_where_each_row_has_its_own_seed(setting):
    grid = [(size, value) for size in (10, 40, 80) for value in (1, 2)]
    rows = [(size, value, seed, 0, 0.1) for seed, (size, value) in enumerate(grid)]
    with pytest.raises(InputError, match=f"where {setting}=2"):
        vcexplore.curve([("size", setting, "seed", "train_error", "test_error"), *rows])


def test_where_ignores_letter_case_and_names_what_it_leaves_out(file_with):
    content = (CURVES / "curve-two-algorithms.csv").read_text().replace("forest", "Forest", 1)
    result = vcexplore.curve(file_with(content), where="algorithm=forest")
    assert len(result.measured) == 5 and "stump" in result.notes[0]


def test_training_and_test_rows_are_no_repeats():
    rows = [(size, split, 0.9) for size in (10, 40, 80) for split in ("train", "test")]
    with pytest.raises(InputError, match="where split=test"):
        vcexplore.curve([("size", "split", "score"), *rows], columns="test_accuracy=score")


def test_what_was_measured_beside_the_folds_is_no_setting():
    rows = [(size, fold, size / 7 + fold, 0, 0.1 + fold / 10) for size in (10, 40, 80) for fold in (0, 1)]
    result = vcexplore.curve([("size", "fold", "fit_time", "train_error", "test_error"), *rows])
    assert [point.test_error for point in result.measured] == pytest.approx([0.15] * 3)


def test_scores_are_read_once_they_are_named(cli):
    refused = cli("curve", CURVES / "curve-score-names.csv")
    assert refused.code == 2 and "--columns" in refused.err
    named = "train_accuracy=train_scores_mean,test_accuracy=test_scores_mean"
    assert errors_in("curve-score-names.csv", columns=named) == FOREST


def test_a_failed_fit_is_skipped_with_a_note():
    assert errors_in("curve-failed-fit.csv") == FOREST
    assert any("skipped" in note and "50" in note for note in vcexplore.curve(CURVES / "curve-failed-fit.csv").notes)


def test_without_training_errors_the_forecast_falls_towards_zero(cli, file_with):
    path = file_with("model,per_class,accuracy\n" + "".join(f"a,{4**k},{1 - 0.4 / 2**k}\n" for k in range(4)))
    result = vcexplore.curve(path, columns={"size": "per_class", "test_accuracy": "accuracy"}, times=[4])
    assert result.forecasts[0].error == pytest.approx(0.025, rel=0.05) and "no training errors" in result.notes[0]
    assert result.to_latex() and len(report_of(result).charts(result)[0].series) == 3
    assert "needs training errors" in cli("curve --columns size=per_class,test_accuracy=accuracy --vc-dim 3", path).err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"columns": "loss=size"}, "no role"),
        ({"columns": "size=rows"}, "must name one column"),
        ({"columns": "size"}, "must be ROLE=NAME"),
        ({"columns": "test_error=size,train_error=size"}, "twice"),
        ({"where": "size=7"}, "leaves no row"),
    ],
)
def test_bad_columns_and_rows(arguments, message, file_with):
    with pytest.raises(InputError, match=message):
        vcexplore.curve(file_with(CLEAN), **arguments)


def test_the_bounds_over_the_gap_follow_delta(file_with):
    classical, _ = vcexplore.curve(file_with(CLEAN), vc_dim=5, delta=0.001).gap_limits
    growth = sum(math.comb(2000, chosen) for chosen in range(6))
    assert classical.margins[-1] == pytest.approx(math.sqrt(8 / 1000 * math.log(4 * growth / 0.001)))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "give model and data"),
        ({"model": "logistic"}, "data is needed"),
        ({"model": "logistic", "data": clouds(), "cases": 5}, "cases cannot be used"),
        ({"model": "logistic", "data": clouds(40)}, "too few rows"),
        ({"model": "logistic", "data": clouds(), "sizes": [10, 100, 400]}, "sizes.*320"),
        ({"model": "logistic", "data": clouds(), "estimated": True}, "estimated needs"),
    ],
)
def test_bad_questions(arguments, message):
    with pytest.raises(InputError, match=message):
        vcexplore.curve(**arguments)


def test_the_textbook_bound_is_drawn_at_a_given_h(file_with):
    result = vcexplore.curve(file_with(CLEAN), vc_dim=5)
    classical, transductive = result.gap_limits
    growth = sum(math.comb(2000, chosen) for chosen in range(6))
    assert classical.margins[-1] == pytest.approx(math.sqrt(8 / 1000 * math.log(4 * growth / 0.05)))
    assert 0.06 < transductive.margins[-1] < classical.margins[-1] and classical.vc_dim_is == "given"
    labels = [series.label for series in report_of(result).charts(result)[1].series]
    assert labels == ["classical, given h = 5", "transductive, given h = 5", "measured gap"]


@pytest.mark.parametrize("flags", ["--vc-dim 5 --estimated", "--vc-dim 5.5"])
def test_bounds_at_a_measured_h_are_called_a_conjecture(flags, cli, file_with):
    assert "conjecture" in cli("curve", file_with(CLEAN), flags).out


def test_a_linear_model_has_a_proved_and_a_measured_h():
    result = vcexplore.curve(model="least-squares", data=clouds(2000, 9), measure_h=True, repeats=1, jobs=1)
    found = {limits.vc_dim_is: limits.vc_dim for limits in result.gap_limits}
    assert found == {"proved": 10, "measured": pytest.approx(10, rel=0.2)}


def test_sizes_at_which_the_learner_fails_are_left_out():
    result = vcexplore.curve(model=KNeighborsClassifier(15), data=clouds(), repeats=1, jobs=1)
    assert result.measured[0].size == 20 and not result.gap_limits
    assert any("fails on 10 rows" in note for note in result.notes)


def test_rows_that_seem_to_belong_together_get_a_note():
    inputs, labels = clouds()
    frame = pd.DataFrame(inputs, columns=list("abcd")).assign(patient_id=np.arange(400) // 4, label=labels)
    asked = {"model": GaussianNB(), "data": frame, "label": "label", "repeats": 1, "jobs": 1}
    assert any("--group" in note for note in vcexplore.curve(**asked).notes)
    grouped = vcexplore.curve(**asked, group="patient_id")
    assert grouped.cases == 100 and not any("--group" in note for note in grouped.notes)
