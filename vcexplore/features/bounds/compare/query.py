"""Answer `compare`: the limits of all the bounds, side by side."""

from collections.abc import Sequence
from typing import Any, overload

from vcexplore.base.paths import PathLike
from vcexplore.base.types import Progress, no_progress
from vcexplore.core.bounds import Bound, LimitSide, Outcome, Setting
from vcexplore.core.bounds.on_test import Evaluate
from vcexplore.core.capacity.growth import GrowthBound
from vcexplore.features.bounds.compare.command import COMPARE, LIMIT_SIDE
from vcexplore.features.bounds.compare.formula.result import FormulaResult
from vcexplore.features.bounds.compare.question import CompareQuestion
from vcexplore.features.bounds.compare.ranking import CompareResult, rank_bounds
from vcexplore.features.bounds.compare.sweep.result import SweepResult
from vcexplore.params.numbers import Number
from vcexplore.report.wording.formula import work_out
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.parameters.common import DELTA, GROWTH_BOUND, TEST_SIZE
from vcexplore.shared.plugins import Plugins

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
    published: bool = ...,
    all: bool = ...,
    estimated: bool = ...,
    on_test: bool = ...,
    sweep: None = ...,
    formula: None = ...,
    plugin: Plugins | None = ...,
    tables: PathLike | None = ...,
    progress: Progress = ...,
    **own_inputs: Number | bool | None,
) -> CompareResult: ...


@overload
def compare(*, sweep: Sweep, **others: Any) -> SweepResult: ...


@overload
def compare(*, formula: str, **others: Any) -> FormulaResult: ...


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
    published: bool = False,
    all: bool = False,
    estimated: bool = False,
    on_test: bool = False,
    sweep: Sweep | None = None,
    formula: str | None = None,
    plugin: Plugins | None = None,
    tables: PathLike | None = None,
    progress: Progress = no_progress,
    **own_inputs: Number | bool | None,
) -> CompareResult | SweepResult | FormulaResult:
    """Transductive against classical: every bound's limit at confidence 1−δ, ranked within its target.

    A transductive bound limits the error on the n test points, and assumes that the split was random. A classical
    one limits the true risk, and assumes i.i.d. data. With `on_test`, both get a `test_error_limit`.
    `recommended` names the bound to use. Unlike the tightest row, it does not depend on the training errors.

    A class is given by `vc_dim`, `family`, `tried` or `card`, a compression scheme by `compression_size`, and a
    PAC-Bayes posterior by `kl`. With none of them, the limits hold for one classifier fixed before the data.

    `sweep` varies l, n, h, r, δ, a family's size or a bound's own input, as in "l=100:1e6:25" or ("kl", [1, 2, 5]).
    Along l, the training error rate and the ratio n/l stay as given.

    Returns
    -------
    CompareResult, SweepResult or FormulaResult
        `bounds` has a row for each bound, with its `limit` and what it `holds_for`. A sweep has such a result
        for each of its `points`. With `formula`, `working` has the steps from your numbers to that bound's limit.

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
    >>> compare(train_size=1000, train_errors=50, vc_dim=10, formula="vc-phi").working.steps[-1].lines
    ('r + φ(h, n, δ)', '0.05 + 0.69532', '0.74532')
    """
    return compute_compare(CompareQuestion.read(Arguments(locals())), progress)


def compute_compare(question: CompareQuestion, progress: Progress) -> CompareResult | SweepResult | FormulaResult:
    """Rank the bounds at the question's one point, or at each point of its sweep."""
    if question.shows_formula:
        comparison = rank_bounds(question, question.points[0])
        working = work_out(question.bounds[0], question.points[0].setting, on_test=question.on_test)
        return FormulaResult(working=working, comparison=comparison, notes=comparison.notes)
    if question.sweep is None:
        return rank_bounds(question, question.points[0])
    results = []
    evaluate = _remember_risks() if question.sweep == TEST_SIZE.name else Bound.evaluate
    for done, point in enumerate(question.points):
        progress(done, len(question.points))
        results.append(rank_bounds(question, point, evaluate))
    # Notes mostly repeat, so keep the first point's, and those of the first point at which a user's bound failed.
    pairs = zip(results, question.points, strict=True)
    failing = next((result for result, point in pairs if len(result.notes) > len(point.notes)), results[0])
    notes = tuple(dict.fromkeys(results[0].notes + failing.notes))
    return SweepResult(sweep=question.sweep, points=tuple(results), notes=notes)


def _remember_risks() -> Evaluate:
    """Return a `Bound.evaluate` for a sweep along n, in which an upper limit on the true risk stays the same."""
    known: dict[tuple[Bound, float], Outcome] = {}

    def evaluate(bound: Bound, setting: Setting) -> Outcome:
        if not (bound.built_in and bound.target == "true_risk" and setting.side == "upper"):
            return bound.evaluate(setting)
        if (key := (bound, setting.delta.log)) not in known:
            known[key] = bound.evaluate(setting)
        return known[key]

    return evaluate
