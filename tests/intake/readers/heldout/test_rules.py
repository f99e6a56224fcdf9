"""Roles are named or certain, every row is one case, and whatever was tried or left out is counted or named."""

import json
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from vcexplore import InputError, certify, versus

FAULTS = Path(__file__).parents[3] / "data" / "faults"
RANDOM = np.random.default_rng(0)
LABELS = RANDOM.integers(2, size=200)
ROWS = np.arange(200)
#: Wrong in 40 rows, and in 4.
BAD, GOOD = LABELS ^ (ROWS % 5 == 0), LABELS ^ (ROWS % 50 == 0)


@pytest.fixture
def run(cli, monkeypatch):
    monkeypatch.chdir(FAULTS)
    return lambda line: cli("certify", line, "--json")


@pytest.mark.parametrize(
    ("line", "errors", "size"),
    [
        ("input-as-model.csv", 41, 200),
        ("probabilities-text-id.csv --label-file solution-code.csv", 3, 60),
        ("margins-bare.csv --matrix rows", 23, 200),
        ("margins-german.csv --matrix rows", 23, 200),
        ("margins-support.csv", 150, 1000),
        ("matrix-blank-zeros.csv --matrix rows", 5, 120),
        ("matrix-h2o.csv --matrix rows", 23, 200),
        ("pivot-row-labels.csv --matrix columns", 41, 200),
        ("padding.csv --ignore-label=-1", 67, 200),
        ("padding.csv --ignore-label none", 67, 2000),
        ("scores-C-I.jsonl --correct scores.match.value", 3, 20),
        ("resampled.parquet --group index", 202, 2000),
        ("look-alike.csv --min-recall ok=90%", 32, 2130),
        ("loss-percent.csv --loss loss --loss-range 0%,100%", None, 100),
    ],
)
def test_known_files_are_read(line, errors, size, run):
    result = json.loads(run(line).out)
    assert (result["errors"], result["holdout_size"], result["tried"], result["guaranteed"]) == (errors, size, 1, True)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("label-copy.csv", "a copy of the labels in is_fraud"),
        ("pivot-row-labels.csv", "--matrix rows or --matrix columns"),
        ("submission-upper.csv --label-file solution.csv", "sort both files"),
        ("submission-code.csv --label-file solution-code.csv", "sort both files"),
        ("loss-total.csv --loss loss --loss-range 0,10", "line 32, column 2 (loss): 5.9 is a summary"),
        ("loss-summary.csv --loss loss --loss-range 0,10", "line 22"),
        ("loss-percent.csv --loss loss --loss-range 0,100 --max-error 10", "as in 0%,100%"),
        ("margins-errors.csv", "add up the errors"),
        ("margins-long.csv", "'Sum' add up the other rows"),
    ],
)
def test_known_files_are_refused(line, words, run):
    outcome = run(line)
    assert outcome.code == 2 and words in outcome.err


@pytest.mark.parametrize(
    ("line", "chosen", "errors"),
    [
        ("answer-key.jsonl", "acc", 30),
        ("feature-wins.csv", "xgboost", 125),
        ("label-is-prediction.csv --min-recall 1=90%", "Label", 41),
    ],
)
def test_a_refusal_prints_the_command_to_run(line, chosen, errors, run, cli):
    refusal = run(line)
    program, *words = shlex.split(refusal.err.splitlines()[1])
    result = json.loads(cli(" ".join(words)).out)
    assert (refusal.code, program, result["chosen"], result["errors"]) == (2, "vcexplore", chosen, errors)
    assert [each["observed"] for each in result["requirements"]] in ([], [pytest.approx(0.6, abs=0.01)])


@pytest.mark.parametrize(
    ("line", "flag"),
    [
        ("padding.csv", "--ignore-label=-1"),
        ("dash-label.csv", "--ignore-label=-"),
        ("tokens.csv", "--group"),
        ("tokens.csv --ignore-label=-100", "--group"),
        ("padding.csv --ignore-label 3", "--ignore-label=-1"),
        ("weights.csv", "--drop sample_weight"),
        ("odd-count.csv", "--count count"),
        ("look-alike.csv --min-recall fraud=90%", "--ignore-label none"),
        ("resampled.parquet", "--group 1"),
    ],
)
def test_known_files_get_no_guarantee(line, flag, run):
    (doubt,) = json.loads(run(line).out)["doubts"]
    assert flag in doubt["remedy"]


@pytest.mark.parametrize(
    ("line", "subset"),
    [
        ("where.csv", None),
        ("where.csv --where site=A", "the cases where site is A"),
        ("ignored-class.csv --ignore-label other", "the cases whose label is not other"),
        ("where.csv --where site=A --ignore-label 0", "the cases where site is A and whose label is not 0"),
    ],
)
def test_a_subset_is_named(line, subset, run):
    assert json.loads(run(line).out)["subset"] == subset


def test_the_other_models_count_as_tried():
    path = FAULTS / "twenty.csv"
    named = certify(path, prediction="m7")
    assert named.tried == 20 and named.risk_limit == pytest.approx(stats.beta.isf(0.05 / 20, 42, 459))
    assert certify(path, prediction="m7", tried=1).tried == 1
    assert versus(path, prediction="m7,m8").tried == 20
    assert versus(path, prediction="m7", baseline="m0").tried == 19
    losses = pd.read_csv(FAULTS / "twenty-losses.csv").assign(age=0.5)
    assert certify(losses, loss="loss_m7", loss_range=(0, 1)).tried == 20
    assert certify({f"m{number}": 1 - losses[f"loss_m{number}"] for number in range(20)}, correct="m7").tried == 20


def test_the_other_scores_count_as_tried_and_one_model_s_probabilities_once():
    scores = {name: LABELS + RANDOM.normal(size=200) for name in ("forest", "svm", "boost")}
    assert certify({"label": LABELS, **scores}, score="svm", min_recall="1=80%").tried == 3
    share = RANDOM.random(200)
    assert certify({"label": LABELS, "p_0": 1 - share, "p_1": share}, score="p_1", min_recall="1=80%").tried == 1


@pytest.mark.parametrize("name", ["epoch", "learning_rate"])
def test_the_runs_that_where_chooses_from_count_as_tried(name):
    frame = pd.concat(
        [pd.DataFrame({name: run, "label": LABELS, "pred": BAD}) for run in range(5, 9)], ignore_index=True
    )
    assert certify(frame, where={name: 7}).tried == 4
    assert not certify(frame).guaranteed and not certify(frame.drop(columns=name)).guaranteed


@pytest.mark.parametrize(
    "columns",
    [
        {"smoker": GOOD, "score": RANDOM.random(200)},
        {"smoker": GOOD, "p_0": 1.0 - BAD * 0.9, "p_1": BAD * 0.9},
        {"predator": GOOD, "age": ROWS % 37 + 20, "forest": BAD},
        {"label_0": 1 - LABELS, "label_1": LABELS},
        {"gold_label": GOOD},
        {"model_version": GOOD, "boost": RANDOM.random(200)},
        {"smoker": GOOD, "loss": RANDOM.random(200)},
        {"smoker": GOOD, "correct": LABELS == BAD},
        {"pred": GOOD, "is_error": (LABELS != BAD) * 1},
        {"sex_0": 1 - GOOD, "sex_1": GOOD, "boost": RANDOM.random(200)},
        {"gt": BAD, "prediction": GOOD},
    ],
)
def test_a_column_that_is_not_certain_is_never_certified(columns):
    with pytest.raises(InputError, match=r"prediction|label must say which"):
        certify({"label": LABELS, **columns})


def test_a_column_of_results_is_no_model():
    assert certify({"label": LABELS, "forest": BAD, "pred_is_correct": (LABELS == BAD) * 1}).chosen == "forest"


@pytest.mark.parametrize(
    ("name", "arguments"), [("has_error", {"correct": "has_error"}), ("acc", {"loss": "acc", "loss_range": (0, 1)})]
)
def test_results_the_wrong_way_round_are_refused(name, arguments):
    with pytest.raises(InputError, match="is named for"):
        certify({name: BAD}, **arguments)


def test_an_index_that_repeats():
    frame = pd.DataFrame({"label": LABELS, "pred": BAD})
    resampled = frame.sample(500, replace=True, random_state=0)
    assert certify(frame.sample(frac=1, random_state=0)).guaranteed
    assert not certify(resampled).guaranteed and certify(resampled, drop="index").guaranteed
    assert not certify(label=resampled.label, prediction=resampled.pred.to_numpy()).guaranteed
    assert not certify(loss=resampled.pred, loss_range=(0, 1)).guaranteed
    assert certify(resampled, label=1, prediction=-1, group="index").chosen == "pred"
    assert certify(frame.set_index(pd.Index(ROWS // 4, name="ward")), group="ward").groups == 50


def test_twins_in_another_letter_case():
    groups = [f"{'Pp'[row % 2]}{row // 4}" for row in ROWS]
    assert "only in letter case" in certify(label=LABELS, prediction=BAD, group=groups).doubts[0].shows
    labels = ["fraud"] * 100 + ["ok"] * 100
    shouted = certify(label=labels, prediction=["fraud"] * 100 + ["FRAUD"] * 99 + ["ok"], min_precision="fraud=90%")
    assert "also spelled 'FRAUD'" in shouted.doubts[0].shows


@pytest.mark.parametrize("names", [("key", "ref"), ("Bild", "name")])
def test_two_files_in_two_orders_whatever_their_identifiers_are_called(names, file_with):
    ids = [f"k{row}" for row in ROWS]
    labels = file_with(pd.DataFrame({names[1]: ids, "label": LABELS}).to_csv(), "labels.csv")
    frame = pd.DataFrame({names[0]: ids, "pred": BAD})
    assert certify(file_with(frame.to_csv()), label_file=labels).errors == 40
    with pytest.raises(InputError, match="sort both files"):
        certify(file_with(frame[::-1].reset_index(drop=True).to_csv()), label_file=labels)


@pytest.mark.parametrize(
    ("content", "errors", "size"),
    [
        ("actual,Cat,DOG\ncat,50,3\ndog,4,60\n", 7, 117),
        ("actual,Summe,cat,dog\nSumme,117,54,63\ncat,53,50,3\ndog,64,4,60\n", 7, 117),
        ("actual,cat,dog,abstain\ncat,50,1,1\ndog,1,60,1\n", 4, 114),
        ("actual,cat,dog,recall\ncat,50,3,0.94\ndog,4,60,0.94\n", 7, 117),
    ],
)
def test_the_two_axes_of_a_matrix(content, errors, size, file_with):
    result = certify(file_with(content))
    assert (result.errors, result.holdout_size, result.guaranteed) == (errors, size, True)


@pytest.mark.parametrize(
    "content",
    [
        "actual,cat,dog,abstain\ncat,50,0,50\ndog,0,60,60\n",
        "actual,cat,dog\ncat,50,\ndog,4,60\n",
        "actual,cat,dog,Total\ncat,50,3,54\ndog,4,60,64\n",
        "actual,cat,dog,All\ncat,50,3,53\ndog,4,60,64\nAll,54,63,117\nTotal,108,126,234\n",
        "class,cat,dog\ncat,50,3\ndog,4,60\n",
    ],
)
def test_a_matrix_with_two_readings_is_refused(content, file_with):
    with pytest.raises(InputError, match=r"totals|0 if there are none|two ways"):
        certify(file_with(content))


def test_a_matrix_that_adds_up_like_percentages(file_with):
    path = file_with("actual,cat,dog\ncat,97,3\ndog,4,96\n")
    assert not certify(path).guaranteed and certify(path, matrix="rows").guaranteed


@pytest.mark.parametrize("summary", [np.sum, np.mean])
def test_a_summary_of_losses_needs_no_name(summary):
    losses = RANDOM.random(30) / 4
    with pytest.raises(InputError, match="row 31"):
        certify(loss=[*losses, summary(losses)], loss_range=(0, 10))


def test_ordinary_losses_are_no_summaries():
    for size in range(3, 60):
        for digits in (0, 1, 2):
            frame = {"case": [f"c{row}" for row in range(size)], "loss": RANDOM.random(size).round(digits)}
            assert certify(frame, loss="loss", loss_range=(0, 1)).holdout_size == size


def test_many_models_take_their_first_rows_once(monkeypatch):
    from vcexplore.intake.table.table import Table

    calls, take = [], Table.take
    monkeypatch.setattr(Table, "take", lambda table, rows: calls.append(1) or take(table, rows))
    models = {f"m{number}": LABELS ^ (number == ROWS) for number in range(100)}
    assert certify({"label": LABELS, **models}).tried == 100 and len(calls) < 10


@pytest.mark.parametrize("copy", [np.tile, np.repeat])
def test_copies_of_the_cases_show_in_the_labels(copy):
    frame = {"label": copy(LABELS, 3), "pred": np.tile(BAD, 3)}
    assert "3 copies of the same 200" in certify(frame).doubts[0].shows
    assert certify(frame | {"case": copy(ROWS, 3)}, group="case").guaranteed
    assert not certify(frame | {"batch": np.arange(600) // 7}, group="batch").guaranteed


def test_labels_in_a_regular_order_are_no_copies():
    for labels in (np.arange(600) % 3, np.arange(6000) % 300, np.arange(6000) // 50, np.arange(600) // 5 % 2):
        assert certify(label=labels, prediction=np.roll(labels, 1)).guaranteed


@pytest.mark.parametrize("values", [[f"review {row}" for row in ROWS], RANDOM.random(200)])
def test_resampled_rows_show_in_a_column_of_any_name(values):
    frame = pd.DataFrame({"x": values, "label": LABELS, "pred": BAD})
    resampled = frame.sample(900, replace=True, random_state=0, ignore_index=True)
    assert "(x) repeats" in certify(resampled).doubts[0].shows
    assert certify(frame).guaranteed and certify(resampled, group="x").guaranteed


def test_rounded_scores_and_losses_are_no_copies():
    share = RANDOM.random(2000).round(2)
    labels = (RANDOM.random(2000) < share) * 1
    frame = pd.DataFrame({"label": labels, "pred": (share > 0.5) * 1, "p": share, "miss": abs(labels - share).round(2)})
    assert certify(frame).guaranteed
    assert certify(frame[["miss"]].assign(ok=frame.miss < 0.5), correct="ok").guaranteed


def test_a_grand_total_in_any_language(file_with):
    path = file_with("label,pred,n\na,a,50\na,b,4\nb,b,60\nb,a,3\nAlle,Alle,117\n")
    assert "--ignore-label=Alle" in certify(path).doubts[0].remedy
    assert certify(path, ignore_label="Alle").holdout_size == 117 and certify(path, ignore_label="none").guaranteed


def test_the_levels_of_an_index_are_columns():
    frame = pd.DataFrame({"label": LABELS, "pred": BAD})
    assert certify(frame.value_counts().to_frame()).errors == 40
    scans = frame.set_index(pd.MultiIndex.from_arrays([ROWS // 10, ROWS % 10], names=["head", "slice"]))
    assert not certify(scans).guaranteed and certify(scans, group="head").guaranteed


def test_a_column_that_marks_training_rows():
    assert "training set" in certify({"label": LABELS, "pred": BAD, "train": ROWS < 150}).doubts[0].shows


@pytest.mark.parametrize(("name", "value"), [("Total", 0.3), ("Gesamt", 7.5), ("Mittel", 0.25)])
def test_a_summary_of_losses_is_named_in_any_column(name, value):
    frame = {"loss": [*(ROWS[:30] % 6 / 10), value], "case": [*(f"c{row}" for row in range(30)), name]}
    with pytest.raises(InputError, match="row 31"):
        certify(frame, loss="loss", loss_range=(0, 10))


@pytest.mark.parametrize("marks", [[99], ["−1"], [-1, "unsure"]])
def test_labels_unlike_the_others(marks):
    values = [0, 1, 2, *marks] * 10
    assert not certify(label=values, prediction=values).guaranteed
    assert certify(label=[-2, -1, 0, 1, 2], prediction=[-2, -1, 0, 1, 1]).guaranteed
