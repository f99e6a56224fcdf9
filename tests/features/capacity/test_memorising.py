"""h by counting, through `measure`, `fit`, the sweep and `curve`."""

import math
import shutil

import numpy as np
import pandas as pd
import pytest

from tests import oracle
from tests.learning.exact_learners import half_space
from vcexplore import InputError, curve, fit, measure
from vcexplore.learning.learners.learner import Learner
from vcexplore.report.writers.paper import charts_of

FORMATS = oracle.DATA / "formats"
TREE, NEIGHBOURS = "sklearn.tree.DecisionTreeClassifier", "sklearn.neighbors.KNeighborsClassifier"
FEW = {"sizes": "20,40", "runs": 2, "jobs": 1}


class Intervals(Learner):
    """The first few runs of positive labels along the input. Its VC dimension is twice their number."""

    def __init__(self, count):
        self.count, self.name = count, f"{count} intervals"

    def predictions(self, points, labels, trained, seed):
        order = np.argsort(points[:, 0])
        ordered, answers = labels[:, order], np.empty_like(labels)
        starts = np.cumsum(np.diff(ordered.astype(int), prepend=0) == 1, axis=1)
        answers[:, order] = ordered & (starts <= self.count)
        return answers


@pytest.mark.parametrize(
    ("model", "inputs", "vc_dim"),
    [("threshold", 1, 1), ("interval", 1, 2), (Intervals(3), 1, 6), (Intervals(50), 1, 100), ("logistic", 10, 11)],
)
def test_an_exact_learner_gets_its_true_dimension(model, inputs, vc_dim):
    result = measure(model=model, inputs=inputs, jobs=1)
    counted = result.fits["counted"]
    assert (result.status, result.exact, result.vc_dim) == ("ok", True, counted.vc_dim)
    assert result.vc_dim == pytest.approx(vc_dim, rel=0.05) and counted.low <= vc_dim <= counted.high
    assert 0.9 * vc_dim <= result.least_vc_dim <= vc_dim
    assert result.memorises == pytest.approx(2 * vc_dim, rel=0.05, abs=1)


def interval_or_nothing(points, labels):
    """The tightest interval around the positive labels. If that holds a negative one, it gives up."""
    positive = points[labels == 1, 0]
    low, high = positive.min(initial=np.inf), positive.max(initial=-np.inf)

    def inside(new):
        return (low <= new[:, 0]) & (new[:, 0] <= high)

    fits = np.array_equal(inside(points), labels == 1)
    return lambda new: (inside(new) & fits).astype(int)


def test_a_function_that_gives_up_is_counted_and_not_likened_to_least_squares():
    result = measure(model=interval_or_nothing, inputs=1, jobs=1)
    assert (result.status, result.exact) == ("ok", True) and result.vc_dim == pytest.approx(2, rel=0.1)
    assert "overfits like" not in result.statement


def test_no_reading_exceeds_a_proved_dimension_and_the_first_sentence_gives_both():
    result = measure(model="interval", jobs=1)
    assert max(each.high for each in result.fits.values()) == 2 and result.overfits_like > 6
    first = result.statement.split(". ")[0]
    assert "memorise about 5 random labels" in first and "overfits like least squares" in first
    assert {"exact", "memorises"} < result.to_dict().keys() and "curves" not in result.to_dict()


def test_for_least_squares_the_count_stands_beside_and_sharpens_the_least_dimension():
    result = measure(model="least-squares", inputs=50, jobs=1)
    assert (result.exact, result.vc_dim) == (False, result.fits["linear"].vc_dim)
    assert result.fits["envelope"].vc_dim < result.least_vc_dim <= result.fits["counted"].high < 40


def test_a_learner_that_cannot_train_on_few_points_gets_no_count():
    result = measure(model=NEIGHBOURS, param="n_neighbors=15", inputs=2, **FEW)
    assert (result.fits["counted"].vc_dim, result.memorises, result.exact) == (None, None, None)


def test_a_learner_that_memorises_everything_gets_only_a_lower_limit():
    result = measure(model=NEIGHBOURS, param="n_neighbors=1", inputs=2, **FEW)
    assert (result.status, result.memorises) == ("saturated", None) and 38 <= result.least_vc_dim <= 80


def test_real_data_are_counted_too():
    rows = np.random.default_rng(0).lognormal(size=(60, 1))
    assert measure(model="interval", data=(rows, rows[:, 0] > 1), jobs=1).vc_dim == pytest.approx(2, rel=0.05)


@pytest.mark.parametrize("kept_share", [0.25, 0.6, 1])
def test_the_trials_resume_and_fit_gives_the_same_answer(kept_share, tmp_path):
    out = tmp_path / "runs.csv"
    whole = measure(model="stump", inputs=3, jobs=1, out=out)
    content = out.read_bytes()
    out.write_bytes(content[: round(kept_share * len(content))])
    resumed, refitted = measure(model="stump", inputs=3, jobs=1, out=out), fit(out)
    assert out.read_bytes() == content
    for name in ("status", "vc_dim", "fits", "exact", "memorises", "least_vc_dim", "proved_vc_dim", "statement"):
        assert getattr(whole, name) == getattr(resumed, name) == getattr(refitted, name)


def test_format_3_opens_and_resumes_without_new_rows(tmp_path):
    sample = FORMATS / "runs-3.csv"
    copy, stored = shutil.copy(sample, tmp_path), pd.read_csv(sample)
    assert measure(model="interval", **FEW, out=copy).fits == fit(sample).fits == fit(stored).fits
    assert pd.read_csv(copy).equals(stored) and fit(sample).vc_dim == pytest.approx(2, abs=0.2)


def test_letter_case_does_not_matter_to_fit(file_with):
    sample = FORMATS / "runs-3.csv"
    assert fit(file_with(sample.read_text().upper())).fits == fit(sample).fits


def test_format_4_opens_and_resumes_without_new_rows(tmp_path):
    copy = shutil.copy(FORMATS / "runs-4.csv", tmp_path)
    question = {"model": "ridge", "data": "sklearn:iris", "sweep": "alpha=0.1,1"} | FEW
    assert [each.fits for each in measure(**question, out=copy).sweep] == [
        each.fits for each in measure(**question).sweep
    ]
    assert pd.read_csv(copy).equals(pd.read_csv(FORMATS / "runs-4.csv"))


def test_a_file_of_format_1_stays_so_and_a_note_says_what_it_lacks(tmp_path):
    copy = shutil.copy(FORMATS / "runs-1.csv", tmp_path)
    result = measure(model="least-squares", inputs=5, **FEW | {"runs": 4}, out=copy)
    assert result.memorises and any("older format" in note for note in result.notes)
    assert set(pd.read_csv(copy).format) == {1} and fit(copy).memorises is None


def test_impossible_trials_are_refused(tmp_path):
    stored = pd.read_csv(FORMATS / "runs-3.csv", dtype=str)
    stored.loc[stored.stage == "count", "fitted"] = "5"
    stored.to_csv(tmp_path / "runs.csv", index=False)
    with pytest.raises(InputError, match=r"line \d+.*damaged"):
        fit(tmp_path / "runs.csv")
    with pytest.raises(InputError, match="damaged"):
        measure(model="interval", **FEW, out=tmp_path / "runs.csv")


def test_a_sweep_keeps_to_one_reading_and_draws_both():
    trees = measure(model=TREE, inputs=1, sweep="max_leaf_nodes=2,3", **FEW | {"runs": 3})
    assert [point.vc_dim for point in trees.sweep] == pytest.approx([2, 3], abs=0.4)
    mixed = measure(model="logistic", inputs=2, sweep="C=1e4,0.3", **FEW | {"runs": 3})
    assert [(point.exact, point.reading) for point in mixed.sweep] == [(True, "linear"), (False, "linear")]
    assert {"h", "counted h"} < {series.label for series in charts_of(mixed)[0].series}


@pytest.mark.parametrize(
    ("model", "param", "proved"),
    [
        ("sklearn.svm.LinearSVC", None, 4),
        ("sklearn.linear_model.LinearRegression", None, 4),
        ("sklearn.preprocessing.PolynomialFeatures,sklearn.linear_model.RidgeClassifier", None, math.comb(5, 2)),
        ("sklearn.svm.SVC", None, None),
        # Five shapes, three cuts among 3x, and four labels.
        (TREE, "max_depth=2", max(x for x in range(1, 99) if 5 * (3 * x) ** 3 * 2**4 >= 2**x)),
        (TREE, None, None),
    ],
)
def test_a_model_of_scikit_learn_has_the_h_that_is_proved_for_it(model, param, proved):
    assert measure(model=model, param=param, inputs=3, **FEW).proved_vc_dim == proved


def test_no_h_is_proved_where_the_data_decide_the_inputs():
    frame = pd.DataFrame({"x": np.arange(80) * 7 % 13 / 3, "kind": list("abcd") * 20, "label": [0, 1, 1, 0, 1] * 16})
    assert measure(model="sklearn.svm.LinearSVC", data=frame, **FEW).proved_vc_dim is None
    frame = frame.drop(columns="kind").assign(x=frame.x.mask(frame.index < 5))
    assert measure(model="sklearn.svm.LinearSVC", data=frame, **FEW).proved_vc_dim == 3


def test_the_opposite_labels_are_spared_only_where_they_always_fit():
    trainings = []

    def counted_half_space(points, labels):
        trainings.append(len(points))
        return half_space(points, labels)

    result = measure(model=counted_half_space, inputs=2, sizes="20,40", jobs=1)
    (batch, tally), *_ = (group for group in result.trials if group[0].stage == "count")
    assert result.vc_dim == pytest.approx(3, rel=0.05) and trainings.count(batch.points) < 1.25 * tally.trials
    (tally,) = (tally for batch, tally in measure(model="interval").trials if batch.stage == "count")
    assert tally.fitted_both < 0.8 * tally.fitted


def test_curve_draws_no_measured_dimension_above_the_proved_one():
    rows = np.random.default_rng(1).normal(size=(100, 1))
    question = {"model": "sklearn.linear_model.RidgeClassifier", "data": (rows, np.arange(100) % 2), "jobs": 1}
    alone = measure(**question)
    assert alone.overfits_like > 2 == alone.vc_dim
    for asked in ({"measure_h": True}, {"vc_dim": 7.5}):
        result = curve(**question, **asked, repeats=1)
        assert {limits.vc_dim_is: limits.vc_dim for limits in result.gap_limits} == {"proved": 2, "measured": 2}
    assert "lowered to the proved one" in result.notes[-1]
