"""The declaration of the command `samples`."""

from decimal import Decimal

from vcexplore.params.domains import Rate
from vcexplore.params.parameter import Parameter
from vcexplore.shared.command import Command
from vcexplore.shared.parameters.bounds import PUBLISHED
from vcexplore.shared.parameters.common import CAPACITY, CHOSEN_BOUNDS, DELTA, PLUGIN, TRAIN_ERROR_RATE
from vcexplore.shared.parameters.confidence import CONFIDENCE
from vcexplore.shared.parameters.families import FAMILY_PARAMETERS

POWER = Parameter(
    "power",
    Rate("a probability from 0.01 to 0.999999", lambda power: Decimal("0.01") <= power <= Decimal("0.999999")),
    label="Power",
    help="also find how many held-out cases give this chance of a limit within the margin, if the model's true error "
    "rate is the rate given",
    detail="The errors on a held-out set are random. A size that only just suffices at the expected count fails "
    "about half the time. 0.8 is usual.",
    example=0.8,
    metavar="P",
)

RECALL = Parameter(
    "recall",
    Rate("a rate above 0, up to 1", lambda rate: 0 < rate <= 1),
    label="True recall",
    help="with a power, plan for a class's recall in place of the error: the true recall that you expect",
    detail="The plan is to certify this recall less the margin. A guess that is too high plans too few.",
    unset="plan for the error",
)
CLASS_SHARE = Parameter(
    "class_share",
    Rate("a share from 1e-9 to below 1", lambda share: Decimal("1e-9") <= share < 1),
    label="Class share",
    help="with a recall, the share of all cases that belong to its class",
    detail="Only the cases of the class tell its recall, so a rare class takes many labels.",
    unset="none",
    metavar="SHARE",
)

_LEAST_RATE = Decimal("1e-12")
MARGIN = Parameter(
    "margin",
    Rate("a rate from 1e-12 to below 1", lambda rate: _LEAST_RATE <= rate < 1),
    label="Margin",
    help="how far above the training error the limit may be",
    detail="The planner finds, for each bound, the least training size at which its limit is at most the "
    "training error plus this margin.",
    example=0.05,
)
ASSUMED_RATE = TRAIN_ERROR_RATE.within(
    Rate("0, or a rate from 1e-12 to 1", lambda rate: rate == 0 or _LEAST_RATE <= rate <= 1)
).but(default=0)
SAMPLES = Command(
    "samples",
    position=2,
    purpose="the training size that each bound needs for a margin, or the held-out cases to label",
    example="samples --vc-dim 10 --margin 0.05",
    parameters=(
        MARGIN,
        ASSUMED_RATE,
        POWER,
        RECALL,
        CLASS_SHARE,
        DELTA,
        CONFIDENCE,
        *CAPACITY,
        *FAMILY_PARAMETERS,
        CHOSEN_BOUNDS,
        PUBLISHED,
        PLUGIN,
    ),
    takes_bound_inputs=True,
    pane="compare",
    other_pane=(POWER.name, "certify"),
)
