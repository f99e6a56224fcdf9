"""Measured deviations: `l,deviation`, a row per run, or a mean per size with `runs` and `sd`."""

import re
from typing import NamedTuple

import numpy as np

from vcexplore.base.errors import InputError
from vcexplore.base.types import MAX_POOL_SIZE, MAX_VC_DIM, Floats, Ints
from vcexplore.core.data.doubt import Fact
from vcexplore.core.effective.counted import BATCH_COLUMNS, Trials, parse_batch
from vcexplore.core.effective.measurements import RUNS_FORMAT, RUNS_ONLY_FORMAT, Measurements
from vcexplore.intake.table.records import Sheet, Vocabulary, plain_name, read_sheet
from vcexplore.intake.text import Text

COLUMNS: Vocabulary = {
    "l": ("l", "ℓ", "trainsize", "trainingsize", "halfsize"),
    "size": ("n", "size", "samplesize"),
    "m": ("m", "poolsize", "pool", "2l"),
    "deviation": ("deviation", "deviations", "dev", "xi", "ξ", "meandeviation", "meandev", "meanxi", "mean"),
    "runs": ("runs", "nruns", "count", "repeats", "trials"),
    "sd": ("sd", "std", "stdev", "stddev", "standarddeviation"),
}

_LEARNER_NAMES = ("model", "learner", "classifier", "estimator", "experiment", "dataset")
_BOTH_HALVES = re.compile(r"[(\[]\s*(2\s*[*×·]?\s*[lℓ]|m|both halves)\s*[)\]]", re.IGNORECASE)


class SavedRuns(NamedTuple):
    """What a text holds. Only the rows that a measurement gave have trials and a proved h."""

    measurements: Measurements
    trials: Trials
    proved_vc_dim: int | None
    #: On how the text was read.
    notes: list[Fact]


def read_deviations(text: Text) -> tuple[Measurements, list[str]]:
    """Return the measurements in a text, and notes on how it was read."""
    saved = read_runs(text)
    return saved.measurements, list(saved.notes)


def read_runs(text: Text) -> SavedRuns:
    """Return the label-switching runs in a text, and the trials of the counted h if it has them."""
    sheet = read_sheet(text, COLUMNS)
    if sheet.header is None or (sheet.header_is_comment and sheet.find("deviation", COLUMNS) is None):
        sheet.header = _assumed_header(sheet)
    if sheet.header[-2:] == ["experiment", "format"]:
        _check_saved_runs(sheet)
    _note_mixtures(sheet)
    trials, proved_vc_dim = _take_trials(sheet)
    sizes, deviations = _read_sizes(sheet), _read_deviation_column(sheet)
    runs_column, sd_column = sheet.find("runs", COLUMNS), sheet.find("sd", COLUMNS)
    if runs_column is None and sd_column is not None:
        runs_column = _find_runs_column(sheet)
    runs = None if runs_column is None else _read_run_counts(sheet, runs_column, sd_column)
    sds = None
    if sd_column is not None:
        sds = sheet.floats(sd_column, blank_allowed=True)
        sheet.require(sd_column, ~((sds < 0) | (sds > 2)), "a standard deviation from 0 to 2")
        if runs is None:
            sheet.notes.append(
                Fact("The column sd was not used: add a column runs, with the number of runs in each mean.")
            )
    return SavedRuns(Measurements.from_rows(sizes, deviations, runs, sds), trials, proved_vc_dim, sheet.notes)


def _read_run_counts(sheet: Sheet, column: int, sd_column: int | None) -> Ints:
    """Return the number of runs in each row. Among means with their sd, a row that gives neither is one run."""
    if sd_column is not None:
        for row in sheet.rows:
            if not row.cells[column] and not row.cells[sd_column]:
                row.cells[column] = "1"
    return sheet.wholes(column, 1, 10**9)


def _has_trials(sheet: Sheet) -> bool:
    return {name.lower() for name in sheet.header or ()} >= set(BATCH_COLUMNS)


def _take_trials(sheet: Sheet) -> tuple[Trials, int | None]:
    """Remove the rows of trials from the sheet, and return the trials and the proved h that they name."""
    if sheet.header is None or not _has_trials(sheet):
        return {}, None
    names = [name.lower() for name in sheet.header]
    stage_column = names.index("stage")
    trials: Trials = {}
    proved: set[int | None] = set()
    experiments: dict[str, int] = {}
    for index, row in enumerate(sheet.rows):
        if not row.cells[stage_column]:
            continue
        # pandas writes the whole numbers of a column with empty cells as 4.0.
        cells = {name: cell.lower().removesuffix(".0") for name, cell in zip(names, row.cells, strict=True)}
        try:
            batch, tally = parse_batch(cells)
            proved.add(int(cells["proved_vc_dim"]) if cells["proved_vc_dim"] else None)
        except ValueError:
            raise sheet.error(index, stage_column, "this row of trials is damaged; remove it") from None
        # Files that were made with several seeds and joined number their batches alike.
        position = experiments.setdefault(cells.get("experiment", ""), len(experiments))
        trials[batch._replace(number=batch.number + position * MAX_POOL_SIZE)] = tally
    sheet.rows = [row for row in sheet.rows if not row.cells[stage_column]]
    if not sheet.rows:
        raise InputError(f"{sheet.name} has no runs: no row gives l and a deviation")
    limits = [limit for limit in proved if limit is not None and 0 < limit <= MAX_VC_DIM]
    return trials, max(limits) if limits and len(limits) == len(proved) else None


def _check_saved_runs(sheet: Sheet) -> None:
    """Refuse a file that `measure` wrote if it is a sweep, was cut short, mixes experiments or repeats a run."""
    if "setting" in (sheet.header or ()):
        raise InputError(
            f"{sheet.name} holds a sweep, with an h for each setting; the measure command that wrote it reads it again"
        )
    last = sheet.width - 1
    version = RUNS_FORMAT if _has_trials(sheet) else RUNS_ONLY_FORMAT
    whole_rows = np.array(sheet.texts(last)) == str(version)
    sheet.require(last, whole_rows, f"{version} (the row was cut short, or a newer vcexplore wrote it)")
    subjects = np.array([title.partition(" seed ")[0] for title in sheet.texts(last - 1)])
    sheet.require(last - 1, subjects == subjects[0], f"the experiment of the first row, {subjects[0]}")
    if "run" in (sheet.header or ()):
        first_line: dict[tuple[str, ...], int] = {}
        for index, row in enumerate(sheet.rows):
            if (line := first_line.setdefault(tuple(row.cells), row.line)) != row.line:
                raise sheet.error(index, last - 1, f"this run is already at line {line}; remove the copy")


def _note_mixtures(sheet: Sheet) -> None:
    """Add a note if a column names several learners, whose rows are all fitted as one."""
    for column, name in enumerate(sheet.header or ()):
        if plain_name(name) in _LEARNER_NAMES and (count := len(set(sheet.texts(column)))) > 1:
            sheet.notes.append(
                Fact(
                    f"{sheet.name}: {sheet.column_name(column)} has {count:,} different values, and all their "
                    "rows were fitted as one learner's; split the file if they are not."
                )
            )


def _find_runs_column(sheet: Sheet) -> int | None:
    """Return the column n or size if it stands beside l: summaries in pandas and R count the runs in it."""
    half, column = sheet.find("l", COLUMNS), sheet.find("size", COLUMNS)
    if half is None or column is None or sheet.texts(half) == sheet.texts(column):
        return None
    sheet.notes.append(Fact(f"{sheet.name}: {sheet.column_name(column)} was taken as the number of runs."))
    return column


def _assumed_header(sheet: Sheet) -> list[str]:
    """Return the header for a text that has none: l and deviation, perhaps after row numbers."""
    if sheet.width == 2:
        first = sheet.header[0] if sheet.header else ""
        return [first if plain_name(first) in COLUMNS["m"] else "l", "deviation"]
    if sheet.width == 3 and sheet.counts_rows(0) and (len(sheet.rows) > 1 or sheet.texts(0) == ["0"]):
        return ["", "l", "deviation"]
    raise InputError(
        f"{sheet.name}, line {sheet.rows[0].line}, column {min(sheet.width + 1, 3)}: expected two columns, "
        f"l and deviation, but found {sheet.width}; add a header such as l,deviation,runs,sd"
    )


def _read_sizes(sheet: Sheet) -> Ints:
    """Return each row's half size l, from a column of half sizes or of pool sizes."""
    half, pool = sheet.find("l", COLUMNS), sheet.find("m", COLUMNS)
    if half is None:
        half = sheet.find("size", COLUMNS)
    if half is not None and pool is None and _BOTH_HALVES.search((sheet.header or [])[half]):
        half, pool = None, half
    if half is not None:
        sizes = sheet.wholes(half, 1, MAX_POOL_SIZE // 2)
        if pool is not None:
            sheet.require(pool, sheet.floats(pool) == 2 * sizes, f"twice {sheet.column_name(half)}")
        return sizes
    if pool is None:
        raise _missing_column_error(sheet, "l (the size of each half; or n, size, m, pool_size)")
    pools = sheet.wholes(pool, 2, MAX_POOL_SIZE)
    sheet.require(pool, pools % 2 == 0, "even, since a run splits its pool in halves")
    sheet.notes.append(Fact(f"{sheet.name}: {sheet.column_name(pool)} counts both halves, so it was halved to give l."))
    return pools // 2


def _read_deviation_column(sheet: Sheet) -> Floats:
    column = sheet.find("deviation", COLUMNS)
    if column is None:
        raise _missing_column_error(sheet, "deviation (or dev, xi, mean)")
    values = sheet.floats(column)
    sheet.require(column, np.abs(values) <= 1, "a deviation from -1 to 1 (write a percentage with %)")
    return values


def _missing_column_error(sheet: Sheet, wanted: str) -> InputError:
    names = ", ".join(name for name in sheet.header or () if plain_name(name))
    return InputError(f"{sheet.name}, above line {sheet.rows[0].line}: no column is named {wanted}; found {names}")
