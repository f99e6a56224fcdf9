"""The slices of the cases, such as sites or age bands, in each of which a requirement must hold."""

from typing import NamedTuple

from vcexplore.base.types import Ints


class Slices(NamedTuple):
    """A column that divides the rows into slices."""

    column: str
    names: list[str]
    #: Each row's index in `names`.
    codes: Ints

    def take(self, rows: Ints) -> "Slices":
        """Return the slices of some of the rows. Every name stays, although a slice may then have no rows."""
        return self._replace(codes=self.codes[rows])
