"""The form of the pane Certify: its questions, and the fields that each of them shows."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from vcexplore.features.bounds.samples.command import ASSUMED_RATE, CLASS_SHARE, MARGIN, POWER, RECALL, SAMPLES
from vcexplore.features.certify.certify.command import (
    CERTIFY,
    CLAIM_DELTA,
    ERRORS,
    FUTURE_SIZE,
    HOLDOUT_SIZE,
    LOSS,
    LOSS_BOUND,
    LOSS_RANGE,
    MODELS_TRIED,
)
from vcexplore.features.certify.certify.trained.parameters import (
    ASSUME,
    DATA,
    HOLDOUT,
    MAX_PICKS,
    METHOD,
    MODEL,
    SAVE,
    SAVE_REFIT,
    SET_ASIDE,
    SPLIT_SEED,
    UNLABELLED,
    Method,
)
from vcexplore.features.certify.file_parameters import HELD_OUT_FILE, IGNORE_LABEL, PREDICTION, PREDICTION_READING
from vcexplore.features.certify.gate_parameters import (
    BASELINE,
    BY,
    CUTOFF,
    MAX_ERROR,
    MAX_RECALL_DROP,
    MAX_REGRESSION,
    MIN_AUC,
    MIN_F1,
    MIN_PRECISION,
    MIN_RECALL,
    PREVALENCE,
    SCORE,
    SEQUENTIAL,
)
from vcexplore.features.certify.versus import command as versus_command
from vcexplore.params.domains import Choice, Switch
from vcexplore.params.parameter import Parameter
from vcexplore.shared.command import Command
from vcexplore.shared.parameters.common import ENCODING
from vcexplore.shared.parameters.data import DROP, GROUP, KEEP, LABEL, MISSING, SHEET, WHERE
from vcexplore.shared.parameters.learner import PARAM
from vcexplore.tui.fields import MORE, Buttons, Item, Only, Spec, Texts


class _Task(NamedTuple):
    """One of the questions that the page can ask."""

    command: Command
    #: On a command line, any of these arguments asks for it.
    signs: tuple[str, ...] = ()
    #: What to do, while it has no file.
    without_file: str = ""


_COUNTS, _PREDICTIONS, _LOSSES, TRAINING = "error count", "predictions", "losses", "train a model"
_PAIR, _RIVALS, _RIVAL_LOSSES, LABELS = "A or B: counts", "A or B: file", "A or B: losses", "labels needed"
TASKS = {
    _COUNTS: _Task(CERTIFY),
    _PREDICTIONS: _Task(
        CERTIFY, ("file",), "Type the path of a file with a column of labels and a column of predicted classes."
    ),
    _LOSSES: _Task(CERTIFY, ("loss", "loss_range"), "Type the path of a file with each held-out case's loss."),
    TRAINING: _Task(CERTIFY, ("model", "data")),
    _PAIR: _Task(versus_command.VERSUS),
    _RIVALS: _Task(
        versus_command.VERSUS,
        ("file",),
        "Type the path of a file with a column of labels and one of predictions for each model.",
    ),
    _RIVAL_LOSSES: _Task(
        versus_command.VERSUS, ("loss", "loss_range"), "Type the path of a file with a column of losses for each model."
    ),
    LABELS: _Task(SAMPLES),
}
ASK = Parameter(
    "certify_task",
    Choice(tuple(TASKS)),
    label="Question",
    help="what you have, and what you want to know",
    detail="The first four limit a model's error: from a count of held-out errors, from a file of predictions or "
    "of losses, or by training it here. A or B compares models on the same cases. Labels needed plans a held-out set.",
    example=_COUNTS,
)
GATED = Parameter(
    # Lessons and settings know it by this name.
    "certify_more",
    Switch(),
    label="Gate a release",
    help="judge the requirements below",
    detail="Switch it off to see the answer without them. They are kept for when you switch it on again.",
    default=True,
)
_TRUE_RATE = ASSUMED_RATE.but(
    label="True error rate",
    help="the error rate that you expect the model to have",
    detail="A guess that is too low gives a set that is too small. The certificate itself never depends on it.",
)
_WANTED_MARGIN = MARGIN.but(
    help="how far above that rate the limit may be",
    detail="Half the margin takes about four times as many labels.",
)
_USUAL_MODEL = "sklearn.preprocessing.StandardScaler,sklearn.linear_model.LogisticRegression"
_USUAL_DATA = "sklearn:breast_cancer"
_FILES = (_PREDICTIONS, _LOSSES, _RIVALS, _RIVAL_LOSSES)


def _only_for(*tasks: str, show: Iterable[Item]) -> Only:
    """Return items that are shown only for these tasks."""
    return Only({ASK.name: tasks}, *show)


def _with_method(method: Method, *items: Item) -> Only:
    """Return items that are shown only while that method of training is chosen."""

    def is_chosen(texts: Texts) -> bool:
        return method in (texts[METHOD.name].strip().lower() or METHOD.unset)

    return Only(is_chosen, *items)


def _names_a_file(texts: Texts) -> bool:
    """Return whether a file is named. One of any name may have sheets, since a workbook is known by its content."""
    path = texts["certify_data" if texts[ASK.name] == TRAINING else "certify_file"].strip()
    return bool(texts["certify_sheet"]) or path not in ("", _USUAL_DATA)


def _plans_error(texts: Texts) -> bool:
    """Return whether the labels are planned for the error rate, and not for a recall."""
    return not texts.get(RECALL.name, "").strip()


def _own_field(parameter: Parameter[Any], opens_with: str | None = None, if_empty: str | None = None) -> Spec:
    """Return a field whose value the other panes do not share, since it means something else there."""
    return Spec(parameter, opens_with, if_empty, stored_as=f"certify_{parameter.name}")


#: Each task shows at most six of these fields.
_QUESTION: tuple[Item, ...] = (
    ASK,
    _only_for(_COUNTS, show=[ERRORS]),
    _only_for(_PAIR, show=[versus_command.ONLY_FIRST, versus_command.ONLY_SECOND]),
    _only_for(_COUNTS, _PAIR, show=[HOLDOUT_SIZE]),
    _only_for(*_FILES, show=[_own_field(HELD_OUT_FILE, if_empty="its path")]),
    _only_for(TRAINING, show=[_own_field(MODEL, _USUAL_MODEL), _own_field(DATA, _USUAL_DATA)]),
    _only_for(_PREDICTIONS, _RIVALS, TRAINING, show=[_own_field(LABEL)]),
    _only_for(_PREDICTIONS, _RIVALS, show=[PREDICTION]),
    _only_for(_LOSSES, show=[Spec(LOSS, if_empty="its name")]),
    _only_for(_RIVAL_LOSSES, show=[Spec(versus_command.LOSSES, if_empty="a,b", stored_as="versus_loss")]),
    _only_for(_LOSSES, _RIVAL_LOSSES, show=[Spec(LOSS_RANGE, if_empty="low,high")]),
    _only_for(LABELS, show=[Only(_plans_error, _own_field(_TRUE_RATE, "5%")), _own_field(_WANTED_MARGIN, "1%"), POWER]),
    _only_for(_COUNTS, _PREDICTIONS, _LOSSES, TRAINING, LABELS, show=[_own_field(MODELS_TRIED, "", "just these")]),
    _only_for(
        _PAIR,
        _RIVALS,
        _RIVAL_LOSSES,
        show=[Spec(versus_command.COMPARED_TRIED, "", "just these", stored_as="versus_tried")],
    ),
    CLAIM_DELTA,
    _only_for(TRAINING, show=[Buttons("run", "stop")]),
)
_REQUIREMENTS: tuple[Item, ...] = (
    _only_for(_COUNTS, _PREDICTIONS, TRAINING, show=[MAX_ERROR]),
    _only_for(_LOSSES, show=[Spec(MAX_ERROR.but(label="Loss at most"), stored_as="max_loss")]),
    _only_for(_PREDICTIONS, TRAINING, show=[MIN_RECALL, MIN_PRECISION, MIN_F1, MIN_AUC]),
    _only_for(_PREDICTIONS, show=[SCORE, CUTOFF]),
    _only_for(_PREDICTIONS, TRAINING, show=map(_own_field, (BASELINE, MAX_REGRESSION, MAX_RECALL_DROP))),
    _only_for(_PREDICTIONS, _LOSSES, TRAINING, show=[BY]),
    _only_for(_PAIR, _RIVALS, _RIVAL_LOSSES, show=[versus_command.BASELINE]),
    _only_for(_PAIR, _RIVALS, show=[versus_command.MAX_REGRESSION]),
    _only_for(_RIVAL_LOSSES, show=[Spec(versus_command.MAX_ANY_REGRESSION, stored_as="max_loss_regression")]),
)
_CASES: tuple[Item, ...] = (
    _only_for(_COUNTS, *_FILES, TRAINING, show=["The cases"]),
    _only_for(_COUNTS, _PREDICTIONS, TRAINING, show=[Spec(FUTURE_SIZE, "", "none")]),
    _only_for(*_FILES, TRAINING, show=[GROUP]),
    _only_for(_COUNTS, _PREDICTIONS, show=[SEQUENTIAL]),
    _only_for(_PREDICTIONS, show=[PREVALENCE]),
    _only_for(_LOSSES, show=[Spec(LOSS_BOUND, LOSS_BOUND.unset)]),
)
_TRAINING: tuple[Item, ...] = (
    "Training",
    _own_field(PARAM),
    METHOD,
    _with_method("holdout", HOLDOUT),
    _with_method("compression", SET_ASIDE, MAX_PICKS),
    SPLIT_SEED,
    ASSUME,
    SAVE,
    _with_method("holdout", UNLABELLED, SAVE_REFIT),
)
_READING: tuple[Item, ...] = (
    _only_for(*_FILES, TRAINING, show=["Reading the file", Only(_names_a_file, _own_field(SHEET))]),
    _only_for(*_FILES, show=[WHERE]),
    _only_for(_PREDICTIONS, _RIVALS, show=PREDICTION_READING),
    _only_for(*_FILES, show=[Spec(versus_command.UNCHECKED, stored_as="held_out_drop")]),
    _only_for(TRAINING, show=map(_own_field, (DROP, KEEP, MISSING, IGNORE_LABEL))),
    _only_for(*_FILES, TRAINING, show=[_own_field(ENCODING)]),
)
FORM: tuple[Item, ...] = (
    *_QUESTION,
    MORE,
    Buttons("copy_statement", "report"),
    _only_for(_COUNTS, _PAIR, *_FILES, TRAINING, show=[GATED, Only({GATED.name: "yes"}, *_REQUIREMENTS)]),
    _only_for(LABELS, show=["For the recall of a class", RECALL, CLASS_SHARE]),
    *_CASES,
    _only_for(TRAINING, show=_TRAINING),
    *_READING,
)
