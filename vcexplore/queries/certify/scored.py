"""What the certificates from a table share: several models, and rows that may come in groups."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from vcexplore.core.heldout.estimates import Estimate
from vcexplore.intake.readers.heldout.cases import HeldOut
from vcexplore.queries.certify.certificate import CertifyResult, Terms, limits_of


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

    @classmethod
    def of(cls, name: str, risk: Estimate, terms: Terms, errors: int | None = None) -> "ModelLimit":
        return cls(name=name, errors=errors, **limits_of(risk, terms))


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
    #: Of the one shuffle that `betting` needs.
    seed: int
    #: The model with the lowest limit.
    chosen: str
    #: The lowest limit first.
    models: tuple[ModelLimit, ...]


def ranked(models: Iterable[ModelLimit]) -> tuple[ModelLimit, ...]:
    return tuple(sorted(models, key=lambda model: (model.risk_limit, model.observed_risk)))


def table_fields(
    cases: HeldOut, models: tuple[ModelLimit, ...], terms: Terms, seed: int, notes: Sequence[str] = ()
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
        "seed": seed,
        "notes": (*cases.notes, *notes),
        "inputs": cases.inputs,
        "doubts": cases.doubts,
    }
