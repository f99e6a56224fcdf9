"""The report of `compare`."""

import math
from typing import Any

from vcexplore.base.errors import VcexploreError
from vcexplore.core.bounds import BOUNDS, TARGETS, Target, bound_inputs
from vcexplore.features.bounds.compare.advice import advise, quoted_in_advice, useful_choices
from vcexplore.features.bounds.compare.featured import featured_ids
from vcexplore.features.bounds.compare.query import compare
from vcexplore.features.bounds.compare.ranking import BoundLimit, CompareResult
from vcexplore.features.bounds.compare.sweep import report as sweep
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Figure
from vcexplore.report.model.summary import Emphasis, Line, Listing, Summary, facts
from vcexplore.report.model.table import Row, ValueTable, limit, share, times
from vcexplore.report.wording.bounds import (
    ASSUMED_ON_ONE_SCALE,
    ASSUMPTIONS,
    SIDE_WORDS,
    claims_by_scope,
    credit,
    footnote,
    inputs_in_words,
    name_and_id,
    name_with_remarks,
    other_scopes,
    pointer_to_certify,
    remarks_on,
    scopes_by_name,
    unanswered,
    unanswered_table,
)
from vcexplore.report.writers.export import with_scalars
from vcexplore.shared.command import capitalised
from vcexplore.shared.parameters.figures import ShownAs
from vcexplore.shared.result import plain

#: The heading of a margin divided by the least margin on the same target.
RATIO_HEADING = "margin ÷ best"

_SHARES = "A classical limit spends 0.9δ on the true risk, and 0.1δ on the luck of the test points."
_MOVED = (
    "for a model that never saw the test points. Its formula gives a risk q at 0.9δ, and n new points at that risk "
    "pass this limit with chance at most 0.1δ."
)
_MIRRORED = "1 minus the formula's limit with right and wrong swapped, and at least 0."


def summary(result: CompareResult) -> Summary:
    advice = useful_choices(result)[:1]
    setting = facts(
        *[("use", name_with_remarks(result[choice.id])) for choice in advice],
        ("sizes", numerals.sizes(result.train_size, result.test_size)),
        _describe_errors(result),
        *_describe_learner(result),
        ("level", f"δ = {numerals.given(result.delta)}"),
        ("source", numerals.origin(result.source)),
        best=0 if advice else -1,
    )
    ranked, featured = result.as_ranked, featured_ids(result)
    applying = [bound for bound in ranked.bounds if bound.limit is not None]
    shown = [bound for bound in applying if bound.id in featured]
    claimed = [bound for group in _group_by_approach(ranked) for bound in _choose_claims(result, group)]
    silent = [bound for bound in ranked.bounds if bound.reason]
    if hidden := len(applying) - len(shown):
        silent = [bound for bound in silent if not bound.built_in]
    asides = (
        *other_scopes((bound for bound in shown if not bound.vacuous), {bound.holds_for for bound in claimed}),
        *unanswered((bound.id, bound.reason or "") for bound in silent),
        *([f"--all shows {numerals.plural(hidden, 'more bound')}, and --formula ID works one out."] if hidden else []),
        *([_SHARES] if any(bound.approach != TARGETS[bound.target].approach for bound in applying) else []),
        *pointer_to_certify(result, applying),
    )
    listings = (
        _make_listing(result, [row for row in shown if row.target == target]) for target in _list_targets(ranked)
    )
    return Summary(headline(result), (setting, *listings), _describe_claims(result, claimed), asides)


def _list_targets(result: CompareResult) -> list[Target]:
    """Return the targets on which some bound has a limit."""
    return list(dict.fromkeys(bound.target for bound in result.bounds if bound.limit is not None))


def _group_by_approach(result: CompareResult) -> list[list[BoundLimit]]:
    """Return the bounds that have a limit, the tightest first, for each target and approach."""
    applying = [bound for bound in result.bounds if bound.limit is not None]
    groups = (
        [bound for bound in applying if (bound.target, bound.approach) == (target, approach)]
        for target in TARGETS
        for approach in ASSUMPTIONS
    )
    return [group for group in groups if group]


def _make_listing(result: CompareResult, rows: list[BoundLimit]) -> Listing:
    """Return the table of the rows on one target."""
    quantity = TARGETS[rows[0].target]
    limits = f"{SIDE_WORDS[result.side].limits.lower()} on {quantity.meaning}"
    kind: tuple[str, ...] = ()
    if sweep.shares_a_scale(result, rows[0].target):
        title, kind = f"Transductive against classical: {limits}", ("kind",)
    else:
        title = f"{quantity.approach.capitalize()}: {limits}. They assume {ASSUMPTIONS[quantity.approach].plain}."

    def make_line(row: BoundLimit) -> Line:
        cells, emphasis = ranked_cells(row)
        return Line((row.id, row.declaration.name, *[row.approach] * len(kind), *cells), emphasis)

    columns = ("id", "bound", *kind, "limit", RATIO_HEADING, "")
    return Listing(columns, tuple(map(make_line, rows)), title, (2 + len(kind), 3 + len(kind)))


def _describe_errors(result: CompareResult) -> tuple[str, str]:
    """Return the label and the text of the row on the training errors."""
    if result.kinds == ("posterior",):
        return "training error", f"{numerals.percent(result.train_error_rate, digits=6)}, the mean over the posterior"
    errors = numerals.errors(result.train_errors, result.train_size)
    return "training errors", f"{errors}, outside the points kept" if "compression" in result.kinds else errors


def _describe_learner(result: CompareResult) -> list[tuple[str, str]]:
    """Return rows of (label, text) on the capacity and on the bounds' own inputs."""
    lines = [("capacity", numerals.capacity(result))] if "class" in result.kinds else []
    return [*lines, ("given", ", ".join(inputs_in_words(result).values()))] if result.given_inputs else lines


def _choose_claims(result: CompareResult, group: list[BoundLimit]) -> list[BoundLimit]:
    """Return the rows of a group that the sentence quotes: the recommended ones, or else the tightest built-in one.

    A user's own bound, which nobody has checked, comes before them if it is the tightest of all.
    """
    useful = [bound for bound in group if not bound.vacuous]
    recommended = [bound for bound in useful if _is_recommended(result, bound)]
    own = [bound for bound in useful[:1] if not bound.built_in]
    return own + (recommended or [bound for bound in useful if bound.built_in][:1])


def _is_recommended(result: CompareResult, bound: BoundLimit) -> bool:
    return any(choice.id == bound.id for choice in result.recommended)


def _describe_claims(result: CompareResult, claimed: list[BoundLimit]) -> str:
    ranked = result.as_ranked
    if not (targets := _list_targets(ranked)):
        return "None of these bounds applies."
    words = SIDE_WORDS[result.side]

    def claim(bound: BoundLimit) -> str:
        by = f"by a {bound.approach} bound " if sweep.shares_a_scale(result, bound.target) else ""
        return f"{by}the {TARGETS[bound.target].name} is {words.relation} {_format_limit_with_credit(bound)}"

    is_advised = len(featured_ids(result)) > 1
    quoted = quoted_in_advice(result) if is_advised else {}
    sentences = [*advise(result), *_describe_scopes(result, [result[name] for name in quoted])] if quoted else []
    claims = [(claim(bound), bound.holds_for) for bound in claimed if bound.target not in quoted.get(bound.id, ())]
    sentences += [claims_by_scope(numerals.confidence(result.delta), claims)] if claims else []
    if unlimited := [TARGETS[target].name for target in targets if ranked.tightest(target) is None]:
        sentences.append(f"No bound here limits the {' or the '.join(unlimited)}{words.whence}.")
    if result.on_test and "test_error" in targets:
        sentences.append(ASSUMED_ON_ONE_SCALE)
    if claimed and all(_is_recommended(result, bound) for bound in claimed):
        sentences.append(
            "These bounds were picked without a look at your errors. Any other limit holds only if you chose its bound "
            "before seeing the errors."
        )
    elif claimed:
        sentences.append("Each limit holds on its own, if you chose its bound before seeing the errors.")
    return " ".join(sentences)


def _describe_scopes(result: CompareResult, advised: list[BoundLimit]) -> list[str]:
    """Return the sentences that give the confidence of the advice's limits, and what they hold for."""
    confidence, scopes = numerals.confidence(result.delta), {bound.holds_for for bound in advised}
    opening = f"With confidence {confidence}{' for each limit' * (len(advised) > 1)}, this holds for"
    if len(scopes) == 1:
        return [f"{opening} {advised[0].holds_for}."]
    return [f"Each limit has confidence {confidence}.", *other_scopes(advised, ())]


def headline(result: CompareResult) -> str:
    """Return a line with the limit of each target and approach, and any warning that holds for them all."""
    words, lines = SIDE_WORDS[result.side], []
    for group in _group_by_approach(result.as_ranked):
        first = (_choose_claims(result, group) or group)[0]
        name, is_shared = TARGETS[first.target].name, sweep.shares_a_scale(result, first.target)
        if first.vacuous:
            lines.append(f"No {f'{first.approach} ' if is_shared else ''}bound here limits the {name}{words.whence}")
        else:
            lines.append(
                f"{capitalised(first.approach if is_shared else name)} {words.sign} {_format_limit_with_credit(first)}"
            )
    bests = [group[0] for group in _group_by_approach(result.as_ranked) if not group[0].vacuous]
    pay_their_own_way = bool(bests) and all(best.declaration.has_own_capacity for best in bests)
    if result.heuristic:
        lines.insert(0, "Heuristic, not a guarantee: h is an estimate")
    elif result.fixed_classifier and not pay_their_own_way:
        lines.append("For a fixed classifier only: no capacity is given")
    return "\n".join(lines) or "None of these bounds applies"


def _format_limit_with_credit(bound: BoundLimit) -> str:
    return f"{_format_limit(bound)} ({credit(bound)})"


def _format_limit(bound: BoundLimit) -> str:
    return numerals.percent(bound.limit or 0, SIDE_WORDS[bound.side].rounding)


def ranked_cells(bound: BoundLimit) -> Line:
    """Return the cells that follow a bound's name: its limit, how many times the best margin it has, and a remark."""
    if bound.limit is None:
        return Line(("–", "", bound.reason or ""), "faint")
    wider = "" if bound.times_wider is None else f"{bound.times_wider:,.2f}×"
    rank = ["tightest"] if bound.tightest else ["vacuous"] if bound.vacuous else []
    emphasis: Emphasis = "best" if bound.tightest else "faint" if bound.vacuous else "plain"
    return Line((_format_limit(bound), wider, ", ".join(rank + remarks_on(bound))), emphasis)


def describe(entry: BoundLimit) -> list[tuple[str, str]]:
    """Return one bound in plain words, as pairs of (heading, text)."""
    bound = entry.declaration
    chosen = ", ".join(f"{name.replace('_', ' ')} = {value:,}" for name, value in entry.constants.items())
    parts = [
        (name_and_id(entry.id, bound), bound.about),
        ("Does not apply", entry.reason),
        ("Holds for", entry.holds_for),
        ("Caution", entry.caveat),
        ("Kind", f"{entry.approach}, so it assumes {ASSUMPTIONS[entry.approach].plain}"),
        ("On this scale", _MOVED if entry.approach != TARGETS[entry.target].approach else None),
        ("From below", _MIRRORED if entry.side == "lower" else None),
        ("Limits", f"{TARGETS[entry.target].meaning}, {'one' if entry.sides == 1 else 'two'}-sided"),
        ("Needs", "; ".join(bound.needs) or "nothing more"),
        ("Origin", entry.origin),
        ("Uses", chosen),
    ]
    return [(heading, text) for heading, text in parts if text]


def rows(result: CompareResult) -> list[dict[str, Any]]:
    parts = ({name: value for name, value in bound.items() if name != "constants"} for bound in plain(result.bounds))
    return with_scalars(result, parts)


def tables(result: CompareResult) -> list[ValueTable]:
    made, words, result = [], SIDE_WORDS[result.side], result.as_ranked
    for target in TARGETS:
        if group := [bound for bound in result.bounds if bound.target == target and bound.limit is not None]:
            is_shared = sweep.shares_a_scale(result, target)
            caption = (
                f"{sweep.subject(result, target)}, with confidence {numerals.confidence(result.delta)}; "
                f"{sweep.setting_of(result)}. Limits are rounded {words.rounding}. {' '.join(scopes_by_name(group))}"
                + (f" {ASSUMED_ON_ONE_SCALE}" if is_shared else "")
            )
            columns = ("bound", *["kind"] * is_shared, "limit", "margin", RATIO_HEADING)
            lines = tuple(_make_table_row(bound, is_shared) for bound in group)
            made.append(ValueTable(caption, columns, lines, cited=tuple(row.id for row in group)))
    return made + unanswered_table((bound, bound.reason) for bound in result.bounds)


def _make_table_row(bound: BoundLimit, with_kind: bool) -> Row:
    rounding = SIDE_WORDS[bound.side].rounding
    numbers = limit(bound.limit, rounding), share(bound.shown_margin, "up"), times(bound.times_wider)
    names = (bound.declaration.name, bound.approach) if with_kind else (bound.declaration.name,)
    return Row((*names, *numbers), bound.tightest, footnote(bound), bound.id)


def charts(result: CompareResult) -> list[Figure]:
    return charts_showing(result, "limit")


def charts_showing(result: CompareResult, show_as: ShownAs) -> list[Figure]:
    """Return the featured bounds at smaller and larger training sizes; on one scale, at other test sizes too."""
    drawn = featured_ids(result) or [result.bounds[0].id]
    _require_unchanged(result)
    arguments = _known_arguments(result)
    if result.on_test and any(row.id == "hypergeometric-sharp" and row.limit for row in result.bounds):
        # It parts from hypergeometric only at larger n, which this figure shows.
        drawn = list(dict.fromkeys([*drawn, "hypergeometric-sharp"]))
    axes = ("train_size", "test_size") if result.on_test else ("train_size",)
    sweeps = (compare(**arguments, sweep=sweep.around(axis, result), bounds=drawn) for axis in axes)
    return [chart for swept in sweeps for chart in sweep.charts_showing(swept, show_as)]


def _require_unchanged(result: CompareResult) -> None:
    """Raise unless each user's bound still gives the result's limit, since the curves are computed anew."""
    for row in result.bounds:
        if row.built_in or row.limit is None:
            continue
        now = compare(**_known_arguments(result), bounds=[row.id])[row.id] if row.id in BOUNDS else None
        if now is None or now.limit is None or not math.isclose(now.limit, row.limit):
            raise VcexploreError(
                f"your bound {row.id} is gone or gives another limit now, so this result cannot be drawn at other "
                "sizes; ask again, or draw a `sweep`"
            )


def _known_arguments(result: CompareResult) -> dict[str, Any]:
    """Return the result's arguments, without the inputs of bounds that are no longer loaded."""
    gone = result.bound_inputs.keys() - bound_inputs().keys()
    return {name: value for name, value in result.arguments.items() if name not in gone}
