import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize_scalar

import vcexplore
from tests import oracle
from vcexplore.core.effective import curves

RUNS = oracle.DATA / "deviations"
SIZES = [20, 40, 80, 160, 320, 640]


def linear(size, vc_dim):
    return math.erf(math.sqrt((vc_dim - 0.4) / (2 * (2 * size - vc_dim))))


def vll(size, vc_dim):
    """Vapnik, Levin and Le Cun (1994), with their constants a = 0.16, b = 1.2 and κ = 0.14928."""
    ratio = size / vc_dim
    if ratio < 0.5:
        return 1.0
    entropy = math.log(2 * ratio) + 1
    return 0.16 * entropy / (ratio - 0.14928) * (math.sqrt(1 + 1.2 * (ratio - 0.14928) / entropy) + 1)


def means_in(name):
    sizes, deviations = np.loadtxt(RUNS / f"{name}.csv", delimiter=",", skiprows=1).T
    return {int(size): deviations[sizes == size].mean() for size in np.unique(sizes)}


def best_fit(curve, means, weight, most):
    """SciPy's minimum of the squared error, which shares no code with the package."""

    def loss(vc_dim):
        return sum(weight(size) * (curve(size, vc_dim) - mean) ** 2 for size, mean in means.items())

    return minimize_scalar(loss, bounds=(1, most), options={"xatol": 1e-9}).x


def exact_envelope(size, vc_dim):
    """In whole numbers. The widest deviations come with l or l − 1 errors in the pool, as small pools show below."""
    ways = {errors: oracle.ways(2 * size, size, errors) for errors in (size - 1, size)}
    share = Fraction(oracle.sauer(2 * size, vc_dim), math.comb(2 * size, size))
    beyond = (
        max(sum(n for k, n in counts.items() if abs(p - 2 * k) > step) for p, counts in ways.items())
        for step in range(size)
    )
    return sum(min(1, share * count) for count in beyond) / size


def without_allowance(fit):
    """The bootstrap's own ends, for an h above 4, by the rule in docs/capacity/effective-dimension.md."""
    return fit.low, fit.high - (0.3 - 1.2 / fit.vc_dim)


@pytest.mark.parametrize("name", ["ls_d10", "ls_d50", "ls_rank10_of_50", "logit_d25", "digits_ls", "interval"])
def test_reference_measurements(name):
    means = means_in(name)
    low_means = {size: mean for size, mean in means.items() if mean <= 0.5}
    expected = best_fit(vll, means, lambda size: 1, 200), best_fit(linear, low_means, float, 2 * min(low_means) - 1)
    result = vcexplore.fit(RUNS / f"{name}.csv")
    assert result.status == "ok"
    assert (result.fits["vll"].vc_dim, result.vc_dim) == pytest.approx(expected, rel=1e-5)
    assert all(fit.low <= fit.vc_dim <= fit.high for fit in result.fits.values())
    assert result.least_vc_dim <= result.vc_dim


def test_statuses():
    assert vcexplore.fit(RUNS / "15nn.csv").status == "drifting"
    saturated = vcexplore.fit(RUNS / "1nn.csv")
    assert (saturated.status, saturated.vc_dim) == ("saturated", None)
    assert vcexplore.fit([(8, 0.49), (64, 0.52), (512, 0.51)]).status == "drifting"


def test_a_forest_that_dips_below_saturation_once_has_no_estimate(cli):
    """Ten trees on scikit-learn's breast cancer data. Only the mean at l = 16 is under 0.95."""
    result = vcexplore.fit(RUNS / "forest.csv")
    assert (result.status, result.vc_dim, result.fits["vll"].vc_dim) == ("saturated", None, None)
    assert result.to_dict()["least_vc_dim"] == 173 and not any(size.used for size in result.sizes)
    assert exact_envelope(284, 172) < means_in("forest")[284] <= exact_envelope(284, 173)
    assert "at least 173" in " ".join(cli("fit", RUNS / "forest.csv").out.split())


@pytest.mark.parametrize(
    ("sizes", "status"),
    [
        ([400], "ok"),
        ([100], "saturated"),
        ([100, 140], "ok"),
        ([40, 400], "saturated"),
        ([40, 100, 400], "ok"),
        ([40, 100, 140], "saturated"),
        ([40, 80, 100, 140], "ok"),
    ],
)
def test_an_estimate_needs_enough_unsaturated_sizes(sizes, status):
    """With h = 100 the mean is 1 at l = 40, and above 0.5 up to l = 159."""
    result = vcexplore.fit([(size, linear(size, 100) if size > 50 else 1.0) for size in sizes])
    assert (result.status, result.vc_dim) == (status, pytest.approx(100, rel=1e-4) if status == "ok" else None)


@pytest.mark.parametrize("rows", [[(500, 1.0), (2000, 0.05), (4000, 0.035)], [(20, 0.3), (40, 0.21), (900, 0.9)]])
def test_an_estimate_below_the_least_h_is_withheld(rows, cli, file_with):
    result = vcexplore.fit(rows)
    assert (result.status, result.vc_dim) == ("drifting", None) and result.least_vc_dim > 200
    printed = cli("fit", file_with("".join(f"{size},{mean}\n" for size, mean in rows))).out
    assert f"at least {result.least_vc_dim}" in " ".join(printed.split())


@given(st.dictionaries(st.integers(1, 60), st.floats(-0.2, 1), min_size=1, max_size=5))
@settings(max_examples=60)
def test_no_estimate_is_below_the_least_h(means):
    result = vcexplore.fit(list(means.items()))
    assert all(fit.vc_dim is None or fit.vc_dim >= result.least_vc_dim for fit in result.fits.values())
    assert result.vc_dim is not None or result.status != "ok"


@pytest.mark.parametrize("inputs", [1, 2, 7, 19])
def test_with_very_many_runs_the_interval_still_holds_the_true_dimension(inputs):
    """Least squares by QR, on 64 labelings of each sample: so precise that the curve's own error shows."""
    rng, rows = np.random.default_rng(inputs), []
    for size in (4 * inputs + 4, 8 * inputs + 8, 16 * inputs + 16):
        for _ in range(200):
            basis = np.linalg.qr(np.c_[np.ones(2 * size), rng.normal(size=(2 * size, inputs))])[0]
            labels = rng.choice([-1.0, 1.0], (64, 2 * size))
            rows.append((size, np.mean(labels * np.sign(labels @ basis @ basis.T))))
    fit = vcexplore.fit(rows).fits["linear"]
    assert fit.low <= inputs + 1 <= fit.high < fit.low + 0.6


def test_recovers_the_dimension_of_an_exact_curve():
    result = vcexplore.fit([(size, linear(size, 13.7)) for size in SIZES])
    assert result.vc_dim == pytest.approx(13.7, rel=1e-5)
    assert result.fits["linear"].low is None and "no interval" in result.notes[0]


def test_vll_is_the_unweighted_least_squares_minimum():
    means = [0.7, 0.41, 0.36, 0.2, 0.17, 0.09]
    best = minimize_scalar(
        lambda h: ((0.9 * curves.vll(SIZES, h) - means) ** 2).sum(), bounds=(1, 39), options={"xatol": 1e-9}
    )
    assert vcexplore.fit(list(zip(SIZES, means, strict=True)), scale=0.9).fits["vll"].vc_dim == pytest.approx(
        best.x, rel=1e-5
    )


def test_calibration_finds_the_scale_and_holds_it():
    def rows(vc_dim):
        return list(zip(SIZES, 0.8 * curves.vll(SIZES, vc_dim), strict=True))

    result = vcexplore.fit(rows(30), calibrate=rows(11), known_vc_dim=11)
    assert (result.scale, result.fits["vll"].vc_dim) == pytest.approx((0.8, 30), rel=1e-5)


def test_means_with_runs_and_sd_give_what_their_runs_give():
    whole = vcexplore.fit(RUNS / "logit_d25.csv")
    summary = vcexplore.fit(
        [("l", "deviation", "runs", "sd")] + [(x.train_size, x.mean, x.runs, x.sd) for x in whole.sizes]
    )
    assert summary.vc_dim == pytest.approx(whole.vc_dim)
    assert (summary.fits["linear"].low, summary.fits["linear"].high) == pytest.approx(
        (whole.fits["linear"].low, whole.fits["linear"].high), rel=0.01
    )


def test_one_size_has_the_textbook_interval():
    values = np.random.default_rng(1).normal(0.2, 0.05, 100)
    fit = vcexplore.fit([(200, value) for value in values]).fits["linear"]
    reach = 1.984 * values.std(ddof=1) / 10
    low, high = without_allowance(fit)
    ends = linear(200, low), linear(200, fit.vc_dim), linear(200, high)
    assert ends == pytest.approx((values.mean() - reach, values.mean(), values.mean() + reach), abs=0.001)


@pytest.mark.parametrize(("runs", "student"), [(3, 4.303), (5, 2.776), (11, 2.228)])
def test_few_runs_give_students_interval(runs, student):
    fit = vcexplore.fit([("l", "deviation", "runs", "sd"), (200, 0.2, runs, 0.04)]).fits["linear"]
    low, high = without_allowance(fit)
    width = linear(200, high) - linear(200, low)
    assert width == pytest.approx(2 * student * 0.04 / math.sqrt(runs), rel=0.05)


def test_the_error_of_the_drift_is_its_scatter_over_experiments():
    rng, sizes, sd = np.random.default_rng(0), np.array([50, 100, 400]), 0.03
    means = np.array([linear(size, 11) for size in sizes])
    drifts = [
        np.polyfit(np.log(sizes), np.log(curves.linear_inverse(sizes, means + rng.normal(0, sd / 4, 3))), 1)[0]
        for _ in range(2000)
    ]
    result = vcexplore.fit([("l", "deviation", "runs", "sd"), *zip(sizes, means, [16] * 3, [sd] * 3, strict=True)])
    assert result.drift_error == pytest.approx(np.std(drifts), rel=0.06)


def test_a_drift_within_its_noise_is_not_stated_as_fact(cli, file_with):
    noisy = file_with("l,deviation,runs,sd\n50,0.25,10,0.08\n100,0.2,10,0.06\n")
    assert "status drifting" in cli("fit", noisy).out and "to tell whether" in cli("fit", noisy).out
    assert "no one h describes it" in cli("fit", RUNS / "15nn.csv").out


def test_negative_deviations():
    assert linear(100, vcexplore.fit([(100, -0.02), (100, 0.1), (100, 0.07)]).vc_dim) == pytest.approx(0.05, rel=1e-4)
    nothing = vcexplore.fit([(100, -0.02), (200, -0.01)])
    assert nothing.vc_dim == pytest.approx(0.4, abs=0.01) and "no capacity" in nothing.notes[-1]


def test_the_seed_and_not_the_order_settles_the_interval():
    rows = np.loadtxt(RUNS / "logit_d25.csv", delimiter=",", skiprows=1)
    assert (
        vcexplore.fit(rows, seed=3).fits == vcexplore.fit(rows[::-1], seed=3).fits != vcexplore.fit(rows, seed=4).fits
    )


@pytest.mark.parametrize("size", [1, 2, 3, 8, 15, 24])
@pytest.mark.parametrize("vc_dim", [0, 1, 3, 20])
def test_the_envelope_equals_its_integral(size, vc_dim):
    def likeliest(step):
        return max(
            sum(n for k, n in oracle.ways(2 * size, size, p).items() if abs(p - 2 * k) > step)
            for p in range(2 * size + 1)
        )

    share = Fraction(oracle.sauer(2 * size, vc_dim), math.comb(2 * size, size))
    expected = sum(min(1, share * likeliest(step)) for step in range(size)) / size
    assert curves.envelope(size, vc_dim) == pytest.approx(float(expected), rel=1e-12)
    assert exact_envelope(size, vc_dim) == expected


def test_the_envelope_stays_below_the_true_dimension():
    assert vcexplore.fit(RUNS / "interval.csv").fits["envelope"].vc_dim in (1, 2)
