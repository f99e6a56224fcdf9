"""Every bound's limit in one setting, ranked within each target."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any, NamedTuple

from vcexplore.base.types import MAX_POOL_SIZE
from vcexplore.core.bounds import TARGETS, Approach, Bound, LimitSide, Outcome, Setting
from vcexplore.core.bounds.on_test import Evaluate, limit_on_test
from vcexplore.core.numerics.level import Level
from vcexplore.features.bounds.compare.question import CompareQuestion, Point
from vcexplore.features.bounds.compare.recommendation import Choice, recommend
from vcexplore.shared.inputs.bounds import BoundFields, BoundRow, BoundsResult, describe_bound, echo_bound_inputs
from vcexplore.shared.inputs.problem import echo_capacity
from vcexplore.shared.parameters.common import DELTA
from vcexplore.shared.result import INTERNAL, Source

_ROUNDING = 1e-12


@dataclass(frozen=True, kw_only=True)
class BoundLimit(BoundRow):
    """One bound's row in a `CompareResult`."""

    approach: Approach
    limit: float | None
    #: With `on_test`, its limit on the error on the test points, at the same confidence. PAC-Bayes bounds have none.
    test_error_limit: float | None
    #: Whether the limit says nothing, as an upper limit of 1 or more does, or a lower limit of 0.
    vacuous: bool
    reason: str | None
    #: How far the limit lies from the training error.
    margin: float | None
    #: The margin over the least margin of the same target.
    times_wider: float | None
    tightest: bool
    #: 2 if the bound's theorem limits the gap in both directions at once, and otherwise 1.
    sides: int
    #: What the bound chose for itself from l, h and δ, such as its ghost size.
    constants: dict[str, int]
    side: LimitSide = field(metadata=INTERNAL, repr=False)

    @property
    def shown_margin(self) -> float | None:
        """The margin, or None for a lower limit that was cut off at 0, which hides how wide it is."""
        return None if self.vacuous and self.side == "lower" else self.margin


@dataclass(frozen=True, kw_only=True)
class CompareResult(BoundsResult):
    """What `compare` returns. ``result["hti"]`` is that bound's row."""

    train_size: int
    test_size: int
    pool_size: int
    train_errors: int
    #: k/l. With `kl` alone, a percentage is kept as it was given, and `train_errors` is only the count next to it.
    train_error_rate: float
    side: LimitSide
    on_test: bool
    published: bool
    #: A row for each bound, by target and the tightest first. Those that do not apply come last.
    bounds: tuple[BoundLimit, ...]
    shown_bounds: tuple[BoundLimit, ...] = field(metadata=INTERNAL, repr=False)
    #: The bound to use, and then the best of the other approach; and so on, if several kinds of evidence were given.
    #: They are chosen without a look at the training errors, so each keeps its guarantee. A sweep has none.
    recommended: tuple[Choice, ...] = field(compare=False)
    #: Whether words and figures show every bound, or only a few.
    shows_all: bool = field(metadata=INTERNAL, repr=False, compare=False)
    #: "table" only if every limit was read from the table.
    source: Source

    @property
    def as_ranked(self) -> "CompareResult":
        """The result as it is shown: with `on_test`, the classical rows are ranked as limits on the test error."""
        return replace(self, bounds=self.shown_bounds)

    @property
    def setting(self) -> Setting:
        """The question as the bounds got it."""
        rate = None if self.train_error_rate == self.train_errors / self.train_size else self.train_error_rate
        level = Level.of(DELTA.check(self.delta))
        sizes = self.train_size, self.test_size
        return Setting(*sizes, self.train_errors, self.capacity, level, self.given_inputs, self.side, rate)

    @property
    def ghost_size(self) -> int | None:
        return self.bound_inputs.get("ghost_size")

    def value_of(self, name: str) -> Any:
        """Return an argument as it was taken, whether the command's or a bound's own."""
        return self.bound_inputs[name] if name in self.bound_inputs else getattr(self, name)

    @property
    def arguments(self) -> dict[str, Any]:
        """The arguments that ask the same question again."""
        is_whole = self.train_error_rate == self.train_errors / self.train_size
        errors = self.train_errors if is_whole else f"{Decimal(str(self.train_error_rate)) * 100}%"
        test_size = self.test_size if self.pool_size <= MAX_POOL_SIZE else None
        own = {"train_size": self.train_size, "test_size": test_size, "train_errors": errors, "side": self.side}
        own |= {"on_test": True} if self.on_test else {}
        return own | self.capacity_arguments | self.given_inputs

    def __getitem__(self, bound_id: str) -> BoundLimit:
        return {bound.id: bound for bound in self.bounds}[bound_id]

    def tightest(self, target: str) -> BoundLimit | None:
        """Return the tightest row on a target, or None if every bound on it is vacuous or does not apply."""
        return next((bound for bound in self.bounds if bound.tightest and bound.target == target), None)


class _Entry(NamedTuple):
    """A bound's row before it is ranked."""

    bound: Bound
    fields: BoundFields
    outcome: Outcome
    test_error_limit: float | None
    sides: int
    constants: dict[str, int]


def rank_bounds(question: CompareQuestion, point: Point, evaluate: Evaluate = Bound.evaluate) -> CompareResult:
    """Evaluate the question's bounds at one point, and rank them within each target."""
    setting, stored = point.setting, question.table.limits(point.setting, point.delta)
    entries, on_one_scale, is_computed = [], [], False
    evaluate = _remember_outcomes(evaluate)
    for bound in question.bounds:
        outcome = evaluate(bound, setting) if stored.get(bound.id) is None else Outcome(stored[bound.id])
        is_computed |= outcome.limit is not None and bound.id not in stored
        constants = {} if outcome.limit is None else bound.constants(setting)
        on_test = outcome.limit if question.on_test and bound.target == "test_error" else None
        entry = shown = _Entry(bound, describe_bound(bound, setting), outcome, on_test, bound.sides, constants)
        if question.on_test and bound.target == "true_risk":
            moved = limit_on_test(bound, setting, evaluate)
            is_computed |= moved.limit is not None
            entry = entry._replace(test_error_limit=moved.limit)
            # Its constants were chosen for another δ, so they are not shown.
            shown = _Entry(bound, {**entry.fields, "target": "test_error"}, moved, moved.limit, 1, {})
        entries.append(entry)
        on_one_scale.append(shown)
    ranked = _rank_entries(entries, setting)
    outcomes = (entry.outcome for entry in (*entries, *on_one_scale))
    failures = [f"Your bound {outcome.reason}." for outcome in outcomes if outcome.failed]
    failures += [
        f"Your bound {row.id} gives an upper limit below the training error. It must return the limit, not the margin."
        for row in ranked
        if not row.built_in and row.margin is not None and row.margin < -_ROUNDING
    ]
    return CompareResult(
        **echo_capacity(point.delta, setting.capacity),
        train_size=setting.train_size,
        test_size=setting.test_size,
        pool_size=setting.pool_size,
        train_errors=setting.train_errors,
        train_error_rate=setting.rate,
        side=setting.side,
        on_test=question.on_test,
        published=question.published,
        bound_inputs=echo_bound_inputs(setting, question.bounds),
        kinds=tuple(setting.kinds),
        bounds=ranked,
        shown_bounds=_rank_entries(on_one_scale, setting) if question.on_test else ranked,
        recommended=recommend(question.bounds, setting, point.delta, evaluate) if question.sweep is None else (),
        shows_all=question.shows_all,
        source="table" if stored and not is_computed else "computed",
        notes=(*point.notes, *dict.fromkeys(failures)),
    )


def _remember_outcomes(evaluate: Evaluate) -> Evaluate:
    """Return an `evaluate` for one point, whose settings differ only in δ, that computes each limit once."""
    known: dict[tuple[Bound, float], Outcome] = {}

    def evaluate_once(bound: Bound, setting: Setting) -> Outcome:
        if (key := (bound, setting.delta.log)) not in known:
            known[key] = evaluate(bound, setting)
        return known[key]

    return evaluate_once


def _rank_entries(entries: Sequence[_Entry], setting: Setting) -> tuple[BoundLimit, ...]:
    """Return the rows by target, the tightest first. On a tie, a published bound comes first."""
    outwards = 1 if setting.side == "upper" else -1

    def looseness(entry: _Entry) -> tuple[bool, float, bool]:
        limit = entry.outcome.limit
        return limit is None, outwards * (limit or 0.0), not (entry.bound.reviewed and entry.bound.built_in)

    def make_row(entry: _Entry, best: _Entry) -> BoundLimit:
        limit, least = entry.outcome.limit, best.outcome.limit
        margin = times_wider = None
        vacuous = limit is not None and (limit >= 1 if setting.side == "upper" else limit <= 0)
        if limit is not None and least is not None:
            # Adding 0.0 turns a negative zero into a plain one.
            margin, least_margin = outwards * (limit - setting.rate) + 0.0, outwards * (least - setting.rate)
            # A lower limit is cut off at 0, which hides how wide its margin is.
            if least_margin > 0 and not (vacuous and setting.side == "lower"):
                times_wider = margin / least_margin
        return BoundLimit(
            **entry.fields,
            approach=TARGETS[entry.bound.target].approach,
            limit=limit,
            test_error_limit=entry.test_error_limit,
            vacuous=vacuous,
            reason=entry.outcome.reason,
            margin=margin,
            times_wider=times_wider,
            tightest=limit is not None and not vacuous and looseness(entry) == looseness(best),
            sides=entry.sides,
            constants=entry.constants,
            side=setting.side,
        )

    groups = (
        sorted((each for each in entries if each.fields["target"] == target), key=looseness) for target in TARGETS
    )
    return tuple(make_row(entry, group[0]) for group in groups for entry in group)
