"""Bounds on the error of a randomised (Gibbs) classifier. r is its mean training error, and B = KL + ln(2√l/δ)."""

from vcexplore.core import bibliography
from vcexplore.core.bounds.base import Condition, Reference
from vcexplore.core.bounds.kinds import KL
from vcexplore.core.bounds.references import SEPARATE_PROGRAM, TENTH
from vcexplore.core.bounds.registry import declare
from vcexplore.core.bounds.scopes import gibbs
from vcexplore.core.bounds.setting import Setting
from vcexplore.core.limits import pac_bayes
from vcexplore.params.domains import Real
from vcexplore.params.parameter import Parameter

CATONI_C = Parameter(
    "catoni_c",
    Real(1e-9, 1000),
    label="Constant C",
    help="the constant of pac-bayes-catoni, chosen before the data were seen",
    detail="A small C suits a large training error or a large sample, and a large C a training error near 0. "
    "Tuning it on the training error or on KL voids the guarantee.",
    example=0.5,
    metavar="C",
)
_FIVE_NATS = TENTH | {"kl": 5}


@declare(
    "pac-bayes-kl",
    name="PAC-Bayes, kl",
    target="gibbs_risk",
    holds_for=gibbs,
    sides=2,
    formula="the greatest q with l·kl(r‖q) ≤ KL + ln(ξ/δ), ξ = Σ_{i≤l} l!/((l−i)!·lⁱ)",
    origin="Seeger 2002; Maurer 2004",
    sources=[bibliography.SEEGER_2002, bibliography.MAURER_2004],
    about="The PAC-Bayes bound to quote: it has no constant to choose, and the two closed forms relax it.",
    inputs=[KL],
    examples=[Reference(_FIVE_NATS, 0.1520011952, SEPARATE_PROGRAM)],
)
def pac_bayes_kl(setting: Setting, *, kl: float) -> float:
    return pac_bayes.kl_limit(setting.train_size, setting.rate, kl, setting.delta.log)


@declare(
    "pac-bayes-mcallester",
    name="PAC-Bayes, McAllester",
    target="gibbs_risk",
    holds_for=gibbs,
    sides=2,
    formula="r + √(B/(2l)), B = KL + ln(2√l/δ)",
    origin="McAllester 1999, with Maurer's constant",
    sources=[bibliography.MCALLESTER_1999, bibliography.MAURER_2004],
    about="One margin for every error rate; the simplest PAC-Bayes bound, and loose when errors are rare.",
    inputs=[KL],
    examples=[Reference(_FIVE_NATS, 0.1779190512, SEPARATE_PROGRAM)],
)
def pac_bayes_mcallester(setting: Setting, *, kl: float) -> float:
    return pac_bayes.mcallester_limit(setting.train_size, setting.rate, kl, setting.delta.log)


@declare(
    "pac-bayes-lambda",
    name="PAC-Bayes, λ",
    target="gibbs_risk",
    holds_for=gibbs,
    formula="r/(1−λ/2) + B/(λ(1−λ/2)·l), B = KL + ln(2√l/δ), λ = 2/(√(2lr/B + 1) + 1)",
    origin="Thiemann, Igel, Wintenberger, Seldin 2017",
    sources=[bibliography.THIEMANN_2017],
    about="A closed form whose margin shrinks with the error rate. It holds for all λ at once, so the best is taken.",
    inputs=[KL],
    examples=[Reference(_FIVE_NATS, 0.1628970472, SEPARATE_PROGRAM)],
)
def pac_bayes_lambda(setting: Setting, *, kl: float) -> float:
    return pac_bayes.lambda_limit(setting.train_size, setting.rate, kl, setting.delta.log)


@declare(
    "pac-bayes-catoni",
    name="PAC-Bayes, Catoni",
    target="gibbs_risk",
    holds_for=lambda setting: gibbs(setting, ", if C too was fixed before"),
    formula="(1 − exp(−Cr − (KL + ln(1/δ))/l))/(1 − exp(−C))",
    origin="Catoni 2007",
    sources=[bibliography.CATONI_2007],
    about="Saves the term ln ξ of pac-bayes-kl, so it is a little tighter if C was guessed well in advance.",
    inputs=[KL, CATONI_C],
    examples=[Reference(_FIVE_NATS | {"catoni_c": 0.5}, 0.1432030899, SEPARATE_PROGRAM)],
)
def pac_bayes_catoni(setting: Setting, *, kl: float, catoni_c: float) -> float:
    return pac_bayes.catoni_limit(setting.train_size, setting.rate, kl, setting.delta.log, catoni_c)


@declare(
    "pac-bayes-transductive",
    name="PAC-Bayes, transductive",
    target="gibbs_test_error",
    holds_for=gibbs,
    sides=2,
    formula="the greatest t with l·kl(r‖q) + n·kl(t‖q) ≤ KL + ln(T/δ), q = (lr + nt)/m, T = 3·ln(l)·√(l·n/m)",
    origin="Bégin, Germain, Laviolette, Roy 2014",
    sources=[bibliography.BEGIN_2014],
    about="The PAC-Bayes bound for a given test set; it assumes only that the split is random.",
    inputs=[KL],
    conditions=(
        Condition(
            "at least 20 training and 20 test points", lambda setting: min(setting.train_size, setting.test_size) >= 20
        ),
    ),
    examples=[Reference(_FIVE_NATS | {"test_size": 2000}, 0.1713700723, SEPARATE_PROGRAM)],
)
def pac_bayes_transductive(setting: Setting, *, kl: float) -> float:
    return pac_bayes.transductive_limit(setting.train_size, setting.test_size, setting.rate, kl, setting.delta.log)
