"""The parts from which every claim is worded. Each kind of claim returns them from `describe` in its `report.py`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from vcexplore.report.model import numerals
from vcexplore.report.model.summary import Listing

#: Returns a table with at most so many rows.
Table = Callable[[int], Listing]


class Condition(NamedTuple):
    """Something that must be true for a claim to hold, and that only the user can vouch for."""

    #: For a list in the terminal, in at most 78 characters.
    brief: str
    #: For the statement. It completes "This holds provided that …".
    full: str


class Subject(NamedTuple):
    """What a claim is about. Any subset of the cases is `Claim.subset`, and is added to every output."""

    #: Such as 'model "svm"'.
    model: str
    #: Such as "500 held-out cases".
    cases: str
    #: The name of the file or the data set.
    source: str | None = None
    #: The name of the column of labels.
    label: str | None = None

    @property
    def evidence(self) -> str:
        """Return the cases, their source and their labels, as a phrase."""
        source = "" if self.source is None else f" of {self.source}"
        return f"{self.cases}{source}" + ("" if self.label is None else f', with labels in "{self.label}"')

    def __str__(self) -> str:
        return f"{self.model} on {self.evidence}"


@dataclass(frozen=True, kw_only=True)
class Description:
    """What a claim says if nothing is in doubt. Under a doubt, only `subject` and `observed` are shown."""

    subject: Subject
    #: Pairs of a name and a value: what was counted on the cases, and promises nothing.
    observed: Sequence[tuple[str, str]]
    #: The answer in a few words, such as "true error rate at most 6.62%".
    finding: str
    #: How sure that is, such as "with confidence 95%".
    assurance: str
    #: The limit that `finding` gives, such as "6.62%", if it has one.
    limit: str = ""
    #: Lines that follow the finding in the headline.
    further: Sequence[str] = ()
    #: Pairs of a name and a value: how the limit was found, and other limits.
    terms: Sequence[tuple[str, str]] = ()
    #: The terminal has room for the first, unless there are requirements.
    tables: Sequence[Table] = ()
    #: The statement, up to its conditions. Its first sentence is the claim, and begins in lower case.
    sentences: Sequence[str]
    #: Empty if nothing is certified.
    conditions: Sequence[Condition] = ()
    #: The sentences that follow the conditions.
    closing: Sequence[str] = ()


def count_cases(cases: int, groups: int | None) -> str:
    """Return the size of a held-out set as a phrase, such as "40 held-out groups (120 rows)"."""
    if groups is None:
        return numerals.plural(cases, "held-out case")
    return f"{numerals.plural(groups, 'held-out group')} ({numerals.plural(cases, 'row')})"


def shorten_title(title: str, shown: int, total: int, which: str) -> str:
    """Return a table's title, saying which rows are shown if some are left out."""
    return title if shown >= total else f"{title} (the {shown} {which}, of {total:,})"
