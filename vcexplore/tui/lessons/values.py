"""What a lesson may put in a field. It cannot name a file, an address or code to load."""

import re
from collections.abc import Mapping
from decimal import Decimal

from vcexplore.base.errors import InputError, quoted
from vcexplore.params.domains import Choice, File, Free, Numbers
from vcexplore.params.parameter import Parameter
from vcexplore.report.writers.console import one_line
from vcexplore.shared.parameters.data import DATA
from vcexplore.shared.parameters.learner import PARAM
from vcexplore.tui.fields import Spec
from vcexplore.tui.form import Form
from vcexplore.tui.pages import PANES
from vcexplore.tui.session import REPLACED_CHOICES

#: A model's parameter could name a class or a file, unless it is a number.
_OF_A_MODEL = (PARAM.name, "sweep")
_NUMBER = r"-?[0-9.]+(e-?[0-9]+)?"
_NUMBERS_BY_NAME = re.compile(rf"\w+ ?= ?{_NUMBER}(, ?{_NUMBER})*")


def field_text(spec: Spec, value: object) -> str:
    """Return a lesson's value as the field's text, or raise an `InputError` if a lesson may not set it."""
    parameter, items = spec.parameter, value if isinstance(value, list) else [value]
    if not all(isinstance(item, str | int | Decimal) for item in items):
        raise InputError("it must be a number, text, true or false")
    if parameter.is_switch:
        return str(value) if value in spec.states else spec.text_of(parameter.check(value))
    if isinstance(value, bool):
        raise InputError("it takes a value, and not true or false")
    if len(items) > 1 and isinstance(parameter.domain, Numbers | Choice):
        raise InputError("it takes one value, and not a list")
    # A Decimal would show 1e4 as 1E+4.
    text = spec.text_of(value).lower().replace("e+", "e") if isinstance(value, Decimal) else spec.text_of(value)
    text = REPLACED_CHOICES.get((parameter.name, text), text)
    if spec.rows or text in spec.choices or (not text.strip() and not spec.is_needed):
        return text
    if parameter.name == DATA.name:
        return _name_built_in_data(text)
    if isinstance(parameter.domain, Free) and not parameter.domain.is_plain:
        _refuse_files_and_code(parameter, text)
        return text
    checked = parameter.check(text)
    return spec.text_of(checked) if spec.choices else one_line(text)


def are_built_in(pane: str, texts: Mapping[str, str]) -> bool:
    """Return whether a lesson could itself have put these texts in the pane's fields."""
    form = Form(PANES[pane].load().items())
    try:
        for name, text in texts.items():
            if spec := form.spec_for(name):
                field_text(spec, text)
    except InputError:
        return False
    return True


def _name_built_in_data(text: str) -> str:
    """Return the full name of a built-in data set, which no file can be taken for."""
    from vcexplore.learning.experiments.examples import BUNDLED

    if (name := text.removeprefix("sklearn:")) not in BUNDLED:
        raise InputError(f"a lesson cannot name a file; the built-in data sets are {', '.join(BUNDLED)}")
    return f"sklearn:{name}"


def _refuse_files_and_code(parameter: Parameter[object], text: str) -> None:
    if isinstance(parameter.domain, File):
        raise InputError("a lesson cannot name a file")
    if parameter.name in _OF_A_MODEL:
        if not all(_NUMBERS_BY_NAME.fullmatch(part.strip(" ")) for part in text.split(";")):
            raise InputError(f"in a lesson it takes only numbers, as in alpha=10, not {quoted(text)}")
    elif not (names := parameter.domain.suggestions):
        raise InputError("a lesson cannot set this field")
    elif text not in names:
        raise InputError(f"in a lesson it must be one of {', '.join(names)}, not {quoted(text)}")
