"""What each column is taken for."""

import numpy as np
import pandas as pd
import pytest

from vcexplore.base.errors import InputError
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.inputs.data import load_other_rows, read_data

ROWS = 60
RNG = np.random.default_rng(0)
BASE = pd.DataFrame({"x": RNG.normal(size=ROWS).round(3), "label": np.arange(ROWS) % 2})
SCATTERED = RNG.choice(10**6, ROWS, replace=False)


def read(data, label=None, **options):
    unset = dict.fromkeys(["drop", "keep", "missing", "sheet", "encoding"])
    return read_data(Arguments(unset | {"data": data, "label": label} | options))


@pytest.fixture(params=["frame", "file"])
def with_column(request, file_with):
    def make(name, values, at=1):
        frame = BASE.copy()
        frame.insert(at, name, values)
        return frame if request.param == "frame" else file_with(frame.to_csv(index=False))

    return make


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *((name, SCATTERED) for name in ("ID", "sample_id", "customerID", "rownames", "userid", "Sample code number")),
        ("patient_id", np.arange(ROWS) // 3),
        ("uuid", [f"{number:x}" for number in SCATTERED]),
        ("t", np.arange(ROWS) + 1001),
        ("t", np.arange(ROWS)[::-1]),
        ("t", RNG.permutation(ROWS)),
        ("t", np.delete(np.arange(ROWS + 2), [5, 9])),
        ("remark", [f"seen by {number}" for number in SCATTERED]),
        ("nothing", np.full(ROWS, np.nan)),
    ],
)
def test_columns_that_are_left_out_until_they_are_kept(name, values, with_column):
    dataset = read(with_column(name, values))
    assert dataset.examples.dropped == (name,) and name in dataset.notes[0] and "--keep" in dataset.notes[0]
    assert read(with_column(name, values), keep=name).examples.columns == ("x", name)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("store_id", np.arange(ROWS) % 3),
        ("t", np.arange(ROWS) % 30),
        ("t", np.sort(SCATTERED)),
        ("ID", RNG.random(ROWS)),
    ],
)
def test_doubtful_columns_stay_with_advice(name, values, with_column):
    dataset = read(with_column(name, values))
    assert not dataset.examples.dropped and f"--drop {name}" in dataset.notes[0]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("citric acid", RNG.random(ROWS)),
        ("valid", np.arange(ROWS) % 2),
        ("body_mass_index", RNG.integers(18, 40, ROWS)),
        ("number", RNG.integers(9, size=ROWS)),
        ("width", RNG.choice(900, ROWS, replace=False)),
    ],
)
def test_measurements_are_used_without_a_word(name, values, with_column):
    dataset = read(with_column(name, values))
    assert dataset.features[:, 1].tolist() == values.tolist() and not dataset.notes


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["$1,200.50", "($3.25)", "$4.00"], [1200.5, -3.25, 4]),
        (["1.5-", "2.5", "−3.5"], [-1.5, 2.5, -3.5]),
        (["12%", "?", "0.5%"], [0.12, np.nan, 0.005]),
        (["TRUE", "FALSE", "NA"], [1, 0, np.nan]),
        (["1,5", "-", "2,25 €"], [1.5, np.nan, 2.25]),
    ],
)
def test_numbers_as_people_write_them(cells, numbers, with_column):
    np.testing.assert_array_equal(read(with_column("v", cells * 20)).features[:3, 1], numbers)


@pytest.mark.parametrize(
    "cells", [["120/80", "130/85", "140/90"], ["3G", "4G", "5G"], ["-", "none", "some"], ["AS", "EU", "NA"]]
)
def test_words_that_look_like_numbers_or_gaps(cells, with_column):
    dataset = read(with_column("v", cells * 20))
    assert dataset.columns[1].categories == tuple(cells) and not dataset.incomplete


def test_a_slip_among_measurements_is_refused_where_it_stands(with_column):
    data = with_column("v", [*map(str, BASE.x[:-1]), "1.2.3"])
    with pytest.raises(InputError, match=r"(row 60|line 61), column 2 \(v\): 1.2.3 is not a number"):
        read(data)
    assert read(data, drop="v").examples.columns == ("x",)


def test_categories_that_look_alike_get_a_note(with_column):
    assert "'Red' and 'red'" in " ".join(read(with_column("v", ["red", "Red", "blue"] * 20)).notes)


def test_masked_cells_are_missing():
    features = np.ma.masked_equal([[1, 5], [-9, 6], [3, 4], [2, 2]], -9)
    dataset = read((features, np.ma.masked_equal([0, 1, 1, -9], -9)))
    np.testing.assert_array_equal(dataset.features, [[1, 5], [np.nan, 6], [3, 4]])
    assert "1 row (row 4) was left out, because the label is missing" in dataset.notes[0]


def test_the_types_of_pandas():
    frame = pd.DataFrame(
        {
            "count": pd.array([1, None, 3, 3], dtype="Int64"),
            "flag": pd.array([True, False, None, True], dtype="boolean"),
            "grade": pd.Categorical([10, 2, 2, None]),
            "y": ["1", "2", "1", "2"],
        },
        index=[9, 9, 4, 1],
    )
    dataset = read(frame)
    np.testing.assert_array_equal(dataset.features.T, [[1, np.nan, 3, 3], [1, 0, np.nan, 1], [1, 0, 0, np.nan]])
    assert dataset.targets.tolist() == ["1", "2", "1", "2"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"drop": "z"}, "drop must be a column of data: one of x, label"),
        ({"drop": "label"}, "holds the labels"),
        ({"drop": "x"}, "no column of features"),
        ({"drop": "x", "keep": [1]}, "both name column 1"),
        ({"missing": "zero"}, "missing must be one of impute, drop"),
        ({"sheet": 2}, "no file"),
    ],
)
def test_impossible_wishes(options, words):
    with pytest.raises(InputError, match=words):
        read(BASE, **options)


def test_a_row_of_totals_is_no_example(file_with):
    with pytest.raises(InputError, match=r"line 5, column 1 .* summary"):
        read(file_with("name,a,y\np,1,0\nq,2,1\nr,2,1\nTotal,5,2\n"))


def test_other_rows_are_read_by_the_training_sets_columns(file_with):
    training = read(file_with("id,size,doors,y\n7,1.5,2,a\n9,2.5,more,b\n4,3,4,a\n", "train.csv"))
    test = load_other_rows("test_data", file_with("y,Doors,size,extra\nb,4,?,1\na,6,2,1\n"), training)
    np.testing.assert_array_equal(test.features, [[np.nan, 1], [2, 3]])
    assert test.labels.tolist() == ["b", "a"] and "lacks: 6" in " ".join(test.notes) and "extra" in test.notes[0]
    for rows in ([[5, 2.0, "more"]], [[2.0, "more"]], [[5, 2.0, "more", "b"]], {"doors": ["more"], "size": [2]}):
        assert load_other_rows("unlabelled", rows, training, labelled=False).features.tolist() == [[2, 2]]
    for content, words in {
        "size,y\n1,a\n": "lacks 'doors'",
        "size,doors\n1,2\n": "must have the column 'y'",
        "size,doors,y\n1,2,c\n": "the class 'c'",
        "size,doors,y\n1,2,a\n2,2,a\nbig,2,a\n": "line 4, column 1",
    }.items():
        with pytest.raises(InputError, match=words):
            load_other_rows("test_data", file_with(content), training)
