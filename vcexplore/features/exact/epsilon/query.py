"""Answer `epsilon`: for one question, for arrays of them, or for a file of them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, overload

import numpy as np
from numpy.typing import ArrayLike

from vcexplore.base.paths import PathLike
from vcexplore.base.types import Bools, Floats, Ints, Progress, Side, no_progress
from vcexplore.features.exact.epsilon.command import BATCH, EPSILON, NUMERIC
from vcexplore.features.exact.epsilon.result import AnyEpsilon, EpsilonResult
from vcexplore.features.exact.epsilon.single import EpsilonQuestion, compute_epsilon
from vcexplore.params.numbers import Number
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.parameters.common import ETA, SIDE

if TYPE_CHECKING:
    from vcexplore.features.exact.epsilon.batch.query import BatchResult

Numbers = Number | ArrayLike | Sequence[Number]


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
    return _read_and_answer(Arguments(locals()), progress)


def _read_and_answer(given: Arguments, progress: Progress) -> "AnyEpsilon | BatchResult":
    """Read and answer the kind of question that was asked. A single lookup loads no code for the other kinds."""
    if given.has(BATCH):
        from vcexplore.features.exact.epsilon.batch.query import BatchQuestion, compute_batch

        return compute_batch(BatchQuestion.read(given), progress)
    if any(map(_is_array, map(given.unchecked, NUMERIC))):
        from vcexplore.features.exact.epsilon.arrays import ArrayQuestion, compute_arrays

        return compute_arrays(ArrayQuestion.read(given), progress)
    return compute_epsilon(EpsilonQuestion.read(given))


def _is_array(value: object) -> bool:
    if value is None or isinstance(value, (str, int, float)):
        return False
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, Sequence) or np.ndim(value) > 0  # type: ignore[arg-type]
