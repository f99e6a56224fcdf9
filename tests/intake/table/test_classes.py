"""Two labels are one class only where that is certain."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from vcexplore import InputError, certify
from vcexplore.intake.readers.examples.dataset import Reading
from vcexplore.shared.inputs.data import load_training_set

DATA = Path(__file__).parents[2] / "data" / "predictions"
# No two of these are the same class, in any company.
ODD = [
    *(
        "3.1",
        "3.10",
        "3.100",
        "007",
        "7",
        "07",
        "1e3",
        "1000",
        "1,000",
        "1k",
        "50%",
        "0.5",
        ".5",
        "1/2",
        "½",
        "-7",
        "7-",
    ),
    *(
        "$5",
        "€5",
        "5",
        "(5)",
        "5.",
        "５",
        "x²",
        "x2",
        "X2",
        "Cat",
        "cat",
        "cat.",
        "ﬁn",
        "fin",
        "inf",
        "Infinity",
        "1_0",
    ),
    *("9007199254740992", "9007199254740993", "18446744073709551617", "18446744073709551616", "2024-01-02", "K", "10"),
    *("a;b", "a,b", 'say "a"', "a b", "a|b", "# a", "#1", "label", "prediction", "Total", "True", "yes", "猫", "@data"),
]
WRITERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "parquet": lambda frame, path: frame.to_parquet(path),
}


def odd_table(seed):
    """Neighbours in the list are the most alike, so the classes are a few runs of it."""
    random = np.random.default_rng(seed)
    starts = random.integers(len(ODD), size=random.integers(1, 3))
    classes = sorted({ODD[(start + step) % len(ODD)] for start in starts for step in range(random.integers(2, 5))})
    labels = random.permutation([*classes, *classes, *random.choice(classes, random.integers(30))])
    predictions = np.where(random.random(len(labels)) < 0.3, random.choice(classes, len(labels)), labels)
    return pd.DataFrame({"label": labels, "prediction": predictions})


@pytest.mark.parametrize(("kind", "tables"), [("csv", 150), ("xlsx", 30), ("parquet", 40), ("frame", 40)])
def test_any_table_of_odd_labels_gives_the_counts_of_its_frame(kind, tables, tmp_path):
    for seed in range(tables):
        source = frame = odd_table([seed, len(kind)])
        if kind in WRITERS:
            WRITERS[kind](frame, source := tmp_path / f"odd.{kind}")
        result = certify(source)
        assert (result.errors, result.holdout_size) == ((frame.label != frame.prediction).sum(), len(frame)), frame
        assert {each.label: each.cases for each in result.classes} == frame.label.value_counts().to_dict(), frame


@pytest.mark.parametrize(
    ("name", "errors"), [("near-labels.csv", 12), ("sign-labels.csv", 20), ("huge-ids.parquet", 50)]
)
def test_known_faults(name, errors):
    result = certify(DATA / name)
    assert (result.errors, result.holdout_size) == (errors, 100)


@pytest.mark.parametrize("kind", ["Int64", "UInt64", "int64[pyarrow]", "int64", object])
def test_whole_numbers_too_large_for_a_float_stay_apart(kind):
    labels, predictions = (pd.Series([2**53 + step for step in steps], dtype=kind) for steps in ([0, 1] * 5, [0] * 10))
    assert certify(label=labels, prediction=predictions).errors == 5
    assert certify(pd.DataFrame({"label": labels, "model": predictions})).errors == 5


def test_floats_that_may_have_been_rounded_together_are_refused():
    with pytest.raises(InputError, match="too large"):
        certify(label=[2.0**53, 1.0, 1.0], prediction=[float(2**53 + 1), 1.0, 1.0])


def test_a_second_spelling_far_down_a_file_of_numbers(file_with):
    content = "label,model\n" + "3.1,3.1\n7,7\n" * 20_000 + "3.10,3.1\n07,7\n"
    assert certify(file_with(content)).errors == 2


@pytest.mark.parametrize(
    ("rows", "errors", "note"),
    [
        ("1,1.0 0,0.0 1,0.0", 1, ""),
        ("+1,1 -1,-1.0 +1,-1", 1, ""),
        ("1,1.000000000000000000e+00 0,1.000000000000000000e+00 0,0", 1, ""),
        ("TRUE,true FALSE,False TRUE,false", 1, ""),
        ("1,True 0,False 1,False", 1, "True as 1"),
        ("é,e\u0301 e,e e,é", 1, ""),
        ("01,1 02,2 12,12 12,1", 1, "so 1 was taken as 01"),
        ("0.50,0.5 1.00,1 0.50,1 1.00,1.0", 1, "so 0.5 was taken as 0.50"),
        ("1,1.0 0,abstain 0,0.0", 1, "no label has (abstain), which count as errors: line 3"),
        ("0.5,0.5 1,1.5 0.5,1 1,1 0.5,0.5", 2, "no label has (1.5)"),
        ("cat,cat Cat.,cat dog,dog", 1, "has both 'Cat.' and 'cat'"),
        ("1,1 1.0,1 other,other 1.0,1.0", 1, "has both 1 and 1.0"),
        ("0,0 1,1 unsure,1 1,1 0,0", 1, "unsure among numbers, taken as a class: line 4"),
        ("EU,EU NA,NA AS,NA", 1, "NA was taken as one of them"),
    ],
)
def test_spellings(rows, errors, note, file_with):
    result = certify(file_with("label,model\n" + rows.replace(" ", "\n")))
    assert result.errors == errors
    assert note in " ".join(result.notes) and bool(note) == bool(result.notes)


def test_a_class_that_may_be_spelled_in_two_ways_is_refused(file_with):
    with pytest.raises(InputError, match=r"it has 3\.1 and never 3\.10.* one class or two"):
        certify(file_with("label,model\n3.10,3.1\n3.9.2,3.9.2\n3.10,3.1\n"))


def test_a_word_for_a_gap_is_a_class_only_if_the_user_says_so(file_with):
    path = file_with("label,model\nnull,alt\nalt,main\nalt,alt\nmain,main\n")
    with pytest.raises(InputError, match=r"line 2, .* the label is missing; .* if that is a class"):
        certify(path)
    kept, left = certify(path, ignore_label="none"), certify(path, ignore_label="null")
    assert (kept.errors, kept.holdout_size, left.errors, left.holdout_size) == (2, 4, 1, 3)


@pytest.mark.parametrize("classes", [["3.1", "3.10"], ["$5", "€5"], ["x2", "x²"], ["007", "7"]])
def test_a_data_set_has_the_same_rule(classes, file_with):
    rows = "".join(f"{row * 0.37 % 1:.2f},{classes[row % 2]}\n" for row in range(20))
    dataset = load_training_set(file_with(f"x,label\n{rows}"), Reading(None))
    assert dataset.labels.tolist() == dataset.targets.tolist() == classes * 10
