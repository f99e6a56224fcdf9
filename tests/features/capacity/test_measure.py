import shutil
import sys

import numpy as np
import pytest
from sklearn.base import BaseEstimator
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import vcexplore
from tests import oracle
from vcexplore.store.runs import RunLog

SMALL = {"model": "least-squares", "inputs": 5, "sizes": "20,40", "runs": 3, "jobs": 1}


class Fragile(BaseEstimator):
    def fit(self, features, labels):
        if len(features) > 40:
            raise MemoryError("too many rows")
        return self

    def predict(self, features):
        return np.zeros(len(features))


@pytest.mark.parametrize(("inputs", "tolerance"), [(10, 0.12), (25, 0.06), (60, 0.06)])
@pytest.mark.slow_but("10-0.12")
def test_least_squares_has_its_true_dimension(inputs, tolerance):
    result = vcexplore.measure(model="least-squares", inputs=inputs)
    assert result.status == "ok"
    assert result.vc_dim == pytest.approx(inputs + 1, rel=tolerance)


@pytest.mark.parametrize(("neighbours", "status"), [(1, "saturated"), (3, "drifting"), (15, "drifting")])
def test_nearest_neighbours_have_no_dimension(neighbours, status):
    model = "sklearn.neighbors.KNeighborsClassifier"
    result = vcexplore.measure(model=model, param=f"n_neighbors={neighbours}", inputs=3, runs=5, jobs=1)
    assert result.status == status
    assert result.sizes[-1].train_size <= 2048


@pytest.mark.slow
def test_one_seed_gives_one_answer_whatever_the_workers():
    for model in ("least-squares", "sklearn.linear_model.SGDClassifier"):
        question = SMALL | {"model": model}
        alone, together = vcexplore.measure(**question), vcexplore.measure(**question | {"jobs": 2})
        assert alone == together != vcexplore.measure(**question, seed=1)


def test_a_pipeline_object_on_arrays_equals_the_built_in():
    rng = np.random.default_rng(0)
    examples = {"data": rng.normal(size=(90, 4)), "label": rng.choice(["cat", "dog"], 90), "sizes": [20, 45], "jobs": 1}
    pipeline = make_pipeline(StandardScaler(), RidgeClassifier(alpha=1e-9))
    assert (
        vcexplore.measure(model=pipeline, **examples).sizes
        == vcexplore.measure(model="least-squares", **examples).sizes
    )


def test_dotted_names_make_a_pipeline_with_parameters():
    names = "sklearn.preprocessing.StandardScaler,sklearn.linear_model.RidgeClassifier"
    piped = vcexplore.measure(**SMALL | {"model": names, "param": ["ridgeclassifier__alpha=1e-9"]})
    assert piped.sizes == vcexplore.measure(**SMALL).sizes


def test_data_are_drawn_without_replacement_and_the_shortage_is_named():
    rows = []

    class Spy(Fragile):
        def fit(self, features, labels):
            rows.append(features[:, 0].tolist())
            return self

    data = np.arange(40.0)[:, None], np.arange(40) % 2
    result = vcexplore.measure(model=Spy(), data=data, runs=2, jobs=1)
    assert all(len(set(drawn)) == len(drawn) for drawn in rows) and max(map(len, rows)) == 40
    assert "too few rows" in result.notes[0]
    with pytest.raises(vcexplore.InputError, match="too few rows"):
        vcexplore.measure(model="ridge", data=data, sizes=[21])


def test_an_interrupted_measurement_resumes_to_the_same_answer(tmp_path):
    question, out = {"model": "least-squares", "inputs": 40, "jobs": 1}, tmp_path / "runs.csv"

    def interrupt(done, total):
        if done == 50:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        vcexplore.measure(**question, out=out, progress=interrupt)
    with out.open("a") as file:
        file.write("128,0.3")  # as a crash in the middle of a row would leave it
    resumed, whole = vcexplore.measure(**question, out=out), vcexplore.measure(**question)
    assert resumed.resumed_runs == 50
    assert resumed.fits == whole.fits == vcexplore.fit(out).fits
    finished = out.read_bytes()
    vcexplore.measure(**question, out=out)
    assert out.read_bytes() == finished


def test_the_stored_sample_of_format_1_opens_and_resumes(tmp_path):
    sample = shutil.copy(oracle.DATA / "formats" / "runs-1.csv", tmp_path)
    assert [size.mean for size in vcexplore.fit(sample).sizes] == pytest.approx([1 / 3, 1 / 6])
    assert vcexplore.measure(**SMALL | {"runs": 4}, out=sample).resumed_runs == 6


@pytest.mark.parametrize(
    "change", [{"inputs": 6}, {"seed": 1}, {"model": "ridge"}, {"inputs": None, "data": "sklearn:iris"}]
)
def test_another_experiments_file_is_left_alone(change, tmp_path):
    out = tmp_path / "runs.csv"
    vcexplore.measure(**SMALL, out=out)
    before = out.read_bytes()
    with pytest.raises(vcexplore.InputError, match="another experiment"):
        vcexplore.measure(**SMALL | change, out=out)
    assert out.read_bytes() == before


def test_a_foreign_file_is_left_alone(file_with):
    out = file_with("l,deviation\n10,0.5")
    with pytest.raises(vcexplore.InputError, match="not written by measure"):
        vcexplore.measure(**SMALL, out=out)
    assert out.read_text() == "l,deviation\n10,0.5"


@pytest.mark.skipif(sys.platform == "win32", reason="no advisory locks")
def test_two_measurements_cannot_share_a_file(tmp_path):
    with RunLog(tmp_path / "runs.csv", "one"), pytest.raises(vcexplore.InputError, match="in use"):
        vcexplore.measure(**SMALL, out=tmp_path / "runs.csv")


def test_a_learner_that_raises_is_reported_and_its_runs_are_kept(tmp_path):
    with pytest.raises(vcexplore.LearnerError, match=r"l = 30 .*MemoryError: too many rows"):
        vcexplore.measure(model=Fragile(), inputs=2, sizes=[10, 30], jobs=1, out=tmp_path / "runs.csv")
    assert vcexplore.fit(tmp_path / "runs.csv").sizes[0].train_size == 10


def test_a_learner_that_needs_more_examples_starts_at_a_larger_size():
    model = "sklearn.neighbors.KNeighborsClassifier"
    result = vcexplore.measure(model=model, param="n_neighbors=25", inputs=2, runs=2, max_size=256, jobs=1)
    assert result.sizes[0].train_size == 32 and "l starts at 32" in result.notes[0]
    with pytest.raises(vcexplore.LearnerError, match=r"l = 8 .*weights"):
        vcexplore.measure(model=model, param="weights=wrong", inputs=2)


@pytest.mark.parametrize("model", ["cluster.KMeans", "ensemble.IsolationForest", "mixture.GaussianMixture"])
def test_a_model_that_ignores_labels_is_refused(model):
    with pytest.raises(vcexplore.InputError, match="must be a classifier"):
        vcexplore.measure(model=f"sklearn.{model}", inputs=2)


def test_no_size_that_sets_the_estimate_is_left_with_the_pilots_few_runs():
    assert len({size.runs for size in vcexplore.measure(model="least-squares", inputs=30).sizes if size.used}) == 1
