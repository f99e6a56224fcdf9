"""What a bound pays for: a class of classifiers, the points that a model keeps, or a posterior's move from a prior."""

from typing import Any, Literal, NamedTuple

from vcexplore.base.types import MAX_POOL_SIZE
from vcexplore.params.domains import Real, Switch, Whole
from vcexplore.params.parameter import Parameter

Kind = Literal["class", "compression", "posterior"]

COMPRESSION_SIZE = Parameter(
    "compression_size",
    Whole(0, MAX_POOL_SIZE),
    label="Points kept s",
    help="number of training points from which the model can be rebuilt; k then counts its errors on the others",
    detail="A model compresses its data if a rule that was fixed in advance rebuilds it from a set of s training "
    "points, such as an SVM's support vectors. The training errors are then counted on the other l − s points.",
    example=10,
    metavar="S",
)
STABLE = Parameter(
    "stable",
    Switch(),
    label="Stable scheme",
    help="the compression scheme is stable, which allows far tighter limits",
    detail="A scheme is stable if the order of the points does not matter, and dropping correctly classified points "
    "that it did not keep changes neither the points kept nor the model. An SVM is not stable if its kernel or "
    "its scaler is fitted to the data.",
    default=False,
)
KL = Parameter(
    "kl",
    Real(0, 1e12),
    label="Divergence KL",
    help="KL(posterior‖prior) in nats, for the PAC-Bayes bounds; k is then the mean over the posterior",
    detail="PAC-Bayes is about a randomised (Gibbs) classifier, which draws a new classifier from the posterior for "
    "each point. The prior must be fixed before the data are seen, and the training error is the mean over the draws.",
    example=5,
)


class Evidence(NamedTuple):
    """What a user must have in hand for the bounds of one kind."""

    #: What its bounds are called together.
    name: str
    #: What they are about, in a word or two.
    subject: str
    #: The input that makes a bound one of this kind. A class is given by its capacity instead.
    key: Parameter[Any] | None

    @property
    def wanted(self) -> str:
        """Return the input that these bounds require, as words that complete "needs …"."""
        return "a capacity, such as --vc-dim or --family" if self.key is None else self.key.flag


KINDS: dict[Kind, Evidence] = {
    "class": Evidence("bounds for a class", "a class", None),
    "compression": Evidence("compression bounds", "compression", COMPRESSION_SIZE),
    "posterior": Evidence("PAC-Bayes bounds", "PAC-Bayes", KL),
}

#: The inputs that state facts about a learner. Only a world knows them; any other input is a free constant.
FACTS = (COMPRESSION_SIZE.name, STABLE.name, KL.name)
