"""Structural risk minimisation: share δ among the classes, and take the one with the lowest limit."""

from itertools import pairwise

from vcexplore.base.errors import InputError
from vcexplore.base.types import Progress
from vcexplore.core.bounds import Bound, Setting
from vcexplore.core.capacity.growth import Capacity
from vcexplore.core.numerics.budget import Budget
from vcexplore.core.numerics.level import Level
from vcexplore.features.capacity.select.default_bound import find_tightest_bound
from vcexplore.features.capacity.select.question import ClassQuestion
from vcexplore.features.capacity.select.result import Candidate, SelectResult, bound_fields
from vcexplore.intake.readers.candidates import CandidateRow, read_candidates
from vcexplore.params.numbers import echo


def select_class(question: ClassQuestion, progress: Progress) -> SelectResult:
    """Return each class's limit at an equal share of δ, and the class whose limit is lowest."""
    text, split, delta, growth = question.candidates, question.split, question.delta, question.growth_bound
    rows, notes = read_candidates(text, split.train_size)
    level = Budget(Level.of(delta)).each_of(len(rows))
    settings = [
        Setting(split.train_size, split.test_size, row.train_errors, Capacity(row.vc_dim, None, growth), level)
        for row in rows
    ]
    bound = question.bound or find_tightest_bound(settings)
    candidates: list[Candidate] = []
    for row, setting in zip(rows, settings, strict=True):
        progress(len(candidates), len(rows))
        candidates.append(_evaluate_class(row, setting, bound))
    limited = [candidate for candidate in candidates if candidate.limit is not None]
    if not limited:
        raise InputError(f"`bound` {bound.id} applies to none of the candidates ({candidates[0].reason})")
    by_capacity = sorted(rows, key=lambda row: (row.vc_dim, -row.train_errors))
    if any(larger.train_errors > smaller.train_errors for smaller, larger in pairwise(by_capacity)):
        notes.append("A larger class has more training errors than a smaller one, which the method allows.")
    if exceeded := next((each for each in limited if (each.test_error_rate or 0) > (each.limit or 0)), None):
        notes.append(
            f"The test error of {exceeded.name} lies above its limit. Check its h, and that its training errors were "
            f"counted on {split.train_size:,} points."
        )
    chosen = min(limited, key=lambda candidate: (candidate.limit, candidate.vc_dim))
    heuristic = question.estimated or any(row.vc_dim % 1 for row in rows)
    setting = settings[candidates.index(chosen)]
    return SelectResult(
        chosen_by="limit",
        chosen=chosen.name,
        data=text.name,
        train_size=split.train_size,
        delta=echo(delta),
        **bound_fields(bound, setting, heuristic),
        growth_bound=growth,
        heuristic=heuristic,
        candidates=tuple(candidates),
        notes=(*question.notes, *notes),
    )


def _evaluate_class(row: CandidateRow, setting: Setting, bound: Bound) -> Candidate:
    limit, reason, _ = bound.evaluate(setting)
    return Candidate(
        name=row.name,
        vc_dim=row.vc_dim,
        train_errors=row.train_errors,
        test_error_rate=row.test_error_rate,
        train_error_rate=setting.rate,
        capacity_term=None if limit is None else limit - setting.rate,
        limit=limit,
        vacuous=limit is not None and limit >= 1,
        reason=reason,
    )
