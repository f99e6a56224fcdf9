"""A cut-off on a score that meets one requirement, chosen and certified on the same held-out cases."""

import sys
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal, NamedTuple

import numpy as np

from vcexplore.base.errors import InputError, listed, quoted
from vcexplore.base.types import Bools, Floats
from vcexplore.core.data.doubt import Fact
from vcexplore.core.heldout import threshold
from vcexplore.core.heldout.error_rate import complement
from vcexplore.core.heldout.estimates import CountedRate
from vcexplore.core.numerics.level import Level
from vcexplore.features.certify.certify.bound_ids import BINOMIAL
from vcexplore.features.certify.certify.predictions.question import PredictionsQuestion
from vcexplore.features.certify.certify.records import CommonestClass, Threshold
from vcexplore.features.certify.certify.requirements import (
    Measurement,
    check_one_model,
    find_gated_classes,
    judge,
)
from vcexplore.features.certify.certify.result import NO_LIMITS, CertifyResult, compute_limits, no_limit, terms_fields
from vcexplore.features.certify.claim.result import Requirement, Side
from vcexplore.features.certify.gate import RECALL, Gate
from vcexplore.intake.readers.heldout.predictions import Predictions, predictions_in
from vcexplore.params.exact import Exact
from vcexplore.shared.result import Records

Aim = Literal["error", "precision", "recall"]


@dataclass(frozen=True, kw_only=True)
class ThresholdCertificate(CertifyResult):
    """What `certify` returns for a `score`. The limit at the cut-off is that of its one requirement.

    `risk_limit` and `errors` are about the model if it answers every case. They are None for precision and recall.
    """

    #: The cut-off to use. None if none is shown to meet the requirement.
    threshold: Threshold | None
    #: The cut-offs that were tried, from the strictest. For recall, those for a range of requirements.
    trade_off: tuple[Threshold, ...]
    aim: Aim
    chosen: str | None
    #: The class whose precision or recall is required. `class_cases` counts its held-out cases.
    flagged_class: str | None = None
    class_cases: int | None = None
    score: str
    label: str | None
    file: str | None


class _Search(NamedTuple):
    """The outcome of a search for a cut-off."""

    found: Threshold | None
    trade_off: list[Threshold]
    requirement: Requirement


def certify_cutoff(question: PredictionsQuestion) -> ThresholdCertificate:
    """Return the cut-off on the score that meets the one requirement, if there is one."""
    gate = question.gate
    if len(gate) != 1:
        raise InputError(
            f"`score` needs exactly one requirement to find a cut-off for, not {len(gate)}: `max_error`, "
            "`min_precision` or `min_recall`"
        )
    table = predictions_in(question.source, gated=gate.classes)
    cases, score = table.cases, question.source.score
    terms = question.terms.with_models(1, cases.count_tried(1), cases.name)
    model = overall = flagged_class = class_cases = None
    if gate.max_error is not None:
        model = _answering_model(gate, table)
        wrong = table.wrong(model)
        overall = CountedRate(int(np.count_nonzero(wrong)), len(wrong))
        search = _search_above(table, wrong, "error among the answered", gate.max_error, terms.level)
        notes = _note_if_reversed(table, ~wrong, "the right answers")
    else:
        (index,), least = find_gated_classes(gate, table.classes), gate.goals[0].required
        flagged_class, belongs = table.classes[index], table.labels == index
        class_cases = int(np.count_nonzero(belongs))
        if gate.requires(RECALL):
            search = _search_for_recall(table, belongs, f"recall of {flagged_class}", least, terms.level)
        else:
            what = f"precision of {flagged_class}"
            search = _search_above(table, ~belongs, what, least, terms.level, as_precision=True)
        notes = _note_if_reversed(table, belongs, f"the cases of {quoted(flagged_class)}")
        if table.models:
            unjudged = listed(list(table.models))
            notes.append(Fact(f"The predictions in {unjudged} were not judged; without --score, they would be."))
    class_sizes = np.bincount(table.labels, minlength=len(table.classes)).tolist()
    return ThresholdCertificate(
        **terms_fields(terms),
        **(NO_LIMITS if overall is None else compute_limits(overall, terms)),
        errors=None if overall is None else overall.count,
        limit_at=no_limit if overall is None else overall.limit,
        holdout_size=cases.rows,
        bound=BINOMIAL,
        holds_for=terms.holds_for,
        aim="error" if overall else "recall" if gate.requires(RECALL) else "precision",
        chosen=model,
        flagged_class=flagged_class,
        class_cases=class_cases,
        threshold=search.found,
        trade_off=tuple(search.trade_off),
        requirements=Records([search.requirement]),
        commonest_class=CommonestClass.among(table.classes, class_sizes) if table.classes else None,
        score=str(score) if isinstance(score, str | int) else "score",
        label=table.label,
        file=cases.file,
        notes=(*cases.notes, *cases.notes_on_tried(question.terms.tried), *notes),
        subset=cases.subset,
        doubts=cases.doubts,
        inputs=cases.inputs,
    )


def _answering_model(gate: Gate, table: Predictions) -> str:
    """Return the name of the one model whose answers are limited, or refuse a table with none or several."""
    if not table.models:
        raise InputError(
            f"`max_error` with `score` limits the errors among the answers, so {table.cases.name} needs a column of "
            "predictions too; name it with `prediction`"
        )
    check_one_model(gate, list(table.models), "correct" if table.label is None else "prediction")
    return next(iter(table.models))


def _search_above(
    table: Predictions, wrong: Bools, what: str, required: Exact, level: Level, *, as_precision: bool = False
) -> _Search:
    """Find the lowest cut-off above which few enough of the cases are `wrong`."""
    size, most = table.cases.rows, float(1 - Fraction(required) if as_precision else required)
    candidates = threshold.candidate_cutoffs(_get_scores(table), wrong, most, level)

    def describe(cutoff: threshold.Cutoff) -> Threshold:
        errors = CountedRate(cutoff.errors, cutoff.cases)
        return Threshold(
            value=max(cutoff.value, -sys.float_info.max),
            rule="every case" if cutoff is candidates[-1] else "above",
            cases=cutoff.cases,
            share=cutoff.cases / size,
            correct=cutoff.cases - cutoff.errors,
            observed=(errors.opposite if as_precision else errors).observed,
            limit=complement(cutoff.limit) if as_precision else cutoff.limit,
        )

    found = threshold.widest_passing(candidates, most)
    # A miss is measured at the nearest cut-off, and best at one that more labels could settle.
    judged = found or min(candidates, key=lambda cutoff: (cutoff.errors >= most * cutoff.cases, cutoff.limit))
    errors = threshold.RateAtCutoff(judged.errors, judged.cases, candidates=len(candidates))
    side: Side = "at least" if as_precision else "at most"
    measurement = Measurement(what, side, required, [errors.opposite if as_precision else errors], BINOMIAL)
    (requirement,) = judge([measurement], size, judged.level)
    # Tied scores give several ranks one cut-off.
    distinct = {cutoff.cases: cutoff for cutoff in candidates if cutoff.cases}
    chosen = describe(judged) if requirement.met else None
    return _Search(chosen, [describe(cutoff) for cutoff in distinct.values()], requirement)


def _search_for_recall(table: Predictions, belongs: Bools, what: str, least: Exact, level: Level) -> _Search:
    """Find the highest cut-off that misses few enough of the cases that belong to the class."""
    scores, size = _get_scores(table), table.cases.rows
    own = np.sort(scores[belongs])

    def describe(allowed: int) -> Threshold:
        cutoff = threshold.cutoff_missing(own, allowed, level)
        flagged = int(np.count_nonzero(scores >= cutoff.value))
        return Threshold(
            value=cutoff.value,
            rule="at or above",
            cases=flagged,
            share=flagged / size,
            correct=cutoff.cases - cutoff.errors,
            observed=1 - cutoff.errors / cutoff.cases,
            limit=complement(cutoff.limit),
        )

    allowed = threshold.allowed_misses(len(own), float(1 - Fraction(least)), level)
    nearest = describe(max(allowed, 0))
    recall = CountedRate(len(own) - max(allowed, 0), len(own))
    (requirement,) = judge([Measurement(what, "at least", least, [recall], BINOMIAL)], size, level)
    shown = {max(allowed, 0), *np.linspace(0, len(own) - 1, 21).astype(int).tolist()}
    return _Search(
        nearest if requirement.met else None,
        [describe(missed) for missed in sorted(shown, reverse=True)],
        replace(requirement, observed=nearest.observed),
    )


def _get_scores(table: Predictions) -> Floats:
    assert table.scores is not None
    return table.scores


def _note_if_reversed(table: Predictions, wanted: Bools, words: str) -> list[Fact]:
    """Return a note if the `wanted` cases tend to score lower. The limits hold for any score, so it is no doubt."""
    scores = _get_scores(table)
    if wanted.all() or not wanted.any() or np.median(scores[wanted]) >= np.median(scores[~wanted]):
        return []
    return [Fact(f"A higher score was taken to speak for {words}. Their median score is lower than the others'.")]
