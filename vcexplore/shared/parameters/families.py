"""The parameters that name a family of models, in place of a VC dimension."""

from dataclasses import fields

from vcexplore.base.types import MAX_VC_DIM
from vcexplore.core.capacity.families import FAMILIES
from vcexplore.params.domains import Choice, Whole
from vcexplore.params.parameter import Parameter

FAMILY = Parameter(
    "family",
    Choice(FAMILIES, "FAMILY"),
    label="Family",
    help="the kind of two-class model, in place of h",
    detail="A family gives the number of labelings itself, so you need not know h, and its limits are usually "
    "tighter. linear: hyperplanes with an intercept. polynomial: signs of polynomials. stump: one cut on one "
    "input. tree: a decision tree of such cuts.",
)
INPUTS = Parameter(
    "inputs",
    Whole(1, MAX_VC_DIM),
    label="Inputs d",
    help="number of inputs (features) of the family's models",
    detail="Count the columns that the model gets, after any encoding, and all those among which it could choose.",
    example=4,
    metavar="D",
)
DEGREE = Parameter(
    "degree",
    Whole(1, 1000),
    label="Degree p",
    help="for the family polynomial, the highest degree",
    detail="Fix it before you see the data. A polynomial kernel of that degree is in the family.",
    example=2,
    metavar="P",
)
LEAVES = Parameter(
    "leaves",
    Whole(1, MAX_VC_DIM),
    label="Leaves K",
    help="for the family tree, the most leaves, fixed before the data were seen",
    detail="The most leaves that the learner was allowed. If you read K off the fitted tree instead, multiply δ "
    "by 6/(π²K²).",
    example=5,
    metavar="K",
)
#: Each has the name of a field of some family.
FAMILY_SIZES = (INPUTS, DEGREE, LEAVES)
FAMILY_PARAMETERS = (FAMILY, *FAMILY_SIZES)


def families_with(size: Parameter[int]) -> tuple[str, ...]:
    """Return the names of the families that take this parameter."""
    return tuple(name for name, family in FAMILIES.items() if size.name in {field.name for field in fields(family)})
