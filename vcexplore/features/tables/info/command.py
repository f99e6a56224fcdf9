"""The declaration of the command `tables info`."""

from vcexplore.params.domains import File
from vcexplore.params.parameter import Parameter
from vcexplore.shared.command import Command
from vcexplore.shared.parameters.common import TABLES

TABLE_FILE = Parameter("file", File(), label="Table", help="the table", unset="the one in use", positional=True)
TABLES_INFO = Command(
    "tables info",
    position=3,
    purpose="describe a precomputed table",
    example="tables info",
    parameters=(TABLE_FILE, TABLES),
    has_rows=False,
    has_figure=False,
    group_purpose="build, describe and check precomputed tables",
)
