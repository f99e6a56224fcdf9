"""Below the header, a row that has the table's shape is data; and input past a limit is refused at once."""

import gzip

import numpy as np
import pandas as pd
import pytest

from tests import oracle
from vcexplore import InputError, certify

DATA = oracle.DATA / "predictions"


@pytest.mark.parametrize(
    ("name", "errors", "size"),
    [("title-rows", 3, 8), ("hash-rows", 20, 100), ("semicolon-labels", 1, 6), ("cyrillic-cp1251", 18, 120)],
)
def test_known_files(name, errors, size):
    result = certify(DATA / f"{name}.csv")
    assert (result.errors, result.holdout_size) == (errors, size)


def test_card_ranks_in_any_order(file_with):
    rng, ranks = np.random.default_rng(0), [*map(str, range(2, 11)), *"JQKA"]
    for _ in range(60):
        frame = pd.DataFrame(rng.choice(ranks, (30, 2)), columns=["label", "model"])
        result = certify(file_with("Run 3\n" * int(rng.integers(2)) + frame.to_csv(index=False)))
        assert (result.errors, result.holdout_size) == ((frame.label != frame.model).sum(), 30)


def test_no_note_claims_that_a_label_was_read_as_a_number():
    assert not certify(DATA / "sign-labels.csv").notes


def test_an_encoding_is_named_and_can_be_given(cli):
    path = DATA / "cyrillic-cp1251.csv"
    assert "cp1251, not as UTF-8" in certify(path).notes[0]
    classes = sorted(set(pd.read_csv(path, encoding="cp1251").label))
    assert [each.label for each in certify(path, encoding="cp1251").classes] == classes
    assert "--encoding must name an encoding" in cli("certify --encoding rot13", path).err


def test_too_many_columns_are_refused_from_the_header(file_with):
    with pytest.raises(InputError, match="100,000 columns; the most is 65,536"):
        certify(file_with(("0," * 99_999 + "0\n") * 4))
    with pytest.raises(InputError, match="1,000,000 columns; the most is 65,536"):
        certify(model="logistic", data=DATA / "index-1e6.svm")


def test_an_endless_line_is_refused(file_with):
    with pytest.raises(InputError, match="a line of more than 20 MB"):
        certify(file_with(gzip.compress(b"0" * 10**6) * 500, "long.csv.gz"))
