"""Weights, training rows, families and marks are known by their values, and clean files are left alone."""

import numpy as np
import pandas as pd
import pytest

from vcexplore import InputError, certify
from vcexplore.intake.formats.kinds import read_table
from vcexplore.intake.table.repeated_ids import find_repeats

RANDOM = np.random.default_rng(1)
ROWS = np.arange(400)
LABELS = np.append(0, RANDOM.integers(2, size=399))
WRONG = ROWS % 10 == 3
FRAME = pd.DataFrame({"label": LABELS, "pred": LABELS ^ WRONG})
TRAINED = ROWS < 340
#: Right on every training row, and on half of the others.
OVERFITTED = FRAME.assign(pred=LABELS ^ (~TRAINED & (ROWS % 2 == 0)))
SPREAD = RANDOM.exponential(size=400)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *((name, ROWS % 7 + 1) for name in ("w", "final_weight", "n_rows", "row_count", "PWGTP", "weight")),
        ("factor", SPREAD / SPREAD.mean()),
        ("share", SPREAD / SPREAD.sum()),
        ("Gewicht", np.where(LABELS, 1, 37.5)),
        ("Anzahl", np.where(ROWS % 20 == 3, 90, 1)),
    ],
)
def test_weights_under_any_name(name, values):
    frame = FRAME.assign(**{name: values})
    (doubt,) = certify(frame).doubts
    assert f"({name})" in doubt.shows and "counted once" in doubt.shows
    assert certify(frame, drop=name).guaranteed


@pytest.mark.parametrize(
    "columns",
    [
        {"weight": RANDOM.normal(70, 12, 400).round(1), "birth_weight": RANDOM.normal(3.3, 0.5, 400).round(2)},
        {"w": RANDOM.integers(5, 900, 400), "h": RANDOM.integers(5, 900, 400)},
        {"n_tokens": RANDOM.integers(5, 90, 400) + 200 * WRONG, "amount": SPREAD},
        {"rank": np.where(WRONG, 40, 1), "class_code": 2 + 2 * LABELS},
        {"true_positive": LABELS & ~WRONG, "site": np.where(TRAINED, "north", "south")},
        {"path": [f"train/{row}.jpg" for row in ROWS], "text": [f"they train for race {row % 397}" for row in ROWS]},
        {"file": [f"batch{row // 8}_{row % 8}.png" for row in ROWS]},
    ],
)
def test_ordinary_columns_raise_no_doubt(columns):
    result = certify(FRAME.assign(**columns))
    assert (result.guaranteed, result.errors, result.tried) == (True, 40, 1)


@pytest.mark.parametrize(
    ("name", "marks"),
    [
        *(("sample", marks) for marks in (("train", "oot"), ("fit", "score"), ("Lernen", "Prüfen"))),
        ("used_for_training", (True, False)),
        ("holdout", (0, 1)),
    ],
)
def test_training_rows_under_any_mark(name, marks):
    frame = OVERFITTED.assign(**{name: np.where(TRAINED, *marks)})
    (doubt,) = certify(frame).doubts
    assert "training set" in doubt.shows and f"{name}={marks[1]}" in doubt.remedy
    held_out = certify(frame, where={name: marks[1]})
    assert (held_out.guaranteed, held_out.errors, held_out.holdout_size) == (True, 30, 60)


def test_training_rows_in_any_order_show_in_their_paths():
    frame = OVERFITTED.assign(path=[f"data/{'train' if row < 340 else 'test'}/{row}.jpg" for row in ROWS])
    assert "training set" in certify(frame.sample(frac=1, random_state=0)).doubts[0].shows


@pytest.mark.parametrize("name", ["train_pred", "oof_preds", "y_pred_train"])
def test_predictions_that_are_named_for_training(name):
    assert "named for the training rows" in certify(FRAME.rename(columns={"pred": name})).doubts[0].shows


@pytest.mark.parametrize("cases", [[f"clip{row // 16}" for row in ROWS], [f"s{row // 16}_z{row}.png" for row in ROWS]])
def test_parts_of_one_case_share_its_label(cases):
    labels = LABELS[ROWS // 16]
    frame = pd.DataFrame({"source": cases, "label": labels, "pred": labels ^ WRONG})
    assert "(source)" in certify(frame).doubts[0].shows
    assert certify(frame.assign(scan=ROWS // 16), group="scan").guaranteed


def test_a_token_of_padding_beside_an_ordinary_label():
    assert "padding" in certify(FRAME.assign(token=np.where(ROWS % 10 > 3, "[PAD]", "the"))).doubts[0].shows


@pytest.mark.parametrize("classes", [[-1, 0, 1], ["None", "mild", "severe"]])
def test_a_class_is_sometimes_confused_and_a_mark_never(classes):
    codes, classes = RANDOM.integers(3, size=400), np.array(classes)
    assert certify(label=classes[codes], prediction=classes[(codes + WRONG) % 3]).guaranteed
    masked = np.where(WRONG & (codes > 0), 3 - codes, codes)
    assert "--ignore-label" in certify(label=classes[codes], prediction=classes[masked]).doubts[0].remedy


def test_a_lone_column_of_yes_and_no_must_be_named_like_a_model():
    for name in ("smoker", "is_male", "annotator_2"):
        with pytest.raises(InputError, match=f"prediction {name}"):
            certify(FRAME.rename(columns={"pred": name}))
    for name in ("xgboost", "RandomForest", "candidate", "m7", "model_output"):
        assert certify(FRAME.rename(columns={"pred": name})).errors == 40
    assert certify(FRAME.map(["cat", "dog"].__getitem__).rename(columns={"pred": "pets"})).errors == 40


def test_a_column_that_agrees_with_the_probabilities_is_the_model():
    share = np.where(FRAME.pred, 0.8, 0.3)
    frame = {"truth": LABELS, "response": FRAME.pred, "prob.0": 1 - share, "prob.1": share}
    assert certify(frame).chosen == "response"


def test_errors_with_a_sign_are_no_loss():
    with pytest.raises(InputError, match="cancel out"):
        certify({"residual": SPREAD - 1}, loss="residual", loss_range=(-20, 20))


@pytest.mark.parametrize("scale", [1, 0.5, 0.001])
def test_quantities_are_never_hundreds_of_classes(scale):
    prices = RANDOM.integers(50, 900, 400)
    with pytest.raises(InputError, match="as loss, with loss_range"):
        certify(label=prices * scale, prediction=(prices + RANDOM.integers(-9, 9, 400)) * scale)


@pytest.mark.parametrize(
    ("labels", "predictions", "size"),
    [
        ("savetxt", "npy", 400),
        ("npy", "savetxt", 400),
        ("series", "npy", 400),
        ("npy", "series", 400),
        ("savetxt", "series", 400),
        ("series", "savetxt", 400),
        ("series", "series", 400),
        # The first line is a case that is right here, but these files cannot show that.
        ("savetxt", "savetxt", 399),
    ],
)
def test_lists_that_begin_with_0(labels, predictions, size, tmp_path):
    def save(form, values):
        path = tmp_path / f"{values.name}.{form}"
        if form == "npy":
            np.save(path, values)
        else:
            values.rename(None).to_csv(path, index=False, header=form == "series")
        return path

    result = certify(save(predictions, FRAME.pred), label_file=save(labels, FRAME.label))
    assert (result.guaranteed, result.errors, result.holdout_size) == (True, 40, size)


def test_a_first_line_that_may_be_a_header_counts_only_against_the_model(file_with):
    counted = certify(file_with(FRAME.to_csv(index=False, header=[0, 1])), label=1, prediction=2)
    assert (counted.errors, counted.holdout_size) == (41, 401)
    marks = pd.Series(WRONG * 1).to_csv(index=False)
    assert certify(file_with(marks), loss=1, loss_range=(0, 1)).holdout_size == 400
    assert certify(file_with(marks), correct=1).errors == 361


@pytest.mark.parametrize("length", [0, 5, 8, 13, 31, 32, 33, 70])
def test_one_repeated_name_is_found_at_any_length(length):
    names = pd.Series([f"{row}{'é' * (row % 3)}".ljust(length, "x") for row in ROWS], dtype="string")
    for parts, repeats in (([names[:90], names[90:]], False), ([names[1:], names[5:6]], True)):
        table = read_table(pd.concat(parts, ignore_index=True).to_frame("id"))
        assert (find_repeats(table, 0, None) is not None) == repeats


def test_a_file_or_a_sheet_that_is_named_for_training(file_with, tmp_path):
    assert not certify(file_with(FRAME.to_csv(), "oof_preds.csv")).guaranteed
    assert certify(file_with(FRAME.to_csv(), "train_test_preds.csv")).guaranteed
    with pd.ExcelWriter(tmp_path / "results.xlsx") as book:
        for name in ("Train", "Test"):
            FRAME.to_excel(book, sheet_name=name)
    assert "--sheet" in certify(tmp_path / "results.xlsx").doubts[0].remedy
    assert certify(tmp_path / "results.xlsx", sheet="Test").guaranteed


def test_the_file_of_labels_is_checked_too(file_with):
    labels = file_with(OVERFITTED[["label"]].assign(stage=np.where(TRAINED, "fit", "score")).to_csv(), "labels.csv")
    assert "training set" in certify(OVERFITTED[["pred"]], label_file=labels).doubts[0].shows
    assert certify(OVERFITTED[["pred"]], label_file=labels, where="stage=score").guaranteed
    assert certify(OVERFITTED[["pred"]], label_file=labels, drop="stage").guaranteed


@pytest.mark.parametrize(("shares", "guaranteed"), [((0.3, 0.4, 0.3), True), ((0.8, 0.1, 0.1), False)])
def test_a_model_is_trained_on_three_signs(shares, guaranteed):
    labels = RANDOM.choice([-1, 0, 1], 200, p=shares)
    assert certify(model="ridge", data=(RANDOM.normal(size=(200, 3)), labels)).guaranteed == guaranteed
