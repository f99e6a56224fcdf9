"""The names of the rungs, and the sentences about them that the command and the page share."""

from itertools import pairwise
from typing import NamedTuple

from vcexplore.core.bounds.rungs import Rung
from vcexplore.features.exact.deviation.result import DeviationResult, RungGap
from vcexplore.report.model import numerals
from vcexplore.report.model.numerals import Direction
from vcexplore.report.model.palette import Meaning

CERTIFIES_NOTHING = "This uses every label of the data, so it explains the bounds and certifies nothing."


class RungStyle(NamedTuple):
    #: Beside its bar. It may hold the fields `card` and `vc_dim`.
    name: str
    #: Beside its curve.
    short_name: str
    meaning: Meaning
    about: str


RUNGS: dict[Rung, RungStyle] = {
    "fixed": RungStyle("fixed classifier", "fixed", "reference", "exact, for one chosen before the split"),
    "learner": RungStyle("your learner", "learner", "measured", "measured, for the one trained on that split"),
    "uniform": RungStyle("worst of {card} seen", "worst", "measured", "measured, for all of them at once (eq. 1, 2)"),
    "counted": RungStyle("eq. 6, by count", "eq. 6", "transductive", "the bound for that many"),
    "capacity": RungStyle("eq. 8, h = {vc_dim}", "eq. 8", "transductive", "the bound for as many as h allows"),
    "textbook": RungStyle("textbook", "textbook", "classical", "vc-original: on the true risk, two-sided"),
}
#: What makes each bound looser than the rung below it.
_CAUSES: dict[Rung, str] = {
    "counted": "the union bound",
    "capacity": "counting by h",
    "textbook": "its crude inequality",
}


def name_rung(result: DeviationResult, rung: Rung) -> str:
    """Return a rung's name, with the count or the h that it rests on."""
    return RUNGS[rung].name.format(card=f"{result.card:,}", vc_dim=numerals.given(result.vc_dim or 0))


def rounding_of(rung: RungGap) -> Direction:
    """Return the safe way to round: down for a lower estimate, and up for a limit."""
    if rung.lower_estimate:
        return "down"
    return "nearest" if RUNGS[rung.id].meaning == "measured" else "up"


def format_gap(rung: RungGap) -> str:
    """Format a rung's gap as a percentage, such as 7.4% or 20.8%."""
    return numerals.percent(rung.gap, rounding_of(rung), digits=2 if abs(rung.gap) < 0.1 else 3)


def label_gap(rung: RungGap) -> str:
    """Format a rung's gap, with ≥ before a lower estimate."""
    return f"≥ {format_gap(rung)}" if rung.lower_estimate else format_gap(rung)


def describe_looseness(result: DeviationResult) -> str:
    """Say how far the highest rung lies above the measured gap, and what each step adds, the largest first."""
    gaps = {rung: gap for rung, gap in result.gaps.items() if rung == "uniform" or rung in _CAUSES}
    if gaps["uniform"] <= 0:
        return "The gaps are too small here to tell where the bounds are loose."
    if gaps["counted"] < gaps["uniform"]:
        return "Eq. 6 lies below the worst gap measured: these splits saw too few error vectors to judge the bounds."
    # A tiny test set can stray further than the true risk, which the textbook is about.
    if "textbook" in gaps and gaps["textbook"] < gaps["capacity"]:
        del gaps["textbook"]
    causes = _CAUSES | ({"capacity": "counting by h or unseen vectors"} if misses_many(result) else {})
    steps = sorted(((gaps[rung] / gaps[below], causes[rung]) for below, rung in pairwise(gaps)), reverse=True)
    top = list(gaps)[-1]
    subject = "The textbook" if top == "textbook" else RUNGS[top].short_name.capitalize()
    whole = f"{subject} is {_format_factor(gaps[top] / gaps['uniform'])} the worst gap measured"
    if len(steps) == 1:
        return f"{whole}, all of it from {causes[top]}."
    return f"{whole}: {', '.join(f'{_format_factor(factor)} from {cause}' for factor, cause in steps)}."


def describe_count(result: DeviationResult) -> str:
    """Say how many error vectors were reached, and whether that is all of them."""
    vectors = numerals.plural(result.card, "error vector")
    if result.exhaustive:
        return f"Every split was tried, so the count of {vectors} is complete."
    unseen = numerals.percent(result.unseen_share, digits=2)
    if misses_many(result):
        return (
            f"The count of {vectors} is far from complete: about {unseen} of further splits would give a new one. "
            "So the worst gap and eq. 6 are only lower estimates."
        )
    if not result.unseen_share:
        return f"The count of {vectors} is only a lower one, though further splits would seldom give a new one."
    return f"The count of {vectors} is only a lower one: about {unseen} of further splits would give a new one."


def describe_setting(result: DeviationResult) -> str:
    """Describe what was run, for a caption."""
    dimension = "" if result.vc_dim is None else f", h = {numerals.given(result.vc_dim)} ({result.vc_dim_source})"
    return (
        f"{result.model} on {result.data}, {numerals.plural(result.splits, 'split')}, "
        f"l = {result.train_size:,}, n = {result.test_size:,}{dimension}, "
        f"δ = {numerals.given(result.delta)}, {numerals.side(result.side)}"
    )


def misses_many(result: DeviationResult) -> bool:
    """Return whether so many error vectors are unseen that some rungs are only lower estimates."""
    return any(rung.lower_estimate for rung in result.rungs)


def _format_factor(factor: float) -> str:
    return f"{factor:,.0f}×" if factor >= 10 else f"{factor:.1f}×"
