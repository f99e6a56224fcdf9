"""Draw the samples of a simulation in any number of stages, and total the bounds' failures after each."""

import math
from dataclasses import replace
from fractions import Fraction

from vcexplore.base.types import Progress
from vcexplore.core.bounds import BOUNDS, TARGETS, Bound, Setting
from vcexplore.core.bounds.kinds import KL
from vcexplore.core.capacity.growth import Capacity
from vcexplore.core.heldout.error_rate import rate_interval
from vcexplore.core.numerics.level import Level
from vcexplore.core.worlds.score import Score
from vcexplore.core.worlds.simulation import Simulation
from vcexplore.core.worlds.subjects import Witness
from vcexplore.features.learn.simulate.question import SimulateQuestion
from vcexplore.features.learn.simulate.result import (
    BoundFailures,
    Histogram,
    LatestSample,
    SimulateResult,
    is_beyond_chance,
)
from vcexplore.params.numbers import echo
from vcexplore.shared.inputs.bounds import describe_bound

_SAMPLING_LEVEL = Level.of(Fraction(1, 20))


class _ScoredBound:
    """A bound in one setting, with the count of its failures so far."""

    def __init__(self, bound: Bound, setting: Setting) -> None:
        self.witness, self._setting = Witness(bound), setting
        self.score = Score(self._limit_at, setting.train_size, TARGETS[bound.target].needs_test_set)
        self._applied = False

    def _limit_at(self, errors: int) -> float:
        limit = self.witness.limit(replace(self._setting, train_errors=errors))
        self._applied |= limit is not None
        return math.inf if limit is None else limit

    def make_row(self, trials: int, delta: Fraction) -> BoundFailures:
        about, score = describe_bound(self.witness.bound, self._setting), self.score
        if not self._applied:
            return BoundFailures(**about, reason=self.witness.fault or self.witness.reason)
        share = score.needed_share(delta)
        return BoundFailures(
            **about,
            failures=score.failures,
            failure_rate=score.failures / trials,
            failure_interval=rate_interval(score.failures, trials, _SAMPLING_LEVEL),
            fails_too_often=is_beyond_chance(score.failures, trials, float(delta)),
            answers=score.answers,
            mean_limit=score.mean_limit(),
            needed_share=share,
            least_limit=None if share is None else score.mean_limit(share),
        )


class Sampler:
    """The samples that have been drawn for one question. Drawing them in stages gives the same totals as at once."""

    def __init__(self, question: SimulateQuestion) -> None:
        self.question = question
        vc_dim, count = question.world.capacity
        capacity = Capacity(
            vc_dim, None if count is None else Fraction(count), question.growth_bound, tried=bool(count)
        )
        fixed = Setting(question.train_size, question.test_size, 0, Capacity(), Level.of(question.delta))
        # The prior is uniform on the class, and the posterior puts all its weight on one classifier.
        inputs = question.constants | {KL.name: question.world.log_classifiers}
        setting = replace(fixed, capacity=capacity, inputs=inputs)
        self._uncorrected = _ScoredBound(BOUNDS["clopper-pearson"], fixed)
        self._bounds = [_ScoredBound(bound, setting) for bound in question.bounds]
        scores = [bound.score for bound in (self._uncorrected, *self._bounds)]
        self._simulation = Simulation(question.world, question.train_size, question.test_size, scores, question.seed)

    @property
    def trials(self) -> int:
        return self._simulation.trials

    def run_to(self, trials: int, progress: Progress) -> SimulateResult:
        """Draw until there have been that many samples, which is at least one, and return the totals."""
        question, simulation, world = self.question, self._simulation, self.question.world
        simulation.run_to(trials, progress)
        rows = sorted((bound.make_row(self.trials, Fraction(question.delta)) for bound in self._bounds), key=_sort_key)
        left_out = [row for row in rows if row.failures is None and row.built_in and not question.bounds_were_named]
        faults = [f"Your bound {bound.witness.fault}." for bound in self._bounds if bound.witness.fault]
        uncorrected = self._uncorrected.score
        assert simulation.latest is not None
        errors, chosen = simulation.latest
        is_whole_class = math.isclose(world.log_classifiers, math.log(errors.size))
        breaking_gaps = Histogram(*simulation.breaking_gaps.histogram())
        return SimulateResult(
            world=question.world_name,
            description=world.description,
            train_size=simulation.train_size,
            test_size=simulation.test_size,
            tried=getattr(world, "tried", None),
            error_rate=getattr(world, "error_rate", None),
            vc_dim=world.capacity[0],
            points=getattr(world, "points", None),
            trials=self.trials,
            delta=echo(question.delta),
            growth_bound=question.growth_bound,
            seed=question.seed,
            bound_inputs=question.constants,
            mean_train_error=simulation.mean_train_error,
            mean_true_risk=simulation.mean_risk,
            uncorrected_failure_rate=uncorrected.failures / self.trials,
            uncorrected=self._uncorrected.make_row(self.trials, Fraction(question.delta)),
            chosen_failure_rate=int(breaking_gaps.counts.sum()) / self.trials,
            fixed_failure_rate=uncorrected.fixed_failures / self.trials,
            bounds=tuple(row for row in rows if row not in left_out),
            not_applied={row.id: row.reason or "" for row in left_out},
            chosen_gaps=Histogram(*simulation.chosen_gaps.histogram()),
            breaking_gaps=breaking_gaps,
            fixed_gaps=Histogram(*simulation.fixed_gaps.histogram()),
            latest=LatestSample(errors, world.risks, chosen, uncorrected.limit_at(errors[chosen]), is_whole_class),
            notes=(*question.notes, *faults),
        )


def _sort_key(row: BoundFailures) -> tuple[bool, int, float]:
    """Order rows by target and then by limit. The true risk comes first, since the uncorrected limit is on it."""
    return row.target != "true_risk", list(TARGETS).index(row.target), row.mean_limit or math.inf
