"""Answer `samples`: the training size that each bound needs for a margin."""

import math
from collections.abc import Sequence
from fractions import Fraction

from vcexplore.base.types import Progress, no_progress
from vcexplore.core.bounds import TARGETS, Bound
from vcexplore.core.bounds.sample_size import largest_size, sample_size
from vcexplore.core.capacity.growth import GrowthBound
from vcexplore.features.bounds.samples.command import ASSUMED_RATE, CLASS_SHARE, RECALL, SAMPLES
from vcexplore.features.bounds.samples.power.planning import plan_holdout
from vcexplore.features.bounds.samples.question import SamplesQuestion
from vcexplore.features.bounds.samples.recall.planning import RecallQuestion, plan_recall
from vcexplore.features.bounds.samples.result import BoundSize, SamplesFields, SamplesResult
from vcexplore.params.numbers import Number, echo
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.inputs.bounds import describe_bound, echo_bound_inputs
from vcexplore.shared.inputs.problem import echo_capacity
from vcexplore.shared.parameters.common import DELTA, GROWTH_BOUND
from vcexplore.shared.plugins import Plugins


@SAMPLES.documents
def samples(
    *,
    margin: Number | None = None,
    train_error_rate: Number = ASSUMED_RATE.default,
    power: Number | None = None,
    recall: Number | None = None,
    class_share: Number | None = None,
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
    published: bool = False,
    estimated: bool = False,
    plugin: Plugins | None = None,
    progress: Progress = no_progress,
    **own_inputs: Number | bool | None,
) -> SamplesResult:
    """For each bound, the least l at which its limit is at most r + margin, with k = ⌈r·l⌉ and n = l.

    Limits are saw-toothed in l, so a slightly larger size can miss the margin again. Where too many sizes are in
    question to try them all, the least is between `least_possible` and `train_size`. These sizes hold only if the
    observed error comes out at r. With `power`, r is a model's true error rate, and `holdout_size` allows for chance.
    With `recall` and `class_share` too, the plan is for a class's recall, and `class_cases` counts its cases.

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
    given = Arguments(locals())
    if chosen_by := given.first_given(RECALL, CLASS_SHARE):
        return plan_recall(RecallQuestion.read(given, chosen_by), progress)
    return compute_samples(SamplesQuestion.read(given), progress)


def compute_samples(question: SamplesQuestion, progress: Progress) -> SamplesResult:
    """Search for each bound's training size, and plan the held-out set too if the question has a power."""
    notes, sizes = list(question.notes), []
    for done, bound in enumerate(question.bounds):
        progress(done, len(question.bounds))
        sizes.append(_find_size(bound, question, notes))
    # With a power, these sizes are only in the JSON, and the note would seem to be about the held-out set.
    if question.power is None and any(size.least_possible != size.train_size for size in sizes):
        notes.append(
            "There were too many sizes to try them all. Each size given reaches the margin, but a smaller one may "
            "too. None below the size shown as the least possible does."
        )
    sizes.sort(key=lambda size: (list(TARGETS).index(size.target), size.train_size or math.inf, not size.reviewed))
    fields = SamplesFields(
        **echo_capacity(question.delta, question.capacity),
        margin=echo(question.margin),
        train_error_rate=echo(question.train_error_rate),
        published=question.published,
        bound_inputs=echo_bound_inputs(question.setting_at(1), question.bounds),
        kinds=tuple(question.setting_at(1).kinds),
        bounds=tuple(sizes),
        notes=tuple(notes),
    )
    if question.power is None:
        return SamplesResult(**fields)
    return plan_holdout(question, question.power, fields, progress)


def _find_size(bound: Bound, question: SamplesQuestion, notes: list[str]) -> BoundSize:
    """Return a bound's row: the size that it needs, or the reason why it has none."""
    if found := sample_size(bound, question.setting_at, question.rate, Fraction(question.margin)):
        return BoundSize(
            **describe_bound(bound, question.setting_at(found.train_size)),
            train_size=found.train_size,
            limit=found.limit,
            searched_from=found.searched_from,
            least_possible=found.least_possible,
        )
    largest = question.setting_at(largest_size(bound))
    outcome = bound.evaluate(largest)
    if outcome.failed:
        notes.append(f"Your bound {outcome.reason}.")
    reason = outcome.reason or f"needs over {largest.train_size:,} points"
    return BoundSize(**describe_bound(bound, largest), train_size=None, reason=reason)
