"""Every command, as one declaration. Its flags are the keyword arguments of the function of the same name."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple


class Command(NamedTuple):
    name: str
    purpose: str
    example: str
    flags: tuple[str, ...]
    #: The help of the optional positional argument `file`, if there is one.
    file: str | None = None
    #: The flags that choose how the answer is given.
    outputs: tuple[str, ...] = ("json", "csv", "plot", "force", "explore")
    #: For flags that mean something else here than in the glossary.
    own_help: Mapping[str, str] = MappingProxyType({})


_SPLIT = ("train_size", "test_size", "pool_size")
_CAPACITY = ("delta", "vc_dim", "card", "growth_bound", "estimated")
_SCALE = ("scale", "calibrate", "known_vc_dim")
_LEARNER = ("model", "param", "inputs", "data", "label")
_WORKERS = ("jobs", "scheduler")
_TABLE_FILE = "the table (default: the one in use)"

COMMANDS = (
    Command(
        "epsilon",
        "how far apart training and test error can be, exactly, for one classifier",
        "epsilon -l 500 --mu 0.1",
        (*_SPLIT, "mu", "pool_errors", "eta", "side", "batch", "tables"),
    ),
    Command(
        "interval",
        "the test errors that your training errors allow",
        "interval -l 1000 -k 50 --vc-dim 10",
        (*_SPLIT, "train_errors", "side", *_CAPACITY),
    ),
    Command(
        "gap",
        "how probable an observed gap is, and the least capacity that explains it",
        "gap -l 1000 -k 50 --test-errors 90",
        (*_SPLIT, "train_errors", "test_errors", "side", *_CAPACITY),
    ),
    Command(
        "compare",
        "every bound side by side, the tightest first",
        "compare -l 1000 -k 5% --vc-dim 10",
        (*_SPLIT, "train_errors", *_CAPACITY, "ghost_size", "bounds", "sweep", "tables"),
    ),
    Command(
        "samples",
        "the training size that each bound needs for a margin",
        "samples --vc-dim 10 --margin 0.05",
        ("margin", "train_error_rate", *_CAPACITY, "bounds"),
    ),
    Command(
        "surface",
        "ε, a bound or a ratio of bounds over two axes of a table",
        "surface --show vc-original --over hti-quantile --x train_size --y vc_dim",
        (
            *("show", "over", "x", "y", "pool_size", "train_share", "mu", "eta", "side"),
            *("train_size", "vc_dim", "train_error_rate", "delta", "tables"),
        ),
    ),
    Command(
        "fit",
        "the effective VC dimension that measured deviations show",
        "fit runs.csv",
        (*_SCALE, "seed"),
        file="a table with the columns l,deviation, where l is the size of each half; - is standard input",
    ),
    Command(
        "measure",
        "run the label-switching experiment on a learner, and fit its effective VC dimension",
        "measure --model sklearn.linear_model.RidgeClassifier --param alpha=10 --data sklearn:digits --out runs.csv",
        (*_LEARNER, "sizes", "runs", "max_size", "out", *_WORKERS, *_SCALE, "seed"),
    ),
    Command(
        "growth",
        "count the error vectors that a learner reaches, and test the union bound",
        "growth --model interval --pool-sizes 8,12,16,20",
        (
            *_LEARNER,
            "pool_sizes",
            "training",
            "repeats",
            "splits",
            "eta",
            "delta",
            "side",
            "vc_dim",
            *_WORKERS,
            "seed",
        ),
    ),
    Command(
        "select",
        "choose a class by its bound, or a kernel by its margin",
        "select --data sklearn:digits --degrees 1,2,3",
        (
            *("candidates", *_SPLIT, "data", "label", "degrees", "gammas", "coef0", "test_data", "folds"),
            *("bound", "delta", "growth_bound", "jobs", "seed"),
        ),
    ),
    Command(
        "tables build",
        "precompute a table from a grid",
        "tables build --grid mine.toml --out mine.h5",
        ("grid", "out", "jobs", "force"),
        outputs=("json",),
        own_help={"out": "the table file to write"},
    ),
    Command("tables info", "describe a table", "tables info", ("tables",), file=_TABLE_FILE, outputs=("json",)),
    Command(
        "tables verify",
        "check a table's checksums and recompute a sample of it",
        "tables verify mine.h5",
        ("sample", "seed", "tables"),
        file=_TABLE_FILE,
        outputs=("json",),
    ),
)

#: Commands that only hold others.
GROUPS = {"tables": ("build, describe and check precomputed tables", "tables info")}
