"""The values that a parameter may take. A domain gives the check, its message, the help's range and the steps."""

from collections.abc import Callable, Collection, Iterable
from decimal import Decimal
from typing import Any, Generic, TypeVar

from vcexplore.base.errors import InputError, quoted
from vcexplore.base.types import SMALLEST_LEVEL
from vcexplore.params import stepping
from vcexplore.params.exact import Exact, log_of
from vcexplore.params.numbers import as_exact, is_percentage, parse_number, written

Value = TypeVar("Value", covariant=True)
Option = TypeVar("Option", bound=str)

#: Names, or a function that gives them where they can change or are slow to load.
Names = Collection[Option] | Callable[[], Collection[Option]]


def refusal(name: str, value: object, wanted: str) -> InputError:
    """Return the error for a missing or invalid value, which names the parameter and what is allowed."""
    if value is None:
        return InputError(f"`{name}` is needed: {wanted}")
    return InputError(f"`{name}` must be {wanted}, not {quoted(value)}")


class Domain(Generic[Value]):
    """The base class for the set of values that a parameter accepts."""

    #: What the help shows in place of the value.
    metavar = "N"
    #: How docstrings name the Python types that it takes.
    types = "number or str"

    @property
    def wanted(self) -> str:
        """The allowed values, as words that complete "must be …"."""
        raise NotImplementedError

    @property
    def range(self) -> str:
        """What the help says of the values; empty where the parameter's own words say it all."""
        return self.wanted

    @property
    def suggestions(self) -> tuple[str, ...]:
        """The names to offer for completion."""
        return ()

    def read(self, value: object) -> Value | None:
        """Convert a Python object or typed text to a value, or return None if it lies outside the domain."""
        raise NotImplementedError

    def check(self, name: str, value: object) -> Value:
        """Convert the value, or raise an `InputError` that names the parameter."""
        checked = self.read(value)
        if checked is None:
            raise refusal(name, value, self.wanted)
        return checked

    def stepped(self, text: str, direction: int) -> str:
        """Return the text after an arrow key (+1 is up, −1 is down), or unchanged if there is no next value."""
        names = self.suggestions
        if text in names:
            return names[(names.index(text) - direction) % len(names)]
        return names[0] if names and not text else text


class Numbers(Domain[Value]):
    """A domain whose steps go from one round number to the next, and never lead out of it."""

    #: Where the steps begin in an empty field, and the ends at which they stop.
    least: float = 0
    most: float = float("inf")

    def step(self, value: Decimal, direction: int, percentage: bool) -> Decimal:
        """Return the next round number in that direction, ignoring the domain's ends."""
        return stepping.hundredth(value, direction) if percentage else stepping.count(value, direction)

    def stepped(self, text: str, direction: int) -> str:
        """Return the next round number within the domain, as text.

        >>> Whole(1, 5000).stepped("1k", 1), Errors(100).stepped("5%", -1), Probability().stepped("0.05", -1)
        ('1100', '4%', '0.02')
        """
        value, percentage = parse_number(text or "0"), is_percentage(text)
        if not isinstance(value, Decimal) or not -9999 < value.adjusted() < 20:
            return text
        for _ in range(2):  # a domain may have a gap, as between 0 folds and 2
            value = self.step(value, direction, percentage)
            value = min(max(value, Decimal(str(self.least))), Decimal(str(self.most))).normalize()
            plain = f"{value:f}" if value.adjusted() > -5 else f"{value:e}"
            typed = f"{(value * 100).normalize():f}%" if percentage else plain
            if self.read(typed) is not None:
                return typed
        return text


class Whole(Numbers[int]):
    """Whole numbers from `least` to `most`, both included. `because` explains a limit in the message."""

    types = "int or str"

    def __init__(self, least: int, most: int, because: str = "") -> None:
        self.least, self.most, self.because = least, most, because

    @property
    def wanted(self) -> str:
        span = f"a whole number from {self.least:,} to {self.most:,}"
        return f"{span} ({self.because})" if self.because else span

    @property
    def range(self) -> str:
        return f"{written(self.least)} to {written(self.most)}"

    def read(self, value: object) -> int | None:
        number = value if type(value) is int else as_exact(value)
        if number is None or not self.least <= number <= self.most or number != int(number):
            return None
        return int(number)


class Real(Numbers[float]):
    """Numbers from `least` to `most`, both included. A whole one is read as an int."""

    metavar = "X"

    def __init__(self, least: float, most: float) -> None:
        self.least, self.most = least, most

    @property
    def wanted(self) -> str:
        return f"a number from {self.range}"

    @property
    def range(self) -> str:
        return f"{written(self.least)} to {written(self.most)}"

    def read(self, value: object) -> float | None:
        number = as_exact(value)
        if number is None or not Decimal(str(self.least)) <= number <= Decimal(str(self.most)):
            return None
        return int(number) if number == int(number) else float(number)

    def step(self, value: Decimal, direction: int, percentage: bool) -> Decimal:
        counts = value % 1 == 0 and self.least % 1 == 0 and self.most >= 10
        return stepping.count(value, direction) if counts else stepping.measure(value, direction)


class Exactly(Numbers[Exact]):
    """The numbers that `allows` accepts, kept exactly as they were typed."""

    def __init__(self, wanted: str, allows: Callable[[Exact], bool]) -> None:
        self._wanted, self._allows = wanted, allows

    @property
    def wanted(self) -> str:
        return self._wanted

    def read(self, value: object) -> Exact | None:
        number = as_exact(value)
        return number if number is not None and self._allows(number) else None


class Rate(Exactly):
    """A rate, by default from 0 to 1, typed as a number or a percentage."""

    metavar = "RATE"

    def __init__(
        self,
        wanted: str = "a rate from 0 to 1 (or 0% to 100%)",
        allows: Callable[[Exact], bool] = lambda rate: 0 <= rate <= 1,
    ) -> None:
        super().__init__(wanted, allows)

    @property
    def range(self) -> str:
        return self.wanted.partition(" (")[0]

    def step(self, value: Decimal, direction: int, percentage: bool) -> Decimal:
        return stepping.hundredth(value, direction)


class Probability(Exactly):
    """A chance of failure, from `least` to below 1."""

    metavar = "LEVEL"

    def __init__(self, least: Decimal = SMALLEST_LEVEL) -> None:
        def allows(number: Exact) -> bool:
            if isinstance(number, Decimal):
                return least <= number < 1
            return 0 < number < 1 and log_of(number) >= log_of(least) - 1e-9

        super().__init__(f"a probability from {written(least)} to below 1", allows)

    def step(self, value: Decimal, direction: int, percentage: bool) -> Decimal:
        return stepping.level(value, direction)


class Errors(Numbers[int | Exact]):
    """A count of errors among `size` points, as an int; or a percentage, as an exact rate."""

    types = "int or str"

    def __init__(self, size: int) -> None:
        self._count = Whole(0, size, "or a percentage")

    @property
    def wanted(self) -> str:
        return self._count.wanted

    @property
    def range(self) -> str:
        return "a count, or a percentage such as 5%"

    def read(self, value: object) -> int | Exact | None:
        return Rate().read(value) if is_percentage(value) else self._count.read(value)

    def check(self, name: str, value: object) -> int | Exact:
        return Rate().check(name, value) if is_percentage(value) else super().check(name, value)


class Choice(Domain[Option]):
    """One of some names. Names that come from a function are too many, or too slow, for the help to list."""

    types = "str"

    def __init__(self, options: Names[Option], metavar: str = "NAME") -> None:
        self._options, self.metavar = options, metavar

    @property
    def suggestions(self) -> tuple[Option, ...]:
        return tuple(self._options() if callable(self._options) else self._options)

    @property
    def wanted(self) -> str:
        return f"one of {', '.join(self.suggestions)}"

    @property
    def range(self) -> str:
        return "" if callable(self._options) else self.wanted

    def read(self, value: object) -> Option | None:
        name = value.strip().lower() if isinstance(value, str) else None
        return next((option for option in self.suggestions if option == name), None)


class Several(Domain[list[Value]]):
    """Up to `most` values of one domain: a sequence, or text such as "8,12,16"."""

    types = "sequence or str"

    def __init__(self, item: Domain[Value], most: int, metavar: str = "LIST") -> None:
        self.item, self.most, self.metavar = item, most, metavar

    @property
    def wanted(self) -> str:
        return f"from 1 to {self.most} values with commas between them"

    @property
    def range(self) -> str:
        return f"with commas, each {self.item.range}" if self.item.range else "with commas"

    @property
    def suggestions(self) -> tuple[str, ...]:
        return self.item.suggestions

    def check(self, name: str, value: object) -> list[Value]:
        if isinstance(value, str):
            items: list[Any] = value.replace(",", " ").replace(";", " ").split()
        else:
            items = list(value) if isinstance(value, Iterable) else [value]
        if not 0 < len(items) <= self.most:
            raise refusal(name, value, self.wanted)
        return [self.item.check(name, item) for item in items]

    def stepped(self, text: str, direction: int) -> str:
        return text


class Switch(Domain[bool]):
    """A flag without a value."""

    types = "bool"
    wanted = "True or False"
    range = ""

    def read(self, value: object) -> bool | None:
        return bool(value) if value in (None, False, True) else None


class Free(Domain[Any]):
    """Text, or in Python an object, which the code that uses it checks."""

    wanted = "a value"
    range = ""

    def __init__(
        self, metavar: str, types: str = "str", suggestions: Names[str] = (), *, is_plain: bool = False
    ) -> None:
        #: Whether the text can name no file, address or code, so that a lesson may set it.
        self.is_plain = is_plain
        self.metavar, self.types, self._suggestions = metavar, types, Choice(suggestions)

    @property
    def suggestions(self) -> tuple[str, ...]:
        return self._suggestions.suggestions

    def read(self, value: object) -> Any:
        return value


class File(Free):
    wanted = "a file"

    def __init__(self, types: str = "path", suggestions: Names[str] = ()) -> None:
        super().__init__("FILE", types, suggestions)


class OutputFile(File):
    """A file that a command writes. No other argument may name it.

    `commands.files` decides whether an existing one may be replaced. `kind` is what messages call the output. Where
    the command `appends`, it checks the file's content itself.
    """

    def __init__(self, kind: str = "", *, appends: bool = False) -> None:
        super().__init__()
        self.kind, self.appends = kind, appends
