"""What a bound is: one declaration that owns its inputs, and says what it holds for."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from numbers import Real
from types import MappingProxyType
from typing import Any, NamedTuple

from vcexplore.base.errors import quoted
from vcexplore.base.types import MAX_POOL_SIZE
from vcexplore.core.bibliography import Source
from vcexplore.core.bounds.formula.expression import Expression
from vcexplore.core.bounds.formula.notation import general_formula
from vcexplore.core.bounds.kinds import KINDS, STABLE, Kind
from vcexplore.core.bounds.scopes import Scope, with_provisos
from vcexplore.core.bounds.setting import TARGETS, DoesNotApply, Setting, Target
from vcexplore.params.parameter import Parameter

#: Takes the setting, and each of the bound's own inputs as a keyword argument.
Formula = Callable[..., float | None]
Constants = Callable[[Setting], dict[str, int]]


class Condition(NamedTuple):
    """A requirement that a setting must meet for a bound to apply."""

    #: Completes "needs …".
    wording: str
    holds: Callable[[Setting], bool]
    #: The wording for a lower limit, where the condition is on the errors.
    mirrored: str = ""


#: What marks a user's bound, wherever it stands beside the built-in ones.
OWN = "your own"
UNREVIEWED = "not peer-reviewed"
UNSTATED_SCOPE = "whatever its author has proved it for"
HAS_VC_DIM = Condition("a VC dimension of at least 1", lambda setting: (setting.capacity.vc_dim or 0) >= 1)
_POOL_FITS = Condition(f"a pool of at most {MAX_POOL_SIZE:,}", lambda setting: setting.pool_size <= MAX_POOL_SIZE)


class Reference(NamedTuple):
    """A limit that was worked out without this package. A test holds the bound to it."""

    #: The arguments of `compare`.
    question: Mapping[str, Any]
    limit: float
    source: str
    tolerance: float = 1e-9


class Transcript(NamedTuple):
    """What could be read of a user's function."""

    #: Its statements as Python; empty if its source is not to be had.
    code: str = ""
    #: None unless it is plain arithmetic: assignments, refusals and one result.
    expression: Expression | None = None


NO_TRANSCRIPT = Transcript()


class Outcome(NamedTuple):
    """A bound's limit, or the reason why it gives none."""

    limit: float | None
    #: Why there is no limit.
    reason: str | None = None
    #: A user's formula raised, or returned no limit.
    failed: bool = False


@dataclass(frozen=True)
class Description:
    """A bound in words alone. Results keep this, so they can be pickled, and they outlive a user's declaration."""

    name: str
    kind: Kind
    about: str
    needs: tuple[str, ...]
    #: Short forms of `Bound.cautions`, for a cell or a legend.
    warnings: tuple[str, ...]
    #: A user's bound that needs an input of its own, which may take the place of a capacity.
    has_own_capacity: bool

    @property
    def warnings_in_print(self) -> list[str]:
        """Return the warnings for a paper or figure, without "your own", since its readers are not the user."""
        return [warning for warning in self.warnings if warning != OWN]

    @property
    def name_with_warnings(self) -> str:
        """Return the name with its warnings in brackets, for a printed legend or heading."""
        return f"{self.name} ({', '.join(self.warnings_in_print)})" if self.warnings_in_print else self.name


@dataclass(frozen=True, eq=False)
class Bound:
    """An upper limit on a target that holds with probability at least 1−δ."""

    #: An `Expression` for a built-in bound, and a function for a user's.
    compute: Formula
    id: str
    _: KW_ONLY
    target: Target
    #: For legends.
    name: str
    #: Completes "This holds for …". In text, {name} stands for the value of one of its inputs.
    holds_for: Scope | str
    #: A user's own words for the formula, and what could be read from the function.
    stated_formula: str = ""
    transcript: Transcript = NO_TRANSCRIPT
    origin: str
    #: One sentence on what it is good for.
    about: str
    examples: Sequence[Reference]
    sources: Sequence[Source] = ()
    sides: int = 1
    #: Each becomes a flag, a field and a keyword argument. Without one that is not optional, it does not apply.
    inputs: Sequence[Parameter[Any]] = ()
    #: The formula's own name for each input that goes by another outside, because vcexplore uses that name itself.
    declared_names: Mapping[str, str] = field(default_factory=dict)
    conditions: Sequence[Condition] = ()
    #: The condition on the result itself, where the theorem has one.
    greatest_limit: float | None = None
    #: The constants that the bound chose for itself. They never depend on the training errors.
    constants: Constants = lambda setting: {}
    #: How far rounding within the formula moves the limit, if that can be more than a few times 1/l.
    tooth: Callable[[Setting], float] = lambda setting: 0.0
    #: For one that as a rule repeats another's limit where n = l: that bound in this setting, if any.
    same_as: Callable[[Setting], str | None] | None = None
    #: False unless the theorem comes from the published literature.
    reviewed: bool = True
    #: Any other warning that must travel with the number.
    caveat: str | None = None
    #: False for a user's own.
    built_in: bool = True
    #: Raise it whenever the values change, so that stored tables are no longer trusted for this bound.
    revision: int = 1

    @property
    def expression(self) -> Expression | None:
        """The formula as an expression, if it is one or could be read as one."""
        return self.compute if isinstance(self.compute, Expression) else self.transcript.expression

    @cached_property
    def formula(self) -> str:
        """The formula for all settings, as text."""
        if self.stated_formula or self.expression is None:
            return self.stated_formula or self.transcript.code
        return general_formula(self.expression)

    @cached_property
    def required_inputs(self) -> list[Parameter[Any]]:
        """The parameters among `inputs` that must be given."""
        return [parameter for parameter in self.inputs if not parameter.is_optional]

    @cached_property
    def kind(self) -> Kind:
        """Return the kind of bound (class, compression or posterior), as told by its inputs."""
        return next((kind for kind, evidence in KINDS.items() if evidence.key in self.inputs), "class")

    @cached_property
    def lower_limit_needs(self) -> str | None:
        """Return why the bound gives no lower limit, or None if it gives one.

        A lower limit follows only where the opposite classifier costs the same.
        """
        if STABLE in self.inputs:
            return "--side upper, since the opposite of a stable scheme is not stable"
        if not self.built_in and any(given is not KINDS[self.kind].key for given in self.inputs):
            return "--side upper, since its own inputs may differ for the opposite classifier"
        return None

    @property
    def is_tabled(self) -> bool:
        """Whether stored tables hold this bound.

        A table has no axis for a bound's own input, cannot know a user's formula, and holds no limit twice.
        """
        return self.built_in and not self.required_inputs and self.same_as is None

    @property
    def needs(self) -> list[str]:
        """Return the flags and conditions that the bound requires, in words."""
        on_limit = [] if self.greatest_limit is None else [f"a limit of at most {self.greatest_limit:g}"]
        flags = [parameter.flag for parameter in self.required_inputs]
        return flags + [condition.wording for condition in self.conditions] + on_limit

    @cached_property
    def cautions(self) -> str | None:
        """Return the warnings that must be shown with the limit, or None if there are none."""
        cautions = []
        if not self.built_in:
            cautions.append(f"{OWN} bound, which vcexplore has not checked")
        elif not self.reviewed:
            cautions.append("not peer-reviewed; its proof is in docs/bounds/proofs.md")
        return "; ".join(filter(None, (*cautions, self.caveat))) or None

    @cached_property
    def description(self) -> Description:
        standing = OWN if not self.built_in else None if self.reviewed else UNREVIEWED
        return Description(
            self.name,
            self.kind,
            self.about,
            tuple(self.needs),
            tuple(filter(None, (standing, self.caveat))),
            has_own_capacity=not self.built_in and self.kind == "class" and bool(self.required_inputs),
        )

    def scope(self, setting: Setting) -> str:
        """Return the classifiers that the limit covers, as words that complete "This holds for …"."""
        if self.built_in:
            return self._declared_scope(setting)
        try:
            words = self._declared_scope(setting)
        except DoesNotApply:
            words = UNSTATED_SCOPE
        except (Exception, SystemExit) as error:
            words = f"{UNSTATED_SCOPE} (its holds_for raised {type(error).__name__})"
        return with_provisos(str(words), setting, self.kind, self.target)

    def _declared_scope(self, setting: Setting) -> str:
        """Return `holds_for` as words, with each {input} replaced by its value."""
        if callable(self.holds_for):
            return self.holds_for(setting)
        words = self.holds_for
        for name, value in self.values(setting).items():
            words = words.replace(f"{{{name}}}", f"the {name.replace('_', ' ')} given" if value is None else str(value))
        return words

    def values(self, setting: Setting) -> dict[str, Any]:
        """Each input's value, by the formula's name for it; None for one that was not given and has no default."""
        return {
            self.declared_names.get(given.name, given.name): setting.inputs.get(given.name, given.default)
            for given in self.inputs
        }

    def limit(self, setting: Setting) -> float | None:
        """The limit, or None where the bound does not apply."""
        return self.evaluate(setting).limit

    def evaluate(self, setting: Setting) -> Outcome:
        """Return the limit on the side that the setting asks for, or the reason why there is none.

        A lower limit is 1 minus the upper limit of the opposite classifier.
        """
        lower = setting.side == "lower"
        try:
            self._require_inputs(setting)
            asked = self.setting_for_formula(setting)
            self._require_conditions(asked, lower)
            outcome = (
                Outcome(self.compute(asked, **self.values(asked))) if self.built_in else self._run_user_formula(asked)
            )
        except DoesNotApply as unmet:
            return Outcome(None, f"needs {str(unmet) or 'another setting'}")
        if outcome.limit is None:
            return outcome
        if self.greatest_limit is not None and outcome.limit > self.greatest_limit:
            wanted = f"a limit of at least {1 - self.greatest_limit:g}" if lower else self.needs[-1]
            return Outcome(None, f"needs {wanted}")
        return Outcome(_complement(outcome.limit, setting.test_size)) if lower else outcome

    def setting_for_formula(self, setting: Setting) -> Setting:
        """Return the setting that the formula gets: with the errors that it counts, and for an upper limit."""
        counted = setting if self.kind == "compression" else setting.on_all_points()
        return counted.opposite(self.kind) if setting.side == "lower" else counted

    def _require_inputs(self, setting: Setting) -> None:
        if self.kind not in setting.kinds:
            raise DoesNotApply(KINDS[self.kind].wanted)
        if missing := [parameter.flag for parameter in self.required_inputs if parameter.name not in setting.inputs]:
            raise DoesNotApply(" and ".join(missing))
        if setting.side == "lower" and self.lower_limit_needs:
            raise DoesNotApply(self.lower_limit_needs)

    def _require_conditions(self, setting: Setting, mirrored: bool) -> None:
        conditions = (_POOL_FITS, *self.conditions) if TARGETS[self.target].needs_test_set else self.conditions
        for condition in conditions:
            if not condition.holds(setting):
                raise DoesNotApply(condition.mirrored if mirrored and condition.mirrored else condition.wording)

    def _run_user_formula(self, setting: Setting) -> Outcome:
        """Run a user's formula, and turn an exception or an invalid limit into a failed outcome."""
        try:
            read_only = replace(setting, inputs=MappingProxyType(setting.inputs))
            limit: object = self.compute(read_only, **self.values(setting))
            if limit is None:
                raise DoesNotApply
            if isinstance(limit, Real) and not isinstance(limit, bool) and 0 <= float(limit) < math.inf:
                return Outcome(float(limit))
        except DoesNotApply:
            raise
        except (Exception, SystemExit) as error:
            return Outcome(None, f"{self.id} raised {type(error).__name__}: {error}".removesuffix(": "), failed=True)
        return Outcome(None, f"{self.id} returned {quoted(limit)}, which is no finite number from 0 up", failed=True)


def _complement(limit: float, test_size: int) -> float:
    """1 − limit, and at least 0. A count of test errors stays that count, and a short decimal stays short."""
    if limit >= 1:
        return 0.0
    count = round(limit * test_size)
    return (test_size - count) / test_size if count / test_size == limit else float(1 - Decimal(str(limit)))
