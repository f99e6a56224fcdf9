"""Data that show a broken condition earn no guarantee, and clean data earn one with no flag."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.datasets import make_moons
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import AdaBoostClassifier, StackingClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler, scale

from tests.features.certify.test_trained import blobs
from vcexplore import InputError, certify
from vcexplore.learning.learners.cut_classifiers import IntervalClassifier


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def noise(rng, rows=300, columns="abcde"):
    return pd.DataFrame(rng.normal(size=(rows, len(columns))), columns=list(columns)).assign(
        label=rng.integers(2, size=rows)
    )


def doubts(data, **arguments):
    return " ".join(map(str, certify(model="stump", data=data, **arguments).doubts))


def copies(frame, times=5):
    return pd.concat([frame] * times, ignore_index=True).sample(frac=1, random_state=0, ignore_index=True)


def jittered(frame, rng):
    return frame + 0.01 * rng.normal(size=frame.shape) * (frame.columns != "label")


def series(rng, rows=600):
    walk = pd.DataFrame(rng.normal(size=(rows, 4)).cumsum(axis=0), columns=list("abcd"))
    return walk.assign(label=np.arange(rows) // 40 % 2)


def titanic(rng, rows=900):
    first, woman = rng.choice(3, rows, p=[0.25, 0.2, 0.55]), rng.random(rows) < 0.35
    return pd.DataFrame(
        {
            "PassengerId": np.arange(rows) + 1,
            "Pclass": first + 1,
            "Sex": np.where(woman, "female", "male"),
            "Age": np.where(rng.random(rows) < 0.2, np.nan, rng.normal(30, 12, rows).clip(1).round()),
            "SibSp": rng.poisson(0.5, rows),
            "Fare": np.array([80, 20, 8])[first] * rng.choice([1, 1, 1, 1.5, 2], rows),
            "label": (rng.random(rows) < 0.15 + 0.6 * woman).astype(int),
        }
    )


def votes(rng, rows=435):
    party = rng.integers(2, size=rows)
    return party[:, None] ^ (rng.random((rows, 16)) < 0.08), party


def cells_and_a_measurement(rng, rows=400):
    return np.column_stack([rng.integers(2, size=(rows, 5)), rng.normal(size=rows)]), rng.integers(2, size=rows)


CLEAN = {
    **{name: lambda rng, name=name: f"sklearn:{name}" for name in ("iris", "wine", "digits", "breast_cancer")},
    "titanic": titanic,
    "titanic, sorted by class": lambda rng: titanic(rng).drop(columns="PassengerId").sort_values("label"),
    "votes along party lines": votes,
    "cells and a measurement": cells_and_a_measurement,
    "points on curves": lambda rng: make_moons(400, random_state=0),
    "whole numbers that decide the label": lambda rng: noise(rng).assign(
        age=(age := rng.integers(18, 90, 300)), label=(age > 50) ^ (rng.random(300) < 0.05)
    ),
    "one input": lambda rng: noise(rng, columns="a"),
    "sorted by an input": lambda rng: (
        noise(rng).assign(b=lambda f: f.a * 2, c=lambda f: f.a**3, d=lambda f: -f.a).sort_values("a")
    ),
    "body weight": lambda rng: noise(rng).assign(weight=rng.normal(70, 10, 300).round()),
    "dates, sorted by class": lambda rng: (
        noise(rng).assign(date=pd.date_range("2020", periods=300)).sort_values("label")
    ),
    "numbered after sorting": lambda rng: noise(rng).sort_values("label").assign(id=range(300)),
}


@pytest.mark.parametrize("name", CLEAN)
def test_clean_data_are_guaranteed_and_no_note_concedes(name, rng):
    result = certify(model="stump", data=CLEAN[name](rng))
    assert (result.doubts, result.subset) == ((), None)
    assert not re.search(r"\b(may|might|seems?|if)\b", " ".join(result.notes), re.IGNORECASE)


@pytest.mark.parametrize("column, keep", [("id", None), ("case_id", None), ("id", "id")])
def test_an_identifier_does_not_make_copies_independent(column, keep, rng):
    frame = copies(noise(rng)).assign(**{column: range(1500)})
    assert "1,200 of the 1,500 rows repeat" in doubts(frame, keep=keep)
    result = certify(model="stump", data=frame, assume="independent")
    assert result.guaranteed and "stated and not checked" in result.statement


def test_near_copies(rng):
    frame = copies(noise(rng).assign(source=range(300)))
    near = jittered(frame.drop(columns="source"), rng)
    assert "near copy" in doubts(near) and "near copy" in doubts(near, group=np.arange(1500) // 3)
    assert not doubts(near, group=frame.source.to_numpy())


@pytest.mark.parametrize("column", ["height", "name"])
def test_several_visits_of_subjects_without_an_identifier(column, rng):
    subjects = rng.permutation(np.arange(600) // 4)
    own = {"height": rng.normal(170, 10, 150), "name": np.array([f"mouse {each}" for each in range(150)])}[column]
    frame = noise(rng, 600).assign(**{column: own[subjects]}, label=rng.integers(2, size=150)[subjects])
    assert f"share a value of '{column}'" in doubts(frame) and not doubts(frame, group=subjects)


def test_near_copies_of_the_rarest_class_alone(rng):
    frame = noise(rng, 600).assign(label=(np.arange(600) < 40).astype(int))
    assert "near copy" in doubts(pd.concat([frame, jittered(copies(frame[:40]), rng)], ignore_index=True))


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y %H:%M", "%d %b %Y"])
def test_labels_in_streaks_along_a_date(form, rng):
    frame = series(rng).assign(day=pd.date_range("2020", periods=600).strftime(form)).sample(frac=1, random_state=0)
    assert "streaks along column 6 (day)" in doubts(frame, drop="day")


def test_other_forms_of_a_time_series(rng):
    frame = series(rng)
    assert "streaks" in doubts(frame.assign(timestamp=1.6e9 + np.arange(600)))
    assert "in the index" in doubts(frame.set_index(pd.date_range("2020", periods=600)))
    assert "as in a recording" in doubts(frame)
    assert not doubts(frame.assign(date=pd.date_range("2020", periods=600)), group=np.arange(600) // 60)


@pytest.mark.parametrize("name", ["Freq", "sample_weight", "weight", "Anzahl"])
def test_counts_and_weights(name, rng):
    grid = pd.DataFrame({"u": np.arange(400) // 20, "w": np.arange(400) % 20, "label": rng.integers(2, size=400)})
    frame = grid.assign(**{name: np.where(rng.random(400) < 0.03, 50, 1)})
    assert f"--drop {name}" in doubts(frame)
    assert not doubts(frame, drop=name) and not doubts(frame, keep=name)


def test_inputs_that_give_the_labels_away(rng):
    frame = noise(rng).sort_values("label")
    assert "copy of the labels" in doubts(frame.assign(alive=np.where(frame.label, "yes", "no")))
    numbered = frame.assign(ticket=np.sort(rng.choice(10**6, 300, replace=False)))
    assert "gives the labels away" in doubts(numbered) and not doubts(numbered, drop="ticket")


def test_a_missing_label_is_refused_until_the_user_decides(rng, tmp_path):
    noise(rng).assign(label=["Null", "Null", "Null", "sit", "walk"] * 60).to_csv(
        path := tmp_path / "a.csv", index=False
    )
    with pytest.raises(InputError, match=r"line 2.*missing in 180 of 300 rows.*ignore_label"):
        certify(model="stump", data=path)
    without, within = (certify(model="stump", data=path, ignore_label=each) for each in ("Null", "none"))
    assert (without.examples.rows, without.subset) == (120, "the cases whose label is not Null")
    assert without.subset in without.statement
    assert (within.examples.rows, within.examples.classes, within.subset) == (300, ("Null", "sit", "walk"), None)


def test_labels_apart_with_missing_values_and_groups(rng):
    inputs, labels = blobs(200)
    labels, inputs[10:20, 0] = np.where(np.arange(200) < 10, np.nan, labels), np.nan
    with pytest.raises(InputError, match="ignore_label NA"):
        certify(model="stump", data=(inputs, labels))
    result = certify(model="stump", data=(inputs, labels), ignore_label="NA", missing="drop", group=np.arange(200) // 2)
    assert (result.examples.rows, result.examples.dropped_rows) == (180, 20)
    assert result.subset == "the cases whose label is not missing and that have no missing value"


def test_padding_and_twins(rng):
    frame = noise(rng)
    assert "--ignore-label=-1" in doubts(frame.assign(label=[0, 1, -1, -1, -1] * 60))
    assert "--ignore-label=-1" in doubts(frame.assign(label=[0, 1, 2, -1] * 75))
    twins = frame.assign(label=["fraud", "Fraud", "ok"] * 100)
    assert "also spelled" in doubts(twins, min_recall="fraud=10%") and not doubts(twins)
    assert "letter case" in doubts(
        frame.assign(ward=[f"{'Pp'[row % 2]}{row // 6}" for row in range(300)]), group="ward"
    )


@pytest.mark.parametrize("rare_share", [0.5, 0.1])
def test_a_model_that_scales_by_its_batch_gets_no_guarantee_by_any_method(rare_share, rng):
    labels = (rng.random(400) < rare_share).astype(int)
    asked = {"data": (rng.normal(size=(400, 2)) + 4 * labels[:, None], labels), "max_error": "40%"}
    asked["model"] = make_pipeline(FunctionTransformer(scale), LogisticRegression())
    assert (certify(**asked).guaranteed, certify(**asked).passed) == (False, False)
    assert certify(**asked, method="growth").passed is False
    compressed = certify(**asked, method="compression", set_aside=0.5)
    assert compressed.passed is False and "rows beside it" in compressed.doubts[0].shows
    with pytest.raises(InputError, match="random needs method holdout alone"):
        certify(**asked, method="compression", assume="random")


def test_a_model_that_answers_at_random():
    asked = {"model": DummyClassifier(strategy="uniform"), "data": blobs(200)}
    assert not certify(**asked).guaranteed and certify(**asked, assume="random").guaranteed


@pytest.mark.parametrize(
    "model",
    [
        make_pipeline(SelectKBest(k=1), IntervalClassifier((0, 1), open_ended=True)),
        make_pipeline(make_pipeline(StandardScaler(), SelectKBest(k=1)), IntervalClassifier((0, 1))),
        GridSearchCV(IntervalClassifier((0, 1), open_ended=True), {"classes": [(0, 1), (1, 0)]}),
    ],
)
def test_growth_does_not_forget_a_choice_that_the_data_make(model):
    result = certify(model=model, data=blobs(100), method="growth")
    assert result.risk_limit is None and "choose" in result.methods[0].reason


def test_few_distinct_rows_draw_a_fresh_seed_unless_one_is_given(rng, tmp_path):
    asked = {"model": "stump", "data": (rng.integers(2, size=(200, 1)), rng.integers(2, size=200))}
    first, second = certify(**asked, report=tmp_path / "report.md"), certify(**asked)
    assert first.seed != second.seed and f"seed={first.seed})" in (tmp_path / "report.md").read_text()
    assert certify(**asked, seed=first.seed).classes == first.classes
    assert certify(**asked, seed=0).seed == certify(**asked, method="growth").seed == 0
    assert certify(model="stump", data=blobs(32)).seed == 0
    certify(**asked, seed=0, report=tmp_path / "zero.md")
    assert "seed=0)" in (tmp_path / "zero.md").read_text()


def test_a_gate_that_fails_writes_no_model(tmp_path):
    asked = {"model": "stump", "save": tmp_path / "model.pkl", "max_error": "30%"}
    assert certify(**asked, data=blobs(300)).save == str(asked["save"])
    good = asked["save"].read_bytes()
    result = certify(**asked, data=(blobs(300)[0], blobs(300, seed=1)[1]))
    assert (result.passed, result.save, asked["save"].read_bytes()) == (False, None, good)
    assert "no model was written" in result.notes[-1]


def test_a_stack_with_its_default_final_estimator():
    assert certify(model=StackingClassifier([("one", LogisticRegression())], cv=2), data=blobs(200)).risk_limit < 0.3


@pytest.mark.parametrize("steps", [[], [StandardScaler()]])
def test_a_search_by_groups_over_an_estimator_without_metadata_routing(steps):
    search = GridSearchCV(AdaBoostClassifier(), {"n_estimators": [2, 3]}, cv=GroupKFold(2))
    model = make_pipeline(*steps, search) if steps else search
    assert certify(model=model, data=blobs(200), group=np.arange(200) // 4).methods[0].groups == 15


class Booster(ClassifierMixin, BaseEstimator):
    """Like LightGBM's estimator, it takes pandas' categories, and settings that it does not list."""

    def __init__(self, **others):
        self._others = others

    def get_params(self, deep=True):
        return dict(self._others)

    def set_params(self, **others):
        self._others |= others
        return self

    def fit(self, rows, labels):
        self.by_ward_ = pd.Series(labels).groupby(rows["ward"].cat.codes.to_numpy()).max()
        return self

    def predict(self, rows):
        return self.by_ward_[rows["ward"].cat.codes].to_numpy()


def test_categories_and_unlisted_settings_are_passed_on(rng):
    rows = noise(rng).drop(columns="label").assign(ward=pd.Categorical(rng.choice(list("nsew"), 300)))
    result = certify(model=Booster(), param="verbose=-1", data=(rows, rows.ward.isin(["n", "s"])))
    assert result.errors == 0 and result.model.get_params() == {"verbose": -1}
