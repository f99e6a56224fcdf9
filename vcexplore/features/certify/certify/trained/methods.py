"""The ways to train a model so that its error can be certified. Each gives its own fitted model."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from vcexplore.base.types import Ints, Progress
from vcexplore.core.bounds import Setting
from vcexplore.core.bounds.ghost_sample import hti_sharp
from vcexplore.core.data.dataset import Dataset
from vcexplore.core.heldout import error_rate
from vcexplore.core.heldout.estimates import Estimate
from vcexplore.core.heldout.losses import GAFFKE
from vcexplore.core.limits.compression import stable_risk_limit, stable_test_errors
from vcexplore.core.numerics.level import Level
from vcexplore.features.certify.certify.bound_ids import BINOMIAL
from vcexplore.features.certify.certify.outcomes import Outcomes
from vcexplore.features.certify.certify.trained.held_out import held_out_outcomes, score_gated_classes
from vcexplore.features.certify.certify.trained.subject import Subject
from vcexplore.features.certify.gate import Gate
from vcexplore.learning.certifying.picking import pick_to_learn
from vcexplore.learning.certifying.proofs import Member, Proof
from vcexplore.learning.certifying.trainer import Trainer


class Bounds(NamedTuple):
    """The ids of the bounds on the true error rate and on the next cases."""

    risk: str
    future: str | None


@dataclass(frozen=True, kw_only=True)
class Trained:
    """A fitted model, and what is known of its errors at any level."""

    model: Any
    #: Completes "This holds for …".
    holds_for: str
    bounds: Bounds
    training_size: int
    #: The rows that the limit rests on, and the errors among them. Compression leaves its picks out of the errors.
    certifying_size: int
    errors: int
    risk: Estimate
    #: From the number of next cases and a level.
    future_errors: Callable[[int, Level], int]
    family: str | None = None
    picks: int | None = None
    #: On the held-out rows, if there are any.
    outcomes: Outcomes | None = None
    answers_alone: bool = True
    #: How many were held out, if the rows come in groups.
    groups: int | None = None


@dataclass(frozen=True)
class _Proved(Estimate):
    """A limit that rests on the rows that the model was trained on."""

    share: float
    limit_at: Callable[[Level], float]

    @property
    def observed(self) -> float:
        return self.share

    def limit(self, level: Level) -> float:
        return self.limit_at(level)


def held_out_bounds(dataset: Dataset) -> Bounds:
    """Return the ids of the bounds for a hold-out of these rows."""
    return Bounds(BINOMIAL, "hypergeometric") if dataset.groups is None else Bounds(GAFFKE.id, None)


def by_holdout(subject: Subject, gate: Gate, training: Ints, held_out: Ints) -> Trained:
    """Fit on the training rows, and score the held-out ones. Where they come in groups, each group counts once."""
    trainer, groups = subject.trainer, subject.dataset.groups
    with trainer.working(f"the fit on {len(training):,} rows"):
        model = trainer.fit(training)
    with trainer.working("the held-out rows"):
        answers = trainer.answers(model, trainer.rows(held_out))
        alone = trainer.answers_each_row_alone(model, held_out)
        scores = score_gated_classes(
            gate,
            subject.dataset,
            model,
            lambda rows: trainer.rows(held_out[rows]),
            len(held_out),
            subject.class_indices,
        )
    outcomes = held_out_outcomes(subject.dataset, held_out, subject.class_indices(answers), scores)
    return Trained(
        model=model,
        holds_for=f"the model fitted on the {len(training):,} rows that were not held out",
        bounds=held_out_bounds(subject.dataset),
        training_size=len(training),
        certifying_size=outcomes.size,
        errors=outcomes.errors,
        risk=outcomes.error,
        future_errors=partial(error_rate.future_errors, outcomes.errors, outcomes.size),
        outcomes=outcomes,
        answers_alone=alone and scores.is_row_by_row,
        groups=None if groups is None else len(np.unique(groups[held_out])),
    )


def by_growth(trainer: Trainer, rows: Ints, proof: Proof) -> Trained:
    """Fit on all the rows, and limit the error by the growth function of the model's proved family."""
    with trainer.working("the fit on all the rows"):
        model = trainer.fit(rows)
        errors, size = int(trainer.wrong(model, rows).sum()), len(rows)
    member = proof.member(model)
    return Trained(
        model=model,
        holds_for=f"the model fitted on all {size:,} rows",
        bounds=Bounds("hti-sharp", "hypergeometric"),
        training_size=size,
        certifying_size=size,
        errors=errors,
        risk=_Proved(errors / size, partial(_family_limit, member, errors, size)),
        future_errors=partial(_family_errors, member, errors, size),
        family=member.description,
    )


def by_compression(
    trainer: Trainer, candidates: Ints, set_aside: Ints, most_picks: int | None, progress: Progress
) -> Trained:
    """Fit on rows that are picked from the candidates, and limit the error by the number of picks and errors."""
    model, picks, errors = pick_to_learn(trainer, candidates, set_aside, most_picks, progress)
    with trainer.working("the check of its last fit"):
        right = np.setdiff1d(candidates, np.concatenate([picks, errors]), assume_unique=True)
        is_stable = not len(right) or trainer.answers_each_row_alone(model, right)
    size, kept = len(candidates), len(picks) + len(errors)
    besides = f" and the {len(set_aside):,} set aside" if len(set_aside) else ""
    return Trained(
        model=model,
        holds_for=f"the model fitted on the {len(picks):,} row{'' if len(picks) == 1 else 's'} picked{besides}",
        bounds=Bounds("campi-garatti", "stable-hypergeometric"),
        training_size=len(picks) + len(set_aside),
        certifying_size=size,
        errors=len(errors),
        risk=_Proved(kept / size, partial(stable_risk_limit, size, kept)),
        future_errors=partial(_stable_errors, size, kept),
        picks=len(picks),
        answers_alone=is_stable,
    )


def _family_limit(member: Member, errors: int, size: int, delta: Level) -> float:
    """Return the limit on the true risk of a member of a proved family."""
    return hti_sharp(Setting(size, size, errors, member.capacity, member.level(delta)))


def _family_errors(member: Member, errors: int, size: int, future_size: int, delta: Level) -> int:
    """Return the most errors that a member of a proved family makes on the next cases."""
    level = member.capacity.share(member.level(delta), size + future_size)
    return error_rate.future_errors(errors, size, future_size, level)


def _stable_errors(size: int, kept: int, future_size: int, delta: Level) -> int:
    """Return the most errors on the next cases of a stable scheme that kept so many rows."""
    return stable_test_errors(size, future_size, kept, delta)
