"""Read a learning curve that was measured elsewhere."""

import math
import os
from dataclasses import dataclass

from vcexplore.base.errors import InputError
from vcexplore.base.types import Progress
from vcexplore.features.capacity.curve.command import CASES, CURVE_COLUMNS, CURVE_FILE, CURVE_VC_DIM, CURVE_WHERE
from vcexplore.features.capacity.curve.points import LearningCurve, Origin, require_enough_sizes
from vcexplore.intake.readers.learning_curve import read_curve
from vcexplore.intake.text import Text, text_of
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.parameters.common import ENCODING


@dataclass(frozen=True, kw_only=True)
class CurveFile:
    """The checked arguments of `curve` about a file."""

    text: Text
    #: False for rows in memory.
    is_path: bool
    columns: tuple[tuple[str, str], ...]
    where: tuple[tuple[str, str], ...]
    cases: int | None
    #: Whether bounds are to be drawn, which takes training errors.
    draws_bounds: bool

    @classmethod
    def read(cls, given: Arguments) -> "CurveFile":
        file = given.read(CURVE_FILE)
        return cls(
            columns=given.read_optional(CURVE_COLUMNS) or (),
            where=given.read_optional(CURVE_WHERE) or (),
            cases=given.read_optional(CASES),
            text=text_of(CURVE_FILE.name, file, given.read_optional(ENCODING)),
            is_path=isinstance(file, str | os.PathLike),
            draws_bounds=given.has(CURVE_VC_DIM),
        )

    def find_curve(self, progress: Progress, notes: list[str]) -> LearningCurve:
        """Return the curve in the text, and add notes on how it was read."""
        name = self.text.name
        points, remarks = read_curve(self.text, self.columns, self.where)
        notes += remarks
        require_enough_sizes([point.size for point in points], f"`file` {name}")
        if self.draws_bounds and math.isnan(points[-1].train_error):
            raise InputError(f"`vc_dim` needs training errors to draw the bounds from, and none were read from {name}")
        cases = self.cases or points[-1].size
        if self.cases is None:
            notes.append(
                f"The ranges assume {cases:,} test cases, as many as the largest size; give theirs with --cases."
            )
        origin = Origin(
            file=name if self.is_path else None,
            columns=tuple(map("=".join, self.columns)),
            where=tuple(map("=".join, self.where)),
        )
        return LearningCurve(points=points, cases=cases, origin=origin)
