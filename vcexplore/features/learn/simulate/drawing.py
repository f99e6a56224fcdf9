"""A simulation that is under way: it can draw more samples, and give its totals at any time."""

import math
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from vcexplore.base.types import Progress
from vcexplore.core.bounds import BOUNDS, TARGETS, Bound, Setting
from vcexplore.core.bounds.kinds import KL
from vcexplore.core.capacity.growth import Capacity
from vcexplore.core.heldout.error_rate import rate_interval
from vcexplore.core.numerics.level import Level
from vcexplore.core.worlds.score import Score
from vcexplore.core.worlds.simulation import Simulation
from vcexplore.core.worlds.subjects import Witness
from vcexplore.features.learn.simulate.command import FRESH_SIZE, SAMPLE_SIZE, SIMULATED_DELTA, WORLD
from vcexplore.features.learn.simulate.totals import (
    BoundFailures,
    Histogram,
    LatestSample,
    SimulateResult,
    is_beyond_chance,
)
from vcexplore.features.learn.simulate.worlds import world_of
from vcexplore.params.numbers import echo
from vcexplore.shared.inputs.bounds import bounds_of, described, free_constants
from vcexplore.shared.parameters.common import GROWTH_BOUND, SEED
from vcexplore.shared.plugins import Plugins, load_plugins

_SAMPLING_LEVEL = Level.of(Fraction(1, 20))


def usual_bounds() -> list[Bound]:
    """Those that are scored unless others are named."""
    return [bound for bound in BOUNDS.values() if bound.kind == "class" or not bound.built_in]


class _Entrant:
    """A bound, what it is told, and its score."""

    def __init__(self, bound: Bound, told: Setting) -> None:
        self.witness, self._told = Witness(bound), told
        self.score = Score(self._limit_at, told.train_size, TARGETS[bound.target].needs_test_set)
        self._applied = False

    def _limit_at(self, errors: int) -> float:
        limit = self.witness.limit(replace(self._told, train_errors=errors))
        self._applied |= limit is not None
        return math.inf if limit is None else limit

    def row(self, trials: int, delta: Fraction) -> BoundFailures:
        about, score = described(self.witness.bound, self._told), self.score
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


class Drawing:
    """It takes the arguments of `simulate`, but for the number of trials."""

    def __init__(
        self,
        *,
        world: object = WORLD.default,
        train_size: object = SAMPLE_SIZE.default,
        test_size: object = None,
        tried: object = None,
        error_rate: object = None,
        vc_dim: object = None,
        points: object = None,
        delta: object = SIMULATED_DELTA.default,
        growth_bound: object = GROWTH_BOUND.default,
        bounds: object = None,
        seed: object = SEED.default,
        plugin: Plugins | None = None,
        **inputs: Any,
    ) -> None:
        self._notes = load_plugins(plugin)
        self._name, size = WORLD.check(world), SAMPLE_SIZE.check(train_size)
        made = world_of(self._name, size, tried=tried, error_rate=error_rate, vc_dim=vc_dim, points=points)
        self._delta, self._seed = SIMULATED_DELTA.check(delta), SEED.check(seed)
        self._growth_bound = GROWTH_BOUND.check(growth_bound)
        self._bounds_were_named = bounds is not None
        chosen = bounds_of(bounds) if self._bounds_were_named else usual_bounds()
        self._constants = free_constants(inputs, chosen, self._notes)

        dimension, count = made.capacity
        capacity = Capacity(
            dimension, None if count is None else Fraction(count), self._growth_bound, tried=bool(count)
        )
        fixed = Setting(size, FRESH_SIZE.optional(test_size) or size, 0, Capacity(), Level.of(self._delta))
        # The prior is uniform on the class, and the posterior puts all its weight on one classifier.
        told = replace(fixed, capacity=capacity, inputs=self._constants | {KL.name: made.log_classifiers})
        self._uncorrected = _Entrant(BOUNDS["clopper-pearson"], fixed)
        self._entrants = [_Entrant(bound, told) for bound in chosen]
        scores = [entrant.score for entrant in (self._uncorrected, *self._entrants)]
        self._simulation = Simulation(made, size, fixed.test_size, scores, self._seed)

    @property
    def trials(self) -> int:
        return self._simulation.trials

    def run_to(self, trials: int, progress: Progress) -> SimulateResult:
        """Draw until there have been that many samples, which is at least one. Gives the totals."""
        simulation, world = self._simulation, self._simulation.world
        simulation.run_to(trials, progress)
        rows = sorted((entrant.row(self.trials, Fraction(self._delta)) for entrant in self._entrants), key=_rank)
        left_out = [row for row in rows if row.failures is None and row.built_in and not self._bounds_were_named]
        faults = [f"Your bound {entrant.witness.fault}." for entrant in self._entrants if entrant.witness.fault]
        uncorrected = self._uncorrected.score
        assert simulation.latest is not None
        errors, chosen = simulation.latest
        is_whole_class = math.isclose(world.log_classifiers, math.log(errors.size))
        breaking_gaps = Histogram(*simulation.breaking_gaps.histogram())
        described_by: Mapping[str, Any] = vars(world)
        return SimulateResult(
            world=self._name,
            description=world.description,
            train_size=simulation.train_size,
            test_size=simulation.test_size,
            tried=described_by.get("tried"),
            error_rate=described_by.get("error_rate"),
            vc_dim=world.capacity[0],
            points=described_by.get("points"),
            trials=self.trials,
            delta=echo(self._delta),
            growth_bound=self._growth_bound,
            seed=self._seed,
            bound_inputs=self._constants,
            mean_train_error=simulation.mean_train_error,
            mean_true_risk=simulation.mean_risk,
            uncorrected_failure_rate=uncorrected.failures / self.trials,
            uncorrected=self._uncorrected.row(self.trials, Fraction(self._delta)),
            chosen_failure_rate=int(breaking_gaps.counts.sum()) / self.trials,
            fixed_failure_rate=uncorrected.fixed_failures / self.trials,
            bounds=tuple(row for row in rows if row not in left_out),
            not_applied={row.id: row.reason or "" for row in left_out},
            chosen_gaps=Histogram(*simulation.chosen_gaps.histogram()),
            breaking_gaps=breaking_gaps,
            fixed_gaps=Histogram(*simulation.fixed_gaps.histogram()),
            latest=LatestSample(errors, world.risks, chosen, uncorrected.limit_at(errors[chosen]), is_whole_class),
            notes=(*self._notes, *faults),
        )


def _rank(row: BoundFailures) -> tuple[bool, int, float]:
    """The true risk comes first, since the uncorrected limit is on it."""
    return row.target != "true_risk", list(TARGETS).index(row.target), row.mean_limit or math.inf
