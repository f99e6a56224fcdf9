"""Check the arguments that several questions share: the error counts and the capacity."""

from dataclasses import dataclass
from typing import Any, TypedDict

from vcexplore.base.errors import InputError, quoted
from vcexplore.core.capacity.families import FAMILIES, ModelFamily
from vcexplore.core.capacity.growth import Capacity, GrowthBound
from vcexplore.core.data.doubt import Fact
from vcexplore.core.exact.epsilon import count_at_least
from vcexplore.params.domains import Errors
from vcexplore.params.exact import Exact
from vcexplore.params.numbers import as_exact, echo
from vcexplore.params.parameter import Parameter
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.parameters.common import (
    CAPACITY,
    CARD,
    DELTA,
    ESTIMATED,
    GROWTH_BOUND,
    TRIED,
    VC_DIM,
)
from vcexplore.shared.parameters.families import FAMILY, FAMILY_PARAMETERS, FAMILY_SIZES, families_with
from vcexplore.shared.result import Result

_MOST_FAMILY_DIMENSION = 10**300


@dataclass(frozen=True, kw_only=True)
class CapacityResult(Result):
    """An answer that depends on a confidence and a capacity, and repeats them."""

    delta: float | str
    #: The VC dimension that was given, or an upper limit on that of the `family`.
    vc_dim: float | None
    family: str | None
    inputs: int | None
    degree: int | None
    leaves: int | None
    tried: float | str | None
    card: float | str | None
    growth_bound: GrowthBound
    #: True if h is an estimate, so that nothing here is a guarantee.
    heuristic: bool

    @property
    def capacity(self) -> Capacity:
        """The capacity, rebuilt from the fields. It is no field itself, so that every field has a JSON type."""
        if self.family is not None:
            sizes = {size.name: value for size in FAMILY_SIZES if (value := getattr(self, size.name)) is not None}
            return Capacity.of_family(FAMILIES[self.family](**sizes))
        count = as_exact(self.card if self.tried is None else self.tried)
        return Capacity(self.vc_dim, count, self.growth_bound, self.heuristic, tried=self.tried is not None)

    @property
    def fixed_classifier(self) -> bool:
        """Whether the answer holds only for one classifier, fixed before the data were seen."""
        return self.capacity.is_one_classifier

    @property
    def capacity_arguments(self) -> dict[str, Any]:
        """The arguments that ask another question with the same δ and capacity."""
        names = [parameter.name for parameter in (DELTA, *CAPACITY, *FAMILY_PARAMETERS) if parameter is not ESTIMATED]
        arguments = {name: getattr(self, name) for name in names} | {ESTIMATED.name: self.heuristic}
        return arguments if self.family is None else arguments | {VC_DIM.name: None}


class CapacityFields(TypedDict):
    """The fields of `CapacityResult`, typed so that mypy checks them where they are passed on with `**`."""

    delta: float | str
    vc_dim: float | None
    family: str | None
    inputs: int | None
    degree: int | None
    leaves: int | None
    tried: float | str | None
    card: float | str | None
    growth_bound: GrowthBound
    heuristic: bool


def echo_capacity(delta: Exact, capacity: Capacity) -> CapacityFields:
    """Return the fields with which a result repeats its δ and its capacity."""
    count = None if capacity.card is None else echo(capacity.card)
    if isinstance(count, float) and count.is_integer() and count < 2**53:
        count = int(count)
    return CapacityFields(
        delta=echo(delta),
        vc_dim=capacity.vc_dim,
        family=None if capacity.family is None else capacity.family.name,
        inputs=getattr(capacity.family, "inputs", None),
        degree=getattr(capacity.family, "degree", None),
        leaves=getattr(capacity.family, "leaves", None),
        tried=count if capacity.tried else None,
        card=None if capacity.tried else count,
        growth_bound=capacity.growth_bound,
        heuristic=capacity.estimated,
    )


def read_errors(given: Arguments, parameter: Parameter[Any], size: int) -> int:
    """Return a count of errors among `size` points. A percentage is rounded up to a count, with a note."""
    value = given.unchecked(parameter)
    errors = Errors(size).check(parameter.name, value)
    if isinstance(errors, int):
        return errors
    count = count_at_least(errors, size)
    if errors * size != count:
        given.notes.append(Fact(f"{value} of {size:,} is no whole number, so it was rounded up to {count:,}."))
    return count


def read_capacity(given: Arguments) -> Capacity:
    """Return the capacity that `vc_dim`, `family`, `tried` or `card` gives; with none, that of one classifier."""
    given.refuse_together(VC_DIM, FAMILY, TRIED, CARD)
    growth_bound, estimated = given.read(GROWTH_BOUND), bool(given.unchecked(ESTIMATED))
    if family := _read_family(given):
        if growth_bound != GROWTH_BOUND.default:
            raise InputError(
                f"`growth_bound` {growth_bound} contradicts `family` {family.name}, "
                "which has its own count of labelings"
            )
        if estimated:
            raise InputError(f"`estimated` contradicts `family` {family.name}, whose capacity is proved")
        return Capacity.of_family(family)
    if (vc_dim := given.read_optional(VC_DIM)) is not None:
        is_fractional = vc_dim % 1 != 0
        if is_fractional and not estimated:
            given.notes.append(f"A VC dimension is whole, so {vc_dim:g} was taken as an estimate.")
        return Capacity(vc_dim, None, growth_bound, estimated or is_fractional)
    for idle, is_given in ((ESTIMATED, estimated), (GROWTH_BOUND, growth_bound != GROWTH_BOUND.default)):
        if is_given:
            given.notes.append(f"{idle.flag} is about {VC_DIM.flag}, which is not given, so it has no effect.")
    if (tried := given.read_optional(TRIED)) is not None:
        return Capacity(None, tried, growth_bound, tried=True)
    return Capacity(None, given.read_optional(CARD), growth_bound)


def _read_family(given: Arguments) -> ModelFamily | None:
    """Return the family with its sizes, or None. Refuse a size that it lacks, or does not take."""
    name = given.read_optional(FAMILY)
    needed = [size for size in FAMILY_SIZES if name in families_with(size)]
    for size in FAMILY_SIZES:
        if size not in needed and (value := given.unchecked(size)) is not None:
            takers = " or ".join(families_with(size))
            instead = "" if name is None else f", not {name}"
            raise InputError(f"`{size.name}` {quoted(value)} needs `family` {takers}{instead}")
    if name is None:
        return None
    for size in needed:
        if given.unchecked(size) is None:
            raise InputError(f"`{size.name}` is needed with `family` {name}: {size.domain.wanted}")
    family = FAMILIES[name](**{size.name: given.read(size) for size in needed})
    if family.vc_dim > _MOST_FAMILY_DIMENSION:
        raise InputError(f"`family` {name} is too large: {family.description} have a VC dimension above 1e300")
    return family
