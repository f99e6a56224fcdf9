"""`id` joins predictions to a file of labels, and refuses identifiers that do not pair up."""

import json
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from vcexplore import InputError, certify, versus

FAULTS = Path(__file__).parents[3] / "data" / "faults"
RANDOM = np.random.default_rng(0)
ROWS = np.arange(200)
LABELS = RANDOM.integers(2, size=200)
SOLUTION = pd.DataFrame({"key": ROWS + 1000, "label": LABELS, "ward": ROWS // 40})
SUBMISSION = pd.DataFrame({"key": ROWS + 1000, "pred": LABELS ^ (ROWS % 5 == 0)}).sample(frac=1, random_state=0)


@pytest.fixture
def solution(file_with):
    return file_with(SOLUTION.to_csv(index=False), "solution.csv")


@pytest.mark.parametrize(
    "line", ["submission-upper.csv --label-file solution.csv", "submission-code.csv --label-file solution-code.csv"]
)
def test_the_refusal_of_another_order_gives_the_command(line, cli, monkeypatch):
    monkeypatch.chdir(FAULTS)
    _, *words = shlex.split(cli("certify", line, "--json").err.splitlines()[1])
    result = json.loads(cli(" ".join(words)).out)
    assert "--id" in words and (result["errors"], result["holdout_size"], result["guaranteed"]) == (3, 60, True)


@pytest.mark.parametrize("spell", [int, float, "case-{}".format, lambda key: 2**60 + key])
def test_identifiers_of_any_type_beside_two_unnamed_indexes(spell, file_with):
    labels = file_with(SOLUTION.assign(key=SOLUTION.key.map(spell)).to_csv(), "labels.csv")
    frame = SUBMISSION.assign(key=SUBMISSION.key.map(spell)).reset_index(drop=True)
    for source in (frame, file_with(frame.to_csv())):
        result = certify(source, label_file=labels, id="key")
        assert (result.errors, result.holdout_size, result.guaranteed) == (40, 200, True)


def test_two_names_an_index_and_the_other_columns_of_the_labels(solution):
    assert certify(SUBMISSION.rename(columns={"key": "ref"}), label_file=solution, id="ref=key").errors == 40
    assert certify(SUBMISSION.set_index("key"), label_file=solution, id="key").errors == 40
    first_ward = certify(SUBMISSION, label_file=solution, id="key", where="ward=0")
    assert (first_ward.errors, first_ward.holdout_size) == (8, 40)
    (pair,) = versus(SUBMISSION.assign(pred_b=1 - SUBMISSION.pred), label_file=solution, id="key").pairs
    assert (pair.only_first, pair.only_second) == (40, 160)


@pytest.mark.parametrize(
    ("frame", "words"),
    [
        (SUBMISSION[SUBMISSION.key != 1005], r"solution.csv, line 7, .*1005 is not in the table; dropping"),
        (pd.concat([SUBMISSION, SUBMISSION[:2]]), "row 201, .* is repeated, like 1 more"),
        (SUBMISSION.replace({"key": {1005: 7}}), "7 is not in .*solution.csv"),
        (SUBMISSION.replace({"key": {1005: np.nan}}), "the id is missing"),
        (SUBMISSION.rename(columns={"key": "ref"}), "give A=B"),
    ],
)
def test_identifiers_that_do_not_pair_up(frame, words, solution):
    with pytest.raises(InputError, match=words):
        certify(frame, label_file=solution, id="key")


def test_labels_that_repeat_an_identifier(file_with):
    labels = file_with(pd.concat([SOLUTION, SOLUTION[:1]]).to_csv(index=False))
    with pytest.raises(InputError, match=r"line 202, .*1000 is repeated"):
        certify(SUBMISSION, label_file=labels, id="key")


def test_a_join_by_row_numbers_that_the_names_contradict(file_with):
    labels = file_with(SOLUTION.assign(row=ROWS).to_csv(index=False))
    with pytest.raises(InputError, match="for the same id"):
        certify(SUBMISSION.assign(row=ROWS), label_file=labels, id="row")


def test_id_needs_two_files_the_right_way_round(file_with):
    with pytest.raises(InputError, match="give both"):
        certify(SOLUTION.assign(pred=LABELS), id="key")
    with pytest.raises(InputError, match="swap the two files"):
        certify(SOLUTION, label_file=file_with(SUBMISSION.to_csv(index=False)), id="key")


def test_accents_match_however_they_are_stored(file_with):
    labels = file_with(SOLUTION.assign(key=SOLUTION.key.map("caf\u00e9{}".format)).to_csv(index=False))
    assert (
        certify(SUBMISSION.assign(key=SUBMISSION.key.map("cafe\u0301{}".format)), label_file=labels, id="key").errors
        == 40
    )


@pytest.mark.parametrize(("last", "words"), [("k1", "is repeated"), ("k999", "is not in"), ("null", "is missing")])
def test_names_that_do_not_pair_up(last, words, file_with):
    names = [f"k{row}" for row in ROWS[:-1]]
    labels = SOLUTION.assign(key=[*names, last if words == "is missing" else "k199"])
    with pytest.raises(InputError, match=words):
        certify(SUBMISSION.assign(key=[*names, last]), label_file=file_with(labels.to_csv(index=False)), id="key")
