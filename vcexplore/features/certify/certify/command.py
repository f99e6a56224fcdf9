"""The declaration of the command `certify`."""

from collections.abc import Iterable
from typing import Any

from vcexplore.base.errors import InputError
from vcexplore.base.types import MAX_POOL_SIZE
from vcexplore.core.heldout.losses import GAFFKE, LOSS_BOUNDS
from vcexplore.features.certify.certify.trained.parameters import SPLIT_SEED, TRAINED
from vcexplore.features.certify.file_parameters import HELD_OUT_FILE, PREDICTION, PREDICTION_READING
from vcexplore.features.certify.gate import CLASS_PARAMETERS
from vcexplore.features.certify.gate_parameters import (
    BY,
    CUTOFF,
    MAX_ERROR,
    PREVALENCE,
    REPORT,
    SCORE,
    SEQUENTIAL,
)
from vcexplore.params.domains import Choice, Domain, Errors, Free, Real, Whole
from vcexplore.params.parameter import Parameter
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.command import Command
from vcexplore.shared.parameters.common import DELTA, ENCODING, FORCE, TRIED
from vcexplore.shared.parameters.confidence import CONFIDENCE
from vcexplore.shared.parameters.data import GROUP, LABEL, WHERE


class TwoEnds(Domain[tuple[float, float]]):
    """Two numbers, the lower one first."""

    metavar = "LOW,HIGH"
    types = "(low, high) or str"
    wanted = "two numbers with a comma between them, the lower first, such as 0,1"
    range = ""

    def read(self, value: object) -> tuple[float, float] | None:
        if isinstance(value, str):
            value = value.replace(";" if ";" in value else ",", " ").split()
        ends = [Real(-1e100, 1e100).read(end) for end in value] if isinstance(value, Iterable) else []
        if len(ends) != 2 or ends[0] is None or ends[1] is None or float(ends[0]) >= float(ends[1]):
            return None
        return float(ends[0]), float(ends[1])


ERRORS = Parameter(
    "errors",
    Errors(MAX_POOL_SIZE),
    label="Errors",
    help="held-out cases that the model gets wrong",
    detail="If you tried several models, enter the errors of the one that you chose. A percentage is rounded up "
    "to a count.",
    example=53,
)
HOLDOUT_SIZE = Parameter(
    "holdout_size",
    Whole(1, MAX_POOL_SIZE, "an empty held-out set shows nothing"),
    label="Held-out cases",
    help="number of held-out cases",
    detail="Labelled cases, drawn at random, that had no part in making the model: not in training, scaling, "
    "feature selection or early stopping.",
    example=1000,
)
FUTURE_SIZE = Parameter(
    "future_size",
    Whole(1, MAX_POOL_SIZE - 1),
    label="Next cases",
    help="also limit the errors among this many next cases",
    detail="The next cases are a sample too, so their error rate can exceed the limit on the true one. This limit "
    "allows for that, exactly.",
    unset="none",
    example=5000,
)
MODELS_TRIED = TRIED.but(
    label="Models tried",
    help="number of models or settings that were scored on the held-out cases",
    detail="The best of many looks better than it is, and the limit allows for that. If you made new models after "
    "seeing held-out scores, count every one that you might have made.",
    unset="1, or those in the file",
)
CLAIM_DELTA = DELTA.but(
    help="chance δ that a claim is wrong; 0.05 gives 95% confidence",
    detail="Of all held-out sets that might have been drawn, at most this share lead to a claim that is wrong.",
)
LOSS = Parameter(
    "loss",
    Free("COLUMNS", "str, list, array or dict of arrays"),
    label="Loss column",
    help="limit the mean of this column, in place of the error rate; several columns are several models",
    detail="Any number for each case of which less is better: an absolute error, a cost, a Brier score.",
)
LOSS_RANGE = Parameter(
    "loss_range",
    TwoEnds(),
    label="Loss range",
    help="the least and the greatest loss that any case could have",
    detail="It must follow from how the loss is defined. The range that you happen to see is too narrow, since a "
    "rare large loss may be missing from the file.",
)
LOSS_BOUND = Parameter(
    "loss_bound",
    Choice([bound.id for bound in LOSS_BOUNDS], "ID"),
    label="Loss bound",
    help="the bound that certifies a loss; choose it before you see the limits",
    unset=GAFFKE.id,
)

CERTIFY = Command(
    "certify",
    position=1,
    purpose="the error that you can promise for a model, from held-out cases or by training it here",
    example="certify --errors 53 --holdout-size 1000 --future-size 5000",
    parameters=(
        *(ERRORS, HOLDOUT_SIZE, FUTURE_SIZE, MODELS_TRIED, CLAIM_DELTA, CONFIDENCE),
        *(HELD_OUT_FILE, LABEL, PREDICTION, GROUP, WHERE, *PREDICTION_READING, ENCODING),
        *(LOSS, LOSS_RANGE, LOSS_BOUND),
        *(MAX_ERROR, *CLASS_PARAMETERS, BY, SCORE, CUTOFF, PREVALENCE, SEQUENTIAL, REPORT),
        *TRAINED,
        *(SPLIT_SEED, FORCE),
    ),
    pane="certify",
)


def read_loss_and_range(given: Arguments) -> tuple[Any, tuple[float, float]]:
    """Return the arguments `loss` and `loss_range`, or refuse if either is missing."""
    loss, span = given.read_optional(LOSS), given.read_optional(LOSS_RANGE)
    if loss is None:
        raise InputError("`loss` is needed: the column that holds each case's loss")
    if span is None:
        raise InputError(
            "`loss_range` is needed: the least and the greatest loss that any case could have, such as 0,1; "
            "it is never taken from the data, which may lack the worst case"
        )
    return loss, span
