"""Closed-form bounds on the true risk of a whole class. E = (ln G(2l) + ln(4/δ))/l."""

import math

from vcexplore.core import bibliography
from vcexplore.core.bounds.base import HAS_VC_DIM, Condition, Reference
from vcexplore.core.bounds.references import (
    MPMATH,
    RDKIT_TESTS,
    USUAL,
    WORKED_SOLUTIONS,
)
from vcexplore.core.bounds.registry import declare
from vcexplore.core.bounds.scopes import whole_class
from vcexplore.core.bounds.setting import Setting
from vcexplore.core.numerics.search import first_true_near

_TEXTBOOK = "Abu-Mostafa, Magdon-Ismail, Lin, Learning From Data"
_EXERCISE = {"train_size": 10_000, "train_errors": 0, "vc_dim": 50, "growth_bound": "power"}
_ABOVE_DIMENSION = Condition(
    "more training points than the VC dimension", lambda setting: setting.train_size > setting.vc_dim
)


def _entropy_rate(setting: Setting) -> float:
    """Return E = (ln G(2l) + ln(4/δ))/l."""
    return (setting.complexity(2 * setting.train_size) + math.log(4)) / setting.train_size


@declare(
    "vapnik-additive",
    name="Vapnik, additive",
    target="true_risk",
    holds_for=whole_class,
    formula="r + 1/l + √E",
    origin="Vapnik 1998",
    sources=[bibliography.VAPNIK_1998],
    about="Vapnik's bound with one margin for every error rate; best when errors are common.",
    examples=[Reference(USUAL, 0.306478248874, MPMATH)],
)
def vapnik_additive(setting: Setting) -> float:
    return setting.rate + 1 / setting.train_size + math.sqrt(_entropy_rate(setting))


@declare(
    "vapnik-relative",
    name="Vapnik, relative",
    target="true_risk",
    holds_for=whole_class,
    formula="r + 2E(1 + √(1 + r/E))",
    origin="Vapnik 1998; Cortes, Greenberg, Mohri 2019",
    sources=[bibliography.VAPNIK_1998, bibliography.CORTES_2019],
    about="Vapnik's bound on relative deviations; its margin falls like 1/l when there are no errors.",
    examples=[Reference(USUAL, 0.35401468872, MPMATH)],
)
def vapnik_relative(setting: Setting) -> float:
    entropy = _entropy_rate(setting)
    return setting.rate + 2 * entropy * (1 + math.sqrt(1 + setting.rate / entropy))


@declare(
    "burges",
    name="Burges",
    target="true_risk",
    holds_for=whole_class,
    formula="r + √((h(ln(2l/h) + 1) + ln(4/δ))/l)",
    origin="Burges 1998",
    sources=[bibliography.BURGES_1998],
    about="The usual capacity term of structural risk minimisation.",
    conditions=(
        HAS_VC_DIM,
        Condition("a VC dimension of at most 2l", lambda setting: 2 * setting.train_size >= setting.vc_dim),
    ),
    examples=[Reference({"train_size": 95, "train_errors": 16, "vc_dim": 7, "delta": 0.1}, 0.7649, RDKIT_TESTS, 1e-4)],
)
def burges(setting: Setting) -> float:
    growth = setting.vc_dim * (math.log(2 * setting.train_size / setting.vc_dim) + 1)
    return setting.rate + math.sqrt((growth + math.log(4) - setting.delta.log) / setting.train_size)


@declare(
    "vc-phi",
    name="VC, lecture form",
    target="true_risk",
    holds_for=whole_class,
    formula="r + √((8/l)(h·ln(l/h) + h + ln(4/δ)))",
    origin="the φ(h, n, δ) of lecture courses",
    sources=[bibliography.VAPNIK_1971],
    about="The form most often taught; simple, and loose.",
    conditions=(HAS_VC_DIM, _ABOVE_DIMENSION),
    examples=[Reference(USUAL, 0.745319946468, MPMATH)],
)
def vc_phi(setting: Setting) -> float:
    growth = setting.vc_dim * (math.log(setting.train_size / setting.vc_dim) + 1)
    return setting.rate + math.sqrt(8 * (growth + math.log(4) - setting.delta.log) / setting.train_size)


@declare(
    "vc-original",
    name="VC, original",
    target="true_risk",
    holds_for=whole_class,
    sides=2,
    formula="r + √(8E)",
    origin=f"Vapnik and Chervonenkis, as in {_TEXTBOOK}",
    sources=[bibliography.VAPNIK_1971, bibliography.ABU_MOSTAFA_2012],
    about="The textbook VC bound; the book's numbers use the growth bound 'power'.",
    examples=[Reference(_EXERCISE, 0.632174915200836, WORKED_SOLUTIONS)],
)
def vc_original(setting: Setting) -> float:
    return setting.rate + math.sqrt(8 * _entropy_rate(setting))


@declare(
    "rademacher",
    name="Rademacher",
    target="true_risk",
    holds_for=whole_class,
    formula="r + √(2·ln(2l·G(l))/l) + √(2·ln(1/δ)/l) + 1/l",
    origin=_TEXTBOOK,
    sources=[bibliography.ABU_MOSTAFA_2012],
    about="The Rademacher penalty, limited through the growth function.",
    examples=[Reference(_EXERCISE, 0.3313087859616395, WORKED_SOLUTIONS)],
)
def rademacher(setting: Setting) -> float:
    size = setting.train_size
    penalty = math.sqrt(2 * (math.log(2 * size) + setting.capacity.log_count(size)) / size)
    return setting.rate + penalty + math.sqrt(-2 * setting.delta.log / size) + 1 / size


@declare(
    "parrondo",
    name="Parrondo–Van den Broeck",
    target="true_risk",
    holds_for=whole_class,
    sides=2,
    formula="r + (1 + √(1 + l·ln(6G(2l)/δ)))/l",
    origin="Parrondo, Van den Broeck 1993",
    sources=[bibliography.PARRONDO_1993],
    about="A two-sided bound with about a third of the textbook margin.",
    examples=[Reference(_EXERCISE, 0.2236982936807856, WORKED_SOLUTIONS)],
)
def parrondo(setting: Setting) -> float:
    size = setting.train_size
    return setting.rate + (1 + math.sqrt(1 + size * (math.log(6) + setting.complexity(2 * size)))) / size


@declare(
    "devroye",
    name="Devroye",
    target="true_risk",
    holds_for=whole_class,
    sides=2,
    formula="r + (1 + √(1 + (l−2)·ln(4G(l²)/δ)/2))/(l−2)",
    origin="Devroye 1982",
    sources=[bibliography.DEVROYE_1982],
    about="Counts labelings on l² points to gain a better constant; good for large l.",
    conditions=(Condition("at least 3 training points", lambda setting: setting.train_size > 2),),
    examples=[Reference(_EXERCISE | {"train_size": 9999}, 0.215237656725, WORKED_SOLUTIONS)],
)
def devroye(setting: Setting) -> float:
    size = setting.train_size - 2
    return (
        setting.rate + (1 + math.sqrt(1 + size * (math.log(4) + setting.complexity(setting.train_size**2)) / 2)) / size
    )


@declare(
    "blumer",
    name="Blumer et al.",
    target="true_risk",
    holds_for=whole_class,
    formula="(2/l)(log₂G(2l) + log₂(2/δ))",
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
def blumer(setting: Setting) -> float:
    return 2 * (setting.complexity(2 * setting.train_size) / math.log(2) + 1) / setting.train_size


def _catoni_cost(setting: Setting, copies: int) -> float:
    """Return Catoni's A for a ghost sample of c = `copies` times the training size."""
    growth = setting.vc_dim * (1 + math.log((copies + 1) * setting.train_size / setting.vc_dim))
    return (1 + 1 / copies) ** 2 * (growth - setting.delta.log)


def _catoni_copies(setting: Setting) -> int:
    """Return the whole c with the least A. The limit rises with A whatever the training error."""
    return first_true_near(lambda copies: _catoni_cost(setting, copies + 1) >= _catoni_cost(setting, copies), 1, 10**6)


@declare(
    "catoni",
    name="Catoni",
    target="true_risk",
    holds_for=whole_class,
    formula="(r + A/l + √(2Ar(1−r)l + A²)/l)/(1 + 2A/l), A = (1+1/c)²(h·ln(e(c+1)l/h) + ln(1/δ)); "
    "c is the whole number that gives the least A",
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
    constants=lambda setting: {"c": _catoni_copies(setting)},
    examples=[Reference(USUAL, 0.239524435382, MPMATH)],
)
def catoni(setting: Setting) -> float:
    cost = _catoni_cost(setting, _catoni_copies(setting)) / setting.train_size
    return (setting.rate + cost + math.sqrt(2 * cost * setting.rate * (1 - setting.rate) + cost * cost)) / (
        1 + 2 * cost
    )


@declare(
    "chaining",
    name="Chaining",
    target="true_risk",
    holds_for=whole_class,
    formula="r + 24√(2h/l)(√a + (√π/2)·exp(a)·erfc √a) + √(ln(1/δ)/(2l)), a = (h+1)(2 + ln 2)/(2h)",
    origin="Lugosi 2002",
    sources=[bibliography.LUGOSI_2002],
    about="Has no ln l factor, but its constant makes it the loosest at any practical size.",
    conditions=(HAS_VC_DIM,),
    examples=[Reference(USUAL, 5.34697518896, MPMATH)],
)
def chaining(setting: Setting) -> float:
    exponent = (setting.vc_dim + 1) * (2 + math.log(2)) / (2 * setting.vc_dim)
    root = math.sqrt(exponent)
    integral = root + math.sqrt(math.pi) / 2 * math.exp(exponent) * math.erfc(root)
    confidence = math.sqrt(-setting.delta.log / (2 * setting.train_size))
    return setting.rate + 24 * math.sqrt(2 * setting.vc_dim / setting.train_size) * integral + confidence
