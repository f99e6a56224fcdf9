"""The parts of formulas that have no closed form, and are found by solving an inequality."""

from collections.abc import Callable

from vcexplore.core.bounds.formula.expression import Expression, Precedence, Values
from vcexplore.core.exact.interval import most_test_errors
from vcexplore.core.exact.ties import Judge
from vcexplore.core.heldout.binomial import rate_with_at_most
from vcexplore.core.numerics.divergence import kl_inverse
from vcexplore.core.numerics.stirling import log_choose


def solution(text: str, latex: str, operands: tuple[Expression, ...], solve: Callable[[Values], float]) -> Expression:
    """Return the number that a statement describes, such as "the greatest q with …". `solve` finds it."""
    needs = (Precedence.QUOTIENT,) * len(operands)
    return Expression(text, latex, operands, solve, precedence=Precedence.STATEMENT, needs=needs)


def least_pool_errors(errors: Expression, size: Expression, level: Expression, pool: Expression) -> Expression:
    """Return the fewest errors in a pool at which at most `errors` among `size` random points is as rare as `level`.

    Where no count is that rare, it is one more than the most that there can be.
    """

    def solve(values: Values) -> int:
        count, drawn, threshold = errors.value(values), size.value(values), level.level(values)
        others = pool.value(values) - drawn
        # No split is that improbable, so there is no need to search.
        if threshold.log < -log_choose(drawn + others, drawn) - 1:
            return int(count + others + 1)
        return int(count + most_test_errors(drawn, others, count, Judge(threshold)) + 1)

    return Expression(
        "the least p with Pr{at most #0 of p errors among #3 points fall in a random #1} ≤ #2",
        r"\min\left\{p : \Pr\left[\mathrm{Hypergeometric}(#3, p, #1) \leq #0\right] \leq #2\right\}",
        (errors, size, level, pool),
        solve,
        precedence=Precedence.STATEMENT,
    )


def greatest_binomial_rate(errors: Expression, trials: Expression, level: Expression) -> Expression:
    """Return the greatest risk at which so few errors still have the probability `level`."""
    return Expression(
        "the greatest q with Pr{Binomial(#1, q) ≤ #0} ≥ #2",
        r"\max\left\{q : \Pr\left[\mathrm{Binomial}(#1, q) \leq #0\right] \geq #2\right\}",
        (errors, trials, level),
        lambda values: rate_with_at_most(errors.value(values), trials.value(values), level.log(values)),
        precedence=Precedence.STATEMENT,
    )


def greatest_kl_rate(rate: Expression, divergence: Expression) -> Expression:
    """Return the greatest risk whose relative entropy from `rate` is at most `divergence`."""
    return solution(
        "the greatest q with kl(#0‖q) ≤ #1",
        r"\max\left\{q : \mathrm{kl}(#0 \Vert q) \leq #1\right\}",
        (rate, divergence),
        lambda values: kl_inverse(rate.value(values), divergence.value(values)),
    )
