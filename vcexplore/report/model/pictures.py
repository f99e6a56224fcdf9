"""Pictures of points and classifiers as data, for the terminal and for matplotlib alike."""

from dataclasses import dataclass
from typing import NamedTuple

from vcexplore.core.capacity.margins import Band
from vcexplore.core.capacity.shattering import Point, Region
from vcexplore.report.model.palette import Meaning

#: A figure has no room for more labelings.
MOST_IN_A_GALLERY = 256
#: What the parts of a picture stand for, which decides their colours. A classifier is positive where it is shaded.
POSITIVE_MEANING: Meaning = "measured"
NEGATIVE_MEANING: Meaning = "reference"
#: What the theory of the class rules out: a labeling, the points that conflict, or the band that a margin keeps empty.
RULED_OUT_MEANING: Meaning = "classical"


class Mark(NamedTuple):
    """A labelled point in a `PlanePicture`."""

    x: int
    y: int
    positive: bool
    #: It belongs to the second of two groups.
    circled: bool = False
    flagged: bool = False


class Ring(NamedTuple):
    """A circle to draw in a `PlanePicture`."""

    x: float
    y: float
    radius: float


@dataclass(frozen=True)
class PlanePicture:
    """Labelled points, on one scale across and up."""

    title: str
    marks: tuple[Mark, ...]
    #: Where a classifier is positive.
    shaded: Region | None = None
    band: Band | None = None
    ring: Ring | None = None
    #: What it means for a mark to be circled, and to be flagged.
    circled_label: str = ""
    flagged_label: str = ""
    setting: str = ""
    x_label: str = "x"


@dataclass(frozen=True)
class Gallery:
    """Every labeling of some points, in the order of their numbers. Bit i is set if point i is positive."""

    title: str
    points: tuple[Point, ...]
    reached: frozenset[int]
    #: The labeling that the points have.
    current: int
    setting: str = ""
    x_label: str = ""


class Stripe(NamedTuple):
    """One row of `Stripes`."""

    label: str
    #: From where to where it is filled.
    spans: tuple[tuple[float, float], ...]
    #: They stand after it, under the headings.
    values: tuple[str, ...] = ()
    chosen: bool = False
    #: It is the truth, against which the other rows are read.
    is_reference: bool = False

    @property
    def meaning(self) -> Meaning:
        """What it stands for, which decides its colour."""
        return "yours" if self.chosen else "reference" if self.is_reference else POSITIVE_MEANING


@dataclass(frozen=True)
class Stripes:
    """Stretches of one axis from 0 to 1, a row each, from the top down."""

    title: str
    x_label: str
    rows: tuple[Stripe, ...]
    #: Over the labels, and over each column of values.
    headings: tuple[str, ...]
    #: What it means for a stretch to be filled.
    filled_label: str
    setting: str = ""


Picture = PlanePicture | Gallery | Stripes
