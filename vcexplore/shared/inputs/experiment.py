"""Check the arguments that name a learner and its examples."""

from collections.abc import Sequence
from typing import Any

from vcexplore.base.errors import InputError
from vcexplore.core.data.dataset import Dataset
from vcexplore.intake.readers.examples.dataset import Reading
from vcexplore.learning.experiments.examples import Experiment, Gaussian, make_source
from vcexplore.learning.learners.built_in import BUILT_IN, Params, learner_of
from vcexplore.learning.learners.learner import Learner
from vcexplore.shared.inputs.data import given_in, training_set_of
from vcexplore.shared.parameters.common import SEED
from vcexplore.shared.parameters.learner import INPUTS


def experiment_of(
    model: Any, param: Params, inputs: Any, data: Any, reading: Reading, seed: Any, notes: list[str]
) -> Experiment:
    (experiment,), _ = experiments_of(model, [learner_of(model, param)], inputs, data, reading, seed, notes)
    return experiment


def experiments_of(
    model: Any, learners: Sequence[Learner], inputs: Any, data: Any, reading: Reading, seed: Any, notes: list[str]
) -> tuple[list[Experiment], Dataset | None]:
    """Settings of one model, all on the same examples; and those examples, unless they are Gaussian."""
    if inputs is not None and data is not None:
        raise InputError("`inputs` asks for Gaussian examples, which contradicts `data`; give only one of them")
    checked_seed = SEED.check(seed)
    only = BUILT_IN[model].inputs if isinstance(model, str) and model in BUILT_IN else None
    count = only if inputs is None else INPUTS.check(inputs)
    dataset = None
    if data is not None:
        dataset = training_set_of(data, reading, getattr(learners[0], "estimator", None))
        notes += dataset.notes
        experiments = [experiment_on(learner, dataset, checked_seed, notes) for learner in learners]
    elif count is None:
        raise InputError("`inputs` is needed: the number of Gaussian inputs; or give `data`")
    elif idle := given_in(reading):
        raise InputError(f"`{idle[0]}` is about the columns of `data`, which is not given")
    else:
        experiments = [Experiment(learner, Gaussian(count), checked_seed) for learner in learners]
    if only is not None and (given := experiments[0].source.inputs) != only:
        blamed = "inputs" if data is None else "data"
        raise InputError(f"`{blamed}` gives {given} inputs, but {model} takes {only}; stump takes any number")
    return experiments, dataset


def experiment_on(learner: Learner, dataset: Dataset, seed: int, notes: list[str]) -> Experiment:
    remarks: list[str] = []
    source = make_source(getattr(learner, "estimator", None), dataset, remarks)
    notes += [remark for remark in remarks if remark not in notes]
    return Experiment(learner, source, seed)
