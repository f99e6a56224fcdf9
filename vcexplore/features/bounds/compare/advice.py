"""Say which bound to use, in words and as bars."""

from collections.abc import Mapping
from itertools import takewhile
from typing import Literal

from vcexplore.core.bounds import BOUNDS, KINDS, TARGETS, Kind, Target
from vcexplore.features.bounds.compare.featured import featured_ids
from vcexplore.features.bounds.compare.ranking import BoundLimit, CompareResult
from vcexplore.features.bounds.compare.recommendation import Choice, limit_on_one_scale
from vcexplore.features.bounds.compare.sweep.report import setting_of
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Interval, IntervalChart, meaning_of_bound
from vcexplore.report.wording.bounds import ASSUMPTIONS, SIDE_WORDS, name_and_id, name_with_remarks

_ASSUMES_MORE = "assumes more: i.i.d. data and unseen test points"


def useful_choices(result: CompareResult, kind: Kind | None = None) -> list[Choice]:
    """Return the recommended bounds of one kind, or of all, up to the first that is vacuous or does not apply.

    A later one must not move up in its place, since that choice would depend on the training errors.
    """
    choices = (choice for choice in result.recommended if kind in (None, choice.kind))
    return list(takewhile(lambda choice: choice.limit is not None and not result[choice.id].vacuous, choices))


def advise(result: CompareResult) -> list[str]:
    """Return a sentence for each kind of evidence: which bound to use, and why."""
    sentences = []
    for kind in result.kinds:
        if choices := useful_choices(result, kind):
            opening = "Use" if len(result.kinds) == 1 else f"For {KINDS[kind].subject}, use"
            sentences.append(f"{opening} {_compare_choices(result, *choices)}.")
    return sentences


def quoted_in_advice(result: CompareResult) -> dict[str, set[Target]]:
    """Return, by each bound's id, the targets on which `advise` gives its limit."""
    quoted: dict[str, set[Target]] = {}
    for kind in result.kinds:
        choices = useful_choices(result, kind)
        on_one_scale = len(choices) > 1 and all(choice.test_error_limit is not None for choice in choices)
        for choice in choices:
            own = result[choice.id].target
            quoted[choice.id] = {own, "test_error"} if on_one_scale else {own}
    return quoted


def advise_briefly(result: CompareResult) -> str:
    """Return the advice for one kind of evidence without its numbers, to stand below bars that have them."""
    if not (choices := useful_choices(result)):
        return ""
    first, second = choices[0], choices[1] if len(choices) > 1 else None
    advice = f"Use {name_with_remarks(result[first.id])}, {_describe_lead(result, first, second)}"
    if second is None or first.approach != "classical":
        return f"{advice}."
    return f"{advice}; {result[second.id].declaration.name} assumes less."


def _describe_lead(result: CompareResult, first: Choice, second: Choice | None) -> str:
    """Return why the first choice is recommended."""
    if second is not None and None in (first.test_error_limit, second.test_error_limit):
        return f"for the {TARGETS[result[first.id].target].name}"
    return "the tightest here" if _is_tightest(result, first, second) else "as a rule the tightest"


def _compare_choices(result: CompareResult, first: Choice, second: Choice | None = None) -> str:
    """Return the words that complete "Use …"."""
    words, row = SIDE_WORDS[result.side], result[first.id]

    def percent(limit: float | None) -> str:
        return numerals.percent(limit or 0, words.rounding)

    def claim(choice: Choice) -> str:
        return f"{TARGETS[result[choice.id].target].name} {words.relation} {percent(choice.limit)}"

    lead = f"{name_with_remarks(row)}, {_describe_lead(result, first, second)}"
    assumption = ASSUMPTIONS[first.approach].short
    if second is None:
        return f"{lead}: {claim(first)}, assuming {assumption}"
    if first.test_error_limit is None or second.test_error_limit is None:
        return (
            f"{name_with_remarks(row)}: {claim(first)}, assuming {assumption}, "
            f"or {name_with_remarks(result[second.id])}: {claim(second)}, "
            f"assuming {ASSUMPTIONS[second.approach].short}"
        )
    own, other = (
        percent(choice.test_error_limit) + (f" (true risk {percent(choice.limit)})" * (choice.approach == "classical"))
        for choice in (first, second)
    )
    link = "though the first" if first.approach == "classical" else "which"
    return (
        f"{lead}: test error {words.relation} {own}, against {other} by the {second.approach} "
        f"{name_with_remarks(result[second.id])}, {link} {_ASSUMES_MORE}"
    )


def _is_tightest(result: CompareResult, first: Choice, second: Choice | None) -> bool:
    """Return whether the recommended bound is also the tightest at the user's own errors."""
    outwards = 1 if result.side == "upper" else -1
    if second is not None and outwards * ((first.test_error_limit or 0) - (second.test_error_limit or 0)) > 0:
        return False
    return result[first.id].tightest and (second is None or result[second.id].tightest)


def bars_on_one_scale(result: CompareResult) -> IntervalChart:
    """Return the featured bounds as bars, the tightest first, as limits on the test error where they have one."""
    words, setting = SIDE_WORDS[result.side], result.setting
    known: Mapping[str, float | None] = {choice.id: choice.test_error_limit for choice in result.recommended}
    leading = [choice.id for choice in useful_choices(result)][:1]

    def make_bar(row: BoundLimit) -> Interval:
        if row.target == "true_risk":
            moved = known[row.id] if row.id in known else limit_on_one_scale(BOUNDS[row.id], setting)
        else:
            moved = row.limit if row.target == "test_error" else None
        length = (row.limit or 0) if moved is None else moved
        text = "vacuous" if row.vacuous or length >= 1 else numerals.percent(length, words.rounding, 3)
        if moved is None:
            quantity = "Gibbs" if row.declaration.kind == "posterior" else TARGETS[row.target].name
            text += f" ({quantity})" if len(result.kinds) > 1 else ""
        label = name_and_id(row.id, row.declaration, marked=True)
        style: Literal["best", "plain"] = "best" if row.id in leading else "plain"
        return Interval(label, high=min(1.0, length), style=style, meaning=meaning_of_bound(row.id), text=text)

    bars = sorted((make_bar(result[name]) for name in featured_ids(result)), key=lambda bar: bar.high or 0)
    quantity = (
        "Gibbs risk (orange), test error (blue)"
        if result.kinds == ("posterior",)
        else f"error on {numerals.plural(result.test_size, 'test point')}"
    )
    return IntervalChart(
        f"{words.limits} on the {quantity}" + (" (heuristic)" if result.heuristic else ""),
        quantity,
        tuple(bars if result.side == "upper" else reversed(bars)),
        percent=True,
        setting=f"{setting_of(result)}; classical bounds (orange) also assume i.i.d. data and unseen test points"
        + ("; † not peer-reviewed" if any("†" in bar.label for bar in bars) else ""),
        bars=True,
    )
