"""Answer `select`: choose a class by its limit, or a kernel by its margin."""

from collections.abc import Sequence
from typing import Any

from vcexplore.base.errors import InputError
from vcexplore.base.types import Missing, Progress, no_progress
from vcexplore.core.capacity.growth import GrowthBound
from vcexplore.features.capacity.select.classes import select_class
from vcexplore.features.capacity.select.command import CANDIDATES, SELECT
from vcexplore.features.capacity.select.kernels import select_kernel
from vcexplore.features.capacity.select.question import ClassQuestion, KernelQuestion
from vcexplore.features.capacity.select.result import SelectResult
from vcexplore.intake.text import Rows
from vcexplore.params.numbers import Number
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.parameters.common import DELTA, GROWTH_BOUND, PLUGIN, SEED
from vcexplore.shared.parameters.data import DATA, MISSING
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
    return compute_select(Arguments(locals()), progress)


def compute_select(given: Arguments, progress: Progress) -> SelectResult:
    """Read the question about classes or about kernels, whichever the arguments give, and answer it."""
    given.notes += load_plugins(given.read_optional(PLUGIN))
    if given.has(CANDIDATES):
        return select_class(ClassQuestion.read(given), progress)
    if given.has(DATA):
        return select_kernel(KernelQuestion.read(given), progress)
    raise InputError("`candidates` or `data` is needed: a table of classes, or examples to train kernels on")
