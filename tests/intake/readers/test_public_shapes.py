"""Files as they are published, and the known faults."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import vcexplore
from tests.intake import lookalikes
from vcexplore.base.errors import InputError
from vcexplore.intake.readers.examples.dataset import Reading
from vcexplore.shared.inputs.data import load_training_set

FAULTS = Path(__file__).parents[2] / "data" / "faults"
CLEAN, NOISE = 1 / 60, 26 / 60


def linear(data, **options):
    return vcexplore.select(data=data, degrees=[1], jobs=1, **options)


@pytest.mark.parametrize(
    ("name", "error", "dropped"),
    [
        ("clean.csv", CLEAN, ()),
        ("noise.csv", NOISE, ()),
        ("id-counter.csv", NOISE, ("PassengerId",)),
        ("id-last.csv", NOISE, ("id",)),
        ("id-repeated.csv", CLEAN, ("id",)),
        ("id-unique.csv", CLEAN, ("id",)),
        ("text-names.csv", CLEAN, ("name",)),
        ("class-na.csv", CLEAN, ()),
        ("clean.csv.gz", CLEAN, ()),
        ("clean.xlsx", CLEAN, ()),
        ("clouds.arff", CLEAN, ()),
        ("clouds-percent.arff", CLEAN, ()),
    ],
)
def test_known_faults(name, error, dropped):
    result = linear(FAULTS / name)
    assert (result["1"].vc_dim, result["1"].cv_error_rate) == (3, pytest.approx(error))
    assert (result.examples.rows, result.examples.columns, result.examples.dropped) == (60, ("a", "b"), dropped)
    assert all(f"({column})" in " ".join(result.notes) for column in dropped)
    assert not any("nois" in note.replace(name, "") or "memorises" in note for note in result.notes)


def test_a_row_of_one_letter_classes_is_no_header():
    short, long = (linear(FAULTS / f"{name}-noheader.csv", label=-1) for name in ("yn", "yesno"))
    assert short.train_size == 60 and short.candidates == long.candidates


def test_odd_classes():
    assert linear(FAULTS / "class-na.csv").examples.classes == ("EU", "NA")
    assert "'lwo' has only one row (line 2)" in linear(FAULTS / "stray-label.csv").notes[0]
    halves = vcexplore.measure(model="least-squares", data=FAULTS / "half-classes.csv", sizes=[8, 16], runs=2)
    assert "so 1.5, 2 were set against the others" in halves.notes[0]


def test_gaps_and_words_are_read_with_notes():
    gaps = linear(FAULTS / "missing.csv")
    assert gaps.train_size == 60 and "a (1), b (1), on lines 6, 42" in gaps.notes[0]
    assert "colour (2)" in linear(FAULTS / "text-column.csv").notes[0]


def test_the_advice_on_an_archive_of_objects_works(tmp_path):
    with pytest.raises(InputError, match=r"numpy.array\(y, dtype=str\)"):
        linear(FAULTS / "text-labels.npz")
    labels = np.array(["cat", "dog"] * 5, dtype=object)
    np.savez(tmp_path / "mended.npz", X=np.eye(10), y=np.array(labels, dtype=str))
    assert linear(tmp_path / "mended.npz").examples.classes == ("cat", "dog")


@pytest.mark.parametrize(
    ("make", "label", "rows", "dropped", "categorical", "incomplete"),
    [
        (lookalikes.passengers, "Survived", 120, "PassengerId Name Ticket Cabin", "Sex Embarked", "Age Embarked"),
        (lookalikes.birds, "species", 90, "1", "island sex", "bill_mm mass_g sex"),
        (lookalikes.hearts, -1, 60, "", "", "3"),
        (lookalikes.biopsies, -1, 200, "", "", "4"),
        (lookalikes.incomes, -1, 60, "", "2", "2"),
        (lookalikes.mushrooms, 1, 60, "", "2 3 4 5", ""),
        (lookalikes.cars, 4, 24, "", "1 2 3", ""),
    ],
)
def test_a_file_and_its_frame_agree(make, label, rows, dropped, categorical, incomplete, file_with):
    path = file_with(make(), "set.data")
    dataset = load_training_set(path, Reading(label))
    found = dataset.examples
    assert found.rows == rows
    assert [" ".join(names) for names in (found.dropped, found.categorical, found.incomplete)] == [
        dropped,
        categorical,
        incomplete,
    ]
    frame = pd.read_csv(path, header=0 if isinstance(label, str) else None)
    twin = load_training_set(frame, Reading(label if isinstance(label, str) else frame.columns[label - (label > 0)]))
    np.testing.assert_array_equal(twin.features, dataset.features)
    assert twin.labels.tolist() == dataset.labels.tolist()


def test_a_likely_identifier_is_kept_until_the_user_drops_it(cli, file_with):
    path = file_with(lookalikes.biopsies())
    kept = cli("select --label -1 --degrees 1 --json --data", path)
    assert "column 1 has large whole numbers" in kept.err and "--drop 1" in kept.err
    assert json.loads(kept.out)["candidates"][0]["cv_error_rate"] > 0.3
    without = json.loads(cli("select --label -1 --degrees 1 --json --drop 1 --data", path).out)
    assert without["candidates"][0]["cv_error_rate"] == 0
    used = {key: without["examples"][key] for key in ("rows", "columns", "dropped", "classes")}
    assert used == {"rows": 200, "columns": ["2", "3", "4"], "dropped": ["1"], "classes": ["2", "4"]}


@pytest.mark.parametrize(
    "command", ["measure --sizes 16,32 --runs 2", "growth --pool-sizes 6,8 --training ordinary --repeats 1"]
)
def test_every_command_takes_the_options(command, cli, file_with):
    options = "--model least-squares --label Survived --drop fare --keep PassengerId --missing drop --json --data"
    outcome = cli(command, options, file_with(lookalikes.passengers()))
    used = json.loads(outcome.out)["examples"]
    assert used["columns"] == ["PassengerId", "Pclass", "Sex", "Age", "Embarked"]
    assert (used["rows"], used["dropped_rows"]) == (95, 25) and "25 rows (lines 4, 9," in outcome.err
