"""The report of `shatter`."""

from typing import Any

from vcexplore.core.capacity.shattering import EVERYWHERE, NOWHERE, SHAPES, Region, Side
from vcexplore.features.learn.shatter import margin_report
from vcexplore.features.learn.shatter.points import mask_of
from vcexplore.features.learn.shatter.query import ShatterResult, SwitchedRun
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Chart, Figure, Series
from vcexplore.report.model.pictures import MOST_IN_A_GALLERY, Gallery, Mark, PlanePicture, Ring
from vcexplore.report.model.summary import Line, Listing, Summary

_LEAST_CHARTED = 12
_MORAL_OF_SWITCHING = (
    "The mean is over every half that could be switched. It is 1 for a class that shatters the points, and falls "
    "as they outnumber h. The effective VC dimension is read from that fall."
)


def summary(result: ShatterResult) -> Summary:
    columns = ("m", "reached", "Sauer's limit", "all 2^m")
    lines = tuple(
        Line(tuple(f"{count:,}" for count in row.values()), "best" if last else "plain")
        for row, last in ((row, row["points"] == len(result.labelled)) for row in _count_rows(result))
    )
    listings = [Listing(columns, lines, "Labelings of the first m points", (0, 1, 2, 3))]
    claims, moral = [describe_fit(result), describe_count(result)], _explain_vc_dimension(result)
    if result.margin is not None and result.labelled:
        claims, moral = (
            [
                margin_report.describe_fit(result) or describe_fit(result),
                describe_count(result),
                margin_report.describe_ratio(result),
            ],
            margin_report.MORAL,
        )
        listings += margin_report.listings(result)
    if (run := result.switching) is None:
        return Summary("\n".join(claims), tuple(listings), f"{'. '.join(claims)}. {moral}")
    story = describe_switching(result, run)
    return Summary("\n".join(story), tuple(listings), f"{'. '.join([*claims, *story])}. {_MORAL_OF_SWITCHING}")


def describe_switching(result: ShatterResult, run: SwitchedRun) -> list[str]:
    """Return three lines on a run with switched labels: the fit, its errors and its deviation."""
    half, one = len(run.switched), _at_margin(result).strip() or SHAPES[result.shape].singular
    deviation, mean = (numerals.number(each, 2).replace("-", "−") for each in (run.deviation, run.mean_deviation))
    return [
        f"Run {run.run:,}: the best {one} misfits {len(run.misfitted)} of {2 * half}",
        f"Against the original labels it errs on {run.errors_on_switched} of the switched {half}, and on "
        f"{run.errors_on_others} of the other {half}",
        f"Deviation ({run.errors_on_switched} − {run.errors_on_others})/{half} = {deviation}; its mean is {mean}",
    ]


def describe_fit(result: ShatterResult) -> str:
    """Return a line that says which classifier fits the labels, or which points rule them all out."""
    one = SHAPES[result.shape].singular
    if not result.labelled:
        return "No points yet"
    if result.region is None:
        return f"No {one} fits: {' '.join(map(str, result.conflict))} alone rule it out"
    return f"{'An' if one[0] in 'aeiou' else 'A'} {one} fits: positive {_describe_region(result.region)}"


def _describe_region(region: Region) -> str:
    if region in (EVERYWHERE, NOWHERE):
        return "nowhere" if region else "everywhere"
    if len(region) == 1:
        return f"where {_format_inequality(region[0])}"
    spans = zip("xy", region[::2], region[1::2], strict=False)
    return "where " + " and ".join(
        f"{_format_number(low.c)} < {axis} < {_format_number(-high.c)}" for axis, low, high in spans
    )


def _format_inequality(side: Side) -> str:
    terms = [f"{'' if abs(factor) == 1 else abs(factor)}{axis}" for factor, axis in ((side.a, "x"), (side.b, "y"))]
    first = f"−{terms[0]}" if side.a < 0 else terms[0]
    if not side.a or not side.b:
        alone = first if side.a else f"−{terms[1]}" if side.b < 0 else terms[1]
        return f"{alone} > {_format_number(side.c)}"
    return f"{first} {'−' if side.b < 0 else '+'} {terms[1]} > {_format_number(side.c)}"


def _format_number(value: Any) -> str:
    return f"{float(value):g}".replace("-", "−")


def describe_count(result: ShatterResult) -> str:
    """Return a line that says how many labelings are reached, and whether that is all of them."""
    if not result.labelled:
        return "Place some, to count their labelings"
    if result.margin is not None:
        state = "Shattered" if result.shattered else "Not shattered"
        return f"{state}: {result.reachable:,} of {result.labelings:,} labelings{_at_margin(result)}"
    points = numerals.plural(len(result.labelled), "point")
    if result.shattered:
        return f"Shattered: {result.shape} reach all {result.labelings:,} labelings of the {points}"
    reached = f"{result.reachable:,} of the {result.labelings:,} labelings"
    return f"Not shattered: {result.shape} reach {reached} of the {points}"


def _explain_vc_dimension(result: ShatterResult) -> str:
    dimension, size = result.vc_dim, len(result.labelled)
    meaning = (
        f"VC dimension h = {dimension} means that {result.shape} shatter some set of "
        f"{numerals.plural(dimension, 'point')}, and no set of {dimension + 1}."
    )
    if size <= dimension:
        return meaning if result.shattered else f"{meaning} These points are not such a set: try moving one."
    return (
        f"{meaning} Beyond h the count can grow only as a polynomial: on {size} points, wherever they lie, "
        f"Sauer's limit allows {result.sauer:,}. The bounds pay for such a count, and not for 2^m."
    )


def _count_rows(result: ShatterResult) -> list[dict[str, Any]]:
    return [
        {"points": size, "reachable": count, "sauer": SHAPES[result.shape].sauer(size), "labelings": 2**size}
        for size, count in enumerate(result.counts)
        if size or not result.labelled
    ]


def rows(result: ShatterResult) -> list[dict[str, Any]]:
    margin = {} if result.margin is None else {"margin": result.margin}
    return [{"shape": result.shape, "vc_dim": result.vc_dim} | margin | row for row in _count_rows(result)]


def charts(result: ShatterResult) -> list[Figure]:
    if not result.labelled:
        return [counts(result)]
    if result.switching is not None:
        return [plane(result)]
    pictures: list[Figure] = [plane(result)]
    pictures += [gallery(result)] if result.labelings <= MOST_IN_A_GALLERY else []
    return [*pictures, counts(result), *([] if result.margin is None else [margin_report.chart(result)])]


def _at_margin(result: ShatterResult) -> str:
    """Return a phrase such as " at M = 2", or nothing if no margin was given."""
    return "" if result.margin is None else f" at M = {numerals.given(result.margin)}"


def plane(result: ShatterResult) -> PlanePicture:
    """Return the picture of the points, with the classifier that fits them or the points that conflict."""
    if (run := result.switching) is not None:
        marks = tuple(
            Mark(x, y, positive != (index in run.switched), index in run.switched, index in run.misfitted)
            for index, (x, y, positive) in enumerate(result.labelled)
        )
        title, _, setting = describe_switching(result, run)
        return PlanePicture(title, marks, run.region, None, None, "switched", "misfitted", setting)
    marks = tuple(Mark(*point, flagged=point in result.conflict) for point in result.labelled)
    if result.margin is None or result.centre is None or result.radius is None:
        return PlanePicture(describe_fit(result), marks, result.region if marks else None, flagged_label="in conflict")
    return PlanePicture(
        margin_report.describe_fit(result) or describe_fit(result),
        marks,
        result.region,
        result.band,
        Ring(*result.centre, result.radius),
        flagged_label="too close" if result.band else "in conflict",
        setting=margin_report.describe_ratio(result),
    )


def gallery(result: ShatterResult) -> Gallery:
    """Return the picture of every labeling of the points."""
    title = f"{result.shape.capitalize()} reach {result.reachable:,} of {result.labelings:,} labelings"
    points = tuple(point[:2] for point in result.labelled)
    return Gallery(title, points, result.reached, mask_of(result.labelled), _at_margin(result).strip())


def counts(result: ShatterResult) -> Chart:
    """Return the count on the first m points, against Sauer's limit and 2^m."""
    sizes = range(max(_LEAST_CHARTED, len(result.labelled)) + 1)
    series = (
        Series("all 2^m", sizes, [2**size for size in sizes], meaning="reference"),
        Series("Sauer's limit", sizes, [SHAPES[result.shape].sauer(size) for size in sizes], meaning="classical"),
        Series("your points", range(len(result.counts)), result.counts, "points"),
    )
    title = f"Labelings that {result.shape} reach{_at_margin(result)}"
    setting = f"The upright line is at h = {result.vc_dim}"
    return Chart(title, "points m", "labelings", series, log_y=True, borders=(result.vc_dim,), setting=setting)
