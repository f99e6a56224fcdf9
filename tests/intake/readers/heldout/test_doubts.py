"""Files that show a broken condition get no guarantee, and ordinary ones do."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from vcexplore import InputError, certify, versus

DATA = Path(__file__).parents[3] / "data" / "predictions"
SCORED = pd.read_csv(DATA / "scored.csv")
ROWS = np.arange(120)
RANDOM = np.random.default_rng(0)


def with_column(name, values):
    return SCORED.assign(**{name: values})


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *((name, ROWS % 30) for name in ("image_index", "index", "doc_id", "rowIndex", ".row", "", "Unnamed: 0", "id")),
        ("inst#", ROWS % 12),
        ("patient_id", ROWS // 40),
        ("filename", [f"{row}.png" for row in np.minimum(ROWS, 118)]),
        ("question", [f"what is {row % 40}?" for row in ROWS]),
        *((name, ROWS % 7) for name in ("fold", "kfold", "cv_fold", "Fold ID", "epoch", "checkpoint", "split")),
        ("fold", ROWS),
        ("id", [f"Fold{row % 5:02}" for row in ROWS]),
        *((name, ROWS // 60) for name in ("seed", "run_id", "step")),
        ("classifier", np.repeat(["forest", "svm"], 60)),
        ("split", np.where(ROWS < 100, "test", "train")),
        ("split", np.where(ROWS < 100, "test", "validation")),
        ("split", "train"),
        ("Usage", np.where(ROWS < 100, "Test", "Training")),
        ("is_train", ROWS == 7),
        ("is_test", (ROWS != 7) * 1),
        ("n", ROWS % 4 + 1),
        ("count", np.where(ROWS == 9, 400.5, 5)),
        ("count", np.where(ROWS == 9, -1, 5)),
        ("sample_weight", ROWS % 2 + 0.5),
        ("video_id", ROWS % 3),
    ],
)
def test_a_doubt_names_its_column_and_can_be_overruled(name, values):
    frame = with_column(name, values)
    result = certify(frame, max_error="50%")
    (doubt,) = result.doubts
    assert (result.guaranteed, result.passed, result.errors, result.tried) == (False, False, 18, 1)
    assert doubt.shows.startswith("column 3") and result.statement.startswith("This is not a guarantee")
    overruled = certify(frame, drop=re.search(r"--drop '?([^']+)", doubt.remedy)[1])
    assert overruled.guaranteed and "left out by --drop" in " ".join(overruled.notes)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *((name, RANDOM.permutation(1000)[:120]) for name in ("index", "", "patient_id", "seed", "step")),
        *(
            (name, RANDOM.integers(15, size=120))
            for name in ("body_mass_index", "class_id", "category_id", "age", "trial")
        ),
        ("model_id", 7),
        ("id", "train/test split"),
        ("patient_id", np.where(ROWS < 20, None, ROWS)),
        ("fold", 3),
        ("split", "test"),
        ("is_train", False),
        ("subset", RANDOM.choice(["algebra", "law", "virology"], 120)),
        ("transport", np.where(ROWS < 100, "train", "bus")),
        ("text", RANDOM.choice(["thanks", *map("note {}".format, range(200))], 120)),
        ("hospital", np.repeat(["north", "south", "east"], 40)),
        ("confidence", RANDOM.random(120).round(2)),
        ("sample_weight", 1),
        ("remark", None),
    ],
)
def test_no_false_alarm(name, values):
    result = certify(with_column(name, values))
    assert (result.guaranteed, result.errors, result.holdout_size, result.tried) == (True, 18, 120, 1)


@pytest.mark.parametrize(
    ("flags", "shows"),
    [
        ("duplicated.csv --prediction model", ["image_index"]),
        ("repeated-folds.csv --prediction pred", ["Resample", "rowIndex"]),
        ("flag-column.csv", ["fold"]),
    ],
)
def test_known_faults(flags, shows, cli):
    name, _, rest = flags.partition(" ")
    outcome = cli("certify", DATA / name, rest, "--json")
    result = json.loads(outcome.out)
    assert (outcome.code, result["guaranteed"]) == (0, False)
    assert [re.search(r"\((\w+)\)", doubt["shows"])[1] for doubt in result["doubts"]] == shows
    assert {"fold", "sample_weight"}.isdisjoint(model["name"] for model in result["models"])


def test_repeats_within_groups_are_no_doubt_and_repeats_across_them_are():
    frame = pd.read_csv(DATA / "duplicated.csv")
    grouped = certify(frame, group="image_index")
    assert (grouped.guaranteed, grouped.groups) == (True, 120)
    assert certify(frame.assign(ward=frame.image_index // 2), group="ward").guaranteed
    assert "in several groups" in certify(frame.assign(ward=np.arange(480) // 7), group="ward").doubts[0].shows


def test_every_way_in_has_the_doubts():
    frame = with_column("epoch", ROWS // 60).assign(other="cat", right=ROWS % 2, cost=ROWS / 120)
    answers = (
        versus(frame, prediction="model,other"),
        certify(frame, correct="right"),
        certify(frame, loss="cost", loss_range=(0, 1)),
    )
    assert [[doubt.shows[:16] for doubt in answer.doubts] for answer in answers] == [["column 3 (epoch)"]] * 3


def test_weights_of_arff_are_refused(file_with):
    arff = "@relation r\n@attribute label {a,b}\n@attribute model {a,b}\n@data\na,a,{3}\nb,a\nb,b,{0.5}\n"
    with pytest.raises(InputError, match="every row must count once"):
        certify(file_with(arff, "weighted.arff"))


def test_padding_is_left_out_with_a_note():
    result = certify(DATA / "padded.csv")
    assert (result.errors, result.holdout_size, result.guaranteed) == (18, 120, False)
    assert "is -100 in 180 of 300 rows" in result.notes[0] and "--group" in result.doubts[0].remedy
    assert certify(DATA / "padded.csv", ignore_label="none").holdout_size == 300
    assert certify(DATA / "padded.csv", ignore_label=[-100, 2.0]).holdout_size == 89


def test_padding_flatters_no_loss_and_no_result():
    frame = pd.read_csv(DATA / "padded.csv")
    frame = frame.assign(right=frame.label == frame.model, cost=(frame.label != frame.model) * 1.0)
    for result in (certify(frame, correct="right"), certify(frame, loss="cost", loss_range=(0, 1))):
        assert (result.holdout_size, result.observed_risk) == (120, pytest.approx(0.15))


@pytest.mark.parametrize(("classes", "mark"), [(["O", "PER"], "[PAD]"), ([0, 1], 255), ([0, 1], -999)])
def test_other_marks_of_padding_are_a_doubt(classes, mark):
    values = [*classes, mark] * 10
    ask = {"label": values, "prediction": values}
    assert not certify(**ask).guaranteed and certify(**ask, ignore_label="none").guaranteed
    assert certify(**ask, ignore_label=mark).holdout_size == 20


def test_losses_that_are_missing_at_the_end_of_a_workbook():
    with pytest.raises(InputError, match="the loss is missing, here and in 9 more rows"):
        certify(DATA / "missing-last.xlsx", loss="loss", loss_range=(0, 1))


@pytest.fixture
def stacked(file_with):
    parts = [SCORED.assign(split=split, rate=rate, row=ROWS) for split in ("train", "test") for rate in (0.1, 0.5)]
    parts[0]["model"] = None
    parts[3]["model"] = "cat"
    frame = pd.concat(parts).assign(other="dog", good=lambda frame: frame.label == frame.model)
    return file_with(frame.rename(columns={"good": "is_correct"}).to_csv(index=False))


@pytest.mark.parametrize(
    "where", [["split=test", "rate=0.10"], "split = test; rate=.1", {"Split": "test", "rate": 0.1}]
)
def test_where_picks_one_split_and_setting(where, stacked):
    result = certify(stacked, prediction="model", where=where)
    assert (result.errors, result.holdout_size, result.guaranteed) == (18, 120, True)
    assert "120 of 480 rows were used" in result.notes[0]


def test_what_is_left_after_where_is_still_checked(stacked):
    assert "(row) repeats" in certify(stacked, prediction="model", where="split=test").doubts[0].shows
    assert "training set" in certify(stacked, prediction="model", where="split=train;rate=0.5").doubts[0].shows
    with pytest.raises(InputError, match=r"line 2, column 2 .model.: the prediction is missing"):
        certify(stacked, prediction="model", where="rate=0.1")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--where label=cat", "which holds labels"),
        ("--where model=cat --prediction model", "which holds predictions"),
        ("--where model=cat", "seems to hold labels, predictions or results"),
        ("--where other=dog --prediction model", "seems to hold"),
        ("--where is_correct=true", "seems to hold"),
        ("--where is_correct=true --correct is_correct", "which holds results"),
        ("--where rate=0.1 --loss rate --loss-range 0,1", "which holds losses"),
        ("--where split=tset", "one of test, train, not 'tset'"),
        ("--where split!=train", "must be COLUMN=VALUE"),
        ("--where part=test", "--where must be a column of"),
    ],
)
def test_where_refuses(flags, words, stacked, cli):
    outcome = cli("certify", stacked, flags)
    assert outcome.code == 2 and words in outcome.err


@pytest.mark.parametrize("spoiled", ["", "NaN", "inf", "n/a", "#DIV/0!", "about 900", "900.5", "-900", "9 cases"])
@pytest.mark.parametrize("line", [0, 1])
def test_one_spoiled_count_does_not_make_each_row_one_case(spoiled, line, file_with):
    counts = ["900", "12", "30", "58"]
    counts[line] = spoiled
    rows = (f"{pair},{count}" for pair, count in zip(["a,b", "a,a", "b,b", "b,a"], counts, strict=True))
    with pytest.raises(InputError, match=rf"line {line + 2}, column 3 \(n\)"):
        certify(file_with("label,prediction,n\n" + "\n".join(rows)))


@pytest.mark.parametrize("spoiled", [None, "n/a", "about 900"])
def test_counts_with_a_spoiled_cell_are_doubted_where_the_rows_repeat(spoiled):
    assert not certify(with_column("count", [spoiled, *RANDOM.integers(2, 90, 119)])).guaranteed
