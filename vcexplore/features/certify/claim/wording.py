"""The words for a claim's doubts, and for the verdict on its requirements."""

from vcexplore.core.heldout.labels_needed import POWER
from vcexplore.features.certify.claim.result import Claim, Requirement, SlicedRequirement
from vcexplore.report.model import numerals
from vcexplore.report.model.numerals import Direction

NOT_A_GUARANTEE = "This is not a guarantee"

_MOST_NAMED = 3


def doubts(claim: Claim) -> str:
    """Return why the claim is no guarantee and what to do, in whole sentences; nothing for a guarantee."""
    openings = [NOT_A_GUARANTEE, *["Besides"] * len(claim.doubts)]
    return " ".join(f"{opening}: {doubt}." for opening, doubt in zip(openings, claim.doubts, strict=False))


def for_subset(claim: Claim) -> str:
    """Return a phrase such as " for the cases where site is A", or nothing if the claim is about all the cases."""
    return "" if claim.subset is None else f" for {claim.subset}"


def verdict(claim: Claim) -> str:
    """Return the verdict on a claim's requirements, in one line."""
    asked = claim.sliced_requirements
    count, missed = len(asked), sum(not each.worst.met for each in asked)
    if not claim.guaranteed:
        return "Not passed: only a guarantee can show a requirement"
    if count == 1:
        shown = "the requirement is shown" if claim.passed else "the requirement is not shown"
    elif claim.passed:
        shown = "both requirements are shown" if count == 2 else f"all {count:,} requirements are shown"
    else:
        shown = f"{missed:,} of {count:,} requirements {'is' if missed == 1 else 'are'} not shown"
    return f"{'Passed' if claim.passed else 'Not passed'}: {shown}{_in_slices(claim)}{for_subset(claim)}"


def _in_slices(claim: Claim) -> str:
    """Return a phrase such as " in every slice of site", or nothing if there are no slices."""
    by = claim.requirements[0].by
    return "" if by is None else f" in every slice of {by}" if claim.passed else f", judged by {by}"


def outward(requirement: Requirement) -> Direction:
    """Return the direction in which a requirement's limit may be rounded."""
    return "up" if requirement.side == "at most" else "down"


def required(requirement: Requirement) -> str:
    """Format what is required, such as "at most 5%"."""
    return f"{requirement.side} {_format_amount(requirement, requirement.required, 'nearest', 12)}"


def limit(requirement: Requirement) -> str:
    """Format the limit, with enough digits that one which is met does not look as if it were not."""
    if requirement.limit is None:
        return "–"
    digits = 3
    if requirement.missed_by is None:
        gap = abs(requirement.limit - requirement.required)
        while digits < 17 and gap < abs(requirement.limit) * 10.0 ** (1 - digits):
            digits += 1
    return _format_amount(requirement, requirement.limit, outward(requirement), digits)


def observed(requirement: Requirement) -> str:
    """Format the result on the held-out cases."""
    return "–" if requirement.observed is None else _format_amount(requirement, requirement.observed, "nearest", 3)


def outcome(requirement: Requirement) -> str:
    """Return "shown", or by how much the requirement was missed."""
    if requirement.met:
        return "shown"
    if requirement.missed_by is None:
        return "lacks cases" if requirement.slice is not None and requirement.limit is None else "not shown"
    if requirement.is_rate:
        return f"missed by {numerals.percent(requirement.missed_by, 'up', 3).removesuffix('%')} points"
    return f"missed by {numerals.number(requirement.missed_by, 3, 'up')}"


def sliced_outcome(requirement: SlicedRequirement) -> str:
    """Return in how many slices the requirement was missed, or else the outcome of the worst."""
    missed = requirement.missed_slices
    return f"missed in {missed:,} slices" if missed > 1 else outcome(requirement.worst)


def prospects(claim: Claim) -> list[str]:
    """Return sentences that say whether more labels would help the requirements that were missed."""
    hopeless, sizes = [], []
    for overall, slices in claim.sliced_requirements if claim.guaranteed else []:
        missed = [each for each in (overall, *slices) if each.missed_by is not None]
        if beyond_reach := [each for each in missed if not each.is_within_reach]:
            hopeless.append(beyond_reach[0].name)
        elif claim.allows_more_looks and any(each.more_labels for each in missed):
            neediest = max(missed, key=lambda each: each.more_labels or 0)
            sizes.append((neediest.more_labels or 0, neediest.name))
        elif not claim.allows_more_looks and any(each.new_set_size for each in missed):
            neediest = max(missed, key=lambda each: each.new_set_size or 0)
            sizes.append((neediest.new_set_size or 0, neediest.name))
    if len(sizes) > 1 and claim.requirements[0].by is not None:
        # With the slices' names, one size is all that a line has room for.
        size, what = max(sizes)
        sizes = [(size, f"{what}, which needs the most,")]
    sentences = []
    if hopeless:
        sentences.append(
            f"More labels would not help with {_list_first_few(hopeless)}: the held-out result itself misses."
        )
    if sizes:
        caution = "" if claim.allows_more_looks else " Adding labels to this set would void the limit."
        amount = "{:,} more" if claim.allows_more_looks else "a new set of {:,}"
        shown = _list_first_few([f"{amount.format(size)} labels would pass on {what}" for size, what in sizes])
        sentences.append(f"At the rates seen, {shown} about {POWER:.0%} of the time.{caution}")
    return sentences


def _list_first_few(items: list[str]) -> str:
    others = len(items) - _MOST_NAMED
    return numerals.listed(items if others <= 0 else [*items[:_MOST_NAMED], f"{others:,} more"])


def gate(claim: Claim) -> str:
    """Return the verdict and each requirement, in whole sentences; nothing where there is no requirement."""
    if not claim.requirements:
        return ""
    if not claim.guaranteed:
        return f"{verdict(claim)}."
    parts = [_describe_requirement(each) for each in claim.sliced_requirements]
    together = ""
    if claim.passed and len(claim.requirements) > 1:
        together = " A false pass is no likelier than one wrong limit, though each of these holds only on its own."
    return f"{verdict(claim).partition(':')[0]}{for_subset(claim)}: {'; '.join(parts)}.{together}"


def _describe_requirement(requirement: SlicedRequirement) -> str:
    """Return a clause that says whether a requirement is shown, and with what limit."""
    worst, slices = requirement.worst, f"{len(requirement.slices):,} slices of {requirement.overall.by}"
    clause = f"{worst.what} {required(worst)} is {'shown' if worst.met else 'not shown'}"
    if not requirement.slices:
        return clause if worst.limit is None else f"{clause} (limit {limit(worst)})"
    if worst.met:
        clause += f" overall and in each of the {slices}"
    elif requirement.missed_slices:
        clause += f" in {requirement.missed_slices:,} of the {slices}"
    where = "overall" if worst.slice is None else f"in {worst.slice}"
    return (
        f"{clause} (too few cases {where})"
        if worst.limit is None
        else f"{clause} (worst limit {limit(worst)}, {where})"
    )


def _format_amount(requirement: Requirement, value: float, direction: Direction, digits: int) -> str:
    if requirement.is_rate:
        return numerals.percent(value, direction, digits)
    return numerals.number(value, digits + 1, direction)
