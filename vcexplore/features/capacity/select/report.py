"""The report of `select`."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from vcexplore.core.bounds import TARGETS
from vcexplore.features.capacity.select.result import Candidate, SelectResult
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Chart, Figure, Series
from vcexplore.report.model.summary import Line, Listing, Summary
from vcexplore.report.model.table import Cell, Row, ValueTable, rounded, share
from vcexplore.report.writers.export import with_scalars
from vcexplore.shared.result import plain

#: A column's heading, its field, and how to write it.
_Column = tuple[str, str, Callable[[float], str]]

_CHOOSE_OTHERWISE = "With a measured h, cross-validation chooses better"


def _limit(rate: float) -> str:
    return numerals.percent(rate, "up")


def _rate(rate: float) -> str:
    return numerals.percent(rate, digits=3)


def _dimension(vc_dim: float) -> str:
    return numerals.number(vc_dim, 3)


_DIMENSION: _Column = ("h", "vc_dim", _dimension)
_TRAINING: _Column = ("train", "train_error_rate", _rate)
_LIMIT: _Column = ("limit", "limit", _limit)
_TEST: _Column = ("test", "test_error_rate", _rate)
_MARGIN: tuple[_Column, ...] = (
    ("R²", "squared_radius", numerals.number),
    ("|w|²", "squared_norm", numerals.number),
    ("score", "score", numerals.number),
    _DIMENSION,
)


def summary(result: SelectResult) -> Summary:
    chosen = result[result.chosen]
    credit = ", ".join((result.bound, *result.declaration.warnings))
    limits = f"{_limited(result)} by {credit}, δ = {numerals.given(result.delta)} shared out"
    if result.chosen_by == "limit":
        columns = (_DIMENSION, _TRAINING, ("capacity", "capacity_term", _limit), _LIMIT, _TEST)
        kind = "heuristic limit" if result.heuristic else "limit"
        listing = _listing(result, "class", columns, f"Training error + capacity term = {kind} on the {limits}")
        claim = _class_claim(result, chosen)
        sentence = f"{chosen.name} has the lowest limit: {claim}."
        if not (chosen.vacuous or chosen.limit is None or result.heuristic):
            sentence += f" This holds for {result.holds_for}."
        if result.declaration.warnings:
            sentence += f" The bound is {result.bound} ({', '.join(result.declaration.warnings)})."
        headline = f"Chosen {chosen.name}: {claim}"
        if result.heuristic:
            headline += f"\n{_CHOOSE_OTHERWISE}."
            sentence += f" {_CHOOSE_OTHERWISE}: the limit tends to pick the lowest h, even where that errs far more."
        return Summary(headline, (listing,), sentence)
    errors = (_TRAINING, _LIMIT, ("cross-val.", "cv_error_rate", _rate), _TEST)
    machines = "" if result.classes == 2 else f", mean of {result.classes} machines"
    listings = (
        _listing(result, "kernel", _MARGIN, f"Margins on {result.train_size:,} examples{machines}"),
        _listing(result, "kernel", errors, f"Errors, and the heuristic limit on the {limits}"),
    )
    score, name = numerals.number(chosen.score or 0), _kernel_name(chosen.name)
    sentence = f"The least score R²|w|², {score}, chooses {name}; it comes from the data, so it is no guarantee."
    remarks = (_agreement(result, chosen), _distance(chosen))
    headline = f"Chosen {name}, by its score {score} (no guarantee)\n{remarks[0]}"
    return Summary(headline, listings, " ".join(filter(None, (sentence, *remarks))))


def _limited(result: SelectResult) -> str:
    name = TARGETS[result.target].name
    return name if result.test_size is None else f"{name} on {numerals.plural(result.test_size, 'point')}"


def _listing(result: SelectResult, first: str, columns: tuple[_Column, ...], title: str) -> Listing:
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


def _class_claim(result: SelectResult, chosen: Candidate) -> str:
    if chosen.vacuous or chosen.limit is None:
        return "every limit is vacuous, so the choice has no guarantee behind it"
    confidence = numerals.confidence(result.delta)
    claim = f"its {_limited(result)} is at most {_limit(chosen.limit)} with confidence {confidence}"
    return f"{claim}, as a heuristic, since some h is an estimate" if result.heuristic else claim


def _kernel_name(name: str) -> str:
    return f"degree {name}" if name.isdigit() else name


def _agreement(result: SelectResult, chosen: Candidate) -> str:
    if result.cv_chosen is None:
        return "Cross-validation was not run; 5 folds would check the choice."
    if result.cv_chosen == result.chosen:
        return "Cross-validation agrees."
    rates = (_rate(candidate.cv_error_rate or 0) for candidate in (result[result.cv_chosen], chosen))
    return f"Cross-validation disagrees: it prefers {_kernel_name(result.cv_chosen)}, with {' against '.join(rates)}."


def _distance(chosen: Candidate) -> str:
    tested = chosen.test_error_rate is not None
    real, kind = (chosen.test_error_rate, "test") if tested else (chosen.cv_error_rate, "cross-validated")
    if chosen.limit is None:
        return f"There is no limit: the bound {chosen.reason}."
    limit = f"The limit, {_limit(chosen.limit)}{' and so vacuous' if chosen.vacuous else ''},"
    if real is None:
        return f"{limit} cannot be compared with a real error, since none was measured."
    times = f"is {numerals.number(chosen.limit / real, 2)} times" if real else "stands against"
    return f"{limit} {times} the {kind} error of {_rate(real)}."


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
        Row(tuple(record[name] for name in columns), candidate.name == result.chosen, _remark(candidate))
        for record, candidate in zip(records, result.candidates, strict=True)
    )
    return [ValueTable(f"{_setting(result)}. {summary(result).sentence}", columns, lines, cited=(result.bound,))]


def _remark(candidate: Candidate) -> str:
    if candidate.reason:
        return f"The bound {candidate.reason}"
    return "The limit is vacuous" if candidate.vacuous else ""


def _setting(result: SelectResult) -> str:
    return (
        f"{'Heuristic limits' if result.heuristic else 'Limits'} on the {_limited(result)} by "
        f"{result.declaration.name_with_warnings}; l = {result.train_size:,}, "
        f"δ = {numerals.given(result.delta)} shared out"
    )


def charts(result: SelectResult) -> list[Figure]:
    ordered = (
        sorted(result.candidates, key=lambda x: x.vc_dim or 0) if result.chosen_by == "limit" else result.candidates
    )
    names = tuple(candidate.name for candidate in ordered)

    def lines(**fields: str) -> tuple[Series, ...]:
        columns = {label: [getattr(candidate, field) for candidate in ordered] for field, label in fields.items()}
        return tuple(
            Series(label, range(len(ordered)), [math.nan if value is None else value for value in values])
            for label, values in columns.items()
            if any(value is not None for value in values)
        )

    least = getattr(result[result.chosen], result.chosen_by)
    chosen = Series("chosen", [names.index(result.chosen)], [least], "points", chosen=True)
    if result.chosen_by == "limit":
        series = lines(limit="limit", capacity_term="capacity term", train_error_rate="training")
        choice = Chart(
            "Structural risk minimisation", "class", "error", (*series, chosen), categories=names, percent=True
        )
    else:
        choice = Chart(
            "The score",
            "kernel",
            "score R²|w|²",
            (*lines(score="score"), chosen),
            log_y=True,
            categories=names,
        )
    errors = lines(train_error_rate="training", cv_error_rate="cross-validated", test_error_rate="test")
    real = Chart("The real errors", choice.x_label, "error", errors, categories=names, percent=True)
    setting = _setting(result) if result.chosen_by == "limit" else f"{result.data}, l = {result.train_size:,}"
    return [replace(chart, setting=setting) for chart in (choice, real)]
