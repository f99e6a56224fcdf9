"""Labels that mark padding or a case without a class. A model is always right about those."""

import re
import shlex
from collections.abc import Collection

import numpy as np

from vcexplore.base.errors import quoted
from vcexplore.base.types import Floats
from vcexplore.core.data.cells import ALWAYS_MISSING, MISSING
from vcexplore.core.data.doubt import Doubt
from vcexplore.intake.readers.heldout.doubts import Outcomes
from vcexplore.intake.table.table import Table

PADDED_TOKEN = re.compile(r"(?i)[<\[_]+pad[>\]_]*|padding|(?-i:PAD)|-100")
#: The value of `ignore_label` that makes every label a class.
NO_LABEL = "none"
_NO_CLASS = re.compile(r"(?i)[<\[_]*(ignored?|unlabell?ed)[>\]_]*|-99+")
# What programs write where both the label and the answer are absent. Each can also be a class.
_NOTHING = re.compile(r"(?i)none|nil|undefined|unknown|unk|tbd|\[\]|\{\}|\(\)")
#: Three classes, as of sentiment; or two, and a mark.
SIGNS = ["-1", "0", "1"]
_LEAST_ERRORS, _LEAST_SHARE = 5, 0.2


def doubt_labels(table: Table, index: int, seen: Outcomes) -> list[Doubt]:
    """Return a doubt about a label that marks rows without a class, judged also by how the model did on them.

    A class is sometimes confused with others, and a mark never is. That settles -1 beside 0 and 1, and None.
    """
    (codes, classes), losses = seen.labels, seen.losses
    if losses is None:
        return likely_padding(table, index, classes)

    def losses_with(name: str) -> Floats:
        code = classes.index(name)
        return np.compress((codes == code) | (seen.predicted is not None and seen.predicted == code), losses)

    if classes == SIGNS and np.ptp(losses_with("-1")):
        return []
    errs_elsewhere = np.count_nonzero(losses) >= _LEAST_ERRORS
    absent = [name for name in classes if errs_elsewhere and _NOTHING.fullmatch(name)]
    absent = [name for name in absent if len(own := losses_with(name)) >= _LEAST_SHARE * len(codes) and not own.any()]
    return likely_padding(table, index, classes, absent)


def likely_padding(table: Table, index: int, classes: list[str], known: Collection[str] = ()) -> list[Doubt]:
    """Return a doubt about a label that is unlike all the others, or is `known` to be a mark."""
    numbers = [int(name) for name in classes if name.isdecimal()]
    odd = [name for name in classes if not name.isdecimal()]
    marks = [name for name in classes if PADDED_TOKEN.fullmatch(name) or _NO_CLASS.fullmatch(name)]
    # Two negative numbers belong to a scale, and several words to a set such as the ranks of cards.
    unlike = [name for name in odd if re.fullmatch(r"[-−]\d+|\D+", name)]
    if len(numbers) > 1 and len(odd) <= 2 and sum(name[-1].isdecimal() for name in odd) < 2:
        marks += unlike
    # Masks of images mark the pixels without a label by the greatest byte, and surveys by nines.
    if len(numbers) > 2 and not odd and re.fullmatch("255|99+", classes[-1]) and numbers[-1] - numbers[-2] > 55:
        marks.append(classes[-1])
    # Beside codes such as EU, NA may be one of them, or R's missing value.
    marks += [name for name in classes if name == "NA"]
    # Among words, none can be a class like any other, and - is one beside +.
    if len(classes) > 1 and "+" not in classes:
        marks += [name for name in classes if name.lower() in MISSING - ALWAYS_MISSING - {NO_LABEL}]
    return [
        Doubt(
            f"{table.column_name(index)} has the label {quoted(mark)}, which seems to mark rows without a class",
            f"leave those rows out with --ignore-label={shlex.quote(mark)}; if it is a class, overrule this with "
            f"--ignore-label {NO_LABEL}",
        )
        for mark in [*marks, *known][:1]
    ]
