"""The declaration of the command `tables build`."""

from vcexplore.features.tables.info.command import TABLES_INFO
from vcexplore.params.domains import File, OutputFile
from vcexplore.params.parameter import Parameter
from vcexplore.shared.parameters.common import ENCODING, FORCE, JOBS

GRID = Parameter("grid", File(), label="Grid", help="a TOML grid", unset="the grid of the shipped table")
TABLE_OUT = Parameter("out", OutputFile("a table"), label="Write to", help="the table file to write")
TABLES_BUILD = TABLES_INFO._replace(
    name="tables build",
    position=2,
    purpose="precompute a table from a grid",
    example="tables build --grid mine.toml --out mine.h5",
    parameters=(GRID, TABLE_OUT, JOBS, FORCE, ENCODING),
)
