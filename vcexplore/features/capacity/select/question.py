"""The two questions that `select` answers: among classes, and among kernels."""

import os
from dataclasses import dataclass

from vcexplore.base.errors import InputError
from vcexplore.core.bounds import BOUNDS, Bound
from vcexplore.core.capacity.growth import GrowthBound
from vcexplore.core.data.dataset import Dataset
from vcexplore.features.capacity.select.command import (
    BOUND,
    CANDIDATES,
    COEF0,
    DEGREES,
    FOLDS,
    FOR_KERNELS,
    GAMMAS,
    SMALL_DATA,
    STANDARDISE,
    TEST_DATA,
    TEST_SHEET,
    USUAL_COEF0,
    USUAL_DEGREES,
    USUAL_FOLDS,
    folds_up_to,
)
from vcexplore.intake.files import lines_in_large_text
from vcexplore.intake.text import Text, text_of
from vcexplore.learning.margins.kernels import Kernel, PolynomialKernel, RadialKernel, most_rows
from vcexplore.params.exact import Exact
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.inputs.data import load_other_rows, read_data, read_data_options
from vcexplore.shared.inputs.split import Split, read_bound_split
from vcexplore.shared.parameters.common import (
    BOUND_SPLIT,
    DELTA,
    ENCODING,
    ESTIMATED,
    GROWTH_BOUND,
    JOBS,
    SEED,
    check_jobs,
)
from vcexplore.shared.parameters.data import DATA


@dataclass(frozen=True, kw_only=True)
class ClassQuestion:
    """The checked arguments of `select` with `candidates`."""

    candidates: Text
    split: Split
    delta: Exact
    #: None for the tightest.
    bound: Bound | None
    growth_bound: GrowthBound
    estimated: bool
    notes: tuple[str, ...]

    @classmethod
    def read(cls, given: Arguments) -> "ClassQuestion":
        given.refuse_unread(FOR_KERNELS, CANDIDATES, "classes whose errors are given")
        return cls(
            delta=given.read(DELTA),
            bound=_read_bound(given),
            growth_bound=given.read(GROWTH_BOUND),
            estimated=given.read(ESTIMATED),
            split=read_bound_split(given),
            candidates=text_of(CANDIDATES.name, given.read(CANDIDATES), given.read_optional(ENCODING)),
            notes=tuple(given.notes),
        )


@dataclass(frozen=True, kw_only=True)
class KernelQuestion:
    """The checked arguments of `select` with `data`."""

    data: Dataset
    test_data: Dataset | None
    kernels: tuple[Kernel, ...]
    coef0: float
    standardise: bool
    delta: Exact
    #: None for the tightest.
    bound: Bound | None
    growth_bound: GrowthBound
    #: 0 for no cross-validation.
    folds: int
    seed: int
    jobs: int | None
    notes: tuple[str, ...]

    @classmethod
    def read(cls, given: Arguments) -> "KernelQuestion":
        given.refuse_unread(BOUND_SPLIT, DATA, "examples, which have their own size")
        coef0 = float(given.read(COEF0) if given.has(COEF0) else USUAL_COEF0)
        # What is quick to check comes before the data, which can take long to read.
        kernels, delta, bound = _read_kernels(given, coef0), given.read(DELTA), _read_bound(given)
        growth_bound, seed, jobs = given.read(GROWTH_BOUND), given.read(SEED), check_jobs(given.unchecked(JOBS))
        _refuse_long_file(given)
        data = read_data(given)
        return cls(
            data=data,
            folds=_read_folds(given, len(data.features)),
            test_data=_read_test_data(given, data),
            kernels=kernels,
            coef0=coef0,
            standardise=given.read(STANDARDISE),
            delta=delta,
            bound=bound,
            growth_bound=growth_bound,
            seed=seed,
            jobs=jobs,
            notes=tuple(given.notes),
        )


def _read_bound(given: Arguments) -> Bound | None:
    """Return the bound that was named, or None for the tightest."""
    return BOUNDS.get(given.read(BOUND)) if given.has(BOUND) else None


def _read_kernels(given: Arguments, coef0: float) -> tuple[Kernel, ...]:
    """Return the polynomial kernels by rising degree, and then the RBF kernels by rising γ."""
    gammas = given.read_optional(GAMMAS) or ()
    degrees = given.read_optional(DEGREES) or (() if gammas else USUAL_DEGREES)
    polynomials = (PolynomialKernel(degree, coef0) for degree in sorted(set(degrees)))
    return (*polynomials, *(RadialKernel(gamma) for gamma in sorted(set(gammas))))


def _read_folds(given: Arguments, rows: int) -> int:
    """Return the number of folds of cross-validation. Unless asked, large data get none."""
    if given.has(FOLDS):
        return int(given.read(FOLDS.within(folds_up_to(rows))))
    return min(USUAL_FOLDS, rows) if rows <= SMALL_DATA else 0


def _read_test_data(given: Arguments, training: Dataset) -> Dataset | None:
    """Return the test rows, with the columns of the training set, and add the reader's notes."""
    if not given.has(TEST_DATA):
        if given.has(TEST_SHEET):
            raise InputError("`test_sheet` chooses within `test_data`, which is not given")
        return None
    options, sheet = read_data_options(given), given.read_optional(TEST_SHEET)
    rows = load_other_rows(
        TEST_DATA.name, given.read(TEST_DATA), training, options.label, sheet, encoding=options.encoding
    )
    given.notes += rows.notes
    return rows


def _refuse_long_file(given: Arguments) -> None:
    """Refuse, before reading it, a file with far more lines than the memory could hold the kernel matrix for."""
    data = given.read(DATA)
    if read_data_options(given).missing == "drop" or not isinstance(data, str | os.PathLike):
        return
    lines = lines_in_large_text(data)
    if lines and lines > 10 * (most := most_rows()):
        raise InputError(
            f"`data` {data} has {lines:,} lines, but the memory holds the kernel matrix of at most {most:,} rows"
        )
