"""Choose a kernel by its margin: the least R²|w|²."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from vcexplore.base.errors import InputError
from vcexplore.base.types import MAX_VC_DIM, Floats, Ints, Progress
from vcexplore.core.bounds import Bound, Setting
from vcexplore.core.capacity.growth import Capacity, GrowthBound
from vcexplore.core.data.dataset import Dataset
from vcexplore.core.numerics.budget import Budget
from vcexplore.core.numerics.level import Level
from vcexplore.features.capacity.select.selection import Candidate, SelectResult, bound_fields, tightest_bound
from vcexplore.learning.estimators.encoding import Encoding, check_encoded_size, preparation_notes
from vcexplore.learning.margins.kernels import Kernel, check_memory
from vcexplore.learning.margins.machines import fold_numbers, predict_classes, signs, train
from vcexplore.params.exact import Exact
from vcexplore.params.numbers import echo

_MANY_CLASSES, _SMALL_CLASS = 100, 10
_NO_MARGIN = (
    "rounding makes all the rows look alike to the kernel; if they differ, standardise the features with --standardise"
)


@dataclass(frozen=True)
class KernelChoice:
    """A checked question."""

    data: Dataset
    test_data: Dataset | None
    kernels: Sequence[Kernel]
    coef0: float
    standardise: bool
    delta: Exact
    bound: Bound | None
    growth: GrowthBound
    #: 0 for no cross-validation.
    folds: int
    seed: int
    jobs: int | None

    def encoding(self, training: Floats) -> Encoding:
        encoding = Encoding.fitted(self.data.columns, training)
        return encoding.standardising(training) if self.standardise else encoding


def select_kernel(choice: KernelChoice, progress: Progress) -> SelectResult:
    data, classes = choice.data, choice.data.classes
    datasets = [data] if choice.test_data is None else [data, choice.test_data]
    check_memory(len(data.features), data.name)
    check_encoded_size(data, max(len(dataset.features) for dataset in datasets))
    _refuse_a_quantity(data)
    notes = [*(note for dataset in datasets for note in dataset.notes), *preparation_notes(datasets, impute=True)]
    steps = len(choice.kernels) * (1 + choice.folds)
    done = 0

    def pause(finished: int = 0) -> None:
        nonlocal done
        done += finished
        progress(done, steps)

    trials = [_try(kernel, choice, pause) for kernel in choice.kernels]
    bound = choice.bound or tightest_bound([settings[0] for _, settings in trials])
    candidates = [_with_limit(candidate, settings, bound) for candidate, settings in trials]
    scored = [candidate for candidate in candidates if candidate.score is not None]
    if not scored:
        raise InputError(f"`data` {data.name} has no margin under any kernel: {_NO_MARGIN}")
    chosen = min(scored, key=lambda candidate: candidate.score or 0.0)
    by_folds = min(candidates, key=lambda candidate: (candidate.cv_error_rate or 0.0, candidate is not chosen))
    notes += _cautions(choice, candidates, chosen)
    return SelectResult(
        chosen_by="score",
        chosen=chosen.name,
        data=data.name,
        train_size=len(data.features),
        delta=echo(choice.delta),
        **bound_fields(bound, trials[candidates.index(chosen)][1][0], heuristic=True),
        growth_bound=choice.growth,
        heuristic=True,
        candidates=tuple(candidates),
        examples=data.examples,
        test_examples=choice.test_data.examples if choice.test_data else None,
        classes=len(classes),
        coef0=choice.coef0,
        standardise=choice.standardise,
        folds=choice.folds,
        seed=choice.seed,
        cv_chosen=by_folds.name if choice.folds else None,
        notes=tuple(dict.fromkeys(notes)),
    )


def _cautions(choice: KernelChoice, candidates: list[Candidate], chosen: Candidate) -> list[str]:
    cautions = []
    if lost := [candidate.name for candidate in candidates if candidate.score is None]:
        cautions.append(f"The kernel {', '.join(lost)} gives no margin, so its errors mean nothing: {_NO_MARGIN}.")
    if not choice.standardise and _scales_differ(choice.data):
        cautions.append(
            "The features' scales differ over a hundredfold, so those with the widest spread decide the margin; try "
            "--standardise."
        )
    if _only_memorises(choice.data, chosen):
        cautions.append(
            f"The kernel {chosen.name} has the least score, but it only memorises the rows. Go by cross-validation."
        )
    return cautions


def _scales_differ(data: Dataset) -> bool:
    points = Encoding.fitted(data.columns, data.features)(data.features)
    # In units of the largest value, since squares of 1e-200 would vanish.
    spreads = (points / np.abs(points).max()).std(axis=0)
    return bool(spreads.any() and spreads.max() > 100 * np.median(spreads[spreads > 0]))


def _only_memorises(data: Dataset, chosen: Candidate) -> bool:
    """A kernel under which all rows are orthogonal makes no training error, and does no better than a guess on others.

    Its R² is near 1, and |w|² near the rows times the labels' variance. A wide margin with a few errors can score more.
    """
    classes = _class_numbers(data.labels, data.classes)
    targets = signs(classes, len(data.classes))
    like_orthogonal = 0.9 < (chosen.score or 0.0) / (len(targets) * targets.var(axis=0).mean()) < 1.5
    guessing = 1 - np.bincount(classes).max() / len(classes)
    learns = chosen.cv_error_rate is not None and chosen.cv_error_rate < 0.75 * guessing
    return bool(like_orthogonal and chosen.train_error_rate < 0.02 and not learns)


def _refuse_a_quantity(data: Dataset) -> None:
    """A machine is trained for each class, so hundreds of tiny ones take very long and tell nothing."""
    sizes = np.bincount(_class_numbers(data.labels, data.classes))
    if len(sizes) > _MANY_CLASSES and np.median(sizes) < _SMALL_CLASS:
        raise InputError(
            f"`label`: {data.name} has {len(sizes):,} classes in {sizes.sum():,} rows. Is the label a quantity? "
            "Then group its values into a few classes, or choose another column"
        )


def _class_numbers(labels: np.ndarray, classes: list[str]) -> Ints:
    place = {label: at for at, label in enumerate(classes)}
    return np.array([place[label] for label in labels.tolist()])


def _try(kernel: Kernel, choice: KernelChoice, pause: Callable[..., None]) -> tuple[Candidate, list[Setting]]:
    """The candidate without its limit, and the setting of each of its machines."""
    data, test, names = choice.data, choice.test_data, choice.data.classes
    encoded = choice.encoding(data.features)
    points, classes = encoded(data.features), _class_numbers(data.labels, names)
    targets, size = signs(classes, len(names)), len(points)
    machines = train(kernel, points, targets, choice.jobs, pause)
    outputs = machines.outputs(points)
    pause(1)

    mistakes, numbers = 0, fold_numbers(classes, max(1, choice.folds), choice.seed)
    for fold in range(choice.folds):
        held_out = numbers == fold
        in_fold = choice.encoding(data.features[~held_out])(data.features)
        rest = train(kernel, in_fold[~held_out], targets[~held_out], choice.jobs, pause)
        mistakes += int((predict_classes(rest.outputs(in_fold[held_out])) != classes[held_out]).sum())
        pause(1)

    def implied(squared_norm: float) -> int:
        score = machines.squared_radius * squared_norm if machines.squared_radius else MAX_VC_DIM
        return int(min(math.ceil(score), kernel.dimension(points.shape[1]))) + 1

    level = Budget(Level.of(choice.delta)).each_of(len(choice.kernels) * targets.shape[1])
    own_errors = (outputs * targets <= 0).sum(axis=0).tolist()
    settings = [
        Setting(size, size, errors, Capacity(implied(norm), None, choice.growth), level)
        for errors, norm in zip(own_errors, machines.squared_norms.tolist(), strict=True)
    ]
    errors = int((predict_classes(outputs) != classes).sum())
    test_error_rate = None
    if test is not None:
        wrong = predict_classes(machines.outputs(encoded(test.features))) != _class_numbers(test.labels, names)
        test_error_rate = float(wrong.mean())
    norm = float(machines.squared_norms.mean()) if machines.squared_radius else None
    candidate = Candidate(
        name=kernel.name,
        vc_dim=None if norm is None else implied(norm),
        train_errors=errors,
        train_error_rate=errors / size,
        capacity_term=None,
        limit=None,
        vacuous=False,
        score=None if norm is None else machines.squared_radius * norm,
        squared_radius=machines.squared_radius,
        squared_norm=norm,
        cv_error_rate=mistakes / size if choice.folds else None,
        test_error_rate=test_error_rate,
    )
    return candidate, settings


def _with_limit(candidate: Candidate, settings: list[Setting], bound: Bound) -> Candidate:
    """One against the rest errs only where some machine does, so the machines' limits add up."""
    limit = 0.0
    for setting in settings:
        own, reason, _ = bound.evaluate(setting)
        if own is None:
            return replace(candidate, reason=reason)
        limit += own
    return replace(candidate, limit=limit, capacity_term=limit - candidate.train_error_rate, vacuous=limit >= 1)
