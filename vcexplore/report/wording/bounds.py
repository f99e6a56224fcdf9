"""Bounds as a reader sees them: their names, the warnings that travel with them, and what they hold for."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from vcexplore.core.bounds import BOUNDS, KINDS, Approach, Description, LimitSide, bound_inputs
from vcexplore.core.bounds.base import OWN, UNREVIEWED
from vcexplore.core.bounds.setting import Quantity
from vcexplore.report.model import numerals
from vcexplore.report.model.table import Row, ValueTable
from vcexplore.shared.inputs.bounds import BoundRow, BoundsResult, name_in_sentence
from vcexplore.shared.inputs.problem import CapacityResult


class SideWords(NamedTuple):
    """How a limit from one side is rounded and spoken of."""

    rounding: numerals.Direction
    sign: str
    relation: str
    limits: str
    margin: str
    #: Completes "No bound here limits the true risk…".
    whence: str


SIDE_WORDS: dict[LimitSide, SideWords] = {
    "upper": SideWords("up", "≤", "at most", "Limits", "limit − training error", ""),
    "lower": SideWords("down", "≥", "at least", "Lower limits", "training error − limit", " from below"),
}


class Assumption(NamedTuple):
    """What an approach assumes, in few words and in full. Each completes "They assume …"."""

    short: str
    plain: str


ASSUMPTIONS: dict[Approach, Assumption] = {
    "transductive": Assumption("a random split", "only that the points were split at random"),
    "classical": Assumption("i.i.d. data", "that all points are independent draws from one source"),
}
ASSUMED_ON_ONE_SCALE = (
    "A transductive limit assumes only a random split. A classical one assumes more: i.i.d. data, and a model that "
    "never saw the test points."
)


def inputs_in_words(result: BoundsResult) -> dict[str, str]:
    """Return words such as "points kept s = 10" for each of the bounds' own inputs that was given, by name."""
    declared = bound_inputs()
    return {
        name: name.replace("_", " ")
        if value is True
        else f"{name_in_sentence(declared[name]) if name in declared else name} = {numerals.given(value)}"
        for name, value in result.given_inputs.items()
    }


def bound_name(bound_id: str) -> str:
    """Return a bound's name for print, with its warnings; or its id, if it is no longer loaded."""
    return BOUNDS[bound_id].description.name_with_warnings if bound_id in BOUNDS else bound_id


def marked_name(description: Description) -> str:
    """Return a bound's name in words, with † if it is not peer-reviewed, or with a word if it is the user's."""
    if OWN in description.warnings:
        return f"{description.name}, {OWN}"
    return description.name + ("†" if UNREVIEWED in description.warnings else "")


def name_and_id(bound_id: str, description: Description, *, marked: bool = False) -> str:
    """Return a bound's name with its id beside it, as in "Tail inversion (hti)", unless the two are the same word."""
    name = marked_name(description) if marked else description.name
    return name if description.name.lower() == bound_id else f"{name} ({bound_id})"


def name_with_remarks(row: BoundRow) -> str:
    """Return a bound's name for a sentence, with its id and its warnings in brackets."""
    remarks = [*([] if row.declaration.name.lower() == row.id else [row.id]), *remarks_on(row)]
    return f"{row.declaration.name} ({', '.join(remarks)})" if remarks else row.declaration.name


def proviso(result: CapacityResult, quantity: Quantity) -> str:
    """Return the condition to add to a figure's title where a count could be taken for one of error vectors."""
    if result.card is None or result.fixed_classifier or quantity.needs_test_set:
        return ""
    return f", if the class has at most {numerals.given(result.card)} members"


def remarks_on(row: BoundRow) -> list[str]:
    """Return the short warnings that go with a bound, such as that it is not peer-reviewed."""
    return list(row.declaration.warnings)


def footnote(row: BoundRow) -> str:
    """Return a bound's warnings as the footnote of its row in a printed table."""
    return "; ".join(row.declaration.warnings_in_print)


def credit(row: BoundRow) -> str:
    """Return what stands in brackets after a number in a sentence: "hti-quantile, not peer-reviewed"."""
    return ", ".join((row.id, *remarks_on(row)))


def claims_by_scope(confidence: str, claims: Sequence[tuple[str, str]]) -> str:
    """Return sentences from pairs of a claim and what it holds for. Claims with one scope share a sentence."""
    return " ".join(
        f"With confidence {confidence}, {numerals.listed(same)}; this holds for {scope}."
        for scope, same in _group_by_key((scope, claim) for claim, scope in claims).items()
    )


def other_scopes(rows: Iterable[BoundRow], said: Collection[str]) -> list[str]:
    """Return a sentence for each scope that is not among those already `said`."""
    return [
        f"{numerals.listed(ids)} {'holds' if len(ids) == 1 else 'hold'} for {scope}."
        for scope, ids in _group_by_key((row.holds_for, row.id) for row in rows).items()
        if scope not in said
    ]


def scopes_by_name(rows: Sequence[BoundRow]) -> list[str]:
    """Return the sentences of a table's caption that say what its bounds hold for."""
    groups = _group_by_key((row.holds_for, row.declaration.name) for row in rows)
    if len(groups) == 1:
        return [f"Each holds for {rows[0].holds_for}."]
    *fewer, most = sorted(groups, key=lambda scope: len(groups[scope]))
    named = [f"{'; '.join(groups[scope])}: this holds for {scope}." for scope in fewer]
    return [*named, f"Each other bound holds for {most}."]


def unanswered_table(rows: Iterable[tuple[BoundRow, str | None]]) -> list[ValueTable]:
    """Return a table of the bounds without an answer, if any, from pairs of a bound and its reason or None."""
    silent = [(row, reason) for row, reason in rows if reason]
    names = {row.id: row.declaration.name for row, _ in silent}
    lines = tuple(
        Row((_name_whole_kind(ids) or "; ".join(names[bound_id] for bound_id in ids), reason))
        for reason, ids in _group_by_key((reason, row.id) for row, reason in silent).items()
    )
    return [ValueTable("The bounds that give no answer here.", ("bounds", "reason"), lines)] if lines else []


def unanswered(reasons: Iterable[tuple[str, str]]) -> list[str]:
    """Return one sentence on the bounds without an answer, if any, from pairs of an id and a reason."""
    groups = _group_by_key((reason, bound_id) for bound_id, reason in reasons)
    named = [f"{', '.join(ids)} ({reason})" for reason, ids in groups.items() if not _name_whole_kind(ids)]
    kinds = [f"{kind} (each {reason})" for reason, ids in groups.items() if (kind := _name_whole_kind(ids))]
    return [f"No answer from {'; '.join(named + kinds)}."] if groups else []


def _name_whole_kind(ids: Collection[str]) -> str | None:
    """Return a name for these bounds together, if they are all the bounds of one kind, or else None."""
    for kind, evidence in KINDS.items():
        if set(ids) == {bound.id for bound in BOUNDS.values() if bound.kind == kind}:
            return f"the {evidence.name}"
    return None


def _group_by_key(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """Return the items of (key, item) pairs as a list for each key."""
    groups: dict[str, list[str]] = {}
    for key, item in pairs:
        groups.setdefault(key, []).append(item)
    return groups


def pointer_to_certify(result: CapacityResult, rows: Sequence[BoundRow] = ()) -> tuple[str, ...]:
    """Return the lines that point to `certify` if no capacity is given, since a trained model is then not covered."""
    exempt = [row.id for row in rows if row.declaration.has_own_capacity]
    if not result.fixed_classifier or result.tried is not None or 0 < len(exempt) == len(rows):
        return ()
    subject = f"a limit other than that of {' or '.join(exempt)}" if exempt else "this"
    return (
        f"No capacity is given, so {subject} does not hold for a model that was trained on these points.",
        "Count its errors on held-out cases instead, and ask: vcexplore certify --errors COUNT --holdout-size CASES",
    )
