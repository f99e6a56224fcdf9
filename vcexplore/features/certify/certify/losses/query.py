"""A certificate from each held-out case's loss, in a range that was stated in advance."""

from dataclasses import dataclass, replace
from typing import Any

from vcexplore.base.errors import InputError
from vcexplore.base.types import Progress
from vcexplore.core.heldout.estimates import MeanLoss
from vcexplore.core.heldout.groups import group_means
from vcexplore.core.heldout.losses import GAFFKE, LOSS_BOUNDS, LossBound
from vcexplore.core.heldout.sample import Sample
from vcexplore.features.certify.certify.command import CERTIFY, LOSS_BOUND, read_loss_and_range
from vcexplore.features.certify.certify.question import Terms
from vcexplore.features.certify.certify.records import LossLimit
from vcexplore.features.certify.certify.requirements import Measurement, check_one_model, judge
from vcexplore.features.certify.certify.scored import TableCertificate, rank_models, table_fields
from vcexplore.features.certify.file_parameters import read_case_source
from vcexplore.features.certify.gate import NEEDS_FIXED_SIZE, Gate
from vcexplore.features.certify.gate_parameters import (
    BASELINE,
    BY,
    MAX_ERROR,
    MAX_REGRESSION,
    PREVALENCE,
    SCORE,
    SEQUENTIAL,
)
from vcexplore.intake.readers.heldout.losses import losses_in
from vcexplore.intake.readers.heldout.source import HeldOutSource
from vcexplore.params.numbers import written
from vcexplore.params.parameter import Parameter
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.result import Records

_REFUSALS: dict[Parameter[Any], str] = {
    SEQUENTIAL: NEEDS_FIXED_SIZE,
    PREVALENCE: "the limit for shares in use is proved only for errors",
    SCORE: "the limit at a cut-off is proved only for errors",
    **dict.fromkeys((BASELINE, MAX_REGRESSION), "compare two losses with versus"),
}


@dataclass(frozen=True, kw_only=True)
class LossQuestion:
    """The checked arguments of `certify` for losses."""

    source: HeldOutSource
    #: Columns, or the losses themselves.
    loss: Any
    loss_range: tuple[float, float]
    loss_bound: str
    terms: Terms
    #: Its `max_error` is in the units of the loss.
    gate: Gate

    @classmethod
    def read(cls, given: Arguments, chosen_by: Parameter[Any]) -> "LossQuestion":
        source = replace(read_case_source(given), by=given.read_optional(BY))
        loss, span = read_loss_and_range(given)
        terms = Terms.read(given, takes_future_size=False, takes_sequential=False)
        bound, most = given.read_optional(LOSS_BOUND) or GAFFKE.id, given.read_optional(MAX_ERROR)
        given.refuse_unread(CERTIFY.parameters, chosen_by, "a loss", _REFUSALS)
        if most is None and source.by is not None:
            raise InputError("`by` needs a requirement to hold in each slice: `max_error`")
        if most is not None and not span[0] <= float(most) < span[1]:
            raise InputError(
                f"`max_error` must lie within `loss_range`, from {written(span[0])} to below {written(span[1])}, which "
                f"any model would meet, not {written(most)}"
            )
        return cls(source=source, loss=loss, loss_range=span, loss_bound=bound, terms=terms, gate=Gate.on_error(most))


@dataclass(frozen=True, kw_only=True)
class LossCertificate(TableCertificate):
    """What `certify` returns for losses. Every limit is in the loss's own units."""

    loss_range: tuple[float, float]
    #: Each bound's limit for the chosen model. Only the first certifies.
    bounds: Records[LossLimit]


def certify_losses(question: LossQuestion, progress: Progress) -> LossCertificate:
    """Return the limit on each model's expected loss, and what the other bounds would give for the best."""
    span, most = question.loss_range, question.gate.max_error
    bound, *others = sorted(LOSS_BOUNDS, key=lambda bound: bound.id != question.loss_bound)
    cases, losses = losses_in(question.source, question.loss, span)
    check_one_model(question.gate, list(losses), "loss")
    terms = question.terms.with_models(len(losses), cases.count_tried(len(losses)), cases.name)
    if reason := _find_obstacle(bound, cases.group_count or cases.rows):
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
        reason = _find_obstacle(other, round(risk.tally.size))
        limit = None if reason else replace(risk, bound=other).limit(terms.level)
        rows.append(LossLimit(id=other.id, limit=limit, reason=reason, origin=other.origin))
    measurements = []
    if most is not None:
        sample = Sample(groups=cases.groups).sliced(cases.slices)
        estimates = [risk] if cases.slices is None else sample.means(losses[models[0].name], span, bound)
        measurements.append(Measurement("loss", "at most", most, estimates, bound.id, is_rate=False))
    return LossCertificate(
        **table_fields(cases, models, terms),
        notes=(*cases.notes, *cases.notes_on_tried(question.terms.tried)),
        doubts=cases.doubts,
        bound=bound.id,
        limit_at=risk.limit,
        loss_range=span,
        bounds=Records(rows),
        requirements=judge(measurements, cases.rows, terms.level, cases.slices, progress),
    )


def _find_obstacle(bound: LossBound, size: int) -> str | None:
    """Return why a bound does not apply to so many losses, or None if it does."""
    return f"needs at least {bound.least_size} independent losses" if size < bound.least_size else None
