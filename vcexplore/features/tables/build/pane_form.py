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
from vcexplore.store.tables.grid import default_grid
from vcexplore.tui.fields import MORE, Buttons, Item, Only, Spec, Texts

OF_EPSILON, OF_BOUNDS, OF_BOTH, FROM_FILE = "the gap ε", "the bounds", "both", "a TOML file"
KIND = Parameter(
    "grid_kind",
    Choice((OF_EPSILON, OF_BOUNDS, OF_BOTH, FROM_FILE)),
    label="Grid for",
    help="what the table is to hold, or that a file describes it",
    detail="A grid lists the values of each axis, and the table gets a cell for every combination of them.",
    example=OF_EPSILON,
)
BY_POOL, BY_TRAINING = "pool size", "training size"
SIZES_BY = Parameter(
    "grid_sizes_by",
    Choice((BY_POOL, BY_TRAINING)),
    label="ε by",
    help="which size the rows of ε stand for",
    detail="The pool is the training and the test points together. The training share gives the other size.",
    example=BY_POOL,
)
#: For each section of a grid, the name of each axis's field.
_FIELDS = {
    "epsilon": {"train_size": "grid_epsilon_train_size"}
    | {axis: f"grid_{axis}" for axis in ("pool_size", "train_share", "mu", "eta", "side")},
    "surfaces": {axis: f"grid_{axis}" for axis in ("train_size", "vc_dim", "train_error_rate", "delta")},
}
_KINDS = {"epsilon": (OF_EPSILON, OF_BOTH), "surfaces": (OF_BOUNDS, OF_BOTH)}
_SPAN = re.compile(r"(\S+) +to +(\S+) +by +(\S+)")
_HELP = "values with commas between them, such as 50, 300, 2k, or a range, such as 0 to 0.5 by 0.01"


def _axis_field(name: str, label: str, example: str) -> Spec:
    return Spec(Parameter(f"grid_{name}", Free("LIST"), label=label, help=_HELP), example, "as in the shipped table")


_FOR_EPSILON, _FOR_BOUNDS = ({KIND.name: kinds} for kinds in _KINDS.values())
FORM: tuple[Item, ...] = (
    KIND,
    Only(
        _FOR_EPSILON,
        SIZES_BY,
        Only({SIZES_BY.name: BY_POOL}, _axis_field("pool_size", "Sizes of the pool m", "20, 50, 100, 300, 3k")),
        Only(
            {SIZES_BY.name: BY_TRAINING}, _axis_field("epsilon_train_size", "Training sizes for ε", "20, 50, 100, 1k")
        ),
        _axis_field("mu", "Errors on the pool μ", "0 to 0.5 by 0.05"),
    ),
    Only(
        _FOR_BOUNDS,
        _axis_field("train_size", "Training sizes for the bounds", "300, 3k, 30k"),
        _axis_field("vc_dim", "VC dimensions (0: no choice)", "0, 3, 30"),
    ),
    Only({KIND.name: FROM_FILE}, Spec(GRID, if_empty="the shipped one")),
    Buttons("run", "export"),
    MORE,
    Only(
        _FOR_EPSILON,
        _axis_field("train_share", "Training shares l/m", "0.5, 0.8"),
        _axis_field("eta", "Chances of failure η", "0.05, 0.01"),
        _axis_field("side", "Sides: two, upper, lower", "two, upper"),
    ),
    Only(
        _FOR_BOUNDS,
        _axis_field("train_error_rate", "Training error rates r", "0 to 0.1 by 0.05"),
        _axis_field("delta", "Chances of failure δ", "0.05"),
    ),
    Only({KIND.name: FROM_FILE}, ENCODING),
    JOBS,
)


def typed_grid(texts: Texts) -> Text:
    """Return the fields as the TOML text that `tables build` would read. Parsing that checks the values."""
    lines: list[str] = []
    for section, fields in _fields_in_use(texts).items():
        lines.append(f"[{section}]")
        for axis, field in fields.items():
            if typed := texts[field].strip().lower():
                lines.append(f"{axis} = {_format_toml_values(f'the grid: [{section}] {axis}', axis, typed)}")
            elif axis == "train_size":
                # Left out of [epsilon], it would give way to the default pool sizes.
                lines.append(f"{axis} = {list(default_grid().surfaces[axis])}")
    return Text("the grid", "\n".join(lines) + "\n")


def split_message(message: str) -> tuple[str, str] | None:
    """Return the field of the axis that a message on a typed grid begins with, and the rest; or None."""
    if found := re.fullmatch(r"the grid: \[(\w+)\] (\w+) (.*)", message, re.DOTALL):
        section, axis, rest = found.groups()
        if axis in _FIELDS[section]:
            return _FIELDS[section][axis], rest
    return None


def _fields_in_use(texts: Texts) -> dict[str, dict[str, str]]:
    """Return the name of each axis's field, for each section that is chosen."""
    unused = _FIELDS["epsilon"]["train_size" if texts[SIZES_BY.name] == BY_POOL else "pool_size"]
    return {
        section: {axis: field for axis, field in fields.items() if field != unused}
        for section, fields in _FIELDS.items()
        if texts[KIND.name] in _KINDS[section]
    }


def _format_toml_values(where: str, axis: str, text: str) -> str:
    """Return a typed list or range as TOML. `where` begins any error message."""
    if span := _SPAN.fullmatch(text):
        return "{{ start = {}, stop = {}, step = {} }}".format(
            *(_format_toml_value(where, axis, word) for word in span.groups())
        )
    return f"[{', '.join(_format_toml_value(where, axis, word) for word in re.findall(r'[^,; ]+', text))}]"


def _format_toml_value(where: str, axis: str, word: str) -> str:
    if axis == "side":
        return json.dumps(word)
    # 1,000 would otherwise be read as 1 and 0.
    if re.match(r"0\d", word) or not isinstance(number := parse_number(word), Decimal):
        raise InputError(f"{where} cannot hold {quoted(word)}; it takes {_HELP}")
    return f"{number:f}" if abs(number.adjusted()) < 12 else str(number)
