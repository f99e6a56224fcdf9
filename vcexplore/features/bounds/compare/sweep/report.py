"""The report of `compare --sweep`."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from vcexplore.base.types import MAX_POOL_SIZE, MAX_VC_DIM
from vcexplore.core.bounds import KINDS, TARGETS, Approach, Target, bound_inputs
from vcexplore.features.bounds.compare.featured import featured_ids
from vcexplore.features.bounds.compare.ranking import BoundLimit, CompareResult
from vcexplore.features.bounds.compare.sweep.axes import axes, range_around
from vcexplore.features.bounds.compare.sweep.result import SweepResult
from vcexplore.params.exact import log_of
from vcexplore.report.finding import report_of
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Chart, Figure, Series
from vcexplore.report.model.summary import Line, Listing, Summary
from vcexplore.report.model.table import Row, ValueTable, exact, limit
from vcexplore.report.wording.bounds import (
    ASSUMED_ON_ONE_SCALE,
    ASSUMPTIONS,
    SIDE_WORDS,
    SideWords,
    bound_name,
    inputs_in_words,
    other_scopes,
    proviso,
    scopes_by_name,
    unanswered_table,
)
from vcexplore.shared.inputs.bounds import name_in_sentence
from vcexplore.shared.parameters.common import DELTA
from vcexplore.shared.parameters.families import FAMILY_SIZES
from vcexplore.shared.parameters.figures import ShownAs

_POINTS = 17


class _Shown(NamedTuple):
    """What a value of --show-as draws."""

    #: The field of a bound's row.
    field: str
    #: None for the margin, whose words depend on the side.
    label: str | None
    ceiling: float | None


_SHOWN: dict[ShownAs, _Shown] = {
    "limit": _Shown("limit", "limit", 1.0),
    "margin": _Shown("shown_margin", None, 1.0),
    "ratio": _Shown("times_wider", "margin ÷ tightest margin", None),
}


def around(axis: str, result: CompareResult) -> str:
    """Return a range for `sweep` that shows the neighbourhood of a result."""
    if axis == "train_size":
        size = result.train_size
        most = max(size, (MAX_POOL_SIZE - 1) * size // result.pool_size)
        return f"l={max(1, size // 10)}:{min(most, size * 1000)}:{_POINTS}"
    if axis == "test_size":
        sizes = result.train_size, result.test_size
        most = max(1, min(MAX_POOL_SIZE - result.train_size, max(sizes[0] * 1000, sizes[1])))
        return f"n={min(most, max(1, sizes[0] // 10), sizes[1])}:{most}:{_POINTS}"
    if axis == "vc_dim":
        dimension = math.ceil(result.vc_dim or 10)
        return f"h={max(1, dimension // 30)}:{min(MAX_VC_DIM, dimension * 30)}:{_POINTS}"
    if axis == "train_error_rate":
        return f"r=0:{0.5 if result.train_error_rate <= 0.5 else 1}:21"
    if axis == "delta":
        return f"delta=1e-8:0.5:{_POINTS}"
    # Where an input is not given, the bounds may have chosen a value for themselves.
    chosen = next((row.constants[axis] for row in result.bounds if axis in row.constants), None)
    parameter, given = axes()[axis].parameter, result.value_of(axis)
    centre = given if given is not None else chosen or parameter.example or parameter.default
    return f"{axis}={range_around(parameter, centre)}:{_POINTS}"


def shares_a_scale(result: CompareResult, target: Target) -> bool:
    """Return whether transductive and classical bounds are ranked together on that target."""
    return result.on_test and target == "test_error"


def subject(result: CompareResult, target: Target) -> str:
    """Return what a table or a figure is about."""
    kind = "Transductive and classical" if shares_a_scale(result, target) else TARGETS[target].approach.capitalize()
    return f"{kind} {SIDE_WORDS[result.side].limits.lower()} on {TARGETS[target].meaning}"


def title_of(result: CompareResult, target: Target) -> str:
    """Return the title of a target's table or figure, with any proviso on the count."""
    most_assuming = TARGETS["true_risk" if shares_a_scale(result, target) else target]
    return subject(result, target) + proviso(result, most_assuming)


def _name_axis(result: SweepResult) -> str:
    known = axes()
    return known[result.sweep].words if result.sweep in known else result.sweep


def _side_words(result: SweepResult) -> SideWords:
    """Return the words for an upper or a lower limit, whichever the sweep has."""
    return SIDE_WORDS[result.points[0].side]


def summary(result: SweepResult) -> Summary:
    def cells(best: BoundLimit | None) -> tuple[str, str]:
        return ("–", "") if best is None else (numerals.percent(best.limit or 0, _side_words(result).rounding), best.id)

    result = result.as_ranked
    answering = _group_answered_rows(result)
    kinds = [(target, approach) for target in answering for approach in ASSUMPTIONS]
    kinds = [kind for kind in kinds if any(bound.approach == kind[1] for bound in answering[kind[0]])]
    bests = [[_find_tightest(point, *kind) for kind in kinds] for point in result.points]
    lines = tuple(
        Line((numerals.given(value), *(cell for best in row for cell in cells(best))))
        for value, row in zip(result.values, bests, strict=True)
    )
    columns = (_name_axis(result), *(text for target, approach in kinds for text in (TARGETS[target].name, approach)))
    listing = Listing(columns, lines, "", (0, *range(1, len(columns), 2)))
    headline = f"The tightest {_side_words(result).limits.lower()} along the {_name_axis(result)}"
    sentence = (
        f"{headline}, for {_describe_setting(result)}. Each limit holds on its own with confidence 1 − δ, "
        f"if you chose its bound before seeing the errors. {_describe_assumptions(result, kinds)} "
        "CSV and JSON have every bound."
    )
    named = [best for row in bests for best in row]
    dashes = ["At a dash, every bound is vacuous or does not apply."] if None in named else []
    return Summary(
        headline, (listing,), sentence, (*dashes, *_describe_scopes(result, [best for best in named if best]))
    )


def _find_tightest(point: CompareResult, target: Target, approach: Approach) -> BoundLimit | None:
    """Return the tightest row of that target and approach that is not vacuous, or None."""
    own = (bound for bound in point.bounds if (bound.target, bound.approach) == (target, approach))
    return next((bound for bound in own if bound.limit is not None and not bound.vacuous), None)


def _describe_assumptions(result: SweepResult, kinds: Sequence[tuple[Target, Approach]]) -> str:
    if result.points[0].on_test:
        return ASSUMED_ON_ONE_SCALE
    approaches = dict.fromkeys(approach for _, approach in kinds)
    return " ".join(f"A {approach} limit assumes {ASSUMPTIONS[approach].plain}." for approach in approaches)


def _describe_scopes(result: SweepResult, named: Sequence[BoundLimit]) -> tuple[str, ...]:
    """Return what each bound of the table holds for, and its warnings. A varying scope is given for the first row."""
    first = {bound.id: bound for bound in reversed(named)}
    everywhere = (bound for point in result.points for bound in point.bounds if bound.id in first)
    varying = {bound.id for bound in everywhere if bound.holds_for != first[bound.id].holds_for}
    steady = [bound for name, bound in first.items() if name not in varying]
    first_row = numerals.given(result.values[0])
    scopes = other_scopes((bound for bound in result.points[0].bounds if bound.id in varying), ())
    examples = (
        [f"Each limit holds for the setting of its row. In the row {first_row}, {' '.join(scopes)}"] if scopes else []
    )
    cautions = [f"{bound.id}: {bound.caveat}." for bound in first.values() if bound.caveat]
    if result.sweep == "vc_dim" and any(point.heuristic for point in result.points):
        cautions.append("Where h is an estimate, a limit is a heuristic, not a guarantee.")
    if result.sweep in bound_inputs().keys() - {kind.key.name for kind in KINDS.values() if kind.key}:
        cautions.append(
            f"Each row holds on its own: choosing the {_name_axis(result)} by your errors voids the guarantee."
        )
    return (*other_scopes(steady, ()), *examples, *cautions)


def rows(result: SweepResult) -> list[dict[str, Any]]:
    return [row for point in result.points for row in report_of(point).rows(point)]


def tables(result: SweepResult) -> list[ValueTable]:
    made, words, result = [], _side_words(result), result.as_ranked
    answering, rows_by_id, setting = _group_answered_rows(result), _index_rows_by_id(result), _describe_setting(result)
    for target, bounds in answering.items():
        lines = tuple(
            Row(
                (
                    exact(point.value_of(result.sweep)),
                    *(limit(rows[bound.id].limit, words.rounding, rows[bound.id].tightest) for bound in bounds),
                )
            )
            for point, rows in zip(result.points, rows_by_id, strict=True)
        )
        first = f"{_name_axis(result)} = {numerals.given(result.values[0])}"
        varies = any(rows[bound.id].holds_for != bound.holds_for for rows in rows_by_id for bound in bounds)
        scopes = " ".join(scopes_by_name(bounds))
        caption = (
            f"{subject(result.points[0], target)}, rounded {words.rounding}, with the tightest in bold; {setting}. "
            + (f"Each limit holds for the setting of its row, shown here for {first}. {scopes}" if varies else scopes)
        )
        is_shared = shares_a_scale(result.points[0], target)
        caption += f" {ASSUMED_ON_ONE_SCALE}" if is_shared else ""
        names = (f"{bound.approach}: " * is_shared + bound_name(bound.id) for bound in bounds)
        columns = (_name_axis(result), *names)
        made.append(ValueTable(caption, columns, lines, cited=tuple(bound.id for bound in bounds)))
    answered = {bound.id for bounds in answering.values() for bound in bounds}
    return made + unanswered_table((row, row.reason) for row in result.points[0].bounds if row.id not in answered)


def charts(result: SweepResult) -> list[Figure]:
    return charts_showing(result, "limit")


def charts_showing(result: SweepResult, show_as: ShownAs) -> list[Figure]:
    """Return one chart for each target, since limits on different things are not to be compared.

    Unless all bounds were asked for, it has those that are featured at some point of the sweep.
    """
    first = result.points[0].as_ranked
    featured = {name for point in result.as_ranked.points for name in featured_ids(point)}
    groups = _group_answered_rows(result.as_ranked) or {first.bounds[0].target: []}
    return [
        curves(
            result,
            [bound.id for bound in bounds if bound.id in featured] or [bound.id for bound in bounds],
            title_of(first, target),
            log_y=show_as != "limit",
            show_as=show_as,
        )
        for target, bounds in groups.items()
    ]


def curves(
    result: SweepResult,
    bound_ids: list[str],
    title: str,
    log_x: bool | None = None,
    log_y: bool = False,
    show_as: ShownAs = "limit",
) -> Chart:
    """Return a chart with a curve for each of the bounds. With `log_x` None, the scale is chosen to suit the axis."""
    along, label = result.values, _name_axis(result)
    if log_x is None:
        log_x = result.sweep != "train_error_rate" and all(isinstance(value, str) or value > 0 for value in along)
    if any(isinstance(value, str) for value in along):
        along = [log_of(DELTA.check(value)) / math.log(10) for value in along]
        label, log_x = "log10 δ", False
    shown, points = _SHOWN[show_as], _index_rows_by_id(result.as_ranked)
    on_test = result.points[0].on_test
    rows = [points[0][name] for name in bound_ids]
    # Where kinds are mixed, a figure's legend says what each curve limits.
    is_mixed = on_test or len({row.target for row in rows}) > 1
    remarks = {row.id: f"{row.approach}, on the {TARGETS[row.target].name}" if is_mixed else "" for row in rows}
    heights = {name: [getattr(point[name], shown.field) for point in points] for name in bound_ids}
    series = tuple(
        Series(
            name, along, [math.nan if value is None else value for value in values], bound=name, remark=remarks[name]
        )
        for name, values in heights.items()
        if any(value is not None for value in values)
    )
    if any(point.heuristic for point in result.points):
        title += " (heuristic)"
    return Chart(
        title,
        label,
        shown.label or _side_words(result).margin,
        series,
        log_x,
        log_y,
        shown.ceiling,
        setting=_describe_setting(result) + ("; classical: i.i.d. data, test points unseen" if on_test else ""),
        percent=show_as != "ratio",
        percent_x=result.sweep == "train_error_rate",
    )


def mark_setting(chart: Chart, swept: SweepResult, own: CompareResult) -> Chart:
    """Return the chart with the recommended curve on top, and an upright line at the user's own value."""
    best = [choice.id for choice in own.recommended[:1]]
    chart = replace(chart, series=tuple(replace(series, chosen=series.bound in best) for series in chart.series))
    value, along = own.value_of(swept.sweep), swept.values
    if value is None or any(isinstance(each, str) for each in (value, *along)) or not min(along) <= value <= max(along):
        return chart
    return replace(chart, borders=(value,))


def setting_of(point: CompareResult, varying: str | None = None, rates: Sequence[float] = ()) -> str:
    """Return the inputs in a line, without the one that varies. Rounding can give a sweep several error `rates`."""
    ends = (min(rates), max(rates)) if rates else (point.train_error_rate,)
    rate = " to ".join(dict.fromkeys(map(numerals.percent, ends)))
    sizes = numerals.sizes(point.train_size, point.test_size)
    if varying == "train_size":
        sizes = "n = l" if point.test_size == point.train_size else f"n/l = {point.test_size / point.train_size:.3g}"
    elif varying == "test_size":
        sizes = f"l = {point.train_size:,}"
    parts = {
        "sizes": sizes,
        "train_error_rate": f"training error {rate}",
        **_describe_capacity(point, varying),
        "delta": f"δ = {numerals.given(point.delta)}",
        **inputs_in_words(point),
    }
    return ", ".join(text for name, text in parts.items() if name != varying)


def _describe_capacity(point: CompareResult, varying: str | None) -> dict[str, str]:
    """Return the capacity in words by name, in several parts if one of its sizes varies."""
    if varying == "vc_dim":
        return {"growth_bound": f"growth bound {point.growth_bound}"}
    given = [(size, value) for size in FAMILY_SIZES if (value := point.value_of(size.name))]
    sizes = {size.name: f"{name_in_sentence(size)} = {value:,}" for size, value in given}
    if varying in sizes:
        return {"family": f"family {point.family}", **sizes}
    return {"capacity": numerals.capacity(point)} if "class" in point.kinds else {}


def _describe_setting(result: SweepResult) -> str:
    # At the largest size, rounding n to a whole number has moved n/l least.
    largest = max(result.points, key=lambda point: point.train_size)
    return setting_of(largest, result.sweep, [point.train_error_rate for point in result.points])


def _index_rows_by_id(result: SweepResult) -> list[dict[str, BoundLimit]]:
    return [{bound.id: bound for bound in point.bounds} for point in result.points]


def _group_answered_rows(result: SweepResult) -> dict[Target, list[BoundLimit]]:
    """Return, for each target, the first point's rows of the bounds that have a limit at some point."""
    answered = {bound.id for point in result.points for bound in point.bounds if bound.limit is not None}
    groups: dict[Target, list[BoundLimit]] = {}
    for bound in result.points[0].bounds:
        if bound.id in answered:
            groups.setdefault(bound.target, []).append(bound)
    return groups
