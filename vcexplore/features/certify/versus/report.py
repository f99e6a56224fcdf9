"""The report of `versus`."""

from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from typing import Any

from vcexplore.core.heldout.losses import GAFFKE
from vcexplore.features.certify.certify import statement
from vcexplore.features.certify.claim.conditions import NOT_COVERED, random_sample, right_labels, unseen_cases
from vcexplore.features.certify.claim.description import Condition, Description, Subject, count_cases, shorten_title
from vcexplore.features.certify.versus.charts import differences_chart, search_chart
from vcexplore.features.certify.versus.contest import VersusResult
from vcexplore.features.certify.versus.pairs import Ends, Pair
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Figure
from vcexplore.report.model.summary import Line, Listing
from vcexplore.report.model.table import Number, Row, ValueTable, outwards, share
from vcexplore.report.writers.export import scalars
from vcexplore.shared.result import plain

_MOST_CHARTED = 15
_MOST_NAMES = 6
_TEST_NAMES = {"mcnemar": "McNemar's exact test", GAFFKE.id: "Gaffke's test of the groups' error rates"}
_INTERVAL_METHOD = f"A proved interval is Gaffke's, and two-sided ({GAFFKE.origin})."


def describe(result: VersusResult) -> Description:
    names = [model.name for model in result.models]
    models = "two models" if not names else f"models {_list_names(names)}"
    if len(names) > _MOST_NAMES:
        models = f"{len(names):,} models"
    subject = Subject(models, count_cases(result.holdout_size, result.groups), result.file, result.label)
    return _describe_two(result, subject) if len(result.pairs) == 1 else _describe_many(result, subject)


def _describe_two(result: VersusResult, subject: Subject) -> Description:
    (pair,) = result.pairs
    first, second = _name_model(result, pair.first), _name_model(result, pair.second)
    low, high = pair.joint_difference
    assurance = statement.assurance(result.delta)
    rate = "true error rate" if result.groups is None else "true error rate, averaged over groups,"
    if pair.better is None:
        finding = f"no difference is shown between {first} and {second}"
        meaning = (
            f"That does not mean that they are equal: {assurance}, the {rate} of {first} minus that of {second} is "
            f"anywhere from {_format_ends(pair.joint_difference)} percentage points."
        )
    else:
        better, worse = (first, second) if pair.better == pair.first else (second, first)
        least, most = (-high, -low) if pair.better == pair.first else (low, high)
        caution = "; this interval is more cautious than the test, and still reaches 0" if least <= 0 else ""
        finding = f"{better} is better than {worse}"
        lower_by = f"{_format_ends((least, most))} percentage points"
        meaning = f"{assurance.capitalize()}, its {rate} is lower by {lower_by}{caution}."
    p_value = f"p = {_format_probability(pair.adjusted_p_value)}"
    adjusted = f", adjusted for {result.tried:,} models tried" if result.tests > 1 else ""
    difference = f"{pair.first} minus {pair.second}"
    return Description(
        subject=subject,
        observed=[
            ("held-out difference", f"{_format_points(pair.observed_difference)} points of error rate, {difference}"),
            ("wrong alone", f"{pair.first} in {pair.only_first:,} cases, {pair.second} in {pair.only_second:,}"),
            *_errors_facts(result),
        ],
        finding=finding,
        assurance=f"with {p_value}",
        further=[f"True error rate, {difference}: {_format_ends(pair.joint_difference)} points, {assurance}"],
        terms=_terms(result),
        sentences=[
            f"{finding} ({p_value}{adjusted}, against δ = {numerals.given(result.delta)}).",
            f"This is {_TEST_NAMES[result.test]}, on {subject.evidence}.",
            meaning,
            _INTERVAL_METHOD,
        ],
        conditions=_list_conditions(result),
        closing=[NOT_COVERED],
    )


def _describe_many(result: VersusResult, subject: Subject) -> Description:
    finding = _verdict_on_many(result) if result.baseline is None else _verdict_on_rivals(result)
    sentences = [
        f"{finding}.",
        f"Each pair had {_TEST_NAMES[result.test]} on {subject.evidence}.",
        f"Holm's method adjusts for {result.tests:,} pairs, so the chance that any two equally good models are told "
        f"apart is at most {numerals.given(result.delta)}.",
    ]
    if any(pair.better is None for pair in result.pairs):
        sentences.append(
            "Where no difference is shown, the models need not be equal: see how far apart they may still be."
        )
    return Description(
        subject=subject,
        observed=_errors_facts(result),
        finding=finding,
        assurance=statement.assurance(result.delta),
        terms=_terms(result),
        tables=[partial(_pairs_listing, result), partial(_models_listing, result)],
        sentences=[*sentences, _INTERVAL_METHOD],
        conditions=_list_conditions(result),
        closing=[NOT_COVERED],
    )


def _errors_facts(result: VersusResult) -> list[tuple[str, str]]:
    """Return a row with the best models' held-out error rates, if they are known."""
    rates = [f"{model.name} {statement.seen(model.observed_risk)}" for model in result.models[:_MOST_NAMES]]
    more = ", …" if len(result.models) > _MOST_NAMES else ""
    return [("held-out error rates", ", ".join(rates) + more)] if rates else []


def _terms(result: VersusResult) -> list[tuple[str, str]]:
    tried = [("models tried", f"{result.tried:,}, which p and the intervals allow for")] if result.tests > 1 else []
    test = "McNemar's test; " if result.groups is None else ""
    return [*tried, ("method", test + statement.PREPRINT[1])]


def _list_conditions(result: VersusResult) -> list[Condition]:
    conditions = [random_sample(result.subset, result.group), right_labels()]
    if result.baseline is None:
        return [*conditions, unseen_cases(f"{result.tried:,}")]
    others = "one other model was" if result.tried == 1 else f"{result.tried:,} other models were"
    unseen = "the cases had no part in making any of the models"
    named = Condition(
        f"the baseline was named in advance, and at most {others} scored",
        f"the baseline was named in advance, and no more than {others} scored on these cases",
    )
    return [*conditions, named, Condition(unseen, unseen)]


def _verdict_on_many(result: VersusResult) -> str:
    """Return how the model with the fewest errors stands against each of the others."""
    best = result.models[0].name
    beaten: list[str] = []
    unsettled: list[str] = []
    for pair in _best_first(result):
        if best in (pair.first, pair.second):
            (beaten if pair.better == best else unsettled).append(pair.second if pair.first == best else pair.first)
    claims = []
    if beaten:
        claims.append(f"it is better than {_list_names(beaten) if unsettled else 'each of the others'}")
    if unsettled:
        claims.append(f"no difference is shown from {_list_names(unsettled)}")
    return f'model "{best}" has the lowest held-out error rate; {", and ".join(claims)}'


def _verdict_on_rivals(result: VersusResult) -> str:
    """Return how each model stands against the baseline."""
    pairs = _best_first(result)
    better = [pair.first for pair in pairs if pair.better == pair.first]
    worse = [pair.first for pair in pairs if pair.better == pair.second]
    unsettled = [pair.first for pair in pairs if pair.better is None]
    claims = [
        f"{_list_names(names, 'models')} {'is' if len(names) == 1 else 'are'} {word}"
        for names, word in ((better, "better"), (worse, "worse"))
        if names
    ]
    if unsettled:
        claims.append(f"no difference is shown for {_list_names(unsettled, 'models')}")
    return f'against the baseline "{result.baseline}", {"; ".join(claims)}'


def _pairs_listing(result: VersusResult, most_rows: int) -> Listing:
    lines = tuple(
        Line(
            (
                f"{pair.first} − {pair.second}",
                _format_points(pair.observed_difference),
                _format_ends(pair.joint_difference),
                _format_probability(pair.adjusted_p_value),
                pair.verdict,
            ),
            "plain" if pair.better is None else "best",
        )
        for pair in _best_first(result)[:most_rows]
    )
    title = shorten_title("Differences in error rate, in percentage points", most_rows, len(result.pairs), "best pairs")
    return Listing(("pair", "held out", "true, all at once", "p", "verdict"), lines, title, (1, 2, 3))


def _models_listing(result: VersusResult, most_rows: int) -> Listing:
    lines = tuple(
        Line((model.name, f"{model.errors:,}", statement.seen(model.observed_risk)))
        for model in result.models[:most_rows]
    )
    title = shorten_title("On the held-out cases", most_rows, len(result.models), "best")
    return Listing(("model", "errors", "error rate"), lines, title, (1, 2))


def _best_first(result: VersusResult) -> list[Pair]:
    """Return the pairs, those of the models with the fewest errors first."""
    rank = {model.name: index for index, model in enumerate(result.models)}
    return sorted(result.pairs, key=lambda pair: sorted((rank.get(pair.first, 0), rank.get(pair.second, 0))))


def _name_model(result: VersusResult, name: str) -> str:
    """Return what a sentence calls one of two models."""
    if not result.models:
        return f"the {name} model"
    return f'the baseline "{name}"' if name == result.baseline else f'model "{name}"'


def _list_names(names: list[str], kind: str = "others") -> str:
    """Return the names in quotation marks, or only their number if they are many."""
    if len(names) > _MOST_NAMES:
        return f"{len(names):,} {kind}"
    return numerals.listed([f'"{name}"' for name in names])


def _format_probability(value: float | str) -> str:
    return numerals.number(Decimal(str(value)), 3, "up")


def _format_points(difference: float, direction: numerals.Direction = "nearest") -> str:
    """Format a difference of rates in percentage points. Adding 0.0 turns a negative zero into a plain one."""
    return numerals.percent(difference + 0.0, direction, 3).removesuffix("%")


def _format_ends(ends: Ends) -> str:
    return f"{_format_points(ends[0], 'down')} to {_format_points(ends[1], 'up')}"


def rows(result: VersusResult) -> list[dict[str, Any]]:
    shared = {name: value for name, value in scalars(result).items() if name != "statement"}
    pairs = plain(result.pairs)
    for pair in pairs:
        for name in ("difference", "joint_difference", "approximate_difference"):
            pair[f"{name}_low"], pair[f"{name}_high"] = pair.pop(name) or (None, None)
    return [pair | shared for pair in pairs]


def tables(result: VersusResult) -> list[ValueTable]:
    rows = tuple(
        Row(
            (
                f"{pair.first} − {pair.second}",
                pair.only_first,
                pair.only_second,
                Number(Decimal(str(pair.adjusted_p_value)), "up"),
                share(pair.observed_difference),
                outwards(*pair.joint_difference, "%"),
                pair.verdict,
            ),
            best=pair.better is not None,
        )
        for pair in _best_first(result)
    )
    columns = (
        "pair",
        "only first wrong",
        "only second wrong",
        "adjusted p",
        "difference",
        "true difference",
        "verdict",
    )
    caption = f"{result.statement} The intervals hold together with confidence {numerals.confidence(result.delta)}."
    return [ValueTable(caption, columns, rows, cited=tuple(dict.fromkeys((result.test, GAFFKE.id, "holm"))))]


def charts(result: VersusResult) -> Iterator[Figure]:
    setting = f"{count_cases(result.holdout_size, result.groups)}, confidence {numerals.confidence(result.delta)}"
    pairs = _best_first(result)[:_MOST_CHARTED]
    yield differences_chart(result, pairs, setting)
    if result.groups is None:
        yield search_chart(result, pairs[0], setting)
