"""The formula behind an interval, with the user's numbers in it."""

from vcexplore.core.bounds import BOUNDS, Setting
from vcexplore.core.numerics.level import Level
from vcexplore.features.exact.interval.query import IntervalResult
from vcexplore.report.model.working import Working
from vcexplore.report.wording.formula import work_out
from vcexplore.shared.parameters.common import DELTA


def work_out_interval(result: IntervalResult) -> Working:
    """Return the working of the interval's upper end, or of its lower end if the side is "lower"."""
    setting = Setting(
        result.train_size,
        result.test_size,
        result.train_errors,
        result.capacity,
        Level.of(DELTA.check(result.delta)),
        side="lower" if result.side == "lower" else "upper",
    )
    return work_out(BOUNDS["hypergeometric-two-sided" if result.side == "two" else "hypergeometric"], setting)
