"""The test and the intervals for each pair of models, and the verdicts that they give together."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, Decimal, localcontext
from typing import NamedTuple

from vcexplore.base.types import Progress
from vcexplore.core.heldout import paired
from vcexplore.core.heldout.estimates import MeanLoss, mean_intervals
from vcexplore.core.heldout.paired import Disagreements
from vcexplore.core.numerics.budget import Budget
from vcexplore.core.numerics.level import Level
from vcexplore.params.exact import Exact

Ends = tuple[float, float]


@dataclass(frozen=True, kw_only=True)
class Pair:
    """Two models in a `VersusResult`. A difference is the first's error rate, or loss, minus the second's."""

    first: str
    second: str
    #: The number of cases that only the first model gets wrong; for losses, those on which its loss is higher.
    only_first: int
    only_second: int
    observed_difference: float
    #: The two-sided p-value. It is text, such as "3.1e-602", if it is too small for a float.
    p_value: float | str
    #: The p-value after Holm's adjustment for all pairs.
    adjusted_p_value: float | str
    #: An interval on the true difference, proved for this pair on its own.
    difference: Ends
    #: An interval that is proved for all pairs at once, and so for one that was picked by its result.
    joint_difference: Ends
    #: Tango's interval for this pair on its own. It is no guarantee, and None for groups and losses.
    approximate_difference: Ends | None
    #: The better model. None if no difference is shown, which does not mean that there is none.
    better: str | None
    verdict: str


class PairFinding(NamedTuple):
    """What one pair shows, before the other pairs are allowed for."""

    seen: Disagreements
    #: The first model's error rate minus the second's.
    estimate: MeanLoss
    probability: Decimal
    difference: Ends
    joint_difference: Ends
    approximate_difference: Ends | None = None

    @property
    def observed(self) -> float:
        return self.estimate.observed or 0.0


def joint_level(delta: Exact, tests: int) -> Level:
    """Return the level left to each pair, if the claims on all are to hold at once."""
    return Budget(Level.of(delta)).each_of(tests)


def findings_in_cases(seen: Sequence[Disagreements], delta: Exact, tests: int, progress: Progress) -> list[PairFinding]:
    """Return what each pair shows on independent cases. Pairs with the same counts are worked out once."""
    distinct, level = list(dict.fromkeys(seen)), Level.of(delta)
    estimates = [each.estimate for each in distinct]
    intervals = _intervals(estimates, delta, tests, progress)
    findings: dict[Disagreements, PairFinding] = {}
    for each, estimate, (alone, joint) in zip(distinct, estimates, intervals, strict=True):
        progress(len(findings), len(distinct))
        approximate = paired.tango_interval(each, level)
        findings[each] = PairFinding(each, estimate, paired.mcnemar(each), alone, joint, approximate)
    return [findings[each] for each in seen]


def findings_in_means(
    seen: Sequence[Disagreements], differences: Sequence[MeanLoss], delta: Exact, tests: int, progress: Progress
) -> list[PairFinding]:
    """Return what each pair shows by the mean of its differences, of which each case or group has one."""
    probabilities = paired.gaffke_test(differences, progress)
    intervals = _intervals(differences, delta, tests, progress)
    return [
        PairFinding(each, estimate, probability, alone, joint)
        for each, estimate, probability, (alone, joint) in zip(seen, differences, probabilities, intervals, strict=True)
    ]


def _intervals(
    differences: Sequence[MeanLoss], delta: Exact, tests: int, progress: Progress
) -> list[tuple[Ends, Ends]]:
    """Return each difference's interval on its own, and its interval for all pairs at once."""
    alone = mean_intervals(differences, Level.of(delta), progress)
    joint = alone if tests == 1 else mean_intervals(differences, joint_level(delta, tests), progress)
    return list(zip(alone, joint, strict=True))


def judge_pairs(findings: Sequence[tuple[str, str, PairFinding]], delta: Exact, tests: int) -> tuple[Pair, ...]:
    """Return each pair with its verdict, by its p-value after Holm's adjustment."""
    adjusted = paired.holm([finding.probability for _, _, finding in findings], tests)
    pairs = []
    for (first, second, finding), probability in zip(findings, adjusted, strict=True):
        better = None
        if probability <= delta:
            better = first if finding.observed < 0 else second
        pairs.append(
            Pair(
                first=first,
                second=second,
                only_first=finding.seen.only_first,
                only_second=finding.seen.only_second,
                observed_difference=finding.observed,
                p_value=_float_or_text(finding.probability),
                adjusted_p_value=_float_or_text(probability),
                difference=finding.difference,
                joint_difference=finding.joint_difference,
                approximate_difference=finding.approximate_difference,
                better=better,
                verdict="no difference shown" if better is None else f"{better} is better",
            )
        )
    return tuple(pairs)


def _float_or_text(probability: Decimal) -> float | str:
    """Return a probability as a float, or as text that is rounded up if it is too small for one."""
    if probability >= Decimal(sys.float_info.min):
        return float(probability)
    with localcontext(rounding=ROUND_CEILING):
        return f"{probability:.5e}"
