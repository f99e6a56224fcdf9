"""Categories and missing values on their way to a learner."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

import vcexplore
from tests.intake import lookalikes
from vcexplore.core.data.dataset import Feature
from vcexplore.intake.readers.examples.dataset import Reading
from vcexplore.learning.estimators.accepted_inputs import takes_missing_values
from vcexplore.learning.estimators.encoding import Encoding
from vcexplore.learning.estimators.preparation import prepare_estimator
from vcexplore.learning.learners.built_in import learner_of
from vcexplore.shared.inputs.data import load_training_set
from vcexplore.shared.inputs.experiment import make_experiment

PASSENGERS = lookalikes.passengers()
SEEN = []


class Spy(ClassifierMixin, BaseEstimator):
    def fit(self, rows, labels):
        SEEN.append(rows)
        self.classes_ = np.unique(labels)
        return self

    def predict(self, rows):
        SEEN.append(rows)
        return np.zeros(len(rows), dtype=int)


def frame_of(content):
    return pd.read_csv(io.StringIO(content))


def measured(model, data, **options):
    SEEN.clear()
    return vcexplore.measure(model=model, data=data, sizes=[20, 40], runs=2, jobs=1, **options)


def by_hand(*more):
    words = OneHotEncoder(drop="if_binary", handle_unknown="ignore")
    numbers = SimpleImputer(strategy="median")
    columns = make_column_transformer((numbers, ["Pclass", "Age", "Fare"]), (words, ["Sex", "Embarked"]), *more)
    return make_pipeline(columns, RidgeClassifier())


def test_the_prepared_model_is_scikit_learns_and_takes_raw_rows(file_with):
    dataset = load_training_set(file_with(PASSENGERS), Reading("Survived"))
    estimator, (rows,), _ = prepare_estimator(RidgeClassifier(), dataset)
    model = pickle.loads(pickle.dumps(clone(estimator).fit(rows, dataset.targets)))
    frame, new = frame_of(PASSENGERS), frame_of(lookalikes.passengers(seed=1))
    wanted = by_hand().fit(frame, frame.Survived)
    for raw in (new, new.iloc[:, ::-1], new.to_numpy(), new.drop(columns="Survived").to_numpy()):
        np.testing.assert_allclose(model.decision_function(raw), wanted.decision_function(new), atol=1e-9)
    assert model.predict(new).tolist() == wanted.predict(new).tolist()
    with pytest.raises(vcexplore.InputError, match="lack the column 'Age'"):
        model.predict(new.drop(columns="Age"))


def test_held_out_rows_teach_the_encoding_nothing():
    frame = pd.DataFrame({"x": [1, 3, np.nan, 1000, 2000, np.nan], "c": list("ababzz"), "y": [0, 1] * 3})
    experiment = make_experiment(learner_of(Spy(), None), load_training_set(frame, Reading(), Spy()), 0, [])
    SEEN.clear()
    experiment.predictions(experiment.source.features, np.array([[0, 1] * 3]) > 0, np.arange(6)[None] < 3, 0, "")
    assert SEEN[1].tolist() == [[1, 0], [3, 1], [2, 0], [1000, 1], [2000, 0], [2, 0]]


def test_each_fold_is_encoded_by_its_own_training_rows(file_with, monkeypatch):
    sizes, fitted = [], Encoding.fitted
    monkeypatch.setattr(Encoding, "fitted", lambda columns, rows: sizes.append(len(rows)) or fitted(columns, rows))
    vcexplore.select(data=file_with(PASSENGERS), label="Survived", degrees=[1], folds=3, standardise=True)
    assert sizes == [120, 80, 80, 80]


def test_only_the_commonest_categories_get_inputs():
    codes = np.r_[np.arange(150), np.arange(50, 150)].astype(float)[:, None]
    encoded = Encoding.fitted([Feature("c", 0, "text")], codes)(codes)
    assert encoded.shape == (250, 100) and encoded.sum(axis=1).tolist() == [0] * 50 + [1] * 200


def test_a_pipeline_gets_the_frame_that_pandas_would_make(file_with):
    whole = frame_of(PASSENGERS)
    for data in (whole, file_with(PASSENGERS)):
        measured(make_pipeline(FunctionTransformer(), Spy()), data, label="Survived")
        given = max(SEEN, key=len)
        pd.testing.assert_frame_equal(given, whole.loc[given.index, ["Pclass", "Sex", "Age", "Fare", "Embarked"]])
        assert given.Age.isna().any()


def test_a_pipeline_keeps_the_columns_that_it_asks_for(file_with):
    path = file_with(PASSENGERS)
    named = measured(by_hand(("passthrough", ["PassengerId"])), path, label="Survived")
    assert named.examples.dropped == ("Name", "Ticket", "Cabin")
    by_place = make_pipeline(make_column_transformer(("passthrough", [1, 6])), Spy())
    assert not measured(by_place, path, label="Survived").examples.dropped
    assert set(max(SEEN, key=len)[:, 0]) == {1, 2, 3}


def test_a_pipeline_written_for_arrays_still_runs_on_a_table():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(90, 3)), columns=list("abc")).assign(y=[0, 1] * 45)
    model = make_pipeline(FunctionTransformer(lambda rows: rows[:, :2]), RidgeClassifier())
    assert measured(model, frame).sizes == measured(RidgeClassifier(), frame.drop(columns="c")).sizes


def test_a_pipeline_of_numbers_alone_is_given_numbers(file_with):
    result = measured(make_pipeline(StandardScaler(), RidgeClassifier()), file_with(PASSENGERS), label="Survived")
    assert result.inputs == 3 + 1 + 4 and any("median" in note for note in result.notes)


def test_gaps_go_to_a_model_that_takes_them():
    # Whether the value is missing is all that tells the classes apart, and a median would hide it.
    frame = pd.DataFrame({"x": [1.0, np.nan] * 40, "y": [0, 1] * 40})
    dataset = load_training_set(frame, Reading())
    estimator, (rows,), _ = prepare_estimator(DecisionTreeClassifier(), dataset)
    assert np.isnan(rows).sum() == 40 and isinstance(estimator, DecisionTreeClassifier)
    assert "as they are" in " ".join(measured(DecisionTreeClassifier(), frame).notes)


@pytest.mark.parametrize(
    ("model", "wanted"),
    [
        (RidgeClassifier(), False),
        (HistGradientBoostingClassifier(), True),
        (make_pipeline(StandardScaler(), RidgeClassifier()), False),
        (make_pipeline(StandardScaler(), SimpleImputer(), RidgeClassifier()), True),
        (GridSearchCV(make_pipeline(SimpleImputer(), RidgeClassifier()), {}), True),
    ],
)
def test_which_models_take_gaps(model, wanted):
    assert takes_missing_values(model) == wanted


def test_no_limit_on_h_is_claimed_once_medians_are_learned(file_with):
    path = file_with(PASSENGERS)
    assert measured("least-squares", path, label="Survived").proved_vc_dim is None
    assert measured("least-squares", path, label="Survived", missing="drop").proved_vc_dim == 3 + 1 + 3 + 1
