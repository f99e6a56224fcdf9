"""The words for a claim's doubts, and for the verdict on its requirements."""

from vcexplore.core.heldout.labels_needed import POWER
from vcexplore.features.certify.claim.result import Claim, Requirement
from vcexplore.report.model import numerals
from vcexplore.report.model.numerals import Direction

NOT_A_GUARANTEE = "This is not a guarantee"


def doubts(claim: Claim) -> str:
    """Why it is no guarantee and what to do, in whole sentences; nothing for a guarantee."""
    openings = [NOT_A_GUARANTEE, *["Besides"] * len(claim.doubts)]
    return " ".join(f"{opening}: {doubt}." for opening, doubt in zip(openings, claim.doubts, strict=False))


def verdict(claim: Claim) -> str:
    """In a line, for a claim that has requirements."""
    count, missed = len(claim.requirements), sum(not each.met for each in claim.requirements)
    if claim.passed:
        return "Passed: " + ("the requirement is shown" if count == 1 else f"all {count} requirements are shown")
    if not claim.guaranteed:
        return "Not passed: only a guarantee can show a requirement"
    if count == 1:
        return "Not passed: the requirement is not shown"
    return f"Not passed: {missed} of {count} requirements {'is' if missed == 1 else 'are'} not shown"


def outward(requirement: Requirement) -> Direction:
    return "up" if requirement.side == "at most" else "down"


def required(requirement: Requirement) -> str:
    return f"{requirement.side} {_amount(requirement, requirement.required, 'nearest', 12)}"


def limit(requirement: Requirement) -> str:
    """With digits enough that a limit which is met does not look as if it were not."""
    if requirement.limit is None:
        return "–"
    digits = 3
    if requirement.missed_by is None:
        gap = abs(requirement.limit - requirement.required)
        while digits < 17 and gap < abs(requirement.limit) * 10.0 ** (1 - digits):
            digits += 1
    return _amount(requirement, requirement.limit, outward(requirement), digits)


def observed(requirement: Requirement) -> str:
    return "–" if requirement.observed is None else _amount(requirement, requirement.observed, "nearest", 3)


def outcome(requirement: Requirement) -> str:
    if requirement.met:
        return "shown"
    if requirement.missed_by is None:
        return "not shown"
    if requirement.is_rate:
        return f"missed by {numerals.percent(requirement.missed_by, 'up', 3).removesuffix('%')} points"
    return f"missed by {numerals.number(requirement.missed_by, 3, 'up')}"


def prospects(claim: Claim) -> list[str]:
    """For each requirement that was missed, whether more labels would help."""
    lines = []
    likely = f"would show it with a chance of about {POWER:.0%}, if the true rates are those that were seen"
    for each in claim.requirements if claim.guaranteed else ():
        if each.more_labels is not None:
            lines.append(f"For {each.what}, {each.more_labels:,} more labels {likely}.")
        elif each.new_set_size is not None:
            lines.append(f"For {each.what}, a new set of {each.new_set_size:,} labels {likely}.")
        elif each.missed_by is not None and not each.is_within_reach:
            lines.append(f"For {each.what}, more labels would not help: the held-out result is {observed(each)}.")
    if any(each.new_set_size for each in claim.requirements) and lines and not claim.allows_more_looks:
        lines.append("Adding labels to this set would void the limit, unless it is a sequential one from the start.")
    return lines


def gate(claim: Claim) -> str:
    """The verdict and each requirement, in whole sentences; nothing where there is no requirement."""
    if not claim.requirements:
        return ""
    parts = [
        f"{each.what} {required(each)} is {'shown' if each.met else 'not shown'}"
        + ("" if each.limit is None else f" (limit {limit(each)})")
        for each in claim.requirements
    ]
    together = ""
    if claim.passed and len(parts) > 1:
        together = " A false pass is no likelier than one wrong limit, though each of these holds only on its own."
    return f"{verdict(claim).partition(':')[0]}: {'; '.join(parts)}.{together}"


def _amount(requirement: Requirement, value: float, direction: Direction, digits: int) -> str:
    if requirement.is_rate:
        return numerals.percent(value, direction, digits)
    return numerals.number(value, digits + 1, direction)
