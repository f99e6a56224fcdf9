"""The declaration of the command `measure`."""

from vcexplore.base.types import FIRST_SIZE
from vcexplore.features.capacity.fit.command import SCALING
from vcexplore.params.domains import Free, OutputFile, Several, Switch, Whole
from vcexplore.params.parameter import Parameter
from vcexplore.shared.command import Command
from vcexplore.shared.parameters.common import JOBS, SEED
from vcexplore.shared.parameters.learner import LEARNER, SCHEDULER

_MAX_SIZE = 10**8
SWEEP = Parameter(
    "sweep",
    Free("NAME=A,B,C", "str, or (name, values)"),
    label="Sweep",
    help="measure at each of these values of one parameter of the model, such as alpha=1,100,10000",
    detail="A step of a pipeline has names such as pca__n_components. Put a value that holds commas in brackets: "
    "hidden_layer_sizes=(4,),(8,8). Every value is measured on the same draws.",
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

MEASURE = Command(
    "measure",
    position=1,
    purpose="estimate a learner's effective VC dimension from how well it fits switched labels",
    example="measure --model ridge --param alpha=10 --data sklearn:digits --out runs.csv",
    parameters=(*LEARNER, SWEEP, SIZES, RUNS, MAX_SIZE, RUNS_OUT, SAME_LEARNER, JOBS, SCHEDULER, *SCALING, SEED),
    pane="effective",
    other_pane=(SWEEP.name, "sweep"),
)
