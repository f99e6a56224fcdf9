"""What the certificates from a table share: several models, and rows that may come in groups."""

from collections.abc import Mapping
from dataclasses import dataclass

from vcexplore.base.types import Progress
from vcexplore.core.heldout.estimates import Estimate, MeanLoss, mean_limits
from vcexplore.core.heldout.losses import GAFFKE
from vcexplore.features.certify.certify.question import Terms
from vcexplore.features.certify.certify.records import ModelLimit
from vcexplore.features.certify.certify.result import (
    CertifyResult,
    LimitFields,
    TermsFields,
    compute_limits,
    terms_fields,
)
from vcexplore.intake.files import InputFile
from vcexplore.intake.readers.heldout.held_out import HeldOut
from vcexplore.shared.result import Records


@dataclass(frozen=True, kw_only=True)
class TableCertificate(CertifyResult):
    """A certificate from a row for each held-out case. Its own limits are those of the `chosen` model."""

    file: str | None
    group: str | None
    #: The number of groups. Each counts once, however many rows it has.
    groups: int | None
    #: The model with the lowest limit.
    chosen: str
    #: A row for each model, the lowest limit first. The limits of all rows hold together.
    models: Records[ModelLimit]


def rank_models(
    risks: Mapping[str, Estimate], errors: Mapping[str, int], terms: Terms, progress: Progress
) -> Records[ModelLimit]:
    """Return each model's limits, the lowest first. `errors` is empty for losses."""
    means = {name: risk for name, risk in risks.items() if isinstance(risk, MeanLoss) and risk.bound is GAFFKE}
    models: list[ModelLimit] = []
    if len(means) > 1:
        # These are far quicker to find together.
        corrected = mean_limits(list(means.values()), terms.level, progress)
        uncorrected = mean_limits(list(means.values()), terms.uncorrected_level, progress)
        for index, (name, mean) in enumerate(means.items()):
            models.append(
                ModelLimit(
                    name=name,
                    errors=errors.get(name),
                    observed_risk=mean.observed or 0.0,
                    risk_limit=corrected[index],
                    uncorrected_limit=uncorrected[index],
                )
            )
    else:
        for name, risk in risks.items():
            progress(len(models), len(risks))
            models.append(ModelLimit(name=name, errors=errors.get(name), **compute_limits(risk, terms)))
    return Records(sorted(models, key=lambda model: (model.risk_limit, model.observed_risk)))


class TableFields(TermsFields, LimitFields):
    """The fields of `TableCertificate` that are the same for predictions and for losses."""

    chosen: str
    errors: int | None
    models: Records[ModelLimit]
    holdout_size: int
    holds_for: str
    file: str | None
    subset: str | None
    group: str | None
    groups: int | None
    by: str | None
    inputs: tuple[InputFile, ...]


def table_fields(cases: HeldOut, models: Records[ModelLimit], terms: Terms) -> TableFields:
    """Return the fields that describe the table, with the limits of the first of the ranked models."""
    best = models[0]
    return TableFields(
        **terms_fields(terms),
        chosen=best.name,
        errors=best.errors,
        observed_risk=best.observed_risk,
        risk_limit=best.risk_limit,
        uncorrected_limit=best.uncorrected_limit,
        future_errors=best.future_errors,
        uncorrected_future_errors=best.uncorrected_future_errors,
        models=models,
        holdout_size=cases.rows,
        holds_for=terms.holds_for,
        file=cases.file,
        subset=cases.subset,
        group=cases.group,
        groups=cases.group_count,
        by=None if cases.slices is None else cases.slices.column,
        inputs=cases.inputs,
    )
