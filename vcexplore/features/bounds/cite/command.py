"""The declaration of the command `cite`."""

from vcexplore.core.bounds import BOUNDS
from vcexplore.params.domains import Choice, Several
from vcexplore.params.parameter import Parameter
from vcexplore.shared.citations import CITED_METHODS
from vcexplore.shared.command import Command, Topic
from vcexplore.shared.parameters.common import PLUGIN

IDS = Parameter(
    "ids",
    Several(Choice(lambda: [*BOUNDS, *CITED_METHODS]), 1000, "IDS"),
    label="Bounds",
    help=f"the bounds, or the methods {', '.join(CITED_METHODS)}",
    unset="all",
    positional=True,
    repeatable=True,
)

CITE = Command(
    "cite",
    Topic.BOUNDS,
    "BibTeX for the bounds and methods that you quote",
    "cite hti clopper-pearson",
    (IDS, PLUGIN),
    has_rows=False,
    has_figure=False,
)
