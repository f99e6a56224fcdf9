"""Pick-to-Learn (Paccagnan, Campi, Garatti 2023): train on the rows that the model so far gets most wrong.

The limits need the scheme to be stable: leaving out rows that were neither picked nor wrong at the end must change
nothing. It is, because of two rules. The model depends on nothing but the picks and the rows set aside. And a row's
claim to be picked depends on nothing but that model, the row itself and its position in one random order.
"""

import math
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from sklearn.dummy import DummyClassifier

from vcexplore.base.types import Bools, Floats, Ints, Progress, no_progress
from vcexplore.learning.certifying.trainer import Trainer
from vcexplore.learning.estimators.blame import WrongAnswer

# Rows are picked singly, which needs the fewest, up to this many. After that a round adds a share, to save fits.
_SINGLE_PICKS = 500
_LATER_SHARE = 0.01
# An estimator that fails on this many picks is taken to fail for another reason than their number.
_PATIENCE = 200
_PROBED_ROWS = 4
# These are no sign of too few rows.
_FATAL = (MemoryError, WrongAnswer)


class Picked(NamedTuple):
    """The result of Pick-to-Learn: the last model, the rows that were picked, and the errors that remain."""

    model: Any
    #: In the order of picking.
    picks: Ints
    #: The other candidates that the model gets wrong. There are none unless the cap was reached.
    errors: Ints


class _Part(NamedTuple):
    """The misclassified rows of one batch."""

    wrong: Ints
    #: False for one row on which the model raises, such as for a category that it has not met. That is an error.
    answered: bool = True


class _Round(NamedTuple):
    """One round's model and its errors."""

    model: Any
    #: The waiting rows that it gets wrong, in order. They are found only as far as they are asked for.
    parts: Iterable[_Part]
    #: Why the estimator could not be used, if `model` only stands in for it.
    failure: Exception | None = None


def pick_to_learn(
    trainer: Trainer, candidates: Ints, set_aside: Ints, most_picks: int | None = None, progress: Progress = no_progress
) -> Picked:
    """Add the worst misclassified candidates to the training set and refit, until none is left or the cap is met.

    `candidates` must be in random order, which breaks all ties. The rows `set_aside` go into every fit.
    Without any, `most_picks` must be at least 1.
    """
    cap = len(candidates) if most_picks is None else most_picks
    picks, waiting = candidates[:0], candidates
    if not len(set_aside):
        # With no model yet, every row counts as wrong.
        picks, waiting = candidates[:1], candidates[1:]
    while True:
        rows = np.concatenate([set_aside, picks])
        # What the model can do is tried on rows of its own. If the waiting rows decided that, they would shape it.
        probe = rows[-_PROBED_ROWS:]
        with trainer.working(f"pick {len(picks):,}"):
            current = _run_round(trainer, rows, probe, waiting)
            wanted = min(_batch_size(len(picks)), cap - len(picks))
            wrong = _rank_errors(trainer, current, probe, wanted or None)
            is_last = not wanted or not len(wrong)
            if current.failure and (is_last or len(picks) >= _PATIENCE):
                raise current.failure
        if is_last:
            return Picked(current.model, picks, wrong)
        progress(len(picks), min(len(picks) + len(wrong), cap))
        worst = wrong[:wanted]
        picks, waiting = np.concatenate([picks, worst]), waiting[~np.isin(waiting, worst, kind="sort")]


def _batch_size(picks: int) -> int:
    """Return how many rows to pick in the next round, after that many picks."""
    return 1 if picks < _SINGLE_PICKS else math.ceil(picks * _LATER_SHARE)


def _run_round(trainer: Trainer, rows: Ints, probe: Ints, waiting: Ints) -> _Round:
    """Fit a model to `rows`, and return it with its errors on the `waiting` rows.

    Where the estimator fails, as many do on one class or a few rows, the rows' commonest class stands in for it.
    The next picks are then of the other classes.
    """
    try:
        model = trainer.fit(rows)
        if (wrong := _wrong_if_answered(trainer, model, np.concatenate([probe, waiting]))) is not None:
            return _Round(model, [_Part(waiting[wrong[len(probe) :]])])
        # Nearest neighbours can be fitted on too few rows, and fail only when asked.
        trainer.wrong(model, probe)
    except _FATAL:
        raise
    except Exception as failure:
        stand_in = DummyClassifier().fit(trainer.rows(rows), trainer.labels[rows])
        return _Round(stand_in, _find_errors_in_parts(trainer, stand_in, waiting), failure)
    return _Round(model, _find_errors_in_parts(trainer, model, waiting))


def _wrong_if_answered(trainer: Trainer, model: Any, rows: Ints) -> Bools | None:
    """Return a mask of the misclassified rows, or None if the model raises an error."""
    try:
        return trainer.wrong(model, rows)
    except _FATAL:
        raise
    except Exception:
        return None


def _find_errors_in_parts(trainer: Trainer, model: Any, rows: Ints) -> Iterator[_Part]:
    """Yield the misclassified rows in batches. Where the model raises, halve the rows until the cause stands alone."""
    if not len(rows):
        return
    if (wrong := _wrong_if_answered(trainer, model, rows)) is not None:
        yield _Part(rows[wrong])
    elif len(rows) == 1:
        yield _Part(rows, answered=False)
    else:
        for half in np.array_split(rows, 2):
            yield from _find_errors_in_parts(trainer, model, half)


def _rank_errors(trainer: Trainer, current: _Round, probe: Ints, wanted: int | None) -> Ints:
    """Return the misclassified rows, worst first: at least the `wanted` worst.

    Rows that get no prediction are the worst of all.
    """
    unanswered, answered = [probe[:0]], [probe[:0]]
    for part in current.parts:
        (answered if part.answered else unanswered).append(part.wrong)
        if len(unanswered) - 1 == wanted:
            return np.concatenate(unanswered)
    wrong = np.concatenate(answered)
    if len(wrong) > 1:
        wrong = wrong[np.argsort(-_score_errors(trainer, current.model, probe, wrong), kind="stable")]
    return np.concatenate([*unanswered, wrong])


def _score_errors(trainer: Trainer, model: Any, probe: Ints, wrong: Ints) -> Floats:
    """Return how badly each row is misclassified, by the first kind of score that the model has, or else zeros."""
    for measure in (_decision_shortfall, _probability_shortfall):
        for rows in (np.concatenate([probe, wrong]), probe):
            try:
                badness = measure(model, trainer.rows(rows), trainer.labels[rows])
            except _FATAL:
                raise
            except Exception:
                continue
            if rows is probe:
                raise WrongAnswer("it gives scores for some rows, but raises an error on others that it can classify")
            return badness[len(probe) :]
    return np.zeros(len(wrong))


def _decision_shortfall(model: Any, inputs: Any, labels: np.ndarray) -> Floats:
    """Return `_shortfall` by the model's decision function."""
    scores = np.asarray(model.decision_function(inputs), dtype=np.float64)
    return _shortfall(np.column_stack([np.zeros_like(scores), scores]) if scores.ndim == 1 else scores, model, labels)


def _probability_shortfall(model: Any, inputs: Any, labels: np.ndarray) -> Floats:
    """Return `_shortfall` by the model's class probabilities."""
    return _shortfall(np.asarray(model.predict_proba(inputs), dtype=np.float64), model, labels)


def _shortfall(scores: Floats, model: Any, labels: np.ndarray) -> Floats:
    """Return how far the true class's score lies below the best: infinity for a class that the model has not met."""
    is_true = labels[:, None] == np.asarray(model.classes_)
    if is_true.shape != scores.shape:
        raise ValueError("not one score for each class")
    return np.asarray(scores.max(axis=1) - np.where(is_true, scores, -np.inf).max(axis=1))
