"""The parameters that say where the held-out cases are, and what their columns hold."""

from dataclasses import replace

from vcexplore.intake.readers.heldout.source import HeldOutSource
from vcexplore.params.domains import Choice, File, Free
from vcexplore.params.parameter import Parameter
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.parameters.common import ENCODING
from vcexplore.shared.parameters.data import DROP, GROUP, LABEL, SHEET, WHERE

HELD_OUT_FILE = Parameter(
    "file",
    File("path, data frame or dict of columns"),
    label="File",
    help="a row for each held-out case, with its label and each model's prediction; - is standard input",
    detail="Any framework can write it. The predictions are classes, spelled as the labels are, or a "
    "probability for each class.",
    positional=True,
)
PREDICTION = Parameter(
    "prediction",
    Free("COLUMNS", "str, list, array or dict of arrays"),
    label="Predictions",
    help="the columns of predicted classes, one for each model, with commas",
    detail="The columns of the other models count as tried too, unless you say how many were.",
    unset="those named like predictions, or the rest if nothing else is unexplained",
)
IGNORE_LABEL = Parameter(
    "ignore_label",
    Free("VALUE", "str, number or list"),
    label="Ignored label",
    help="leave out the rows with this label, which marks padding or a case without a label; none keeps every row",
    detail="The limit is then about the cases that have any other label.",
    unset="-100 among classes from 0 up",
)
LABEL_FILE = Parameter(
    "label_file",
    File(),
    label="Label file",
    help="the labels, as text or .npy, if they are not in the file of predictions",
    detail="It has a row for each row of the predictions, in the same order unless an id column matches them.",
    unset="none",
)
ID = Parameter(
    "id",
    Free("COLUMN", "str or int"),
    label="Id column",
    help="match predictions to the label file by this column; A=B if the label file calls it B",
    detail="Each id must occur once in each file. One that is missing, repeated or in one file only is refused.",
    unset="rows match by their order",
)
CORRECT = Parameter(
    "correct",
    Free("COLUMNS", "str, list, array or dict of arrays"),
    label="Correct column",
    help="columns that say whether each case was right (1 or true) or wrong, one for each model",
    detail="They take the place of labels and predictions, so there are no limits for single classes.",
    unset="none",
)
COUNT = Parameter(
    "count",
    Free("COLUMN", "str, int or array"),
    label="Count column",
    help="the column that says how many cases each row stands for",
    detail="It counts separate cases. A weight is no count.",
    unset="one named count, n or Freq, if no row repeats",
)
MATRIX = Parameter(
    "matrix",
    Choice(("rows", "columns"), "SIDE"),
    label="True classes in",
    help="the file is a confusion matrix, with the true classes in its rows or in its columns",
    detail="scikit-learn and Weka put them in the rows, and R's caret and yardstick in the columns.",
    unset="none",
)

#: The parameters that say how a file of predictions is read.
PREDICTION_READING = (IGNORE_LABEL, LABEL_FILE, ID, CORRECT, COUNT, MATRIX)


def read_case_source(given: Arguments) -> HeldOutSource:
    """Return the arguments that say where any table of held-out cases is, and which of its rows count."""
    return HeldOutSource(
        file=given.read_optional(HELD_OUT_FILE),
        sheet=given.read_optional(SHEET),
        encoding=given.read_optional(ENCODING),
        group=given.read_optional(GROUP),
        drop=given.read_optional(DROP),
        where=given.read_optional(WHERE),
    )


def read_prediction_source(given: Arguments) -> HeldOutSource:
    """Return those arguments together with the ones that name the labels and the predictions."""
    return replace(
        read_case_source(given),
        label=given.read_optional(LABEL),
        prediction=given.read_optional(PREDICTION),
        ignore_label=given.read_optional(IGNORE_LABEL),
        label_file=given.read_optional(LABEL_FILE),
        id=given.read_optional(ID),
        correct=given.read_optional(CORRECT),
        count=given.read_optional(COUNT),
        matrix=given.read_optional(MATRIX),
    )
