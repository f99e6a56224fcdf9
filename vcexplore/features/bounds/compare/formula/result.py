"""The result of `compare` with `formula`."""

from dataclasses import dataclass, field

from vcexplore.features.bounds.compare.ranking import CompareResult
from vcexplore.report.model.working import Working
from vcexplore.shared.result import SPREAD, Result


@dataclass(frozen=True, kw_only=True)
class FormulaResult(Result):
    """What `compare` returns for `formula`: one bound, worked out term by term."""

    working: Working
    #: The answer to the same question for that bound alone. It repeats the inputs.
    comparison: CompareResult = field(metadata=SPREAD)
