"""The fields of the pane Build, and the grid that they describe."""

import json
import re
from decimal import Decimal

from vcexplore.base.errors import InputError, quoted
from vcexplore.features.tables.build.command import GRID
from vcexplore.intake.text import Text
from vcexplore.params.domains import Choice, Free
from vcexplore.params.numbers import parse_number
from vcexplore.params.parameter import Parameter
from vcexplore.shared.parameters.common import ENCODING, JOBS
from vcexplore.store.tables.grid import GRID_FORMAT
from vcexplore.tui.fields import Buttons, Item, Only, Spec, Texts

OF_EPSILON, OF_BOUNDS, OF_BOTH, FROM_FILE = "the gap ε", "the bounds", "both", "a TOML file"
KIND = Parameter(
    "grid_kind",
    Choice((OF_EPSILON, OF_BOUNDS, OF_BOTH, FROM_FILE)),
    label="Grid for",
    help="what the table is to hold, or that a file describes it",
    detail="A grid lists the values of each axis, and the table gets a cell for every combination of them.",
    example=OF_EPSILON,
)
#: For each section of a grid: its axes, each with its label and an example.
_SECTIONS = {
    "epsilon": {
        "pool_size": ("Sizes of the pool m", "20, 50, 100, 300, 3k"),
        "train_share": ("Training shares l/m", "0.5, 0.8"),
        "mu": ("Errors on the pool μ", "0 to 0.5 by 0.05"),
        "eta": ("Chances of failure η", "0.05, 0.01"),
        "side": ("Sides: two, upper, lower", "two, upper"),
    },
    "surfaces": {
        "train_size": ("Sizes of the training set l", "300, 3k, 30k"),
        "vc_dim": ("VC dimensions h (0: no choice)", "0, 3, 30"),
        "train_error_rate": ("Training error rates r", "0 to 0.1 by 0.05"),
        "delta": ("Chances of failure δ", "0.05"),
    },
}
_KINDS = {"epsilon": (OF_EPSILON, OF_BOTH), "surfaces": (OF_BOUNDS, OF_BOTH)}
_SPAN = re.compile(r"(\S+) +to +(\S+) +by +(\S+)")
_HELP = "values with commas between them, such as 50, 300, 2k, or a range, such as 0 to 0.5 by 0.01"


def _axis(name: str, label: str, example: str) -> Spec:
    return Spec(Parameter(f"grid_{name}", Free("LIST"), label=label, help=_HELP), example, "as in the shipped table")


FORM: tuple[Item, ...] = (
    "A new table",
    KIND,
    Buttons("run", "export"),
    *(
        Only({KIND.name: _KINDS[section]}, *(_axis(name, *words) for name, words in axes.items()))
        for section, axes in _SECTIONS.items()
    ),
    Only({KIND.name: FROM_FILE}, Spec(GRID, if_empty="the shipped one"), ENCODING),
    JOBS,
)


def typed_grid(texts: Texts) -> Text:
    """The fields as the file that `tables build` would read, which also checks the values."""
    lines = [f"format = {GRID_FORMAT}"]
    for section, axes in _SECTIONS.items():
        if texts[KIND.name] in _KINDS[section]:
            typed = {name: texts[f"grid_{name}"].strip().lower() for name in axes}
            lines += [f"[{section}]", *(f"{name} = {_values(name, text)}" for name, text in typed.items() if text)]
    return Text("the grid", "\n".join(lines) + "\n")


def field_named_in(message: str) -> str | None:
    """A message about a typed grid begins with the axis at fault."""
    names = (name for axes in _SECTIONS.values() for name in axes)
    return next((f"grid_{name}" for name in names if message.startswith(f"the grid: {name} ")), None)


def _values(axis: str, text: str) -> str:
    if span := _SPAN.fullmatch(text):
        return "{{ start = {}, stop = {}, step = {} }}".format(*(_value(axis, word) for word in span.groups()))
    return f"[{', '.join(_value(axis, word) for word in re.findall(r'[^,; ]+', text))}]"


def _value(axis: str, word: str) -> str:
    if axis == "side":
        return json.dumps(word)
    # 1,000 would otherwise be read as 1 and 0.
    if re.match(r"0\d", word) or not isinstance(number := parse_number(word), Decimal):
        raise InputError(f"the grid: {axis} cannot hold {quoted(word)}; it takes {_HELP}")
    return f"{number:f}" if abs(number.adjusted()) < 12 else str(number)
