"""The report of `select`."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from vcexplore.core.bounds import TARGETS
from vcexplore.features.capacity.select.result import Candidate, SelectResult
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Chart, Figure, Series, meaning_of_bound
from vcexplore.report.model.palette import Meaning
from vcexplore.report.model.summary import Line, Listing, Summary
from vcexplore.report.model.table import Cell, Row, ValueTable, rounded, share
from vcexplore.report.writers.export import with_scalars
from vcexplore.shared.result import plain

#: A column's heading, its field, and how to write it.
_Column = tuple[str, str, Callable[[float], str]]

CHOOSE_OTHERWISE = "With a measured h, cross-validation chooses better"


def _format_limit(rate: float) -> str:
    return numerals.percent(rate, "up")


def _format_rate(rate: float) -> str:
    return numerals.percent(rate, digits=3)


def _format_dimension(vc_dim: float) -> str:
    return numerals.number(vc_dim, 3)


_DIMENSION: _Column = ("h", "vc_dim", _format_dimension)
_TRAINING: _Column = ("train", "train_error_rate", _format_rate)
_LIMIT: _Column = ("limit", "limit", _format_limit)
_TEST: _Column = ("test", "test_error_rate", _format_rate)
_MARGIN: tuple[_Column, ...] = (
    ("R²", "squared_radius", numerals.number),
    ("|w|²", "squared_norm", numerals.number),
    ("score", "score", numerals.number),
    _DIMENSION,
)


def name_bound(result: SelectResult) -> str:
    """Return the bound's name, with its id and its warnings in brackets."""
    return f"{result.declaration.name} ({', '.join((result.bound, *result.declaration.warnings))})"


def summary(result: SelectResult) -> Summary:
    chosen = result[result.chosen]
    limits = f"{describe_target(result)} by {name_bound(result)}, δ = {numerals.given(result.delta)} shared out"
    if result.chosen_by == "limit":
        columns = (_DIMENSION, _TRAINING, ("capacity", "capacity_term", _format_limit), _LIMIT, _TEST)
        kind = "heuristic limit" if result.heuristic else "limit"
        listing = _make_listing(result, "class", columns, f"Training error + capacity term = {kind} on the {limits}")
        claim = _describe_guarantee(result, chosen)
        sentence = f"{chosen.name} has the lowest limit: {claim}."
        if not (chosen.vacuous or chosen.limit is None or result.heuristic):
            sentence += f" This holds for {result.holds_for}."
        if result.declaration.warnings:
            sentence += f" The bound is {name_bound(result)}."
        headline = f"Chosen {chosen.name}: {claim}"
        if result.heuristic:
            headline += f"\n{CHOOSE_OTHERWISE}."
            sentence += f" {CHOOSE_OTHERWISE}: the limit tends to pick the lowest h, even where that errs far more."
        return Summary(headline, (listing,), sentence)
    errors = (_TRAINING, _LIMIT, ("cross-val.", "cv_error_rate", _format_rate), _TEST)
    machines = "" if result.classes == 2 else f", mean of {result.classes} machines"
    listings = (
        _make_listing(result, "kernel", _MARGIN, f"Margins on {result.train_size:,} examples{machines}"),
        _make_listing(result, "kernel", errors, f"Errors, and the heuristic limit on the {limits}"),
    )
    score, name = numerals.number(chosen.score or 0), name_kernel(chosen.name)
    sentence = f"The least score R²|w|², {score}, chooses {name}; it comes from the data, so it is no guarantee."
    remarks = (describe_agreement(result, chosen), _compare_limit(chosen))
    headline = f"Chosen {name}, by its score {score} (no guarantee)\n{remarks[0]}"
    return Summary(headline, listings, " ".join(filter(None, (sentence, *remarks))))


def describe_target(result: SelectResult) -> str:
    """Return what the limits are about, such as the true risk."""
    name = TARGETS[result.target].name
    return name if result.test_size is None else f"{name} on {numerals.plural(result.test_size, 'point')}"


def _make_listing(result: SelectResult, first: str, columns: tuple[_Column, ...], title: str) -> Listing:
    shown = [column for column in columns if any(getattr(x, column[1]) is not None for x in result.candidates)]
    remarked = _LIMIT in columns

    def line(candidate: Candidate) -> Line:
        cells = ("–" if (value := getattr(candidate, field)) is None else write(value) for _, field, write in shown)
        is_chosen = candidate.name == result.chosen
        remarks = ["chosen"] if is_chosen else []
        if remarked and candidate.vacuous:
            remarks.append("vacuous")
        if remarked and candidate.reason:
            remarks.append(candidate.reason)
        return Line((candidate.name, *cells, ", ".join(remarks)), "best" if is_chosen else "plain")

    names = (first, *(heading for heading, _, _ in shown), "")
    return Listing(names, tuple(map(line, result.candidates)), title, tuple(range(1, len(shown) + 1)))


def _describe_guarantee(result: SelectResult, chosen: Candidate) -> str:
    if chosen.vacuous or chosen.limit is None:
        return "every limit is vacuous, so the choice has no guarantee behind it"
    confidence = numerals.confidence(result.delta)
    claim = f"its {describe_target(result)} is at most {_format_limit(chosen.limit)} with confidence {confidence}"
    return f"{claim}, as a heuristic, since some h is an estimate" if result.heuristic else claim


def name_kernel(name: str) -> str:
    """Return a kernel's name for a sentence, where a bare degree would puzzle."""
    return f"degree {name}" if name.isdigit() else name


def describe_agreement(result: SelectResult, chosen: Candidate) -> str:
    """Return a sentence on whether cross-validation picks the same kernel."""
    if result.cv_chosen is None:
        return "Cross-validation was not run; 5 folds would check the choice."
    if result.cv_chosen == result.chosen:
        return "Cross-validation agrees."
    rates = (_format_rate(candidate.cv_error_rate or 0) for candidate in (result[result.cv_chosen], chosen))
    return f"Cross-validation disagrees: it prefers {name_kernel(result.cv_chosen)}, with {' against '.join(rates)}."


def _compare_limit(chosen: Candidate) -> str:
    """Return a sentence on how far the limit lies above the real error."""
    tested = chosen.test_error_rate is not None
    real, kind = (chosen.test_error_rate, "test") if tested else (chosen.cv_error_rate, "cross-validated")
    if chosen.limit is None:
        return f"There is no limit: the bound {chosen.reason}."
    limit = f"The limit, {_format_limit(chosen.limit)}{' and so vacuous' if chosen.vacuous else ''},"
    if real is None:
        return f"{limit} cannot be compared with a real error, since none was measured."
    times = f"is {numerals.number(chosen.limit / real, 2)} times" if real else "stands against"
    return f"{limit} {times} the {kind} error of {_format_rate(real)}."


def rows(result: SelectResult) -> list[dict[str, Any]]:
    return with_scalars(result, plain(result.candidates))


def tables(result: SelectResult) -> list[ValueTable]:
    def cells(candidate: Candidate) -> dict[str, Cell]:
        return {
            "class" if result.chosen_by == "limit" else "kernel": candidate.name,
            "R²": rounded(candidate.squared_radius),
            "|w|²": rounded(candidate.squared_norm),
            "score": rounded(candidate.score),
            "h": rounded(candidate.vc_dim) if (candidate.vc_dim or 0) % 1 else candidate.vc_dim,
            "training error": share(candidate.train_error_rate),
            "capacity term": share(candidate.capacity_term, "up"),
            "heuristic limit" if result.heuristic else "limit": share(candidate.limit, "up"),
            "cross-val. error": share(candidate.cv_error_rate),
            "test error": share(candidate.test_error_rate),
        }

    records = [cells(candidate) for candidate in result.candidates]
    columns = tuple(name for name in records[0] if any(record[name] is not None for record in records))
    lines = tuple(
        Row(tuple(record[name] for name in columns), candidate.name == result.chosen, _explain_missing_limit(candidate))
        for record, candidate in zip(records, result.candidates, strict=True)
    )
    return [
        ValueTable(f"{_describe_setting(result)}. {summary(result).sentence}", columns, lines, cited=(result.bound,))
    ]


def _explain_missing_limit(candidate: Candidate) -> str:
    if candidate.reason:
        return f"The bound {candidate.reason}"
    return "The limit is vacuous" if candidate.vacuous else ""


def _describe_setting(result: SelectResult) -> str:
    return (
        f"{'Heuristic limits' if result.heuristic else 'Limits'} on the {describe_target(result)} by "
        f"{result.declaration.name_with_warnings}; l = {result.train_size:,}, "
        f"δ = {numerals.given(result.delta)} shared out"
    )


def charts(result: SelectResult) -> list[Figure]:
    ordered = (
        sorted(result.candidates, key=lambda x: x.vc_dim or 0) if result.chosen_by == "limit" else result.candidates
    )
    names = tuple(candidate.name for candidate in ordered)

    def line(label: str, values: Sequence[float | None], meaning: Meaning | None, chosen: bool = False) -> list[Series]:
        """Return a series, or none if every value is missing."""
        heights = [math.nan if value is None else value for value in values]
        series = Series(label, range(len(ordered)), heights, chosen=chosen, meaning=meaning)
        return [series] if any(value is not None for value in values) else []

    winner = result[result.chosen]
    least = winner.limit if result.chosen_by == "limit" else winner.score
    chosen = Series("chosen", [names.index(result.chosen)], [least or 0], "points", chosen=True)
    training = [candidate.train_error_rate for candidate in ordered]
    if result.chosen_by == "limit":
        series = (
            *line("limit", [candidate.limit for candidate in ordered], meaning_of_bound(result.bound), chosen=True),
            *line("capacity term", [candidate.capacity_term for candidate in ordered], meaning_of_bound(result.bound)),
            *line("training", training, "reference"),
            chosen,
        )
        choice = Chart("Structural risk minimisation", "class", "error", series, categories=names, percent=True)
    else:
        series = (*line("score", [candidate.score for candidate in ordered], "measured", chosen=True), chosen)
        choice = Chart("The score", "kernel", "score R²|w|²", series, log_y=True, categories=names)
    errors = (
        *line("training", training, "reference"),
        *line("cross-validated", [candidate.cv_error_rate for candidate in ordered], "measured"),
        *line("test", [candidate.test_error_rate for candidate in ordered], "measured", chosen=True),
    )
    real = Chart("The real errors", choice.x_label, "error", errors, categories=names, percent=True)
    setting = _describe_setting(result) if result.chosen_by == "limit" else f"{result.data}, l = {result.train_size:,}"
    return [replace(chart, setting=setting) for chart in (choice, real)]
