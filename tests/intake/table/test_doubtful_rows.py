"""Rows and columns that could be misread in silence, as pandas, R and spreadsheets write them."""

import numpy as np
import pandas as pd
import pytest

from vcexplore import InputError, certify
from vcexplore.intake.formats.kinds import read_table
from vcexplore.intake.readers.examples.dataset import Reading
from vcexplore.shared.inputs.data import load_training_set

RNG = np.random.default_rng(0)
ROWS = 120
LABELS = RNG.integers(2, size=ROWS)
GUESSES = np.where(RNG.random(ROWS) < 0.1, 1 - LABELS, LABELS)
ERRORS = int((LABELS != GUESSES).sum())
MEASURES = RNG.normal(size=(ROWS, 2)).round(3)
COUNTS = RNG.integers(30, size=(ROWS, 7))
FINGERS = (9.4 + np.arange(ROWS) / 10).round(1)
HEIGHTS = pd.DataFrame(COUNTS[:, :3], FINGERS, [142.24, 144.78, 147.32])


@pytest.mark.parametrize(
    "text",
    [
        HEIGHTS.to_csv(),
        HEIGHTS.to_csv(sep=" ", index_label=False),
        pd.DataFrame(COUNTS, FINGERS, 16 + np.arange(7) / 2).to_csv(),
        pd.DataFrame(np.c_[MEASURES, LABELS], RNG.permutation(ROWS)).to_csv(),
        pd.DataFrame(np.c_[MEASURES[:, 0], LABELS]).to_csv(index=False),
        pd.Series(MEASURES[:, 0]).to_csv(index=False),
    ],
    ids=["crimtab", "write.table", "cubits", "shuffled index", "two columns", "series"],
)
def test_a_header_of_numbers_is_no_row(file_with, text):
    table = read_table(file_with(text))
    assert table.rows == ROWS and "line 1 was taken as the header" in table.notes[0]


def test_years_above_measurements_are_refused(file_with):
    with pytest.raises(InputError, match="line 1: 2001, 2002 could be the header or a row"):
        read_table(file_with(pd.DataFrame(MEASURES, columns=[2001, 2002]).to_csv(index=False)))


def test_a_first_row_that_may_be_either_is_refused(file_with):
    with pytest.raises(InputError, match="line 1: 0, 1 could be the header or a row"):
        read_table(file_with(pd.DataFrame(np.c_[LABELS, GUESSES]).to_csv(index=False)))


@pytest.mark.parametrize("seed", range(20))
def test_plain_numbers_without_a_header_keep_their_first_row(file_with, seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(40, 1 + seed % 4)).round(2))
    frame.iloc[0, 0] = np.nan if seed % 8 == 3 else frame.iloc[0, 0]
    assert read_table(file_with(frame.assign(y=rng.integers(2, size=40)).to_csv(index=False, header=False))).rows == 40


@pytest.mark.parametrize(("gap", "at"), [('""', 0), ('""', 5), ('""', 900), ("", 5), ("", 800)])
def test_a_missing_loss_in_a_file_of_one_column_is_not_dropped(file_with, gap, at):
    lines = ["0.25"] * 900
    lines.insert(at, gap)
    with pytest.raises(InputError, match=f"line {at + 2}, .*the loss is missing"):
        certify(file_with("\n".join(["loss", *lines, ""])), loss="loss", loss_range="0,1")


@pytest.mark.parametrize("text", ["loss\n\n0.5\n\n0.25\n\n1\n\n", "loss\n\n0.5\n0.25\n1\n\n\n"])
def test_mere_spacing_is_no_missing_loss(file_with, text):
    assert certify(file_with(text), loss="loss", loss_range="0,1").holdout_size == 3


def test_true_and_false_are_losses():
    assert certify(loss=LABELS != GUESSES, loss_range=(0, 1)).observed_risk == pytest.approx(ERRORS / ROWS)


def test_a_copy_of_the_labels_is_never_certified_on_a_guess():
    frame = pd.DataFrame({"y_true": LABELS, "Survived": LABELS, "y_pred": GUESSES})
    assert (certify(frame).chosen, certify(frame).errors) == ("y_pred", ERRORS)
    assert certify(frame, prediction="Survived,y_pred").errors == 0


@pytest.mark.parametrize("kind", [int, float])
def test_one_hot_predictions_are_not_several_models(kind):
    labels = np.arange(ROWS) % 3
    frame = pd.get_dummies(pd.Series(np.roll(labels, 1)), prefix="p", dtype=kind).assign(label=labels)
    assert (certify(frame).errors, certify(frame).tried) == (ROWS, 1)


def test_a_row_of_totals_is_no_case(file_with):
    with pytest.raises(InputError, match="summary"):
        certify(file_with("name,label,pred\na.png,0,0\nb.png,1,1\nc.png,1,0\nTotal,2,1\n"), prediction="pred")


@pytest.mark.parametrize("name", ["patient_id", "subject", "userID", "Patient No"])
def test_a_repeated_identifier_is_named_beside_given_predictions(name):
    frame = pd.DataFrame({name: np.arange(ROWS) // 4, "label": LABELS, "pred": GUESSES})
    assert "--group" in certify(frame, prediction="pred").doubts[0].remedy
    assert certify(frame, prediction="pred", group=name).guaranteed
    assert certify(frame.assign(**{name: np.arange(ROWS)}), prediction="pred").guaranteed


def test_codes_that_are_one_number_are_named():
    result = certify(label=["250.1", "250.10", "V10"], prediction=["250.10", "250.1", "V10"])
    assert "250.1 and 250.10" in result.notes[0]


def test_series_in_two_orders_are_refused():
    labels = pd.Series(LABELS, RNG.permutation(ROWS))
    with pytest.raises(InputError, match="different orders"):
        certify(label=labels, prediction=labels.sort_index())
    assert not certify(label=labels, prediction=pd.Series(GUESSES, labels.index)).notes


@pytest.mark.parametrize(
    ("name", "is_left_out"),
    [("user_id_x", True), ("...1", True), ("__index_level_0__", True), ("subject", True), ("X", False)],
)
def test_scattered_row_numbers_are_left_out_or_named(name, is_left_out):
    frame = pd.DataFrame({"a": MEASURES[:, 0], name: RNG.choice(4 * ROWS, ROWS, replace=False), "label": LABELS})
    dataset = load_training_set(frame, Reading())
    assert (name in dataset.examples.dropped) == is_left_out and name in dataset.notes[0]


def test_a_clock_is_named():
    frame = pd.DataFrame({"a": MEASURES[:, 0], "time": 1.7e9 + RNG.random(ROWS).cumsum(), "label": LABELS})
    assert "(time) follows the order of the rows" in load_training_set(frame, Reading()).notes[0]


def test_a_feature_beside_named_predictions_is_no_model():
    result = certify(pd.DataFrame({"sex": np.arange(ROWS) % 2, "label": LABELS, "y_pred": GUESSES}))
    assert "not taken for models: sex" in result.notes[0] and result.tried == 1


def test_measurements_with_an_unknown_mark_for_gaps_are_not_called_text():
    marked = np.where(np.arange(ROWS) % 3, MEASURES[:, 1].astype(str), "n.d.")
    dataset = load_training_set({"a": MEASURES[:, 0], "dose": marked, "label": LABELS}, Reading())
    assert "write NA" in dataset.notes[0]
