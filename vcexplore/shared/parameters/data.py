"""The parameters that name a user's examples."""

from vcexplore.base.types import Missing
from vcexplore.params.domains import Choice, File, Free
from vcexplore.params.parameter import Parameter

_MISSING_CHOICES: tuple[Missing, ...] = ("impute", "drop")


def _built_in_data() -> list[str]:
    from vcexplore.learning.experiments.examples import BUNDLED

    return [f"sklearn:{name}" for name in BUNDLED]


DATA = Parameter(
    "data",
    File("path, (X, y), array or data frame", _built_in_data),
    label="Data",
    help="examples: a CSV, .xlsx, JSON, ARFF, Parquet, Feather, .npz or LIBSVM file, which may be compressed, or a "
    "built-in data set such as sklearn:digits",
    detail="A row for each example, and a column of labels. Text is taken as categories, and identifiers are left "
    "out. In the explorer, data take the place of Gaussian inputs.",
)
LABEL = Parameter(
    "label",
    Free("COLUMN", "str, int or array"),
    label="Label column",
    help="the column of labels, by name or by number from 1",
    unset="label, target, class or y",
)
DROP = Parameter(
    "drop",
    Free("COLUMNS", "str, int or sequence"),
    label="Drop columns",
    help="columns to leave out, by name or by number from 1, with commas",
    detail="Leave out whatever would not be known of a new example, or gives its label away.",
    unset="identifiers and text that hardly repeats",
)
KEEP = Parameter(
    "keep",
    Free("COLUMNS", "str, int or sequence"),
    label="Keep columns",
    help="columns to use although they look like identifiers or free text",
    detail="A note names each column that was left out. The columns that are not named here are used as usual.",
    unset="none",
)
MISSING = Parameter(
    "missing",
    Choice(_MISSING_CHOICES, "WAY"),
    label="Missing values",
    help="what becomes of rows with missing values",
    detail="With impute they stay: a model that takes missing values gets them, and any other gets the median of "
    "its own training rows. With drop they are left out and counted.",
    default="impute",
)
SHEET = Parameter(
    "sheet",
    Free("NAME", "str or int"),
    label="Sheet",
    help="the sheet of a workbook, by name or by number from 1, or the file within a zip archive",
    unset="the first",
)
EXAMPLES = (DATA, LABEL, DROP, KEEP, MISSING, SHEET)
GROUP = Parameter(
    "group",
    Free("COLUMN", "str, int or array"),
    label="Group column",
    help="the column that tells which rows belong together, such as those of one patient",
    detail="Rows of one group are not independent, so each group then counts once, with its mean. No group may "
    "also have rows in the training data, so for a model that is trained here, whole groups are held out.",
    unset="none",
)
WHERE = Parameter(
    "where",
    Free("COLUMN=VALUE", "str, list or dict"),
    label="Only rows where",
    help="use only the rows of one split or setting, such as split=test; may be repeated",
    detail="The rows must be chosen without regard to the outcome, so a label, a prediction, a score or a loss "
    "cannot choose them. In the explorer, put semicolons between several.",
    unset="every row",
    repeatable=True,
)
