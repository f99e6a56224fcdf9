"""A certificate from each held-out case's loss, in a range that was stated in advance."""

from dataclasses import dataclass, replace

from vcexplore.base.errors import InputError
from vcexplore.base.types import Progress
from vcexplore.core.heldout.estimates import MeanLoss
from vcexplore.core.heldout.groups import group_means
from vcexplore.core.heldout.losses import LOSS_BOUNDS, LossBound
from vcexplore.features.certify.certify.command import LossQuestion
from vcexplore.features.certify.certify.requirements import at_most, check_one_model
from vcexplore.features.certify.certify.result import Terms
from vcexplore.features.certify.certify.scored import TableCertificate, rank_models, table_fields
from vcexplore.intake.readers.heldout.losses import losses_in
from vcexplore.params.numbers import written


@dataclass(frozen=True, kw_only=True)
class LossLimit:
    """What one bound gives for the chosen model. The least of several, picked afterwards, is no guarantee."""

    id: str
    #: None where the bound does not apply.
    limit: float | None
    reason: str | None = None
    origin: str


@dataclass(frozen=True, kw_only=True)
class LossCertificate(TableCertificate):
    """What `certify` returns for losses. Every limit is in the loss's own units."""

    loss_range: tuple[float, float]
    #: The one that certifies comes first.
    bounds: tuple[LossLimit, ...]


def from_losses(question: LossQuestion, progress: Progress) -> LossCertificate:
    span = question.loss_range
    if question.loss is None:
        raise InputError("`loss` is needed: the column that holds each case's loss")
    if span is None:
        raise InputError(
            "`loss_range` is needed: the least and the greatest loss that any case could have, such as 0,1; "
            "it is never taken from the data, which may lack the worst case"
        )
    if (most := question.gate.max_error) is not None and not span[0] <= float(most) < span[1]:
        raise InputError(
            f"`max_error` must lie within `loss_range`, from {written(span[0])} to below {written(span[1])}, which any "
            f"model would meet, not {written(most)}"
        )
    bound, *others = sorted(LOSS_BOUNDS, key=lambda bound: bound.id != question.loss_bound)
    cases, losses = losses_in(question.source, question.loss, span)
    check_one_model(question.gate, list(losses), "loss")
    terms = Terms.of(question).covering(len(losses), cases.name, cases.count_tried(len(losses)))
    if reason := _why_not(bound, cases.group_count or cases.rows):
        raise InputError(f"`loss_bound` {bound.id} {reason}")

    risks = {}
    for done, (name, values) in enumerate(losses.items()):
        progress(done, len(losses))
        means = values if cases.groups is None else group_means(values, cases.groups)
        risks[name] = MeanLoss.of(means, span, bound)
    models = rank_models(risks, {}, terms, progress)

    risk = risks[models[0].name]
    rows = [LossLimit(id=bound.id, limit=models[0].risk_limit, origin=bound.origin)]
    for other in others:
        reason = _why_not(other, round(risk.tally.size))
        limit = None if reason else replace(risk, bound=other).limit(terms.level)
        rows.append(LossLimit(id=other.id, limit=limit, reason=reason, origin=other.origin))
    return LossCertificate(
        **table_fields(cases, models, terms, notes=cases.notes_on_tried(question.tried)),
        bound=bound.id,
        limit_at=risk.limit,
        loss_range=span,
        bounds=tuple(rows),
        requirements=() if most is None else (at_most("loss", most, risk, cases.rows, terms.level, is_rate=False),),
    )


def _why_not(bound: LossBound, size: int) -> str | None:
    return f"needs at least {bound.least_size} independent losses" if size < bound.least_size else None
