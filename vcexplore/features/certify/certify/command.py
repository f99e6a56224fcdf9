"""The declaration of the command `certify`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from vcexplore.base.types import MAX_POOL_SIZE
from vcexplore.core.heldout.losses import GAFFKE, LOSS_BOUNDS
from vcexplore.features.certify.certify.trained.parameters import SPLIT_SEED, TRAINED, Assumption, Method
from vcexplore.features.certify.file_parameters import HELD_OUT_FILE, PREDICTION, PREDICTION_READING
from vcexplore.features.certify.gate_parameters import (
    MAX_ERROR_RATE,
    PREVALENCE,
    REPORT,
    REQUIREMENTS,
    SCORE,
    SEQUENTIAL,
    ClassRates,
    Gate,
)
from vcexplore.intake.readers.heldout.source import HeldOutSource
from vcexplore.params.domains import Choice, Domain, Errors, Free, Real, Whole
from vcexplore.params.exact import Exact
from vcexplore.params.parameter import Parameter
from vcexplore.shared.command import Command
from vcexplore.shared.parameters.common import DELTA, ENCODING, FORCE, SEED, TRIED
from vcexplore.shared.parameters.confidence import CONFIDENCE
from vcexplore.shared.parameters.data import GROUP, LABEL, WHERE, ModelOnData
from vcexplore.shared.ways import AS_GIVEN, WayIn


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
        *(*REQUIREMENTS, SCORE, PREVALENCE, SEQUENTIAL, REPORT),
        *TRAINED,
        *(SPLIT_SEED, FORCE),
    ),
    pane="certify",
)

_BY_CLASS = ("min_recall", "min_precision", "prevalence")
_NEEDS_CLASSES = "it needs the class of each case, so give a file of labels and predictions"
_NEEDS_FIXED_SIZE = "a limit on a mean is proved for one number of cases, which must be fixed"
#: Each has a proof on its own, and the two together have none.
_UNPROVED = {
    ("future_size", "group"): "the limit on the next cases needs independent rows",
    ("unlabelled", "group"): "the limit on the next cases needs independent rows",
    ("future_size", "sequential"): "the limit on the next cases needs a held-out set of a size fixed in advance",
    ("future_size", "prevalence"): "the limit on the next cases needs held-out cases that were drawn as they will be",
    ("future_size", "score"): "the limit on the next cases is not proved for a cut-off that was chosen on these",
    ("sequential", "group"): _NEEDS_FIXED_SIZE,
    ("sequential", "prevalence"): "the limit for shares in use needs each class's number of cases fixed in advance",
    ("sequential", "score"): "the cut-offs that are tried depend on the number of cases, which must be fixed",
    ("prevalence", "group"): "the limit for shares in use needs independent rows within each class",
    ("score", "group"): "the limit at a cut-off needs independent rows",
    ("score", "prevalence"): "a cut-off for error or precision needs cases that were drawn at random; one for recall "
    "holds on a balanced set as it is",
}


@dataclass(frozen=True, kw_only=True)
class CertifyQuestion(WayIn):
    """What every way into `certify` takes."""

    CLASHES = _UNPROVED
    NARROWED: ClassVar[tuple[Parameter[Any], ...]] = (MAX_ERROR_RATE,)

    delta: Exact
    tried: Exact | None = None
    future_size: int | None = None
    gate: Gate
    report: Any = None
    force: bool = False


@dataclass(frozen=True, kw_only=True)
class CountsQuestion(CertifyQuestion):
    EVIDENCE = "a count of errors"
    CHOSEN_BY = ("errors", "holdout_size")
    WITHOUT = _BY_CLASS
    REFUSALS = dict.fromkeys(_BY_CLASS, _NEEDS_CLASSES)

    holdout_size: int
    seed: int = SEED.default
    errors: Any = field(metadata=AS_GIVEN)
    sequential: bool = False


@dataclass(frozen=True, kw_only=True)
class PredictionsQuestion(CertifyQuestion):
    EVIDENCE = "predictions"
    CHOSEN_BY = ("file", "prediction", "correct", "score")

    source: HeldOutSource
    seed: int = SEED.default
    sequential: bool = False
    prevalence: ClassRates = ()


@dataclass(frozen=True, kw_only=True)
class LossQuestion(CertifyQuestion):
    EVIDENCE = "a loss"
    CHOSEN_BY = ("loss", "loss_range", "loss_bound")
    # The most that a gate allows is in the units of the loss.
    NARROWED = ()
    WITHOUT = ("future_size", "label", "prediction", "score", *_BY_CLASS, *(each.name for each in PREDICTION_READING))
    REFUSALS: ClassVar = {
        "sequential": _NEEDS_FIXED_SIZE,
        "prevalence": "the limit for shares in use is proved only for errors",
        "score": "the limit at a cut-off is proved only for errors",
    }

    source: HeldOutSource
    seed: int = SEED.default
    loss: Any = None
    loss_range: tuple[float, float] | None = None
    loss_bound: str = GAFFKE.id


@dataclass(frozen=True, kw_only=True)
class TrainingQuestion(ModelOnData, CertifyQuestion):
    EVIDENCE = "a model on data"
    CHOSEN_BY = ("model", "data")
    REFUSALS: ClassVar = {
        "sequential": "more rows would train another model; save it, and certify its predictions on new cases",
        "prevalence": "the limits of training need rows that were drawn at random; save the model, and certify its "
        "predictions on new cases",
        "score": "a cut-off is certified from a file of scores; save the model, and score new cases with it",
    }

    method: list[Method] | None = None
    holdout: Exact | None = None
    set_aside: Exact | None = None
    max_picks: int | None = None
    unlabelled: Any = None
    save: Any = None
    save_refit: Any = None
    ignore_label: Any = None
    assume: Sequence[Assumption] = ()
    #: None if the user gave none.
    seed: int | None = None


#: The first that the arguments choose is taken.
WAYS_IN = (TrainingQuestion, CountsQuestion, LossQuestion, PredictionsQuestion)
