"""The declaration of the command `tables info`."""

from vcexplore.params.domains import File
from vcexplore.params.parameter import Parameter
from vcexplore.shared.command import Command, Topic
from vcexplore.shared.parameters.common import TABLES

TABLE_FILE = Parameter("file", File(), label="Table", help="the table", unset="the one in use", positional=True)
TABLES_INFO = Command(
    "tables info",
    Topic.TABLES,
    "describe a precomputed table",
    "tables info",
    (TABLE_FILE, TABLES),
    has_rows=False,
    has_figure=False,
    group_purpose="build, describe and check precomputed tables",
)
