"""What `epsilon` returns, for one question or for arrays of them."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from vcexplore.base.types import Bools, Floats, Ints, Side
from vcexplore.shared.result import Result, Source

Ratio = TypeVar("Ratio", float, Floats)
Count = TypeVar("Count", int, Ints)
Truth = TypeVar("Truth", bool, Bools)


@dataclass(frozen=True, kw_only=True)
class EpsilonResult(Result, Generic[Ratio, Count, Truth]):
    """ε = numerator/denominator. Where the question had arrays, the numbers here are arrays."""

    train_size: Count
    test_size: Count
    pool_size: Count
    pool_errors: Count
    #: p/m, which is the μ asked for unless that was no multiple of 1/m.
    mu: Ratio
    eta: Ratio | str
    side: Side
    epsilon: Ratio
    numerator: Count
    #: l·n. ε is `numerator` over this, and the fraction is not reduced.
    denominator: Count
    #: False where a tie was too costly to settle, and the larger ε was taken.
    exact: Truth
    #: "table" only if every value was read from the table.
    source: Source


AnyEpsilon = EpsilonResult[Any, Any, Any]
