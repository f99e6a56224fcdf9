"""The parameters of the commands that set several bounds side by side."""

from vcexplore.params.domains import Switch
from vcexplore.params.parameter import Parameter

PUBLISHED = Parameter(
    "published",
    Switch(),
    label="Published only",
    help="only bounds from the literature: leave out this project's own, which are not peer-reviewed",
    detail="A bound of your own stays if it is declared with reviewed=True.",
    default=False,
)
