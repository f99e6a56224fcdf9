"""What the certificates from a table share: several models, and rows that may come in groups."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from vcexplore.base.types import Progress
from vcexplore.core.heldout.estimates import Estimate, MeanLoss, mean_limits
from vcexplore.core.heldout.losses import GAFFKE
from vcexplore.features.certify.certify.result import CertifyResult, Terms, limits_of
from vcexplore.intake.readers.heldout.cases import HeldOut


@dataclass(frozen=True, kw_only=True)
class ModelLimit:
    """One model's row in a certificate. The limits of all rows hold together."""

    name: str
    errors: int | None
    observed_risk: float
    risk_limit: float
    uncorrected_limit: float
    future_errors: int | None = None
    uncorrected_future_errors: int | None = None


@dataclass(frozen=True, kw_only=True)
class TableCertificate(CertifyResult):
    """A certificate from a row for each held-out case. Its own limits are those of the `chosen` model."""

    #: None for values in memory.
    file: str | None
    #: Which of the table's cases the limits are about, such as "the cases where site is A". None for all.
    subset: str | None = None
    group: str | None
    #: How many there are. Each counts once, however many rows it has.
    groups: int | None
    #: The model with the lowest limit.
    chosen: str
    #: The lowest limit first.
    models: tuple[ModelLimit, ...]


def rank_models(
    risks: Mapping[str, Estimate], errors: Mapping[str, int], terms: Terms, progress: Progress
) -> tuple[ModelLimit, ...]:
    """Return each model's limits, the lowest first. `errors` is empty for losses."""
    means = [risk for risk in risks.values() if isinstance(risk, MeanLoss) and risk.bound is GAFFKE]
    limits: list[dict[str, Any]] = []
    if len(means) > 1:
        # These are far quicker to find together.
        corrected, alone = (mean_limits(means, level, progress) for level in (terms.level, terms.uncorrected_level))
        for mean, limit, uncorrected in zip(means, corrected, alone, strict=True):
            limits.append({"observed_risk": mean.observed, "risk_limit": limit, "uncorrected_limit": uncorrected})
    else:
        for risk in risks.values():
            progress(len(limits), len(risks))
            limits.append(limits_of(risk, terms))
    models = (ModelLimit(name=name, errors=errors.get(name), **own) for name, own in zip(risks, limits, strict=True))
    return tuple(sorted(models, key=lambda model: (model.risk_limit, model.observed_risk)))


def table_fields(
    cases: HeldOut, models: tuple[ModelLimit, ...], terms: Terms, notes: Sequence[str] = ()
) -> dict[str, Any]:
    """Every field of `TableCertificate` but `bound` and `limit_at`."""
    best = dict(vars(models[0]))
    return terms.echoed | {
        "chosen": best.pop("name"),
        **best,
        "models": models,
        "holdout_size": cases.rows,
        "file": cases.file,
        "subset": cases.subset,
        "group": cases.group,
        "groups": cases.group_count,
        "notes": (*cases.notes, *notes),
        "inputs": cases.inputs,
        "doubts": cases.doubts,
    }
