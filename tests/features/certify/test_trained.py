"""`certify` with a model and data, from end to end."""

import json
import math
import pickle
from fractions import Fraction

import joblib
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.feature_selection import SelectKBest
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from tests import oracle
from vcexplore import Cancelled, InputError, LearnerError, certify
from vcexplore.core.bounds import BOUNDS, Setting
from vcexplore.core.capacity.families import Linear, Tree
from vcexplore.core.capacity.growth import Capacity
from vcexplore.core.numerics.level import Level
from vcexplore.report.finding import report_of

ALL = "holdout,growth,compression"
SCALED = make_pipeline(StandardScaler(), LogisticRegression())
CANCER = load_breast_cancer(return_X_y=True)


def blobs(rows, seed=0):
    rng = np.random.default_rng(seed)
    labels = rng.integers(2, size=rows)
    return rng.normal(size=(rows, 2)) + np.outer(labels, [2.5, 1]), labels


def most_future_errors(errors, size, future, level):
    counts = np.arange(future + 1)
    return counts[stats.hypergeom.cdf(errors, size + future, errors + counts, size) > level].max()


class Spy(ClassifierMixin, BaseEstimator):
    """Remembers what it was fitted on."""

    def fit(self, inputs, labels):
        self.seen_, self.inner_ = np.array(inputs), NearestCentroid().fit(inputs, labels)
        return self

    def predict(self, inputs):
        return self.inner_.predict(inputs)


def unseen(spy, inputs):
    return ~np.isin(inputs[:, 0], spy.seen_[:, 0])


@pytest.mark.parametrize(
    "method, low, high", [("holdout", 0.03, 0.08), ("compression", 0.08, 0.12), ("growth", 0.24, 0.28)]
)
def test_breast_cancer(method, low, high):
    result = certify(model=SCALED, data="sklearn:breast_cancer", method=method)
    assert low < result.risk_limit < high
    assert np.mean(result.model.predict(CANCER[0]) != CANCER[1]) < 0.04


def test_holdout_counts_the_errors_on_the_rows_that_the_model_did_not_see():
    inputs, labels = blobs(200)
    result = certify(model=Spy(), data=(inputs, labels), future_size=300, tried=4)
    held_out = unseen(result.model, inputs)
    errors = (result.model.predict(inputs) != labels)[held_out].sum()
    assert (result.holdout_size, held_out.sum(), result.errors) == (60, 60, errors)
    assert result.risk_limit == pytest.approx(oracle.binomial_limit(errors, 60, 0.05 / 4))
    assert result.uncorrected_limit == pytest.approx(oracle.binomial_limit(errors, 60, 0.05))
    assert result.future_errors == most_future_errors(errors, 60, 300, 0.05 / 4)
    assert [each.cases for each in result.classes] == np.bincount(labels[held_out]).tolist()
    assert len(report_of(result).charts(result)[2].intervals) == 4


def test_methods_share_delta_and_the_best_one_is_handed_over():
    inputs, labels = blobs(120)
    result = certify(model=LogisticRegression(), data=(inputs, labels), method=ALL, future_size=100)
    holdout, growth, compression = result.methods
    assert holdout.risk_limit == pytest.approx(oracle.binomial_limit(holdout.errors, 36, 0.05 / 3))

    assert np.allclose(growth.model.coef_, LogisticRegression().fit(inputs, labels).coef_)
    assert growth.errors == (growth.model.predict(inputs) != labels).sum()
    planes, level = Capacity.of_family(Linear(2)), Level.of(Fraction(1, 60))
    assert growth.risk_limit == pytest.approx(BOUNDS["hti-sharp"].limit(Setting(120, 1, growth.errors, planes, level)))
    cover = 2 * sum(math.comb(219, i) for i in range(3))
    assert growth.future_errors == most_future_errors(growth.errors, 120, 100, 0.05 / 3 / cover)

    picks, risk = compression.picks, compression.risk_limit
    assert 0.05 / 3 * stats.binom.sf(picks, 120, risk) == pytest.approx(risk * 120 * stats.binom.pmf(picks, 120, risk))
    best = min(result.methods, key=lambda method: method.risk_limit)
    assert (result.chosen, result.risk_limit, result.model) == (best.id, best.risk_limit, best.model)


def test_rows_set_aside_do_not_certify_and_errors_left_at_the_cap_count():
    inputs, labels = blobs(200)
    (method,) = certify(model=Spy(), data=(inputs, labels), method="compression", set_aside=0.25, max_picks=2).methods
    assert (method.picks, method.certifying_size, len(method.model.seen_)) == (2, 150, 52)
    assert 0 < method.errors == (method.model.predict(inputs) != labels)[unseen(method.model, inputs)].sum()
    kept, risk = 2 + method.errors, method.risk_limit
    assert 0.05 * stats.binom.sf(kept, 150, risk) == pytest.approx(risk * 150 * stats.binom.pmf(kept, 150, risk))


def test_a_method_that_is_ruled_out_in_advance_takes_no_share():
    result = certify(model=SVC(), data=blobs(100), method="holdout,growth")
    assert result.risk_limit == pytest.approx(oracle.binomial_limit(result.errors, 30, 0.05))
    assert result.to_dict()["methods"][1]["risk_limit"] is None and "rbf" in result.methods[1].reason
    alone = certify(model=SVC(), data=blobs(100), method="growth")
    assert (alone.risk_limit, alone.model) == (None, None) and "Nothing is certified" in alone.statement


def test_a_method_that_fails_keeps_its_share_and_leaves_the_others():
    model = KNeighborsClassifier(n_neighbors=120)
    result = certify(model=model, data=blobs(200), method="holdout,compression", set_aside=0.5, max_picks=2)
    assert "n_neighbors" in result.methods[1].reason
    assert result.risk_limit == pytest.approx(oracle.binomial_limit(result.errors, 60, 0.025))


def test_the_refitted_model_on_unlabelled_cases(tmp_path):
    data, (cases, _) = blobs(60), blobs(400, seed=1)
    result = certify(model=Spy(), data=data, unlabelled=cases, save_refit=tmp_path / "refit")
    assert len(result.refit_model.seen_) == 60 and (tmp_path / "refit").stat().st_size
    differ = (result.refit_model.predict(cases) != result.model.predict(cases)).sum()
    assert differ and result.refit_errors == most_future_errors(result.errors, 18, 400, 0.05) + differ
    assert "Kääriäinen 2005" in result.statement and "own result" not in result.statement


def test_the_refit_gets_only_the_share_of_holdout():
    data, (cases, _) = blobs(200), blobs(900, seed=1)
    result = certify(model=LogisticRegression(), data=data, unlabelled=cases, method="holdout,growth", tried=5)
    holdout = most_future_errors(result.methods[0].errors, 60, 900, 0.05 / 10)
    assert result.refit_errors == holdout + result.refit_disagreements


def test_a_tree_pays_for_the_leaves_that_it_chose():
    result = certify(model=DecisionTreeClassifier(max_depth=2), data=blobs(400), method="growth", future_size=300)
    leaves = result.model.get_n_leaves()
    trees, level = Capacity.of_family(Tree(2, leaves, 2)), 0.05 * 6 / (math.pi * leaves) ** 2
    at_that_level = Level(math.log(level))
    assert result.risk_limit == pytest.approx(
        BOUNDS["hti-sharp"].limit(Setting(400, 1, result.errors, trees, at_that_level))
    )
    assert result.future_errors == most_future_errors(result.errors, 400, 300, level / math.exp(trees.log_count(700)))


def test_the_classes_get_only_the_share_of_holdout():
    result = certify(model=SVC(kernel="poly"), data=blobs(200), method="holdout,growth", tried=3)
    first = result.classes[0]
    assert first.recall[0] == pytest.approx(
        1 - oracle.binomial_limit(first.cases - first.correct, first.cases, 0.05 / 12)
    )
    assert result.uncorrected_limit == pytest.approx(oracle.binomial_limit(result.errors, 60, 0.05 / 2))
    assert result.limit_at(Level.of(Fraction(1, 10))) == pytest.approx(oracle.binomial_limit(result.errors, 60, 0.05))


def test_a_gate_on_a_trained_model():
    asked = {"model": "logistic", "data": blobs(400), "tried": 2}
    result = certify(**asked, max_error="20%", min_recall={1: "99%"})
    error, recall = result.requirements
    missed = result.classes[1].cases - result.classes[1].correct
    assert (error.met, error.limit, recall.met, result.passed) == (True, result.risk_limit, False, False)
    assert recall.limit == pytest.approx(1 - oracle.binomial_limit(missed, result.classes[1].cases, 0.025))
    several = certify(**asked, max_error="20%", method="holdout,growth")
    assert several.requirements[0].limit == several.risk_limit > result.risk_limit
    assert certify(model=SVC(), data=blobs(50), method="growth", max_error="100%").passed is False
    with pytest.raises(InputError, match="holdout alone"):
        certify(**asked, min_recall="1=0.5", method="growth")


def test_a_trained_model_is_set_beside_the_commonest_class():
    inputs, labels = blobs(200)
    result = certify(model=Spy(), data=(inputs, labels))
    share = labels[unseen(result.model, inputs)].mean()
    assert result.commonest_class.error_rate == pytest.approx(min(share, 1 - share))


@pytest.fixture
def noise():
    rng = np.random.default_rng(1)
    return rng.normal(size=(60, 2000)), rng.integers(2, size=60)


@pytest.mark.parametrize(
    "model",
    [make_pipeline(SelectKBest(k=50), RidgeClassifier(300)), DecisionTreeClassifier(max_depth=2)],
    ids=["selected and linear", "a tree"],
)
def test_random_labels_on_thousands_of_inputs_certify_nothing_under_a_half(model, noise):
    result = certify(model=model, data=noise, method=ALL, set_aside=0.3)
    assert [method.risk_limit >= 0.5 for method in result.methods] == [True] * 3


def test_that_test_would_catch_a_selection_made_beforehand(noise):
    inputs, labels = noise
    selector = SelectKBest(k=50).fit(inputs, labels)
    leaked = certify(model=RidgeClassifier(300), data=(selector.transform(inputs), labels), method=ALL, set_aside=0.3)
    assert leaked.risk_limit < 0.4
    for leak in (FrozenEstimator(selector), FunctionTransformer(selector.transform)):
        with pytest.raises(InputError, match="SelectKBest that was fitted beforehand"):
            certify(model=make_pipeline(leak, RidgeClassifier()), data=(inputs, labels))
    result = certify(model=make_pipeline(selector, RidgeClassifier()), data=(inputs, labels))
    assert result.model_name == "SelectKBest(k=50) + RidgeClassifier()"
    assert result.risk_limit > 0.5 and any("trained afresh" in note for note in result.notes)


@pytest.mark.parametrize("method", ALL.split(","))
def test_limits_fail_at_most_delta_of_the_time(method):
    """Cases are uniform on [0, 1] and positive above ½, with a tenth of the labels flipped: a cut's risk is known."""
    delta, trials, rng = 0.3, 50, np.random.default_rng(7)
    more = {"set_aside": 0.5, "max_picks": 2} if method == "compression" else {}
    failures, failures_without_margin = 0, 0
    for _ in range(trials):
        points = rng.random((60, 1))
        labels = (points[:, 0] > 0.5) ^ (rng.random(60) < 0.1)
        by_class = (points[np.argsort(labels)], np.sort(labels))
        result = certify(model="threshold", data=by_class, method=method, delta=delta, **more)
        risk = 0.1 + 0.8 * abs(min(result.model.low_, 1) - 0.5)
        failures += risk > result.risk_limit
        failures_without_margin += risk > result.observed_risk
    assert failures <= delta * trials < failures_without_margin


@pytest.fixture
def patients(tmp_path):
    rng = np.random.default_rng(0)
    inputs, labels = blobs(80)
    frame = pd.DataFrame({"id": range(80), "dose": inputs[:, 0], "outcome": np.where(labels, "ill", "well")})
    frame["age"] = np.where(rng.random(80) < 0.1, np.nan, inputs[:, 1])
    frame["ward"] = rng.choice(["north", "south", "east"], 80)
    frame.to_csv(tmp_path / "patients.csv", index=False)
    return tmp_path / "patients.csv"


OWN_COLUMNS = make_pipeline(
    make_column_transformer((OneHotEncoder(), ["ward"]), (StandardScaler(), ["dose"])), LogisticRegression()
)


@pytest.mark.parametrize(
    "model, drop", [("logistic", None), ("stump", "age,ward"), (DecisionTreeClassifier(), "ward"), (OWN_COLUMNS, None)]
)
def test_the_saved_model_predicts_on_raw_rows(patients, model, drop):
    path = patients.with_name("model.joblib")
    result = certify(model=model, data=patients, label="outcome", drop=drop, save=path, unlabelled=patients)
    raw = pd.read_csv(patients)
    answers = joblib.load(path).predict(raw)
    assert result.errors <= (answers != raw["outcome"]).sum() < 16
    assert np.array_equal(answers, result.model.predict(raw.drop(columns="outcome").iloc[:, ::-1]))
    assert result.refit_disagreements == (result.refit_model.predict(raw) != answers).sum()


def test_growth_allows_for_gaps_and_categories(patients):
    def growth(model, drop=None):
        return certify(model=model, data=patients, label="outcome", drop=drop, method="growth").methods[0]

    assert "category" in growth("logistic").reason
    assert growth("logistic", "ward").family == "linear classifiers of two classes on 4 inputs"
    assert growth("stump").family == "decision trees with at most 2 leaves and two classes on 6 inputs"


@pytest.mark.parametrize("model", ["least-squares", "ridge", "logistic", "stump", "sklearn.svm.SVR"])
def test_every_class_is_kept_apart(model):
    inputs, labels = load_iris(return_X_y=True)
    names = np.array(["setosa", "versicolor", "virginica"])[labels]
    result = certify(model=model, data=(inputs, names), method="holdout,growth")
    assert result.methods[0].model.classes_.tolist() == ["setosa", "versicolor", "virginica"]
    assert np.mean(result.model.predict(inputs) != names) < (0.4 if model == "stump" else 0.25)


def test_a_libsvm_files_labels_are_predicted_as_numbers(file_with):
    path = file_with("+1 1:2.5\n-1 1:-1\n+1 1:3\n-1 1:-2\n", "rows.svm")
    assert certify(model="stump", data=path, method="growth").model.predict([[4], [-4]]).tolist() == [1, -1]


def test_labels_that_are_fractions():
    inputs, labels = blobs(50)
    assert certify(model="logistic", data=(inputs, labels + 0.5)).errors < 5


def test_a_few_rows_repeated_across_the_split_are_counted():
    inputs, labels = (np.concatenate([each, each[:9]]) for each in blobs(91))
    result = certify(model=Spy(), data=(inputs, labels))
    across = 30 - unseen(result.model, inputs).sum()
    assert (result.repeated_rows, result.repeated_across_split, result.guaranteed) == (9, across, True)
    assert f"{across} of the 30 held-out rows" in result.notes[-1] and "not copies" in result.statement
    assert not certify(model=Spy(), data=blobs(70)).notes


def test_cancelling_leaves_an_earlier_file_alone(tmp_path):
    def stop(done, total):
        if done > 2:
            raise Cancelled("stopped")

    path = tmp_path / "model.pkl"
    certify(model="stump", data=blobs(20), save=path)
    earlier = path.read_bytes()
    with pytest.raises(Cancelled):
        certify(model=SCALED, data=blobs(100), method="holdout,compression", save=path, progress=stop)
    assert path.read_bytes() == earlier and len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"holdout": 0}, "hold-out is empty"),
        ({"holdout": 0.001}, "hold-out is empty"),
        ({"holdout": 0.999}, "none to train on"),
        ({"holdout": 0.98}, "only the class"),
        ({"method": "magic"}, "one of holdout, growth, compression"),
        ({"set_aside": 0.5}, "must include"),
        ({"method": "growth", "unlabelled": [[1, 2]]}, "must include"),
        ({"method": "compression", "set_aside": 0.999}, "none to certify"),
        ({"method": "compression", "max_picks": 0}, "no row to train on"),
        ({"save_refit": "refit"}, "needs unlabelled"),
        ({"save": "no/such/folder/model"}, "cannot write"),
        ({"save": "model", "model": make_pipeline(FunctionTransformer(lambda x: x), SVC())}, "cannot be pickled"),
        ({"save": "model", "model": SVC(), "method": "growth"}, "no model to write"),
        ({"data": None}, "data is needed"),
        ({"model": None}, "model is needed"),
        ({"model": "threshold"}, "1 input"),
        ({"model": "interval", "data": ([[1], [5], [2]], [0, 1, 2])}, "two classes apart"),
        ({"group": "ward"}, "group must be a column"),
    ],
)
def test_refusals(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=message):
        certify(**({"model": "logistic", "data": blobs(50)} | arguments))
    assert not list(tmp_path.iterdir())


def test_the_data_are_not_overwritten(patients):
    with pytest.raises(InputError, match="also data"):
        certify(model="stump", data=patients, label="outcome", save=patients)


@pytest.mark.parametrize("method", ["holdout", "compression"])
def test_an_estimator_that_cannot_be_trained(method):
    with pytest.raises(LearnerError, match="n_neighbors"):
        certify(model=KNeighborsClassifier(500), data=blobs(30), method=method)


def test_the_command_line(cli, tmp_path):
    command = ["certify", "--model", "ridge", "--param", "alpha=10", "--data", "sklearn:iris", "--future-size", "50"]
    command += ["--method", ALL, "--set-aside", "50%", "--max-picks", "3"]
    answer = json.loads(cli(*command, "--json", "--save", tmp_path / "model").out)
    assert answer["model"] == "ridge alpha=10.0" and answer["examples"]["rows"] == 150
    assert answer["risk_limit"] == min(method["risk_limit"] for method in answer["methods"])
    assert pickle.loads((tmp_path / "model").read_bytes()).predict(load_iris().data[:1]).tolist() == [0]
    words = " ".join(cli(*command).out.split())
    assert answer["holds_for"] in words and "all hold at once" in words
    assert "choice among 3 methods" in answer["statement"]


def test_rows_tables_and_charts_show_every_method():
    result = certify(model="stump", data=blobs(80), method=ALL, set_aside=0.5, future_size=50, unlabelled=[[0, 0]])
    limits, report = [method.risk_limit for method in result.methods], report_of(result)
    assert result.to_frame()["risk_limit"][:3].tolist() == limits
    assert [row.cells[1].value for row in report.tables(result)[0].rows] == limits
    assert [interval.high for interval in report.charts(result)[0].intervals[:3]] == limits
