"""A certificate from each held-out case's label and predictions."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from vcexplore.base.errors import InputError, listed, quoted
from vcexplore.base.types import Ints, Progress
from vcexplore.core.data.doubt import Fact
from vcexplore.core.heldout.prevalence import is_pooled
from vcexplore.features.certify.certify.command import FUTURE_SIZE
from vcexplore.features.certify.certify.outcomes import (
    MOST_CLASSES_WITH_PRECISION,
    GroupedOutcomes,
    OutcomeFields,
    Outcomes,
    RandomOutcomes,
    StratifiedOutcomes,
)
from vcexplore.features.certify.certify.predictions.question import PredictionsQuestion
from vcexplore.features.certify.certify.ranking.query import certify_ranking
from vcexplore.features.certify.certify.records import ClassLimits
from vcexplore.features.certify.certify.requirements import check_one_model, judge_gate, rates_by_index
from vcexplore.features.certify.certify.result import CertifyResult
from vcexplore.features.certify.certify.scored import TableCertificate, rank_models, table_fields
from vcexplore.features.certify.gate import Gate
from vcexplore.features.certify.gate_parameters import MIN_AUC, PREVALENCE, ClassRates
from vcexplore.intake.readers.heldout.cutoff import find_positive_class
from vcexplore.intake.readers.heldout.predictions import Predictions, predictions_in
from vcexplore.intake.table.classes import Classes
from vcexplore.params.numbers import written
from vcexplore.shared.result import INTERNAL, Records

# Shares that were worked out as floats, such as three thirds, add up to 1 only so nearly.
_SUM_TOLERANCE = 1e-12


@dataclass(frozen=True, kw_only=True)
class PredictionsCertificate(TableCertificate):
    """What `certify` returns for labels and predictions."""

    #: The column of labels. None if the file only says which cases are right.
    label: str | None
    classes: Records[ClassLimits]
    #: If the classes came from `score`: a score at or above this predicted the class `positive`.
    cutoff: float | None = None
    positive: str | None = None
    #: Each class's share in use, if given. The error rates and precisions are then weighted by these.
    prevalence: dict[str, float] | None = None
    #: Whether the classes were so nearly in those shares that their errors were added up.
    is_pooled: bool = field(default=False, metadata=INTERNAL, repr=False)


def certify_predictions(question: PredictionsQuestion, progress: Progress) -> CertifyResult:
    """Return the limits of each model in the table, and judge the requirements."""
    if question.searches_cutoff:
        from vcexplore.features.certify.certify.threshold.query import certify_cutoff

        return certify_cutoff(question)
    table = predictions_in(question.source, question.baseline, gated=question.gate.classes)
    question = replace(question, gate=_name_scored_class(question.gate, table))
    cases, candidates = table.cases, _find_candidates(question, table)
    scored = len(candidates) or 1
    terms = question.terms.with_models(scored, cases.count_tried(scored), cases.name)
    shares = _shares_in_use(question.prevalence, table.classes) if question.prevalence else None
    if not candidates:
        # The AUC looks at no prediction, so the labels stand in for them.
        return certify_ranking(question, table, terms, _make_outcomes(question, table, table.labels, shares), progress)

    risks, errors = {}, {}
    for done, name in enumerate(candidates):
        progress(done, len(candidates))
        outcomes = _make_outcomes(question, table, table.models[name], shares)
        risks[name], errors[name] = outcomes.error, outcomes.errors
    models = rank_models(risks, errors, terms, progress)
    if models[0].name != candidates[-1]:
        outcomes = _make_outcomes(question, table, table.models[models[0].name], shares)
    requirements = judge_gate(question.gate, outcomes, terms.level, progress)
    classes = outcomes.class_limits(terms.level, progress)
    return PredictionsCertificate(
        **table_fields(cases, models, terms),
        bound=outcomes.bound_of(outcomes.error),
        limit_at=outcomes.error.limit,
        label=table.label,
        baseline=table.baseline,
        score=table.score,
        cutoff=None if table.cutoff is None else table.cutoff.value,
        positive=None if table.cutoff is None else table.cutoff.positive,
        classes=classes,
        commonest_class=outcomes.commonest_class,
        prevalence=None if shares is None else dict(zip(table.classes, shares, strict=True)),
        is_pooled=isinstance(outcomes, StratifiedOutcomes) and is_pooled(outcomes.error.strata),
        requirements=requirements,
        doubts=cases.doubts,
        notes=(
            *cases.notes,
            *cases.notes_on_tried(question.terms.tried),
            *_class_notes(models[0].name, classes, shares is not None),
        ),
    )


def _name_scored_class(gate: Gate, table: Predictions) -> Gate:
    """Return the gate with a class for a bare `min_auc`, if the table shows which of two a high score speaks for."""
    if table.cutoff is not None:
        return gate.with_scored_class(table.cutoff.positive)
    if table.score is None or table.scores is None or len(table.classes) > 2:
        return gate
    labels = Classes(table.labels, table.classes)
    return gate.with_scored_class(find_positive_class(table.score, table.scores, labels, gate.classes))


def _find_candidates(question: PredictionsQuestion, table: Predictions) -> list[str]:
    """Return the names of the models beside the baseline. There may be none only if nothing needs predictions."""
    candidates = [name for name in table.models if name != table.baseline]
    argument = "correct" if table.label is None else "prediction"
    check_one_model(question.gate, candidates, argument)
    needing = [name for name in question.gate.arguments if name != MIN_AUC.name]
    needing += [FUTURE_SIZE.name] if question.terms.future_size else []
    if needing and not candidates:
        beside = " beside the baseline's" if table.baseline else ""
        raise InputError(
            f"`{needing[0]}` needs the model's own predicted classes{beside}; name their column of {table.cases.name} "
            f"with `{argument}`" + (", or give `score` a `cutoff`" if table.score else "")
        )
    return candidates


def _make_outcomes(
    question: PredictionsQuestion, table: Predictions, predicted: Ints, shares: list[float] | None
) -> Outcomes:
    """Return a model's outcomes, of the kind that fits how the cases were drawn."""
    scores = table.scores
    fields = OutcomeFields(
        classes=table.classes,
        labels=table.labels,
        predicted=predicted,
        counts=table.counts,
        baseline=None if table.baseline is None else table.models[table.baseline],
        slices=table.cases.slices,
        score=table.score,
        scores_for=None if scores is None else lambda _: scores,
    )
    if table.cases.groups is not None:
        return GroupedOutcomes(**fields, groups=table.cases.groups)
    if shares is not None:
        return StratifiedOutcomes(**fields, in_use=shares)
    return RandomOutcomes(**fields, sequential=question.terms.sequential)


def _shares_in_use(given: ClassRates, classes: Sequence[str]) -> list[float]:
    """Return each class's share in use. One class may be left out, and gets the rest."""
    shares = {index: Fraction(share) for index, share in rates_by_index(PREVALENCE.name, given, classes).items()}
    unnamed, total = [name for index, name in enumerate(classes) if index not in shares], sum(shares.values())
    if len(unnamed) > 1:
        raise InputError(f"`prevalence` may leave out one class, but has no share for {listed(unnamed)}")
    if total > 1 + _SUM_TOLERANCE or (not unnamed and total < 1 - _SUM_TOLERANCE):
        raise InputError(
            f"the shares of `prevalence` must add up to 1, not {written(float(total))}; one class may be left out, and "
            "then gets the rest"
        )
    return [float(shares.get(index, max(0, 1 - total))) for index in range(len(classes))]


def _class_notes(model: str, classes: Sequence[ClassLimits], has_shares: bool) -> list[Fact]:
    """Return notes on a model that predicts one class only, and on intervals that were left out."""
    notes, size = [], sum(each.cases for each in classes)
    if len(classes) > 1 and (only := [each.label for each in classes if each.predicted == size]):
        notes.append(
            Fact(f"{quoted(model)} predicts {quoted(only[0])} for every case, so it finds no case of another class.")
        )
    if has_shares and len(classes) > MOST_CLASSES_WITH_PRECISION:
        notes.append(
            Fact(
                f"With shares in use for over {MOST_CLASSES_WITH_PRECISION} classes, the intervals of precision are "
                "left at 0 to 1. --min-precision gives the lower limit for a class."
            )
        )
    return notes
