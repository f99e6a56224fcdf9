"""Bounds on the true risk of one classifier, or of N of them, fixed before the data. The level is δ/N."""

import math

from vcexplore.core.binomial import SAFETY, rate_with_at_most
from vcexplore.core.bounds.base import Condition, Family, Setting

FAMILY = Family("true_risk")

_FINITE = (Condition("a finite class, not a VC dimension", lambda at: at.capacity.vc_dim is None),)


@FAMILY.declare(
    "clopper-pearson",
    sides=1,
    formula="the greatest q with Pr{Binomial(l,q) ≤ k} ≥ δ/N",
    origin="Clopper, Pearson 1934",
    about="Inverts the exact binomial law: the limit to use for a held-out test set.",
    conditions=_FINITE,
)
def clopper_pearson(at: Setting) -> float:
    return rate_with_at_most(at.train_errors, at.train_size, -at.complexity(at.train_size))


@FAMILY.declare(
    "kl-chernoff",
    sides=1,
    formula="the greatest q with l·kl(r‖q) ≤ ln(N/δ)",
    origin="Chernoff 1952",
    about="The relative-entropy bound: close to the exact binomial, and easier to reason with.",
    conditions=_FINITE,
)
def kl_chernoff(at: Setting) -> float:
    rate, allowed = at.rate, at.complexity(at.train_size) / at.train_size

    def divergence(risk: float) -> float:
        wrong = -rate * math.log1p((risk - rate) / rate) if rate else 0.0
        return wrong + (1 - rate) * math.log1p((risk - rate) / (1 - risk))

    low, high = rate, 1.0
    while high - low > 1e-14 * high and high > 1e-300:
        middle = (low + high) / 2
        low, high = (middle, high) if divergence(middle) <= allowed else (low, middle)
    # At k = 0 this is the exact binomial limit, so it must be rounded up at least as far as that is.
    return min(1.0, high * (1 + 2 * SAFETY))


@FAMILY.declare(
    "hoeffding",
    sides=1,
    formula="r + √(ln(N/δ)/(2l))",
    origin="Hoeffding 1963",
    about="One margin for every error rate; the simplest bound, and loose when errors are rare.",
    conditions=_FINITE,
)
def hoeffding(at: Setting) -> float:
    return at.rate + math.sqrt(at.complexity(at.train_size) / (2 * at.train_size))
