"""The report of `samples`."""

from typing import Any

from vcexplore.core.bounds import KINDS, TARGETS
from vcexplore.core.bounds.setting import Quantity
from vcexplore.features.bounds.samples.result import BoundSize, SamplesResult
from vcexplore.params.numbers import as_exact
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Figure, Interval, IntervalChart, meaning_of_bound
from vcexplore.report.model.summary import Line, Listing, Summary
from vcexplore.report.model.table import Row, ValueTable, times
from vcexplore.report.wording.bounds import (
    credit,
    footnote,
    inputs_in_words,
    marked_name,
    other_scopes,
    proviso,
    remarks_on,
    scopes_by_name,
    unanswered,
    unanswered_table,
)
from vcexplore.report.writers.export import with_scalars
from vcexplore.shared.parameters.common import CARD
from vcexplore.shared.result import plain


def summary(result: SamplesResult) -> Summary:
    found = [size for size in result.bounds if size.train_size is not None]
    listings, bests = [], []
    some_skipped = any(size.least_possible != size.train_size for size in found)
    numbers = ("train size", "least possible", "size ÷ best") if some_skipped else ("train size", "size ÷ best")
    for quantity, group in _by_target(result):
        lines = tuple(_make_line(size, group[0], some_skipped) for size in group)
        right_aligned = tuple(range(2, 2 + len(numbers)))
        listings.append(Listing(("id", "bound", *numbers, ""), lines, _describe_purpose(quantity), right_aligned))
        bests.append(group[0])
    goal = _describe_goal(result)
    asides = (
        *_list_assumptions(result),
        *other_scopes(found, {best.holds_for for best in bests}),
        *unanswered((size.id, size.reason) for size in result.bounds if size.reason),
    )
    if not bests:
        headline = f"None of these bounds reaches a {goal}"
        return Summary(headline, (), f"{headline}.", asides)
    needs = [
        f"{best.train_size:,} training points for the {TARGETS[best.target].name} ({credit(best)})" for best in bests
    ]
    headline = f"A {goal} takes {numerals.listed(needs)}"
    sentence = (
        f"{headline}, with confidence {numerals.confidence(result.delta)}. {_describe_scopes(bests)} "
        "Each size is the first found to reach the margin. Errors are whole counts, so a slightly larger size can "
        "miss it again. A size is enough only if the observed error comes out as assumed; to plan a held-out set that "
        "allows for chance, give a power such as 0.8."
    )
    return Summary(headline, tuple(listings), sentence, asides)


def _list_assumptions(result: SamplesResult) -> list[str]:
    steady = [key.flag for kind in result.kinds if (key := KINDS[kind].key)]
    if result.card is not None and not result.fixed_classifier:
        steady.append(CARD.flag)
    return [f"These sizes assume that {flag} stays the same as l grows." for flag in steady]


def _describe_scopes(bests: list[BoundSize]) -> str:
    if len({best.holds_for for best in bests}) == 1:
        return f"This holds for {bests[0].holds_for}."
    return " ".join(f"The size for the {TARGETS[best.target].name} holds for {best.holds_for}." for best in bests)


def _make_line(size: BoundSize, best: BoundSize, with_least: bool) -> Line:
    assert size.train_size and best.train_size
    sizes = (f"{size.train_size:,}", f"{size.least_possible:,}") if with_least else (f"{size.train_size:,}",)
    cells = (
        size.id,
        size.declaration.name,
        *sizes,
        f"{size.train_size / best.train_size:,.2f}×",
        ", ".join(remarks_on(size)),
    )
    return Line(cells, "best" if size is best else "plain")


def rows(result: SamplesResult) -> list[dict[str, Any]]:
    return with_scalars(result, plain(result.bounds))


def tables(result: SamplesResult) -> list[ValueTable]:
    some_skipped = any(size.least_possible != size.train_size for size in result.bounds)
    sizes = ("training size", "least possible") if some_skipped else ("training size",)
    remarks = ["A size is enough only if the observed error comes out as assumed.", *_list_assumptions(result)]
    if some_skipped:
        remarks.append("The least size that is enough lies between the two given.")

    def row(size: BoundSize, best: BoundSize) -> Row:
        assert size.train_size and best.train_size
        counts = (size.train_size, size.least_possible) if some_skipped else (size.train_size,)
        cells = (size.declaration.name, *counts, times(size.train_size / best.train_size))
        return Row(cells, size is best, footnote(size), size.id)

    made = [
        ValueTable(
            f"The training size that limits {quantity.meaning} to a {_describe_goal(result)}; "
            f"{'n = l, ' if quantity.needs_test_set else ''}{_describe_setting(result)}. "
            + " ".join((*scopes_by_name(group), *remarks)),
            ("bound", *sizes, "size ÷ best"),
            tuple(row(size, group[0]) for size in group),
            cited=tuple(size.id for size in group),
        )
        for quantity, group in _by_target(result)
    ]
    return made + unanswered_table((size, size.reason) for size in result.bounds)


def charts(result: SamplesResult) -> list[Figure]:
    setting = f"A {_describe_goal(result)}; {_describe_setting(result)}"
    made: list[Figure] = [
        IntervalChart(
            _describe_purpose(quantity) + proviso(result, quantity) + (" (heuristic)" if result.heuristic else ""),
            "training size l",
            tuple(
                Interval(size.declaration.name_with_warnings, value=size.train_size, meaning=meaning_of_bound(size.id))
                for size in group
            ),
            log_x=True,
            setting=setting,
        )
        for quantity, group in _by_target(result)
    ]
    return made or [IntervalChart("None of these bounds reaches the margin", "training size l", (), setting=setting)]


def bars(result: SamplesResult) -> IntervalChart:
    """Return every size that was found as a bar, the smallest first."""
    found = sorted((size for size in result.bounds if size.train_size), key=lambda size: size.train_size or 0)
    intervals = tuple(
        Interval(
            f"{marked_name(size.declaration)} ({size.id}, on the {TARGETS[size.target].name})",
            high=size.train_size,
            meaning=meaning_of_bound(size.id),
            text=f"{size.train_size:,}",
        )
        for size in found
    )
    title = f"The training points for a {_describe_goal(result)}" + (" (heuristic)" if result.heuristic else "")
    setting = f"n = l, {_describe_setting(result)}" + (
        "; † not peer-reviewed" if any("†" in bar.label for bar in intervals) else ""
    )
    return IntervalChart(title, "training points needed", intervals, setting=setting, bars=True)


def _by_target(result: SamplesResult) -> list[tuple[Quantity, list[BoundSize]]]:
    """Return, for each target, the bounds that reach the margin, the smallest size first."""
    found = [size for size in result.bounds if size.train_size is not None]
    groups = ((quantity, [size for size in found if size.target == target]) for target, quantity in TARGETS.items())
    return [(quantity, group) for quantity, group in groups if group]


def _describe_purpose(quantity: Quantity) -> str:
    return f"To limit {quantity.meaning}" + (", with n = l" if quantity.needs_test_set else "")


def _describe_goal(result: SamplesResult) -> str:
    return (
        f"margin of {numerals.given(result.margin)} above a training error of {numerals.given(result.train_error_rate)}"
    )


def _describe_setting(result: SamplesResult) -> str:
    capacity = [numerals.capacity(result)] if "class" in result.kinds else []
    return ", ".join((*capacity, f"δ = {numerals.given(result.delta)}", *inputs_in_words(result).values()))


def format_rate(rate: float | str) -> str:
    """Format a rate that the user gave as a percentage, with all its digits."""
    return numerals.percent(float(as_exact(rate) or 0), digits=12)
