"""The models that are compared, the pairs that they make, and the answer."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations
from typing import TYPE_CHECKING, TypedDict

import numpy as np

from vcexplore.base.errors import InputError
from vcexplore.base.types import Progress, no_progress
from vcexplore.core.data.doubt import Doubt, Fact
from vcexplore.core.heldout.estimates import MeanLoss
from vcexplore.core.heldout.groups import group_means
from vcexplore.core.heldout.losses import GAFFKE
from vcexplore.core.heldout.paired import DIFFERENCE_SPAN, Disagreements
from vcexplore.features.certify.certify.requirements import Measurement, judge
from vcexplore.features.certify.claim.result import Claim, Requirement
from vcexplore.features.certify.versus.pairs import Pair, findings_in_cases, findings_in_means, joint_level, judge_pairs
from vcexplore.features.certify.versus.question import DisagreementsQuestion, RivalsQuestion, VersusTerms
from vcexplore.params.numbers import echo
from vcexplore.shared.result import Records

if TYPE_CHECKING:
    from vcexplore.intake.files import InputFile
    from vcexplore.intake.readers.heldout.held_out import HeldOut

#: Without a baseline, since every pair is then tested.
MAX_COMPARED = 200


@dataclass(frozen=True, kw_only=True)
class Contender:
    """One model in a `VersusResult`."""

    name: str
    errors: int | None
    #: Its held-out error rate or mean loss; with groups, the mean of theirs.
    observed_risk: float


@dataclass(frozen=True, kw_only=True)
class VersusResult(Claim):
    """What `versus` returns."""

    #: The pairs, in the order of the columns, with a baseline's column second. A difference is first minus second.
    pairs: tuple[Pair, ...]
    #: The models, the fewest errors first. Empty if only counts of disagreements were given.
    models: Records[Contender] = field(default_factory=Records)
    #: "mcnemar", or "gaffke" for groups and for losses.
    test: str = "mcnemar"
    holdout_size: int
    #: The number of models that count as tried. With a baseline, it counts those that were compared with it.
    tried: int
    #: The number of pairs that share δ.
    tests: int
    baseline: str | None = None
    delta: float | str
    #: For which models this holds. It completes "This holds for …".
    holds_for: str
    file: str | None = None
    label: str | None = None
    group: str | None = None
    groups: int | None = None
    #: The range of the loss, if losses were compared. Every difference and requirement is then in its units.
    loss_range: tuple[float, float] | None = None


def compare_counts(question: DisagreementsQuestion) -> VersusResult:
    """Compare two models by the cases that only one of them gets wrong."""
    seen, terms = question.seen, question.terms
    coverage = count_tests(terms, 2, terms.baseline, "that are compared")
    (finding,) = findings_in_cases([seen], terms.delta, coverage["tests"], no_progress)
    rival = {"second": seen.mirrored.estimate} if terms.baseline == "first" else {"first": seen.estimate}
    return VersusResult(
        pairs=judge_pairs([("first", "second", finding)], terms.delta, coverage["tests"]),
        requirements=judge_regressions(terms, rival, seen.size, coverage["tests"]),
        holdout_size=seen.size,
        **coverage,
    )


def compare_predictions(question: RivalsQuestion, progress: Progress) -> VersusResult:
    """Compare every pair of the table's models, or each model with the baseline."""
    from vcexplore.intake.readers.heldout.predictions import predictions_in

    terms = question.terms
    table = predictions_in(
        question.source, terms.baseline, compares=True, gates_on_baseline=terms.max_regression is not None
    )
    cases, names = table.cases, list(table.models)
    pairs = list_pairs(names, table.baseline, cases.name, "prediction" if table.label else "correct")
    seen_models = cases.count_tried(len(names) - (table.baseline is not None))
    coverage = count_tests(terms, len(names), table.baseline, f"in {cases.name}", seen_models)
    wrong = {name: table.wrong(name) for name in names}
    errors = {name: table.cases_in(rows) for name, rows in wrong.items()}
    rates = {} if cases.groups is None else {name: group_means(rows, cases.groups) for name, rows in wrong.items()}

    seen, differences = [], []
    for done, (first, second) in enumerate(pairs):
        progress(done, len(pairs))
        both = table.cases_in(wrong[first] & wrong[second])
        seen.append(Disagreements(errors[first] - both, errors[second] - both, cases.rows))
        if rates:
            differences.append(MeanLoss.of(np.subtract(rates[first], rates[second]), DIFFERENCE_SPAN))
    if rates:
        found = findings_in_means(seen, differences, terms.delta, coverage["tests"], progress)
    else:
        found = findings_in_cases(seen, terms.delta, coverage["tests"], progress)
    findings = [(first, second, finding) for (first, second), finding in zip(pairs, found, strict=True)]
    rivals = {first: finding.estimate for first, _, finding in findings}
    observed = {
        name: math.fsum(rates[name]) / len(rates[name]) if rates else errors[name] / cases.rows for name in names
    }
    return VersusResult(
        pairs=judge_pairs(findings, terms.delta, coverage["tests"]),
        requirements=judge_regressions(terms, rivals, cases.rows, coverage["tests"]),
        models=Records(
            Contender(name=name, errors=errors[name], observed_risk=observed[name])
            for name in sorted(names, key=observed.__getitem__)
        ),
        test=GAFFKE.id if rates else "mcnemar",
        label=table.label,
        **coverage,
        **table_fields(cases, terms),
    )


class TableFields(TypedDict):
    """The fields of `VersusResult` that say what was read."""

    holdout_size: int
    file: str | None
    group: str | None
    groups: int | None
    notes: tuple[Fact, ...]
    subset: str | None
    doubts: tuple[Doubt, ...]
    inputs: "tuple[InputFile, ...]"


def table_fields(cases: "HeldOut", terms: VersusTerms) -> TableFields:
    """Return the fields that come from a table of held-out cases."""
    return TableFields(
        holdout_size=cases.rows,
        file=cases.file,
        group=cases.group,
        groups=cases.group_count,
        notes=(*cases.notes, *cases.notes_on_tried(terms.tried)),
        subset=cases.subset,
        doubts=cases.doubts,
        inputs=cases.inputs,
    )


def list_pairs(names: list[str], baseline: str | None, table_name: str, argument: str) -> list[tuple[str, str]]:
    """Return the pairs to compare, or refuse too few or too many models."""
    if len(names) < 2 or (baseline is None and len(names) > MAX_COMPARED):
        remedy = "more need a `baseline`" if len(names) > 1 else "give each model a column, with a row for each case"
        raise InputError(
            f"`{argument}` must be from 2 to {MAX_COMPARED} columns to compare, and {table_name} gives "
            f"{len(names):,}; {remedy}"
        )
    if baseline is None:
        return list(combinations(names, 2))
    return [(name, baseline) for name in names if name != baseline]


class CoverageFields(TypedDict):
    """The fields of `VersusResult` that say what its claims cover."""

    delta: float | str
    tried: int
    tests: int
    baseline: str | None
    holds_for: str


def count_tests(terms: VersusTerms, models: int, baseline: str | None, where: str, seen: int = 0) -> CoverageFields:
    """Return how many models and tests share δ. The `seen` models were tried, unless the user gave `tried`."""
    least, beside = (models, "") if baseline is None else (models - 1, " beside the baseline")
    if (tried := terms.tried or seen or least) < least:
        raise InputError(f"`tried` must be at least the {least:,} models {where}{beside}, not {tried:,}")
    covered = f"{tried:,} models that were all" if baseline is None else f"a baseline and {tried:,} more, all"
    return CoverageFields(
        delta=echo(terms.delta),
        tried=tried,
        tests=math.comb(tried, 2) if baseline is None else tried,
        baseline=baseline,
        holds_for=f"{covered} fixed without the held-out cases",
    )


def judge_regressions(
    terms: VersusTerms, rivals: Mapping[str, MeanLoss], size: int, tests: int, *, is_rate: bool = True
) -> Records[Requirement]:
    """Judge `max_regression` for each model. They share δ, so one that passes may be released if others do not."""
    if (most := terms.max_regression) is None:
        return Records()
    measurements = [
        Measurement(f"regression of {name}", "at most", most, [difference], GAFFKE.id, is_rate)
        for name, difference in rivals.items()
    ]
    return judge(measurements, size, joint_level(terms.delta, tests))
