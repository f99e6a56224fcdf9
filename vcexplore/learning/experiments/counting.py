"""Card Δ: the distinct error vectors that a learner reaches over the splits of a pool."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

import numpy as np

from vcexplore.base.types import Ints, Progress, Side, Training
from vcexplore.core.exact.epsilon_many import quantiles
from vcexplore.core.numerics.budget import Budget
from vcexplore.core.numerics.level import Level
from vcexplore.learning.experiments.examples import Experiment
from vcexplore.learning.experiments.splits import Pool, pack_bits
from vcexplore.learning.experiments.workers import Run

_POOL_STREAM = 1
# Beyond this many (split, vector) pairs, the union is measured on a random subset of the splits.
_MOST_PAIRS = 400_000_000
_PAIRS_PER_STEP = 1_000_000


class Count(NamedTuple):
    """The number of distinct error vectors on one pool, and how often they exceed their ε."""

    pool: Pool
    card: int
    #: Good–Turing: the share of splits whose vector was not seen. 0 if every split was tried.
    unseen: float
    #: The share of splits on which some vector exceeds its ε: at level η, and at level δ/Card.
    exceeded: tuple[float, ...]
    #: Whether that share is over every split.
    exceeded_exactly: bool


def count_pools(
    pools: Sequence[Pool],
    training: Training,
    eta: Level,
    delta: Level,
    side: Side,
    run: Run,
    progress: Progress,
) -> list[Count]:
    """Train on the splits of each pool, and return each pool's `Count`, in order of size."""
    tasks = [(pool, block, training) for pool in pools for block in pool.blocks]
    total = len(tasks) + len(pools)
    found: dict[Pool, list[tuple[np.ndarray, Ints]]] = defaultdict(list)
    progress(0, total)
    with closing(run(error_vectors, tasks)) as answers:
        for done, (pool, vectors, times) in enumerate(answers, start=1):
            found[pool].append((vectors, times))
            progress(done, total)

    checks, unseen = [], {}
    for pool, parts in found.items():
        vectors, times = _merge_duplicates(*(np.concatenate(column) for column in zip(*parts, strict=True)))
        unseen[pool] = 0.0 if pool.exhaustive else int((times == 1).sum()) / pool.splits
        checks.append((pool, vectors, _safe_counts(pool, [eta, Budget(delta).each_of(len(vectors))], side)))
    counts = []
    with closing(run(measure_exceedances, checks)) as answers:
        for pool, card, shares, exactly in answers:
            counts.append(Count(pool, card, unseen[pool], shares, exactly))
            progress(len(tasks) + len(counts), total)
    return sorted(counts)


def pool_examples(experiment: Experiment, pool: Pool) -> tuple[np.ndarray, np.ndarray]:
    """Return a pool's points and labels, which are the same on every call."""
    return experiment.source.draw(pool.size, experiment.rng(pool.size, pool.number, _POOL_STREAM))


def error_vectors(experiment: Experiment, task: tuple[Pool, int, Training]) -> tuple[Pool, np.ndarray, Ints]:
    """Train on one block of splits. Return the pool, the distinct packed error vectors and their counts."""
    pool, block, training = task
    points, labels = pool_examples(experiment, pool)
    trained = pool.training_sets(experiment, block)
    taught, seen = (
        (labels ^ ~trained, None) if training == "flip" else (np.broadcast_to(labels, trained.shape), trained)
    )
    predicted = experiment.predictions(points, taught, seen, experiment.seed, f"pool size {pool.size}")
    return pool, *_merge_duplicates(pack_bits(predicted != labels), np.ones(len(trained), dtype=np.int64))


def _merge_duplicates(vectors: np.ndarray, times: Ints) -> tuple[np.ndarray, Ints]:
    """Return the distinct rows of `vectors`, and the sum of `times` for each."""
    words = vectors.shape[1]
    keys = vectors[:, 0] if words == 1 else np.ascontiguousarray(vectors).view(f"V{8 * words}")[:, 0]
    distinct, group = np.unique(keys, return_inverse=True)
    return distinct.view(np.uint64).reshape(-1, words), np.bincount(group, times).astype(np.int64)


def _safe_counts(pool: Pool, levels: list[Level], side: Side) -> Ints:
    """Return the least and most training errors with D ≤ ε for each count of pool errors, as levels × 2 × (m+1)."""
    errors = np.arange(pool.size + 1)
    sizes = np.array(pool.size), np.array(pool.train_size)
    numerators, _ = quantiles(*sizes, errors, levels, np.arange(len(levels))[:, None], side)
    centre = errors * pool.train_size
    least = np.zeros_like(numerators) if side == "lower" else -((numerators - centre) // pool.size)
    most = np.full_like(numerators, pool.size) if side == "upper" else (centre + numerators) // pool.size
    return np.stack([least, most], axis=1)


def measure_exceedances(
    experiment: Experiment, task: tuple[Pool, np.ndarray, Ints]
) -> tuple[Pool, int, tuple[float, ...], bool]:
    """Measure the share of splits on which any of the vectors exceeds its ε, at each level.

    Return the pool, the number of vectors, the shares, and whether every split was tried.
    """
    pool, vectors, safe = task
    limits = safe[:, :, np.bitwise_count(vectors).sum(axis=1)].astype(np.int16)
    splits = np.concatenate([pack_bits(pool.training_sets(experiment, block)) for block in pool.blocks])
    affordable = max(1000, _MOST_PAIRS // vectors.size)
    exactly = pool.exhaustive and len(splits) <= affordable
    if len(splits) > affordable:
        splits = experiment.rng(pool.size, pool.number).choice(splits, affordable, replace=False)
    exceeded = np.zeros(len(limits), dtype=np.int64)
    step = max(1, _PAIRS_PER_STEP // vectors.size)
    for start in range(0, len(splits), step):
        errors = np.bitwise_count(splits[start : start + step, None] & vectors).sum(axis=2, dtype=np.int16)
        exceeded += [((errors < least) | (errors > most)).any(axis=1).sum() for least, most in limits]
    return pool, len(vectors), tuple((exceeded / len(splits)).tolist()), exactly
