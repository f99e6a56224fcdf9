"""Read the arguments that name a learner, its examples, and where it is trained."""

from collections.abc import Sequence

from vcexplore.base.errors import InputError
from vcexplore.core.data.dataset import Dataset
from vcexplore.learning.experiments.examples import Experiment, Gaussian, make_source
from vcexplore.learning.experiments.workers import Workers
from vcexplore.learning.learners.built_in import BUILT_IN, learner_of
from vcexplore.learning.learners.learner import Learner
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.inputs.data import read_data, refuse_options_without_data
from vcexplore.shared.parameters.common import JOBS, SEED, check_jobs
from vcexplore.shared.parameters.data import DATA
from vcexplore.shared.parameters.learner import INPUTS, MODEL, PARAM, SCHEDULER


def read_workers(given: Arguments) -> Workers:
    """Return where to train: on `jobs` cores, or on the cluster at `scheduler`."""
    given.refuse_together(JOBS, SCHEDULER)
    return Workers(jobs=check_jobs(given.unchecked(JOBS)), scheduler=given.read_optional(SCHEDULER))


def read_learner(given: Arguments) -> Learner:
    """Return the learner that `model` and `param` name."""
    return learner_of(given.read_optional(MODEL), given.read_optional(PARAM))


def read_learner_and_data(given: Arguments) -> tuple[Learner, Dataset]:
    """Return the learner and the data set, with all of its classes. `data` is needed."""
    learner = read_learner(given)
    return learner, read_data(given, getattr(learner, "estimator", None))


def read_experiment(given: Arguments) -> Experiment:
    """Return the learner on its examples: `inputs` Gaussian inputs, or `data` made into two classes."""
    (experiment,), _ = read_experiments(given, [read_learner(given)])
    return experiment


def read_experiments(given: Arguments, learners: Sequence[Learner]) -> tuple[list[Experiment], Dataset | None]:
    """Return an experiment for each of several settings of `model`, and their data set, or None if it is Gaussian."""
    if given.has(INPUTS) and given.has(DATA):
        raise InputError("`inputs` asks for Gaussian examples, which contradicts `data`; give only one of them")
    seed, dataset = given.read(SEED), None
    if given.has(DATA):
        dataset = read_data(given, getattr(learners[0], "estimator", None))
        experiments = [make_experiment(learner, dataset, seed, given.notes) for learner in learners]
    else:
        inputs = given.read_optional(INPUTS) or _fixed_inputs(given)
        if inputs is None:
            raise InputError("`inputs` is needed: the number of Gaussian inputs; or give `data`")
        refuse_options_without_data(given)
        experiments = [Experiment(learner, Gaussian(inputs), seed) for learner in learners]
    check_number_of_inputs(given, experiments[0].source.inputs)
    return experiments, dataset


def check_number_of_inputs(given: Arguments, inputs: int) -> None:
    """Raise an `InputError` if `model` is a built-in learner that cannot take this many inputs."""
    if (allowed := _fixed_inputs(given)) not in (None, inputs):
        blamed = DATA if given.has(DATA) else INPUTS
        raise InputError(
            f"`{blamed.name}` gives {inputs} inputs, but {given.read(MODEL)} takes {allowed}; stump takes any number"
        )


def _fixed_inputs(given: Arguments) -> int | None:
    """Return the number of inputs that `model` takes, if it is a built-in learner that takes no other."""
    model = given.read_optional(MODEL)
    return BUILT_IN[model].inputs if isinstance(model, str) and model in BUILT_IN else None


def make_experiment(learner: Learner, dataset: Dataset, seed: int, notes: list[str]) -> Experiment:
    """Return the learner on a data set made into two classes, and add the notes that are new."""
    remarks: list[str] = []
    source = make_source(getattr(learner, "estimator", None), dataset, remarks)
    notes += [remark for remark in remarks if remark not in notes]
    return Experiment(learner, source, seed)
