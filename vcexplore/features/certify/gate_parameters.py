"""The parameters with which `certify` gates a release, and those that say how its test set was made."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from vcexplore.base.errors import InputError, quoted
from vcexplore.params.domains import Domain, Exactly, Free, OutputFile, Rate, Switch
from vcexplore.params.exact import Exact
from vcexplore.params.numbers import as_exact, is_percentage, written
from vcexplore.params.parameter import Parameter
from vcexplore.shared.arguments import Arguments

#: (a class as it was typed, its rate)
ClassRates = tuple[tuple[str, Exact], ...]

# A class may itself hold a comma or an equals sign, as <=50K does.
_PAIR = re.compile(r"\s*(.+?)\s*=([^=,;]+)(?:[,;]\s*|$)", re.DOTALL)


class ByClass(Domain[ClassRates]):
    """A rate for each of some classes.

    >>> ByClass().read("<=50K=76%, >50K=0.24")
    (('<=50K', Decimal('0.76')), ('>50K', Decimal('0.24')))
    """

    metavar = "CLASS=RATE"
    types = "dict, str or list"
    wanted = "a class, an equals sign and a rate from 0 to 1, such as fraud=0.9 or fraud=90%"
    range = ""

    def read(self, value: object) -> ClassRates | None:
        if hasattr(value, "items"):
            pairs = list(value.items())
        else:
            texts = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
            if not all(isinstance(text, str) and not _PAIR.sub("", text) for text in texts):
                return None
            pairs = [pair for text in texts for pair in _PAIR.findall(str(text))]
        rates = tuple((str(name), rate) for name, typed in pairs if (rate := Rate().read(typed)) is not None)
        return rates if pairs and len(rates) == len(pairs) else None


class Tolerance(Rate):
    """The most that a gate allows of an error rate. A bare 1 or 0.5 that was meant in percent would pass any model."""

    def check(self, name: str, value: object) -> Exact:
        number = as_exact(value)
        if number is not None and 0.5 <= number <= 100 and not is_percentage(value):
            literally = f", or {written(100 * number)}% if you do mean that much" if number <= 1 else ""
            raise InputError(
                f"`{name}` {quoted(value)} needs a percent sign: write {written(number)}%, which you probably mean"
                + literally
            )
        return super().check(name, value)


MAX_ERROR = Parameter(
    "max_error",
    Exactly("a number, such as 0.05 or 5%", lambda most: -1e100 <= most <= 1e100),
    label="Error at most",
    help="require a true error rate, or an expected loss, of at most this; exit with 3 unless that is shown",
    detail="It is the limit that must meet it, and not only the held-out result. Set it before you see either.",
    unset="none",
    metavar="X",
)
MAX_ERROR_RATE = MAX_ERROR.within(Tolerance())
MIN_RECALL = Parameter(
    "min_recall",
    ByClass(),
    label="Least recall",
    help="require this true recall of a class, such as fraud=90%; may be repeated",
    detail="Recall is the share of a class's cases that the model finds. Put commas between several classes.",
    unset="none",
    repeatable=True,
)
MIN_PRECISION = MIN_RECALL.but(
    name="min_precision",
    label="Least precision",
    help="require this true precision of a class, such as fraud=80%; may be repeated",
    detail="Precision is the share of the cases taken for a class that belong to it. It depends on how common the "
    "class is, so a balanced set needs the shares in use.",
)
REQUIREMENTS = (MAX_ERROR, MIN_RECALL, MIN_PRECISION)

SCORE = Parameter(
    "score",
    Free("COLUMN", "str, int or array"),
    label="Score column",
    help="find the cut-off on this column that meets one requirement",
    detail="With a requirement on the error, the score is the model's confidence, and it answers only above the "
    "cut-off. With one on precision or recall, a higher score speaks for that class.",
    unset="none",
)
PREVALENCE = Parameter(
    "prevalence",
    ByClass(),
    label="Shares in use",
    help="for a balanced or stratified set, the share of each class in use, such as fraud=2%; one may be left out",
    detail="The error rate and the precision then are those in use. The shares must be known, and not taken from "
    "the held-out cases.",
    unset="those in the file",
    metavar="CLASS=SHARE,…",
    repeatable=True,
)
SEQUENTIAL = Parameter(
    "sequential",
    Switch(),
    label="Label until met",
    help="use a wider limit that holds at every size at once, so that you may label more cases until it is met",
    detail="An ordinary limit holds only if the number of cases was fixed before any result was seen.",
    default=False,
)
REPORT = Parameter(
    "report",
    OutputFile("a report"),
    label="Report file",
    help="also write a page in Markdown, for an audit or a model card",
    detail="It has the verdict, the claims, their conditions, every note, each input's SHA-256 and the command that "
    "repeats it. Only an earlier, unedited report is replaced without asking.",
)


@dataclass(frozen=True, kw_only=True)
class Gate:
    """What a release must show."""

    max_error: Exact | None = None
    min_recall: ClassRates = ()
    min_precision: ClassRates = ()

    @classmethod
    def read(cls, given: Arguments) -> "Gate":
        """Return the requirements on a classifier whose labels and predictions are known."""
        return cls(
            max_error=given.read_optional(MAX_ERROR_RATE),
            min_recall=given.read_optional(MIN_RECALL) or (),
            min_precision=given.read_optional(MIN_PRECISION) or (),
        )

    def __len__(self) -> int:
        return (self.max_error is not None) + len(self.min_recall) + len(self.min_precision)

    @property
    def classes(self) -> list[object]:
        """Return the classes that the requirements name, as they were typed."""
        return [typed for typed, _ in (*self.min_recall, *self.min_precision)]

    @property
    def arguments(self) -> list[str]:
        """The names of the requirements that were given."""
        return [name for name, value in vars(self).items() if value not in (None, ())]
