"""Choose a kernel by its margin: the least R²|w|²."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from vcexplore.base.errors import InputError
from vcexplore.base.types import MAX_VC_DIM, Floats, Ints, Progress
from vcexplore.core.bounds import Bound, Setting
from vcexplore.core.capacity.growth import Capacity
from vcexplore.core.data.dataset import Dataset
from vcexplore.core.numerics.budget import Budget
from vcexplore.core.numerics.level import Level
from vcexplore.features.capacity.select.default_bound import find_tightest_bound
from vcexplore.features.capacity.select.question import KernelQuestion
from vcexplore.features.capacity.select.result import Candidate, SelectResult, bound_fields
from vcexplore.learning.estimators.encoding import Encoding, check_encoded_size, preparation_notes
from vcexplore.learning.margins.kernels import Kernel, check_memory
from vcexplore.learning.margins.machines import fold_numbers, predict_classes, signs, train
from vcexplore.params.numbers import echo

_MANY_CLASSES, _SMALL_CLASS = 100, 10
_NO_MARGIN = (
    "rounding makes all the rows look alike to the kernel; if they differ, standardise the features with --standardise"
)


def select_kernel(question: KernelQuestion, progress: Progress) -> SelectResult:
    """Train a machine with each kernel, and return their scores, errors and limits, and the one of least score."""
    data, classes = question.data, question.data.classes
    datasets = [data] if question.test_data is None else [data, question.test_data]
    check_memory(len(data.features), data.name)
    check_encoded_size(data, max(len(dataset.features) for dataset in datasets))
    _refuse_quantity_as_label(data)
    notes = [*question.notes, *preparation_notes(datasets, impute=True)]
    steps = len(question.kernels) * (1 + question.folds)
    done = 0

    def advance(finished: int = 0) -> None:
        nonlocal done
        done += finished
        progress(done, steps)

    trials = [_train_kernel(kernel, question, advance) for kernel in question.kernels]
    bound = question.bound or find_tightest_bound([settings[0] for _, settings in trials])
    candidates = [_add_limit(candidate, settings, bound) for candidate, settings in trials]
    scored = [candidate for candidate in candidates if candidate.score is not None]
    if not scored:
        raise InputError(f"`data` {data.name} has no margin under any kernel: {_NO_MARGIN}")
    chosen = min(scored, key=lambda candidate: candidate.score or 0.0)
    by_folds = min(candidates, key=lambda candidate: (candidate.cv_error_rate or 0.0, candidate is not chosen))
    notes += _list_cautions(question, candidates, chosen)
    return SelectResult(
        chosen_by="score",
        chosen=chosen.name,
        data=data.name,
        train_size=len(data.features),
        delta=echo(question.delta),
        **bound_fields(bound, trials[candidates.index(chosen)][1][0], heuristic=True),
        growth_bound=question.growth_bound,
        heuristic=True,
        candidates=tuple(candidates),
        examples=data.examples,
        test_examples=question.test_data.examples if question.test_data else None,
        classes=len(classes),
        coef0=question.coef0,
        standardise=question.standardise,
        folds=question.folds,
        seed=question.seed,
        cv_chosen=by_folds.name if question.folds else None,
        notes=tuple(dict.fromkeys(notes)),
    )


def _list_cautions(question: KernelQuestion, candidates: list[Candidate], chosen: Candidate) -> list[str]:
    """Return notes on whatever makes the scores misleading."""
    cautions = []
    if lost := [candidate.name for candidate in candidates if candidate.score is None]:
        cautions.append(f"The kernel {', '.join(lost)} gives no margin, so its errors mean nothing: {_NO_MARGIN}.")
    if not question.standardise and _scales_differ(question.data):
        cautions.append(
            "The features' scales differ over a hundredfold, so those with the widest spread decide the margin; try "
            "--standardise."
        )
    if _only_memorises(question.data, chosen):
        cautions.append(
            f"The kernel {chosen.name} has the least score, but it only memorises the rows. Go by cross-validation."
        )
    return cautions


def _fit_encoding(question: KernelQuestion, training: Floats) -> Encoding:
    """Return the encoding of the columns, fitted on these rows alone."""
    encoding = Encoding.fitted(question.data.columns, training)
    return encoding.with_scaling(training) if question.standardise else encoding


def _scales_differ(data: Dataset) -> bool:
    """Return whether some feature spreads over a hundred times as widely as the typical one."""
    points = Encoding.fitted(data.columns, data.features)(data.features)
    # In units of the largest value, since squares of 1e-200 would vanish.
    spreads = (points / np.abs(points).max()).std(axis=0)
    return bool(spreads.any() and spreads.max() > 100 * np.median(spreads[spreads > 0]))


def _only_memorises(data: Dataset, chosen: Candidate) -> bool:
    """Return whether the kernel acts like one under which all the rows are orthogonal.

    Such a kernel makes no training error, and does no better than a guess on other rows. Its R² is near 1, and |w|²
    near the rows times the labels' variance. A wide margin with a few errors can score more.
    """
    classes = _class_indices(data.labels, data.classes)
    targets = signs(classes, len(data.classes))
    like_orthogonal = 0.9 < (chosen.score or 0.0) / (len(targets) * targets.var(axis=0).mean()) < 1.5
    guessing = 1 - np.bincount(classes).max() / len(classes)
    learns = chosen.cv_error_rate is not None and chosen.cv_error_rate < 0.75 * guessing
    return bool(like_orthogonal and chosen.train_error_rate < 0.02 and not learns)


def _refuse_quantity_as_label(data: Dataset) -> None:
    """Refuse hundreds of tiny classes. A machine is trained for each, which takes very long and tells nothing."""
    sizes = np.bincount(_class_indices(data.labels, data.classes))
    if len(sizes) > _MANY_CLASSES and np.median(sizes) < _SMALL_CLASS:
        raise InputError(
            f"`label`: {data.name} has {len(sizes):,} classes in {sizes.sum():,} rows. Is the label a quantity? "
            "Then group its values into a few classes, or choose another column"
        )


def _class_indices(labels: np.ndarray, classes: list[str]) -> Ints:
    indices = {label: index for index, label in enumerate(classes)}
    return np.array([indices[label] for label in labels.tolist()])


def _train_kernel(
    kernel: Kernel, question: KernelQuestion, advance: Callable[..., None]
) -> tuple[Candidate, list[Setting]]:
    """Train and cross-validate one kernel. Return its candidate, without a limit, and the setting of each machine."""
    data, test, names = question.data, question.test_data, question.data.classes
    encoded = _fit_encoding(question, data.features)
    points, classes = encoded(data.features), _class_indices(data.labels, names)
    targets, size = signs(classes, len(names)), len(points)
    machines = train(kernel, points, targets, question.jobs, advance)
    outputs = machines.outputs(points)
    advance(1)

    mistakes, numbers = 0, fold_numbers(classes, max(1, question.folds), question.seed)
    for fold in range(question.folds):
        held_out = numbers == fold
        in_fold = _fit_encoding(question, data.features[~held_out])(data.features)
        rest = train(kernel, in_fold[~held_out], targets[~held_out], question.jobs, advance)
        mistakes += int((predict_classes(rest.outputs(in_fold[held_out])) != classes[held_out]).sum())
        advance(1)

    def implied_vc_dim(squared_norm: float) -> int:
        score = machines.squared_radius * squared_norm if machines.squared_radius else MAX_VC_DIM
        return int(min(math.ceil(score), kernel.dimension(points.shape[1]))) + 1

    level = Budget(Level.of(question.delta)).each_of(len(question.kernels) * targets.shape[1])
    own_errors = (outputs * targets <= 0).sum(axis=0).tolist()
    settings = [
        Setting(size, size, errors, Capacity(implied_vc_dim(norm), None, question.growth_bound), level)
        for errors, norm in zip(own_errors, machines.squared_norms.tolist(), strict=True)
    ]
    errors = int((predict_classes(outputs) != classes).sum())
    test_error_rate = None
    if test is not None:
        wrong = predict_classes(machines.outputs(encoded(test.features))) != _class_indices(test.labels, names)
        test_error_rate = float(wrong.mean())
    norm = float(machines.squared_norms.mean()) if machines.squared_radius else None
    candidate = Candidate(
        name=kernel.name,
        vc_dim=None if norm is None else implied_vc_dim(norm),
        train_errors=errors,
        train_error_rate=errors / size,
        capacity_term=None,
        limit=None,
        vacuous=False,
        score=None if norm is None else machines.squared_radius * norm,
        squared_radius=machines.squared_radius,
        squared_norm=norm,
        cv_error_rate=mistakes / size if question.folds else None,
        test_error_rate=test_error_rate,
    )
    return candidate, settings


def _add_limit(candidate: Candidate, settings: list[Setting], bound: Bound) -> Candidate:
    """Return the candidate with the sum of its machines' limits, since it errs only where some machine does."""
    limit = 0.0
    for setting in settings:
        own, reason, _ = bound.evaluate(setting)
        if own is None:
            return replace(candidate, reason=reason)
        limit += own
    return replace(candidate, limit=limit, capacity_term=limit - candidate.train_error_rate, vacuous=limit >= 1)
