"""Check the arguments that choose bounds and give their own inputs, and describe a bound in a result."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from vcexplore.base.errors import InputError
from vcexplore.core.bounds import BOUNDS, KINDS, Bound, Description, Kind, Setting, Target, bound_inputs, short_names
from vcexplore.core.bounds.kinds import COMPRESSION_SIZE, FACTS
from vcexplore.params.parameter import Parameter
from vcexplore.shared.inputs.problem import CapacityResult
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
    #: Whether its theorem comes from the published literature.
    reviewed: bool
    #: False for a user's own.
    built_in: bool
    #: A warning that must travel with the number.
    caveat: str | None
    declaration: Description = field(metadata=INTERNAL, repr=False, compare=False)


@dataclass(frozen=True, kw_only=True)
class BoundsResult(CapacityResult):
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


def described(bound: Bound, setting: Setting) -> dict[str, Any]:
    """The fields of `BoundRow`."""
    return {
        "id": bound.id,
        "target": bound.target,
        "holds_for": bound.scope(setting),
        "origin": bound.origin,
        "reviewed": bound.reviewed,
        "built_in": bound.built_in,
        "caveat": bound.cautions,
        "declaration": bound.description,
    }


def in_words(parameter: Parameter[Any]) -> str:
    """An input's label as it stands within a sentence."""
    label = parameter.label or parameter.name.replace("_", " ")
    return label[0].lower() + label[1:] if label[1:2].islower() else label


def inputs_echo(setting: Setting, bounds: Sequence[Bound]) -> dict[str, Any]:
    """The field of `BoundsResult`."""
    asked = (given for bound in bounds if bound.kind in setting.kinds for given in bound.inputs)
    defaults = {given.name: given.default for given in asked if not given.is_switch}
    return {name: setting.inputs.get(name, defaults.get(name)) for name in bound_inputs()}


def bounds_of(ids: object) -> list[Bound]:
    """The bounds named, in the order of their declarations; all of them for None."""
    named = BOUNDS if ids is None else set(CHOSEN_BOUNDS.check(ids))
    return [bound for bound in BOUNDS.values() if bound.id in named]


def inputs_of(given: Mapping[str, object], bounds: Sequence[Bound], notes: list[str]) -> dict[str, Any]:
    """The bounds' own inputs, checked. None, and False for a switch, stand for one that is not given."""
    declared, checked = bound_inputs(), {}
    for name, value in by_full_names(given, notes).items():
        if name not in declared:
            raise TypeError(f"unexpected keyword argument {name!r}; the bounds' own inputs are {', '.join(declared)}")
        parameter = declared[name]
        if value is None or (parameter.is_switch and not parameter.check(value)):
            continue
        checked[name] = parameter.check(value)
        if not any(parameter in bound.inputs for bound in bounds):
            # A kind's own input still shows that the model was trained.
            is_key = any(parameter is evidence.key for evidence in KINDS.values())
            notes.append(
                f"None of the bounds chosen takes {parameter.flag}{'' if is_key else ', so it has no effect'}."
            )
    for name in checked:
        keys = [KINDS[bound.kind].key for bound in BOUNDS.values() if declared[name] in bound.inputs]
        if keys[0] and all(key and key.name not in checked for key in keys):
            raise InputError(f"`{keys[0].name}` is needed with `{name}`: {keys[0].domain.wanted}")
    return checked


def by_full_names(given: Mapping[str, object], notes: list[str]) -> dict[str, object]:
    """A user's input also answers to the name that it was declared with, unless its full name is given."""
    full = dict(given)
    for name, parameters in short_names().items():
        is_built_in = name in bound_inputs()
        value = full.get(name) if is_built_in else full.pop(name, None)
        for parameter in parameters:
            if value is None or full.get(parameter.name) is not None:
                continue
            full[parameter.name] = value
            if is_built_in:
                flag = bound_inputs()[name].flag
                notes.append(f"{flag} also went to your bound; {parameter.flag} gives that a value of its own.")
    return full


def check_points_kept(setting: Setting) -> None:
    kept, size, errors = setting.inputs.get(COMPRESSION_SIZE.name), setting.train_size, setting.train_errors
    if errors > setting.not_kept:
        raise InputError(
            f"`compression_size` {kept:,} and `train_errors` {errors:,} add up to more than `train_size` {size:,}; "
            "the errors are counted on the points that are not kept"
        )


def free_constants(given: Mapping[str, object], bounds: Sequence[Bound], notes: list[str]) -> dict[str, Any]:
    """As `inputs_of`, where a world supplies the facts about the learner."""
    for name in FACTS:
        if given.get(name) is not None:
            raise InputError(f"`{name}` cannot be given here, because each world sets its own")
    return inputs_of(given, bounds, notes)
