import math
from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import minimize_scalar

import vcexplore
from tests import oracle
from vcexplore.core import curves

RUNS = oracle.DATA / "deviations"
SIZES = [20, 40, 80, 160, 320, 640]


def linear(size, vc_dim):
    return math.erf(math.sqrt((vc_dim - 0.4) / (2 * (2 * size - vc_dim))))


@pytest.mark.parametrize(
    ("name", "vll", "headline"),
    [
        ("ls_d10", 9.99, 10.73),
        ("ls_d50", 46.24, 50.36),
        ("ls_rank10_of_50", 9.87, 11.07),
        ("logit_d25", 28.28, 26.77),
        ("digits_ls", 50.26, 56.22),
        ("interval", 3.67, 7.23),
    ],
)
def test_reference_measurements(name, vll, headline):
    result = vcexplore.fit(RUNS / f"{name}.csv")
    assert result.status == "ok"
    assert (result.fits["vll"].vc_dim, result.vc_dim) == pytest.approx((vll, headline), abs=0.006)
    assert all(fit.low <= fit.vc_dim <= fit.high for fit in result.fits.values())


def test_statuses():
    assert vcexplore.fit(RUNS / "15nn.csv").status == "drifting"
    saturated = vcexplore.fit(RUNS / "1nn.csv")
    assert (saturated.status, saturated.vc_dim) == ("saturated", None)
    assert vcexplore.fit([(8, 0.49), (64, 0.52), (512, 0.51)]).status == "drifting"


def test_recovers_the_dimension_of_an_exact_curve():
    result = vcexplore.fit([(size, linear(size, 13.7)) for size in SIZES])
    assert result.vc_dim == pytest.approx(13.7, rel=1e-5)
    assert result.fits["linear"].low is None and "No interval" in result.notes[0]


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
    ends = linear(200, fit.low), linear(200, fit.vc_dim), linear(200, fit.high)
    assert ends == pytest.approx((values.mean() - reach, values.mean(), values.mean() + reach), abs=0.001)


@pytest.mark.parametrize(("runs", "student"), [(3, 4.303), (5, 2.776), (11, 2.228)])
def test_few_runs_give_students_interval(runs, student):
    fit = vcexplore.fit([("l", "deviation", "runs", "sd"), (200, 0.2, runs, 0.04)]).fits["linear"]
    width = linear(200, fit.high) - linear(200, fit.low)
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
    assert vcexplore.fit([(100, -0.02), (100, 0.1), (100, 0.07)]).vc_dim == pytest.approx(1.18, abs=0.01)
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


def test_the_envelope_stays_below_the_true_dimension():
    assert vcexplore.fit(RUNS / "interval.csv").fits["envelope"].vc_dim in (1, 2)
