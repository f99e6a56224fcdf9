"""Worlds that lie inside a family of models, so that a bound may use all that it knows of the family."""

from collections.abc import Iterator
from dataclasses import replace

from vcexplore.core.capacity.families import Linear, ModelFamily, Polynomial, Stump, Tree
from vcexplore.core.worlds import best_of, needles
from vcexplore.core.worlds.claim import Claim, Lead, LimitAt

FAMILIES_TRIED: tuple[ModelFamily, ...] = (Stump(10**6), Linear(20), Polynomial(1, degree=6), Tree(1, leaves=11))


def best_of_leads(claim: Claim, family: ModelFamily, limit_at: LimitAt) -> Iterator[Lead]:
    """Yield leads in which each input is the label, switched independently at one rate.

    Every family can answer with any one input.
    """
    remark = f"; each answers with one input, so all are among the {family.description}"
    return best_of.leads(replace(claim, family=family), family.inputs, limit_at, remark=remark)


def needles_leads(claim: Claim, family: ModelFamily, limit_at: LimitAt) -> Iterator[Lead]:
    """Yield the leads of the world `needles`, with as many needles as the family can single out."""
    if count := needles_within(family):
        remark = f"; on the curve (t, t², t³, …), all are among the {family.description}"
        yield from needles.leads(replace(claim, family=family), count, limit_at, remark)


def needles_within(family: ModelFamily) -> int:
    """How many points of the curve (t, t², …, t^d) a member can single out, whichever they are.

    Each takes two changes of sign along the curve. There a hyperplane is any polynomial in t of degree d.
    """
    if isinstance(family, Polynomial):
        return family.inputs * family.degree // 2
    if isinstance(family, Linear):
        return family.inputs // 2
    return (family.leaves - 1) // 2 if isinstance(family, Tree) else 0
