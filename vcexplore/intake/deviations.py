"""Measured deviations: `l,deviation`, a row per run, or a mean per size with `runs` and `sd`."""

import numpy as np

from vcexplore.core.measurements import RUNS_FORMAT, Measurements
from vcexplore.core.types import MAX_POOL_SIZE, Floats, Ints
from vcexplore.errors import InputError
from vcexplore.intake.sheet import Sheet, Vocabulary, knows, plain_name, read_sheet
from vcexplore.intake.text import Text

COLUMNS: Vocabulary = {
    "l": ("l", "ℓ", "trainsize", "trainingsize", "halfsize"),
    "size": ("n", "size", "samplesize"),
    "m": ("m", "poolsize", "pool", "2l"),
    "deviation": ("deviation", "deviations", "dev", "xi", "ξ", "meandeviation", "meandev", "meanxi"),
    "mean": ("mean",),
    "runs": ("runs", "nruns", "count", "repeats", "trials"),
    "sd": ("sd", "std", "stdev", "stddev", "standarddeviation"),
}


def read_deviations(text: Text) -> tuple[Measurements, list[str]]:
    """The measurements in a text, and notes on how it was read."""
    sheet = read_sheet(text, knows(COLUMNS, at_least=2))
    if sheet.header is None:
        sheet.header = _assumed_header(sheet)
    if sheet.header[-2:] == ["experiment", "format"]:
        last = sheet.width - 1
        whole_rows = np.array(sheet.texts(last)) == str(RUNS_FORMAT)
        sheet.require(last, whole_rows, f"{RUNS_FORMAT} (the row was cut short, or a newer vcexplore wrote it)")
    sizes, deviations = _sizes(sheet), _deviations(sheet)
    runs_column, sd_column = sheet.find("runs", COLUMNS), sheet.find("sd", COLUMNS)
    runs = None if runs_column is None else sheet.wholes(runs_column, 1, 10**9)
    sds = None
    if sd_column is not None:
        sds = sheet.floats(sd_column, blank_allowed=True)
        sheet.require(sd_column, ~((sds < 0) | (sds > 2)), "a standard deviation from 0 to 2")
        if runs is None:
            sheet.notes.append("The column sd was not used, because no column runs says how many it is of.")
    return Measurements.from_rows(sizes, deviations, runs, sds), sheet.notes


def _assumed_header(sheet: Sheet) -> list[str]:
    if sheet.width == 2:
        return ["l", "deviation"]
    if sheet.width == 3 and sheet.counts_rows(0) and (len(sheet.rows) > 1 or sheet.texts(0) == ["0"]):
        return ["", "l", "deviation"]
    raise InputError(
        f"{sheet.name}, line {sheet.rows[0].line}, column {min(sheet.width + 1, 3)}: expected two columns, "
        f"l and deviation, but found {sheet.width}; add a header such as l,deviation,runs,sd"
    )


def _sizes(sheet: Sheet) -> Ints:
    half, pool = sheet.find("l", COLUMNS), sheet.find("m", COLUMNS)
    if half is None:
        half = sheet.find("size", COLUMNS)
    if half is not None:
        sizes = sheet.wholes(half, 1, MAX_POOL_SIZE // 2)
        if pool is not None:
            sheet.require(pool, sheet.floats(pool) == 2 * sizes, f"twice {sheet.column_name(half)}")
        return sizes
    if pool is None:
        raise _missing(sheet, "l (the size of each half; or n, size, m, pool_size)")
    pools = sheet.wholes(pool, 2, MAX_POOL_SIZE)
    sheet.require(pool, pools % 2 == 0, "even, since a run splits its pool in halves")
    sheet.notes.append(f"{sheet.name}: {sheet.column_name(pool)} counts both halves, so it was halved to give l.")
    return pools // 2


def _deviations(sheet: Sheet) -> Floats:
    column = sheet.find("deviation", COLUMNS)
    if column is None:
        column = sheet.find("mean", COLUMNS)
    if column is None:
        raise _missing(sheet, "deviation (or dev, xi, mean)")
    values = sheet.floats(column)
    sheet.require(column, np.abs(values) <= 1, "a deviation from -1 to 1 (write a percentage with %)")
    return values


def _missing(sheet: Sheet, wanted: str) -> InputError:
    names = ", ".join(name for name in sheet.header or () if plain_name(name))
    return InputError(f"{sheet.name}, above line {sheet.rows[0].line}: no column is named {wanted}; found {names}")
