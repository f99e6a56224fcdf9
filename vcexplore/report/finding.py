"""Find the report of a result. Each is loaded on first use, so that a quick lookup stays quick."""

from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol, cast

from vcexplore.features.certify.claim.report import ClaimReport
from vcexplore.features.certify.claim.result import Claim
from vcexplore.report.model.summary import Summary
from vcexplore.shared.result import Result

if TYPE_CHECKING:
    from vcexplore.report.model.chart import Figure


class Report(Protocol):
    """A module of this folder.

    It may also have `tables`, for LaTeX that is better than its bare rows; `charts_showing`, for --show-as; and
    `text`, to be printed in place of its summary.
    """

    def summary(self, result: Any) -> Summary: ...

    def rows(self, result: Any) -> list[dict[str, Any]]: ...

    def charts(self, result: Any) -> "list[Figure]": ...


def report_of(result: Result) -> Report:
    own = cast(Report, import_module(f"{__name__}.{result.REPORT}"))
    return ClaimReport(own) if isinstance(result, Claim) else own
