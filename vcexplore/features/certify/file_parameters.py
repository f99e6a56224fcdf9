"""The parameters that say where the held-out cases are, and what their columns hold."""

from vcexplore.params.domains import Choice, File, Free
from vcexplore.params.parameter import Parameter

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
    detail="It has a row for each row of the predictions, in the same order.",
    unset="none",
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

#: The fields of `HeldOutSource` that say how any table of cases is read, and those that only predictions have.
CASE_READING = ("sheet", "encoding", "group", "drop", "where")
PREDICTION_READING = (IGNORE_LABEL, LABEL_FILE, CORRECT, COUNT, MATRIX)
