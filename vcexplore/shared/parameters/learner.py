"""The parameters that name a learner, and where it is trained."""

from collections.abc import Collection

from vcexplore.params.domains import Free, Whole
from vcexplore.params.parameter import Parameter
from vcexplore.shared.parameters.common import ENCODING
from vcexplore.shared.parameters.data import EXAMPLES


def _built_in_models() -> Collection[str]:
    from vcexplore.learning.learners.built_in import BUILT_IN

    return BUILT_IN


MODEL = Parameter(
    "model",
    Free("MODEL", "str or estimator", _built_in_models),
    label="Model",
    help="a built-in learner such as least-squares, logistic or stump, a dotted name such as sklearn.svm.SVC, or a "
    "training function as module:function",
    detail="The learner to study. Any scikit-learn classifier or regressor works by its dotted name, and several "
    "names with commas between them make a pipeline. threshold and interval take one input.",
)
PARAM = Parameter(
    "param",
    Free("K=V", "dict, or str"),
    label="Parameters",
    help="a parameter of the model, such as alpha=10; may be repeated",
    detail="In the explorer, put semicolons between several: C=10; kernel=poly.",
    repeatable=True,
)
INPUTS = Parameter(
    "inputs",
    Whole(1, 2000),
    label="Inputs",
    help="train on this many Gaussian inputs, with random labels",
    detail="Made-up examples show the learner's capacity at its fullest. Real data usually show less.",
    metavar="D",
)
SCHEDULER = Parameter(
    "scheduler",
    Free("ADDRESS"),
    label="Scheduler",
    help="send the work to this Dask scheduler; needs the extra 'cluster'",
)
LEARNER = (MODEL, PARAM, INPUTS, *EXAMPLES, ENCODING)
