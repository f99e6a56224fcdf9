"""Answer `simulate`: how often each bound fails in a world whose truth is known."""

import inspect
from collections.abc import Mapping, Sequence

from vcexplore.base.types import Progress, no_progress
from vcexplore.core.capacity.growth import GrowthBound
from vcexplore.features.learn.simulate.command import SAMPLE_SIZE, SIMULATE, SIMULATED_DELTA, TRIALS, WORLD, WorldName
from vcexplore.features.learn.simulate.question import SimulateQuestion
from vcexplore.features.learn.simulate.result import SimulateResult
from vcexplore.features.learn.simulate.sampler import Sampler
from vcexplore.params.numbers import Number
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.parameters.common import GROWTH_BOUND, SEED
from vcexplore.shared.plugins import Plugins


@SIMULATE.documents
def simulate(
    *,
    world: WorldName = WORLD.default,
    train_size: Number = SAMPLE_SIZE.default,
    test_size: Number | None = None,
    tried: Number | None = None,
    error_rate: Number | None = None,
    vc_dim: Number | None = None,
    points: Number | None = None,
    trials: Number = TRIALS.default,
    delta: Number = SIMULATED_DELTA.default,
    confidence: Number | None = None,
    growth_bound: GrowthBound = GROWTH_BOUND.default,
    bounds: str | Sequence[str] | None = None,
    seed: Number = SEED.default,
    plugin: Plugins | None = None,
    progress: Progress = no_progress,
    **own_inputs: Number | bool | None,
) -> SimulateResult:
    """Draw samples from a world whose truth is known, and count how often each bound fails.

    On each sample the classifier with the fewest training errors is chosen. A bound fails if the truth of any
    classifier passes its limit. Each bound is told the world's own capacity.

    Returns
    -------
    SimulateResult
        `uncorrected_failure_rate` is that of Clopper–Pearson at δ, used as if one classifier had been fixed. `bounds`
        has a row for each bound, with its `failure_rate`, its `mean_limit` and the `least_limit` that would have done.

    References
    ----------
    Clopper, Pearson (1934), for the uncorrected limit and the sampling errors.
    docs/learn/learn.md describes the worlds.

    Examples
    --------
    >>> result = simulate(world="best-of", train_size=1000, tried=100, trials=2000, bounds="hoeffding")
    >>> result.uncorrected_failure_rate > 0.95, result["hoeffding"].failure_rate < 0.05
    (True, True)
    """
    return compute_simulation(SimulateQuestion.read(Arguments(locals())), progress)


def compute_simulation(question: SimulateQuestion, progress: Progress) -> SimulateResult:
    """Draw all the question's samples, and return their totals."""
    return Sampler(question).run_to(question.trials, progress)


def make_sampler(arguments: Mapping[str, object]) -> Sampler:
    """Return a sampler for some arguments of `simulate`, with which to draw the samples in stages."""
    call = inspect.signature(simulate).bind(**arguments)
    call.apply_defaults()
    return Sampler(SimulateQuestion.read(Arguments(call.arguments)))
