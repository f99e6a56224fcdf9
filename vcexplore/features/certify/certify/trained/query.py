"""A certificate for a model that is trained here, by one method or several."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from vcexplore.base.errors import InputError, LearnerError
from vcexplore.base.types import MAX_POOL_SIZE, Progress
from vcexplore.core.data.dataset import Dataset
from vcexplore.core.data.doubt import Fact
from vcexplore.core.data.repeats import distinct_rows
from vcexplore.core.numerics.budget import Budget
from vcexplore.core.numerics.level import Level
from vcexplore.features.certify.certify.command import CERTIFY
from vcexplore.features.certify.certify.question import Terms
from vcexplore.features.certify.certify.records import CommonestClass, MethodLimit
from vcexplore.features.certify.certify.requirements import judge_error, judge_gate
from vcexplore.features.certify.certify.result import ABSENT, NO_LIMITS, LimitFields, no_limit, terms_fields
from vcexplore.features.certify.certify.trained.doubts import doubts_of_batches
from vcexplore.features.certify.certify.trained.fitted import certify_fitted
from vcexplore.features.certify.certify.trained.held_out import check_gate
from vcexplore.features.certify.certify.trained.methods import Trained, by_compression, by_growth, by_holdout
from vcexplore.features.certify.certify.trained.parameters import Method
from vcexplore.features.certify.certify.trained.plan import Plan
from vcexplore.features.certify.certify.trained.question import TrainingQuestion
from vcexplore.features.certify.certify.trained.result import ModelCertificate
from vcexplore.features.certify.certify.trained.subject import Subject
from vcexplore.features.certify.claim.result import Requirement
from vcexplore.features.certify.gate import Gate
from vcexplore.learning.certifying.fitted import find_fitted_model
from vcexplore.learning.certifying.forms import NoFamily
from vcexplore.learning.estimators.functions import dumps_for
from vcexplore.params.numbers import echo
from vcexplore.shared.output_files import check_files
from vcexplore.shared.result import Records
from vcexplore.store.models import check_savable, save_model


def certify_model(question: TrainingQuestion, progress: Progress) -> ModelCertificate:
    """Train the model by each method, and return the best limit. A fitted model is scored as it is."""
    if (fitted := find_fitted_model(question.model)) is not None:
        return certify_fitted(fitted, question)
    plan, terms = Plan.of(question), question.terms
    subject = Subject.of(question, is_split=plan.methods != ("growth",))
    dataset, notes = subject.dataset, list(subject.notes)
    question = replace(question, gate=check_gate(question.gate, dataset.classes, subject.classifier))
    _check_before_training(subject, terms, question)
    jobs, reasons = _plan_jobs(subject, plan, question.gate, progress)
    if question.save is not None and not jobs:
        raise InputError(f"`save` has no model to write, since growth does not apply: {reasons['growth']}")
    sharing = max(1, len(jobs))
    level = _level_per_method(terms.level, sharing)

    trained, failures = _run_jobs(jobs, progress)
    methods = Records(
        _method_limit(name, trained[name], subject, terms, level)
        if name in trained
        else MethodLimit(id=name, reason=(reasons | failures)[name])
        for name in plan.methods
    )
    best = min((each for each in methods if each.id in trained), key=lambda each: each.risk_limit or 0, default=None)
    chosen = None if best is None else trained[best.id]
    outcomes = None if chosen is None else chosen.outcomes
    refit = _Refit() if subject.unlabelled is None else _refit(subject, trained["holdout"], level)
    is_row_by_row = all(each.answers_alone for each in trained.values())
    repeated_rows, repeated_across_split = _count_repeats(subject, plan, notes)
    result = ModelCertificate(
        **terms_fields(terms),
        **(NO_LIMITS if best is None else _chosen_limits(best, trained[best.id], terms, sharing)),
        chosen=None if best is None else best.id,
        errors=None if chosen is None else chosen.errors,
        holdout_size=0 if outcomes is None else outcomes.size,
        bound=ABSENT if chosen is None else chosen.bounds.risk,
        holds_for=ABSENT if chosen is None else chosen.holds_for,
        limit_at=no_limit if chosen is None else partial(_shared_limit, chosen.risk.limit, sharing),
        repeated_rows=repeated_rows,
        repeated_across_split=repeated_across_split,
        refit_errors=refit.errors,
        unlabelled_size=refit.size,
        refit_disagreements=refit.disagreements,
        refit_model=refit.model,
        model_name=subject.trainer.name,
        data=dataset.name,
        examples=dataset.examples,
        group=dataset.group,
        by=None if dataset.slices is None else dataset.slices.column,
        baseline=dataset.baseline,
        score=None if outcomes is None else outcomes.score,
        methods=methods,
        sharing_methods=sharing,
        classes=Records() if outcomes is None else outcomes.class_limits(level),
        commonest_class=_commonest_class(dataset) if outcomes is None else outcomes.commonest_class,
        requirements=_judge_chosen(question.gate, chosen, level),
        holdout=echo(plan.holdout) if "holdout" in plan.methods else None,
        set_aside=echo(plan.set_aside) if "compression" in plan.methods else None,
        max_picks=plan.max_picks,
        seed=subject.trainer.seed,
        fresh_seed=subject.has_fresh_seed,
        assume=question.assume,
        subset=dataset.subset,
        doubts=(*subject.doubts, *doubts_of_batches(is_row_by_row, question)),
        inputs=dataset.inputs,
        notes=tuple(notes),
    )
    return _save_models(result, question, dumps_for(subject.classifier))


def _save_models(
    result: ModelCertificate, question: TrainingQuestion, dumps: Callable[[Any], bytes]
) -> ModelCertificate:
    """Write the models that were asked for, and return the result with their paths. A failed gate writes none."""
    save, save_refit = question.save, question.save_refit
    if result.passed is False:
        unwritten = [
            Fact(f"The gate was not passed, so no model was written to {path}.") for path in (save, save_refit) if path
        ]
        return replace(result, notes=(*result.notes, *unwritten))
    # Training may be long, and a file may have been made or edited meanwhile.
    check_files(CERTIFY.name, CERTIFY.by_name, {"save": save, "save_refit": save_refit, "force": question.force})
    if save is not None:
        save_model("save", save, result.model, dumps)
    if save_refit is not None:
        save_model("save_refit", save_refit, result.refit_model, dumps)
    return replace(result, save=save and str(save), save_refit=save_refit and str(save_refit))


def _level_per_method(level: Level, sharing: int) -> Level:
    return Budget(level).each_of(sharing)


def _judge_chosen(gate: Gate, chosen: Trained | None, level: Level) -> Records[Requirement]:
    """Judge the gate on the best method's model. If no method applies, nothing is shown."""
    if chosen is not None and chosen.outcomes is not None:
        return judge_gate(gate, chosen.outcomes, level)
    if chosen is not None:
        return judge_error(gate, chosen.risk, chosen.certifying_size, level, chosen.bounds.risk)
    most = gate.max_error
    return Records([] if most is None else [Requirement.judge("error", "at most", most, None, None)])


def _commonest_class(dataset: Dataset) -> CommonestClass:
    names, counts = np.unique(dataset.labels, return_counts=True)
    return CommonestClass.among(names.tolist(), counts.tolist())


def _check_before_training(subject: Subject, terms: Terms, question: TrainingQuestion) -> None:
    """Refuse what would fail later, before any time goes into training."""
    rows = len(subject.dataset.features)
    if rows + (terms.future_size or 0) > MAX_POOL_SIZE:
        raise InputError(
            f"`future_size` {terms.future_size:,} and the {rows:,} rows must add up to at most {MAX_POOL_SIZE:,}"
        )
    if question.save_refit is not None and subject.unlabelled is None:
        raise InputError("`save_refit` needs `unlabelled`: only on those cases is the refitted model certified")
    for argument, path in (("save", question.save), ("save_refit", question.save_refit)):
        if path is not None:
            check_savable(argument, path, subject.trainer.classifier, dumps_for(subject.classifier))


def _plan_jobs(
    subject: Subject, plan: Plan, gate: Gate, progress: Progress
) -> tuple[dict[Method, Callable[[], Trained]], dict[Method, str]]:
    """Return the methods that are to run, and why any other does not apply. Nothing is trained yet."""
    trainer, dataset = subject.trainer, subject.dataset
    jobs: dict[Method, Callable[[], Trained]] = {}
    reasons: dict[Method, str] = {}
    if "holdout" in plan.methods:
        jobs["holdout"] = partial(by_holdout, subject, gate, *plan.holdout_split(dataset, subject.order))
    if "growth" in plan.methods:
        try:
            jobs["growth"] = partial(by_growth, trainer, subject.order, subject.proof())
        except NoFamily as reason:
            reasons["growth"] = str(reason)
    if "compression" in plan.methods:
        jobs["compression"] = partial(
            by_compression, trainer, *plan.compression_split(dataset, subject.order), plan.max_picks, progress
        )
    return jobs, reasons


def _run_jobs(
    jobs: dict[Method, Callable[[], Trained]], progress: Progress
) -> tuple[dict[Method, Trained], dict[Method, str]]:
    """Train by each method, and return the results and the failures.

    Compression asks odd things of an estimator, so its failure does not cost the other methods their answers.
    """
    trained: dict[Method, Trained] = {}
    failures: dict[Method, str] = {}
    for done, (name, job) in enumerate(jobs.items()):
        progress(done, len(jobs))
        try:
            trained[name] = job()
        except LearnerError as failure:
            if name != "compression" or not trained:
                raise
            failures[name] = str(failure)
    return trained, failures


def _method_limit(name: Method, trained: Trained, subject: Subject, terms: Terms, level: Level) -> MethodLimit:
    """Return a trained method's row, with its limits at that level."""
    future_size = terms.future_size
    return MethodLimit(
        id=name,
        risk_limit=trained.risk.limit(level),
        future_errors=None if future_size is None else trained.future_errors(future_size, level),
        holds_for=trained.holds_for,
        bound=trained.bounds.risk,
        future_bound=None if future_size is None else trained.bounds.future,
        training_size=trained.training_size,
        certifying_size=trained.certifying_size,
        errors=trained.errors,
        family=trained.family,
        picks=trained.picks,
        groups=trained.groups,
        group_error_rate=None if trained.groups is None else trained.risk.observed,
        model=subject.handed_over(trained.model),
    )


def _chosen_limits(best: MethodLimit, trained: Trained, terms: Terms, sharing: int) -> LimitFields:
    """Return the limits of the best method, and what they would be had no other model been tried."""
    level = _level_per_method(terms.uncorrected_level, sharing)
    assert best.risk_limit is not None
    return LimitFields(
        observed_risk=best.observed_risk or 0.0,
        risk_limit=best.risk_limit,
        future_errors=best.future_errors,
        uncorrected_limit=trained.risk.limit(level),
        uncorrected_future_errors=terms.future_size and trained.future_errors(terms.future_size, level),
    )


def _shared_limit(limit_at: Callable[[Level], float], sharing: int, level: Level) -> float:
    """Return a method's limit when `sharing` methods divide the level equally."""
    return limit_at(_level_per_method(level, sharing))


class _Refit(NamedTuple):
    """The model fitted on all the rows, and the limit on its errors among the `size` unlabelled cases."""

    model: Any = None
    errors: int | None = None
    size: int | None = None
    disagreements: int | None = None


def _refit(subject: Subject, held_out: Trained, level: Level) -> _Refit:
    """Fit the model on all the rows, and limit its errors on the unlabelled cases.

    Where the refitted model errs, either the hold-out's model errs too, or the two disagree (Kääriäinen 2005).
    """
    trainer, cases = subject.trainer, subject.unlabelled
    with trainer.working("the fit on all the rows"):
        model = trainer.fit(subject.order)
    with trainer.working("the unlabelled cases"):
        differ = trainer.answers(model, cases.copy()) != trainer.answers(held_out.model, cases.copy())
    size, disagreements = len(differ), int(differ.sum())
    most_errors = min(size, held_out.future_errors(size, level) + disagreements)
    return _Refit(subject.handed_over(model), most_errors, size, disagreements)


def _count_repeats(subject: Subject, plan: Plan, notes: list[Fact]) -> tuple[int, int | None]:
    """Count the rows that repeat an earlier row, and the held-out rows that repeat a training row. Add a note."""
    dataset, kinds = subject.dataset, subject.kinds
    repeated, across = len(kinds) - len(distinct_rows(kinds)), None
    found = f"In {repeated:,} of the {len(kinds):,} rows, the inputs are those of an earlier row"
    if "holdout" in plan.methods:
        training, held_out = plan.holdout_split(dataset, subject.order)
        if across := int(np.isin(kinds[held_out], kinds[training]).sum()):
            found = f"In {across:,} of the {len(held_out):,} held-out rows, the inputs are those of a training row"
    # Copies within a group do no harm, since the group counts once.
    if not subject.doubts and (repeated if dataset.groups is None else across):
        notes.append(Fact(f"{found}."))
    return repeated, across
