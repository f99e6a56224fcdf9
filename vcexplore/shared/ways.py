"""A command that can be answered from several kinds of evidence takes one at a time, as a frozen question."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import MISSING, Field, dataclass, fields, is_dataclass
from typing import Any, ClassVar, TypeVar

from vcexplore.base.errors import InputError
from vcexplore.params.parameter import Parameter
from vcexplore.shared.command import Command

Way = TypeVar("Way", bound="WayIn")

#: Marks a field that keeps the argument as it was given, because its check depends on other arguments.
AS_GIVEN = {"as given": True}


@dataclass(frozen=True, kw_only=True)
class WayIn:
    """Each field is the argument of that name, checked by its parameter. One without a default is needed.

    A field that is itself a dataclass gathers the arguments that its own fields name.
    """

    #: Completes "… has no meaning for".
    EVIDENCE: ClassVar[str]
    #: Any one of these arguments chooses it.
    CHOSEN_BY: ClassVar[tuple[str, ...]]
    #: The fields of its parts that it does not take.
    WITHOUT: ClassVar[tuple[str, ...]] = ()
    #: Why it does not take an argument, where there is more to say than that it has no meaning.
    REFUSALS: ClassVar[Mapping[str, str]] = {}
    #: Why it does not take two arguments together.
    CLASHES: ClassVar[Mapping[tuple[str, str], str]] = {}
    #: Parameters that it checks more narrowly than the command declares them.
    NARROWED: ClassVar[tuple[Parameter[Any], ...]] = ()

    @classmethod
    def takes(cls) -> list[str]:
        return [name for name in _names(cls) if name not in cls.WITHOUT]

    @classmethod
    def refuse_clashes(cls, given: Collection[str]) -> None:
        for (one, other), reason in cls.CLASHES.items():
            if one in given and other in given:
                raise InputError(f"`{one}` cannot be used with `{other}`: {reason}")


def question_of(command: Command, ways: Sequence[type[Way]], arguments: Mapping[str, Any], if_none: str) -> Way:
    """By the first way that the arguments choose. One that only another way would use is refused, never ignored."""
    parameters, given = command.by_name, given_to(command, arguments)
    for way in ways:
        if choosers := [name for name in way.CHOSEN_BY if name in given]:
            if stray := [name for name in given if name not in way.takes()]:
                reason = way.REFUSALS.get(stray[0], f"it has no meaning for {way.EVIDENCE}")
                raise InputError(f"`{stray[0]}` cannot be used with `{choosers[0]}`: {reason}")
            way.refuse_clashes(given)
            question: Way = _filled(way, parameters | {each.name: each for each in way.NARROWED}, arguments)
            return question
    raise InputError(if_none)


def given_to(command: Command, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments that differ from their defaults."""
    return {
        name: value
        for name, parameter in command.by_name.items()
        if (value := arguments[name]) is not None
        and not (isinstance(value, str | int | float) and value == parameter.default)
    }


def _names(kind: Any) -> Iterator[str]:
    for field in fields(kind):
        yield from _names(field.type) if is_dataclass(field.type) else (field.name,)


def _filled(kind: Any, parameters: Mapping[str, Parameter[Any]], arguments: Mapping[str, Any]) -> Any:
    def value_of(field: Field[Any]) -> Any:
        if is_dataclass(field.type):
            return _filled(field.type, parameters, arguments)
        value = arguments.get(field.name)
        if value is None and field.default is not MISSING:
            return field.default
        checked = parameters[field.name].check(value)
        return value if field.metadata == AS_GIVEN else checked

    return kind(**{field.name: value_of(field) for field in fields(kind)})
