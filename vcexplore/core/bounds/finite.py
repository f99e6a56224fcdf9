"""Bounds on the true risk of one classifier, or of N of them, fixed before the data. The level is δ/N."""

import math

from vcexplore.core import bibliography
from vcexplore.core.bounds.base import Condition, Reference
from vcexplore.core.bounds.references import (
    LANGFORD_PROGRAM,
    WORKED_SOLUTIONS,
)
from vcexplore.core.bounds.registry import declare
from vcexplore.core.bounds.scopes import whole_class
from vcexplore.core.bounds.setting import Setting
from vcexplore.core.heldout.binomial import rate_with_at_most
from vcexplore.core.numerics.divergence import kl_inverse

# A class of VC dimension 0 is one classifier.
_FINITE = (Condition("a finite class, not a VC dimension", lambda setting: not setting.capacity.vc_dim),)


@declare(
    "clopper-pearson",
    name="Clopper–Pearson",
    target="true_risk",
    holds_for=whole_class,
    formula="the greatest q with Pr{Binomial(l,q) ≤ k} ≥ δ/N",
    origin="Clopper, Pearson 1934",
    sources=[bibliography.CLOPPER_1934],
    about="Inverts the exact binomial law: the limit to use for a held-out test set.",
    conditions=_FINITE,
    examples=[
        Reference({"train_size": 600, "train_errors": 192, "delta": 0.025}, 0.358976827934, LANGFORD_PROGRAM, 1e-6)
    ],
)
def clopper_pearson(setting: Setting) -> float:
    return rate_with_at_most(setting.train_errors, setting.train_size, -setting.complexity(setting.train_size))


@declare(
    "kl-chernoff",
    name="Chernoff (kl)",
    target="true_risk",
    holds_for=whole_class,
    formula="the greatest q with l·kl(r‖q) ≤ ln(N/δ)",
    origin="Chernoff 1952",
    sources=[bibliography.CHERNOFF_1952],
    about="The relative-entropy bound: close to the exact binomial, and easier to reason with.",
    conditions=_FINITE,
    examples=[
        Reference({"train_size": 800, "train_errors": 192, "delta": 0.025}, 0.28252880089, LANGFORD_PROGRAM, 1e-6)
    ],
)
def kl_chernoff(setting: Setting) -> float:
    return kl_inverse(setting.rate, setting.complexity(setting.train_size) / setting.train_size)


@declare(
    "hoeffding",
    name="Hoeffding",
    target="true_risk",
    holds_for=whole_class,
    formula="r + √(ln(N/δ)/(2l))",
    origin="Hoeffding 1963",
    sources=[bibliography.HOEFFDING_1963],
    about="One margin for every error rate; the simplest bound, and loose when errors are rare.",
    conditions=_FINITE,
    examples=[
        Reference(
            {"train_size": 400, "train_errors": 0, "tried": 1000, "delta": 0.025}, 0.11509037065, WORKED_SOLUTIONS
        )
    ],
)
def hoeffding(setting: Setting) -> float:
    return setting.rate + math.sqrt(setting.complexity(setting.train_size) / (2 * setting.train_size))
