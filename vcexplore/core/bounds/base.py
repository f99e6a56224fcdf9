"""What a bound is: one declaration, and the setting that it is evaluated in."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from vcexplore.core.capacity import Capacity
from vcexplore.core.level import Level
from vcexplore.core.types import MAX_POOL_SIZE

Target = Literal["test_error", "true_risk"]
TARGETS: dict[Target, str] = {
    "test_error": "the error on the test points",
    "true_risk": "the true risk, for i.i.d. data",
}


@dataclass(frozen=True)
class Setting:
    train_size: int
    test_size: int
    train_errors: int
    capacity: Capacity
    delta: Level
    ghost_size: int | None = None

    @property
    def pool_size(self) -> int:
        return self.train_size + self.test_size

    @property
    def rate(self) -> float:
        return self.train_errors / self.train_size

    @property
    def vc_dim(self) -> float:
        """For bounds that have the condition `HAS_VC_DIM`."""
        assert self.capacity.vc_dim is not None
        return self.capacity.vc_dim

    def complexity(self, points: int) -> float:
        """ln(G(points)/δ)."""
        return self.capacity.log_count(points) - self.delta.log


class Condition(NamedTuple):
    #: Completes "needs …".
    wording: str
    holds: Callable[[Setting], bool]


HAS_VC_DIM = Condition("a VC dimension of at least 1", lambda setting: (setting.capacity.vc_dim or 0) >= 1)
_POOL_FITS = Condition(f"a pool of at most {MAX_POOL_SIZE:,}", lambda setting: setting.pool_size <= MAX_POOL_SIZE)

Formula = Callable[[Setting], float]


@dataclass(frozen=True)
class Bound:
    """An upper limit on a target that holds with probability at least 1−δ."""

    id: str
    target: Target
    sides: int
    formula: str
    origin: str
    #: One sentence on what it is good for.
    about: str
    compute: Formula
    conditions: tuple[Condition, ...] = ()
    #: The condition on the result itself, where the theorem has one.
    greatest_limit: float | None = None
    #: The constants that the bound chose for itself. They never depend on the training errors.
    constants: Callable[[Setting], dict[str, int]] = lambda setting: {}
    #: A warning that must travel with the number.
    caveat: str | None = None
    #: Raise it whenever the values change, so that stored tables are no longer trusted for this bound.
    revision: int = 1

    @property
    def needs(self) -> list[str]:
        on_limit = [] if self.greatest_limit is None else [f"a limit of at most {self.greatest_limit:g}"]
        return [condition.wording for condition in self.conditions] + on_limit

    def limit(self, setting: Setting) -> float | None:
        """The limit, or None where the bound does not apply."""
        if self._unmet(setting):
            return None
        limit = self.compute(setting)
        return None if self.greatest_limit is not None and limit > self.greatest_limit else limit

    def reason(self, setting: Setting) -> str:
        """Why `limit` gave None."""
        return f"needs {self._unmet(setting) or self.needs[-1]}"

    def _unmet(self, setting: Setting) -> str | None:
        conditions = (_POOL_FITS, *self.conditions) if self.target == "test_error" else self.conditions
        return next((condition.wording for condition in conditions if not condition.holds(setting)), None)


class Family(list[Bound]):
    """The bounds of one target that one module declares."""

    def __init__(self, target: Target) -> None:
        super().__init__()
        self.target = target

    def declare(
        self,
        id: str,
        *,
        sides: int,
        formula: str,
        origin: str,
        about: str,
        conditions: tuple[Condition, ...] = (),
        greatest_limit: float | None = None,
        constants: Callable[[Setting], dict[str, int]] = lambda setting: {},
        caveat: str | None = None,
        revision: int = 1,
    ) -> Callable[[Formula], Formula]:
        """Add the decorated formula to the family. The arguments are the fields of `Bound`."""

        def add(compute: Formula) -> Formula:
            described = (id, self.target, sides, formula, origin, about)
            self.append(Bound(*described, compute, conditions, greatest_limit, constants, caveat, revision))
            return compute

        return add
