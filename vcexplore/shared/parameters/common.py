"""The parameters that commands on several topics share."""

from decimal import Decimal

from vcexplore.base.types import MAX_POOL_SIZE, MAX_VC_DIM, SIDES
from vcexplore.core.capacity.growth import GROWTH_BOUNDS
from vcexplore.params.domains import (
    Choice,
    Errors,
    Exactly,
    File,
    Free,
    Probability,
    Rate,
    Real,
    Several,
    Switch,
    Whole,
)
from vcexplore.params.exact import log_of
from vcexplore.params.numbers import as_exact
from vcexplore.params.parameter import Parameter
from vcexplore.shared.parameters.confidence import FailChance

_LOG_LARGEST_COUNT = log_of(Decimal("1e1000000")) + 1e-9

TRAIN_SIZE = Parameter(
    "train_size",
    Whole(1, MAX_POOL_SIZE - 1),
    label="Training points l",
    help="number of training points, l",
    detail="Picture all your examples as one pool, split at random into l for training and n for testing. "
    "The larger l is, the closer the training error stays to the test error.",
    example=1000,
    short_flag="-l",
)
#: The bounds on the true risk have no test set, so l may be as large as a pool.
LONE_TRAIN_SIZE = TRAIN_SIZE.within(Whole(1, MAX_POOL_SIZE))
TEST_SIZE = Parameter(
    "test_size",
    TRAIN_SIZE.domain,
    label="Test points n",
    help="number of test points, n",
    detail="The examples that the learner does not see. Their error is what the interval predicts.",
    unset="same as l",
    short_flag="-n",
)
POOL_SIZE = Parameter(
    "pool_size",
    Whole(2, MAX_POOL_SIZE),
    label="Pool size m",
    help="number of training and test points together, m; give any two of l, n and m",
    detail="The pool is all the examples, before they are split: m = l + n.",
    short_flag="-m",
)
SPLIT = (TRAIN_SIZE, TEST_SIZE, POOL_SIZE)
BOUND_SPLIT = (LONE_TRAIN_SIZE, TEST_SIZE, POOL_SIZE)

TRAIN_ERRORS = Parameter(
    "train_errors",
    Errors(MAX_POOL_SIZE),
    label="Training errors k",
    help="errors on the training points, k",
    detail="How many training examples the classifier gets wrong. A percentage is rounded up to a count.",
    example=50,
    short_flag="-k",
)
TRAIN_ERROR_RATE = Parameter(
    "train_error_rate", Rate(), label="Training error r", help="training error as a rate", detail="k divided by l."
)
ETA = Parameter(
    "eta",
    Probability(),
    label="Fail chance η",
    help="share η of the splits on which one classifier's gap may exceed ε",
    detail="The share of random splits on which one classifier's training and test error may be more than ε apart.",
    default=0.05,
)
DELTA = Parameter(
    "delta",
    FailChance(),
    label="Fail chance δ",
    help="chance δ that the answer is wrong; 0.05 gives 95% confidence",
    detail="A learner chooses among many classifiers, so δ is shared out among all that it could choose.",
    default=0.05,
)
SIDE = Parameter(
    "side",
    Choice(SIDES, "SIDE"),
    label="Side",
    help="which gaps count: test error above training error (upper), below it (lower), or both (two)",
    detail="Which surprises count. 'two' limits the distance between test and training error in both directions, "
    "'upper' only how much worse the test error can be, and 'lower' only how much better.",
    default="two",
)

VC_DIM = Parameter(
    "vc_dim",
    Real(0, MAX_VC_DIM),
    label="VC dimension h",
    help="VC dimension h of the learner: the most points that it can label in every possible way",
    detail="It measures the learner's capacity. A plane in d dimensions has h = d + 1. With no capacity at all, an "
    "answer holds only for one classifier that was fixed before the data were seen.",
    example=10,
    metavar="H",
)
TRIED = Parameter(
    "tried",
    Exactly(
        "a whole number from 1 to 1e1000000",
        lambda count: count >= 1 and log_of(count) <= _LOG_LARGEST_COUNT and (count > 1e40 or count == int(count)),
    ),
    label="Models tried N",
    help="number of classifiers, all fixed before the data were seen, that you choose among",
    detail="The answer then holds for all of them at once, so you may take the best. If you made new ones "
    "after seeing how the first did, count every one that you might have made.",
)
CARD = Parameter(
    "card",
    Exactly("a count from 1 to 1e1000000", lambda count: count >= 1 and log_of(count) <= _LOG_LARGEST_COUNT),
    label="Error vectors N",
    help="in place of h, the number of error vectors (patterns of errors) that the learner can reach on the pool",
    detail="An error vector marks the examples that a classifier gets wrong; the paper calls their number Card Δ. "
    "Such a count limits the test error. A limit on the true risk needs more: the whole class must have at "
    "most N members, so a count from growth does not qualify.",
)
GROWTH_BOUND = Parameter(
    "growth_bound",
    Choice(GROWTH_BOUNDS, "FORM"),
    label="Growth bound",
    help="the formula that turns h into the most labelings that a class can give; sauer is the tightest",
    detail="Turns h into a limit G on the labelings of x points. sauer: the sum of C(x,i) up to h. "
    "vapnik: 1.5·x^h/h!. exponential: (e·x/h)^h. power: x^h + 1, which textbooks use.",
    default="sauer",
)
ESTIMATED = Parameter(
    "estimated",
    Switch(),
    label="h is",
    help="h was measured, not proved: label the result a heuristic",
    detail="A bound is a guarantee only if h is proved. With a measured h it is a heuristic, and is labelled so. "
    "An h that is not whole always counts as estimated.",
    default=False,
)
CAPACITY = (VC_DIM, TRIED, CARD, GROWTH_BOUND, ESTIMATED)


def _bound_ids() -> list[str]:
    """Return the ids of all bounds. They are loaded only now, since a quick lookup needs none."""
    from vcexplore.core.bounds import BOUNDS

    return list(BOUNDS)


BOUND_ID = Choice(_bound_ids, "ID")
CHOSEN_BOUNDS = Parameter(
    "bounds", Several(BOUND_ID, 1000, "IDS"), label="Bounds", help="only the bounds with these ids", unset="all"
)
PLUGIN = Parameter(
    "plugin",
    File("path, or several"),
    label="Plug-in",
    help="run this Python file, which declares bounds of your own; may be repeated",
    repeatable=True,
)
TABLES = Parameter(
    "tables",
    File(),
    label="Tables",
    help="the table to look answers up in",
    unset="the one in VCEXPLORE_TABLES, or else the one that is shipped",
)
LESSON = Parameter(
    "lesson",
    File(),
    label="Lesson",
    help="open the explorer on a lesson: tour, paper, classical, or a TOML file of steps",
    metavar="LESSON",
)
SEED = Parameter(
    "seed",
    Whole(0, 2**32 - 1),
    label="Seed",
    help="seed of the random numbers",
    detail="The same seed gives the same answer.",
    default=0,
)
JOBS = Parameter("jobs", Whole(1, 1024), label="Jobs", help="cores to use", unset="all")


def check_jobs(value: object) -> int | None:
    """Return the number of cores to use, or None for all. As in joblib, −1 also means all."""
    return None if as_exact(value) == -1 else JOBS.optional(value)


ENCODING = Parameter(
    "encoding",
    Free("NAME", "str"),
    label="Encoding",
    help="the encoding of the text that is read, such as cp1251 or shift_jis",
    detail="Without it, text is read as UTF-8, UTF-16, UTF-32 or Windows-1252, and a note names any but the first.",
    unset="detected",
)

FORCE = Parameter("force", Switch(), label="Force", help="replace an existing file without asking", default=False)
