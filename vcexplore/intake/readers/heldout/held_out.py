"""What is known of the held-out cases once their table has been read."""

from dataclasses import dataclass

from vcexplore.base.errors import listed
from vcexplore.base.types import Ints
from vcexplore.core.data.doubt import Doubt, Fact
from vcexplore.core.data.slices import Slices
from vcexplore.intake.files import InputFile


@dataclass(frozen=True)
class HeldOut:
    """Where the held-out cases came from, their number and groups, and the notes and doubts about them."""

    #: What messages call the table.
    name: str
    #: None for values in memory.
    file: str | None
    #: The number of cases, which is more than the lines of a file that has counts.
    rows: int
    #: The name of the column of groups.
    group: str | None
    #: Each row's group, numbered consecutively from 0.
    groups: Ints | None
    notes: tuple[Fact, ...]
    #: If there is any, no limit from these cases is a guarantee.
    doubts: tuple[Doubt, ...] = ()
    #: The files that were read, standard input too.
    inputs: tuple[InputFile, ...] = ()
    #: Which of the table's cases these are, such as "the cases where site is A". None if they are all of them.
    subset: str | None = None
    #: The columns of other models, beside those that the user named.
    rivals: tuple[str, ...] = ()
    #: The fitted models, stacked in the table's rows, that `where` chose from.
    stacked: int = 1
    slices: Slices | None = None

    def count_tried(self, named: int) -> int:
        """Return how many models the table has scores for, if so many columns were read."""
        return (named + len(self.rivals)) * self.stacked

    def notes_on_tried(self, tried: object) -> list[Fact]:
        """Return a note on the models that count as tried without being read, unless the user gave `tried`."""
        others = [listed(self.rivals)] if self.rivals else []
        others += [f"the {self.stacked:,} runs that --where chose from"] if self.stacked > 1 else []
        if not others or tried is not None:
            return []
        return [Fact(f"{self.name}: also counted as tried: {' and '.join(others)}; --tried overrules that.")]

    @property
    def group_count(self) -> int | None:
        return None if self.groups is None else int(self.groups.max()) + 1
