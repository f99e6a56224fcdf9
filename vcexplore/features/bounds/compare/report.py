"""The report of `compare`."""

import math
from typing import Any

from vcexplore.base.errors import VcexploreError
from vcexplore.core.bounds import BOUNDS, TARGETS, Target, bound_inputs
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

#: What a first course teaches. Of those on one target, the first that applies is meant.
_TEXTBOOK_BOUNDS = ("hoeffding", "vc-original", "compression", "pac-bayes-mcallester")
# A figure on one scale draws every bound only if there are no more than this.
_MOST_ON_ONE_SCALE = 8
_SYMBOLS = (
    "r = k/l is the training error, G the growth bound, L = ln(G(m)/δ) and E = (ln G(2l) + ln(4/δ))/l. "
    "Kinv(k, l, a, m) is the least count of errors in a pool of m for which at most k among l have "
    "probability at most a. s counts the points kept, and kl(r‖q) is the relative entropy of two error rates."
)
_SHARES = "A classical limit spends 0.9δ on the true risk, and 0.1δ on the luck of the test points."
_MOVED = (
    "for a model that never saw the test points. The formula gives a risk q at 0.9δ, and n new points at that risk "
    "pass this limit with chance at most 0.1δ."
)
_MIRRORED = "1 minus the formula's limit with right and wrong swapped, and at least 0."


def summary(result: CompareResult) -> Summary:
    setting = facts(
        ("sizes", numerals.sizes(result.train_size, result.test_size)),
        _errors(result),
        *_learner(result),
        ("level", f"δ = {numerals.given(result.delta)}"),
        ("source", numerals.origin(result.source)),
        best=-1,
    )
    shown = result.as_ranked
    applying = [bound for bound in shown.bounds if bound.limit is not None]
    targets = _targets(shown)
    claimed = [bound for group in _contenders(shown) for bound in _claimed(group)]
    can_share_a_scale = {"test_error", "true_risk"} <= set(targets)
    asides = (
        *other_scopes((bound for bound in applying if not bound.vacuous), {bound.holds_for for bound in claimed}),
        *unanswered((bound.id, bound.reason) for bound in shown.bounds if bound.reason),
        *(["The two kinds limit different things. --on-test puts them on one scale."] if can_share_a_scale else []),
        *([_SHARES] if any(bound.approach != TARGETS[bound.target].approach for bound in applying) else []),
        *pointer_to_certify(result, applying),
    )
    listings = (_listing(result, target) for target in targets)
    return Summary(headline(result), (setting, *listings), _sentence(shown, claimed), asides)


def _targets(result: CompareResult) -> list[Target]:
    """Those on which some bound has a limit."""
    return list(dict.fromkeys(bound.target for bound in result.bounds if bound.limit is not None))


def _contenders(result: CompareResult) -> list[list[BoundLimit]]:
    """The bounds that have a limit, the tightest first, for each target and approach."""
    applying = [bound for bound in result.bounds if bound.limit is not None]
    groups = (
        [bound for bound in applying if (bound.target, bound.approach) == (target, approach)]
        for target in TARGETS
        for approach in ASSUMPTIONS
    )
    return [group for group in groups if group]


def _listing(result: CompareResult, target: Target) -> Listing:
    rows = [bound for bound in result.shown_bounds if bound.target == target and bound.limit is not None]
    quantity = TARGETS[target]
    limits = f"{SIDE_WORDS[result.side].limits.lower()} on {quantity.meaning}"
    if not sweep.shares_a_scale(result, target):
        title = f"{quantity.approach.capitalize()}: {limits}. They assume {ASSUMPTIONS[quantity.approach].plain}."
        return Listing(("bound", "limit", RATIO_HEADING, ""), tuple(map(line_of, rows)), title, (1, 2))

    def with_its_kind(bound: BoundLimit) -> Line:
        (name, *others), emphasis = line_of(bound)
        return Line((name, bound.approach, *others), emphasis)

    columns = ("bound", "kind", "limit", RATIO_HEADING, "")
    return Listing(columns, tuple(map(with_its_kind, rows)), f"Transductive against classical: {limits}", (2, 3))


def _errors(result: CompareResult) -> tuple[str, str]:
    if result.kinds == ("posterior",):
        return "training error", f"{numerals.percent(result.train_error_rate, digits=6)}, the mean over the posterior"
    errors = numerals.errors(result.train_errors, result.train_size)
    return "training errors", f"{errors}, outside the points kept" if "compression" in result.kinds else errors


def _learner(result: CompareResult) -> list[tuple[str, str]]:
    lines = [("capacity", numerals.capacity(result))] if "class" in result.kinds else []
    return [*lines, ("given", ", ".join(inputs_in_words(result).values()))] if result.given_inputs else lines


def _claimed(group: list[BoundLimit]) -> list[BoundLimit]:
    """The tightest bound. Where that is a user's own, which nobody has checked, also the best built-in one."""
    useful = [bound for bound in group if not bound.vacuous]
    if useful and not useful[0].built_in:
        return [useful[0], *[bound for bound in useful if bound.built_in][:1]]
    return useful[:1]


def _sentence(result: CompareResult, claimed: list[BoundLimit]) -> str:
    if not (targets := _targets(result)):
        return "None of these bounds applies."
    words = SIDE_WORDS[result.side]

    def claim(bound: BoundLimit) -> str:
        by = f"by a {bound.approach} bound " if sweep.shares_a_scale(result, bound.target) else ""
        return f"{by}the {TARGETS[bound.target].name} is {words.relation} {_quoted(bound)}"

    claims = [(claim(bound), bound.holds_for) for bound in claimed]
    sentences = [claims_by_scope(numerals.confidence(result.delta), claims)] if claims else []
    if unlimited := [TARGETS[target].name for target in targets if result.tightest(target) is None]:
        sentences.append(f"No bound here limits the {' or the '.join(unlimited)}{words.whence}.")
    if result.on_test and "test_error" in targets:
        sentences.append(ASSUMED_ON_ONE_SCALE)
    if claims:
        sentences.append("Each limit holds on its own, if you chose its bound before seeing the errors.")
    return " ".join(sentences)


def headline(result: CompareResult) -> str:
    lines = ["Heuristic, not a guarantee: h is an estimate"] if result.heuristic else []
    words, firsts = SIDE_WORDS[result.side], [group[0] for group in _contenders(result.as_ranked)]
    for first in firsts:
        name, is_shared = TARGETS[first.target].name, sweep.shares_a_scale(result, first.target)
        if first.vacuous:
            lines.append(f"No {f'{first.approach} ' if is_shared else ''}bound here limits the {name}{words.whence}")
        else:
            lines.append(f"{capitalised(first.approach if is_shared else name)} {words.sign} {_quoted(first)}")
    bests = [first for first in firsts if not first.vacuous]
    pay_their_own_way = bool(bests) and all(best.declaration.has_own_capacity for best in bests)
    if result.fixed_classifier and not result.heuristic and not pay_their_own_way:
        lines.append("For a fixed classifier only: no capacity is given")
    return "\n".join(lines) or "None of these bounds applies"


def highlights(result: CompareResult) -> list[dict[str, tuple[BoundLimit, str]]]:
    """For each kind: its tightest bound, the best published one and the textbook's, by id and with that role."""
    groups = []
    for group in _contenders(result):
        by_id = {bound.id: bound for bound in group}
        roles = {
            "": group[0],
            "published": next((bound for bound in group if bound.reviewed and bound.built_in), None),
            "textbook": next((by_id[name] for name in _TEXTBOOK_BOUNDS if name in by_id), None),
        }
        picked = {bound.id: (bound, role) for role, bound in roles.items() if bound is not None}
        groups.append(picked | {group[0].id: (group[0], "textbook" if roles["textbook"] is group[0] else "")})
    return groups


def _quoted(bound: BoundLimit) -> str:
    return f"{_limit(bound)} ({credit(bound)})"


def _limit(bound: BoundLimit) -> str:
    return numerals.percent(bound.limit or 0, SIDE_WORDS[bound.side].rounding)


def line_of(bound: BoundLimit) -> Line:
    """(id, limit, how many times the best margin, remark)."""
    if bound.limit is None:
        return Line((bound.id, "–", "", bound.reason or ""), "faint")
    wider = "" if bound.times_wider is None else f"{bound.times_wider:,.2f}×"
    rank = ["tightest"] if bound.tightest else ["vacuous"] if bound.vacuous else []
    emphasis: Emphasis = "best" if bound.tightest else "faint" if bound.vacuous else "plain"
    return Line((bound.id, _limit(bound), wider, ", ".join(rank + remarks_on(bound))), emphasis)


def describe(entry: BoundLimit) -> list[tuple[str, str]]:
    """One bound in plain words, as (heading, text)."""
    bound = entry.declaration
    chosen = ", ".join(f"{name.replace('_', ' ')} = {value:,}" for name, value in entry.constants.items())
    parts = [
        (entry.id, bound.about),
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
        ("Symbols", _SYMBOLS),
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
            lines = tuple(_table_row(bound, is_shared) for bound in group)
            made.append(ValueTable(caption, columns, lines, cited=tuple(row.id for row in group)))
    return made + unanswered_table((bound, bound.reason) for bound in result.bounds)


def _table_row(bound: BoundLimit, with_kind: bool) -> Row:
    rounding = SIDE_WORDS[bound.side].rounding
    numbers = limit(bound.limit, rounding), share(bound.shown_margin, "up"), times(bound.times_wider)
    names = (bound.declaration.name, bound.approach) if with_kind else (bound.declaration.name,)
    return Row((*names, *numbers), bound.tightest, footnote(bound), bound.id)


def charts(result: CompareResult) -> list[Figure]:
    return charts_showing(result, "limit")


def charts_showing(result: CompareResult, show_as: ShownAs) -> list[Figure]:
    """The same question at smaller and larger training sizes; on one scale, at other test sizes too."""
    applying = [bound.id for bound in result.bounds if bound.limit is not None] or [result.bounds[0].id]
    _require_unchanged(result)
    arguments = _still_known(result.arguments, result)
    if result.on_test and len(applying) > _MOST_ON_ONE_SCALE:
        featured = {"hypergeometric-sharp"}.union(*highlights(result))
        applying = [name for name in applying if name in featured or not result[name].built_in]
    axes = ("train_size", "test_size") if result.on_test else ("train_size",)
    sweeps = (compare(**arguments, sweep=sweep.around(axis, result), bounds=applying) for axis in axes)
    return [chart for swept in sweeps for chart in sweep.charts_showing(swept, show_as)]


def _require_unchanged(result: CompareResult) -> None:
    """The curves are computed anew, so a user's formula must still be the one that made the result."""
    for row in result.bounds:
        if row.built_in or row.limit is None:
            continue
        now = compare(**_still_known(result.arguments, result), bounds=[row.id])[row.id] if row.id in BOUNDS else None
        if now is None or now.limit is None or not math.isclose(now.limit, row.limit):
            raise VcexploreError(
                f"your bound {row.id} is gone or gives another limit now, so this result cannot be drawn at other "
                "sizes; ask again, or draw a `sweep`"
            )


def _still_known(arguments: dict[str, Any], result: CompareResult) -> dict[str, Any]:
    gone = result.bound_inputs.keys() - bound_inputs().keys()
    return {name: value for name, value in arguments.items() if name not in gone}
