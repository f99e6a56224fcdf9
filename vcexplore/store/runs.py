"""The files that `measure --out` appends to: plain CSV, with the experiment named in every row."""

import csv
import io
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from types import TracebackType
from typing import ClassVar, Self

from vcexplore.base.errors import InputError
from vcexplore.core.effective.counted import BATCH_COLUMNS, Batch, Tally, Trials, parse_batch
from vcexplore.core.effective.measurements import RUNS_FORMAT, RUNS_ONLY_FORMAT, SWEEP_FORMAT, SWEEP_ONLY_FORMAT
from vcexplore.store.files import try_lock, write_error

#: The deviation of each (size, run number).
Runs = dict[tuple[int, int], float]
#: A fold's training errors and rows, and its test errors and rows.
Counts = tuple[int, ...]
#: Takes the earlier runs by their learner's fingerprint, and returns why they cannot be resumed, or None.
Objection = Callable[[dict[str, Runs]], str | None]

_RUN, _ORIGIN = ("l", "deviation", "run"), ("experiment", "format")
_COUNTS = ("train_errors", "train_rows", "test_errors", "test_rows")


@dataclass
class Record:
    """What a file holds of one experiment."""

    title: str
    fingerprint: str = ""
    objection: Objection | None = None
    runs: Runs = field(default_factory=dict)
    #: The results of cross-validation, by the fold's number.
    folds: dict[int, Counts] = field(default_factory=dict)
    #: The trials from which h is counted.
    trials: Trials = field(default_factory=dict)
    by_fingerprint: dict[str, Runs] = field(default_factory=dict)

    @property
    def signature(self) -> str:
        """The text of the column `experiment`: the title, and the learner's fingerprint if it has one."""
        return f"{self.title}_{self.fingerprint}" if self.fingerprint else self.title


class _Log(ABC):
    """A CSV file that is locked and read on entry, and then appended to.

    Each row is written whole and at once, so a crash costs at most the runs still in training.
    """

    #: The columns of each format's version. A new file gets the latest, and an older file stays in its own.
    HEADERS: ClassVar[dict[int, tuple[str, ...]]]
    #: What such a file holds, in words.
    HOLDS: ClassVar[str]
    #: Matches a row that was cut short anywhere. A power cut can leave null bytes in its place.
    ROW_START: ClassVar[str]

    def __init__(self, path: Path, records: Iterable[Record]) -> None:
        self._path = path
        self._records = list(records)
        self._format = max(self.HEADERS)

    @property
    def holds_trials(self) -> bool:
        """Whether the file's format has room for the trials of the counted h."""
        return "stage" in self._header

    @property
    def _header(self) -> tuple[str, ...]:
        return self.HEADERS[self._format]

    def __enter__(self) -> Self:
        try:
            if self._path.exists() and not self._path.is_file():
                raise InputError(f"`out` {self._path} is not a regular file")
            self._file = self._path.open("ab+", buffering=0)
        except OSError as error:
            raise InputError(f"`out` {self._path} cannot be written: {error.strerror}") from None
        try:
            self._lock()
            self._resume()
        except BaseException:
            self._file.close()
            raise
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._file.close()

    @abstractmethod
    def _record_for(self, cells: Mapping[str, str]) -> Record | None:
        """Return the record that a row belongs to, or None if the row is valid but not needed now."""

    def _append(self, record: Record, **cells: object) -> None:
        cells |= {"experiment": record.signature, "format": self._format}
        self._write(_format_row(cells.get(name, "") for name in self._header))

    def _append_batch(
        self, record: Record, batch: Batch, tally: Tally, proved_vc_dim: int | None, **cells: object
    ) -> None:
        if self.holds_trials:
            self._append(record, **cells, **dict(zip(BATCH_COLUMNS, (*batch, *tally, proved_vc_dim), strict=True)))

    def _write(self, content: bytes) -> None:
        """Write all the bytes. A full disk accepts part of a write in silence, and fails only on the rest."""
        try:
            while content:
                content = content[self._file.write(content) :]
        except OSError as error:
            raise write_error(self._path, error) from None

    def _lock(self) -> None:
        if not try_lock(self._file):
            raise InputError(f"`out` {self._path} is in use by another measurement")

    def _resume(self) -> None:
        """Load the file's rows into the records, and drop a last row that a crash cut short."""
        self._file.seek(0)
        start = self._file.read(400)
        if not start:
            self._write(_format_row(self._header))
            return
        self._format = self._find_format(start.removeprefix(b"\xef\xbb\xbf"))
        content = start + self._file.readall()
        lines = content.decode(errors="replace").splitlines()
        last_is_whole = content.endswith(b"\n") or len(lines) == 1 or not self._is_cut_short(lines[-1])
        for number, row in enumerate(csv.reader(lines[1:] if last_is_whole else lines[1:-1]), start=2):
            try:
                if any(row):
                    self._load_row(dict(zip(self._header, row, strict=True)))
            except InputError:
                raise
            except ValueError:
                raise self._file_error(f"has a damaged row at line {number}") from None
        for record in self._records:
            if record.by_fingerprint and record.objection and (problem := record.objection(record.by_fingerprint)):
                raise self._file_error(problem, ", or give `same_learner` if you know that the learner is the same")
            if record.by_fingerprint.keys() == {""}:
                # A file that was begun without fingerprints goes on so, and stays one experiment to every reader.
                record.fingerprint = ""
        if not last_is_whole:
            self._file.truncate(content.rfind(b"\n") + 1)
        elif not content.endswith(b"\n"):
            self._write(b"\n")

    def _is_cut_short(self, line: str) -> bool:
        """Return whether a last line is the start of a row, as a crash leaves it. A user's own words are not."""
        return bool(re.match(self.ROW_START, line)) and not re.search(r"#\w+,\d+$", line)

    def _find_format(self, start: bytes) -> int:
        """Return the version of the format whose header the file starts with."""
        for kind in (RunLog, SweepLog):
            for version, header in kind.HEADERS.items():
                if start.startswith(_format_row(header).rstrip()):
                    if not isinstance(self, kind):
                        raise self._file_error(f"holds {kind.HOLDS}, not {self.HOLDS}")
                    return version
        raise self._file_error("was not written by measure")

    def _load_row(self, cells: Mapping[str, str]) -> None:
        """Add one row to its record. Raise `ValueError` if the row is damaged."""
        if cells["format"] != str(self._format):
            raise self._file_error(f"has format {int(cells['format'])}, which a newer vcexplore wrote")
        if (record := self._record_for(cells)) is None:
            return
        same = re.fullmatch(rf"{re.escape(record.title)}(?:_(\w+))?", cells["experiment"])
        if same is None:
            raise self._other_experiment_error(cells["experiment"], record.title)
        runs = record.by_fingerprint.setdefault(same[1] or "", {})
        if cells.get("stage"):
            batch, tally = parse_batch(cells)
            record.trials[batch] = tally
            return
        if cells.get("fold"):
            record.folds[int(cells["fold"])] = _parse_counts(cells)
            return
        task, deviation = (int(cells["l"]), int(cells["run"])), float(cells["deviation"])
        if task[0] < 1 or not -1 <= deviation <= 1:
            raise ValueError
        record.runs[task] = runs[task] = deviation

    def _other_experiment_error(self, found: str, wanted: str) -> InputError:
        return self._file_error(f"holds another experiment ({found}), not this one ({wanted})")

    def _file_error(self, problem: str, other_way: str = "") -> InputError:
        """Return the error that refuses this file, and says that it was not changed."""
        return InputError(f"`out` {self._path} {problem}; it was left as it is, so choose another file{other_way}")


class RunLog(_Log):
    """The file of one learner's runs and trials."""

    HEADERS: ClassVar = {
        RUNS_ONLY_FORMAT: (*_RUN, *_ORIGIN),
        RUNS_FORMAT: (*_RUN, *BATCH_COLUMNS, *_ORIGIN),
    }
    HOLDS = "the runs of one learner"
    ROW_START = r"\d+(,|$|\0)|,|\0"

    def __init__(self, path: Path, experiment: str, fingerprint: str = "", objection: Objection | None = None) -> None:
        self._record = Record(experiment, fingerprint, objection)
        super().__init__(path, [self._record])
        #: The runs that the file already held.
        self.earlier = self._record.runs
        self.earlier_trials = self._record.trials

    def append(self, size: int, run: int, deviation: float) -> None:
        self._append(self._record, l=size, deviation=repr(deviation), run=run)

    def append_batch(self, batch: Batch, tally: Tally, proved_vc_dim: int | None) -> None:
        self._append_batch(self._record, batch, tally, proved_vc_dim)

    def _record_for(self, cells: Mapping[str, str]) -> Record:
        return self._record


class SweepLog(_Log):
    """The file of a sweep: each row is a run, a fold or some trials at one setting, such as alpha=10.

    A later sweep may add values of the setting, or leave some out.
    """

    HEADERS: ClassVar = {
        SWEEP_ONLY_FORMAT: ("setting", *_RUN, "fold", *_COUNTS, *_ORIGIN),
        SWEEP_FORMAT: ("setting", *_RUN, "fold", *_COUNTS, *BATCH_COLUMNS, *_ORIGIN),
    }
    HOLDS = "a sweep"
    ROW_START = r'"?[\w.]*(=|$|\0)'

    def __init__(self, path: Path, records: Mapping[str, Record]) -> None:
        super().__init__(path, records.values())
        self._by_setting = records

    def append(self, setting: str, size: int, run: int, deviation: float) -> None:
        self._append(self._by_setting[setting], setting=setting, l=size, deviation=repr(deviation), run=run)

    def append_batch(self, setting: str, batch: Batch, tally: Tally, proved_vc_dim: int | None) -> None:
        self._append_batch(self._by_setting[setting], batch, tally, proved_vc_dim, setting=setting)

    def append_fold(self, setting: str, fold: int, counts: Counts) -> None:
        self._append(self._by_setting[setting], setting=setting, fold=fold, **dict(zip(_COUNTS, counts, strict=True)))

    def _record_for(self, cells: Mapping[str, str]) -> Record | None:
        setting, record = next(iter(self._by_setting.items()))
        found, wanted = _describe_sweep(cells["setting"], cells["experiment"]), _describe_sweep(setting, record.title)
        if found != wanted:
            raise self._other_experiment_error(found, wanted)
        return self._by_setting.get(cells["setting"])


def _describe_sweep(setting: str, title: str) -> str:
    """Return what all rows of one sweep share: the setting's name and the learner."""
    return f"{setting.partition('=')[0]} of {title.rpartition(' #')[0]}"


def _parse_counts(cells: Mapping[str, str]) -> Counts:
    """Return a fold's counts from its row. Raise `ValueError` if they are impossible."""
    train_errors, train_rows, test_errors, test_rows = counts = tuple(int(cells[name]) for name in _COUNTS)
    if not (0 <= train_errors <= train_rows > 0 and 0 <= test_errors <= test_rows > 0):
        raise ValueError
    return counts


def _format_row(cells: Iterable[object]) -> bytes:
    """Return the cells as one line of CSV."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(cells)
    return text.getvalue().encode()
