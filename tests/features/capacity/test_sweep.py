"""`measure --sweep`."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.decomposition import PCA
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from tests import oracle
from vcexplore import InputError, fit, measure
from vcexplore.report.writers.paper import charts_of

FEW = {"sizes": "30,60,120", "runs": 4, "jobs": 1}
SAMPLE = oracle.DATA / "formats" / "runs-2.csv"
STORED = {"model": "ridge", "data": "sklearn:iris", "sweep": "alpha=1,100", "sizes": "20,40", "runs": 2, "jobs": 1}


def test_each_value_has_the_draws_of_a_measurement_of_its_own():
    result = measure(model="ridge", inputs=8, sweep="alpha=0.01,1e4", **FEW)
    for point in result.sweep:
        alone = measure(model="ridge", param={"alpha": point.value}, inputs=8, **FEW)
        assert (point.sizes, point.vc_dim, point.test_error) == (alone.sizes, alone.vc_dim, None)


def test_a_step_of_a_pipeline_finds_the_dimensions_that_theory_gives():
    model = make_pipeline(PCA(), RidgeClassifier(1e-6))
    result = measure(model=model, inputs=12, sweep=("pca__n_components", [2, 9]), **FEW | {"runs": 12})
    assert [point.vc_dim for point in result.sweep] == pytest.approx([3, 10], abs=1.5)


def test_the_errors_are_cross_validated_on_the_real_labels():
    inputs, labels = load_breast_cancer(return_X_y=True)
    result = measure(model=DecisionTreeClassifier(), data=(inputs, labels), sweep="max_depth=1,None", **FEW)
    stump, full = result.sweep
    in_sample = 1 - DecisionTreeClassifier(max_depth=1).fit(inputs, labels).score(inputs, labels)
    assert stump.train_error == pytest.approx(in_sample, abs=0.01) and stump.test_error > stump.train_error
    assert (full.value, full.train_error, full.status) == (None, 0, "saturated") and 0.04 < full.test_error < 0.1
    dimension, errors = charts_of(result)
    assert "h" in dimension.y_label and {"training", "cross-validated"} < {series.label for series in errors.series}


def test_the_command_prints_the_promised_keys_whatever_the_workers(cli, tmp_path):
    line = "measure --model ridge --data sklearn:wine --sweep alpha=1,100 --sizes 30,60 --runs 3 --json --jobs"
    alone, together = (json.loads(cli(line, jobs).out)["sweep"] for jobs in "12")
    assert alone == together and [each["value"] for each in alone] == [1, 100]
    assert {"vc_dim", "status", "train_error", "test_error"} < alone[0].keys()


def test_a_file_that_was_cut_short_resumes_to_the_same_answer_and_takes_more_values(tmp_path):
    whole = measure(**STORED, out=tmp_path / "runs.csv")
    lines = (tmp_path / "runs.csv").read_text().splitlines(keepends=True)
    run_lines = [index for index, line in enumerate(lines) if line.split(",")[1].isdigit()]
    (tmp_path / "runs.csv").write_text("".join(lines[: run_lines[-3]]))
    resumed = measure(**STORED | {"sweep": "alpha=1,100,1e4"}, out=tmp_path / "runs.csv")
    assert (resumed.resumed_runs, resumed.sweep[:2]) == (5, whole.sweep)


def test_format_2_opens_whole(tmp_path):
    copy = shutil.copy(SAMPLE, tmp_path)
    result, stored = measure(**STORED, out=copy), pd.read_csv(SAMPLE)
    assert result.resumed_runs == 8 and pd.read_csv(copy).equals(stored)
    first = stored[stored.setting == "alpha=1"]
    assert [size.mean for size in result.sweep[0].sizes] == pytest.approx(first.groupby("l").deviation.mean().tolist())
    assert result.sweep[0].test_error == np.nansum(first.test_errors) / 150
    with pytest.raises(InputError, match="holds a sweep"):
        fit(SAMPLE)


@pytest.mark.parametrize("changes", [{"seed": 1}, {"data": "sklearn:wine"}, {"sweep": None}])
def test_the_file_of_another_experiment_is_left_alone(changes, tmp_path):
    copy = shutil.copy(SAMPLE, tmp_path / "runs.csv")
    with pytest.raises(InputError, match=r"runs\.csv"):
        measure(**STORED | changes, out=copy)
    assert copy.read_bytes() == SAMPLE.read_bytes()


@pytest.mark.parametrize(
    ("sweep", "words"),
    [("alpha", "one parameter"), ("alpha=1,1", "twice"), ("alpha=1,000", "write 1,000 as 1000"), ("C=1", "sweep C")],
)
def test_a_bad_sweep_names_its_cause(sweep, words):
    with pytest.raises(InputError, match=words):
        measure(model="ridge", inputs=3, sweep=sweep)
