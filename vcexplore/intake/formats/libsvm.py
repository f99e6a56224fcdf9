"""LIBSVM's sparse text format: `label index:value index:value …`."""

import io
import math
import re

import numpy as np

from vcexplore.base.errors import InputError, quoted
from vcexplore.base.types import Floats
from vcexplore.core.data.dataset import MAX_DATA_CELLS
from vcexplore.intake.limits import check_spare, check_width
from vcexplore.intake.text import Text, check_room

_ROW = re.compile(r"^[ \t]*[^\s,;#]+[ \t]+(?:qid:\d+[ \t]+)?\d+:[-+.\d][^\s:]*(?:[ \t]+\d+:\S+)*[ \t]*(?:#.*)?$", re.M)


def is_libsvm(start: str) -> bool:
    """Return whether a text has two rows of this format. One could be a title, such as `Saved 10:30`."""
    return len(_ROW.findall(start.replace("\r", "\n"))) > 1


def read_libsvm(text: Text) -> tuple[Floats, list[str], int]:
    """Return the features, the labels and the first column's index, which is 0 only if some row uses that."""
    check_room(text, text.content.count("\n"), text.content.count(":"), bytes_per_value=140)
    labels: list[str] = []
    rows, columns, values = [], [], []
    for line_number, line in enumerate(io.StringIO(text.content.lstrip("\ufeff"), newline=None), start=1):
        label, *pairs = line.partition("#")[0].split() or [""]
        seen = set()
        for position, pair in enumerate(pairs, start=2):
            index, _, value = pair.partition(":")
            if index == "qid":
                continue
            try:
                if ":" in label or not index.isdigit() or int(index) in seen or not math.isfinite(float(value)):
                    raise ValueError
            except ValueError:
                where = f"{text.name}, line {line_number}, column {position}"
                raise InputError(
                    f"{where}: expected a label and then index:value, each index once, not {quoted(pair)}"
                ) from None
            seen.add(int(index))
            rows.append(len(labels))
            columns.append(int(index))
            values.append(float(value))
        if label:
            labels.append(label)
    first = min(1, *columns)
    width = max(columns) + 1 - first
    check_width(text.name, width)
    if len(labels) * width > MAX_DATA_CELLS:
        raise InputError(
            f"{text.name} has {len(labels):,} rows of {width:,} features; the most is {MAX_DATA_CELLS:,} values"
        )
    check_spare(text.name, 16 * len(labels) * width)
    features = np.zeros((len(labels), width))
    features[rows, np.array(columns) - first] = values
    return features, labels, first
