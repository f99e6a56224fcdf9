"""Bounds on the error of a randomised (Gibbs) classifier. r is its mean training error."""

import math

from vcexplore.core import bibliography
from vcexplore.core.bounds.base import Condition, Reference
from vcexplore.core.bounds.formula.expression import Expression, Precedence, Symbol, Term
from vcexplore.core.bounds.formula.inversions import (
    greatest_kl_rate,
    solution,
)
from vcexplore.core.bounds.formula.symbols import (
    delta,
    ln,
    one_minus_exp,
    pool_size,
    rate,
    rounded_up,
    sqrt,
    test_size,
    train_size,
)
from vcexplore.core.bounds.kinds import KL
from vcexplore.core.bounds.references import SEPARATE_PROGRAM, TENTH
from vcexplore.core.bounds.registry import register
from vcexplore.core.bounds.scopes import gibbs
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

_divergence = Symbol("KL", "divergence from the prior", lambda setting: setting.inputs[KL.name])
_cost = Term("B", "the cost of the posterior", _divergence + ln(2 * sqrt(train_size) / delta))


_moment = Expression(
    "Σ_{i≤#0} #0!/((#0 − i)!·#0^i)",
    r"\sum_{i=0}^{#0} \frac{#0!}{(#0-i)!\,#0^{i}}",
    (train_size,),
    lambda values: math.exp(pac_bayes.log_moment(train_size.value(values))),
    log=lambda values: pac_bayes.log_moment(train_size.value(values)),
    precedence=Precedence.STATEMENT,
)
register(
    greatest_kl_rate(
        rate, (_divergence + ln(Term("ξ", "the mean of exp(l·kl), about √l", _moment) / delta)) / train_size
    ),
    "pac-bayes-kl",
    name="PAC-Bayes, kl",
    target="gibbs_risk",
    holds_for=gibbs,
    sides=2,
    origin="Seeger 2002; Maurer 2004",
    sources=[bibliography.SEEGER_2002, bibliography.MAURER_2004],
    about="The PAC-Bayes bound to quote: it has no constant to choose, and the two closed forms relax it.",
    inputs=[KL],
    examples=[Reference(_FIVE_NATS, 0.1520011952, SEPARATE_PROGRAM)],
)

register(
    rounded_up(rate + sqrt(_cost / (2 * train_size))),
    "pac-bayes-mcallester",
    name="PAC-Bayes, McAllester",
    target="gibbs_risk",
    holds_for=gibbs,
    sides=2,
    origin="McAllester 1999, with Maurer's constant",
    sources=[bibliography.MCALLESTER_1999, bibliography.MAURER_2004],
    about="One margin for every error rate; the simplest PAC-Bayes bound, and loose when errors are rare.",
    inputs=[KL],
    examples=[Reference(_FIVE_NATS, 0.1779190512, SEPARATE_PROGRAM)],
)


_trade_off = Term("λ", "the best trade-off", 2 / (sqrt(2 * train_size * rate / _cost + 1) + 1))
register(
    rounded_up((rate + _cost / (_trade_off * train_size)) / (1 - _trade_off / 2)),
    "pac-bayes-lambda",
    name="PAC-Bayes, λ",
    target="gibbs_risk",
    holds_for=gibbs,
    origin="Thiemann, Igel, Wintenberger, Seldin 2017",
    sources=[bibliography.THIEMANN_2017],
    about="A closed form whose margin shrinks with the error rate. It holds for all λ at once, so the best is taken.",
    inputs=[KL],
    examples=[Reference(_FIVE_NATS, 0.1628970472, SEPARATE_PROGRAM)],
)


_constant = Symbol("C", "the constant chosen in advance", lambda setting: setting.inputs[CATONI_C.name])
register(
    rounded_up(
        one_minus_exp(-(_constant * rate + (_divergence + ln(1 / delta)) / train_size)) / one_minus_exp(-_constant)
    ),
    "pac-bayes-catoni",
    name="PAC-Bayes, Catoni",
    target="gibbs_risk",
    holds_for=lambda setting: gibbs(setting, ", if C too was fixed before"),
    origin="Catoni 2007",
    sources=[bibliography.CATONI_2007],
    about="Saves the term ln ξ of pac-bayes-kl, so it is a little tighter if C was guessed well in advance.",
    inputs=[KL, CATONI_C],
    examples=[Reference(_FIVE_NATS | {"catoni_c": 0.5}, 0.1432030899, SEPARATE_PROGRAM)],
)


_split_moment = Term(
    "T", "the price of the random split", 3 * ln(train_size) * sqrt(train_size * test_size / pool_size)
)
_allowed = Term("B", "the cost of the posterior", _divergence + ln(_split_moment / delta))
register(
    solution(
        "the greatest t with #0·kl(#2‖q) + #1·kl(t‖q) ≤ #3, where q = (#0·#2 + #1·t)/#4",
        r"\max\left\{t : #0\,\mathrm{kl}(#2 \Vert q) + #1\,\mathrm{kl}(t \Vert q) \leq #3,\ "
        r"q = \frac{#0 \cdot #2 + #1\,t}{#4}\right\}",
        (train_size, test_size, rate, _allowed, pool_size),
        lambda values: pac_bayes.greatest_test_rate(
            train_size.value(values), test_size.value(values), rate.value(values), _allowed.value(values)
        ),
    ),
    "pac-bayes-transductive",
    name="PAC-Bayes, transductive",
    target="gibbs_test_error",
    holds_for=gibbs,
    sides=2,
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
