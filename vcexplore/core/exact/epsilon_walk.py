"""ε for a long run of counts p in one split, at a cost for each that does not grow with the pool.

Neighbouring laws differ by one term: with H(k; p) = Pr{K ≤ k},

    H(k; p+1) = H(k; p) − P(k; p)·(l − k)/(m − p).

So only one law in each stretch of p is summed: its anchor. From there the tail is carried along a straight path that
keeps just beyond ε, and at each p a few more terms are added until the level is passed. The path is a guess, but the
answers are not: one counts as settled only if the level is passed by more than the rounding errors could be.
"""

import math
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from vcexplore.base.types import Bools, Floats, Ints, Side
from vcexplore.core.exact.hypergeometric import Law

# An anchor leaves out under exp(−_SPARE_DEPTH) of the least level on each side.
_SPARE_DEPTH = 28.0
# The path keeps this many counts beyond the estimate of ε, and so many terms are added from there.
_CLEARANCE, _TERMS_ADDED = 1.4, 3
# A limit on the relative error that one step adds to a term: four times the four roundings that it takes.
_STEP_ERROR = 2e-15
_LEAST_TERM = 1e-290
# Cells per block: few enough to stay in the processor's cache.
_BLOCK = 16384


class Stretches(NamedTuple):
    """Runs of `length` counts p, each with its own level, in order of their first count."""

    pool_size: int
    train_size: int
    length: int
    first: Ints
    levels: Floats


class _Anchor(NamedTuple):
    """The terms that matter of one law, from the count `least` upwards, and their running sums."""

    law: Law
    least: int
    terms: Floats
    tails: Floats

    @classmethod
    def of(cls, law: Law, depth: float) -> "_Anchor":
        below = law.terms_down(law.mode, depth)
        above = law.mirrored().terms_down(law.train_size - law.mode, depth)
        terms = np.concatenate([below[::-1], above[1:]])
        terms /= terms.sum()
        return cls(law, law.mode + 1 - below.size, terms, terms.cumsum())

    def of_test_errors(self) -> "_Anchor":
        """The law of p − k. Its lower tail is this law's upper tail, and it walks the same way in p."""
        pool, train, errors = self.law
        terms = self.terms[::-1]
        return _Anchor(Law(pool, pool - train, errors), errors - self.least - terms.size + 1, terms, terms.cumsum())

    def beyond(self, deviations: Ints) -> tuple[Floats, Floats]:
        """Return the tail beyond each deviation, and its innermost term, which is 0 outside the terms that matter."""
        index = (self.law.deviation(0) - deviations - 1) // self.law.pool_size - self.least
        inside = index.clip(0, self.terms.size - 1)
        return self.tails[inside] * (index >= 0), self.terms[inside] * (index == inside)


class _Start(NamedTuple):
    """Where each stretch's path begins."""

    deviation: Ints
    #: What the deviation gains with each step in p.
    slope: Ints
    #: By arm and stretch.
    tails: Floats
    terms: Floats
    #: How many terms the anchor summed.
    summed: Ints


def walk(stretches: Stretches, side: Side) -> Iterator[tuple[Ints, Bools]]:
    """Yield ε's numerators and which of them are settled, with a row for each stretch, a block of rows at a time."""
    pool, train, length, first, levels = stretches
    arms_at = lru_cache(maxsize=2)(partial(_sum_anchors, pool, train, side, _SPARE_DEPTH - math.log(levels.min())))
    trains = [arm.law.train_size for arm in arms_at(int(first[0]))]
    # The count at each arm's edge must rise by 0 or 1 with each step.
    steepest = max(trains) - pool, min(trains)
    rows = max(1, _BLOCK // length)
    for begin in range(0, first.size, rows):
        block = stretches._replace(first=first[begin : begin + rows], levels=levels[begin : begin + rows])
        parts = []
        for errors in dict.fromkeys(block.first.tolist()):
            its_levels = block.levels[block.first == errors]
            here, there = arms_at(errors), arms_at(min(pool, errors + length))
            parts.append(_start_paths(here, there, its_levels, length, steepest))
        # A path that leaves the support gives nonsense, and is marked as unsettled.
        with np.errstate(all="ignore"):
            found = _walk_block(block, trains, _Start(*(np.hstack(column) for column in zip(*parts, strict=True))))
        yield found


def _sum_anchors(pool: int, train: int, side: Side, depth: float, errors: int) -> tuple[_Anchor, ...]:
    """Sum the law with that many errors, and return an anchor for each tail that the side needs."""
    anchor = _Anchor.of(Law(pool, train, errors), depth)
    if side == "upper":
        return (anchor,)
    return (anchor, anchor.of_test_errors()) if side == "two" else (anchor.of_test_errors(),)


def _start_paths(
    here: tuple[_Anchor, ...], there: tuple[_Anchor, ...], levels: Floats, length: int, steepest: tuple[int, int]
) -> _Start:
    """Return each path's first deviation, slope and tails, from the anchors at both ends of the stretch."""
    estimate = _estimate_numerator(here, levels)
    slope = ((_estimate_numerator(there, levels) - estimate) / length).round().clip(*steepest).astype(np.int64)
    deviation = (estimate + _CLEARANCE * here[0].law.pool_size).astype(np.int64)
    tails, terms = np.array([arm.beyond(deviation) for arm in here]).swapaxes(0, 1)
    return _Start(deviation, slope, tails, terms, np.full(levels.size, here[0].terms.size))


def _estimate_numerator(arms: tuple[_Anchor, ...], levels: Floats) -> Floats:
    """ε's numerator with its saw-teeth smoothed away."""
    law, least, _, tails = arms[0]
    deviations = law.deviation(least) - law.pool_size * np.arange(tails.size)
    if len(arms) == 2:
        tails = tails + arms[1].beyond(deviations - law.pool_size // 2)[0]
    after = tails.searchsorted(levels).clip(max=tails.size - 1)
    before = np.where(after > 0, tails[after - 1], 0)
    share = ((levels - before) / np.maximum(tails[after] - before, _LEAST_TERM)).clip(0, 1)
    estimate: Floats = deviations[after] + law.pool_size * (0.5 - share)
    return estimate


def _walk_block(block: Stretches, trains: list[int], start: _Start) -> tuple[Ints, Bools]:
    """Return ε's numerators along a block of stretches, and which of them are settled."""
    pool, steps, levels = block.pool_size, np.arange(block.length), block.levels[:, None]
    errors = block.first[:, None] + steps
    path = start.deviation[:, None] + start.slope[:, None] * steps
    arms = [
        _carry_tail(pool, train, errors, path, tail, term)
        for train, tail, term in zip(trains, start.tails, start.terms, strict=True)
    ]
    scale = levels + sum(arm.scale for arm in arms)
    doubt = _STEP_ERROR * (start.summed[:, None] + block.length) * scale + 4 * math.exp(-_SPARE_DEPTH) * levels
    low, high = levels - doubt, levels + doubt

    # The running sum takes the terms in order of their deviations, in which two arms alternate.
    one, other = arms[0], arms[-1]
    one_leads = one.next_deviation >= other.next_deviation
    sums = [one.tail + other.tail if len(arms) == 2 else one.tail]
    for term, other_term in zip(one.next_terms, other.next_terms, strict=True):
        if len(arms) == 2:
            sums += [sums[-1] + np.where(one_leads, term, other_term), sums[-1] + term + other_term]
        else:
            sums.append(sums[-1] + term)
    surely_within = sum((total < low).view(np.int8) for total in sums)
    perhaps_within = sum((total <= high).view(np.int8) for total in sums)
    settled = (surely_within == perhaps_within) & (sums[0] < low) & (sums[-1] > high)
    passed = np.asarray(surely_within - 1, dtype=np.int64)
    if len(arms) == 1:
        return one.next_deviation - passed * pool, settled
    is_one = one_leads == (passed & 1 == 0)
    numerators = np.where(is_one, one.next_deviation, other.next_deviation) - (passed >> 1) * pool
    # At a deviation of 0 the arms meet, and would count a term twice.
    return numerators, settled & (numerators > 0)


class _Arm(NamedTuple):
    tail: Floats
    #: The terms that follow the tail, and the deviation at the first of them.
    next_terms: list[Floats]
    next_deviation: Ints
    #: For each row, what the tail's rounding errors are relative to. It is infinite where the path is unsound.
    scale: Floats


def _carry_tail(pool: int, train: int, errors: Ints, path: Ints, first_tail: Floats, first_term: Floats) -> _Arm:
    """The lower tail of the deviations beyond the path, at every p."""
    centre = errors * train
    edge = (centre - path - 1) // pool
    # The four cells of the 2×2 table at the edge.
    train_wrong, test_wrong = edge.astype(np.float64), (errors - edge).astype(np.float64)
    train_right, test_right = train - train_wrong, pool - train - test_wrong
    wrong, right = train_wrong + test_wrong, train_right + test_right

    rises = edge[:, 1:] != edge[:, :-1]
    terms = np.empty(errors.shape)
    terms[:, 0] = first_term
    terms[:, 1:] = (wrong[:, 1:] * np.where(rises, train_right[:, :-1], test_right[:, :-1])) / (
        right[:, :-1] * np.where(rises, train_wrong[:, 1:], test_wrong[:, 1:])
    )
    np.multiply.accumulate(terms, axis=1, out=terms)
    tail = np.empty(errors.shape)
    tail[:, 0] = first_tail
    tail[:, 1:] = terms[:, 1:] * rises - (terms * train_right / right)[:, :-1]
    np.add.accumulate(tail, axis=1, out=tail)

    next_terms, term = [], terms
    for step in range(_TERMS_ADDED):
        ratio = (test_wrong - step) * (train_right - step) / ((train_wrong + (step + 1)) * (test_right + (step + 1)))
        next_terms.append(term := term * ratio)
    # A term falls to 0 where the path leaves the support, and stays there or turns into NaN.
    is_sound = terms.min(axis=1, keepdims=True) > _LEAST_TERM
    scale = tail.max(axis=1, keepdims=True) + 2 * terms.sum(axis=1, keepdims=True)
    return _Arm(tail, next_terms, centre - (edge + 1) * pool, np.where(is_sound, scale, np.inf))
