"""Bounds that invert the hypergeometric tail against a ghost sample of g points."""

from vcexplore.base.types import MAX_POOL_SIZE
from vcexplore.core import bibliography
from vcexplore.core.bounds.base import Reference
from vcexplore.core.bounds.formula.expression import Either, Expression, Symbol, Term, Values
from vcexplore.core.bounds.formula.inversions import (
    least_pool_errors,
    solution,
)
from vcexplore.core.bounds.formula.symbols import (
    ceil,
    delta,
    exp,
    growth,
    ln,
    ln_one_plus,
    maximum,
    pool_size,
    rate,
    rounded_up,
    sqrt,
    test_size,
    train_errors,
    train_size,
)
from vcexplore.core.bounds.references import (
    HTI_RESULTS,
    MPMATH,
    SEPARATE_PROGRAM,
    TENTH,
    USUAL,
)
from vcexplore.core.bounds.registry import register
from vcexplore.core.bounds.scopes import on_the_pool, whole_class
from vcexplore.core.bounds.setting import Setting
from vcexplore.core.bounds.transductive import POOL_ERRORS, hypergeometric, pool_cost
from vcexplore.core.heldout.binomial import rate_with_at_least
from vcexplore.core.limits.ghost import most_errors_given_part
from vcexplore.params.domains import Whole
from vcexplore.params.parameter import Parameter

GHOST_SIZE = Parameter(
    "ghost_size",
    Whole(1, 10 * MAX_POOL_SIZE),
    label="Ghost size g",
    help="size of the ghost sample in the proofs of the hti bounds and hypergeometric-sharp",
    detail="These proofs imagine a second sample of g points. Any g is valid if you choose it "
    "before you see the training errors; tuning it afterwards voids the guarantee.",
    unset="automatic",
)
# Any β that never rises with k is valid, so it may be kept this far from 1, where the binomial can be inverted.
_LEAST_EXPONENT = 1e-6
# How many times ln(G/δ) the whole pool must cost before a part of the test set does better.
_WORTHWHILE = 1.25


class _Ghost:
    """The terms of a ghost sample, whose size is `usual_size` unless the user gives one."""

    def __init__(self, usual_size: Expression) -> None:
        given = Symbol("g", "ghost points", lambda setting: setting.inputs[GHOST_SIZE.name])
        usual = Term("g", "ghost points, which only the proof uses", usual_size)
        self.size = Either(usual, lambda values: GHOST_SIZE.name not in values.setting.inputs, given)
        self.labelings = growth(train_size + self.size)

    def constants(self, setting: Setting) -> dict[str, int]:
        return {GHOST_SIZE.name: self.size.value(Values(setting))}

    def pool_errors(self, level: Expression) -> Term:
        """Return the fewest errors on the training and ghost points together that k rules out at `level`."""
        share = Term("α", "each labeling's share of δ", level)
        return Term("P", POOL_ERRORS, least_pool_errors(train_errors, train_size, share, train_size + self.size))

    def too_many_errors(self, beta: Expression) -> Term:
        """Return the fewest ghost errors that k rules out at the level βδ/G."""
        errors = self.pool_errors(beta * delta / self.labelings) - train_errors
        return Term("t", "the fewest ghost errors that k rules out", errors)

    def risk_at(self, errors: Expression, beta: Expression) -> Expression:
        """Return the risk at which the ghost sample has so many errors with probability β, or 1 if it cannot."""
        return solution(
            "the greatest q with Pr{Binomial(#0, q) ≥ #1} ≤ #2",
            r"\max\left\{q : \Pr\left[\mathrm{Binomial}(#0, q) \geq #1\right] \leq #2\right\}",
            (self.size, errors, beta),
            lambda values: rate_with_at_least(errors.value(values), self.size.value(values), beta.log(values)),
        )


def _beta_of(exponent: Expression) -> Term:
    """Return the term β = exp(−exponent)."""
    return Term("β", "the quantile of the ghost errors that the proof uses", exp(-exponent))


def _one_ghost_error(setting: Setting) -> float:
    """Return 1/g, the limit's rounding step, if the user fixed g so that it does not grow with l; else 0."""
    ghost_size: int | None = setting.inputs.get(GHOST_SIZE.name)
    return 1 / ghost_size if ghost_size else 0.0


_first_cost = Term("A₀", "the cost of the class on the training points", ln(growth(train_size) / delta))
_sharp = _Ghost(ceil(1.5 * sqrt(train_size * _first_cost) + _first_cost + 4 * _first_cost**2 / train_size))
_sharp_cost = Term("A", "the cost of the class with the ghost points", ln(_sharp.labelings / delta))
_damping = Term("u", "a damping that falls as k rises", 1 / sqrt(1 + train_errors / (2 * _sharp_cost)))
# The proofs need only that β never rises with k. It does not, since u falls and ln(1 + cu)/u rises as u falls.
_exponent = 4 * _sharp_cost / (3 * _damping) * ln_one_plus(3 * _damping * train_size / (4 * _sharp.size))
_sharp_exponent = Either(_exponent, lambda values: _exponent.value(values) >= _LEAST_EXPONENT, _LEAST_EXPONENT)


def _uses_part_of_test_set(values: Values) -> bool:
    """Return whether to take g of the test points as a ghost sample. The training errors must have no say in this."""
    is_smaller = _sharp.size.value(values) < values.setting.test_size
    return bool(is_smaller and pool_cost.value(values) >= _WORTHWHILE * _sharp_cost.value(values))


_part_beta = _beta_of((test_size - _sharp.size) / pool_size * _sharp_exponent)
_part_errors = _sharp.too_many_errors(_part_beta)
_sharp_test_errors = solution(
    "the greatest j with Pr{at least #2 of j errors among #0 points fall in a random #1} < #3",
    r"\max\left\{j : \Pr\left[\mathrm{Hypergeometric}(#0, j, #1) \geq #2\right] < #3\right\}",
    (test_size, _sharp.size, _part_errors, _part_beta),
    lambda values: most_errors_given_part(
        test_size.value(values), _sharp.size.value(values), _part_errors.value(values), _part_beta.log(values)
    ),
)
register(
    Either(
        Term("j", "the most test errors", _sharp_test_errors) / test_size,
        _uses_part_of_test_set,
        hypergeometric,
        f"g < n and ln(G(m)/δ) ≥ {_WORTHWHILE}·A",
    ),
    "hypergeometric-sharp",
    name="Sharp hypergeometric",
    target="test_error",
    holds_for=on_the_pool,
    origin="this project's refinement of hypergeometric",
    sources=[bibliography.DERBEKO_2004, bibliography.LEBOEUF_2021],
    about="Pays for the labelings of only a part of the test set, so it is as a rule tighter than hypergeometric "
    "once n is about 10·l, and the same while n is near l.",
    inputs=[GHOST_SIZE],
    constants=lambda setting: _sharp.constants(setting) if _uses_part_of_test_set(Values(setting)) else {},
    same_as=lambda setting: None if _uses_part_of_test_set(Values(setting)) else "hypergeometric",
    reviewed=False,
    examples=[Reference(USUAL | {"test_size": 10_000}, 0.1686, SEPARATE_PROGRAM)],
)


sharp_beta = _beta_of(_sharp_exponent)
_sharp_errors = _sharp.too_many_errors(sharp_beta)
hti_sharp = _sharp.risk_at(_sharp_errors, sharp_beta)


def _sharp_tooth(setting: Setting) -> float:
    """Return what one more ghost error would add to the limit."""
    values = Values(setting)
    return float(_sharp.risk_at(_sharp_errors + 1, sharp_beta).value(values) - hti_sharp.value(values))


register(
    hti_sharp,
    "hti-sharp",
    name="Sharp tail inversion",
    target="true_risk",
    holds_for=whole_class,
    origin="this project's refinement of hti",
    sources=[bibliography.LEBOEUF_2021],
    about="Usually the tightest limit on the true risk of a class; its quantile moves with the training errors, "
    "which allows a small ghost sample.",
    inputs=[GHOST_SIZE],
    constants=_sharp.constants,
    tooth=_sharp_tooth,
    reviewed=False,
    examples=[Reference(TENTH | {"vc_dim": 10}, 0.2354213874, SEPARATE_PROGRAM)],
)


_threefold = _Ghost(3 * train_size)
_fixed_beta = _beta_of((ln(_threefold.labelings) + 3) / 4)
register(
    _threefold.risk_at(_threefold.too_many_errors(_fixed_beta), _fixed_beta),
    "hti-quantile",
    name="Quantile tail inversion",
    target="true_risk",
    holds_for=whole_class,
    origin="this project's refinement of hti",
    sources=[bibliography.LEBOEUF_2021],
    about="Uses a quantile where hti uses a mean; it can beat hti-sharp where the limit is nearly vacuous.",
    inputs=[GHOST_SIZE],
    constants=_threefold.constants,
    tooth=_one_ghost_error,
    reviewed=False,
    examples=[Reference(USUAL, 0.17447215, MPMATH, 1e-6)],
)


# The ghost errors reach their mean with probability over ¼.
_fourfold = _Ghost(4 * train_size)
_most_errors = Term(
    "j",
    "the most errors on the ghost sample",
    _fourfold.pool_errors(delta / (4 * _fourfold.labelings)) - 1 - train_errors,
)
register(
    maximum(1, _most_errors) / _fourfold.size,
    "hti",
    name="Tail inversion",
    target="true_risk",
    holds_for=whole_class,
    origin="Leboeuf, LeBlanc, Marchand 2021",
    sources=[bibliography.LEBOEUF_2021],
    about="Hypergeometric tail inversion: as a rule the tightest published limit here for a VC class.",
    inputs=[GHOST_SIZE],
    constants=_fourfold.constants,
    tooth=_one_ghost_error,
    examples=[Reference(USUAL | {"growth_bound": "exponential", "ghost_size": 5701}, 0.19224697421505, HTI_RESULTS)],
)


# The ghost error minus the training error, which whole numbers give without cancellation.
_gap = (_most_errors * train_size - train_errors * _fourfold.size) / (_fourfold.size * train_size)
_pool_rate = (train_errors + _most_errors) / (train_size + _fourfold.size)
_least_deviation = 1 / sqrt(_fourfold.size)
_deviation = Term(
    "d",
    "the relative deviation",
    Either(maximum(_least_deviation, _gap / sqrt(_pool_rate)), lambda values: _gap.value(values) > 0, _least_deviation),
)
register(
    rounded_up(rate + _deviation**2 / 2 + _deviation / 2 * sqrt(_deviation**2 + 4 * rate)),
    "hti-relative",
    name="Relative tail inversion",
    target="true_risk",
    holds_for=whole_class,
    origin="Leboeuf, LeBlanc, Marchand 2021",
    sources=[bibliography.LEBOEUF_2021],
    about="Hypergeometric tail inversion on relative deviations; usually looser than hti.",
    inputs=[GHOST_SIZE],
    constants=_fourfold.constants,
    tooth=_one_ghost_error,
    examples=[Reference(TENTH | {"vc_dim": 10, "growth_bound": "exponential"}, 0.2871158926, SEPARATE_PROGRAM)],
)
