"""An answer that may be quoted as a guarantee, and that may gate a release."""

import math
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, cast

from vcexplore.core.data.doubt import Doubt, Fact
from vcexplore.params.exact import Exact
from vcexplore.shared.result import INTERNAL, Records, Result

if TYPE_CHECKING:
    from vcexplore.intake.files import InputFile

Side = Literal["at most", "at least"]


@dataclass(frozen=True, kw_only=True)
class Requirement:
    """One thing that a release must show. A gate passes only if all are shown, so each may spend the whole δ."""

    #: The quantity, such as "error", "loss" or "recall of cat".
    what: str
    #: The slice that it is about, as its column spells it. None for all the cases together.
    slice: str | None = None
    side: Side
    required: float
    #: The one-sided limit. None if there is none, as in a slice that lacks the cases.
    limit: float | None
    bound: str | None = None
    #: Whether the requirement is shown. It never is in an answer that is no guarantee.
    met: bool
    observed: float | None
    #: How far the limit lies on the wrong side of what is required.
    missed_by: float | None = None
    #: The size of a new set that would show it with a chance of about 80%, if the true rates are those that were seen.
    #: None if it is shown, or if no size would. Of many slices, only those that need the most labels have it.
    new_set_size: int | None = None
    #: How many labels added to this set would show it. None unless the limit is sequential, which alone allows that.
    more_labels: int | None = None
    #: The numbers are shares of 1, to be shown as percentages.
    is_rate: bool = field(default=True, metadata=INTERNAL, repr=False)
    #: The name of the column of slices.
    by: str | None = field(default=None, metadata=INTERNAL, repr=False)

    @classmethod
    def judge(
        cls,
        what: str,
        side: Side,
        required: Exact | float,
        limit: float | None,
        observed: float | None,
        *,
        is_rate: bool = True,
        bound: str | None = None,
    ) -> "Requirement":
        """Return the requirement, met or missed by an exact comparison with the limit."""
        sign = 1 if side == "at most" else -1
        excess = None if limit is None else sign * (Fraction(limit) - Fraction(required))
        missed = excess is not None and excess > 0
        return cls(
            what=what,
            side=side,
            required=float(required),
            limit=limit,
            met=excess is not None and not missed,
            observed=observed,
            missed_by=float(excess) if excess and missed else None,
            is_rate=is_rate,
            bound=bound,
        )

    @property
    def name(self) -> str:
        """What it is about, with any slice: such as "recall of cat where site is A"."""
        return self.what if self.slice is None else f"{self.what} where {self.by} is {self.slice}"

    @property
    def is_within_reach(self) -> bool:
        """Whether the held-out result is itself good enough, so that only its margin stands in the way."""
        if self.observed is None:
            return True
        return self.observed < self.required if self.side == "at most" else self.observed > self.required


class SlicedRequirement(NamedTuple):
    """One requirement, on all the cases together and in each slice. Without slices, it has only the first."""

    overall: Requirement
    slices: tuple[Requirement, ...]

    @property
    def worst(self) -> Requirement:
        """The one that has no limit, or else the worst limit. It is met only if all are."""
        sign = 1 if self.overall.side == "at most" else -1
        return max((self.overall, *self.slices), key=lambda each: math.inf if each.limit is None else sign * each.limit)

    @property
    def missed_slices(self) -> int:
        """The number of slices in which it is not shown."""
        return sum(not each.met for each in self.slices)


@dataclass(frozen=True, kw_only=True)
class Claim(Result):
    """The base of what `certify` and `versus` return. Every output shows its doubts and its requirements."""

    #: How the input was read. Whatever casts doubt on the limits is among `doubts`, and never here.
    notes: tuple[Fact, ...] = ()
    #: False where the input itself shows that a condition of the guarantee is broken. `doubts` say how.
    guaranteed: bool = field(init=False)
    doubts: tuple[Doubt, ...] = ()
    #: Whether every requirement is shown. None if there is none.
    passed: bool | None = field(init=False)
    requirements: Records[Requirement] = field(default_factory=Records)
    #: The cases that it is about, if not all: such as "the cases whose label is not Null".
    subset: str | None = None
    report: str | None = None
    #: The files that were read, on their way to the report.
    inputs: "tuple[InputFile, ...]" = field(default=(), metadata=INTERNAL, repr=False, compare=False)

    def __post_init__(self) -> None:
        if strays := [note for note in cast(tuple[str, ...], self.notes) if not isinstance(note, Fact)]:
            raise TypeError(f"a claim's note must be a Fact, or else be given as a Doubt: {strays[0]!r}")
        judged = Records(replace(each, met=False) for each in self.requirements) if self.doubts else self.requirements
        object.__setattr__(self, "guaranteed", not self.doubts)
        object.__setattr__(self, "requirements", judged)
        object.__setattr__(self, "passed", all(each.met for each in judged) if judged else None)

    def __bool__(self) -> bool:
        """Return False for a gate that did not pass, so that `assert certify(...)` is itself a gate."""
        return self.passed is not False

    @property
    def unmet(self) -> str | None:
        """A short line on why the gate was not passed, or None if it was passed or there is none."""
        if self.passed is not False:
            return None
        if not self.guaranteed:
            return "not passed: the answer is not a guarantee"
        return "not passed: " + ", ".join(
            f"{each.worst.what} in {each.missed_slices:,} slices" if each.missed_slices > 1 else each.worst.name
            for each in self.sliced_requirements
            if not each.worst.met
        )

    @property
    def sliced_requirements(self) -> list[SlicedRequirement]:
        """The requirements as they were asked for, each with its slices."""
        by_name: dict[str, list[Requirement]] = {}
        for each in self.requirements:
            by_name.setdefault(each.what, []).append(each)
        return [SlicedRequirement(overall, tuple(slices)) for overall, *slices in by_name.values()]

    @property
    def allows_more_looks(self) -> bool:
        """Whether it still holds if cases are added, and it is asked again, until it passes."""
        return False

    @property
    def drawn_arguments(self) -> dict[str, Any]:
        """The arguments that were drawn at random, and must be given to repeat the answer."""
        return {}

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"statement": self.statement}
