"""The declaration of the command `tables verify`."""

from vcexplore.features.tables.info.command import TABLE_FILE, TABLES_INFO
from vcexplore.params.domains import Whole
from vcexplore.params.parameter import Parameter
from vcexplore.shared.parameters.common import SEED, TABLES

SAMPLE = Parameter("sample", Whole(1, 10**12), label="Sample", help="cells to recompute", default=2000)
TABLES_VERIFY = TABLES_INFO._replace(
    name="tables verify",
    position=4,
    purpose="check a table's checksums and recompute a sample of it",
    example="tables verify mine.h5",
    parameters=(TABLE_FILE, SAMPLE, SEED, TABLES),
)
