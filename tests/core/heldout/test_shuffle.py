"""The shuffle follows from the values and the seed, and from nothing else."""

import numpy as np
import pytest
from scipy import stats

from vcexplore.core.heldout.groups import group_means
from vcexplore.core.heldout.shuffle import renumbered_groups, shuffled_rows


def examples(seed=0):
    """With repeated rows, gaps, and groups that hold the same."""
    rng = np.random.default_rng(seed)
    features = rng.choice([-1.5, 0.0, 2.0, np.nan], size=(300, 2))
    return features, rng.choice(["cat", "dog"], size=300), np.arange(300) % 170


def test_rows_come_out_alike_from_any_order_and_any_spelling():
    features, labels, _ = examples()
    mixed = np.random.default_rng(1).permutation(300)
    # A negative zero, and a NaN with its sign set.
    respelled = np.where((features == 0) | np.isnan(features), -features, features)[mixed]
    first, second = shuffled_rows(features, labels, seed=0), shuffled_rows(respelled, labels[mixed], seed=0)
    assert sorted(first) == list(range(300)) and first.tolist() != shuffled_rows(features, labels, seed=1).tolist()
    np.testing.assert_array_equal(features[first], respelled[second])
    np.testing.assert_array_equal(labels[first], labels[mixed][second])


def test_digits_that_a_workbook_or_single_precision_loses_change_nothing():
    values = np.random.default_rng(0).normal(size=(500, 3))
    for saved in (np.vectorize(lambda value: float(f"{value:.15g}"))(values), values.astype(np.float32)):
        assert shuffled_rows(saved, seed=0).tolist() == shuffled_rows(values, seed=0).tolist()


def test_groups_are_numbered_by_what_they_hold_and_not_by_their_names():
    def contents(features, labels, groups):
        numbers = renumbered_groups(groups, features, labels, seed=0)
        assert len(set(zip(groups, numbers, strict=True))) == len(set(numbers)) == 170
        return [sorted(map(str, zip(features[numbers == at], labels[numbers == at], strict=True))) for at in range(170)]

    features, labels, groups = examples()
    rng = np.random.default_rng(1)
    mixed, names = rng.permutation(300), rng.permutation(170)
    assert contents(features, labels, groups) == contents(features[mixed], labels[mixed], names[groups][mixed])


@pytest.mark.parametrize(
    "place_of_least",
    [
        lambda values: shuffled_rows(values, seed=0).argmin(),
        lambda values: renumbered_groups(np.arange(5), values, seed=0)[0],
    ],
    ids=["rows", "groups"],
)
def test_at_one_seed_sorted_files_do_not_meet_one_permutation(place_of_least):
    files = np.sort(np.random.default_rng(0).random((400, 5)))
    assert stats.chisquare(np.bincount([place_of_least(values) for values in files], minlength=5)).pvalue > 0.001


def test_a_groups_mean_is_the_same_to_the_last_digit_in_any_order():
    rng = np.random.default_rng(0)
    values, groups, mixed = rng.random(600), np.arange(600) % 20, rng.permutation(600)
    assert group_means(values, groups).tolist() == group_means(values[mixed], groups[mixed]).tolist()
