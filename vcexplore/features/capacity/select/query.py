"""The question `select`."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from vcexplore.base.errors import InputError
from vcexplore.base.types import Missing, Progress, no_progress
from vcexplore.core.capacity.growth import GrowthBound
from vcexplore.features.capacity.select.classes import select_class
from vcexplore.features.capacity.select.command import (
    COEF0,
    DEGREES,
    FOLDS,
    GAMMAS,
    SELECT,
    SMALL_DATA,
    STANDARDISE,
    USUAL_COEF0,
    USUAL_DEGREES,
    USUAL_FOLDS,
    folds_up_to,
)
from vcexplore.features.capacity.select.kernels import KernelChoice, select_kernel
from vcexplore.features.capacity.select.selection import SelectResult, bound_of
from vcexplore.intake.files import lines_in_large_text
from vcexplore.intake.text import Rows, text_of
from vcexplore.learning.margins.kernels import Kernel, PolynomialKernel, RadialKernel, most_rows
from vcexplore.params.numbers import Number
from vcexplore.shared.inputs.data import given_in, other_rows_of, reading_of, training_set_of
from vcexplore.shared.inputs.problem import bound_split_of
from vcexplore.shared.parameters.common import DELTA, ESTIMATED, GROWTH_BOUND, SEED, jobs_of
from vcexplore.shared.parameters.data import MISSING
from vcexplore.shared.plugins import Plugins, load_plugins


@SELECT.documents
def select(
    *,
    candidates: Rows | None = None,
    train_size: Number | None = None,
    test_size: Number | None = None,
    pool_size: Number | None = None,
    data: Any = None,
    label: Any = None,
    drop: Any = None,
    keep: Any = None,
    missing: Missing = MISSING.default,
    sheet: str | int | None = None,
    degrees: str | Sequence[Number] | None = None,
    gammas: str | Sequence[Number] | None = None,
    coef0: Number | None = None,
    standardise: bool = False,
    test_data: Any = None,
    test_sheet: str | int | None = None,
    folds: Number | None = None,
    bound: str | None = None,
    delta: Number = DELTA.default,
    confidence: Number | None = None,
    growth_bound: GrowthBound = GROWTH_BOUND.default,
    plugin: Plugins | None = None,
    jobs: Number | None = None,
    seed: Number = SEED.default,
    progress: Progress = no_progress,
    estimated: bool = False,
    encoding: str | None = None,
) -> SelectResult:
    """Choose a model: among classes by their limits, or among kernels by their margins.

    `candidates` has the columns name,vc_dim,train_errors. Each of its c classes gets the level δ/c, and the
    lowest limit wins. That is a heuristic if some h is not whole, or with `estimated`.

    With `data`, the kernels (x·y/d + coef0)^degree and exp(−γ|x−y|²) are trained with squared slack, and the least
    score R²|w|² wins. R and w come from the data, so that is no guarantee.

    Returns
    -------
    SelectResult
        `chosen` names the winner, and `candidates` has a row for each class or kernel.

    References
    ----------
    Vapnik (1998), Statistical Learning Theory, on structural risk minimisation and on margins.

    Examples
    --------
    >>> rows = [("line", 3, 200), ("cubic", 10, 50), ("degree 20", 231, 30)]
    >>> select(candidates=rows, train_size=1000).chosen
    'cubic'
    """
    skipped = load_plugins(plugin)
    risk, chosen_bound = DELTA.check(delta), bound_of(bound)
    growth, measured = GROWTH_BOUND.check(growth_bound), ESTIMATED.check(estimated)
    reading = reading_of(label, drop, keep, missing, sheet, encoding)
    if candidates is not None:
        for_kernels = {
            "data": data,
            **dict.fromkeys(given_in(reading._replace(encoding=None)), True),
            "degrees": degrees,
            "gammas": gammas,
            "coef0": coef0,
            "standardise": STANDARDISE.check(standardise) or None,
        }
        _none_of(for_kernels | {"test_data": test_data, "test_sheet": test_sheet, "folds": folds}, "`candidates`")
        split = bound_split_of(train_size, test_size, pool_size)
        text = text_of("candidates", candidates, encoding)
        result = select_class(text, split, risk, chosen_bound, growth, measured, progress)
        return replace(result, notes=(*skipped, *result.notes))
    if data is None:
        raise InputError("`candidates` or `data` is needed: a table of classes, or examples to train kernels on")
    _none_of(
        {"train_size": train_size, "test_size": test_size, "pool_size": pool_size},
        "`data`, which has its own size",
    )

    offset = float(USUAL_COEF0 if coef0 is None else COEF0.check(coef0))
    kernels = _kernels(USUAL_DEGREES if degrees is None and gammas is None else degrees, gammas, offset)
    cores, checked_seed = jobs_of(jobs), SEED.check(seed)
    if reading.missing != "drop":
        _refuse_a_long_file(data)
    examples = training_set_of(data, reading)
    rows = len(examples.features)
    if folds is None:
        fold_count = min(USUAL_FOLDS, rows) if rows <= SMALL_DATA else 0
    else:
        fold_count = int(FOLDS.within(folds_up_to(rows)).check(folds))
    if test_data is None and test_sheet is not None:
        raise InputError("`test_sheet` chooses within `test_data`, which is not given")
    test = None
    if test_data is not None:
        test = other_rows_of("test_data", test_data, examples, label, test_sheet, encoding=encoding)
    choice = KernelChoice(
        examples,
        test,
        kernels,
        offset,
        STANDARDISE.check(standardise),
        risk,
        chosen_bound,
        growth,
        fold_count,
        checked_seed,
        cores,
    )
    result = select_kernel(choice, progress)
    return replace(result, notes=(*skipped, *result.notes))


def _refuse_a_long_file(data: Any) -> None:
    """Before it is read. Not every line is a row, so only one that is far too long is refused here."""
    lines = lines_in_large_text(data) if isinstance(data, str | os.PathLike) else 0
    if lines and lines > 10 * (most := most_rows()):
        raise InputError(
            f"`data` {data} has {lines:,} lines, but the memory holds the kernel matrix of at most {most:,} rows"
        )


def _none_of(given: dict[str, Any], other: str) -> None:
    for name, value in given.items():
        if value is not None:
            raise InputError(f"`{name}` cannot be used with {other}")


def _kernels(degrees: Any, gammas: Any, coef0: float) -> list[Kernel]:
    polynomials = [PolynomialKernel(degree, coef0) for degree in sorted(set(DEGREES.optional(degrees) or ()))]
    return [*polynomials, *(RadialKernel(gamma) for gamma in sorted(set(GAMMAS.optional(gammas) or ())))]
