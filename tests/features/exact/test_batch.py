"""A file of questions is read by columns, and must give what each row gives alone."""

import numpy as np
import pytest

import vcexplore
from tests import oracle

# Two plain rows come first, so that the odd one is met by the reading of whole columns.
PLAIN = {"m": "20", "l": "8", "n": "12", "p": "5", "mu": "0.25", "eta": "0.1", "side": "upper"}


def file_of(columns, **last):
    rows = [PLAIN, PLAIN, PLAIN | last]
    return "\n".join([columns, *(",".join(row[name] for name in columns.split(",")) for row in rows)])


@pytest.mark.parametrize(
    ("columns", "last", "arguments", "law"),
    [
        ("m,l,p", {"m": "3e1", "l": "10.0"}, {}, (30, 10, 5)),
        ("m,n,p", {"n": "007"}, {}, (20, 13, 5)),
        ("l,n,mu", {"mu": "1/3", "n": "13"}, {}, (21, 8, 7)),
        ("l,p", {"l": "9"}, {}, (18, 9, 5)),
        ("l,p", {"l": "9"}, {"pool_size": "40"}, (40, 9, 5)),
        ("m,l", {"m": "50"}, {"mu": "10%"}, (50, 8, 5)),
        ("m,l", {"m": "50"}, {"pool_errors": 7}, (50, 8, 7)),
        ("m,l,n,p", {"l": "", "n": "3"}, {}, (20, 17, 5)),
        ("m,l,n,p", {"n": "", "l": "3"}, {}, (20, 3, 5)),
        ("m,l,p,mu", {"p": "", "mu": "0.5"}, {}, (20, 8, 10)),
        ("m,l,p,mu", {"p": "9", "mu": ""}, {}, (20, 8, 9)),
    ],
)
def test_any_columns_that_settle_a_question(columns, last, arguments, law, file_with):
    row = vcexplore.epsilon(batch=file_with(file_of(columns, **last)), **arguments).rows[-1]
    pool, train, _ = law
    assert (row["numerator"], row["denominator"]) == (oracle.epsilon(*law, "0.05", "two"), train * (pool - train))


@pytest.mark.parametrize(
    ("columns", "last"),
    [
        *(("m,l,p", {"m": cell}) for cell in ("8", "0", "-20", "1000000001", "9" * 30, "20.5", "", "x", "٢٠", "2²")),
        *(("m,l,p", {"l": cell}) for cell in ("0", "20", "-1", "")),
        *(("m,n,p", {name: cell}) for name in "mn" for cell in ("0", "x", "")),
        *(("l,n,p", {"n": cell}) for cell in ("0", "x", "1000000000")),
        *(("m,l,n,p", {"n": cell}) for cell in ("11", "x")),
        ("m,l,n,p", {"m": "7", "n": "x"}),
        ("m,l,n,p", {"m": "", "n": ""}),
        ("l,p", {"l": "500000001"}),
        *(("m,l,p", {"p": cell}) for cell in ("21", "-1", "")),
        *(("m,l,mu", {"mu": cell}) for cell in ("1.5", "x", "")),
        *(("m,l,p,mu", cells) for cells in ({"mu": "0.5"}, {"mu": "x"}, {"p": "x"}, {"p": "", "mu": ""})),
        *(("m,l,p,eta", {"eta": cell}) for cell in ("0", "1", "x", "")),
        *(("m,l,p,side", {"side": cell}) for cell in ("left", "")),
    ],
)
def test_a_bad_row_among_good_ones_is_located(columns, last, file_with):
    with pytest.raises(vcexplore.InputError, match="line 4"):
        vcexplore.epsilon(batch=file_with(file_of(columns, **last)))


def test_unrelated_rows_equal_the_oracle_and_each_counts_once_in_the_progress(file_with):
    rng = np.random.default_rng(0)
    pools = rng.integers(2, 120, 300)
    columns = pools, rng.integers(1, pools), rng.integers(0, pools + 1)
    columns += rng.choice(["0.5", "0.05", "1e-9"], 300), rng.choice(oracle.SIDES, 300)
    questions = [*zip(*(column.tolist() for column in columns), strict=True), (1000, 500, 100, "0.05", "two")]
    text, seen = "m,l,p,eta,side\n" + "\n".join(",".join(map(str, question)) for question in questions), []
    rows = vcexplore.epsilon(batch=file_with(text), progress=lambda *step: seen.append(step)).rows
    assert [row["numerator"] for row in rows] == [oracle.epsilon(*question) for question in questions]
    assert seen == sorted(seen) and seen[-1] == (301, 301) and {total for _, total in seen} == {301}
