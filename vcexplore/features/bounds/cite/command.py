"""The declaration of the command `cite`."""

from vcexplore.core.bounds import BOUNDS
from vcexplore.params.domains import Choice, Several
from vcexplore.params.parameter import Parameter
from vcexplore.shared.citations import CITED_METHODS
from vcexplore.shared.command import Command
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
    position=3,
    purpose="BibTeX for the bounds and methods that you quote",
    example="cite hti clopper-pearson",
    parameters=(IDS, PLUGIN),
    has_rows=False,
    has_figure=False,
)
