"""The question `epsilon`."""

from typing import TYPE_CHECKING, overload

from vcexplore.base.types import Bools, Floats, Ints, Progress, Side, no_progress
from vcexplore.features.exact.epsilon.command import EPSILON
from vcexplore.features.exact.epsilon.values import AnyEpsilon, EpsilonResult, Numbers, epsilon_of
from vcexplore.intake.text import PathLike
from vcexplore.params.numbers import Number
from vcexplore.shared.parameters.common import ETA, SIDE

if TYPE_CHECKING:
    from vcexplore.features.exact.epsilon.batch.query import BatchResult


@overload
def epsilon(
    *,
    train_size: Number | None = ...,
    test_size: Number | None = ...,
    pool_size: Number | None = ...,
    mu: Number | None = ...,
    pool_errors: Number | None = ...,
    eta: Number = ...,
    side: Side = ...,
    batch: None = ...,
    tables: PathLike | None = ...,
    progress: Progress = ...,
    encoding: str | None = ...,
) -> EpsilonResult[float, int, bool]: ...


@overload
def epsilon(
    *,
    train_size: Numbers | None = ...,
    test_size: Numbers | None = ...,
    pool_size: Numbers | None = ...,
    mu: Numbers | None = ...,
    pool_errors: Numbers | None = ...,
    eta: Numbers = ...,
    side: Side = ...,
    batch: None = ...,
    tables: PathLike | None = ...,
    progress: Progress = ...,
    encoding: str | None = ...,
) -> EpsilonResult[Floats, Ints, Bools]: ...


@overload
def epsilon(
    *,
    train_size: Numbers | None = ...,
    test_size: Numbers | None = ...,
    pool_size: Numbers | None = ...,
    mu: Numbers | None = ...,
    pool_errors: Numbers | None = ...,
    eta: Numbers = ...,
    side: Side = ...,
    batch: PathLike,
    tables: PathLike | None = ...,
    progress: Progress = ...,
    encoding: str | None = ...,
) -> "BatchResult": ...


@EPSILON.documents
def epsilon(
    *,
    train_size: Numbers | None = None,
    test_size: Numbers | None = None,
    pool_size: Numbers | None = None,
    mu: Numbers | None = None,
    pool_errors: Numbers | None = None,
    eta: Numbers = ETA.default,
    side: Side = SIDE.default,
    batch: PathLike | None = None,
    tables: PathLike | None = None,
    progress: Progress = no_progress,
    encoding: str | None = None,
) -> "AnyEpsilon | BatchResult":
    """ε(μ, l, m, η): the smallest value that the deviation D can take with Pr{D > ε} ≤ η.

    A classifier errs on a share μ of a pool of m points, which is split at random into l training and n test
    points. D is test error minus training error for side "upper", its negative for "lower", and its absolute
    value for "two". This is eq. 3 of Bottou, Cortes and Vapnik (1994), exactly, ties included.

    Every number may be an array; they broadcast. `batch` names a CSV file with a question in each row, and
    the other arguments then stand in for columns that it lacks.

    Returns
    -------
    EpsilonResult or BatchResult
        `epsilon` is exactly `numerator` / `denominator`. Where the question has arrays, they are arrays.

    References
    ----------
    Bottou, Cortes, Vapnik (1994), On the Effective VC Dimension, eq. 3.

    Examples
    --------
    >>> result = epsilon(train_size=500, mu=0.1)
    >>> result.epsilon, result.numerator, result.denominator, result.source
    (0.036, 9000, 250000, 'table')
    >>> epsilon(pool_size=100, train_size=30, pool_errors=range(5, 12)).numerator.tolist()
    [150, 220, 210, 260, 270, 300, 270]
    """
    sizes = train_size, test_size, pool_size
    if batch is not None:
        from vcexplore.features.exact.epsilon.batch.query import epsilon_batch

        return epsilon_batch(batch, encoding, (*sizes, mu, pool_errors, eta, side), tables, progress)
    return epsilon_of(sizes, mu, pool_errors, eta, side, tables, progress)
