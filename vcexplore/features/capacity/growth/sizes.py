"""Choose the pool sizes of `growth`, and how each is counted."""

import math
from typing import NamedTuple

from vcexplore.base.errors import InputError
from vcexplore.base.types import Progress
from vcexplore.core.effective.counted import Count, count_dimension
from vcexplore.features.capacity.growth.command import MAX_SAMPLED_POOL
from vcexplore.features.capacity.growth.question import GrowthQuestion, largest_pool
from vcexplore.learning.experiments.exactness import is_exact
from vcexplore.learning.experiments.memorising import Counting

_SMALL_SIZES = (8, 12, 16, 20)
# On a pool of so many times the labels that a learner memorises, the degree is within a few percent of its limit.
_POOL_PER_MEMORISED = 16
# The least size of the large pool, by whether the learner trains on many labelings at once.
_LEAST_LARGE_POOL = {True: 256, False: 64}
# A learner that memorises more would need a pool beyond the largest to show a degree.
_MOST_MEMORISED = 512


class Sizes(NamedTuple):
    """The pool sizes by how they are counted, each in rising order."""

    by_splits: list[int]
    sequential: list[int]
    #: What the learner can memorise, if that was counted.
    memorised: Count | None = None


def choose_sizes(question: GrowthQuestion, progress: Progress) -> Sizes:
    """Return the sizes that were asked for; or else small ones, and for an exact learner one large pool."""
    if question.pool_sizes:
        sizes = _divide_sizes(question)
        return sizes._replace(memorised=_count_memorised(question, progress)) if sizes.sequential else sizes
    largest = largest_pool(question.experiment)
    small = [size for size in _SMALL_SIZES if size <= largest] or [largest]
    if _find_obstacle(question) or not _has_too_many_splits(question, largest):
        return Sizes(small, [])
    memorised = _count_memorised(question, progress)
    if (large := _choose_large_pool(question, memorised)) is None:
        return Sizes(small, [], memorised)
    # The last small size would take most of the time, and the large pool tells more.
    return Sizes([size for size in small[:-1] if not _has_too_many_splits(question, size)], [large], memorised)


def _choose_large_pool(question: GrowthQuestion, memorised: Count) -> int | None:
    """Return a pool that is large enough to show the degree, and on which the learner is exact; or None."""
    if not (memorised.exact and memorised.memorises):
        return None
    experiment = question.experiment
    wanted = max(_LEAST_LARGE_POOL[experiment.vectorised], _POOL_PER_MEMORISED * memorised.memorises)
    size = min(wanted, largest_pool(experiment))
    while size >= 4 * memorised.memorises and _has_too_many_splits(question, size):
        if is_exact(experiment, size):
            return size
        size //= 2
    return None


def _divide_sizes(question: GrowthQuestion) -> Sizes:
    """Divide the sizes that were asked for. Refuse a pool that can be neither sampled nor counted point by point."""
    sizes = list(question.pool_sizes)
    large = [size for size in sizes if _has_too_many_splits(question, size)]
    if not large:
        return Sizes(sizes, [])
    obstacle = _find_obstacle(question)
    if obstacle is None and is_exact(question.experiment, large[-1]):
        return Sizes(sizes[: -len(large)], large)
    if large[-1] > MAX_SAMPLED_POOL:
        name = question.experiment.learner.name
        reason = obstacle or f"{name} is not exact on so many: it failed the test of giving back its own answers"
        raise InputError(
            f"`pool_sizes` must be at most {MAX_SAMPLED_POOL}, not {large[-1]:,}. Larger pools are counted point by "
            f"point, which cannot be done here, since {reason}"
        )
    return Sizes(sizes, [])


def _has_too_many_splits(question: GrowthQuestion, size: int) -> bool:
    return math.comb(size, size // 2) > question.most_splits


def _find_obstacle(question: GrowthQuestion) -> str | None:
    """Return the argument that rules out a count point by point, in words, or None."""
    if question.training != "flip":
        return "`training` is ordinary"
    return None if question.splits is None else "`splits` is given"


def _count_memorised(question: GrowthQuestion, progress: Progress) -> Count:
    """Count the random labels that the learner can memorise, as `measure` does."""
    experiment, largest = question.experiment, largest_pool(question.experiment)

    def keep_waiting(done: int, total: int) -> None:
        # How long the whole takes is not known before the sizes are.
        progress(0, 0)

    with question.workers.start([experiment], progress, threads=experiment.learner.vectorised) as run:
        counting = Counting(run, 0, lambda batch, tally: None, keep_waiting, {})
        counting.count(counting.find_bracket(min(largest, _MOST_MEMORISED)), largest)
    return count_dimension(counting.trials)
