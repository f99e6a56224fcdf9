"""The split is independent of the file, and data or code that show a broken condition earn no guarantee."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_digits, load_iris
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from tests.features.certify.test_trained import ALL, Spy, blobs, unseen
from vcexplore import InputError, certify
from vcexplore.learning.certifying.forms import NoFamily, form_of


@pytest.fixture
def wards():
    inputs, labels = blobs(90)
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"dose": inputs[:, 0], "age": np.where(rng.random(90) < 0.1, np.nan, inputs[:, 1])})
    return frame.assign(ward=rng.choice(["north", "south", "east"], 90), outcome=np.where(labels, "ill", "well"))


def test_the_same_rows_give_the_same_answer_in_any_order_and_format(wards, tmp_path):
    declared = wards.astype({"ward": pd.CategoricalDtype(["south", "north", "east"])})
    wards.sort_values("outcome").to_csv(tmp_path / "sorted.csv")
    wards[::-1].to_excel(tmp_path / "reversed.xlsx", index=False)
    declared.sample(frac=1, random_state=0).to_parquet(tmp_path / "shuffled.parquet", index=False)
    answers = [
        certify(model="ridge", data=data, label="outcome", method="holdout,compression", set_aside=0.5)
        for data in (wards, *tmp_path.glob("*.*"))
    ]
    found = {tuple((each.risk_limit, each.errors, each.picks) for each in answer.methods) for answer in answers}
    assert len(answers) == 4 and len(found) == 1 and len({answer.classes for answer in answers}) == 1


def test_files_of_one_length_do_not_meet_one_split():
    """With a permutation from the seed alone, every sorted file would hold out the same count of each class."""
    held_out = []
    for seed in range(40):
        inputs, labels = np.random.default_rng(seed).normal(size=(100, 2)), np.repeat([0, 1], 50)
        held_out.append(unseen(certify(model=Spy(), data=(inputs, labels)).model, inputs))
    ones = np.array(held_out)[:, 50:].sum(axis=1)
    # The hypergeometric law has mean 15 and deviation 2.3.
    assert abs(ones.mean() - 15) < 1.2 and 1.5 < ones.std() < 3.1


def test_another_seed_gives_another_split():
    inputs, labels = blobs(100)
    first, second = (unseen(certify(model=Spy(), data=(inputs, labels), seed=seed).model, inputs) for seed in (0, 1))
    assert not np.array_equal(first, second)


def oversampled():
    frame = load_breast_cancer(as_frame=True).frame
    return pd.concat([frame, frame[frame.target == 0].sample(145, replace=True, random_state=0)], ignore_index=True)


@pytest.mark.parametrize("method", ALL.split(",")[:2])
def test_oversampled_data_are_no_guarantee_and_pass_no_gate(method):
    result = certify(model="ridge", data=oversampled().reset_index(), label="target", method=method, max_error="90%")
    assert (result.guaranteed, result.passed) == (False, False)
    assert result.statement.startswith("This is not a guarantee: 145 of the 714 rows repeat")


def test_only_an_assumption_overrules_that():
    frame = oversampled()
    assert not certify(model="ridge", data=frame.assign(case_id=frame.index), label="target").guaranteed
    assert certify(model="ridge", data=frame, label="target", assume="independent").guaranteed


def few_kinds(noise):
    rng = np.random.default_rng(0)
    kinds = rng.integers(50, size=600)
    return rng.normal(size=(50, 8))[kinds], (kinds % 2) ^ (rng.random(600) < noise)


BITS = np.random.default_rng(0).integers(2, size=(1000, 10))


@pytest.mark.parametrize(
    "data",
    [load_iris(return_X_y=True), load_digits(return_X_y=True), (BITS, BITS[:, 0] | BITS[:, 1]), few_kinds(0.2)],
    ids=["iris", "digits", "bits that agree by chance", "few kinds, with labels that differ"],
)
def test_rows_that_happen_to_agree_raise_no_alarm(data):
    assert certify(model=KNeighborsClassifier(), data=data).guaranteed


def test_labelled_rows_among_the_unlabelled_are_no_guarantee():
    inputs, labels = blobs(100)
    cases = np.concatenate([blobs(100, seed=1)[0], inputs[:40]])
    assert "40 of the 140 unlabelled" in certify(model=Spy(), data=(inputs, labels), unlabelled=cases).doubts[0].shows


def select_with(selector, rows):
    return selector.transform(rows)


@pytest.mark.parametrize(
    "hide",
    [
        lambda fitted: partial(select_with, fitted),
        lambda fitted: partial(lambda rows, selector: selector.transform(rows), selector=fitted),
        lambda fitted: lambda rows: fitted.transform(rows),
        lambda fitted: lambda rows, held=(fitted,): held[0].transform(rows),
    ],
    ids=["partial", "keyword", "closure", "default"],
)
def test_a_fitted_part_is_found_inside_a_function(hide):
    data = blobs(60)
    model = make_pipeline(FunctionTransformer(hide(SelectKBest(k=1).fit(*data))), RidgeClassifier())
    with pytest.raises(InputError, match="SelectKBest that was fitted beforehand"):
        certify(model=model, data=data)


def test_a_parameter_that_no_proof_has_reviewed_rules_growth_out(monkeypatch):
    usual = DecisionTreeClassifier.get_params
    monkeypatch.setattr(
        DecisionTreeClassifier, "get_params", lambda tree, deep=True: usual(tree, deep) | {"categorical_features": [0]}
    )
    with pytest.raises(NoFamily, match="categorical_features"):
        form_of(DecisionTreeClassifier(), 2)


def test_pandas_own_missing_value_in_an_imputer(wards):
    model = make_pipeline(SimpleImputer(missing_values=pd.NA), LogisticRegression())
    assert 0 < certify(model=model, data=wards.drop(columns="ward"), label="outcome", method="growth").risk_limit < 1


@pytest.mark.filterwarnings("ignore:X has feature names")  # as for any pipeline that was fitted on arrays
@pytest.mark.parametrize("columns", [["dose", "outcome"], ["dose", "age", "ward", "outcome"]])
def test_the_model_can_be_asked_for_frames_as_any_pipeline_can(wards, columns, tmp_path):
    wards[columns].to_csv(tmp_path / "wards.csv", index=False)
    for data in (wards[columns], tmp_path / "wards.csv"):
        model = certify(model=make_pipeline(StandardScaler(), LogisticRegression()), data=data, label="outcome").model
        before = model.predict(wards[columns])
        assert (model.set_output(transform="pandas").predict(wards[columns]) == before).all()
