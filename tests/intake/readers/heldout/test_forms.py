"""Predictions as tools save them. Every form here holds the same 120 cases, with 18 errors."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import confusion_matrix

from vcexplore import InputError, certify, versus

DATA = Path(__file__).parents[3] / "data" / "predictions"
SCORED = pd.read_csv(DATA / "scored.csv")
NAMES = ["cat", "dog", "fox"]
LABELS, PREDICTED = (SCORED[column].map(NAMES.index).to_numpy() for column in SCORED)
MATRIX = confusion_matrix(LABELS, PREDICTED)
SHARES = 0.6 * np.eye(3)[PREDICTED] + 0.4 * np.random.default_rng(0).dirichlet(np.ones(3), 120)
ROWS = np.arange(120)


def assert_scored(result):
    assert (result.errors, result.holdout_size, result.tried, result.guaranteed) == (18, 120, 1, True)
    assert [(each.cases, each.predicted) for each in result.classes] == list(
        zip(MATRIX.sum(axis=1), MATRIX.sum(axis=0), strict=True)
    )


@pytest.mark.parametrize(
    "line",
    [
        "obs-pred.csv",
        "obs-pred.csv --drop pred",
        "obs-pred.csv --prediction cat,dog,fox",
        "predicted.txt --label-file labels.txt",
        "probabilities.npy --label-file labels.txt",
        "scored.jsonl",
        "correct.csv --correct correct",
        "counted.csv",
        "counted.csv --prediction model",
        "counted.csv --count n",
        "matrix.csv",
        "matrix.csv --matrix columns",
        "matrix-numbers.csv",
        "matrix-numbers.csv --label label",
    ],
)
def test_known_forms(line, cli, monkeypatch):
    monkeypatch.chdir(DATA)
    result = json.loads(cli("certify", line, "--json").out)
    assert (result["errors"], result["holdout_size"], result["tried"], result["guaranteed"]) == (18, 120, 1, True)
    assert result["risk_limit"] == pytest.approx(stats.beta.ppf(0.95, 19, 102))


def by_class(pattern, values=SHARES, names=NAMES):
    return {pattern.format(name): values[:, at] for at, name in enumerate(names)}


WEKA = np.array(["1:cat", "2:dog", "3:fox"])
TABLES = {
    "caret": {
        "": ROWS + 1,
        "pred": SCORED.model,
        "obs": SCORED.label,
        **by_class("{}"),
        "rowIndex": 3 * ROWS,
        "mtry": 2,
    },
    "tidymodels": {
        "id": "train/test split",
        **by_class(".pred_{}", names="012"),
        ".row": 2 * ROWS,
        ".pred_class": PREDICTED,
        "truth": LABELS,
        ".config": "Preprocessor1_Model1",
    },
    "weka": {
        "inst#": ROWS + 1,
        "actual": WEKA[LABELS],
        "predicted": WEKA[PREDICTED],
        "error": np.where(LABELS == PREDICTED, "", "+"),
        "prediction": SHARES.max(axis=1),
    },
    "sas": {"Obs": ROWS + 1, "label": LABELS, "model": PREDICTED},
    "notebook": {"y_true": LABELS, "y_pred": PREDICTED, "correct": (LABELS == PREDICTED) * 1, "length": ROWS * 7 % 50},
    "names and numbers": {
        "true_label": SCORED.label,
        "label_id": LABELS,
        "pred_id": PREDICTED,
        "predicted": SCORED.model,
    },
    "probabilities": {"label": SCORED.label, **by_class("P({})"), "entropy": stats.entropy(SHARES, axis=1)},
    "logits": {"label": LABELS, **by_class("logit_{}", np.log(SHARES) + 2, "012")},
    "in another order": {"label": SCORED.label, **dict(reversed(by_class("{}_prob").items()))},
    "numbered": {"label": SCORED.label, **by_class("{}", names="012")},
    "numbered from 1": {"label": LABELS + 1, **by_class("V{}", names="123")},
    "one-hot": {"label": LABELS, **by_class("pred_{}", np.eye(3, dtype=int)[PREDICTED], "012")},
}


@pytest.mark.parametrize("tool", TABLES)
def test_tables_need_no_flag(tool, file_with):
    assert_scored(certify(file_with(pd.DataFrame(TABLES[tool]).to_csv(index=False))))


@pytest.mark.parametrize("pattern", ["{}", "p_{}"])
def test_a_class_that_no_case_has_can_still_be_the_likeliest(pattern):
    frame = pd.DataFrame({"label": SCORED.label, **by_class(pattern)})[SCORED.label != "fox"]
    assert certify(frame).errors == 16


def test_scores_in_an_unknown_order_or_company_are_refused():
    with pytest.raises(InputError, match="nothing says which class each of the columns"):
        certify(label=SCORED.label, prediction=SHARES[:, ::-1])
    with pytest.raises(InputError, match="speed may be classes that no case has"):
        certify(pd.DataFrame({"label": SCORED.label, **by_class("{}", np.log(SHARES)), "speed": ROWS / 7}))


def test_models_that_are_numbered_like_the_classes_stay_models():
    frame = pd.DataFrame({"label": ROWS % 2, "model_0": ROWS // 2 % 2, "model_1": (ROWS % 3 > 0) * 1})
    assert certify(frame).tried == 2
    with pytest.raises(InputError, match="looks like a probability"):
        certify(frame.assign(model_0=SHARES[:, 0], model_1=SHARES[:, 1]))


def test_two_models_probabilities():
    frame = pd.DataFrame({"label": SCORED.label, **by_class("new_{}"), **by_class("old_{}", SHARES[:, ::-1])})
    (pair,) = versus(frame, baseline="old").pairs
    assert (pair.first, pair.second, pair.only_second) == ("new", "old", 41 + 29)
    assert_scored(certify(frame, prediction="new", tried=1))


def test_arrays_of_probabilities():
    assert_scored(certify(label=LABELS, prediction=SHARES))
    assert_scored(certify(label=SCORED.label, prediction=pd.DataFrame(SHARES, columns=NAMES)))
    assert versus(label=LABELS, prediction={"a": SHARES, "b": LABELS}).pairs[0].only_first == 18


@pytest.mark.parametrize(
    ("labels", "predictions"),
    [
        (LABELS, PREDICTED),
        (np.eye(3)[LABELS], SHARES.astype(np.float32)),
        (LABELS + 1, SHARES),
        (SCORED.label.to_numpy(dtype=str), SHARES),
    ],
)
def test_two_arrays_on_disk(labels, predictions, tmp_path):
    np.save(tmp_path / "y.npy", labels)
    np.save(tmp_path / "p.npy", predictions)
    np.savetxt(tmp_path / "p.txt", predictions)
    for name in ("p.npy", "p.txt"):
        assert_scored(certify(tmp_path / name, label_file=tmp_path / "y.npy"))


def test_two_tables_on_disk(file_with):
    def labels(frame):
        return file_with(frame.to_csv(index=False), "test.csv")

    truth = pd.DataFrame({"id": ROWS, "species": SCORED.label})
    submission = file_with(truth.assign(species=SCORED.model).to_csv(index=False))
    assert_scored(certify(submission, label_file=labels(truth)))
    wards = labels(truth.assign(ward=ROWS // 4, patient_id=ROWS // 2))
    assert not certify(submission, label_file=wards, label="species").guaranteed
    assert certify(submission, label_file=wards, label="species", group="ward").guaranteed
    with pytest.raises(InputError, match="sort both files by this column"):
        certify(submission, label_file=labels(truth[::-1]))
    with pytest.raises(InputError, match=r"has 119 rows and .* has 120"):
        certify(submission, label_file=labels(truth[1:]))


def test_lists_of_words(file_with):
    words = [file_with("".join(f"a {name}\n" for name in SCORED[column]), f"{column}.txt") for column in SCORED]
    assert_scored(certify(words[1], label_file=words[0]))


def test_json_lines_with_nested_fields(file_with):
    records = [
        {
            "doc_id": int(row),
            "doc": {"label": int(LABELS[row]), "choices": NAMES},
            "out": {"probs": SHARES[row].tolist()},
        }
        | {"filter": name, "acc": float(LABELS[row] == PREDICTED[row])}
        for name in ("strict", "flexible")
        for row in ROWS
    ]
    path = file_with("\n".join(map(json.dumps, records)), "samples.jsonl")
    assert_scored(certify(path, label="doc.label", prediction="out.probs", where="filter=strict", tried=1))
    assert not certify(path, correct="acc").guaranteed
    result = certify(path, correct="acc", where="filter=strict")
    assert (result.errors, result.guaranteed, result.classes) == (18, True, ())


@pytest.mark.parametrize("words", [(1, 0), (True, False), ("yes", "No"), ("correct", "incorrect")])
def test_right_or_wrong(words):
    assert certify(correct=[words[wrong] for wrong in (LABELS != PREDICTED).tolist()]).errors == 18


def matrix_text(index, columns, corner="", counts=MATRIX):
    return pd.DataFrame(counts, index=index, columns=columns).to_csv(index_label=corner)


@pytest.mark.parametrize(
    ("content", "side"),
    [
        (matrix_text(["True 0", "True 1", "True 2"], ["Pred 0", "Pred 1", "Pred 2"]), None),
        (matrix_text([f"pred_{name}" for name in NAMES], [f"true_{name}" for name in NAMES], counts=MATRIX.T), None),
        (matrix_text(NAMES, NAMES, "Predicted\\Actual", MATRIX.T), None),
        (matrix_text(NAMES, NAMES[::-1], "actual", MATRIX[:, ::-1]), None),
        (pd.crosstab(SCORED.label, SCORED.model, margins=True).to_csv(), None),
        (matrix_text(NAMES, NAMES), "rows"),
        (matrix_text(range(3), range(3), counts=MATRIX.T), "columns"),
        (pd.DataFrame(MATRIX).to_csv(index=False), "rows"),
        (pd.DataFrame(MATRIX).to_csv(index=False, header=False, sep=" "), "rows"),
        (pd.DataFrame(MATRIX, columns=NAMES).to_csv(index=False), "rows"),
    ],
)
def test_confusion_matrices(content, side, file_with):
    path = file_with(content)
    assert_scored(certify(path, matrix=side))
    if side is not None:
        with pytest.raises(InputError, match=r"two ways: the true classes are in its rows, .* or in its columns"):
            certify(path)


def test_matrices_in_memory():
    assert_scored(certify(MATRIX, matrix="rows"))
    assert_scored(certify(pd.crosstab(SCORED.label, SCORED.model)))
    never_fox = SCORED.model.replace("fox", "dog")
    assert certify(pd.crosstab(SCORED.label, never_fox)).errors == (SCORED.label != never_fox).sum()


def test_a_count_costs_no_memory(file_with):
    result = certify(file_with(matrix_text(NAMES, NAMES, "label", MATRIX * 10**7)))
    assert (result.errors, result.holdout_size) == (18 * 10**7, 12 * 10**8)
    assert result.risk_limit == pytest.approx(stats.beta.ppf(0.95, 18e7 + 1, 102e7), rel=1e-8)


def test_counts_as_r_writes_them_with_pairs_that_never_occur(file_with):
    pairs = pd.DataFrame(np.pad(MATRIX, (0, 1)), [*NAMES, "owl"], [*NAMES, "owl"]).stack()
    frame = pairs.rename_axis(["Reference", "Prediction"]).reset_index(name="Freq")
    assert_scored(certify(file_with(frame.to_csv())))


def test_counted_rows_compare_as_their_cases_do():
    cases = SCORED.assign(other=np.roll(SCORED.model, 1))
    assert versus(cases.value_counts().reset_index()).pairs == versus(cases).pairs


@pytest.mark.parametrize(
    ("content", "flags", "words"),
    [
        ("label,model\ncat,0\ndog,1\ncat,1\n", "", "the predictions (0, 1) share no value with the labels (cat, dog)"),
        ("label,pred,sex\n0,a,0\n1,b,1\n1,a,0\n", "", "the predictions (a, b) share no value"),
        ("label,model\n0,0\n1,0.93\n", "", "line 3, column 2 (model): 0.93 looks like a probability"),
        ("label,model\ncat,-2.5\ndog,1\n", "", "line 2, column 2 (model): -2.5 looks like a score"),
        (
            "label,model\n0,0\n1,\n1,NaN\n",
            "",
            "line 3, column 2 (model): the prediction is missing, here and in 1 more",
        ),
        ("label,a,b\na,0.2,0.8\nb,,0.3\na,0.5,0.5\n", "", "line 3, column 2 (a): the probability is missing"),
        ("label,model\n0,0\n,1\n", "", "line 3, column 1 (label): the label is missing"),
        ("label,model\n", "", "no rows"),
        ("label,model\n0.31,0.3\n2.7,2.5\n", "", "for regression, give a column of each case's error as --loss"),
        ("a,b\n0,0\n1,1\n", "", "--label is needed"),
        ("id,correct\n0,0\n1,1\n", "", "name it with --correct"),
        ("label,target,pred\n0,0,0\n1,1,0\n", "", "--label must say which is meant"),
        ("label,copy\n0,0\n1,1\n1,1\n", "", "a copy of the labels in copy"),
        ("label,answer_id\n0,0\n1,1\n1,0\n", "", "no column of predictions"),
        ("label\n0\n1\n", "", "no column of predictions"),
        ("label,label_id,model\n0,0,1\n1,1,1\n", "", "a copy of the labels in label_id"),
        ("label,a\n0,0\n1,1\n", "--prediction label", "--prediction and --label must not both be column 1"),
        ("label,a\n0,0\n1,1\n", "--prediction b", "--prediction must be a column of"),
        ("label,a\n0,0\n1,1\n", "--drop a --prediction a", "--prediction and --drop must not both be"),
        ("label,a,g\n0,1,x\n1,1,\n", "--group g", "line 3, column 3 (g): the group is missing"),
        ("label,a\n0,0\n0,1\n", "--ignore-label 0", "no case is left"),
        ("label,pred,total\nx,x,40\nx,y,7\ny,y,9\n", "", "two ways: each row is one case, or column 3 (total)"),
        ("label,a,n\nx,x,1\nx,y,2\ny,y,3\n", "", "--drop for the first, or as --count for the second"),
        ("label,a,n\nx,x,0.5\ny,y,3\n", "--count n", "line 2, column 3 (n): must be a count of cases"),
        ("label,a,n\nx,x,1e30\ny,y,3\n", "--count n", "must count from 1 to"),
        ("label,a,n\nx,x,1\ny,y,3\n", "--count n --group a", "needs a row for each case"),
        ("label,x,y\nx,0.9,0.1\ny,0.2,0.8\n", "", "must be a count of cases (a weight or a share is none)"),
        ("label,x,y\nx,9,1\ny,2,8\n", "--prediction x", "which is a confusion matrix"),
        ("label,a\n0,0\n1,1\n1,0\n", "--matrix rows", "--matrix needs a square of counts"),
        ("f1\n1\n0.5\n", "--correct f1", "line 3, column 1 (f1): --correct must be 1 or true"),
        ("error\n1\n0\n", "--correct error", "is named for the wrong ones"),
        ("cost\n0.5\n1.01\n", "--loss cost --loss-range 0,1", "line 3, column 1 (cost): the loss 1.01 lies outside"),
        ("cost\n-0.5\n1\n", "--loss cost --loss-range 0,1", "line 2, column 1 (cost): the loss -0.5 lies outside"),
        ("cost,b\n0.5,1\n,1\n", "--loss cost --loss-range 0,1", "line 3, column 1 (cost): the loss is missing"),
    ],
)
def test_a_bad_file_names_its_cause(content, flags, words, cli, file_with):
    outcome = cli("certify", file_with(content), flags)
    assert (outcome.code, outcome.out) == (2, "")
    assert words in outcome.err


@pytest.mark.parametrize(
    ("content", "errors", "note"),
    [
        (",label,model\n0,0,0\n1,1,1\n2,1,0\n", 1, "not taken for models: column 1"),
        ("image,label,model\na,0,0\nb,1,1\nc,1,0\nd,0,0\ne,0,0\n", 1, "not taken for models: image"),
        ("label,class_id\n0,0\n1,1\n1,0\n", 1, ""),
        ("id,label,xgboost\n7,0,0\n8,1,1\n9,1,0\n", 1, "not taken for models: id"),
        ("label,prediction\n0,0\n1,1\n1,1\n", 0, ""),
    ],
)
def test_the_one_model_among_other_columns(content, errors, note, file_with):
    result = certify(file_with(content))
    assert (result.errors, result.tried) == (errors, 1)
    assert note in " ".join(result.notes) and bool(note) == bool(result.notes)


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ({"label": [[0, 1], [1, 0]], "prediction": [0, 1]}, "one value for each held-out case"),
        ({"label": [0, 1], "prediction": [0]}, "label has 2, prediction has 1"),
        ({"label": [], "prediction": []}, "empty held-out set"),
        ({"label": ["a", "b"], "prediction": ["a", None]}, "row 2, column 2 .prediction.: the prediction is missing"),
        ({"prediction": [0, 1]}, "label is needed"),
        ({"file": pd.DataFrame({"label": [], "model": []})}, "no rows"),
        ({"file": {"a": [0, 1]}, "label": np.array([0, 1])}, "must name columns"),
    ],
)
def test_bad_values_in_memory(question, words):
    with pytest.raises(InputError, match=words):
        certify(**question)


@pytest.mark.slow
def test_a_long_column_of_names_that_turns_into_numbers_is_read_as_text(file_with):
    groups = [f"p{row}" for row in range(20_000)] + ["007", "7"] * 140_000
    content = "label,model,patient\n" + "".join(f"{row % 2},1,{name}\n" for row, name in enumerate(groups))
    assert certify(file_with(content), group="patient").groups == 20_002


def test_a_sheet_of_a_workbook(tmp_path):
    path, frame = tmp_path / "scores.xlsx", SCORED.assign(other="cat")
    with pd.ExcelWriter(path) as workbook:
        frame.head(30).to_excel(workbook, sheet_name="tuning", index=False)
        frame.head(50).to_excel(workbook, sheet_name="held out", index=False)
    assert certify(path, sheet="held out").holdout_size == versus(path, sheet="held out").holdout_size == 50
