"""The model that is handed over makes just the errors that were certified, on the rows that pandas reads."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

from vcexplore import InputError, certify, measure

RNG = np.random.default_rng(0)
ROWS = 120
LABELS = RNG.integers(2, size=ROWS)
#: Both classes lie far from the boundary, so any sound reading of the rows gets all of them right.
SIZES = (1 + 4 * LABELS + RNG.random(ROWS)).round(3)
TEXTS = [f"a {('dull', 'fine')[label]} film, seen {number} times" for number, label in enumerate(LABELS)]
SCALED = make_pipeline(StandardScaler(), LogisticRegression())
READS_WORDS = make_pipeline(
    make_column_transformer((OneHotEncoder(handle_unknown="ignore"), ["x"])), LogisticRegression()
)
READS_NUMBERS = make_pipeline(make_column_transformer((StandardScaler(), ["x"])), LogisticRegression())
VECTORISED = make_pipeline(TfidfVectorizer(), LogisticRegression(C=100))


def errors_on_the_file(model, path, **reading):
    result = certify(model=model, data=path)
    rows = pd.read_csv(path, **reading)
    assert result.errors == 0
    return (pickle.loads(pickle.dumps(result.model)).predict(rows.drop(columns="label")) != rows.label).sum()


def words(first, second, third):
    return np.where(LABELS == 1, first, np.where(np.arange(ROWS) % 2, second, third))


@pytest.mark.parametrize("model", [SCALED, READS_WORDS])
@pytest.mark.parametrize(
    "cells", [words("NA", "EU", "AS"), words("None", "low", "high"), words(" own", " rent", " ?"), words("?", "a", "b")]
)
def test_categories_are_read_alike(file_with, model, cells):
    assert errors_on_the_file(model, file_with(pd.DataFrame({"x": cells, "label": LABELS}).to_csv(index=False))) == 0


def test_a_category_that_pandas_would_merge_with_gaps_is_named(file_with):
    path = file_with(pd.DataFrame({"x": words("None", "low", ""), "label": LABELS}).to_csv(index=False))
    assert any("keep_default_na=False" in note for note in certify(model=SCALED, data=path).notes)
    assert errors_on_the_file(SCALED, path, keep_default_na=False) == 0


@pytest.mark.parametrize("model", [SCALED, READS_NUMBERS])
@pytest.mark.parametrize("form", ["${:,.2f}", "{:.1f}%", "{:,.0f}", "({:.0f})"])
def test_numbers_are_read_alike(file_with, model, form):
    frame = pd.DataFrame({"x": [form.format(1000 * size) for size in SIZES], "label": LABELS})
    assert errors_on_the_file(model, file_with(frame.to_csv(index=False))) == 0


@pytest.mark.parametrize("decimal", ".,")
def test_decimal_commas_are_read_alike(file_with, decimal):
    path = file_with(pd.DataFrame({"x": SIZES / 10, "label": LABELS}).to_csv(index=False, sep=";", decimal=","))
    assert errors_on_the_file(SCALED, path, sep=";", decimal=decimal) == 0


def test_a_kept_column_without_a_name_is_found(file_with):
    frame = pd.DataFrame({"": np.arange(ROWS) % 3, "x": SIZES, "label": LABELS})
    assert errors_on_the_file(SCALED, file_with(frame.to_csv(index=False))) == 0


def test_fractional_labels_come_back_as_numbers():
    labels = np.array([2, 10.5])[LABELS]
    model = pickle.loads(pickle.dumps(certify(model=SCALED, data=(SIZES[:, None], labels)).model))
    assert model.predict(SIZES[:, None]).tolist() == labels.tolist()
    assert model.classes_[model.predict_proba(SIZES[:, None]).argmax(axis=1)].tolist() == labels.tolist()


def test_a_pipeline_that_is_written_for_arrays_takes_a_file_with_names(file_with):
    path = file_with(pd.DataFrame({"x": SIZES, "other": RNG.random(ROWS), "label": LABELS}).to_csv(index=False))
    model = certify(model=make_pipeline(FunctionTransformer(lambda rows: rows[:, :1]), SCALED), data=path).model
    assert (model.predict(pd.read_csv(path)) == LABELS).all()


@pytest.mark.parametrize("source", ["list", "series", "frame", "file"])
def test_a_vectoriser_gets_the_texts(file_with, source):
    frame = pd.DataFrame({"id": range(ROWS), "review": TEXTS, "label": LABELS})
    data = {"list": (TEXTS, LABELS), "series": (frame.review, frame.label), "frame": frame}.get(source)
    result = certify(model=VECTORISED, data=file_with(frame.to_csv(index=False)) if data is None else data)
    assert result.errors == 0 and not any("categories" in note or "hardly" in note for note in result.notes)
    assert result.model.predict(["so fine", "so dull"]).tolist() == [1, 0]
    assert (result.model.predict(frame if source in ("frame", "file") else frame.review) == LABELS).all()


def test_a_vectoriser_can_be_measured_and_takes_no_second_column():
    assert measure(model=VECTORISED, data=(TEXTS, LABELS), sizes=[4, 8], runs=2, jobs=1).examples.columns == ("1",)
    with pytest.raises(InputError, match="one column of texts"):
        certify(model=VECTORISED, data={"review": TEXTS, "x": SIZES, "label": LABELS})


def test_texts_that_a_pipeline_picks_are_not_called_categories():
    model = make_pipeline(make_column_transformer((TfidfVectorizer(), "review")), LogisticRegression())
    assert not certify(model=model, data={"review": TEXTS, "x": SIZES, "label": LABELS}).notes


def test_unlabelled_cases_that_are_the_data_are_named():
    result = certify(model=SCALED, data=(SIZES[:, None], LABELS), unlabelled=SIZES[:, None])
    assert "those of a labelled row" in result.doubts[0].shows and "refitted" not in result.statement
    assert "cases are new" in certify(model=SCALED, data=(SIZES[:, None], LABELS), unlabelled=[[0.123]]).statement


def test_runs_are_not_resumed_once_the_columns_have_changed_names(tmp_path):
    question = {"model": READS_NUMBERS, "sizes": [4, 8], "runs": 2, "jobs": 1, "out": tmp_path / "runs.csv"}
    frame = pd.DataFrame({"x": SIZES, "z": RNG.random(ROWS), "label": LABELS})
    measure(data=frame, **question)
    assert measure(data=frame, **question).resumed_runs == 4
    with pytest.raises(InputError, match="names of the columns"):
        measure(data=frame.rename(columns={"x": "z", "z": "x"}), **question)
