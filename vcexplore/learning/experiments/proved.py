"""The VC dimension that is proved for a model before it is trained. Importing this loads scikit-learn."""

import numpy as np

from vcexplore.base.errors import InputError
from vcexplore.base.types import MAX_VC_DIM
from vcexplore.core.data.dataset import Examples
from vcexplore.learning.certifying.classifiers import classifier_of
from vcexplore.learning.certifying.forms import NoFamily
from vcexplore.learning.certifying.proofs import InputKinds, proof_for
from vcexplore.learning.learners.learner import Learner


def prove_vc_dim(learner: Learner, inputs: int | Examples, classes: int = 2) -> int | None:
    """Return an upper limit on the learner's VC dimension, or None if none is proved.

    `inputs` is the number of real inputs, or what was used of a data set. The proofs are those of `certify`, without
    the ones that need a fitted model, such as for a tree of any size. With more than two classes, the limit is on the
    VC dimension of the error vectors, which is what a bound needs.
    """
    try:
        proof = proof_for(classifier_of(learner, np.arange(classes)), _describe_inputs(inputs, classes))
    except (NoFamily, InputError):
        return None
    member = proof.member_in_advance()
    vc_dim = None if member is None else member.capacity.vc_dim
    return int(vc_dim) if vc_dim is not None and vc_dim <= MAX_VC_DIM else None


def _describe_inputs(inputs: int | Examples, classes: int) -> InputKinds:
    if isinstance(inputs, int):
        return InputKinds(inputs, 0, False, classes)
    categories = len(inputs.categorical)
    has_missing_numbers = any(name not in inputs.categorical for name in inputs.incomplete)
    return InputKinds(len(inputs.columns) - categories, categories, has_missing_numbers, classes)
