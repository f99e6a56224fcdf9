"""Answer `check-bound`: search for a world in which a bound fails too often."""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any, Literal

from vcexplore.base.errors import InputError
from vcexplore.base.types import Progress, no_progress
from vcexplore.core.bounds import BOUNDS, Bound, Target
from vcexplore.core.bounds.setting import LimitSide
from vcexplore.core.worlds import soundness
from vcexplore.core.worlds.claim import Claim, Finding
from vcexplore.core.worlds.subjects import Witness
from vcexplore.features.learn.check_bound.command import CHECK_BOUND, CHECKED_BOUND, CHECKED_SIDE, QUICK
from vcexplore.params.numbers import Number
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.inputs.bounds import read_free_constants
from vcexplore.shared.parameters.common import SEED
from vcexplore.shared.plugins import Plugins, read_plugins
from vcexplore.shared.result import Result, log10


@dataclass(frozen=True, kw_only=True)
class CheckBoundQuestion:
    """The checked arguments of `check_bound`."""

    bound: Bound
    side: LimitSide
    quick: bool
    seed: int
    #: The bound's own inputs, by name.
    constants: dict[str, Any]
    notes: tuple[str, ...]

    @classmethod
    def read(cls, given: Arguments) -> "CheckBoundQuestion":
        read_plugins(given)
        bound = _find_bound(given.unchecked(CHECKED_BOUND))
        return cls(
            bound=bound,
            side=given.read(CHECKED_SIDE),
            quick=given.read(QUICK),
            seed=given.read(SEED),
            constants=read_free_constants(given, [bound]),
            notes=tuple(given.notes),
        )


@dataclass(frozen=True, kw_only=True)
class WorldFinding:
    """A bound's worst result in one kind of world."""

    world: str
    description: str
    refutes: bool
    #: The logarithm of a lower limit on the chance that the bound fails there. None if it was never seen to fail.
    log10_failure: float | None
    delta: float
    #: What the bound was told, as arguments of `compare`. Only the training errors are missing.
    told: dict[str, Any]
    #: On how many of the `trials` the bound failed, in a world that was sampled and not computed.
    failures: int | None
    trials: int | None


@dataclass(frozen=True, kw_only=True)
class BoundCheck(Result):
    """What `check_bound` returns. It counts as true if the bound is `sound`, so it can be asserted."""

    bound: str
    target: Target
    side: LimitSide
    #: False if a world refutes the bound, or if it never applied. True is evidence, and no proof.
    sound: bool
    verdict: Literal["not refuted", "refuted", "never applied"]
    #: The world that refutes the bound.
    world: str | None
    reason: str | None
    #: The bound's worst result in each kind of world, the worst first.
    worlds: tuple[WorldFinding, ...]
    limits_asked: int
    limits_given: int
    #: How many of the `limits_given` were not vacuous.
    limits_informative: int
    quick: bool
    seed: int

    def __bool__(self) -> bool:
        return self.sound

    def __str__(self) -> str:
        if self.world is None:
            return f"{self.bound}: {self.verdict}" + (f" ({self.reason})" if self.reason else "")
        return f"{self.bound}: refuted by the world {self.world}, where {self.worlds[0].description}"

    @property
    def shortfall(self) -> str | None:
        return None if self.sound else f"{self.bound} did not pass the check"


@CHECK_BOUND.documents
def check_bound(
    bound: str | Callable[..., float | None] | None = None,
    *,
    side: LimitSide = CHECKED_SIDE.default,
    quick: bool = False,
    seed: Number = SEED.default,
    plugin: Plugins | None = None,
    progress: Progress = no_progress,
    **own_inputs: Number | bool | None,
) -> BoundCheck:
    """Search the worlds whose truth is known for one in which a bound fails more often than δ.

    The bound is named by its id, or by the function that was declared. Each world is fitted to the bound, with a
    truth just beyond the bound's own limit, and its probability of failure there is computed. A refutation is
    therefore a counterexample. A bound that stands is only "not refuted": a world that is not tried may break it.

    Returns
    -------
    BoundCheck
        `sound` is False if a world refutes the bound, or if it never applied. `world` names the refuting world, and
        `worlds` has the bound's worst result in each.

    References
    ----------
    docs/bounds/own-bounds.md describes the worlds, and what they cannot find.

    Examples
    --------
    >>> import vcexplore
    >>> @vcexplore.bound("hopeful", target="true_risk")
    ... def hopeful(at):
    ...     return at.rate + (-at.delta.log / (2 * at.train_size)) ** 0.5  # it ignores the capacity
    >>> check = check_bound("hopeful", quick=True)
    >>> check.sound, check.verdict, check.world
    (False, 'refuted', 'best-of')
    >>> print(check_bound("hoeffding", quick=True))
    hoeffding: not refuted
    """
    return search_worlds(CheckBoundQuestion.read(Arguments(locals())), progress)


def search_worlds(question: CheckBoundQuestion, progress: Progress) -> BoundCheck:
    """Try the bound in every kind of world, and return its worst result in each."""
    witness, notes = Witness(question.bound, question.side), list(question.notes)
    plan = soundness.QUICK if question.quick else soundness.THOROUGH
    outcome = soundness.search(witness.subject(question.constants), plan, question.seed, progress)
    refuting = next((finding.world for finding in outcome.findings if finding.refutes), None)
    if witness.fault:
        notes.append(
            f"Your bound {witness.fault}. Faults like this left it without a limit in {witness.faults:,} of "
            f"{outcome.asked:,} settings, which went unchecked."
        )
    return BoundCheck(
        bound=question.bound.id,
        target=question.bound.target,
        side=question.side,
        sound=outcome.answered > 0 and refuting is None,
        verdict="refuted" if refuting else "not refuted" if outcome.answered else "never applied",
        world=refuting,
        reason=None if outcome.answered else witness.fault or witness.reason,
        worlds=tuple(map(_make_row, outcome.findings)),
        limits_asked=outcome.asked,
        limits_given=outcome.answered,
        limits_informative=outcome.informative,
        quick=question.quick,
        seed=question.seed,
        notes=tuple(notes),
    )


def _find_bound(bound: object) -> Bound:
    """Return the bound with that id, or the one that was declared with that function."""
    if not callable(bound):
        return BOUNDS[CHECKED_BOUND.check(bound)]
    matches = [declared for declared in BOUNDS.values() if declared.compute is bound]
    if len(matches) != 1:
        raise InputError(
            '`bound` must be an id, or a function that was declared once with @vcexplore.bound("my-bound")'
        )
    return matches[0]


def _make_row(finding: Finding) -> WorldFinding:
    failures, trials = finding.sampled or (None, None)
    return WorldFinding(
        world=finding.world,
        description=finding.description,
        refutes=finding.refutes,
        log10_failure=None if finding.log_failure == -math.inf else log10(finding.log_failure),
        delta=finding.claim.delta,
        told=_compare_arguments(finding.claim),
        failures=failures,
        trials=trials,
    )


def _compare_arguments(claim: Claim) -> dict[str, Any]:
    """Return the arguments of `compare` that give the bound what the world gave it."""
    told = {name: value for name, value in vars(claim).items() if value is not None and value is not False}
    if claim.family is not None:
        told |= {"family": claim.family.name, **asdict(claim.family)}
        told.pop("classes", None)
    return {name: value for name, value in told.items() if name != "constants"} | dict(claim.constants)
