"""Every bound's limit in one setting, ranked within each target."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from vcexplore.base.types import MAX_POOL_SIZE
from vcexplore.core.bounds import TARGETS, Approach, Bound, LimitSide, Outcome, Setting
from vcexplore.core.bounds.on_test import limit_on_test
from vcexplore.params.exact import Exact
from vcexplore.shared.inputs.bounds import BoundRow, BoundsResult, described, inputs_echo
from vcexplore.shared.inputs.problem import capacity_echo
from vcexplore.shared.result import INTERNAL, Source
from vcexplore.store.tables.table import TableFile

_ROUNDING = 1e-12

#: Those of a `BoundLimit` that do not depend on the other bounds.
_Fields = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class BoundLimit(BoundRow):
    """One bound's row in a `CompareResult`."""

    approach: Approach
    #: None where the bound does not apply.
    limit: float | None
    #: With `on_test`, its limit on the error on the test points, at the same confidence. PAC-Bayes bounds have none.
    test_error_limit: float | None
    #: An upper limit of 1 or more says nothing, and nor does a lower limit of 0.
    vacuous: bool
    #: Why the bound does not apply.
    reason: str | None
    #: How far the limit lies from the training error.
    margin: float | None
    #: The margin over the least margin of the same target.
    times_wider: float | None
    tightest: bool
    sides: int
    #: What the bound chose for itself from l, h and δ, such as its ghost size.
    constants: dict[str, int]
    side: LimitSide = field(metadata=INTERNAL, repr=False)

    @property
    def shown_margin(self) -> float | None:
        """None for a lower limit that was cut off at 0, which hides how wide its margin is."""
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
    #: By target, the tightest first; those that do not apply come last.
    bounds: tuple[BoundLimit, ...]
    shown_bounds: tuple[BoundLimit, ...] = field(metadata=INTERNAL, repr=False)
    #: "table" only if every limit was read from it.
    source: Source

    @property
    def as_ranked(self) -> "CompareResult":
        """As tables and figures show it. With `on_test`, the classical rows are ranked as limits on the test error."""
        return replace(self, bounds=self.shown_bounds)

    @property
    def ghost_size(self) -> int | None:
        return self.bound_inputs.get("ghost_size")

    def value_of(self, name: str) -> Any:
        """An argument as it was taken, whether the command's or a bound's own."""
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
        """None if every bound on that target is vacuous or does not apply."""
        return next((bound for bound in self.bounds if bound.tightest and bound.target == target), None)


def rank_bounds(
    setting: Setting, delta: Exact, notes: Sequence[str], bounds: Sequence[Bound], table: TableFile, on_test: bool
) -> CompareResult:
    stored = table.limits(setting, delta)
    outcomes = {
        bound: bound.evaluate(setting) if stored.get(bound.id) is None else Outcome(stored[bound.id])
        for bound in bounds
    }
    moved = {bound: limit_on_test(bound, setting) for bound in bounds if on_test and bound.target == "true_risk"}
    on_test_scale = {bound: outcome for bound, outcome in outcomes.items() if on_test and bound.target == "test_error"}
    limits_on_test = {bound: outcome.limit for bound, outcome in (on_test_scale | moved).items()}
    rows = {bound: _row(bound, setting, outcome, limits_on_test.get(bound)) for bound, outcome in outcomes.items()}
    on_one_scale = rows | {bound: _on_test(rows[bound], outcome) for bound, outcome in moved.items()}
    ranked = _ranked(rows.values(), setting.rate)
    computed = any(outcome.limit is not None and bound.id not in stored for bound, outcome in outcomes.items())
    computed |= any(outcome.limit is not None for outcome in moved.values())
    failures = [f"Your bound {each.reason}." for each in (*outcomes.values(), *moved.values()) if each.failed]
    failures += [
        f"Your bound {row.id} gives an upper limit below the training error. It must return the limit, not the margin."
        for row in ranked
        if not row.built_in and row.margin is not None and row.margin < -_ROUNDING
    ]
    return CompareResult(
        **capacity_echo(delta, setting.capacity),
        train_size=setting.train_size,
        test_size=setting.test_size,
        pool_size=setting.pool_size,
        train_errors=setting.train_errors,
        train_error_rate=setting.rate,
        side=setting.side,
        on_test=on_test,
        bound_inputs=inputs_echo(setting, bounds),
        kinds=tuple(setting.kinds),
        bounds=ranked,
        shown_bounds=_ranked(on_one_scale.values(), setting.rate) if on_test else ranked,
        source="table" if stored and not computed else "computed",
        notes=(*notes, *dict.fromkeys(failures)),
    )


def _row(bound: Bound, setting: Setting, outcome: Outcome, test_error_limit: float | None) -> _Fields:
    return described(bound, setting) | {
        "approach": TARGETS[bound.target].approach,
        "limit": outcome.limit,
        "test_error_limit": test_error_limit,
        "reason": outcome.reason,
        "sides": bound.sides,
        "side": setting.side,
        "constants": {} if outcome.limit is None else bound.constants(setting),
    }


def _on_test(row: _Fields, outcome: Outcome) -> _Fields:
    """The row of a classical bound, as one on the test error. Its constants were chosen for another δ."""
    changes: dict[str, Any] = {
        "target": "test_error",
        "limit": outcome.limit,
        "reason": outcome.reason,
        "sides": 1,
        "constants": {},
    }
    return row | changes


def _ranked(rows: Collection[_Fields], rate: float) -> tuple[BoundLimit, ...]:
    """On a tie, a published bound comes first."""

    def looseness(row: _Fields) -> tuple[bool, float, bool]:
        return row["limit"] is None, _outwards(row) * (row["limit"] or 0.0), not (row["reviewed"] and row["built_in"])

    groups = (sorted((row for row in rows if row["target"] == target), key=looseness) for target in TARGETS)
    return tuple(
        _entry(row, group[0], rate, is_least=looseness(row) == looseness(group[0])) for group in groups for row in group
    )


def _outwards(row: _Fields) -> int:
    """The direction in which a limit gets looser."""
    return 1 if row["side"] == "upper" else -1


def _entry(row: _Fields, best: _Fields, rate: float, *, is_least: bool) -> BoundLimit:
    if (limit := row["limit"]) is None:
        return BoundLimit(**row, vacuous=False, margin=None, times_wider=None, tightest=False)
    margin, least_margin = (_outwards(row) * (each["limit"] - rate) + 0.0 for each in (row, best))
    vacuous = limit >= 1 if row["side"] == "upper" else limit <= 0
    # A lower limit is cut off at 0, which hides how wide its margin is.
    is_cut_off = vacuous and row["side"] == "lower"
    times_wider = margin / least_margin if least_margin > 0 and not is_cut_off else None
    return BoundLimit(**row, vacuous=vacuous, margin=margin, times_wider=times_wider, tightest=is_least and not vacuous)
