"""The arguments of one call of a command, from which its frozen question is read.

Every command is written the same way. Its public function passes `Arguments(locals())` to its question's `read`, and
the question to the function that answers it. Each `Parameter` knows the type of its checked value, so mypy follows
every value from the parameter through the question into the result.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from vcexplore.base.errors import InputError
from vcexplore.params.domains import Value
from vcexplore.params.parameter import Parameter, only_one


class Arguments:
    """The values that the caller gave, unchecked, and the notes that reading them has added.

    >>> from vcexplore.shared.parameters.common import SEED, TRAIN_SIZE
    >>> given = Arguments({"train_size": "1e3", "seed": 0})
    >>> given.read(TRAIN_SIZE), given.has(TRAIN_SIZE), given.has(SEED)
    (1000, True, False)
    """

    def __init__(self, values: Mapping[str, Any]) -> None:
        #: What the function took as `**own_inputs`: the inputs of bounds, which plug-ins can add to.
        self.own_inputs: Mapping[str, object] = values.get("own_inputs", {})
        self._values = {**self.own_inputs, **values}
        self._read_names: set[str] = set()
        self.notes: list[str] = []

    def read(self, parameter: Parameter[Value]) -> Value:
        """Return the checked value, or raise an `InputError` that names the parameter."""
        return parameter.check(self.unchecked(parameter))

    def read_optional(self, parameter: Parameter[Value]) -> Value | None:
        """Return the checked value, or None if none was given."""
        return parameter.optional(self.unchecked(parameter))

    def unchecked(self, parameter: Parameter[Any]) -> object:
        """Return the value as it was given, for a check that depends on other arguments."""
        self._read_names.add(parameter.name)
        return self._values[parameter.name]

    def get(self, name: str) -> object:
        """Return the unchecked value of an argument that the function's signature may lack, or None."""
        return self._values.get(name)

    def has(self, parameter: Parameter[Any]) -> bool:
        """Return whether the caller gave a value other than the default."""
        value = self._values.get(parameter.name)
        return value is not None and not (isinstance(value, str | int | float) and value == parameter.default)

    def changed(self, parameters: Iterable[Parameter[Any]]) -> dict[str, Any]:
        """Return the unchecked values that differ from their defaults, by name. This does not count as reading them."""
        return {parameter.name: self._values[parameter.name] for parameter in parameters if self.has(parameter)}

    def first_given(self, *parameters: Parameter[Any]) -> Parameter[Any] | None:
        """Return the first of these parameters that the caller gave, or None."""
        return next(filter(self.has, parameters), None)

    def refuse_unread(
        self,
        parameters: Iterable[Parameter[Any]],
        chosen_by: Parameter[Any],
        evidence: str,
        reasons: Mapping[Parameter[Any], str] | None = None,
    ) -> None:
        """Raise an `InputError` if one of the parameters was given but has not been read, so that none is ignored.

        This is for a command with several kinds of question, of which `chosen_by` chose one. `evidence` completes
        "it has no meaning for …", and `reasons` says more for some parameters.
        """
        if unread := self.first_given(*(each for each in parameters if each.name not in self._read_names)):
            reason = (reasons or {}).get(unread, f"it has no meaning for {evidence}")
            raise InputError(f"`{unread.name}` cannot be used with `{chosen_by.name}`: {reason}")

    def refuse_together(self, *alternatives: Parameter[Any]) -> None:
        """Raise an `InputError` if more than one of these ways to say the same thing was given."""
        only_one(**{parameter.name: self.unchecked(parameter) for parameter in alternatives})

    def with_value(self, parameter: Parameter[Any], value: object) -> "Arguments":
        """Return a copy with one value replaced and no notes, as for one point of a sweep."""
        return Arguments({**self._values, parameter.name: value})
