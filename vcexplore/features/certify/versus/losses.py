"""Compare models by a bounded loss, with Gaffke's limit on the mean of each case's difference."""

import math

import numpy as np

from vcexplore.base.types import Progress
from vcexplore.core.heldout.estimates import MeanLoss
from vcexplore.core.heldout.groups import group_means
from vcexplore.core.heldout.losses import GAFFKE
from vcexplore.core.heldout.paired import Disagreements
from vcexplore.features.certify.versus.contest import (
    Contender,
    VersusResult,
    count_tests,
    judge_regressions,
    list_pairs,
    table_fields,
)
from vcexplore.features.certify.versus.pairs import findings_in_means, judge_pairs
from vcexplore.features.certify.versus.question import LossesQuestion
from vcexplore.intake.readers.heldout.losses import losses_in
from vcexplore.shared.result import Records


def compare_losses(question: LossesQuestion, progress: Progress) -> VersusResult:
    """Compare every pair of the table's columns of losses, or each column with the baseline's."""
    terms, (low, high) = question.terms, question.loss_range
    cases, losses = losses_in(question.source, question.loss, question.loss_range, terms.baseline)
    names = list(losses)
    baseline = None if terms.baseline is None else names[-1]
    pairs = list_pairs(names, baseline, cases.name, "loss")
    seen_models = cases.count_tried(len(names) - (baseline is not None))
    coverage = count_tests(terms, len(names), baseline, f"in {cases.name}", seen_models)
    means = {name: own if cases.groups is None else group_means(own, cases.groups) for name, own in losses.items()}

    seen, differences = [], []
    for done, (first, second) in enumerate(pairs):
        progress(done, len(pairs))
        higher, lower = (int(np.count_nonzero(is_so(losses[first], losses[second]))) for is_so in (np.greater, np.less))
        seen.append(Disagreements(higher, lower, cases.rows))
        differences.append(MeanLoss.of(np.subtract(means[first], means[second]), (low - high, high - low)))
    found = findings_in_means(seen, differences, terms.delta, coverage["tests"], progress)
    findings = [(first, second, finding) for (first, second), finding in zip(pairs, found, strict=True)]
    rivals = {first: finding.estimate for first, _, finding in findings}
    models = [Contender(name=name, errors=None, observed_risk=math.fsum(own) / len(own)) for name, own in means.items()]
    return VersusResult(
        pairs=judge_pairs(findings, terms.delta, coverage["tests"]),
        requirements=judge_regressions(terms, rivals, cases.rows, coverage["tests"], is_rate=False),
        models=Records(sorted(models, key=lambda model: model.observed_risk)),
        test=GAFFKE.id,
        loss_range=question.loss_range,
        **coverage,
        **table_fields(cases, terms),
    )
