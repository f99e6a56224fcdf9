"""The report of `gap`."""

from dataclasses import replace
from typing import Any

from vcexplore.core.exact.gap import observed_deviation
from vcexplore.core.exact.hypergeometric import Law
from vcexplore.features.exact.distribution_chart import distribution_chart
from vcexplore.features.exact.gap.query import GapResult
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Figure
from vcexplore.report.model.summary import Summary, facts
from vcexplore.report.model.table import Number, ValueTable, exact, quantities
from vcexplore.report.writers.export import scalars


def summary(result: GapResult) -> Summary:
    fixed = numerals.power_of_ten(result.log10_probability_fixed)
    chance = fixed if result.fixed_classifier else f"at most {numerals.power_of_ten(result.log10_probability)}"
    gap = f"+{numerals.number(result.gap)}" if result.gap > 0 else numerals.number(result.gap)
    beside = [] if result.fixed_classifier else [("for a fixed classifier", fixed)]
    listing = facts(
        ("probability", chance),
        *beside,
        ("least VC dimension", f"{result.least_vc_dim:,}"),
        ("gap", f"{gap} (test − training error)"),
        (
            "training errors",
            f"{numerals.errors(result.train_errors, result.train_size)} of {result.train_size:,}",
        ),
        ("test errors", f"{numerals.errors(result.test_errors, result.test_size)} of {result.test_size:,}"),
        ("capacity", numerals.capacity(result)),
        ("level", f"δ = {numerals.given(result.delta)}, {numerals.side(result.side)}"),
        ("source", numerals.origin(result.source)),
    )
    if result.least_vc_dim:
        verdict = f"Either the learner has VC dimension at least {result.least_vc_dim:,}, or the split was not random"
        needs = f"it takes h ≥ {result.least_vc_dim:,}"
    elif result.growth_bound == "power":
        verdict, needs = (
            "The growth bound 'power' counts 2 labelings even at h = 0, which is enough to explain it",
            "power allows it at h = 0",
        )
    else:
        verdict, needs = "Chance alone explains it", "chance explains it"
    sentence = f"A random split gives a classifier fixed in advance a gap this large with probability {fixed}. "
    if not result.fixed_classifier and result.log10_probability < 0:
        sentence += f"The probability is {chance} for {result.holds_for}. "
    elif not result.fixed_classifier:
        sentence += "With the capacity given, the bound cannot call such a gap unlikely. "
    sentence += f"{verdict}, at level δ = {numerals.given(result.delta)}."
    return Summary(f"Gap {gap}: probability {fixed} for a fixed classifier; {needs}", (listing,), sentence)


def rows(result: GapResult) -> list[dict[str, Any]]:
    return [scalars(result)]


def tables(result: GapResult) -> list[ValueTable]:
    chances = [("probability for a fixed classifier", Number(numerals.exp10(result.log10_probability_fixed), "up"))]
    if not result.fixed_classifier:
        chances.insert(0, ("probability, at most", Number(numerals.exp10(result.log10_probability), "up")))
    return [
        quantities(
            summary(result).sentence,
            *chances,
            ("least VC dimension", result.least_vc_dim),
            ("gap (test − training error)", Number(result.gap)),
            ("training errors k", result.train_errors),
            ("training size l", result.train_size),
            ("test errors j", result.test_errors),
            ("test size n", result.test_size),
            ("capacity", numerals.capacity(result)),
            ("level δ", exact(result.delta)),
            ("side", result.side),
            cited=("hypergeometric",),
        )
    ]


def charts(result: GapResult) -> list[Figure]:
    law = Law(result.pool_size, result.train_size, result.train_errors + result.test_errors)
    observed = observed_deviation(law, result.train_errors, result.side)
    chart = distribution_chart(law, result.side, observed, ("smaller gaps", "as large as yours"))
    setting = (
        f"One fixed classifier, with {result.train_errors:,} errors on l = {result.train_size:,} "
        f"and {result.test_errors:,} on n = {result.test_size:,}, {numerals.side(result.side)}"
    )
    return [replace(chart, setting=setting)]
