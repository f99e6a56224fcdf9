import dataclasses
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

import vcexplore
from tests import oracle


def test_results_are_frozen():
    with pytest.raises(dataclasses.FrozenInstanceError):
        vcexplore.epsilon(train_size=5, mu=0.2).epsilon = 0


@pytest.mark.parametrize("eta", [0.2, "0.2", "20%", Fraction(1, 5), Decimal("0.2"), np.float32(0.2), np.array(0.2)])
def test_a_level_is_read_as_the_decimal_typed(eta):
    assert vcexplore.epsilon(pool_size=5, train_size=1, pool_errors=1, eta=eta).numerator == 1


def test_a_level_just_below_a_tie():
    assert vcexplore.epsilon(pool_size=5, train_size=1, pool_errors=1, eta=np.nextafter(0.2, 0)).numerator == 4


@pytest.mark.parametrize(("eta", "echoed"), [("1e-5000", "1e-5000"), (Fraction(1, 3), "1/3"), (Fraction(1, 4), 0.25)])
def test_levels_are_echoed_without_loss(eta, echoed):
    assert vcexplore.epsilon(train_size=9, mu=0.5, eta=eta).to_dict()["eta"] == echoed


def test_the_limits_themselves_are_allowed():
    result = vcexplore.epsilon(pool_size="1e9", train_size=10, mu=0.5, eta="1e-1000000")
    assert (result.epsilon, result.exact) == (5 * 10**8 / (10**9 - 10), True)
    assert vcexplore.epsilon(train_size=9, mu=0.5, eta=Fraction(1, 10**5000)).epsilon == 1


@pytest.mark.parametrize(
    "sizes",
    [{"train_size": 30, "test_size": 70}, {"train_size": 30, "pool_size": 100}, {"test_size": 70, "pool_size": "0.1k"}],
)
def test_any_two_sizes(sizes):
    result = vcexplore.epsilon(**sizes, pool_errors=5)
    assert (result.train_size, result.test_size, result.pool_size, result.numerator) == (30, 70, 100, 150)


@pytest.mark.parametrize(
    ("mu", "errors", "moved"), [(0.145, 15, True), (0.144, 14, True), (0.29, 29, False), ("1e-99999", 0, True)]
)
def test_mu_moves_to_the_nearest_count_with_halves_up(mu, errors, moved):
    result = vcexplore.epsilon(train_size=50, mu=mu)
    assert (result.pool_errors, bool(result.notes)) == (errors, moved)
    assert vcexplore.epsilon(train_size=50, mu=[mu]).pool_errors.tolist() == [errors]


def test_arrays_broadcast():
    sizes, mus, etas = np.array([5, 12])[:, None, None], np.array([0.25, 0.5, 1])[:, None], [Fraction(1, 3), "1e-400"]
    result = vcexplore.epsilon(train_size=sizes, pool_size=40, mu=mus, eta=etas, side="lower")
    expected = [[[oracle.epsilon(40, size, p, eta, "lower") for eta in etas] for p in (10, 20, 40)] for size in (5, 12)]
    assert result.numerator.tolist() == result.to_dict()["numerator"] == expected
    assert (result.epsilon == result.numerator / (sizes * (40 - sizes))).all()
    assert vcexplore.epsilon(train_size=50, pool_errors=[]).epsilon.shape == (0,)


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ({"pool_errors": [1, 2.5]}, "pool_errors must be a whole number from 0 to 20, not 2.5"),
        ({"pool_errors": np.array([1, 21])}, "not 21"),
        ({"mu": [0.1, np.nan]}, "mu must be"),
        ({"mu": [0.1, 0.2], "eta": [0.1, 0.2, 0.3]}, "do not broadcast"),
        ({"mu": [[0.1], [0.1, 0.2]]}, "rectangular"),
        ({"mu": True}, "mu must be"),
        ({"mu": 0.1, "eta": 10**5000}, "eta must be"),
    ],
)
def test_bad_arguments_raise_value_errors(question, words):
    with pytest.raises(ValueError, match=words):
        vcexplore.epsilon(train_size=10, **question)


def test_an_estimated_dimension_is_labelled_a_heuristic():
    question = {"train_size": 1000, "train_errors": 50}
    labels = [
        vcexplore.compare(**question, **given).heuristic
        for given in ({"vc_dim": 10}, {"vc_dim": 9.5}, {"vc_dim": 10, "estimated": True})
    ]
    assert labels == [False, True, True]


def test_the_ranking():
    result = vcexplore.compare(train_size=1000, train_errors=50, vc_dim=10)
    risks = [bound for bound in result.bounds if bound.target == "true_risk" and bound.limit]
    assert [bound.limit for bound in risks] == sorted(bound.limit for bound in risks)
    assert [bound.id for bound in result.bounds if bound.tightest] == ["hypergeometric", "hti-sharp"]
    assert result["vc-original"].times_wider == pytest.approx((0.7726 - 0.05) / result["hti-sharp"].margin, rel=1e-3)
    assert result["chaining"].vacuous and result["chaining"].limit > 5
    assert vcexplore.compare(train_size=10, train_errors=10).tightest("test_error") is None


@pytest.mark.parametrize(
    ("sweep", "field", "values"),
    [
        ("l=100:10k:3", "train_errors", [5, 50, 500]),
        ("train-size=100,300", "test_size", [50, 150]),
        ("h=1:100:3", "vc_dim", [1, 10, 100]),
        (("vc_dim", [2, 3]), "vc_dim", [2, 3]),
        ("r=0:30%:4", "train_errors", [0, 100, 200, 300]),
        ("delta=1e-900:1e-100:3", "delta", ["1e-900", "1.00e-500", 1e-100]),
    ],
)
def test_sweeps(sweep, field, values):
    result = vcexplore.compare(train_size=1000, test_size=500, train_errors=50, vc_dim=10, sweep=sweep, bounds="burges")
    assert [getattr(point, field) for point in result.points] == values


def test_equal_objects_that_are_read_differently_stay_apart():
    """The tail is exactly 3/10, and the float nearest to 0.3 lies just below that."""
    question = {"pool_size": 10, "train_size": 3, "pool_errors": 1}
    assert vcexplore.epsilon(**question, eta=[0.3, Fraction(0.3)]).numerator.tolist() == [3, 7]
    with pytest.raises(vcexplore.InputError, match="mu"):
        vcexplore.epsilon(train_size=500, mu=[{}, {}])
