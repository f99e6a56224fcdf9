"""Describe which part of a user's data was used."""

from vcexplore.base.errors import listed
from vcexplore.core.data.dataset import Examples
from vcexplore.report.model.numerals import plural


def examples_line(examples: Examples) -> str:
    """Return a sentence that counts the rows and columns used, and says what was left out."""
    rows = [plural(examples.dropped_rows, "row")] if examples.dropped_rows else []
    left_out = " and ".join(filter(None, [listed(examples.dropped), *rows]))
    used = f"Used {plural(examples.rows, 'row')} and {plural(len(examples.columns), 'column')}"
    return f"{used}; left out {left_out}." if left_out else f"{used}."
