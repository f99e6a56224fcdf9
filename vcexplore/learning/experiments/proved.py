"""A proved upper limit on the VC dimension of a learner on a data set, from before any training."""

import numpy as np

from vcexplore.base.types import MAX_VC_DIM
from vcexplore.core.data.dataset import Dataset
from vcexplore.learning.experiments.examples import Experiment, make_source
from vcexplore.learning.learners.learner import Learner


def prove_vc_dim(learner: Learner, dataset: Dataset) -> int | None:
    """Return a limit that holds for every training on rows of the data set, or None if none can be proved.

    With more than two classes, it is a limit on the VC dimension of the error vectors, which is what a bound needs.
    """
    if len(dataset.classes) == 2:
        source = make_source(getattr(learner, "estimator", None), dataset, notes=[])
        if (stated := Experiment(learner, source, seed=0).proved_vc_dim) is not None:
            return stated
        if not hasattr(learner, "estimator"):
            return None
    return _prove_by_family(learner, dataset)


def _prove_by_family(learner: Learner, dataset: Dataset) -> int | None:
    """Return the VC dimension of the family that `certify` proves to hold the model. This loads scikit-learn."""
    from vcexplore.learning.certifying.classifiers import classifier_of
    from vcexplore.learning.certifying.forms import NoFamily
    from vcexplore.learning.certifying.proofs import InputKinds, proof_for

    categories = len(dataset.categorical)
    has_missing = any(not column.is_categorical for column in dataset.incomplete)
    kinds = InputKinds(len(dataset.columns) - categories, categories, has_missing, len(dataset.classes))
    try:
        member = proof_for(classifier_of(learner, np.array(dataset.classes)), kinds).member_in_advance()
    except NoFamily:
        return None
    vc_dim = None if member is None else member.capacity.vc_dim
    return int(vc_dim) if vc_dim is not None and vc_dim <= MAX_VC_DIM else None
