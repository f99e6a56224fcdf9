"""`certify` with a model, on rows that come in groups."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegressionCV
from sklearn.model_selection import GroupKFold
from sklearn.neighbors import KNeighborsClassifier

from tests import oracle
from vcexplore import InputError, certify
from vcexplore.report.finding import report_of

NEAREST = KNeighborsClassifier(1)


def patients(seed, count=60):
    """Each has a label by a coin flip, and rows that lie together. So any model errs on half of all new patients."""
    rng = np.random.default_rng(seed)
    patient = np.repeat(np.arange(count), rng.integers(2, 9, count))
    place = rng.normal(size=(count, 2))[patient] + rng.normal(size=(len(patient), 2)) / 1000
    labels = rng.integers(2, size=count)[patient]
    return pd.DataFrame({"patient_id": patient, "a": place[:, 0], "b": place[:, 1], "label": labels})


def test_near_copies_earn_no_guarantee_unless_they_are_grouped():
    by_rows = certify(model=NEAREST, data=patients(0))
    assert by_rows.risk_limit < 0.3 and not by_rows.guaranteed and "--group patient_id" in by_rows.statement
    limits = [certify(model=NEAREST, data=patients(seed), group="patient_id").risk_limit for seed in range(40)]
    assert np.count_nonzero(np.array(limits) < 0.5) <= 4


def test_the_limit_is_gaffkes_on_whole_groups_that_were_not_trained_on():
    frame = patients(1)
    result = certify(model=NEAREST, data=frame, group="patient_id", tried=2)
    held_out = frame[~frame.a.isin(result.model[-1]._fit_X[:, 0])]
    assert frame.patient_id.isin(held_out.patient_id).sum() == len(held_out) == result.holdout_size
    rates = (result.model.predict(held_out) != held_out.label).groupby(held_out.patient_id).mean()
    assert (result.best.groups, result.observed_risk) == (18, pytest.approx(rates.mean()))
    assert result.risk_limit == pytest.approx(oracle.gaffke_limit(rates, 0.025), abs=1e-6)
    assert "averaged over groups" in result.statement and "Clopper" not in result.statement
    report = report_of(result)
    assert report.charts(result) and report.tables(result) and report.rows(result)


def test_groups_may_come_apart_from_the_rows():
    frame = patients(2)
    apart = certify(model=NEAREST, data=(frame[["a", "b"]], frame.label), group=frame.patient_id)
    assert apart.risk_limit == certify(model=NEAREST, data=frame, group="patient_id").risk_limit


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"method": "holdout,growth"}, "holdout alone"),
        ({"future_size": 10}, "independent rows"),
        ({"unlabelled": np.zeros((2, 2))}, "independent rows"),
        ({"group": "label"}, "must not both be"),
        ({"group": [1, 2]}, "one value for each"),
        ({"holdout": 0.001}, "less than one group"),
    ],
)
def test_what_groups_do_not_allow_is_refused(options, words):
    with pytest.raises(InputError, match=words):
        certify(model=NEAREST, data=patients(0), **({"group": "patient_id"} | options))


def test_dropping_the_identifier_does_not_overrule_the_doubt_and_an_assumption_does():
    frame = patients(0)
    assert not certify(model=NEAREST, data=frame, drop="patient_id").guaranteed
    assert certify(model=NEAREST, data=frame, assume="independent").guaranteed
    assert certify(model=NEAREST, data=frame, group="patient_id").guaranteed


def test_groups_that_divide_a_patient_are_no_guarantee():
    frame = patients(0).assign(visit=lambda rows: np.arange(len(rows)) // 2)
    assert "in several groups" in certify(model=NEAREST, data=frame, group="visit").doubts[0].shows


def test_a_splitter_inside_the_model_gets_the_groups():
    model = LogisticRegressionCV(Cs=2, cv=GroupKFold(3))
    assert certify(model=model, data=patients(3), group="patient_id").best.groups == 18


def test_neither_the_order_of_the_rows_nor_the_names_of_the_groups_matter():
    frame = patients(4)
    other = frame.sample(frac=1, random_state=1).assign(
        patient_id=lambda rows: "p" + (99 - rows.patient_id).astype(str)
    )
    first, second = (certify(model=NEAREST, data=each, group="patient_id") for each in (frame, other))
    assert np.array_equal(first.model[-1]._fit_X, second.model[-1]._fit_X)
    assert (first.risk_limit, first.classes) == (second.risk_limit, second.classes)
