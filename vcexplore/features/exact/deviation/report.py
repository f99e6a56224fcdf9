"""The report of `deviation`."""

from typing import Any

from vcexplore.features.exact.deviation.charts import bars_chart, tails_chart
from vcexplore.features.exact.deviation.result import DeviationResult
from vcexplore.features.exact.deviation.wording import (
    CERTIFIES_NOTHING,
    RUNGS,
    describe_count,
    describe_looseness,
    describe_setting,
    label_gap,
    name_rung,
    rounding_of,
)
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Figure
from vcexplore.report.model.summary import Line, Listing, Summary, facts
from vcexplore.report.model.table import Row, ValueTable, share
from vcexplore.report.wording.examples import examples_line
from vcexplore.report.writers.export import with_scalars
from vcexplore.shared.result import plain

_NO_DIMENSION = "none; give one for eq. 8 and the textbook's bound"


def summary(result: DeviationResult) -> Summary:
    lines = tuple(
        Line(
            (name_rung(result, rung.id), label_gap(rung), RUNGS[rung.id].about),
            "best" if rung.id == "uniform" else "plain",
        )
        for rung in result.rungs
    )
    confidence = numerals.confidence(result.delta)
    rungs = Listing(("rung", "gap", "what it is"), lines, f"The gap that {confidence} of the splits stay within", (1,))
    dimension = _NO_DIMENSION if result.vc_dim is None else f"{numerals.given(result.vc_dim)}, {result.vc_dim_source}"
    setting = facts(
        ("learner", f"{result.model} on {result.data}"),
        ("splits", f"{result.splits:,}, each of {numerals.sizes(result.train_size, result.test_size)}"),
        ("error vectors", f"{result.card:,}" if result.exhaustive else f"at least {result.card:,}"),
        ("VC dimension", dimension),
        ("eq. 6 failed", f"on {numerals.percent(result.failure_share, digits=2)} of the splits, with this count"),
        ("level", f"δ = {numerals.given(result.delta)}, {numerals.side(result.side)}"),
        best=-1,
    )
    by_id = {rung.id: label_gap(rung) for rung in result.rungs}
    return Summary(
        f"Worst gap {by_id['uniform']}, as the {confidence} quantile of the splits; eq. 6 gives {by_id['counted']}",
        (rungs, setting),
        f"{describe_looseness(result)} {describe_count(result)} {CERTIFIES_NOTHING}",
        (examples_line(result.examples),),
    )


def rows(result: DeviationResult) -> list[dict[str, Any]]:
    return with_scalars(result, map(plain, result.rungs))


def tables(result: DeviationResult) -> list[ValueTable]:
    lines = tuple(
        Row(
            (name_rung(result, rung.id), share(rung.gap, rounding_of(rung)), RUNGS[rung.id].about),
            best=rung.id == "uniform",
            remark="A lower estimate." if rung.lower_estimate else "",
            cited="vc-original" if rung.id == "textbook" else "",
        )
        for rung in result.rungs
    )
    caption = (
        f"The gap between the error rates that {numerals.confidence(result.delta)} of the splits stay within: "
        f"{describe_setting(result)}. {summary(result).sentence}"
    )
    return [ValueTable(caption, ("rung", "gap", "what it is"), lines, cited=("hypergeometric",))]


def charts(result: DeviationResult) -> list[Figure]:
    return [bars_chart(result), tails_chart(result)]
