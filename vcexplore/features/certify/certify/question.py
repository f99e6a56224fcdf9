"""What every question of `certify` has, whatever its evidence: the terms of the claim, and the requirements."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from decimal import Decimal

from vcexplore.base.errors import InputError
from vcexplore.base.types import MAX_POOL_SIZE
from vcexplore.core.bounds.scopes import held_out_models
from vcexplore.core.heldout import error_rate
from vcexplore.core.numerics.budget import Budget
from vcexplore.core.numerics.level import Level
from vcexplore.features.certify.certify.command import CLAIM_DELTA, FUTURE_SIZE, MODELS_TRIED
from vcexplore.features.certify.gate import METRICS, NEEDS_FIXED_SIZE
from vcexplore.features.certify.gate_parameters import CUTOFF, MIN_AUC, SCORE, SEQUENTIAL
from vcexplore.params.exact import Exact
from vcexplore.params.numbers import written
from vcexplore.shared.arguments import Arguments

#: Pairs of arguments that each have a proof on their own and none together, with the reason.
_UNPROVED = {
    ("future_size", "group"): "the limit on the next cases needs independent rows",
    ("unlabelled", "group"): "the limit on the next cases needs independent rows",
    ("future_size", "sequential"): "the limit on the next cases needs a held-out set of a size fixed in advance",
    ("future_size", "prevalence"): "the limit on the next cases needs held-out cases that were drawn as they will be",
    ("sequential", "group"): NEEDS_FIXED_SIZE,
    ("sequential", "prevalence"): "the limit for shares in use needs each class's number of cases fixed in advance",
    ("prevalence", "group"): "the limit for shares in use needs independent rows within each class",
    ("by", "prevalence"): "the shares in use are those of all the cases, and not of each slice",
    **{(each.parameter.name, other): reason for each in METRICS for other, reason in each.unproved.items()},
}
_FIXED_CUTOFF = "it is proved only for classes that were predicted by a rule fixed beforehand, such as `cutoff`"
#: The same for a search for a cut-off.
_UNPROVED_IN_SEARCH = {
    ("future_size", "score"): "the limit on the next cases is not proved for a cut-off that was chosen on these",
    ("sequential", "score"): "the cut-offs that are tried depend on the number of cases, which must be fixed",
    ("score", "group"): "the limit at a cut-off needs independent rows",
    ("score", "count"): "it needs a row for each case",
    **{(name, "score"): _FIXED_CUTOFF for name in ("by", "min_f1", "max_regression", "max_recall_drop")},
    ("score", "prevalence"): "a cut-off for error or precision needs cases that were drawn at random; one for recall "
    "holds on a balanced set as it is",
}


def searches_cutoff(given: Collection[str]) -> bool:
    """Return whether the arguments with these names ask to find a cut-off: a score that nothing else uses does."""
    return SCORE.name in given and MIN_AUC.name not in given and CUTOFF.name not in given


def refuse_unproved(given: Collection[str]) -> None:
    """Raise an `InputError` if two of the arguments with these names have no proof together."""
    for (one, other), reason in (_UNPROVED | (_UNPROVED_IN_SEARCH if searches_cutoff(given) else {})).items():
        if one in given and other in given:
            raise InputError(f"`{one}` cannot be used with `{other}`: {reason}")


@dataclass(frozen=True, kw_only=True)
class Terms:
    """What a claim is asked to cover."""

    delta: Exact
    #: None if the user did not say.
    tried: Exact | None = None
    future_size: int | None = None
    #: Whether the claim is to hold at every size of the held-out set at once.
    sequential: bool = False

    @classmethod
    def read(cls, given: Arguments, *, takes_future_size: bool = True, takes_sequential: bool = True) -> "Terms":
        """Return the checked terms. An argument that the evidence does not take is left unread, to be refused."""
        return cls(
            delta=given.read(CLAIM_DELTA),
            tried=given.read_optional(MODELS_TRIED),
            future_size=given.read_optional(FUTURE_SIZE) if takes_future_size else None,
            sequential=takes_sequential and given.read(SEQUENTIAL),
        )

    @property
    def models(self) -> Exact:
        """The number of models that share δ."""
        return self.tried or Decimal(1)

    @property
    def uncorrected_level(self) -> Level:
        """δ, as if no other model had been tried."""
        return Level.of(self.delta)

    @property
    def level(self) -> Level:
        """δ/N, the level left to each model."""
        return Budget(self.uncorrected_level).each_of(self.models)

    @property
    def holds_for(self) -> str:
        """The models that the claim covers, as words that complete "This holds for …"."""
        return held_out_models(self.models)

    def with_models(self, scored: int, seen: int, table_name: str) -> "Terms":
        """Return the terms for a table with `seen` models, of which some were `scored`.

        All that were seen count as tried, unless the user gave `tried`.
        """
        if self.tried is not None and self.tried < scored:
            raise InputError(
                f"`tried` must be at least the {scored:,} models in {table_name}, not {written(self.tried)}; "
                "if you chose a model before seeing any of their scores, also name only its column"
            )
        return replace(self, tried=self.tried or Decimal(seen))

    def future_errors(self, errors: int, size: int, level: Level) -> int | None:
        """Return the most errors among the next `future_size` cases, or None if that was not asked."""
        if self.future_size is None:
            return None
        if size + self.future_size > MAX_POOL_SIZE:
            raise InputError(
                f"`future_size` {self.future_size:,} and the {size:,} held-out cases must add up to at most "
                f"{MAX_POOL_SIZE:,}"
            )
        return error_rate.future_errors(errors, size, self.future_size, level)
