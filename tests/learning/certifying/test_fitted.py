"""A model that is already fitted is scored as it is, with every row as a held-out case."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from tests import oracle
from tests.features.certify.test_trained import blobs
from vcexplore import InputError, LearnerError, certify

X_TRAIN, Y_TRAIN = blobs(300)
X, Y = blobs(300, seed=1)
#: Taught the wrong way round.
BAD = LogisticRegression().fit(X_TRAIN, 1 - Y_TRAIN)


class OnlyPredicts:
    def __init__(self, rule):
        self.predict = rule


class Unconventional(ClassifierMixin, BaseEstimator):
    """What it learns has no underscore at its end."""

    def __init__(self):
        self.inner = None

    def fit(self, inputs, labels):
        self.inner = LogisticRegression().fit(inputs, labels)
        return self

    def predict(self, inputs):
        return self.inner.predict(inputs)


@pytest.mark.parametrize(
    "model",
    [
        BAD,
        FrozenEstimator(BAD),
        OnlyPredicts(BAD.predict),
        Unconventional().fit(X_TRAIN, 1 - Y_TRAIN),
        make_pipeline(StandardScaler(), LogisticRegression()).fit(X_TRAIN, 1 - Y_TRAIN),
        GridSearchCV(SVC(), {"C": [1, 2]}, cv=2).fit(X_TRAIN, 1 - Y_TRAIN),
    ],
    ids=lambda model: type(model).__name__,
)
def test_that_very_model_is_scored_on_all_the_rows(model):
    errors = int((model.predict(X) != Y).sum())
    result = certify(model=model, data=(X, Y), max_error="20%", min_recall={1: "80%"}, tried=3)
    assert errors > 250 and (result.errors, result.holdout_size) == (errors, 300) and result.model is model
    assert result.risk_limit == pytest.approx(oracle.binomial_limit(errors, 300, 0.05 / 3))
    assert (result.guaranteed, result.passed) == (True, False)
    assert [each.cases for each in result.classes] == np.bincount(Y).tolist()
    assert "trained on" not in result.statement and "at random (" not in result.statement


def test_neither_the_model_nor_the_rows_are_changed():
    model = make_pipeline(StandardScaler(copy=False), LogisticRegression()).fit(X_TRAIN.copy(), Y_TRAIN)
    before, rows = pickle.dumps(model), X.copy()
    assert certify(model=model, data=(rows, Y)).errors == (model.predict(X.copy()) != Y).sum()
    assert pickle.dumps(model) == before and np.array_equal(rows, X)


@pytest.mark.parametrize(
    "given",
    [X.tolist(), sparse.csr_matrix(X), X.reshape(300, 2, 1), pd.DataFrame(X, columns=["a", "b"]).assign(id=range(300))],
    ids=["lists", "sparse", "images", "a frame with an identifier"],
)
def test_the_model_gets_its_rows_as_they_were_given(given):
    received = []

    def zeros(rows):
        received.append(rows)
        return np.zeros(np.shape(rows)[0], dtype=int)

    assert certify(model=OnlyPredicts(zeros), data=(given, Y)).errors == Y.sum()
    assert {type(rows) for rows in received} == {type(given)} and np.shape(received[0]) == np.shape(given)


def test_texts():
    texts = [f"{'good' if label else 'bad'} film number {row}" for row, label in enumerate(Y)]
    model = make_pipeline(CountVectorizer(), LogisticRegression()).fit(["good", "bad"], [1, 0])
    assert certify(model=model, data=(texts, Y)).errors == 0


def test_a_file_on_the_command_line_with_groups_and_a_report(cli, tmp_path, monkeypatch):
    frame = pd.DataFrame({"patient_id": np.arange(300) // 3, "b": X[:, 1], "a": X[:, 0], "label": Y})
    frame.to_csv(tmp_path / "test.csv", index=False)
    named = LogisticRegression().fit(pd.DataFrame(X_TRAIN, columns=["a", "b"]), Y_TRAIN)
    monkeypatch.setattr(f"{__name__}.BAD", named)
    command = ["certify", "--model", f"{__name__}:BAD", "--data", tmp_path / "test.csv", "--json"]
    assert json.loads(cli(*command).out)["guaranteed"] is False
    answer = json.loads(cli(*command, "--group", "patient_id", "--report", tmp_path / "report.md").out)
    assert (answer["guaranteed"], answer["methods"][0]["groups"]) == (True, 100)
    assert answer["errors"] == (named.predict(frame[["a", "b"]]) != Y).sum()
    assert "the model as it was given" in (tmp_path / "report.md").read_text()


def test_rows_that_are_left_out_do_not_shift_the_others():
    labels = np.where(np.arange(300) % 3, Y, 7)
    result = certify(model=BAD, data=(X, labels), ignore_label=7)
    assert (result.holdout_size, result.errors) == (200, (BAD.predict(X) != labels)[labels != 7].sum())
    assert result.subset == "the cases whose label is not 7"


def test_a_class_that_no_row_has_is_an_error():
    assert (
        certify(model=OnlyPredicts(lambda rows: np.where(rows[:, 0] > 0, 2, 0)), data=(X, Y)).errors
        == ((X[:, 0] > 0) | (Y == 1)).sum()
    )


@pytest.mark.parametrize(
    "model, message",
    [
        (LinearRegression().fit(X_TRAIN, Y_TRAIN), "not scores"),
        (LogisticRegression().fit(X_TRAIN, np.where(Y_TRAIN, "ill", "well")), "never one of the labels"),
        (make_pipeline(StandardScaler(), BAD), r"sklearn\.clone"),
    ],
)
def test_models_that_give_no_labels(model, message):
    with pytest.raises(LearnerError, match=message):
        certify(model=model, data=(X, Y))


@pytest.mark.parametrize(
    "flag",
    [{"method": "growth"}, {"holdout": 0.3}, {"param": "C=1"}, {"unlabelled": X}, {"save": "model.pkl"}],
    ids=list,
)
def test_training_flags_are_refused(flag):
    with pytest.raises(InputError, match=r"already fitted.*sklearn\.clone"):
        certify(model=BAD, data=(X, Y), **flag)


def test_a_clone_is_trained():
    result = certify(model=clone(BAD), data=(X, Y))
    assert (result.holdout_size, result.already_fitted) == (90, False) and result.errors < 20


@pytest.mark.parametrize(
    "model",
    [
        DecisionTreeClassifier(random_state=0),
        RandomForestClassifier(5, random_state=0),
        GradientBoostingClassifier(n_estimators=3, max_depth=12, random_state=0),
        make_pipeline(StandardScaler(), KNeighborsClassifier(1)),
        SVC(gamma=50),
    ],
    ids=lambda model: type(model).__name__,
)
def test_a_model_that_shows_its_training_rows_gets_no_guarantee_on_them(model):
    noise = np.random.default_rng(0).permutation(Y)
    model = clone(model).fit(X_TRAIN, noise)
    assert not certify(model=model, data=(X_TRAIN, noise)).guaranteed
    assert not certify(model=model, data=(np.vstack([X_TRAIN, X[:100]]), np.append(noise, Y[:100]))).guaranteed
    assert certify(model=model, data=(X_TRAIN, noise), assume="unseen").guaranteed
    assert certify(model=model, data=(X, noise)).guaranteed


def test_a_scaler_that_has_the_means_of_these_rows():
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(X, Y)
    assert "their means" in certify(model=model, data=(X, Y)).doubts[0].shows
    assert certify(model=clone(model).fit(scale(X_TRAIN), Y_TRAIN), data=(scale(X), Y)).guaranteed


def test_a_column_that_marks_training_rows():
    frame = pd.DataFrame({"a": X[:, 0], "split": ["train", "test"] * 150, "label": Y})
    model = LogisticRegression().fit(pd.DataFrame({"a": X_TRAIN[:, 0]}), Y_TRAIN)
    assert "split" in certify(model=model, data=frame).doubts[0].shows
    assert certify(model=model, data=frame[frame.split == "test"]).guaranteed


def test_statistics_of_the_batch():
    model = OnlyPredicts(lambda rows: (scale(rows)[:, 0] > 0).astype(int))
    assert "rows beside it" in certify(model=model, data=(X, Y)).doubts[0].shows
