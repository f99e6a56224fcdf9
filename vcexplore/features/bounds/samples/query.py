"""The question `samples`."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction

from vcexplore.base.errors import InputError
from vcexplore.base.types import Progress, no_progress
from vcexplore.core.bounds import TARGETS, Bound, Setting
from vcexplore.core.bounds.sample_size import largest_size, sample_size
from vcexplore.core.capacity.growth import GrowthBound
from vcexplore.core.numerics.level import Level
from vcexplore.features.bounds.samples.command import ASSUMED_RATE, MARGIN, POWER, SAMPLES
from vcexplore.features.bounds.samples.power.result import PlannedSamples
from vcexplore.features.bounds.samples.result import BoundSize, SamplesResult
from vcexplore.params.numbers import Number, echo
from vcexplore.shared.inputs.bounds import bounds_of, described, inputs_echo, inputs_of
from vcexplore.shared.inputs.problem import capacity_echo, capacity_of
from vcexplore.shared.parameters.common import DELTA, GROWTH_BOUND, TRIED
from vcexplore.shared.plugins import Plugins, load_plugins


@SAMPLES.documents
def samples(
    *,
    margin: Number | None = None,
    train_error_rate: Number = ASSUMED_RATE.default,
    power: Number | None = None,
    delta: Number = DELTA.default,
    confidence: Number | None = None,
    vc_dim: Number | None = None,
    family: str | None = None,
    inputs: Number | None = None,
    degree: Number | None = None,
    leaves: Number | None = None,
    tried: Number | None = None,
    card: Number | None = None,
    growth_bound: GrowthBound = GROWTH_BOUND.default,
    bounds: str | Sequence[str] | None = None,
    estimated: bool = False,
    plugin: Plugins | None = None,
    progress: Progress = no_progress,
    **bound_inputs: Number | bool | None,
) -> SamplesResult:
    """For each bound, the least l at which its limit is at most r + margin, with k = ⌈r·l⌉ and n = l.

    Limits are saw-toothed in l, so a slightly larger size can miss the margin again. Where too many sizes are in
    question to try them all, the least is between `least_possible` and `train_size`. These sizes hold only if the
    observed error comes out at r. With `power`, r is a model's true error rate, and `holdout_size` allows for chance.

    Returns
    -------
    SamplesResult
        `bounds` has a row for each bound, with the `train_size` that it needs, or the `reason` why there is none.

    References
    ----------
    The example is an exercise of Abu-Mostafa, Magdon-Ismail, Lin (2012), Learning From Data.

    Examples
    --------
    >>> samples(vc_dim=10, margin=0.05, growth_bound="power")["vc-original"].train_size
    452957
    """
    notes = load_plugins(plugin)
    wanted, rate = MARGIN.check(margin), ASSUMED_RATE.check(train_error_rate)
    share, room = Fraction(rate), Fraction(wanted)
    if share + room >= 1:
        raise InputError(
            f"`margin` {wanted} and `train_error_rate` {rate} must add up to less than 1; any error is at most 1"
        )
    risk, wanted_power = DELTA.check(delta), POWER.optional(power)
    capacity = capacity_of(
        notes,
        vc_dim=vc_dim,
        family=family,
        inputs=inputs,
        degree=degree,
        leaves=leaves,
        tried=tried,
        card=card,
        growth_bound=growth_bound,
        estimated=estimated,
    )
    chosen, level = bounds_of(bounds), Level.of(risk)
    own_inputs = inputs_of(bound_inputs, chosen, notes)

    def setting_at(size: int) -> Setting:
        return Setting(size, size, math.ceil(share * size), capacity, level, own_inputs)

    sizes = []
    for done, bound in enumerate(chosen):
        progress(done, len(chosen))
        sizes.append(_size_for(bound, setting_at, share, room, notes))
    # With a power, these sizes are only in the JSON, and the note would seem to be about the held-out set.
    if wanted_power is None and any(size.least_possible != size.train_size for size in sizes):
        notes.append(
            "There were too many sizes to try them all. Each size given reaches the margin, but a smaller one may "
            "too. None below the size shown as the least possible does."
        )
    sizes.sort(key=lambda size: (list(TARGETS).index(size.target), size.train_size or math.inf, not size.reviewed))
    result = SamplesResult(
        **capacity_echo(risk, capacity),
        margin=echo(wanted),
        train_error_rate=echo(rate),
        bound_inputs=inputs_echo(setting_at(1), chosen),
        kinds=tuple(setting_at(1).kinds),
        bounds=tuple(sizes),
        notes=tuple(notes),
    )
    if wanted_power is None:
        return result
    from vcexplore.features.bounds.samples.power.planning import planned

    return PlannedSamples(
        **vars(result), **planned(share, room, wanted_power, level, TRIED.optional(tried) or 1, progress)
    )


def _size_for(
    bound: Bound, setting_at: Callable[[int], Setting], rate: Fraction, margin: Fraction, notes: list[str]
) -> BoundSize:
    if found := sample_size(bound, setting_at, rate, margin):
        return BoundSize(**described(bound, setting_at(found.train_size)), **found._asdict())
    largest = setting_at(largest_size(bound))
    outcome = bound.evaluate(largest)
    if outcome.failed:
        notes.append(f"Your bound {outcome.reason}.")
    reason = outcome.reason or f"needs over {largest.train_size:,} points"
    return BoundSize(**described(bound, largest), train_size=None, reason=reason)
