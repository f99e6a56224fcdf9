"""A plain function that trains, and returns a predictor, serves as a model everywhere."""

import pickle

import numpy as np
import pytest
from sklearn.neighbors import NearestCentroid

import vcexplore
from tests.features.certify.test_trained import blobs
from vcexplore import InputError, LearnerError, certify


def centroids(inputs, labels, shift=0.0):
    classes = np.unique(labels)
    centres = np.array([inputs[labels == each].mean(axis=0) for each in classes]) + shift
    return lambda rows: classes[((rows[:, None] - centres) ** 2).sum(axis=2).argmin(axis=1)]


NAME = f"{__name__}:centroids"


@pytest.mark.parametrize("model", [centroids, NAME])
def test_it_earns_the_certificate_of_the_same_estimator(model):
    data = blobs(200)
    ours, theirs = (certify(model=each, data=data) for each in (model, NearestCentroid()))
    assert (ours.errors, ours.risk_limit, ours.guaranteed) == (theirs.errors, theirs.risk_limit, True)


def test_it_has_the_curve_and_the_dimension_of_the_same_estimator():
    curves = [
        vcexplore.curve(model=each, data=blobs(200), repeats=1, jobs=1) for each in (centroids, NearestCentroid())
    ]
    assert curves[0].measured == curves[1].measured
    asked = {"inputs": 3, "sizes": "20,40,80", "runs": 4, "jobs": 1}
    ours, theirs = (vcexplore.measure(model=each, **asked) for each in (centroids, NearestCentroid()))
    assert ours.vc_dim == theirs.vc_dim


def test_its_further_arguments_are_its_parameters():
    assert certify(model=NAME, param="shift=50", data=blobs(200)).observed_risk > 0.3
    with pytest.raises(InputError, match="takes shift after X and y"):
        certify(model=NAME, param="lift=1", data=blobs(200))


def test_its_predictor_is_saved_though_it_is_a_closure(tmp_path):
    inputs, labels = blobs(100)
    result = certify(model=centroids, data=(inputs, labels), save=tmp_path / "model.pkl")
    saved = (tmp_path / "model.pkl").read_bytes()
    assert (pickle.loads(saved).predict(inputs) == result.model.predict(inputs)).all()
    assert b"vcexplore.models" in saved and b"vcexplore.learning" not in saved


@pytest.mark.parametrize(
    ("train", "words"),
    [(lambda inputs, labels: None, "no predictor"), (lambda inputs, labels: lambda rows: rows[:, 0], "no score")],
)
def test_a_wrong_answer_is_named(train, words):
    with pytest.raises(LearnerError, match=words):
        certify(model=train, data=blobs(50))


def test_a_function_that_reads_all_the_rows_from_outside_is_no_guarantee():
    inputs, labels = blobs(80)
    result = certify(model=lambda rows, _: centroids(inputs, labels), data=(inputs, labels))
    assert not result.guaranteed and "has 80 rows as the data do" in result.statement


def test_a_network_that_was_made_outside_the_function_is_no_guarantee():
    class Network:
        def state_dict(self):
            return {}

    network = Network()
    result = certify(model=lambda rows, labels: network and centroids(rows, labels), data=blobs(80))
    assert "Network in network" in result.doubts[0].shows
