"""`certify` and `versus` as Python users call them."""

import pickle
import re

import numpy as np
import pandas as pd
import pytest
from mypy import api as mypy
from scipy import stats

from tests import oracle
from vcexplore import InputError, certify, versus

LABELS = ["cat", "dog", "dog", "cat", "dog"] * 20
PREDICTED = ["cat", "dog", "cat", "cat", "dog"] * 10 + LABELS[50:]


@pytest.mark.parametrize("kind", [list, tuple, np.array, pd.Series, pd.Categorical, lambda x: np.array(x)[:, None]])
def test_labels_and_predictions_may_be_given_by_position(kind):
    result = certify(kind(LABELS), kind(PREDICTED))
    assert (result.errors, result.holdout_size, result.classes[1].observed_recall) == (10, 100, 50 / 60)
    assert result.risk_limit == pytest.approx(stats.beta.isf(0.05, 11, 90))


def test_the_second_may_be_probabilities_or_several_models():
    assert certify([0, 1, 1], [[0.9, 0.1], [0.2, 0.8], [0.6, 0.4]]).errors == 1
    assert versus(LABELS, {"old": PREDICTED, "new": LABELS}).pairs[0].better == "new"
    with pytest.raises(InputError, match="99"):
        certify(LABELS, PREDICTED[1:])


def test_a_table_comes_first_as_before(file_with):
    frame = pd.DataFrame({"label": LABELS, "svm": PREDICTED})
    tables = frame, frame.to_dict("list"), frame.to_records(index=False), file_with(frame.to_csv(index=False))
    assert [(certify(table).errors, certify(table, "svm").errors) for table in tables] == [(10, 10)] * 4
    assert certify(PREDICTED, label_file=file_with("\n".join(LABELS), "labels.txt")).errors == 10


def test_classes_models_and_requirements_are_tuples_that_give_tidy_frames():
    result = certify(LABELS, PREDICTED, max_error="20%", min_recall={"dog": 0.9})
    classes, models, requirements = (each.to_frame() for each in (result.classes, result.models, result.requirements))
    assert classes[["label", "cases", "correct"]].to_numpy().tolist() == [["cat", 40, 40], ["dog", 60, 50]]
    assert classes.loc[1, "recall_low"] == pytest.approx(stats.beta.ppf(0.025, 50, 11))
    assert models[["name", "errors"]].to_numpy().tolist() == [["prediction", 10]]
    assert requirements[["what", "met"]].to_numpy().tolist() == [["error", True], ["recall of dog", False]]
    assert isinstance(result.classes, tuple) and pickle.loads(pickle.dumps(result.classes)) == result.classes
    assert versus(LABELS, {"a": PREDICTED, "b": LABELS}).models.to_frame()["errors"].tolist() == [0, 10]


def test_what_the_evidence_does_not_give_is_empty_and_no_part_of_the_json():
    result = certify(errors=1, holdout_size=10)
    assert (result.classes, result.chosen, result.threshold) == ((), None, None) and result.models.to_frame().empty
    assert not {"classes", "chosen", "threshold"} & result.to_dict().keys()


def test_a_type_checker_accepts_the_attributes_that_the_manual_uses(file_with, monkeypatch):
    program = """import vcexplore
result = vcexplore.certify([0, 1], [0, 1])
name: str | None = result.chosen
low: float = result.classes[0].recall[0] + result.models[0].risk_limit + result.requirements[0].required
result.classes.to_frame(), result.models.to_frame(), result.requirements.to_frame()
result.bounds[0].limit, result.threshold and result.threshold.value, result.subset, result.statement
result.methods[0].model, result.model.predict, result.refit_model, result.refit_errors, result.holds_for
result.nonsense
result.classes[0].nonsense
"""
    # From the root, it shares the settings and the cache of the project's own check.
    monkeypatch.chdir(oracle.ROOT)
    report, _, _ = mypy.run([str(file_with(program, "program.py"))])
    assert sorted({int(line) for line in re.findall(r"program\.py:(\d+): error", report)}) == [8, 9]
