"""Pick the few bounds that are shown until all are asked for."""

from vcexplore.core.bounds import TARGETS
from vcexplore.features.bounds.compare.ranking import CompareResult

#: What a first course teaches. Of those on one target, the first that applies is meant.
_TEXTBOOK_BOUNDS = ("hoeffding", "vc-original", "relative", "serfling", "compression", "pac-bayes-mcallester")
# Up to this many bounds are all shown, asked for or not.
_FEW = 6


def featured_ids(result: CompareResult) -> list[str]:
    """Return the ids of the bounds to show, of those that have a limit, in the order of the ranking.

    Unless all were asked for, these are the recommended ones, the user's own, and for each target the tightest, the
    tightest published one and the textbook's.
    """
    applying = [row for row in result.bounds if row.limit is not None]
    if result.shows_all or len(applying) <= _FEW:
        return [row.id for row in applying]
    picked = {choice.id for choice in result.recommended} | {row.id for row in applying if not row.built_in}
    for target in TARGETS:
        ranked = [row for row in applying if row.target == target and row.built_in]
        textbook = [row for name in _TEXTBOOK_BOUNDS for row in ranked if row.id == name]
        picked |= {rows[0].id for rows in (ranked, [row for row in ranked if row.reviewed], textbook) if rows}
    return [row.id for row in applying if row.id in picked]
