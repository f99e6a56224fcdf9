"""What a comparison measures, error rates or losses, and how its numbers are written."""

import math
from dataclasses import dataclass
from typing import Literal

from vcexplore.features.certify.versus.contest import VersusResult
from vcexplore.features.certify.versus.pairs import Ends
from vcexplore.report.model import numerals


@dataclass(frozen=True)
class Scale:
    """The words and the formats for one kind of quantity."""

    #: On the held-out cases, and on all cases.
    observed: str
    true: str
    #: What follows a difference, in brief and in full, with a blank before it.
    points: str
    full_points: str
    unit: Literal["", "%"]
    #: The significant digits of one model's figure.
    digits: int = 3

    @classmethod
    def of(cls, result: VersusResult) -> "Scale":
        """Return the scale of a result. Losses get more digits where their range lies far from 0."""
        if result.loss_range is None:
            return cls("error rate", "true error rate", " points", " percentage points", "%")
        low, high = result.loss_range
        extra = max(0, round(math.log10(max(abs(low), abs(high)) / (high - low))))
        return cls("mean loss", "expected loss", "", "", "", 4 + extra)

    def format_mean(self, mean: float) -> str:
        """Format one model's error rate or mean loss."""
        return numerals.percent(mean, "nearest", 3) if self.unit else numerals.number(mean, self.digits)

    def format_difference(self, difference: float, direction: numerals.Direction = "nearest") -> str:
        """Format a difference without its unit. Adding 0.0 turns a negative zero into a plain one."""
        if self.unit:
            return numerals.percent(difference + 0.0, direction, 3).removesuffix("%")
        return numerals.number(difference + 0.0, 3, direction)

    def format_ends(self, ends: Ends) -> str:
        """Format an interval on a difference, rounded outwards."""
        return f"{self.format_difference(ends[0], 'down')} to {self.format_difference(ends[1], 'up')}"
