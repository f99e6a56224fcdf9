"""The two kinds of remark that a certificate can carry: a fact leaves its guarantee alone, and a doubt withholds it."""

from dataclasses import dataclass


class Fact(str):
    """A note that says what was read or done, in whole sentences. The limit is as valid with it as without.

    If it would have to say that a count or a condition may be wrong, it must be a `Doubt`.
    """

    __slots__ = ()


@dataclass(frozen=True)
class Doubt:
    """Evidence in the input that a condition of the guarantee is broken.

    Both parts are clauses without a capital or a full stop, so that they fit into a sentence.

    >>> print(Doubt("the column fold has several values", "pick one with --where"))
    the column fold has several values; pick one with --where
    """

    #: What in the input breaks a condition. It completes "This is not a guarantee: …".
    shows: str
    remedy: str

    def __str__(self) -> str:
        return f"{self.shows}; {self.remedy}"
