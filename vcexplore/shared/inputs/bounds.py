"""Check the arguments that choose bounds and give their own inputs, and describe a bound in a result."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypedDict

from vcexplore.base.errors import InputError
from vcexplore.core.bounds import BOUNDS, KINDS, Bound, Description, Kind, Setting, Target, bound_inputs
from vcexplore.core.bounds.kinds import FACTS
from vcexplore.params.parameter import Parameter
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.inputs.problem import CapacityResult
from vcexplore.shared.parameters.bounds import PUBLISHED
from vcexplore.shared.parameters.common import CHOSEN_BOUNDS
from vcexplore.shared.result import INTERNAL, SPREAD


@dataclass(frozen=True, kw_only=True)
class BoundRow:
    """What every row about a bound says of it."""

    id: str
    target: Target
    #: For which classifiers the number holds. It completes "This holds for …".
    holds_for: str
    origin: str
    #: Whether the bound's theorem comes from the published literature.
    reviewed: bool
    built_in: bool
    #: A warning that must travel with the number.
    caveat: str | None
    declaration: Description = field(metadata=INTERNAL, repr=False, compare=False)


@dataclass(frozen=True, kw_only=True)
class BoundsResult(CapacityResult):
    """An answer that depends on the bounds' own inputs too, and repeats them."""

    #: Every input that some bound has, by name; None where it was not given and no default was used.
    bound_inputs: Mapping[str, Any] = field(metadata=SPREAD, hash=False)
    #: The kinds of bound that the question has the inputs for.
    kinds: tuple[Kind, ...] = field(metadata=INTERNAL, repr=False)

    @property
    def fixed_classifier(self) -> bool:
        return self.kinds == ("class",) and self.capacity.is_one_classifier

    @property
    def given_inputs(self) -> dict[str, Any]:
        return {name: value for name, value in self.bound_inputs.items() if value is not None}


class BoundFields(TypedDict):
    """The fields of `BoundRow`, typed so that mypy checks them where they are passed on with `**`."""

    id: str
    target: Target
    holds_for: str
    origin: str
    reviewed: bool
    built_in: bool
    caveat: str | None
    declaration: Description


def describe_bound(bound: Bound, setting: Setting) -> BoundFields:
    """Return the fields with which a result's row describes a bound."""
    return BoundFields(
        id=bound.id,
        target=bound.target,
        holds_for=bound.scope(setting),
        origin=bound.origin,
        reviewed=bound.reviewed,
        built_in=bound.built_in,
        caveat=bound.cautions,
        declaration=bound.description,
    )


def name_in_sentence(parameter: Parameter[Any]) -> str:
    """Return an input's label as it stands within a sentence."""
    label = parameter.label or parameter.name.replace("_", " ")
    return label[0].lower() + label[1:] if label[1:2].islower() else label


def echo_bound_inputs(setting: Setting, bounds: Sequence[Bound]) -> dict[str, Any]:
    """Return `BoundsResult.bound_inputs`: each input's value, or the default that one of `bounds` used, or None."""
    asked = (given for bound in bounds if bound.kind in setting.kinds for given in bound.inputs)
    defaults = {given.name: given.default for given in asked if not given.is_switch}
    return {name: setting.inputs.get(name, defaults.get(name)) for name in bound_inputs()}


def read_bounds(given: Arguments) -> tuple[Bound, ...]:
    """Return the bounds that `bounds` names, or else all, in declared order. `published` leaves out the unpublished."""
    named = given.read_optional(CHOSEN_BOUNDS)
    bounds = tuple(bound for bound in BOUNDS.values() if named is None or bound.id in named)
    if not (given.has(PUBLISHED) and given.read(PUBLISHED)):
        return bounds
    if named is not None and (unpublished := [bound.id for bound in bounds if not bound.reviewed]):
        raise InputError(f"`published` leaves out {', '.join(unpublished)}, which `bounds` asks for; drop one of them")
    return tuple(bound for bound in bounds if bound.reviewed)


def read_bound_inputs(given: Arguments, bounds: Sequence[Bound]) -> dict[str, Any]:
    """Return the checked value of each of the bounds' own inputs that was given, by name.

    The command's function must take them as `**own_inputs`. A switch that is off counts as not given, and an input that
    none of `bounds` takes gets a note.
    """
    declared, checked = bound_inputs(), {}
    if unknown := [name for name in given.own_inputs if name not in declared]:
        known = ", ".join(declared)
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}; the bounds' own inputs are {known}")
    for name, parameter in declared.items():
        value = parameter.optional(given.get(name))
        if value is None or (parameter.is_switch and not value):
            continue
        checked[name] = value
        if not any(parameter in bound.inputs for bound in bounds):
            # A kind's own input still shows that the model was trained.
            is_key = any(parameter is evidence.key for evidence in KINDS.values())
            given.notes.append(
                f"None of the bounds chosen takes {parameter.flag}{'' if is_key else ', so it has no effect'}."
            )
    for name in checked:
        keys = [KINDS[bound.kind].key for bound in BOUNDS.values() if declared[name] in bound.inputs]
        if keys[0] and all(key and key.name not in checked for key in keys):
            raise InputError(f"`{keys[0].name}` is needed with `{name}`: {keys[0].domain.wanted}")
    return checked


def read_free_constants(given: Arguments, bounds: Sequence[Bound]) -> dict[str, Any]:
    """Return the inputs as `read_bound_inputs` does, but refuse facts about the learner, which a world supplies."""
    for name in FACTS:
        if given.get(name) is not None:
            raise InputError(f"`{name}` cannot be given here, because each world sets its own")
    return read_bound_inputs(given, bounds)
