"""The search for a world in which a bound fails more often than δ.

A failure probability is computed, as a sum over samples on which the bound is seen to fail, so it is never too high.
Only thresholds and intervals are sampled; there a lower confidence limit stands in for it.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import product

from vcexplore.base.types import Progress, no_progress
from vcexplore.core.bounds.kinds import Kind
from vcexplore.core.capacity.families import ModelFamily
from vcexplore.core.heldout.binomial import rate_with_at_least
from vcexplore.core.worlds import best_of, compression, families, needles
from vcexplore.core.worlds.claim import Claim, Finding, Lead, LimitAt, exceeds_delta
from vcexplore.core.worlds.cuts import IntervalWorld, ThresholdWorld
from vcexplore.core.worlds.score import Score
from vcexplore.core.worlds.simulation import Simulation
from vcexplore.core.worlds.world import World

#: The most that the probability can be that one search refutes a valid bound.
FALSE_ALARM = 1e-12

Constants = tuple[tuple[str, object], ...]

_USUAL_DELTA, _USUAL_SIZE = 0.05, 1000
_SAMPLED_WORLDS = (ThresholdWorld(points=40, error_rate=0.1), IntervalWorld(points=12, error_rate=0.1))
_MOST_SAMPLED_SIZE = 60
# The exact law of `needles` takes l² steps.
_MOST_NEEDLES_SIZE = 2000
# Leads promise too much only where a limit falls as the errors rise. This ends the search on such a bound.
_MOST_FOLLOWED = 25


@dataclass(frozen=True)
class SearchPlan:
    """The settings to try. A tiny δ and a large N leave a bound no slack but that of its leading constant."""

    train_sizes: tuple[int, ...] = (1, 2, 7, 30, 200, 1000, 20_000)
    deltas: tuple[float, ...] = (_USUAL_DELTA, 0.5, 1e-20)
    #: Test sizes, as multiples of the training size. All but the first are tried at the usual δ only.
    test_shares: tuple[float, ...] = (1, 0.2, 4)
    tried: tuple[int, ...] = (1, 20, 10**9)
    vc_dims: tuple[int, ...] = (1, 3, 10, 50)
    compression_sizes: tuple[int, ...] = (0, 1, 2, 3, 5, 10, 25)
    families: tuple[ModelFamily, ...] = families.FAMILIES_TRIED
    #: For each world that is sampled.
    trials: int = 2000


THOROUGH = SearchPlan()
QUICK = SearchPlan(
    (7, 300, 20_000), (_USUAL_DELTA, 1e-20), (1, 0.2), (1, 20), (1, 10), (0, 1, 5), families.FAMILIES_TRIED[:2], 200
)


@dataclass(frozen=True)
class Suspect:
    """A bound, as far as the search needs to know it."""

    #: Its limit at a number of training errors, or None where it does not apply.
    limit: Callable[[Claim, int], float | None]
    kind: Kind = "class"
    on_test_set: bool = False
    #: It limits the truth from below.
    lower: bool = False
    #: Each choice of its free constants to try.
    constants: Sequence[Constants] = ((),)


@dataclass(frozen=True)
class SearchOutcome:
    """What `search` found, and how many limits it rests on."""

    #: The bound's worst result in each world that could test it, the most damning first.
    findings: tuple[Finding, ...]
    #: How many limits were asked for, how many were given, and how many of those were not vacuous.
    asked: int
    answered: int
    informative: int


def search(
    subject: Suspect, plan: SearchPlan = THOROUGH, seed: int = 0, progress: Progress = no_progress
) -> SearchOutcome:
    """Search the worlds for those in which the bound fails most often, and return the worst result in each."""
    given: list[float] = []

    @cache
    def limit_at(claim: Claim, errors: int) -> float:
        progress(0, 0)
        given.append(_upper_limit(subject, claim, errors))
        return given[-1]

    claims = list(_list_claims(subject, plan))
    leads: dict[str, list[Lead]] = {}
    for done, claim in enumerate(claims):
        progress(done, len(claims))
        for world, found in _EXACT_LEADS[subject.kind](claim, subject, plan, limit_at):
            leads.setdefault(world, []).extend(found)
    findings = [_find_worst(found) for found in leads.values() if found]
    if subject.kind == "class":
        findings += _sample_worlds(claims, plan, limit_at, seed)
    if subject.lower:
        findings = [
            replace(one, description=f"{one.description}; then right and wrong are swapped") for one in findings
        ]
    findings.sort(key=lambda finding: _severity(finding.log_failure, finding.claim), reverse=True)
    answered, informative = (sum(limit < most for limit in given) for most in (math.inf, 1))
    return SearchOutcome(tuple(findings), len(given), answered, informative)


def _upper_limit(subject: Suspect, claim: Claim, errors: int) -> float:
    """Return the bound's limit as an upper one, or infinity where it gives none.

    A lower limit on a classifier is an upper limit on its opposite, and the opposites have the same capacity.
    """
    limit = subject.limit(claim, claim.counted - errors if subject.lower else errors)
    if limit is None:
        return math.inf
    return 1 - limit if subject.lower else limit


def _list_claims(subject: Suspect, plan: SearchPlan) -> Iterator[Claim]:
    for size, delta, constants in product(plan.train_sizes, plan.deltas, subject.constants):
        claim = Claim(size, delta, constants=constants)
        if subject.on_test_set:
            shares = plan.test_shares if delta == plan.deltas[0] else plan.test_shares[:1]
            for test_size in dict.fromkeys(math.ceil(share * size) for share in shares):
                yield replace(claim, test_size=test_size)
        else:
            yield claim


_Leads = Iterator[tuple[str, Iterator[Lead]]]


def _class_leads(claim: Claim, subject: Suspect, plan: SearchPlan, limit_at: LimitAt) -> _Leads:
    """Yield, by world, the leads that may refute a bound for a class of classifiers."""
    for tried in plan.tried:
        yield best_of.BestOf.name, best_of.leads(replace(claim, tried=tried), tried, limit_at)
    for vc_dim in plan.vc_dims:
        told = replace(claim, vc_dim=vc_dim)
        remark = f"; so few cannot shatter {vc_dim + 1} points"
        yield best_of.BestOf.name, best_of.leads(told, 2 ** (vc_dim + 1) - 1, limit_at, remark=remark)
        if claim.train_size <= _MOST_NEEDLES_SIZE:
            yield needles.Needles.name, needles.leads(told, vc_dim, limit_at)
    for family in plan.families:
        yield best_of.BestOf.name, families.best_of_leads(claim, family, limit_at)
        if claim.train_size <= _MOST_NEEDLES_SIZE:
            yield needles.Needles.name, families.needles_leads(claim, family, limit_at)


def _compression_leads(claim: Claim, subject: Suspect, plan: SearchPlan, limit_at: LimitAt) -> _Leads:
    """Yield, by world, the leads that may refute a compression bound."""
    sizes = [size for size in plan.compression_sizes if size < claim.train_size]
    yield compression.LOTTERY, compression.lottery_leads(claim, sizes, limit_at)
    # A scheme that keeps nothing is one fixed classifier, and is stable.
    yield best_of.BestOf.name, best_of.leads(replace(claim, compression_size=0, stable=True), 1, limit_at)
    if not subject.lower:  # the opposite of a stable scheme is not stable
        for most_kept in (1, max(plan.compression_sizes)):
            yield compression.LUCKY_STOP, compression.lucky_stop_leads(replace(claim, stable=True), most_kept, limit_at)


def _posterior_leads(claim: Claim, subject: Suspect, plan: SearchPlan, limit_at: LimitAt) -> _Leads:
    """Yield, by world, the leads that may refute a PAC-Bayes bound."""
    remark = "; the prior is uniform, and the posterior puts all its weight on the luckiest"
    for tried in (*plan.tried, 2**100):
        yield best_of.BestOf.name, best_of.leads(replace(claim, kl=math.log(tried)), tried, limit_at, remark=remark)


_EXACT_LEADS: dict[Kind, Callable[[Claim, Suspect, SearchPlan, LimitAt], _Leads]] = {
    "class": _class_leads,
    "compression": _compression_leads,
    "posterior": _posterior_leads,
}


def _severity(log_failure: float, claim: Claim) -> tuple[bool, float, float, float]:
    """Return a sort key: refutations rank highest, by nearness to the usual δ and l; the rest by their share of δ."""
    if exceeds_delta(log_failure, claim):
        return (
            True,
            -abs(math.log(claim.delta / _USUAL_DELTA)),
            -abs(math.log(claim.train_size / _USUAL_SIZE)),
            log_failure,
        )
    return False, log_failure - math.log(claim.delta), 0.0, 0.0


def _find_worst(leads: list[Lead]) -> Finding:
    """Follow the leads from the most promising down, until none that is left can do better."""
    first, *rest = sorted(leads, key=lambda lead: _severity(lead.log_promise, lead.claim), reverse=True)
    worst = first.follow()
    for followed, lead in enumerate(rest):
        could_overturn = exceeds_delta(lead.log_promise, lead.claim) and not worst.refutes
        settled = _severity(lead.log_promise, lead.claim) <= _severity(worst.log_failure + 1e-3, worst.claim)
        if not could_overturn and (settled or followed >= _MOST_FOLLOWED):
            break
        worst = max(worst, lead.follow(), key=lambda finding: _severity(finding.log_failure, finding.claim))
    return worst


def _sample_worlds(claims: list[Claim], plan: SearchPlan, limit_at: LimitAt, seed: int) -> Iterator[Finding]:
    """Yield a finding for each sampled world, on the largest size that is quick to sample."""
    small = [claim for claim in claims if claim.train_size <= _MOST_SAMPLED_SIZE]
    if small:
        claim = max(small, key=lambda claim: claim.train_size)
        for world in _SAMPLED_WORLDS:
            yield from _sample_world(world, replace(claim, vc_dim=world.capacity[0]), plan.trials, limit_at, seed)


def _sample_world(world: World, claim: Claim, trials: int, limit_at: LimitAt, seed: int) -> Iterator[Finding]:
    if all(limit_at(claim, errors) >= 1 for errors in range(claim.train_size + 1)):
        return
    score = Score(partial(limit_at, claim), claim.train_size, on_test_set=claim.test_size is not None)
    Simulation(world, claim.train_size, claim.test_size or 0, [score], seed).run_to(trials)
    log_failure = -math.inf
    if score.failures:
        log_failure = math.log(rate_with_at_least(score.failures, trials, math.log(FALSE_ALARM / len(_SAMPLED_WORLDS))))
    yield Finding(world.name, world.description, claim, log_failure, (score.failures, trials))
