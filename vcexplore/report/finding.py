"""Find the module that words a result: the `report.py` in the folder where the result's class is defined.

A class whose folder has none is worded as its base class is. Each report is loaded on first use, so that a quick lookup
stays quick.
"""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Protocol, cast

from vcexplore.report.model.summary import Summary
from vcexplore.shared.result import Result

if TYPE_CHECKING:
    from vcexplore.report.model.chart import Figure


class Report(Protocol):
    """What a `report.py` holds.

    It may also have `tables`, for LaTeX that is better than its bare rows; `charts_showing`, for --show-as; and
    `text`, to be printed in place of its summary.
    """

    def summary(self, result: Any) -> Summary: ...

    def rows(self, result: Any) -> list[dict[str, Any]]: ...

    def charts(self, result: Any) -> "list[Figure]": ...


def report_of(result: Result) -> Report:
    """Return the functions that give a result's words, rows and charts."""
    return _find_report(cast(type, type(result)))


@cache
def _find_report(kind: type) -> Report:
    folders = (base.__module__.rpartition(".")[0] for base in kind.__mro__)
    names = dict.fromkeys(f"{folder}.report" for folder in folders if folder.startswith("vcexplore.features."))
    own, *inherited = (import_module(name) for name in names if find_spec(name))
    # The report of a base class may add to those of all its subclasses, as that of a claim adds its doubts.
    extensions = [module.extend_report for module in inherited if hasattr(module, "extend_report")]
    report = cast(Report, own)
    for extend in extensions:
        report = extend(report)
    return report
