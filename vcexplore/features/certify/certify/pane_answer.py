"""What the page Certify shows of a result, worked out away from the screen's thread."""

from collections.abc import Iterator
from typing import NamedTuple

from vcexplore.base.types import Progress
from vcexplore.features.bounds.samples.power import report as plan_report
from vcexplore.features.bounds.samples.power.result import PlannedSamples
from vcexplore.features.bounds.samples.recall import report as recall_report
from vcexplore.features.bounds.samples.recall.planning import PlannedRecall
from vcexplore.features.certify.claim import wording
from vcexplore.features.certify.claim.provenance import Provenance, find_provenance, hash_inputs
from vcexplore.features.certify.claim.report import ClaimReport, describe
from vcexplore.features.certify.claim.result import Claim
from vcexplore.features.certify.versus.contest import VersusResult
from vcexplore.features.certify.versus.scale import Scale
from vcexplore.report.finding import report_of
from vcexplore.report.model.chart import Figure, IntervalChart
from vcexplore.report.model.numerals import plural
from vcexplore.report.model.summary import Summary
from vcexplore.shared.command import capitalised
from vcexplore.shared.result import Result
from vcexplore.tui.question import Question
from vcexplore.tui.widgets.answer import BigAnswer


class Shown(NamedTuple):
    """A result, and the parts of the page that depend on it alone."""

    result: Result
    summary: Summary
    #: The picture of the first view. A plan's takes long, and is left for later.
    chart: Figure | None
    big_answer: BigAnswer | None
    #: What the big answer leaves unsaid.
    headline: str
    #: For a claim, taken as its files were read, so that a report written later is about these very numbers.
    provenance: Provenance | None = None


def answer_question(question: Question, progress: Progress) -> Shown:
    """Ask the question, and return what the page shows of its result."""
    command, given = question.command, question.checked()
    inputs = hash_inputs(command, given)
    result = question.ask(progress)
    summary = report_of(result).summary(result)
    if isinstance(result, PlannedSamples):
        return Shown(result, summary, None, *_split_plan(result, summary))
    chart = next(iterate_charts(result), None)
    return Shown(
        result, summary, chart, *_split_claim(result, summary), find_provenance(command, given, result, inputs)
    )


def iterate_charts(result: Result) -> Iterator[Figure]:
    """Yield the charts of a plan or a claim, each computed only when it is asked for."""
    if isinstance(result, PlannedRecall):
        return recall_report.iterate_charts(result)
    if isinstance(result, PlannedSamples):
        return plan_report.iterate_charts(result)
    report = report_of(result)
    assert isinstance(report, ClaimReport) and isinstance(result, Claim)
    return report.iterate_charts(result)


def explain_chart(shown: Shown) -> str:
    """Return at most two sentences on the first view's picture, or on what to do about a doubt."""
    if not isinstance(shown.result, Claim):
        return "A small set can miss the goal by bad luck. Fix the size before you see any result."
    if not shown.result.guaranteed:
        return f"{capitalised(shown.result.doubts[0].remedy)}."
    if shown.chart is None:
        return ""
    if isinstance(shown.chart, IntervalChart):
        is_gated = shown.result.requirements and shown.chart.borders and not isinstance(shown.result, VersusResult)
        upright = " The upright line is what you require." if is_gated else ""
        return f"The dot is what was seen; by luck, the truth may lie anywhere on its line.{upright}"
    return "A looser cut-off takes more cases, and more of them wrongly."


def _split_plan(plan: PlannedSamples, summary: Summary) -> tuple[BigAnswer | None, str]:
    """Return the big answer of a plan, and the rest of its headline."""
    if plan.holdout_size is None:
        return None, summary.headline
    cases, _, purpose = summary.headline.partition(", ")
    return BigAnswer(f"{plan.holdout_size:,}", cases, ("are needed",), "classical"), capitalised(purpose)


def _split_claim(claim: Claim, summary: Summary) -> tuple[BigAnswer | None, str]:
    """Return the big answer of a claim, and the rest of its headline."""
    notes = [f"Details has {plural(len(claim.notes), 'note')} on the input"] if claim.notes else []
    description = describe(claim)
    if not claim.guaranteed:
        # Large digits would pass for a guarantee.
        return None, summary.headline
    # The form beside it names the file.
    subject = [capitalised(str(description.subject._replace(source=None)))] if description.subject.source else []
    # The picture may show none of the requirements that were missed, so they are named.
    verdict = [capitalised(claim.unmet or wording.verdict(claim))] if claim.requirements else []
    finding = capitalised(description.finding) + wording.for_subset(claim)
    if isinstance(claim, VersusResult):
        return _compare_models(claim), "\n".join([*verdict, f"{finding}, {description.assurance}", *subject, *notes])
    if not description.limit:
        return None, "\n".join([*verdict, finding, *subject, *notes])
    big_answer = BigAnswer(description.limit, finding, (description.assurance,), "classical")
    return big_answer, "\n".join([*verdict, *description.further, *subject, *notes])


def _compare_models(result: VersusResult) -> BigAnswer:
    """Return what was measured: how far two models lie apart, or the lowest error rate or loss among more."""
    scale = Scale.of(result)
    if len(result.pairs) > 1:
        best = result.models[0]
        mean, quantity = scale.format_mean(best.observed_risk), "error" if scale.unit else "loss"
        return BigAnswer(mean, f"Lowest held-out {quantity} {mean}", (f"by {best.name}",), "measured")
    distance = scale.format_difference(abs(result.pairs[0].observed_difference))
    return BigAnswer(distance, f"{distance}{scale.points} apart", (f"in held-out {scale.observed}",), "measured")
