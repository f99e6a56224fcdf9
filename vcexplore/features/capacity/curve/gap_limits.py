"""The paper's conjecture: the bounds at a proved and at a measured VC dimension, beside the measured gap."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from vcexplore.base.types import MAX_POOL_SIZE, MAX_VC_DIM
from vcexplore.core.data.dataset import Dataset
from vcexplore.core.effective.forecast import CurvePoint
from vcexplore.features.bounds.compare.query import compare
from vcexplore.features.capacity.curve.result import GapLimits
from vcexplore.learning.learners.learner import Learner
from vcexplore.params.exact import Exact

#: The classical bound of the textbooks, and the paper's exact one for as many test as training points.
DRAWN = ("vc-original", "hypergeometric")


class Dimension(NamedTuple):
    """A VC dimension, and where it came from."""

    value: float
    origin: Literal["proved", "given", "measured"]


def prove_dimension(learner: Learner, dataset: Dataset) -> Dimension | None:
    """Return the h of the family that `certify` proves to hold the model, if no fit is needed to name the family."""
    from vcexplore.learning.certifying.classifiers import classifier_of
    from vcexplore.learning.certifying.forms import Cuts, NoFamily
    from vcexplore.learning.certifying.proofs import InputKinds, proof_for

    if len(dataset.classes) != 2:
        return None
    categories = len(dataset.categorical)
    gaps = any(not column.is_categorical for column in dataset.incomplete)
    kinds = InputKinds(len(dataset.columns) - categories, categories, gaps, classes=2)
    try:
        proof = proof_for(classifier_of(learner, np.array(dataset.classes)), kinds)
    except NoFamily:
        return None
    if isinstance(proof.form, Cuts) and not proof.form.just_one:
        return None
    vc_dim = proof.member(None).capacity.vc_dim
    return Dimension(vc_dim, "proved") if vc_dim is not None and vc_dim <= MAX_VC_DIM else None


def compute_gap_limits(
    curve: Sequence[CurvePoint], dimensions: Sequence[Dimension], delta: Exact
) -> tuple[GapLimits, ...]:
    """Return the margins of each drawn bound at each dimension, along the curve."""
    limits = []
    for vc_dim, origin in dimensions:
        margins = zip(*(_margins(point, vc_dim, delta) for point in curve), strict=True)
        limits += [
            GapLimits(id=bound, vc_dim=vc_dim, vc_dim_is=origin, margins=own)
            for bound, own in zip(DRAWN, margins, strict=True)
        ]
    return tuple(limits)


def _margins(point: CurvePoint, vc_dim: float, delta: Exact) -> list[float | None]:
    """Return how far above the training error each drawn bound lies at one point, or None where it has no value."""
    if math.isnan(point.train_error) or 2 * point.size > MAX_POOL_SIZE:
        return [None] * len(DRAWN)
    errors = round(point.train_error * point.size)
    compared = compare(train_size=point.size, train_errors=errors, vc_dim=vc_dim, delta=delta, bounds=DRAWN)
    return [compared[bound].margin for bound in DRAWN]
