"""Ordinary slips that would let a bad model through a gate, or would go unnoticed."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler

from tests.features.certify.test_release_gate import cases
from tests.features.certify.test_trained import blobs
from vcexplore import InputError, certify, versus


@pytest.mark.parametrize("asked", [{"min_recall": "fraud=99%"}, {"min_precision": "fraud=90%"}])
def test_a_cut_off_is_not_found_in_place_of_judging_the_named_predictions(asked):
    assert not certify(cases(), prediction="new", **asked).passed
    assert certify(cases(), score="score", **asked).passed
    with pytest.raises(InputError, match="prediction would not be judged"):
        certify(cases(), prediction="new", score="score", **asked)


@pytest.mark.parametrize("slip", ["baseline sorted", "baseline swapped", "labels sorted"])
def test_a_baseline_that_does_not_match_the_labels_passes_no_model(slip):
    table = cases()[["label", "new", "old"]].assign(new="ok")
    asked = {"prediction": "new", "baseline": "old", "max_regression": "5%"}
    assert certify(table, **asked).guaranteed and not certify(table, **asked).passed
    if slip == "baseline swapped":
        table["old"] = table.old.map({"ok": "fraud", "fraud": "ok"})
    else:
        column = "old" if slip == "baseline sorted" else "label"
        table[column] = np.sort(table[column])
    inputs = np.random.default_rng(0).random((len(table), 2))
    for result in (
        certify(table, **asked),
        versus(table, **asked),
        certify(table.value_counts().reset_index(), count="count", **asked),
        certify(model="ridge", data=(inputs, table.label), baseline=table.old, max_regression="5%"),
    ):
        assert result.passed is False and "no more often than by chance" in result.doubts[0].shows
    assert versus(table, prediction="new", baseline="old").guaranteed


def test_a_baseline_may_be_weak_or_constant():
    table = cases()[["label", "new", "old"]]
    weak = table.old.where(table.index % 5 == 0, np.roll(table.old, 1))
    for old in ("ok", weak):
        assert certify(table.assign(old=old), prediction="new", baseline="old", max_regression=0).passed


@pytest.mark.parametrize("argument", ["label", "baseline", "by", "group"])
def test_series_beside_a_data_set_must_be_in_its_order(argument):
    table = cases(300)
    columns = {"label": table.label, "baseline": table.old, "by": table.site, "group": table.site}
    columns[argument] = columns[argument].sample(frac=1, random_state=0)
    with pytest.raises(InputError, match=f"data and {argument} have the same index in different orders"):
        certify(model="ridge", data=(table[["score"]], columns.pop("label")), max_regression=0.1, **columns)


def test_the_file_of_labels_is_not_its_own_model(tmp_path):
    path = tmp_path / "solution.csv"
    cases(100)[["label"]].rename_axis("id").to_csv(path)
    with pytest.raises(InputError, match="must not both be"):
        certify(path, label_file=path, id="id", prediction="label", max_error=0.1)


def test_a_copy_of_the_labels_is_doubted_in_an_array():
    inputs, labels = blobs(200)
    leaky = np.column_stack([inputs, labels])
    assert "copy of the labels" in certify(model="stump", data=(leaky, labels)).doubts[0].shows
    assert certify(model="stump", data=(leaky, labels), keep=leaky.shape[1]).guaranteed


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("shape", [(300, 100), (100, 300)])
@pytest.mark.parametrize("last", [LogisticRegression(), RidgeClassifier(alpha=0.1)])
def test_a_linear_model_that_has_memorised_noise_shows_its_training_rows(last, shape, classes):
    random = np.random.default_rng(0)
    seen, new = ((random.normal(size=shape), random.integers(classes, size=shape[0])) for _ in range(2))
    model = make_pipeline(MaxAbsScaler(), last).fit(*seen)
    assert "best ones for just these rows" in certify(model=model, data=seen).doubts[0].shows
    assert certify(model=model, data=new).guaranteed


def test_a_slice_may_be_spelled_na(tmp_path):
    table = cases()[["label", "new", "site"]].replace({"north": "NA", "south": "EU"})
    table.to_csv(tmp_path / "a.csv", index=False)
    result = certify(tmp_path / "a.csv", prediction="new", by="site", max_error=0.2)
    (limit,) = (each.limit for each in result.requirements if each.slice == "NA")
    wrong = (table.label != table.new)[table.site == "NA"]
    assert result.passed and limit == pytest.approx(stats.beta.ppf(0.95, wrong.sum() + 1, (~wrong).sum()))


def test_no_argument_is_ignored_in_silence():
    assert "--seed was not used" in certify(errors=1, holdout_size=100, seed=3).notes[0]
    with pytest.raises(InputError, match="already fitted"):
        certify(model="stump", data=blobs(100), assume="unseen")
    with pytest.raises(InputError, match="label cannot be used"):
        certify(pd.DataFrame({"label": ["a", "b"], "a": [90, 4], "b": [13, 200]}), matrix="rows", label="a")


@pytest.mark.parametrize("argument", ["report", "save"])
def test_a_file_that_appears_during_the_run_is_kept(argument, tmp_path):
    path = tmp_path / "out"
    asked = {"model": "stump", "data": blobs(100), argument: path, "progress": lambda *_: path.write_text("mine")}
    with pytest.raises(InputError, match="add force"):
        certify(**asked)
    assert path.read_text() == "mine" and list(tmp_path.iterdir()) == [path]
    certify(**asked, force=True)
    assert path.read_bytes() != b"mine"


def test_the_words_say_what_a_requirement_was_judged_on():
    table = cases(600).rename(columns={"new": "pred"}).assign(ward=np.arange(600) // 6)
    grouped = certify(table, group="ward", min_recall="fraud=50%")
    assert "mean over the groups" in str(grouped) and "mean over the groups" in grouped.statement
    assert "pred were not judged" in certify(table, score="score", min_recall="fraud=90%").notes[-1]
