"""A certificate from each held-out case's label and predictions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial

from vcexplore.base.errors import InputError, listed, quoted
from vcexplore.base.types import Progress
from vcexplore.core.heldout.losses import GAFFKE
from vcexplore.core.heldout.prevalence import is_pooled
from vcexplore.features.certify.certify.outcomes import (
    MOST_CLASSES_WITH_PRECISION,
    ClassLimits,
    GroupedOutcomes,
    Outcomes,
    RandomOutcomes,
    StratifiedOutcomes,
)
from vcexplore.features.certify.certify.predictions.question import PredictionsQuestion
from vcexplore.features.certify.certify.question import Terms
from vcexplore.features.certify.certify.requirements import check_one_model, judge_gate, rates_by_index
from vcexplore.features.certify.certify.result import IN_USE, CertifyResult, bound_for_counts
from vcexplore.features.certify.certify.scored import TableCertificate, rank_models, table_fields
from vcexplore.features.certify.gate_parameters import PREVALENCE, ClassRates
from vcexplore.intake.readers.heldout.predictions import Predictions, predictions_in
from vcexplore.params.numbers import written
from vcexplore.shared.result import INTERNAL

# Shares that were worked out as floats, such as three thirds, add up to 1 only so nearly.
_SUM_TOLERANCE = 1e-12


@dataclass(frozen=True, kw_only=True)
class PredictionsCertificate(TableCertificate):
    """What `certify` returns for labels and predictions."""

    #: The column of labels. None if the file only says which cases are right.
    label: str | None
    classes: tuple[ClassLimits, ...]
    #: Each class's share in use, if given. The error rates and precisions are then weighted by these.
    prevalence: dict[str, float] | None = None
    #: Whether the classes were so nearly in those shares that their errors were added up.
    is_pooled: bool = field(default=False, metadata=INTERNAL, repr=False)


def certify_predictions(question: PredictionsQuestion, progress: Progress) -> CertifyResult:
    """Return the limits of each model in the table, and judge the requirements."""
    if question.source.score is not None:
        from vcexplore.features.certify.certify.threshold.query import certify_cutoff

        return certify_cutoff(question)
    table = predictions_in(question.source, gated=question.gate.classes)
    check_one_model(question.gate, list(table.models), "correct" if table.label is None else "prediction")
    terms = question.terms.with_models(len(table.models), table.cases.count_tried(len(table.models)), table.cases.name)
    shares = _shares_in_use(question.prevalence, table.classes) if question.prevalence else None
    outcomes_of = _drawn_as(question, table, shares)
    risks, errors = {}, {}
    for done, (name, predicted) in enumerate(table.models.items()):
        progress(done, len(table.models))
        outcomes = outcomes_of(predicted=predicted)
        risks[name], errors[name] = outcomes.error, outcomes.errors
    models = rank_models(risks, errors, terms, progress)

    if models[0].name != list(risks)[-1]:
        outcomes = outcomes_of(predicted=table.models[models[0].name])
    requirements = judge_gate(question.gate, outcomes.error, table.cases.rows, terms.level, outcomes)
    classes = outcomes.class_limits(terms.level, progress)
    notes = [
        *table.cases.notes,
        *table.cases.notes_on_tried(question.terms.tried),
        *_class_notes(models[0].name, classes, shares is not None),
    ]
    return PredictionsCertificate(
        **table_fields(table.cases, models, terms),
        notes=tuple(notes),
        doubts=table.cases.doubts,
        bound=_bound_of(outcomes, terms),
        limit_at=outcomes.error.limit,
        label=table.label,
        classes=classes,
        commonest_class=outcomes.commonest_class,
        prevalence=None if shares is None else dict(zip(table.classes, shares, strict=True)),
        is_pooled=isinstance(outcomes, StratifiedOutcomes) and is_pooled(outcomes.error.strata),
        requirements=requirements,
    )


def _drawn_as(question: PredictionsQuestion, table: Predictions, shares: list[float] | None) -> Callable[..., Outcomes]:
    """It takes a model's predictions."""
    kind: Callable[..., Outcomes] = partial(RandomOutcomes, sequential=question.terms.sequential)
    if table.cases.groups is not None:
        kind = partial(GroupedOutcomes, groups=table.cases.groups)
    elif shares is not None:
        kind = partial(StratifiedOutcomes, in_use=shares)
    return partial(kind, classes=table.classes, labels=table.labels, counts=table.counts)


def _bound_of(outcomes: Outcomes, terms: Terms) -> str:
    if isinstance(outcomes, StratifiedOutcomes):
        return IN_USE
    return GAFFKE.id if isinstance(outcomes, GroupedOutcomes) else bound_for_counts(terms)


def _shares_in_use(given: ClassRates, classes: Sequence[str]) -> list[float]:
    shares = {at: Fraction(share) for at, share in rates_by_index(PREVALENCE.name, given, classes).items()}
    unnamed, total = [name for at, name in enumerate(classes) if at not in shares], sum(shares.values())
    if len(unnamed) > 1:
        raise InputError(f"`prevalence` may leave out one class, but has no share for {listed(unnamed)}")
    if total > 1 + _SUM_TOLERANCE or (not unnamed and total < 1 - _SUM_TOLERANCE):
        raise InputError(
            f"the shares of `prevalence` must add up to 1, not {written(float(total))}; one class may be left out, and "
            "then gets the rest"
        )
    return [float(shares.get(at, max(0, 1 - total))) for at in range(len(classes))]


def _class_notes(model: str, classes: Sequence[ClassLimits], has_shares: bool) -> list[str]:
    notes, size = [], sum(each.cases for each in classes)
    if len(classes) > 1 and (only := [each.label for each in classes if each.predicted == size]):
        notes.append(
            f"{quoted(model)} predicts {quoted(only[0])} for every case, so it finds no case of another class."
        )
    if has_shares and len(classes) > MOST_CLASSES_WITH_PRECISION:
        notes.append(
            f"With shares in use for over {MOST_CLASSES_WITH_PRECISION} classes, the intervals of precision are left "
            "at 0 to 1. --min-precision gives the lower limit for a class."
        )
    return notes
