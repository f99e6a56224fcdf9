"""The definitions, in whole numbers or by SciPy, and with no cleverness. Nothing here uses the package."""

import csv
from fractions import Fraction
from itertools import combinations
from math import comb
from pathlib import Path

import mpmath
from scipy import optimize, special

DATA = Path(__file__).parent / "data"
ROOT = Path(__file__).parents[1]
SIDES = ("two", "upper", "lower")


def cases(name):
    with (DATA / "cases" / f"{name}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def deviation(pool, train, errors, train_errors, side):
    signed = (errors - train_errors) * train - train_errors * (pool - train)
    return {"two": abs(signed), "upper": signed, "lower": -signed}[side]


def ways(pool, train, errors):
    """The number of splits with each count of training errors."""
    counts = range(max(0, errors + train - pool), min(train, errors) + 1)
    return {count: comb(errors, count) * comb(pool - errors, train - count) for count in counts}


def epsilon_from(weights, eta):
    """`weights` says how many splits give each deviation."""
    total = above = sum(weights.values())
    for value in sorted(weights):
        above -= weights[value]
        if Fraction(above, total) <= eta:
            return value
    raise AssertionError("the largest deviation always qualifies")


def epsilon(pool, train, errors, eta, side):
    weights = {}
    for count, number in ways(pool, train, errors).items():
        value = deviation(pool, train, errors, count, side)
        weights[value] = weights.get(value, 0) + number
    return epsilon_from(weights, Fraction(eta))


def chance_of_at_least(pool, train, errors, train_errors, side):
    observed = deviation(pool, train, errors, train_errors, side)
    hits = (
        n for count, n in ways(pool, train, errors).items() if deviation(pool, train, errors, count, side) >= observed
    )
    return Fraction(sum(hits), comb(pool, train))


def interval(train, test, train_errors, eta, side):
    pool = train + test
    kept = [
        count
        for count in range(test + 1)
        if deviation(pool, train, train_errors + count, train_errors, side)
        <= epsilon(pool, train, train_errors + count, eta, side)
    ]
    return kept[0], kept[-1]


def sauer(points, dimension):
    return sum(comb(points, size) for size in range(dimension + 1))


def train_errors_of_every_split(pool, train, errors):
    """Points 0 to p−1 are the errors."""
    return [sum(point < errors for point in split) for split in combinations(range(pool), train)]


def precise_tail(law, last, digits=45):
    """Pr{k ≤ last} for a law too large for whole numbers, at mpmath's working precision."""
    pool, train, errors = law
    term = mpmath.binomial(errors, last) * mpmath.binomial(pool - errors, train - last) / mpmath.binomial(pool, train)
    total = 0
    while term > total * mpmath.mpf(10) ** -digits:
        total += term
        term *= mpmath.mpf(last * (pool - train - errors + last)) / ((errors - last + 1) * (train - last + 1))
        last -= 1
    return total


def binomial_limit(errors, size, level=0.05):
    """Clopper and Pearson's upper limit."""
    return 1.0 if errors >= size else float(special.betainccinv(errors + 1, size - errors, level))


def gaffke_tail(values, mean):
    """Pr{Σ E·(x − mean) > 0} over the values and one more of 1, for independent exponential E, as a fraction."""
    excesses = [Fraction(value) - Fraction(mean) for value in (*map(float, values), 1)]
    above = [excess for excess in excesses if excess >= 0]
    chances = [1] + [0] * len(above)
    for below in (excess for excess in excesses if excess < 0):
        for index, excess in enumerate(above, start=1):
            chances[index] = (excess * chances[index] - below * chances[index - 1]) / (excess - below)
    return 1 - chances[-1]


def gaffke_limit(values, level=0.05):
    return optimize.brentq(lambda mean: float(gaffke_tail(values, mean)) - level, 0, 1, xtol=1e-11)
