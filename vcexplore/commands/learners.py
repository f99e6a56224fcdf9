"""The commands that measure a learner's capacity."""

from collections.abc import Collection
from decimal import Decimal

from vcexplore.commands.command import Command, Topic
from vcexplore.commands.confidence import CONFIDENCE
from vcexplore.commands.examples import EXAMPLES
from vcexplore.commands.shared import DELTA, ENCODING, ETA, JOBS, SEED, SIDE, VC_DIM
from vcexplore.params.domains import Choice, File, Free, OutputFile, Probability, Real, Several, Switch, Whole
from vcexplore.params.parameter import Parameter
from vcexplore.types import FIRST_SIZE, MAX_VC_DIM, TRAININGS

LEAST_SCALE, MOST_SCALE = 0.01, 100
MAX_COUNTED_POOL = 4096
#: The largest pool whose splits are sampled. Beyond it, only an exact learner can be counted.
MAX_SAMPLED_POOL = 256
_MAX_SIZE = 10**8


def _built_in_models() -> Collection[str]:
    from vcexplore.learning.learners.built_in import BUILT_IN

    return BUILT_IN


RUNS_FILE = Parameter(
    "file",
    File("path, rows or data frame"),
    label="Open file",
    help="a table with the columns l,deviation, where l is the size of each half; - is standard input",
    detail="Type its path. Commas, semicolons, tabs or spaces may separate the columns.",
    positional=True,
)
SCALE = Parameter(
    "scale",
    Real(LEAST_SCALE, MOST_SCALE),
    label="Scale s",
    help="scaling factor of vll, the curve of Vapnik, Levin and Le Cun",
    detail="The vll curve is multiplied by s. It cannot be fitted together with h, so give it, or calibrate it "
    "on a learner whose h you know. The linear curve has no such factor.",
    unset="1",
    metavar="S",
)
CALIBRATE = Parameter(
    "calibrate",
    RUNS_FILE.domain,
    label="Calibrate on",
    help="runs of a learner of known h, to find the scaling factor",
    detail="A file of runs made in the same way with a learner whose dimension you know.",
)
KNOWN_VC_DIM = Parameter(
    "known_vc_dim",
    Real(1, MAX_VC_DIM),
    label="its known h",
    help="the VC dimension of the learner whose runs are used to calibrate",
    metavar="H",
)
MODEL = Parameter(
    "model",
    Free("MODEL", "str or estimator", _built_in_models),
    label="Model",
    help="a built-in learner such as least-squares, logistic or stump, a dotted name such as sklearn.svm.SVC, or a "
    "training function as module:function",
    detail="The learner to study. Any scikit-learn classifier or regressor works by its dotted name, and several "
    "names with commas between them make a pipeline. threshold and interval take one input.",
)
PARAM = Parameter(
    "param",
    Free("K=V", "dict, or str"),
    label="Parameters",
    help="a parameter of the model, such as alpha=10; may be repeated",
    detail="In the explorer, put semicolons between several: C=10; kernel=poly.",
    repeatable=True,
)
SWEEP = Parameter(
    "sweep",
    Free("NAME=A,B,C", "str, or (name, values)"),
    label="Sweep",
    help="measure at each of these values of one parameter of the model, such as alpha=1,100,10000",
    detail="A step of a pipeline has names such as pca__n_components. Put a value that holds commas in brackets: "
    "hidden_layer_sizes=(4,),(8,8). Every value is measured on the same draws.",
)
INPUTS = Parameter(
    "inputs",
    Whole(1, 2000),
    label="Inputs",
    help="train on this many Gaussian inputs, with random labels",
    detail="Made-up examples show the learner's capacity at its fullest. Real data usually show less.",
    metavar="D",
)
SIZES = Parameter(
    "sizes",
    Several(Whole(1, _MAX_SIZE), 1000),
    label="Sizes",
    help="sizes l to run, such as 50,100,200; a run trains on 2l examples",
    unset="chosen by a short first experiment",
)
RUNS = Parameter(
    "runs", Whole(1, 100_000), label="Runs", help="runs of each size", unset="20, or up to 60 where h is small"
)
MAX_SIZE = Parameter(
    "max_size",
    Whole(FIRST_SIZE, _MAX_SIZE),
    label="Largest size",
    help="largest size l to try; the search for sizes does not give up before it",
)
RUNS_OUT = Parameter(
    "out",
    OutputFile(appends=True),
    label="Keep runs in",
    help="a file to append the runs to, and to resume from",
    detail="Each run is added to this file as it finishes, and the same experiment resumes from it.",
)
SAME_LEARNER = Parameter(
    "same_learner",
    Switch(),
    label="Same learner",
    help="resume from the file of runs even where the learner's code cannot be shown to be the same",
    detail="Runs are resumed only if your own code, and all that it reads, is unchanged. If that cannot be checked, "
    "or you know that a change makes no difference, this resumes anyway.",
    default=False,
)
SCHEDULER = Parameter(
    "scheduler",
    Free("ADDRESS"),
    label="Scheduler",
    help="send the work to this Dask scheduler; needs the extra 'cluster'",
)
POOL_SIZES = Parameter(
    "pool_sizes",
    Several(Whole(2, MAX_COUNTED_POOL), 64),
    label="Pool sizes m",
    help="pool sizes to count at",
    detail="The learner is trained on every split of each pool into halves. A pool of 20 has 184,756 splits; "
    "larger ones are counted point by point if the learner is exact, and otherwise sampled, up to 256 points.",
    default=(8, 12, 16, 20),
)
TRAINING = Parameter(
    "training",
    Choice(TRAININGS, "KIND"),
    label="Training",
    help="train on one half of the pool (ordinary), or on all of it with the other half's labels switched (flip)",
    detail="Switching the labels drives the errors on the two halves as far apart as the learner can.",
    default="flip",
)
REPEATS = Parameter(
    "repeats",
    Whole(1, 1000),
    label="Pools",
    help="pools of each size to average over",
    detail="More pools narrow the interval of the degree.",
    unset="8, or 3 for scikit-learn models",
)
SPLITS = Parameter(
    "splits",
    Whole(1, 50_000_000),
    label="Most splits",
    help="splits to try for each pool",
    detail="A pool with more splits than this has them sampled, and its count may then be too low. Leave it out to "
    "have an exact learner counted point by point.",
    unset="200,000, or 1,000 for scikit-learn models",
)
#: The union bound η·Card is reported as a float.
UNION_ETA = ETA.within(Probability(Decimal("1e-300")))

_SCALING = (SCALE, CALIBRATE, KNOWN_VC_DIM)
_LEARNER = (MODEL, PARAM, INPUTS, *EXAMPLES, ENCODING)

MEASURE = Command(
    "measure",
    Topic.CAPACITY,
    "estimate a learner's effective VC dimension from how well it fits switched labels",
    "measure --model sklearn.linear_model.RidgeClassifier --param alpha=10 --data sklearn:digits --out runs.csv",
    (*_LEARNER, SWEEP, SIZES, RUNS, MAX_SIZE, RUNS_OUT, SAME_LEARNER, JOBS, SCHEDULER, *_SCALING, SEED),
    pane="effective",
    other_pane=(SWEEP.name, "sweep"),
)
FIT = Command(
    "fit",
    Topic.CAPACITY,
    "estimate the effective VC dimension from saved runs, such as those of measure",
    "fit runs.csv",
    (RUNS_FILE, ENCODING, *_SCALING, SEED),
    pane="effective",
)
GROWTH = Command(
    "growth",
    Topic.CAPACITY,
    "count the patterns of errors that a learner reaches as the pool grows, and test the union bound",
    "growth --model interval --pool-sizes 8,12,16,20",
    (
        *(*_LEARNER, POOL_SIZES, TRAINING, REPEATS, SPLITS),
        *(UNION_ETA, DELTA, CONFIDENCE, SIDE, VC_DIM, JOBS, SCHEDULER, SEED),
    ),
    pane="capacity",
)
