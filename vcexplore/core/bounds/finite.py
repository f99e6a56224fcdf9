"""Bounds on the true risk of one classifier, or of N of them, fixed before the data. The level is δ/N."""

import math

from vcexplore.core import bibliography
from vcexplore.core.bounds.base import Condition, Reference
from vcexplore.core.bounds.formula.expression import Symbol, Term
from vcexplore.core.bounds.formula.inversions import (
    greatest_binomial_rate,
    greatest_kl_rate,
)
from vcexplore.core.bounds.formula.symbols import (
    delta,
    ln,
    rate,
    sqrt,
    train_errors,
    train_size,
)
from vcexplore.core.bounds.references import (
    LANGFORD_PROGRAM,
    WORKED_SOLUTIONS,
)
from vcexplore.core.bounds.registry import register
from vcexplore.core.bounds.scopes import whole_class

_members = Symbol(
    "N",
    "classifiers in the class",
    lambda setting: math.exp(setting.capacity.log_count(setting.train_size)),
    log=lambda values: values.setting.capacity.log_count(values.setting.train_size),
)
# A class of VC dimension 0 is one classifier.
_FINITE = (Condition("a finite class, not a VC dimension", lambda setting: not setting.capacity.vc_dim),)

register(
    greatest_binomial_rate(train_errors, train_size, Term("η", "each classifier's share of δ", delta / _members)),
    "clopper-pearson",
    name="Clopper–Pearson",
    target="true_risk",
    holds_for=whole_class,
    origin="Clopper, Pearson 1934",
    sources=[bibliography.CLOPPER_1934],
    about="Inverts the exact binomial law: the limit to use for a held-out test set.",
    conditions=_FINITE,
    examples=[
        Reference({"train_size": 600, "train_errors": 192, "delta": 0.025}, 0.358976827934, LANGFORD_PROGRAM, 1e-6)
    ],
)

register(
    greatest_kl_rate(rate, ln(_members / delta) / train_size),
    "kl-chernoff",
    name="Chernoff (kl)",
    target="true_risk",
    holds_for=whole_class,
    origin="Chernoff 1952",
    sources=[bibliography.CHERNOFF_1952],
    about="The relative-entropy bound: close to the exact binomial, and easier to reason with.",
    conditions=_FINITE,
    examples=[
        Reference({"train_size": 800, "train_errors": 192, "delta": 0.025}, 0.28252880089, LANGFORD_PROGRAM, 1e-6)
    ],
)

register(
    rate + sqrt(ln(_members / delta) / (2 * train_size)),
    "hoeffding",
    name="Hoeffding",
    target="true_risk",
    holds_for=whole_class,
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
