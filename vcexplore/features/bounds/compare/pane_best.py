"""The first view of Compare: the best transductive and classical limits and the textbook's, as bars."""

from collections.abc import Iterator
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from vcexplore.core.bounds import TARGETS
from vcexplore.features.bounds.compare.pane_ranking import marked_name, short_limit
from vcexplore.features.bounds.compare.ranking import BoundLimit, CompareResult
from vcexplore.features.bounds.compare.report import highlights, line_of
from vcexplore.report.model import numerals
from vcexplore.report.wording.bounds import ASSUMPTIONS
from vcexplore.report.writers.console import one_line

# Both can be read on a dark and on a light ground.
_COLOURS = {"transductive": "#2E8FD0", "classical": "#C9780F"}
_EIGHTHS = " ▏▎▍▌▋▊▉"
_NAME_WIDTH, _LIMIT_WIDTH = 22, 7


@dataclass(frozen=True)
class Best:
    """For Rich to render."""

    result: CompareResult

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        result, groups = self.result, highlights(self.result)
        bounds = [bound for group in groups for bound, _ in group.values()]
        longest = min(1.0, max([result.train_error_rate, *(bound.limit or 0 for bound in bounds)])) or 1.0
        cells = max(0, options.max_width - _NAME_WIDTH - _LIMIT_WIDTH - 2)

        def row(name: str, figure: str, rate: float, colour: str, style: str = "") -> Text:
            bar = (
                ("vacuous", "dim")
                if rate >= 1 and colour in _COLOURS.values()
                else (_bar(rate / longest * cells), colour)
            )
            return Text.assemble((f"{name:<{_NAME_WIDTH}} {figure:>{_LIMIT_WIDTH}} ", style), bar, no_wrap=True)

        yield row("training error", numerals.percent(result.train_error_rate), result.train_error_rate, "dim")
        for group in groups:
            first = next(iter(group.values()))[0]
            colour = _COLOURS[first.approach]
            yield Text(f"{first.approach.capitalize()}: {_subject(result, first)}", f"bold {colour}")
            yield Text(f"Assumes {ASSUMPTIONS[first.approach].brief}.", colour)
            for bound, role in group.values():
                role = role and f" ({role})"
                name = marked_name(bound, _NAME_WIDTH - len(role)) + role
                figure = short_limit(line_of(bound).cells[1])
                yield row(name, figure, bound.limit or 0, colour, "bold" if bound.tightest else "")
        yield from _remarks(result, bounds)


def _subject(result: CompareResult, bound: BoundLimit) -> str:
    if bound.target == "test_error":
        return f"the error on {numerals.plural(result.test_size, 'test point')}"
    return "the true risk, on all new data" if bound.target == "true_risk" else f"the {TARGETS[bound.target].name}"


def _bar(cells: float) -> str:
    whole, eighths = divmod(round(cells * 8), 8)
    return ("█" * whole + _EIGHTHS[eighths]).rstrip()


def _remarks(result: CompareResult, bounds: list[BoundLimit]) -> Iterator[Text]:
    if any(bound.built_in and not bound.reviewed for bound in bounds):
        yield Text("† not peer-reviewed", "dim")
    if {"test_error", "true_risk"} <= {bound.target for bound in bounds}:
        yield Text("\nThe two kinds limit different things. The page One scale (Ctrl+N) compares them.")
    scopes = dict.fromkeys(bound.holds_for for bound in bounds)
    if len(scopes) == 1:
        confidence = numerals.confidence(result.delta)
        yield Text(one_line(f"Each limit holds with confidence {confidence}, for {next(iter(scopes))}."), "dim")
    elif scopes:
        yield Text("The view Ranking says what each limit holds for.", "dim")
