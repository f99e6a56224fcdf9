"""What stands between a limit and a guarantee."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Doubt:
    """Evidence in the input that a condition of the guarantee is broken.

    Both parts are clauses without a capital or a full stop, so that they fit into a sentence.

    >>> print(Doubt("the column fold has several values", "pick one with --where"))
    the column fold has several values; pick one with --where
    """

    #: Completes "This is not a guarantee: …".
    shows: str
    #: What to do about it, and how to overrule a wrong guess.
    remedy: str

    def __str__(self) -> str:
        return f"{self.shows}; {self.remedy}"
