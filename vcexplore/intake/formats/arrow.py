"""Parquet and Feather files, which pyarrow reads. A small one can unpack to gigabytes, so each is measured first."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any

import numpy as np

from vcexplore.base.errors import InputError
from vcexplore.intake.files import InputFile, report_damage
from vcexplore.intake.formats.frames import index_as_columns, table_in_memory
from vcexplore.intake.limits import check_size, check_spare, check_width
from vcexplore.intake.table.table import Asked, Table

_ARROW_FILE, _ARROW_STREAM = b"ARROW1\0\0", b"\xff\xff\xff\xff"
#: The first four bytes of a frame of LZ4 and of Zstandard, as little-endian integers.
_FRAME_MARKS = (0x184D2204, 0xFD2FB528)
_BATCH_ROWS, _BATCH_BYTES = 1 << 20, 10**8


def is_parquet(file: InputFile) -> bool:
    return file.start(5) == b"PAR1\x15"


def is_feather(file: InputFile) -> bool:
    """Return whether the file is in Arrow's own format, as a Feather file or as a stream."""
    return file.start(8).startswith((_ARROW_FILE, _ARROW_STREAM))


def read_parquet(file: InputFile, _: Asked) -> Table:
    """Read a Parquet file, unless it would unpack to more than the limits allow."""
    pyarrow = _import_pyarrow(file, "a Parquet file")
    with report_damage(file.name, "a Parquet file"):
        content = pyarrow.py_buffer(file.read())
        parquet = pyarrow.parquet.ParquetFile(content)
        check_width(file.name, parquet.metadata.num_columns)
        size = 0
        for part_size in _measure_parquet(content, parquet.metadata):
            size += part_size
            _check_unpacked(file, size)
        return _convert_table(file, parquet.read(use_threads=False))


def read_feather(file: InputFile, _: Asked) -> Table:
    """Read a Feather file or an Arrow stream, unless it would unpack to more than the limits allow."""
    pyarrow = _import_pyarrow(file, "a Feather file")
    with report_damage(file.name, "a Feather file"):
        content = file.read()
        _check_unpacked(file, _measure_compressed_buffers(content))
        open_reader = pyarrow.ipc.open_file if content.startswith(_ARROW_FILE) else pyarrow.ipc.open_stream
        table = open_reader(content).read_all()
        _check_unpacked(file, sum(_measure_array(chunk) for column in table.columns for chunk in column.chunks))
        return _convert_table(file, table)


def _import_pyarrow(file: InputFile, kind: str) -> Any:
    try:
        import_module("pyarrow.parquet")
    except ImportError:
        raise InputError(
            f"{file.name} is {kind}, which needs the extra parquet: pip install 'vcexplore[parquet]'"
        ) from None
    return import_module("pyarrow")


def _check_unpacked(file: InputFile, size: int) -> None:
    check_size(f"{file.name}, once unpacked,", size)
    check_spare(file.name, 3 * size)


def _measure_parquet(content: Any, metadata: Any) -> Iterator[int]:
    """Yield the unpacked bytes of a Parquet file, part by part, so that the caller can stop at its limit.

    The metadata give the size of everything but text. A text that repeats is stored once, in a dictionary, so text is
    measured from the dictionaries and their indices, without being written out.
    """
    import pyarrow.parquet

    texts: list[tuple[int, Any]] = []
    for group in range(metadata.num_row_groups):
        for index in range(metadata.num_columns):
            chunk = metadata.row_group(group).column(index)
            value_bytes = max(8, metadata.schema.column(index).length or 0)
            yield max(chunk.total_uncompressed_size, value_bytes * chunk.num_values)
            if chunk.physical_type == "BYTE_ARRAY":
                texts.append((group, chunk))
    # Text that is stored as changes to the text before has no dictionary, and is read in small batches instead.
    changed = {chunk.path_in_schema for _, chunk in texts if "DELTA_BYTE_ARRAY" in chunk.encodings}
    coded = {chunk.path_in_schema for _, chunk in texts if any("DICTIONARY" in name for name in chunk.encodings)}
    parquet = pyarrow.parquet.ParquetFile(content, read_dictionary=sorted(coded - changed))
    for group, chunk in texts:
        if (path := chunk.path_in_schema) in changed or path in coded:
            rows = max(1, _BATCH_BYTES // chunk.total_uncompressed_size) if path in changed else _BATCH_ROWS
            for batch in parquet.iter_batches(rows, [group], [path], use_threads=False):
                yield sum(_measure_array(column, value_bytes=0) for column in batch.columns)


def _measure_compressed_buffers(content: bytes) -> int:
    """Return the unpacked bytes of an Arrow file's compressed buffers, which pyarrow cannot tell without unpacking.

    Each begins at a multiple of 8 bytes with its unpacked length, and the mark of its compression follows.
    """
    words = np.frombuffer(content, dtype="<u8", count=len(content) // 8)
    marks = np.frombuffer(content, dtype="<u4", count=2 * len(words))[2::2]
    lengths = words[:-1][np.isin(marks, _FRAME_MARKS)]
    # Other data hold a mark by chance now and then, but not behind a possible length.
    return int(lengths[lengths < 2**40].sum())


def _measure_array(array: Any, value_bytes: int = 8) -> int:
    """Return the bytes that an Arrow array takes with each text written out, and `value_bytes` for each value."""
    import pyarrow.compute

    if pyarrow.types.is_struct(array.type):
        return sum(_measure_array(field, value_bytes) for field in array.flatten())
    if array.type.num_fields and hasattr(array, "values"):
        return value_bytes * len(array) + _measure_array(array.values, value_bytes)
    is_coded = pyarrow.types.is_dictionary(array.type)
    try:
        lengths = pyarrow.compute.binary_length(array.dictionary if is_coded else array)
    except NotImplementedError:
        return value_bytes * len(array)
    letters = pyarrow.compute.sum(lengths.take(array.indices) if is_coded else lengths).as_py() or 0
    return value_bytes * len(array) + int(letters)


def _convert_table(file: InputFile, table: Any) -> Table:
    """Return an Arrow table with the columns that its CSV would have: a stored index first, and nothing nested."""
    import pyarrow

    columns = [
        flat
        for field, column in zip(table.schema, table.columns, strict=True)
        for flat in _flatten(file, field.name, column)
    ]
    check_width(file.name, len(columns))
    names, arrays = [name for name, _ in columns], [array for _, array in columns]
    flat_table = pyarrow.Table.from_arrays(arrays, names, metadata=table.schema.metadata)
    return table_in_memory(file.name, index_as_columns(flat_table.to_pandas(integer_object_nulls=True)))


def _flatten(file: InputFile, name: str, column: Any) -> Iterator[tuple[str, Any]]:
    """Yield the fields of a struct as `a.b`, and the items of lists of one length as `a.0` and `a.1`, as in JSON."""
    import pyarrow.compute

    kinds = pyarrow.types
    if kinds.is_struct(column.type):
        for field, values in zip(column.type, column.flatten(), strict=True):
            yield from _flatten(file, f"{name}.{field.name}", values)
        return
    is_list = kinds.is_list(column.type) or kinds.is_large_list(column.type) or kinds.is_fixed_size_list(column.type)
    lengths = pyarrow.compute.list_value_length(column).drop_null().unique().to_pylist() if is_list else []
    if len(lengths) != 1:
        yield name, column
        return
    check_width(file.name, lengths[0])
    _check_unpacked(file, 8 * len(column) * lengths[0])
    for index in range(lengths[0]):
        items = pyarrow.compute.list_element(column, index)
        yield from _flatten(file, name if lengths[0] == 1 else f"{name}.{index}", items)
