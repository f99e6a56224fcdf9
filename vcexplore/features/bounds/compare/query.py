"""The question `compare`."""

from collections.abc import Sequence
from typing import Any, overload

from vcexplore.base.types import Progress, no_progress
from vcexplore.core.bounds import LimitSide, short_names
from vcexplore.core.capacity.growth import GrowthBound
from vcexplore.core.numerics.interruption import checkpoint
from vcexplore.features.bounds.compare.command import COMPARE, LIMIT_SIDE, ON_TEST
from vcexplore.features.bounds.compare.question import CompareQuestion, Posed
from vcexplore.features.bounds.compare.ranking import CompareResult, rank_bounds
from vcexplore.features.bounds.compare.sweep.axes import sweep_of
from vcexplore.features.bounds.compare.sweep.result import SweepResult
from vcexplore.intake.text import PathLike
from vcexplore.params.numbers import Number
from vcexplore.shared.inputs.bounds import bounds_of, check_points_kept
from vcexplore.shared.inputs.table import chosen_table
from vcexplore.shared.parameters.common import DELTA, GROWTH_BOUND
from vcexplore.shared.plugins import Plugins, load_plugins

Sweep = str | tuple[str, Sequence[Number] | str]


@overload
def compare(
    *,
    train_size: Number | None = ...,
    test_size: Number | None = ...,
    pool_size: Number | None = ...,
    train_errors: Number | None = ...,
    delta: Number = ...,
    confidence: Number | None = ...,
    side: LimitSide = ...,
    vc_dim: Number | None = ...,
    family: str | None = ...,
    inputs: Number | None = ...,
    degree: Number | None = ...,
    leaves: Number | None = ...,
    tried: Number | None = ...,
    card: Number | None = ...,
    growth_bound: GrowthBound = ...,
    ghost_size: Number | None = ...,
    bounds: str | Sequence[str] | None = ...,
    estimated: bool = ...,
    on_test: bool = ...,
    sweep: None = ...,
    plugin: Plugins | None = ...,
    tables: PathLike | None = ...,
    progress: Progress = ...,
    **own_inputs: Number | bool | None,
) -> CompareResult: ...


@overload
def compare(*, sweep: Sweep, **others: Any) -> SweepResult: ...


@COMPARE.documents
def compare(
    *,
    train_size: Number | None = None,
    test_size: Number | None = None,
    pool_size: Number | None = None,
    train_errors: Number | None = None,
    delta: Number = DELTA.default,
    confidence: Number | None = None,
    side: LimitSide = LIMIT_SIDE.default,
    vc_dim: Number | None = None,
    family: str | None = None,
    inputs: Number | None = None,
    degree: Number | None = None,
    leaves: Number | None = None,
    tried: Number | None = None,
    card: Number | None = None,
    growth_bound: GrowthBound = GROWTH_BOUND.default,
    ghost_size: Number | None = None,
    bounds: str | Sequence[str] | None = None,
    estimated: bool = False,
    on_test: bool = False,
    sweep: Sweep | None = None,
    plugin: Plugins | None = None,
    tables: PathLike | None = None,
    progress: Progress = no_progress,
    **own_inputs: Number | bool | None,
) -> CompareResult | SweepResult:
    """Transductive against classical: every bound's limit at confidence 1−δ, ranked within its target.

    A transductive bound limits the error on the n test points, and assumes that the split was random. A classical
    one limits the true risk, and assumes i.i.d. data. With `on_test`, both get a `test_error_limit`.

    A class is given by `vc_dim`, `family`, `tried` or `card`, a compression scheme by `compression_size`, and a
    PAC-Bayes posterior by `kl`. With none of them, the limits hold for one classifier fixed before the data.

    `sweep` varies l, n, h, r, δ, a family's size or a bound's own input, as in "l=100:1e6:25" or ("kl", [1, 2, 5]).
    Along l, the training error rate and the ratio n/l stay as given.

    Returns
    -------
    CompareResult or SweepResult
        `bounds` has a row for each bound, with its `limit` and what it `holds_for`. A sweep has such a result
        for each of its `points`.

    References
    ----------
    Each row names its `origin`, and docs/bounds/formulas.md has the formulas.

    Examples
    --------
    >>> result = compare(train_size=1000, train_errors=50, vc_dim=10)
    >>> result.tightest("true_risk").id, round(result["hti-sharp"].limit, 4)
    ('hti-sharp', 0.164)
    >>> both = compare(train_size=1000, train_errors=50, vc_dim=10, on_test=True)
    >>> both["hypergeometric"].test_error_limit, both["hti-sharp"].test_error_limit
    (0.211, 0.194)
    >>> round(compare(train_size=1000, train_errors=100, kl=5)["pac-bayes-kl"].limit, 4)
    0.152
    """
    common_notes = load_plugins(plugin)
    if ON_TEST.name in short_names() and on_test is not False:
        # Plug-ins could use this name before the flag existed, so it stays theirs.
        own_inputs, on_test = own_inputs | {ON_TEST.name: on_test}, False
    on_test = ON_TEST.check(on_test)
    chosen, table = bounds_of(bounds), chosen_table(tables)
    capacity = {"vc_dim": vc_dim, "tried": tried, "card": card, "growth_bound": growth_bound, "estimated": estimated}
    capacity |= {"family": family, "inputs": inputs, "degree": degree, "leaves": leaves}
    sizes = train_size, test_size, pool_size
    question = CompareQuestion(sizes, train_errors, delta, side, capacity, own_inputs | {"ghost_size": ghost_size})
    if sweep is None:
        posed = question.posed(chosen, common_notes)
        check_points_kept(posed.setting)
        return rank_bounds(*posed, chosen, table, on_test)

    axis, values = sweep_of(sweep)
    questions = []
    for value in values:
        checkpoint()
        questions.append(question.at(axis, value).posed(chosen, common_notes))
    # A sweep may run into sizes that cannot hold the points kept; it is refused only if it has no others.
    check_points_kept(max((posed.setting for posed in questions), key=lambda at: at.not_kept - at.train_errors))
    points = []
    for done, posed in enumerate(questions):
        progress(done, len(questions))
        points.append(rank_bounds(*posed, chosen, table, on_test))
    return SweepResult(sweep=axis, points=tuple(points), notes=_sweep_notes(points, questions))


def _sweep_notes(points: list[CompareResult], questions: list[Posed]) -> tuple[str, ...]:
    """The first point's notes, and those of the first point at which a user's bound failed."""
    failing = (point for point, (_, _, notes) in zip(points, questions, strict=True) if len(point.notes) > len(notes))
    return tuple(dict.fromkeys(points[0].notes + next(failing, points[0]).notes))
