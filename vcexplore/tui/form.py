"""A form's logic, without widgets: which items are shown, and which field stands for which argument."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from vcexplore.base.errors import InputError
from vcexplore.params.domains import Choice, File
from vcexplore.params.parameter import Parameter
from vcexplore.shared.command import Command
from vcexplore.shared.parameters.common import POOL_SIZE, TEST_SIZE, TRAIN_SIZE
from vcexplore.tui.fields import Buttons, Item, Only, Spec, Texts
from vcexplore.tui.session import FOR_THE_SESSION


class FormLine(NamedTuple):
    """An item of a form, with the conditions under which it is shown."""

    item: Spec | Buttons | str
    conditions: tuple[Only, ...]

    def is_shown(self, texts: Texts) -> bool:
        return all(condition.holds(texts) for condition in self.conditions)


class Form:
    """A form's items in order, and its fields by name."""

    def __init__(self, items: Iterable[Item]) -> None:
        self.lines = list(_flatten(items, ()))
        self.specs = {line.item.name: line.item for line in self.lines if isinstance(line.item, Spec)}
        self._line_of = {line.item.name: line for line in self.lines if isinstance(line.item, Spec)}

    def texts(self, values: Texts) -> dict[str, str]:
        """Return the text of every field: the one in `values`, or else the field's example."""
        return {name: values.get(name, spec.example) for name, spec in self.specs.items()}

    def spec_for(self, name: str) -> Spec | None:
        """Return the field of that name, or else the field for the parameter of that name, or None."""
        standing_for = (spec for spec in self.specs.values() if spec.parameter.name == name and not spec.rows)
        return self.specs.get(name) or next(standing_for, None)

    def is_shown(self, name: str, values: Texts) -> bool:
        return self._line_of[name].is_shown(self.texts(values))

    def setting(self, wanted: Texts, values: Texts) -> dict[str, str]:
        """Return the updates to `values` that put the wanted texts in their fields and make those fields visible."""
        asked = {spec.name if (spec := self.spec_for(name)) else name: text for name, text in wanted.items()}
        choices: dict[str, str] = {}
        filled = [name for name, text in asked.items() if text and name in self.specs]
        for name in sorted(filled, key=lambda name: _has_no_default(self.specs[name])):
            for condition in self._line_of[name].conditions:
                texts = self.texts({**values, **choices, **asked})
                choices |= {field: each[0] for field, each in condition.choices.items() if texts[field] not in each}
        return choices | asked

    def opening(self, command: Command, given: Mapping[str, Any]) -> dict[str, str]:
        """Return the fields' texts for a command line. Fields that it leaves out are cleared, so the answers agree."""
        own = {name: value for name, value in given.items() if name not in FOR_THE_SESSION}
        given = self._replace_pool_size(own)
        fields = {name: self._field_for(name, value) for name, value in given.items()}
        cleared = {
            spec.name: spec.text_of(spec.parameter.default)
            for spec in self.specs.values()
            if spec.parameter.name in command.by_name and not spec.is_needed
        }
        wanted = {spec.name: _text_for_field(spec, given[name]) for name, spec in fields.items()}
        texts = cleared | self.setting(wanted, cleared)
        for name, spec in fields.items():
            if _has_no_default(spec) and not self.is_shown(spec.name, texts):
                raise InputError(f"`{name}` does not go with the other arguments given")
        return texts

    def _field_for(self, name: str, value: object) -> Spec:
        """Return the field for an argument, or raise an `InputError` if the explorer cannot take it."""
        spec = self.spec_for(name)
        if spec is None:
            raise InputError(f"`{name}` cannot be used with `explore`")
        if isinstance(spec.parameter.domain, File) and value == "-":
            raise InputError(f"`explore` needs standard input for the keyboard, so `{name}` cannot be -")
        return spec

    def _replace_pool_size(self, given: Mapping[str, Any]) -> Mapping[str, Any]:
        """Return the arguments with a pool size as training and test sizes, if the form has no field for it."""
        if POOL_SIZE.name not in given or self.spec_for(POOL_SIZE.name):
            return given
        from vcexplore.shared.inputs.split import check_split

        others = dict(given)
        train, test, _ = check_split(*(others.pop(size.name, None) for size in (TRAIN_SIZE, TEST_SIZE, POOL_SIZE)))
        return others | {TRAIN_SIZE.name: train, TEST_SIZE.name: test}


def _has_no_default(spec: Spec) -> bool:
    """Return whether a field's parameter lacks a default. One with a default may be hidden and ignored."""
    return spec.parameter.default is None


def _text_for_field(spec: Spec, value: object) -> str:
    """Return a value as its field's text. A wrong choice is refused here, since a list cannot show it."""
    return spec.text_of(spec.parameter.check(value) if isinstance(spec.parameter.domain, Choice) else value)


def _flatten(items: Iterable[Item], conditions: tuple[Only, ...]) -> Iterator[FormLine]:
    """Yield a line for each item, with the conditions of all the `Only` groups around it."""
    for item in items:
        if isinstance(item, Only):
            yield from _flatten(item.items, (*conditions, item))
        else:
            yield FormLine(Spec(item) if isinstance(item, Parameter) else item, conditions)
