"""Closed-form bounds on the true risk of a whole class."""

import math
from functools import cache

from vcexplore.core import bibliography
from vcexplore.core.bounds.base import HAS_VC_DIM, Condition, Reference
from vcexplore.core.bounds.formula.expression import Symbol, Term, Values
from vcexplore.core.bounds.formula.inversions import (
    solution,
)
from vcexplore.core.bounds.formula.symbols import (
    delta,
    e,
    erfc,
    exp,
    growth,
    ln,
    log2,
    pi,
    rate,
    sqrt,
    train_size,
    vc_dim,
)
from vcexplore.core.bounds.references import (
    MPMATH,
    RDKIT_TESTS,
    USUAL,
    WORKED_SOLUTIONS,
)
from vcexplore.core.bounds.registry import register
from vcexplore.core.bounds.scopes import whole_class
from vcexplore.core.numerics.search import first_true_around

_TEXTBOOK = "Abu-Mostafa, Magdon-Ismail, Lin, Learning From Data"
_EXERCISE = {"train_size": 10_000, "train_errors": 0, "vc_dim": 50, "growth_bound": "power"}
_ABOVE_DIMENSION = Condition(
    "more training points than the VC dimension", lambda setting: setting.train_size > setting.vc_dim
)

_labelings = growth(2 * train_size)
_entropy = Term("E", "the cost of the class, per point", (ln(_labelings) + ln(4 / delta)) / train_size)

register(
    rate + 1 / train_size + sqrt(_entropy),
    "vapnik-additive",
    name="Vapnik, additive",
    target="true_risk",
    holds_for=whole_class,
    origin="Vapnik 1998",
    sources=[bibliography.VAPNIK_1998],
    about="Vapnik's bound with one margin for every error rate; best when errors are common.",
    examples=[Reference(USUAL, 0.306478248874, MPMATH)],
)

register(
    rate + 2 * _entropy * (1 + sqrt(1 + rate / _entropy)),
    "vapnik-relative",
    name="Vapnik, relative",
    target="true_risk",
    holds_for=whole_class,
    origin="Vapnik 1998; Cortes, Greenberg, Mohri 2019",
    sources=[bibliography.VAPNIK_1998, bibliography.CORTES_2019],
    about="Vapnik's bound on relative deviations; its margin falls like 1/l when there are no errors.",
    examples=[Reference(USUAL, 0.35401468872, MPMATH)],
)

register(
    rate + sqrt((vc_dim * (ln(2 * train_size / vc_dim) + 1) + ln(4 / delta)) / train_size),
    "burges",
    name="Burges",
    target="true_risk",
    holds_for=whole_class,
    origin="Burges 1998",
    sources=[bibliography.BURGES_1998],
    about="The usual capacity term of structural risk minimisation.",
    conditions=(
        HAS_VC_DIM,
        Condition("a VC dimension of at most 2l", lambda setting: 2 * setting.train_size >= setting.vc_dim),
    ),
    examples=[Reference({"train_size": 95, "train_errors": 16, "vc_dim": 7, "delta": 0.1}, 0.7649, RDKIT_TESTS, 1e-4)],
)


# Lectures write n for the number of training points.
_examples = Symbol("n", "training points, l elsewhere", lambda setting: setting.train_size)
_phi = Term(
    "φ(h, n, δ)", "the VC confidence", sqrt(8 / _examples * (vc_dim * ln(_examples / vc_dim) + vc_dim + ln(4 / delta)))
)
register(
    rate + _phi,
    "vc-phi",
    name="VC, lecture form",
    target="true_risk",
    holds_for=whole_class,
    origin="the φ(h, n, δ) of lecture courses",
    sources=[bibliography.VAPNIK_1971],
    about="The form most often taught; simple, and loose.",
    conditions=(HAS_VC_DIM, _ABOVE_DIMENSION),
    examples=[Reference(USUAL, 0.745319946468, MPMATH)],
)


vc_original = rate + sqrt(8 * _entropy)
register(
    vc_original,
    "vc-original",
    name="VC, original",
    target="true_risk",
    holds_for=whole_class,
    sides=2,
    origin=f"Vapnik and Chervonenkis, as in {_TEXTBOOK}",
    sources=[bibliography.VAPNIK_1971, bibliography.ABU_MOSTAFA_2012],
    about="The textbook VC bound; the book's numbers use the growth bound 'power'.",
    examples=[Reference(_EXERCISE, 0.632174915200836, WORKED_SOLUTIONS)],
)

register(
    rate
    + sqrt(2 * ln(2 * train_size * growth(train_size)) / train_size)
    + sqrt(2 * ln(1 / delta) / train_size)
    + 1 / train_size,
    "rademacher",
    name="Rademacher",
    target="true_risk",
    holds_for=whole_class,
    origin=_TEXTBOOK,
    sources=[bibliography.ABU_MOSTAFA_2012],
    about="The Rademacher penalty, limited through the growth function.",
    examples=[Reference(_EXERCISE, 0.3313087859616395, WORKED_SOLUTIONS)],
)

register(
    rate + (1 + sqrt(1 + train_size * ln(6 * _labelings / delta))) / train_size,
    "parrondo",
    name="Parrondo–Van den Broeck",
    target="true_risk",
    holds_for=whole_class,
    sides=2,
    origin="Parrondo, Van den Broeck 1993",
    sources=[bibliography.PARRONDO_1993],
    about="A two-sided bound with about a third of the textbook margin.",
    examples=[Reference(_EXERCISE, 0.2236982936807856, WORKED_SOLUTIONS)],
)

register(
    rate + (1 + sqrt(1 + (train_size - 2) * ln(4 * growth(train_size**2) / delta) / 2)) / (train_size - 2),
    "devroye",
    name="Devroye",
    target="true_risk",
    holds_for=whole_class,
    sides=2,
    origin="Devroye 1982",
    sources=[bibliography.DEVROYE_1982],
    about="Counts labelings on l² points to gain a better constant; good for large l.",
    conditions=(Condition("at least 3 training points", lambda setting: setting.train_size > 2),),
    examples=[Reference(_EXERCISE | {"train_size": 9999}, 0.215237656725, WORKED_SOLUTIONS)],
)

register(
    2 / train_size * (log2(_labelings) + log2(2 / delta)),
    "blumer",
    name="Blumer et al.",
    target="true_risk",
    holds_for=whole_class,
    origin="Blumer, Ehrenfeucht, Haussler, Warmuth 1989",
    sources=[bibliography.BLUMER_1989],
    about="The PAC bound for a classifier that fits its training set perfectly.",
    conditions=(
        Condition(
            "zero training errors", lambda setting: setting.train_errors == 0, "an error on every training point"
        ),
    ),
    examples=[Reference(USUAL | {"train_errors": 0}, 0.186326916644, MPMATH)],
)


def _find_catoni_copies(values: Values) -> int:
    """Return the whole c with the least A. The limit rises with A whatever the training error."""

    @cache
    def cost_at(copies: int) -> float:
        return float(_cost.value(Values(values.setting, {_copies: copies})))

    # A is least near c = 2·(ln(e·c·l/h) + ln(1/δ)/h), and c is about 20 as a rule.
    setting = values.setting
    guess = 2 * (4 + math.log(setting.train_size / setting.vc_dim) - setting.delta.log / setting.vc_dim)
    return first_true_around(lambda copies: cost_at(copies + 1) >= cost_at(copies), min(round(guess), 10**6), 1, 10**6)


_copies = Term(
    "c",
    "the ghost sample's size, in training sizes",
    solution("the whole number that gives the least A", r"\arg\min_{c} A", (), _find_catoni_copies),
)
_cost = Term(
    "A",
    "the cost of the class, per point",
    (1 + 1 / _copies) ** 2 * (vc_dim * ln(e * (_copies + 1) * train_size / vc_dim) + ln(1 / delta)) / train_size,
)
register(
    (rate + _cost + sqrt(2 * _cost * rate * (1 - rate) + _cost**2)) / (1 + 2 * _cost),
    "catoni",
    name="Catoni",
    target="true_risk",
    holds_for=whole_class,
    origin="Catoni 2004",
    sources=[bibliography.CATONI_2004],
    about="A PAC-Bayesian bound with a ghost sample; as a rule the tightest closed form where it applies.",
    conditions=(
        HAS_VC_DIM,
        _ABOVE_DIMENSION,
        Condition(
            "a training error of at most 0.5", lambda setting: setting.rate <= 0.5, "a training error of at least 0.5"
        ),
    ),
    greatest_limit=0.5,
    constants=lambda setting: {"c": _copies.value(Values(setting))},
    examples=[Reference(USUAL, 0.239524435382, MPMATH)],
)


_exponent = Term("a", "from the entropy integral", (vc_dim + 1) * (2 + ln(2)) / (2 * vc_dim))
_integral = sqrt(_exponent) + sqrt(pi) / 2 * exp(_exponent) * erfc(sqrt(_exponent))
register(
    rate + 24 * sqrt(2 * vc_dim / train_size) * _integral + sqrt(ln(1 / delta) / (2 * train_size)),
    "chaining",
    name="Chaining",
    target="true_risk",
    holds_for=whole_class,
    origin="Lugosi 2002",
    sources=[bibliography.LUGOSI_2002],
    about="Has no ln l factor, but its constant makes it the loosest at any practical size.",
    conditions=(HAS_VC_DIM,),
    examples=[Reference(USUAL, 5.34697518896, MPMATH)],
)
