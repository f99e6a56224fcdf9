"""The counted h, against counts of labelings in whole numbers."""

from itertools import groupby, product
from math import comb

import pytest
from scipy.stats import binom, binomtest

from vcexplore.core.effective.counted import Batch, Count, Tally, count_dimension, solve_dimension
from vcexplore.core.effective.fitting import CurveFit, Fit
from vcexplore.core.effective.verdict import choose_reading, reach_verdict


def every_labeling(points, fits):
    labelings = list(product((0, 1), repeat=points))
    fitted = [labels for labels in labelings if fits(labels)]
    both = sum(fits(tuple(1 - label for label in labels)) for labels in fitted)
    return {Batch("count", points, 0): Tally(len(labelings), len(fitted), both)}


@pytest.mark.parametrize(
    ("fits", "vc_dim"),
    [
        (lambda labels: list(labels) == sorted(labels), 1),
        (lambda labels: sum(label for label, _ in groupby(labels)) <= 1, 2),
        (lambda labels: sum(label for label, _ in groupby(labels)) <= 3, 6),
        (lambda labels: len(list(groupby(labels))) <= 5, 5),
        (lambda labels: sum(labels) <= 4, 4),
    ],
    ids=["threshold", "interval", "three intervals", "five leaves", "at most four positives"],
)
@pytest.mark.parametrize("points", [7, 10])
def test_a_class_is_counted_exactly_whether_or_not_it_holds_its_opposites(fits, vc_dim, points):
    count = count_dimension(every_labeling(points, fits))
    estimate, low, high = count.estimate
    assert estimate == pytest.approx(vc_dim) and low < vc_dim < high and count.least_vc_dim <= vc_dim


@pytest.mark.parametrize("vc_dim", [2, 11, 100])
def test_covers_count_of_half_spaces_gives_their_dimension(vc_dim):
    points = 2 * vc_dim + 3
    fitted = round(10**8 * 2 * sum(comb(points - 1, size) for size in range(vc_dim)) / 2**points)
    count = count_dimension({Batch("count", points, 0): Tally(10**8, fitted, fitted)})
    assert count.estimate[0] == pytest.approx(vc_dim) and count.memorises == 2 * vc_dim


@pytest.mark.parametrize(("points", "fitted", "trials"), [(60, 20, 48), (9, 300, 448), (4096, 4, 4), (30, 1, 64)])
def test_the_least_dimension_is_the_first_that_allows_the_lowest_likely_share(points, fitted, trials):
    lowest = binomtest(fitted, trials).proportion_ci().low
    least = count_dimension({Batch("count", points, 0): Tally(trials, fitted)}).least_vc_dim
    assert binom.cdf(least - 1, points, 0.5) < lowest <= binom.cdf(least, points, 0.5)


def test_a_whole_dimension_is_not_rounded_past_itself():
    assert solve_dimension(3, 0.5) == 1 and solve_dimension(201, 0.5) == 100


@pytest.mark.parametrize("tally", [Tally(32, 0), Tally(32, 32, 32), Tally(32, 10, 10, failed=1)])
def test_there_is_no_estimate_from_all_or_nothing_or_from_failures(tally):
    assert count_dimension({Batch("count", 8, 0): tally}).estimate is None


def test_the_trials_that_chose_the_size_are_not_counted():
    assert count_dimension({Batch("search", 8, 0): Tally(32, 16)})._replace(trials=()) == Count()


def curves(linear=8.0, envelope=1, drift=0.0):
    fits = {"linear": CurveFit(linear, linear - 1, linear + 1), "vll": CurveFit(), "envelope": CurveFit(envelope)}
    return Fit("ok", fits, drift, 0.05, None, envelope)


def test_the_count_is_the_estimate_only_if_the_larger_runs_allow_it():
    exact = Count((2.0, 1.9, 2.1), 5, 2, True)
    assert choose_reading(curves(), exact) == "counted"
    assert choose_reading(curves(), exact._replace(exact=False)) == "linear"
    assert choose_reading(curves(envelope=4), exact) == choose_reading(curves(drift=0.6), exact) == "linear"


def test_an_estimate_below_what_was_memorised_is_withheld():
    verdict = reach_verdict(curves(), Count((12.0, 11.0, 13.0), 24, 11, False), "linear", None)
    assert (verdict.status, verdict.fits["linear"].vc_dim, verdict.least_vc_dim) == ("drifting", None, 11)
