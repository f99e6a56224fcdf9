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
from vcexplore.features.certify.versus.pairs import Pair
from vcexplore.features.certify.versus.scale import Scale
from vcexplore.params.numbers import written
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Figure
from vcexplore.report.model.summary import Line, Listing
from vcexplore.report.model.table import Number, Row, ValueTable, outwards
from vcexplore.report.writers.export import scalars
from vcexplore.shared.result import plain

_MOST_CHARTED = 15
_MOST_NAMES = 6
_INTERVAL_METHOD = f"A proved interval is Gaffke's, and two-sided ({GAFFKE.origin})."


def describe(result: VersusResult) -> Description:
    names = [model.name for model in result.models]
    kind = "models" if result.loss_range is None else "losses"
    models = "two models" if not names else f"{kind} {_list_names(names)}"
    if len(names) > _MOST_NAMES:
        models = f"{len(names):,} {kind}"
    subject = Subject(models, count_cases(result.holdout_size, result.groups), result.file, result.label)
    return _describe_two(result, subject) if len(result.pairs) == 1 else _describe_many(result, subject)


def _describe_two(result: VersusResult, subject: Subject) -> Description:
    (pair,), scale = result.pairs, Scale.of(result)
    first, second = _name_model(result, pair.first), _name_model(result, pair.second)
    low, high = pair.joint_difference
    assurance = statement.assurance(result.delta)
    rate = scale.true if result.groups is None else f"{scale.true}, averaged over groups,"
    if pair.better is None:
        finding = f"no difference is shown between {first} and {second}"
        meaning = (
            f"That does not mean that they are equal: {assurance}, the {rate} of {first} minus that of {second} is "
            f"anywhere from {scale.format_ends(pair.joint_difference)}{scale.full_points}."
        )
    else:
        better, worse = (first, second) if pair.better == pair.first else (second, first)
        least, most = (-high, -low) if pair.better == pair.first else (low, high)
        caution = "; this interval is more cautious than the test, and still reaches 0" if least <= 0 else ""
        finding = f"{better} is better than {worse}"
        lower_by = f"{scale.format_ends((least, most))}{scale.full_points}"
        meaning = f"{assurance.capitalize()}, its {rate} is lower by {lower_by}{caution}."
    p_value = f"p = {_format_probability(pair.adjusted_p_value)}"
    adjusted = f", adjusted for {result.tried:,} models tried" if result.tests > 1 else ""
    difference = f"{pair.first} minus {pair.second}"
    interval = scale.format_ends(pair.joint_difference) + scale.points
    in_unit, counted = (" points of error rate", "wrong alone") if scale.unit else (" in mean loss", "higher loss")
    return Description(
        subject=subject,
        observed=[
            ("held-out difference", f"{scale.format_difference(pair.observed_difference)}{in_unit}, {difference}"),
            (counted, f"{pair.first} in {pair.only_first:,} cases, {pair.second} in {pair.only_second:,}"),
            *_errors_facts(result),
        ],
        finding=finding,
        assurance=f"with {p_value}",
        further=[f"{scale.true.capitalize()}, {difference}: {interval}, {assurance}"],
        terms=_list_terms(result),
        sentences=[
            f"{finding} ({p_value}{adjusted}, against δ = {numerals.given(result.delta)}).",
            f"This is {_name_test(result)}, on {subject.evidence}.",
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
        f"Each pair had {_name_test(result)} on {subject.evidence}.",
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
        terms=_list_terms(result),
        tables=[partial(_pairs_listing, result), partial(_models_listing, result)],
        sentences=[*sentences, _INTERVAL_METHOD],
        conditions=_list_conditions(result),
        closing=[NOT_COVERED],
    )


def _name_test(result: VersusResult) -> str:
    if result.loss_range is not None:
        return "Gaffke's test of the differences in loss"
    return "McNemar's exact test" if result.groups is None else "Gaffke's test of the groups' error rates"


def _errors_facts(result: VersusResult) -> list[tuple[str, str]]:
    """Return a row with the best models' held-out error rates or mean losses, if they are known."""
    scale = Scale.of(result)
    rates = [f"{model.name} {scale.format_mean(model.observed_risk)}" for model in result.models[:_MOST_NAMES]]
    more = ", …" if len(result.models) > _MOST_NAMES else ""
    return (
        [("held-out error rates" if scale.unit else "held-out mean losses", ", ".join(rates) + more)] if rates else []
    )


def _list_terms(result: VersusResult) -> list[tuple[str, str]]:
    """Return rows of (label, text) on the models tried and the method."""
    tried = [("models tried", f"{result.tried:,}, which p and the intervals allow for")] if result.tests > 1 else []
    test = "McNemar's test; " if result.test != GAFFKE.id else ""
    return [*tried, ("method", test + statement.PREPRINT[1])]


def _list_conditions(result: VersusResult) -> list[Condition]:
    conditions = [random_sample(result.subset, result.group), right_labels()]
    if result.loss_range is not None:
        outside = "no loss can lie outside {} to {}".format(*map(written, result.loss_range))
        conditions.append(Condition(outside, f"{outside}, a range that was not picked for its result"))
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
    return f'model "{best}" has the lowest held-out {Scale.of(result).observed}; {", and ".join(claims)}'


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
    scale = Scale.of(result)
    lines = tuple(
        Line(
            (
                f"{pair.first} − {pair.second}",
                scale.format_difference(pair.observed_difference),
                scale.format_ends(pair.joint_difference),
                _format_probability(pair.adjusted_p_value),
                pair.verdict,
            ),
            "plain" if pair.better is None else "best",
        )
        for pair in _best_first(result)[:most_rows]
    )
    title = f"Differences in {scale.observed}" + (f", in{scale.full_points}" if scale.unit else "")
    title = shorten_title(title, most_rows, len(result.pairs), "best pairs")
    return Listing(("pair", "held out", "true, all at once", "p", "verdict"), lines, title, (1, 2, 3))


def _models_listing(result: VersusResult, most_rows: int) -> Listing:
    scale = Scale.of(result)
    lines = tuple(
        Line((model.name, *([f"{model.errors:,}"] if scale.unit else []), scale.format_mean(model.observed_risk)))
        for model in result.models[:most_rows]
    )
    columns = ("model", *(["errors"] if scale.unit else []), scale.observed)
    title = shorten_title("On the held-out cases", most_rows, len(result.models), "best")
    return Listing(columns, lines, title, tuple(range(1, len(columns))))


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


def rows(result: VersusResult) -> list[dict[str, Any]]:
    shared = {name: value for name, value in scalars(result).items() if name != "statement"}
    if result.loss_range is not None:
        shared["loss_low"], shared["loss_high"] = result.loss_range
    pairs = plain(result.pairs)
    for pair in pairs:
        for name in ("difference", "joint_difference", "approximate_difference"):
            pair[f"{name}_low"], pair[f"{name}_high"] = pair.pop(name) or (None, None)
    return [pair | shared for pair in pairs]


def tables(result: VersusResult) -> list[ValueTable]:
    unit = Scale.of(result).unit
    rows = tuple(
        Row(
            (
                f"{pair.first} − {pair.second}",
                pair.only_first,
                pair.only_second,
                Number(Decimal(str(pair.adjusted_p_value)), "up"),
                Number(pair.observed_difference, "nearest", unit),
                outwards(*pair.joint_difference, unit),
                pair.verdict,
            ),
            best=pair.better is not None,
        )
        for pair in _best_first(result)
    )
    columns = (
        "pair",
        *(("only first wrong", "only second wrong") if unit else ("first higher", "second higher")),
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
    if result.test != GAFFKE.id:
        yield search_chart(result, pairs[0], setting)
