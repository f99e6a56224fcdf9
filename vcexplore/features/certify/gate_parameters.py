"""The parameters with which `certify` gates a release, and those that say how its test set was made."""

import re
from collections.abc import Iterable, Mapping

from vcexplore.base.errors import InputError, quoted
from vcexplore.intake.readers.heldout.source import Cutoff
from vcexplore.params.domains import Domain, Exactly, Free, OutputFile, Rate, Switch
from vcexplore.params.exact import Exact
from vcexplore.params.numbers import as_exact, is_percentage, written
from vcexplore.params.parameter import Parameter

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
    #: The values that each rate may take.
    rates = Rate()

    def read(self, value: object) -> ClassRates | None:
        pairs = _split_pairs(value)
        rates = tuple((str(name), rate) for name, typed in pairs if (rate := self.rates.read(typed)) is not None)
        return rates if pairs and len(rates) == len(pairs) else None


def _split_pairs(value: object) -> list[tuple[object, object]]:
    """Return the classes and the rates in a mapping or in texts, or nothing if any text is not CLASS=RATE."""
    if hasattr(value, "items"):
        return list(value.items())
    texts = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if not all(isinstance(text, str) and not _PAIR.sub("", text) for text in texts):
        return []
    return [pair for text in texts for pair in _PAIR.findall(str(text))]


class RateOrByClass(Domain[Exact | ClassRates]):
    """A rate, or a rate for each of some classes."""

    metavar = "RATE"
    types = "number, str or dict"
    wanted = "a rate from 0 to 1, such as 0.9 or 90%, or a class and its rate, such as fraud=0.9"
    range = ""

    def read(self, value: object) -> Exact | ClassRates | None:
        rate = Rate().read(value)
        return ByClass().read(value) if rate is None else rate


class CutoffValue(Domain[Cutoff]):
    """A number, alone or after the class that a high score speaks for.

    >>> CutoffValue().read("0.5"), CutoffValue().read(">50K=-1.5")
    (Cutoff(value=0.5, positive=None), Cutoff(value=-1.5, positive='>50K'))
    """

    metavar = "X"
    types = "number, str or dict"
    wanted = "a number such as 0.5, or a class, an equals sign and a number, such as fraud=0.5"
    range = ""

    def read(self, value: object) -> Cutoff | None:
        positive = None
        if isinstance(value, Mapping) and len(value) == 1:
            ((positive, value),) = value.items()
        elif isinstance(value, str) and "=" in value:
            positive, _, value = value.rpartition("=")
        if (number := as_exact(value)) is None or not -1e100 <= number <= 1e100:
            return None
        return Cutoff(float(number), None if positive is None else str(positive).strip())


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


_DIFFERENCE = Tolerance("a difference of rates from -1 to 1, such as 0.01 or 1%", lambda most: -1 <= most <= 1)


class ToleranceByClass(ByClass):
    """The most that a gate allows of a difference of rates, for each of some classes."""

    wanted = "a class, an equals sign and a difference of rates from -1 to 1, such as fraud=0.02 or fraud=2%"
    rates = _DIFFERENCE

    def check(self, name: str, value: object) -> ClassRates:
        for _, typed in _split_pairs(value):
            self.rates.check(name, typed)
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
MIN_F1 = MIN_RECALL.but(
    name="min_f1",
    label="Least F1",
    help="require this true F1 of a class, such as fraud=85%; may be repeated",
    detail="F1 is the harmonic mean of the class's precision and recall.",
)
MIN_AUC = Parameter(
    "min_auc",
    RateOrByClass(),
    label="Least AUC",
    help="require this true area under the ROC curve of the score; fraud=90% names the class that it speaks for",
    detail="The AUC is the chance that a case of the class scores above a case of another. A file needs a score "
    "column. A model gives its own probabilities.",
    unset="none",
)
MAX_REGRESSION = Parameter(
    "max_regression",
    _DIFFERENCE,
    label="Worse by at most",
    help="require a true error rate that exceeds the baseline's by at most this",
    detail="1% is one percentage point. With 0 a model must be shown to be no worse, and with less to be better by "
    "that much. Set it before you see the results.",
    unset="none",
)
MAX_RECALL_DROP = Parameter(
    "max_recall_drop",
    ToleranceByClass(),
    label="Most recall drop",
    help="require a true recall of a class that is at most this far below the baseline's, such as fraud=2%; may be "
    "repeated",
    detail="2% is two percentage points. The overall error can fall while a rare class is found less often.",
    unset="none",
    repeatable=True,
)
BASELINE = Parameter(
    "baseline",
    Free("COLUMN", "str, int or array"),
    label="Baseline",
    help="the column of predictions of the model in production, which the model must not fall behind",
    detail="It does not count as a model that was tried. It must not have been trained on these cases either.",
    unset="none",
)
BY = Parameter(
    "by",
    Free("COLUMN", "str, int or array"),
    label="In each slice of",
    help="every requirement must also hold in each slice of the cases that this column makes, such as each site",
    detail="Name it before you see any result. A slice that lacks the cases for a requirement does not pass.",
    unset="none",
)

SCORE = Parameter(
    "score",
    Free("COLUMN", "str, int or array"),
    label="Score column",
    help="a column of scores: to cut at a fixed cut-off, to require its AUC, or to find a cut-off for a requirement",
    detail="With a requirement on the error, the score is the model's confidence, and it answers only above the "
    "cut-off. With one on precision or recall, a higher score speaks for that class.",
    unset="none",
)
CUTOFF = Parameter(
    "cutoff",
    CutoffValue(),
    label="Fixed cut-off",
    help="turn the score into two classes: positive at or above this; fraud=0.5 names the positive class",
    detail="It must have been fixed without these cases. Every requirement then works as for predicted classes.",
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
