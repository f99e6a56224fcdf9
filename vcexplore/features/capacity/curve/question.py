"""The question that `curve` answers: about a curve in a file, or about one that is to be measured."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from vcexplore.base.errors import InputError
from vcexplore.features.capacity.curve.command import (
    CASES,
    CURVE,
    CURVE_COLUMNS,
    CURVE_FILE,
    CURVE_VC_DIM,
    CURVE_WHERE,
    MEASURE_H,
    TIMES,
)
from vcexplore.features.capacity.curve.from_file import CurveFile
from vcexplore.features.capacity.curve.gap_limits import Dimension
from vcexplore.params.exact import Exact
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.parameters.common import DELTA, ENCODING, ESTIMATED, SEED
from vcexplore.shared.parameters.data import DATA
from vcexplore.shared.parameters.learner import MODEL

if TYPE_CHECKING:
    from vcexplore.features.capacity.curve.measuring import CurveToMeasure


@dataclass(frozen=True, kw_only=True)
class CurveQuestion:
    """The checked arguments of `curve`."""

    source: "CurveFile | CurveToMeasure"
    #: The multiples of the largest size to forecast at, in rising order.
    times: tuple[float, ...]
    #: The h that the user gave, if any.
    dimension: Dimension | None
    delta: Exact
    notes: tuple[str, ...]

    @classmethod
    def read(cls, given: Arguments) -> "CurveQuestion":
        return cls(
            times=tuple(sorted(set(map(float, given.read(TIMES))))),
            dimension=_read_dimension(given),
            delta=given.read(DELTA),
            source=_read_source(given),
            notes=tuple(given.notes),
        )


def _read_dimension(given: Arguments) -> Dimension | None:
    """Return the h in `vc_dim`. It counts as measured if `estimated` says so, or if it is not whole."""
    vc_dim, estimated = given.read_optional(CURVE_VC_DIM), given.read(ESTIMATED)
    if vc_dim is None:
        if estimated:
            raise InputError("`estimated` needs `vc_dim`: the h that was measured")
        return None
    return Dimension(float(vc_dim), "measured" if estimated or vc_dim % 1 else "given")


def _read_source(given: Arguments) -> "CurveFile | CurveToMeasure":
    """Return where the curve comes from. Refuse an argument that only the other source would use."""
    if chosen_by := given.first_given(MODEL, DATA):
        given.refuse_unread((CURVE_FILE, CURVE_COLUMNS, CURVE_WHERE, CASES), chosen_by, "a curve that is measured here")
        if given.read(MEASURE_H):
            given.refuse_together(CURVE_VC_DIM, MEASURE_H)
        # It loads scikit-learn, which a curve in a file does without.
        from vcexplore.features.capacity.curve.measuring import CurveToMeasure

        return CurveToMeasure.read(given)
    if not given.has(CURVE_FILE):
        raise InputError("give `model` and `data`, or a `file` with the columns size,train_error,test_error")
    given.read(SEED)
    for_files = (CURVE_FILE, CURVE_COLUMNS, CURVE_WHERE, CASES, ENCODING)
    others = (parameter for parameter in CURVE.parameters if parameter not in for_files)
    given.refuse_unread(others, CURVE_FILE, "a curve that was measured elsewhere")
    return CurveFile.read(given)
