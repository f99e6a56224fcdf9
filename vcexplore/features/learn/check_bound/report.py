"""The report of `check_bound`."""

import math
from decimal import Decimal
from typing import Any

from vcexplore.core.bounds import TARGETS
from vcexplore.features.learn.check_bound.query import BoundCheck, WorldFinding
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Figure
from vcexplore.report.model.summary import Line, Listing, Summary, facts
from vcexplore.report.model.table import Number, Row, ValueTable, quantities
from vcexplore.report.writers.export import scalars


def summary(result: BoundCheck) -> Summary:
    verdict = facts(
        (result.bound, f"refuted by the world {result.world}" if result.world else result.verdict),
        ("checked", f"the {result.side} limit on the {TARGETS[result.target].name}"),
        (
            "limits",
            f"{result.limits_asked:,} asked for, {result.limits_given:,} given, "
            f"{result.limits_informative:,} not vacuous",
        ),
    )
    columns = ("world", "fails with at least", "δ", "", "told")
    worlds = Listing(columns, tuple(map(_make_line, result.worlds)), "Its worst result in each kind of world", (1, 2))
    return Summary(str(result), (verdict, worlds) if result.worlds else (verdict,), _describe_verdict(result))


def _describe_verdict(result: BoundCheck) -> str:
    if result.world:
        worst = result.worlds[0]
        return (
            f"{result.bound} is refuted by the world {worst.world}, in which {worst.description}. "
            f"Given {_format_flags(worst)}, it fails there with probability at least {_format_failure(worst)}, "
            f"though it promises at most δ = {numerals.given(worst.delta)}."
        )
    if not result.sound:
        return f"{result.bound} never applied ({result.reason}), so nothing was checked, and it does not pass."
    if not result.limits_informative:
        return f"{result.bound} is not refuted, but only because every limit that it gave was vacuous."
    return (
        f"{result.bound} is not refuted: in no world that was tried does it fail more often than δ. "
        "That is evidence, and no proof, since another world may break it."
    )


def _make_line(finding: WorldFinding) -> Line:
    remarks = ["refutes"] if finding.refutes else []
    if finding.trials:
        remarks.append(f"failed on {finding.failures:,} of {finding.trials:,} samples")
    cells = (
        finding.world,
        _format_failure(finding),
        numerals.given(finding.delta),
        ", ".join(remarks),
        _format_flags(finding),
    )
    return Line(cells, "best" if finding.refutes else "plain")


def _format_failure(finding: WorldFinding) -> str:
    """Format the failure probability, rounded down, with enough digits to show which side of δ it is on."""
    if finding.log10_failure is None:
        return "–"
    is_close = 0 < finding.log10_failure - math.log10(finding.delta) < 0.01
    return numerals.number(_least_failure(finding.log10_failure), 6 if is_close else 3, "down")


def _least_failure(log10_failure: float) -> Decimal:
    """Return the failure probability, kept below 1, since what a float holds as 1 may fall just short of it."""
    return numerals.exp10(min(log10_failure, -1e-7))


def _format_flags(finding: WorldFinding) -> str:
    words = []
    for name, value in finding.told.items():
        flag = f"--{name.replace('_', '-')}"
        if name != "delta":
            words.append(flag if value is True else f"{flag} {value:g}" if type(value) is float else f"{flag} {value}")
    return " ".join(words)


def rows(result: BoundCheck) -> list[dict[str, Any]]:
    shared = scalars(result)
    shared["refuting_world"] = shared.pop("world")
    return [shared | vars(finding) | {"told": _format_flags(finding)} for finding in result.worlds] or [shared]


def tables(result: BoundCheck) -> list[ValueTable]:
    def row(finding: WorldFinding) -> Row:
        failure = (
            None if finding.log10_failure is None else Number(_least_failure(finding.log10_failure), "down", "", 6)
        )
        return Row((finding.world, failure, finding.delta, _format_flags(finding)), finding.refutes)

    checked = f"A check of the {result.side} limit on the {TARGETS[result.target].name}. {_describe_verdict(result)}"
    if not result.worlds:
        return [quantities(checked, ("verdict", result.verdict), ("limits asked for", result.limits_asked))]
    caption = f"{checked} Each row has its worst result in one kind of world, in bold if that refutes it."
    return [ValueTable(caption, ("world", "fails with at least", "δ", "told"), tuple(map(row, result.worlds)))]


def charts(result: BoundCheck) -> list[Figure]:
    return []
