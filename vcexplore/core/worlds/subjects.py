"""A declared bound as the worlds see it: a limit for each claim and number of training errors."""

from collections.abc import Mapping
from decimal import Decimal
from functools import lru_cache
from itertools import product
from typing import Any

from vcexplore.core.bounds import TARGETS, Bound, Setting
from vcexplore.core.bounds.kinds import COMPRESSION_SIZE, FACTS, KL, STABLE
from vcexplore.core.bounds.setting import LimitSide
from vcexplore.core.capacity.growth import Capacity
from vcexplore.core.numerics.level import Level
from vcexplore.core.worlds.claim import Claim
from vcexplore.core.worlds.soundness import Constants, Suspect


class Witness:
    """Asks a bound for its limits, and remembers why it gave none."""

    def __init__(self, bound: Bound, side: LimitSide = "upper") -> None:
        self.bound = bound
        self.side = side
        #: Why it first did not apply.
        self.reason: str | None = None
        #: What a user's formula first did wrong, and how often it did wrong.
        self.fault: str | None = None
        self.faults = 0

    def limit(self, setting: Setting) -> float | None:
        outcome = self.bound.evaluate(setting)
        if outcome.failed:
            self.faults += 1
            self.fault = self.fault or f"{outcome.reason} (l = {setting.train_size:,}, k = {setting.train_errors:,})"
        else:
            self.reason = self.reason or outcome.reason
        return outcome.limit

    def subject(self, given: Mapping[str, Any]) -> Suspect:
        """Return the bound in the form that the search takes, with the `given` inputs held fixed."""
        return Suspect(
            lambda claim, errors: self.limit(setting_of(claim, errors, self.side)),
            self.bound.kind,
            TARGETS[self.bound.target].needs_test_set,
            self.side == "lower",
            _constants_to_try(self.bound, given),
        )


def _constants_to_try(bound: Bound, given: Mapping[str, Any]) -> list[Constants]:
    """List the combinations of the bound's free constants to try.

    A constant that is not given is tried both as the bound would choose it, and at its example.
    """
    choices: list[list[Constants]] = []
    for parameter in bound.inputs:
        if parameter.name in given:
            choices.append([((parameter.name, given[parameter.name]),)])
        elif parameter.name not in FACTS and parameter.example is not None:
            at_example: Constants = ((parameter.name, parameter.check(parameter.example)),)
            choices.append([(), at_example] if parameter.is_optional else [at_example])
    return [sum(chosen, ()) for chosen in product(*choices)]


def setting_of(claim: Claim, errors: int, side: LimitSide) -> Setting:
    """Return the setting that asks a bound about this claim, at that many training errors."""
    capacity, level, inputs = _inputs_of_claim(claim)
    return Setting(claim.train_size, claim.test_size or claim.train_size, errors, capacity, level, inputs, side)


@lru_cache(maxsize=64)
def _inputs_of_claim(claim: Claim) -> tuple[Capacity, Level, dict[str, Any]]:
    """Return the capacity, the level and the bound's own inputs that a claim states."""
    facts = {COMPRESSION_SIZE.name: claim.compression_size, STABLE.name: claim.stable or None, KL.name: claim.kl}
    inputs = dict(claim.constants) | {name: value for name, value in facts.items() if value is not None}
    if claim.family is not None:
        capacity = Capacity.of_family(claim.family)
    else:
        capacity = Capacity(claim.vc_dim) if claim.tried is None else Capacity(card=Decimal(claim.tried), tried=True)
    return capacity, Level.of(Decimal(repr(claim.delta))), inputs
