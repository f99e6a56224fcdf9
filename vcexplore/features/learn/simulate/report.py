"""The words, rows and tables of `simulate`."""

from typing import Any

from vcexplore.features.learn.simulate.charts import failure_intervals, gaps, limits_against_needed
from vcexplore.features.learn.simulate.result import BoundFailures, SimulateResult
from vcexplore.features.learn.simulate.wording import describe_capacity, describe_setting, format_rate, group_by_target
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Figure
from vcexplore.report.model.summary import Line, Listing, Summary, facts
from vcexplore.report.model.table import Row, ValueTable, outwards, share
from vcexplore.report.wording.bounds import name_and_id, remarks_on, unanswered
from vcexplore.report.writers.export import with_scalars
from vcexplore.shared.result import plain

UNCORRECTED = "uncorrected"


def summary(result: SimulateResult) -> Summary:
    setting = facts(
        ("world", f"{result.world}: {result.description}"),
        (
            "samples",
            f"{result.trials:,}, with {numerals.sizes(result.train_size, result.test_size)}; seed {result.seed}",
        ),
        (
            "the best classifier",
            f"training error {format_rate(result.mean_train_error)}, "
            f"true risk {format_rate(result.mean_true_risk)} (means)",
        ),
        ("level", f"δ = {numerals.given(result.delta)}"),
        best=-1,
    )
    columns = ("bound", "failures", "rate", "95% interval", "mean limit", "would do", "")
    listings = [
        Listing(
            columns, tuple(_make_line(result, row) for row in group), f"Limits on {target.meaning}", (1, 2, 3, 4, 5)
        )
        for target, group in group_by_target(result).items()
    ]
    reasons = [(row.id, row.reason) for row in result.bounds if row.reason]
    asides = unanswered([*reasons, *result.not_applied.items()])
    return Summary(headline(result), (setting, *listings), _explain_result(result), tuple(asides))


def name_of(result: SimulateResult, row: BoundFailures) -> str:
    """Return the row's id, or "uncorrected" for the limit that ignores the capacity."""
    return UNCORRECTED if row is result.uncorrected else row.id


def headline(result: SimulateResult) -> str:
    return f"{_describe_uncorrected(result)}\n{_describe_worst_bound(result)}"


def worst_bound_in_brief(result: SimulateResult) -> str:
    """Return a short line on the bound that has failed most often."""
    rates = [row.failure_rate for row in result.bounds if row.failure_rate is not None]
    if failing := [name_and_id(row.id, row.declaration) for row in result.bounds if row.fails_too_often]:
        return f"Failing too often: {numerals.listed(failing)}"
    if not rates:
        return "None of these bounds applies"
    if max(rates) > float(result.delta):
        return f"Worst bound: {format_rate(max(rates))}, which may be chance"
    return f"No bound fails on more than {format_rate(max(rates))}" if max(rates) else "No bound has failed"


def _describe_uncorrected(result: SimulateResult) -> str:
    failed = f"{result.uncorrected.failures:,} of {numerals.plural(result.trials, 'sample')}"
    return (
        f"The uncorrected limit fails on {failed} ({format_rate(result.uncorrected_failure_rate)}), "
        f"against δ = {numerals.given(result.delta)}"
    )


def _describe_worst_bound(result: SimulateResult) -> str:
    if failing := [row.id for row in result.bounds if row.fails_too_often]:
        return f"{numerals.listed(failing)} {'fails' if len(failing) == 1 else 'fail'} more often than δ allows"
    scored = [row for row in result.bounds if row.failures is not None]
    if not scored:
        return "None of these bounds applies"
    most = max(scored, key=lambda row: row.failures or 0)
    if not most.failures:
        return "No bound fails on any"
    within = "within δ" if (most.failure_rate or 0) <= float(result.delta) else "which chance can explain"
    return f"No bound fails on more than {most.failures:,} ({format_rate(most.failure_rate)}, {most.id}), {within}"


def _explain_result(result: SimulateResult) -> str:
    sentences = [
        f"{_describe_uncorrected(result)}. {_describe_worst_bound(result)}.",
        "The uncorrected limit is Clopper–Pearson for one classifier fixed in advance. It fails for such a classifier "
        f"on {format_rate(result.fixed_failure_rate)}, "
        f"and for the best on {format_rate(result.chosen_failure_rate)}.",
        f"The bounds are given {describe_capacity(result)}. A bound fails on a sample if any classifier's real "
        "error exceeds its limit.",
        "“Would do” is the mean limit after the bound's margin is scaled to the least that fails on at most a share δ "
        "of these samples. It is hindsight about this one world, and no guarantee.",
    ]
    if not result.latest.is_whole_class and len(group_by_target(result)) > 1:
        sentences.append("Only the best classifiers are tested, so failures on the test points may be undercounted.")
    return " ".join(sentences)


def _make_line(result: SimulateResult, row: BoundFailures) -> Line:
    assert row.failure_interval is not None
    low, high = row.failure_interval
    cells = (
        name_of(result, row),
        f"{row.failures:,}",
        format_rate(row.failure_rate),
        f"{numerals.percent(low, 'down', 3)} to {numerals.percent(high, 'up', 3)}",
        format_rate(row.mean_limit),
        format_rate(row.least_limit),
        ", ".join(remarks(result, row)),
    )
    return Line(cells, "best" if row.fails_too_often else "faint" if is_vacuous(row) else "plain")


def is_vacuous(row: BoundFailures) -> bool:
    """Return whether the bound's mean limit is 1 or more."""
    return row.mean_limit is not None and row.mean_limit >= 1


def remarks(result: SimulateResult, row: BoundFailures) -> list[str]:
    """Return the short warnings that go with a row, such as "vacuous"."""
    found = ["fails too often"] if row.fails_too_often else ["vacuous"] if is_vacuous(row) else []
    if row.answers < result.trials:
        found.append(f"applied on {row.answers:,}")
    return found + remarks_on(row)


def rows(result: SimulateResult) -> list[dict[str, Any]]:
    parts = []
    for row in (result.uncorrected, *result.bounds):
        low, high = row.failure_interval or (None, None)
        part = {name: value for name, value in plain(row).items() if name != "failure_interval"}
        parts.append(part | {"id": name_of(result, row), "failure_low": low, "failure_high": high})
    return with_scalars(result, parts)


def tables(result: SimulateResult) -> list[ValueTable]:
    columns = ("bound", "failures", "rate", "95% interval", "mean limit", "would do")

    def entry(row: BoundFailures) -> Row:
        low, high = row.failure_interval or (None, None)
        rate = share(row.failure_rate), outwards(low, high, "%")
        cells = name_of(result, row), row.failures, *rate, share(row.mean_limit), share(row.least_limit)
        return Row(cells, remark=", ".join(remarks(result, row)))

    return [
        ValueTable(
            f"Limits on {target.meaning}. {describe_setting(result)}: {result.description}. {_explain_result(result)}",
            columns,
            tuple(map(entry, group)),
            cited=tuple(dict.fromkeys(row.id for row in group)),
        )
        for target, group in group_by_target(result).items()
    ]


def charts(result: SimulateResult) -> list[Figure]:
    return [gaps(result), failure_intervals(result), limits_against_needed(result)]
