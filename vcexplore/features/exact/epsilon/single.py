"""ε for one question."""

from dataclasses import dataclass

from vcexplore.base.errors import InputError
from vcexplore.base.types import Side
from vcexplore.core.exact.epsilon import nearest_count, quantile
from vcexplore.core.exact.hypergeometric import Law
from vcexplore.core.numerics.level import Level
from vcexplore.features.exact.epsilon.command import MU, POOL_ERRORS
from vcexplore.features.exact.epsilon.result import EpsilonResult
from vcexplore.params.domains import Whole
from vcexplore.params.exact import Exact
from vcexplore.params.numbers import echo
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.inputs.split import read_split
from vcexplore.shared.inputs.table import open_chosen_table
from vcexplore.shared.parameters.common import ETA, SIDE, TABLES
from vcexplore.shared.result import INEXACT_NOTE
from vcexplore.store.tables.table import TableFile


@dataclass(frozen=True, kw_only=True)
class EpsilonQuestion:
    """The checked arguments of `epsilon`, where each is a single value."""

    side: Side
    law: Law
    eta: Exact
    table: TableFile
    notes: tuple[str, ...]

    @classmethod
    def read(cls, given: Arguments) -> "EpsilonQuestion":
        return cls(
            side=given.read(SIDE),
            law=_read_law(given),
            eta=given.read(ETA),
            table=open_chosen_table(given.read_optional(TABLES)),
            notes=tuple(given.notes),
        )


def compute_epsilon(question: EpsilonQuestion) -> EpsilonResult[float, int, bool]:
    """Return ε from the table if it is there, and otherwise compute it."""
    pool_size, train_size, pool_errors = law = question.law
    stored = question.table.epsilon(law, question.eta, question.side)
    numerator, exact = stored or quantile(law, Level.of(question.eta), question.side)
    denominator = train_size * (pool_size - train_size)
    return EpsilonResult(
        train_size=train_size,
        test_size=pool_size - train_size,
        pool_size=pool_size,
        pool_errors=pool_errors,
        mu=pool_errors / pool_size,
        eta=echo(question.eta),
        side=question.side,
        epsilon=numerator / denominator,
        numerator=numerator,
        denominator=denominator,
        exact=exact,
        source="computed" if stored is None else "table",
        notes=question.notes if exact else (*question.notes, INEXACT_NOTE),
    )


def require_mu_or_pool_errors(given: Arguments) -> None:
    """Raise an `InputError` unless exactly one of the two was given."""
    given.refuse_together(MU, POOL_ERRORS)
    if not (given.has(MU) or given.has(POOL_ERRORS)):
        raise InputError("`mu` is needed: the error rate on the whole pool, from 0 to 1; or give `pool_errors`")


def check_pool_errors(value: object, pool_size: int) -> int:
    """Return the value as a count of errors on a pool of that size, or raise an `InputError`."""
    return Whole(0, pool_size, "the pool's size").check(POOL_ERRORS.name, value)


def was_rounded(mu: Exact, pool_errors: int, pool_size: int) -> bool:
    """Return whether p/m differs from the μ asked for. The float nearest to p/m counts as equal to it."""
    return float(mu) != pool_errors / pool_size if pool_errors else mu != 0


def _read_law(given: Arguments) -> Law:
    """Return the sizes and the errors on the pool. A μ is rounded to the nearest count, with a note."""
    require_mu_or_pool_errors(given)
    train_size, _, pool_size = read_split(given)
    if not given.has(MU):
        return Law(pool_size, train_size, check_pool_errors(given.unchecked(POOL_ERRORS), pool_size))
    mu = given.read(MU)
    errors = nearest_count(mu, pool_size)
    if was_rounded(mu, errors, pool_size):
        given.notes.append(f"μ = {echo(mu)} is no multiple of 1/m, so the nearest was used: {errors:,}/{pool_size:,}.")
    return Law(pool_size, train_size, errors)
