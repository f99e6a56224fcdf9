"""A parameter, declared once. Its check, flag, help, docstring entry and field in the explorer follow from this."""

from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar, cast

from vcexplore.base.errors import InputError, quoted
from vcexplore.params.domains import Domain, Several, Switch, Value

Other = TypeVar("Other")


@dataclass(frozen=True, eq=False)
class Parameter(Generic[Value]):
    """An input of a command or of a bound.

    Parameters
    ----------
    name : str
        The keyword argument. The flag is the same with hyphens.
    domain : Domain
        The values that it may take, such as ``Real(0, 1e12)``.
    label : str
        What stands beside its field in the explorer.
    help : str
        What it is, in a line. The range and the default are added to it.
    detail : str
        More, for someone who is new to the subject.
    default : object
        The value that it has unless one is given.
    unset : str
        What happens without it, where that is no single value: "the same as l".
    example : object
        A value for the explorer to open with.
    short_flag : str
        Such as "-l".
    metavar : str
        What the help shows in place of the value, if not the domain's own word.
    positional : bool
        It is given without a flag.
    repeatable : bool
        Its flag may be given several times, which makes a list.
    excludes : tuple of str
        The flags that choose an output which it rules out.

    Examples
    --------
    >>> from vcexplore import Parameter, Real
    >>> radius = Parameter("radius", Real(0, 100), label="Radius R", help="radius of the data", default=1)
    >>> radius.flag, radius.brief, radius.check("2.5")
    ('--radius', 'radius of the data (0 to 100; default 1)', 2.5)
    """

    name: str
    domain: Domain[Value]
    label: str = ""
    help: str = ""
    detail: str = ""
    default: Any = None
    unset: str = ""
    example: Any = None
    short_flag: str | None = None
    metavar: str | None = None
    positional: bool = False
    repeatable: bool = False
    excludes: tuple[str, ...] = ()

    @property
    def flag(self) -> str:
        """The name on the command line: `--like-this`, or the placeholder if it is positional."""
        return self.placeholder if self.positional else "--" + self.name.replace("_", "-")

    @property
    def placeholder(self) -> str:
        """The word that the help shows in place of the value."""
        return self.metavar or self.domain.metavar

    @property
    def is_switch(self) -> bool:
        return isinstance(self.domain, Switch)

    @property
    def is_optional(self) -> bool:
        """Whether it may be left out: it has a default, or an `unset` text, or is a switch."""
        return self.default is not None or bool(self.unset) or self.is_switch

    @property
    def default_text(self) -> str:
        """The default as one would type it, or else in words."""
        if self.default is None or self.is_switch:
            return self.unset
        return ",".join(map(str, self.default)) if isinstance(self.default, tuple) else str(self.default)

    @property
    def brief(self) -> str:
        """The help, with the range and the default."""
        default = f"default: {self.unset}" if self.unset else self.default_text and f"default {self.default_text}"
        facts = "; ".join(filter(None, (self.domain.range, default)))
        return f"{self.help} ({facts})" if facts else self.help

    def check(self, value: object) -> Value:
        """Convert the value by its domain, or raise an `InputError` that names this parameter."""
        return self.domain.check(self.name, value)

    def optional(self, value: object) -> Value | None:
        """Check the value as `check` does, but let None through."""
        return None if value is None else self.check(value)

    def within(self, domain: Domain[Other]) -> "Parameter[Other]":
        """Return a copy with another domain, as where the limits depend on other values."""
        return replace(cast(Parameter[Other], self), domain=domain)

    def each_within(self, item: Domain[Other]) -> "Parameter[list[Other]]":
        """Return a copy of a list parameter with another domain for its items."""
        assert isinstance(self.domain, Several)
        return self.within(Several(item, self.domain.most, self.domain.metavar))

    def but(self, **changes: Any) -> "Parameter[Value]":
        """Return a copy with some fields changed, such as the help or the default for one command."""
        return replace(self, **changes)


def only_one(**alternatives: object) -> None:
    """Raise an `InputError` if more than one of the arguments was given, that is, is not None."""
    given = [(name, value) for name, value in alternatives.items() if value is not None]
    if len(given) > 1:
        (first, one), (second, other) = given[:2]
        raise InputError(f"`{second}` {quoted(other)} contradicts `{first}` {quoted(one)}; give only one of them")
