"""The report of `versus`."""

import math
from decimal import Decimal
from typing import Any

import numpy as np

from vcexplore.core.heldout.estimates import mean_intervals
from vcexplore.core.heldout.losses import GAFFKE
from vcexplore.core.heldout.paired import Disagreements
from vcexplore.features.certify.certify import statement
from vcexplore.features.certify.certify.command import CLAIM_DELTA
from vcexplore.features.certify.versus.pairs import Ends, Pair, joint_level
from vcexplore.features.certify.versus.query import VersusResult
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Chart, Figure, Interval, IntervalChart, Series
from vcexplore.report.model.summary import Line, Listing, Summary, facts
from vcexplore.report.model.table import Number, Row, ValueTable, outwards, share
from vcexplore.report.writers.export import scalars
from vcexplore.shared.result import plain

_MOST_PAIRS = 15
_MOST_NAMES = 6
_TEST_NAMES = {"mcnemar": "McNemar's exact test", GAFFKE.id: "Gaffke's test of the groups' error rates"}
_NOT_EQUAL = "That does not mean that they are equal"


def summary(result: VersusResult) -> Summary:
    if len(result.pairs) == 1:
        headline, details = _verdict_on_two(result, result.pairs[0])
        listings: tuple[Listing, ...] = (_one_pair(result, result.pairs[0]),)
    else:
        headline = _verdict_on_many(result) if result.baseline is None else _verdict_on_rivals(result)
        details = _method_for_many(result)
        listings = _many_pairs(result)
    asides = []
    if len(result.pairs) > _MOST_PAIRS:
        asides.append(f"Of {len(result.pairs):,} pairs, those of the best models are shown; JSON and CSV have all.")
    scored = f"no more than {result.tried:,} models were scored on these cases"
    if result.baseline is not None:
        others = "one other model was" if result.tried == 1 else f"{result.tried:,} other models were"
        scored = f"the baseline was named in advance, and no more than {others} scored on these cases"
    fixed = f"{scored}, which had no part in making any of them"
    conditions = statement.numbered([*statement.sampling(result.group), fixed])
    brief = _in_brief(result.pairs[0]) if len(result.pairs) == 1 else headline
    method = f"A proved interval is Gaffke's ({GAFFKE.origin})."
    sentence = f"{headline}. {details} {method} This holds provided that {conditions}."
    return Summary(brief, listings, sentence, tuple(asides))


def _in_brief(pair: Pair) -> str:
    verdict = "No difference shown" if pair.better is None else f"Better model: {pair.better}"
    difference = (
        f"{_points(pair.joint_difference)} points: the true error rate of {pair.first} minus that of {pair.second}"
    )
    return f"{verdict} (p = {_probability(pair.adjusted_p_value)})\n{difference}"


def _verdict_on_two(result: VersusResult, pair: Pair) -> tuple[str, str]:
    adjusted = f", adjusted for {result.tried:,} models tried" if result.tests > 1 else ""
    test = f"p = {_probability(pair.adjusted_p_value)}{adjusted}, against δ = {numerals.given(result.delta)}"
    tested = f"This is {_TEST_NAMES[result.test]}, on {_evidence(result)}."
    first, second = _in_prose(result, pair.first), _in_prose(result, pair.second)
    low, high = pair.joint_difference
    with_confidence = f"with confidence {numerals.confidence(result.delta)}"
    rate = "true error rate" if result.groups is None else "true error rate, averaged over groups,"
    if pair.better is None:
        return (
            f"No difference is shown between {first} and {second} ({test})",
            f"{_NOT_EQUAL}: {with_confidence}, the {rate} of {first} minus that of {second} is anywhere from "
            f"{_points(pair.joint_difference)} percentage points. {tested}",
        )
    better, worse = (first, second) if pair.better == pair.first else (second, first)
    least, most = (-high, -low) if pair.better == pair.first else (low, high)
    caution = "; this interval is more cautious than the test, and still reaches 0" if least <= 0 else ""
    return (
        f"{better[0].upper()}{better[1:]} is better than {worse} ({test})",
        f"{with_confidence.capitalize()}, its {rate} is lower by {_points((least, most))} percentage points{caution}. "
        f"{tested}",
    )


def _verdict_on_many(result: VersusResult) -> str:
    best = result.models[0].name
    beaten: list[str] = []
    unsettled: list[str] = []
    for pair in _best_first(result):
        if best in (pair.first, pair.second):
            (beaten if pair.better == best else unsettled).append(pair.second if pair.first == best else pair.first)
    claims = []
    if beaten:
        claims.append(f"it is better than {_names(beaten) if unsettled else 'each of the others'}")
    if unsettled:
        claims.append(f"no difference is shown from {_names(unsettled)}")
    return f'Model "{best}" has the lowest held-out error rate; {", and ".join(claims)}'


def _verdict_on_rivals(result: VersusResult) -> str:
    better, worse, unsettled = (
        [pair.first for pair in _best_first(result) if is_so(pair)]
        for is_so in (_is_won_by_first, lambda pair: pair.better == pair.second, lambda pair: pair.better is None)
    )
    claims = [
        f"{_names(names, 'models')} {'is' if len(names) == 1 else 'are'} {word}"
        for names, word in ((better, "better"), (worse, "worse"))
        if names
    ]
    if unsettled:
        claims.append(f"no difference is shown for {_names(unsettled, 'models')}")
    return f'Against the baseline "{result.baseline}", {"; ".join(claims)}'


def _is_won_by_first(pair: Pair) -> bool:
    return pair.better == pair.first


def _method_for_many(result: VersusResult) -> str:
    details = (
        f"Each pair had {_TEST_NAMES[result.test]} on {_evidence(result)}, adjusted by Holm's method for "
        f"{result.tests:,} pairs, so the chance that any two equally good models are told apart is at most "
        f"{numerals.given(result.delta)}."
    )
    if any(pair.better is None for pair in result.pairs):
        details += " Where no difference is shown, the models need not be equal: see how far apart they may still be."
    return details


def _one_pair(result: VersusResult, pair: Pair) -> Listing:
    lines = [
        ("verdict", pair.verdict),
        ("p-value", _probability(pair.p_value)),
        *([(f"for {result.tried:,} models tried", _probability(pair.adjusted_p_value))] if result.tests > 1 else []),
        (
            f"{pair.first} minus {pair.second}",
            f"{_point(pair.observed_difference)} percentage points of held-out error",
        ),
        ("true difference", f"{_points(pair.joint_difference)}, proved"),
    ]
    if pair.approximate_difference is not None and result.tests == 1:
        lines.append(("by Tango", f"{_points(pair.approximate_difference)}, approximate"))
    return facts(
        *lines,
        (f"only {pair.first} is wrong", f"{pair.only_first:,}"),
        (f"only {pair.second} is wrong", f"{pair.only_second:,}"),
        *((f"errors of {model.name}", f"{model.errors:,}") for model in result.models),
        ("evidence", _evidence(result)),
        ("confidence", numerals.confidence(result.delta)),
    )


def _many_pairs(result: VersusResult) -> tuple[Listing, ...]:
    tests, intervals = [], []
    for pair in _best_first(result)[:_MOST_PAIRS]:
        name, approximate = f"{pair.first} − {pair.second}", pair.approximate_difference
        wrong = f"{pair.only_first:,} : {pair.only_second:,}"
        cells = (name, wrong, _probability(pair.p_value), _probability(pair.adjusted_p_value), pair.verdict)
        tests.append(Line(cells, "plain" if pair.better is None else "best"))
        ends = (_points(pair.joint_difference), _points(pair.difference), _points(approximate) if approximate else "–")
        intervals.append(Line((name, _point(pair.observed_difference), *ends)))
    models = tuple(
        Line((model.name, f"{model.errors:,}", statement.seen(model.observed_risk)))
        for model in result.models[:_MOST_PAIRS]
    )
    return (
        Listing(("pair", "only one wrong", "p", "Holm's p", "verdict"), tuple(tests), "", (1, 2, 3)),
        Listing(
            ("pair", "held out", "all at once", "on its own", "Tango (approximate)"),
            tuple(intervals),
            "Differences in true error rate, in percentage points, "
            f"with confidence {numerals.confidence(result.delta)}",
            (1, 2, 3, 4),
        ),
        Listing(("model", "errors", "error rate"), models, f"On {_evidence(result)}", (1, 2)),
    )


def _best_first(result: VersusResult) -> list[Pair]:
    rank = {model.name: at for at, model in enumerate(result.models)}
    return sorted(result.pairs, key=lambda pair: sorted((rank.get(pair.first, 0), rank.get(pair.second, 0))))


def _evidence(result: VersusResult) -> str:
    if result.groups is None:
        return numerals.plural(result.holdout_size, "held-out case")
    return f"{numerals.plural(result.groups, 'held-out group')} ({result.holdout_size:,} rows)"


def _in_prose(result: VersusResult, name: str) -> str:
    kind = "baseline" if name == result.baseline else "model"
    return f'{"the " * (kind != "model")}{kind} "{name}"' if result.models else f"the {name} model"


def _names(names: list[str], kind: str = "others") -> str:
    if len(names) > _MOST_NAMES:
        return f"{len(names):,} {kind}"
    return numerals.listed([f'"{name}"' for name in names])


def _probability(value: float | str) -> str:
    return numerals.number(Decimal(str(value)), 3, "up")


def _point(share: float, direction: numerals.Direction = "nearest") -> str:
    return numerals.percent(share + 0.0, direction, 3).removesuffix("%")


def _points(ends: Ends) -> str:
    return f"{_point(ends[0], 'down')} to {_point(ends[1], 'up')}"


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


def charts(result: VersusResult) -> list[Figure]:
    intervals = []
    for pair in _best_first(result)[:_MOST_PAIRS]:
        name, observed = f"{pair.first} − {pair.second}", pair.observed_difference
        intervals.append(Interval(name, *pair.joint_difference, observed, "plain" if pair.better is None else "best"))
        if pair.approximate_difference is not None and result.tests == 1:
            intervals.append(Interval("by Tango", *pair.approximate_difference, observed, "approximate"))
    setting = f"{_evidence(result)}, confidence {numerals.confidence(result.delta)}"
    figures: list[Figure] = [
        IntervalChart(
            "The difference in true error rate",
            "difference; below 0, the first is better",
            tuple(intervals),
            interval_label="proved" if result.tests == 1 else "proved, for all pairs at once",
            value_label="held out",
            percent=True,
            borders=(0.0,),
            setting=setting,
        )
    ]
    return figures if result.groups is not None else [*figures, _search_chart(result, setting)]


def _search_chart(result: VersusResult, setting: str) -> Chart:
    """The interval for the two best models, had they been picked from more."""
    pair, delta = _best_first(result)[0], CLAIM_DELTA.check(result.delta)
    seen = Disagreements(pair.only_first, pair.only_second, result.holdout_size)
    tried = np.unique(np.geomspace(1 if result.baseline else 2, max(10**4, result.tried), 20).round())
    tests = [int(count) if result.baseline else math.comb(int(count), 2) for count in tried]
    intervals = [mean_intervals([seen.estimate], joint_level(delta, count))[0] for count in tests]
    low, high = 100 * np.array(intervals).T
    series = (
        Series("upper end", tried, high),
        Series("lower end", tried, low),
        Series("no difference", tried[[0, -1]], [0, 0]),
        Series("yours", [result.tried] * 2, [100 * end for end in pair.joint_difference], "points"),
    )
    y_label = f"{pair.first} − {pair.second}, in points"
    return Chart("The cost of trying more models", "models tried", y_label, series, log_x=True, setting=setting)
