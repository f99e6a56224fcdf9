"""What a bound is asked about, and what it can limit."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from vcexplore.core.bounds.kinds import COMPRESSION_SIZE, KINDS, Kind
from vcexplore.core.capacity.growth import Capacity
from vcexplore.core.numerics.level import Level

Target = Literal["test_error", "true_risk", "gibbs_test_error", "gibbs_risk"]
LimitSide = Literal["upper", "lower"]
Approach = Literal["transductive", "classical"]


class Quantity(NamedTuple):
    """What a bound limits, such as the test error or the true risk."""

    name: str
    meaning: str
    #: It is taken on the n test points, so the pool must be within the limits.
    needs_test_set: bool

    @property
    def approach(self) -> Approach:
        return "transductive" if self.needs_test_set else "classical"


TARGETS: dict[Target, Quantity] = {
    "test_error": Quantity("test error", "the error on the test points", needs_test_set=True),
    "true_risk": Quantity("true risk", "the true risk, for i.i.d. data", needs_test_set=False),
    "gibbs_test_error": Quantity(
        "Gibbs test error", "the randomised classifier's mean error on the test points", needs_test_set=True
    ),
    "gibbs_risk": Quantity(
        "Gibbs risk", "the randomised classifier's true risk, for i.i.d. data", needs_test_set=False
    ),
}


class DoesNotApply(Exception):
    """Raise this in a bound's formula where its theorem says nothing. Its text completes "needs …".

    Examples
    --------
    >>> def only_without_errors(at):
    ...     if at.train_errors > 0:
    ...         raise DoesNotApply("zero training errors")
    ...     return at.complexity(at.train_size) / at.train_size
    """


@dataclass(frozen=True)
class Setting:
    """The question that a bound's formula gets, usually under the name `at`.

    Attributes
    ----------
    train_size, test_size, pool_size : int
        l, n and m = l + n.
    train_errors : int
        k.
    rate : float
        The training error k/l. For a PAC-Bayes bound it may lie between two counts.
    vc_dim : float
        h. Where the user gave none, reading it makes the bound "not apply".
    capacity : Capacity
        ``capacity.log_count(points)`` is ln G(points).
    delta : Level
        ``delta.log`` is ln δ; δ itself may lie below the smallest float.
    inputs : mapping
        The bounds' own inputs that were given, by name.
    side : str
        "upper" or "lower". A formula is only ever asked for an upper limit.
    """

    train_size: int
    test_size: int
    train_errors: int
    capacity: Capacity
    delta: Level
    inputs: Mapping[str, Any] = field(default_factory=dict)
    side: LimitSide = "upper"
    #: A randomised classifier's training error is a mean, and need not be a whole number of errors over l.
    mean_rate: float | None = None

    @property
    def kinds(self) -> list[Kind]:
        """Return the kinds of bound whose inputs were given.

        With no capacity, the class is one fixed classifier, unless another kind's input shows that it was trained.
        """
        others = [kind for kind, evidence in KINDS.items() if evidence.key and evidence.key.name in self.inputs]
        return ["class", *others] if self.capacity.is_given or not others else others

    @property
    def pool_size(self) -> int:
        return self.train_size + self.test_size

    @property
    def rate(self) -> float:
        return self.train_errors / self.train_size if self.mean_rate is None else self.mean_rate

    @property
    def not_kept(self) -> int:
        """l − s: the training points on which a compression scheme's errors are counted."""
        return self.train_size - int(self.inputs.get(COMPRESSION_SIZE.name, 0))

    @property
    def vc_dim(self) -> float:
        if self.capacity.vc_dim is None:
            raise DoesNotApply("a VC dimension")
        return self.capacity.vc_dim

    def on_all_points(self) -> "Setting":
        """Return the setting for a bound that counts errors on all l points, since k leaves out the s points kept.

        The model may err on each point kept, or on none. An upper limit must allow for the first, and a lower one for
        the second.
        """
        if COMPRESSION_SIZE.name not in self.inputs:
            return self
        others = {name: value for name, value in self.inputs.items() if name != COMPRESSION_SIZE.name}
        unknown = self.inputs[COMPRESSION_SIZE.name] if self.side == "upper" else 0
        return replace(self, train_errors=min(self.train_size, self.train_errors + unknown), inputs=others)

    def opposite(self, kind: Kind) -> "Setting":
        """Return the setting with right and wrong swapped, whose upper limit gives this one's lower limit."""
        counted = self.not_kept if kind == "compression" else self.train_size
        mean_rate = None if self.mean_rate is None else 1 - self.mean_rate
        return replace(self, train_errors=counted - self.train_errors, side="upper", mean_rate=mean_rate)

    def complexity(self, points: int) -> float:
        """ln(G(points)/δ), where G counts the labelings of that many points that the learner can reach."""
        return self.capacity.log_count(points) - self.delta.log
