"""NumPy's arrays: one in a .npy file, or several in a .npz archive."""

import io
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any

import numpy as np

from vcexplore.base.errors import InputError, listed
from vcexplore.core.data.dataset import MAX_DATA_CELLS
from vcexplore.intake.files import InputFile, report_damage
from vcexplore.intake.formats.frames import table_in_memory
from vcexplore.intake.limits import check_spare, check_width
from vcexplore.intake.table.table import LABEL_NAMES, Asked, Table

_FEATURE_NAMES = ("x", "data", "features")


def npz_examples(file: InputFile, label: str | None, labelled: bool = True) -> tuple[Any, Any]:
    """Return the features and the labels in an .npz file. The labels are None unless `labelled`."""
    with _open_archive(file) as archive:
        keys = list(archive.files)
        labels = _find_key(keys, [label] if label else (*LABEL_NAMES, "arr_1"))
        others = [key for key in keys if key != labels]
        twin = re.sub(r"^[yY]", "x", labels or "")
        features = _find_key(others, [twin, *_FEATURE_NAMES]) or (others[0] if len(others) == 1 else None)
        if features is None or (labels is None and labelled):
            raise InputError(
                f"{file.name} must hold the arrays X and y, or `label` must name labels such as y_train beside "
                f"x_train; it has {listed(keys)}"
            )
        return _read_member(file, archive, features), _read_member(
            file, archive, labels
        ) if labels and labelled else None


def read_npz(file: InputFile, _: Asked) -> Table:
    """Read an .npz file as a table with a column for each array."""
    with _open_archive(file) as archive:
        return table_in_memory(file.name, {key: _read_member(file, archive, key) for key in archive.files})


def is_npy(file: InputFile) -> bool:
    return file.start(6) == b"\x93NUMPY"


def read_npy(file: InputFile, _: Asked) -> Table:
    """Read an .npy file of one or two dimensions as a table."""
    check_spare(file.name, 2 * file.size)
    with report_damage(file.name, "a .npy file"), file.open() as stream:
        array = _read_array(file.name, stream, file.size, "values")
    if array.ndim not in (1, 2):
        raise InputError(f"{file.name} must have a value or a row for each case, not the shape {array.shape}")
    return table_in_memory(file.name, array)


@contextmanager
def _open_archive(file: InputFile) -> Iterator[Any]:
    unpacked = sum((file.parts or {}).values())
    if unpacked > 8 * MAX_DATA_CELLS:
        raise InputError(f"{file.name} unpacks to more than 2 GB, the most that is read")
    check_spare(file.name, 2 * unpacked)
    with report_damage(file.name, "an .npz file"), np.load(io.BytesIO(file.read()), allow_pickle=False) as archive:
        yield archive


def _read_member(file: InputFile, archive: Any, key: str) -> Any:
    with archive.zip.open(f"{key}.npy") as stream:
        return _read_array(f"{file.name}: the array {key}", stream, (file.parts or {})[f"{key}.npy"], key)


def _read_array(name: str, stream: IO[bytes], size: int, variable: str) -> Any:
    """Read one array. Its header is checked before any memory is taken for the values."""
    is_first_version = np.lib.format.read_magic(stream) == (1, 0)
    read_header = np.lib.format.read_array_header_1_0 if is_first_version else np.lib.format.read_array_header_2_0
    shape, _, kind = read_header(stream)
    if kind.hasobject:
        raise InputError(
            f"{name} holds Python objects, which could run code when loaded; save it as "
            f"numpy.array({variable}, dtype=str) if it has text, and with dtype=float otherwise"
        )
    check_width(name, math.prod(shape[1:]))
    if math.prod(shape) * max(1, kind.itemsize) > size:
        raise EOFError(f"it is too short for the shape {shape}")
    stream.seek(0)
    return np.lib.format.read_array(stream, allow_pickle=False)


def _find_key(keys: list[str], wanted: Sequence[str]) -> str | None:
    """Return the first wanted name that is a key, in any letter case."""
    return next((key for name in wanted for key in keys if key.lower() == name.lower()), None)
