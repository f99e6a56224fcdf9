"""Each held-out case's loss, for one model or several."""

import math
import re
from typing import Any

import numpy as np

from vcexplore.base.errors import InputError
from vcexplore.base.types import Floats
from vcexplore.core.data.cells import SUMMARIES
from vcexplore.intake.readers.examples.features import numbers_or_truths
from vcexplore.intake.readers.heldout.cases import CaseTable
from vcexplore.intake.readers.heldout.categories import require_present
from vcexplore.intake.readers.heldout.held_out import HeldOut
from vcexplore.intake.readers.heldout.rows import keep_wanted_rows, leave_out_unlabelled
from vcexplore.intake.readers.heldout.source import HeldOutSource
from vcexplore.intake.table.columns import Column
from vcexplore.intake.table.names import says_prediction, says_right, says_wrong, split_words
from vcexplore.intake.table.table import Table
from vcexplore.params.numbers import written

_SAMPLE_ROWS = 1000
# `describe` of pandas adds eight rows. Among few losses, one can be the sum of the others by chance.
_MOST_SUMMARIES, _LEAST_SUMMED = 10, 5


def losses_in(
    source: HeldOutSource, loss: Any, span: tuple[float, float], baseline: Any = None
) -> tuple[HeldOut, dict[str, Floats]]:
    """Return the cases, and the losses in each column that `loss` names. Those of a `baseline` come last."""
    cases = CaseTable(source, {"loss": loss}, also_expected=baseline)
    columns = cases.columns("loss")
    if baseline is not None:
        standard = cases.table.find("baseline", baseline)
        columns = [*(index for index in columns if index != standard), standard]
        cases.assign("loss", columns)
    cases.find_labels(required=False)
    cases.find_slices()
    keep_wanted_rows(cases)
    leave_out_unlabelled(cases)
    table, start = cases.table, cases.table.start(_SAMPLE_ROWS)
    losses = {table.names[column_index]: _read_losses(table, column_index, *span) for column_index in columns}
    _refuse_summaries(table, columns[0], losses[table.names[columns[0]]])

    def has_losses(index: int) -> bool:
        values = start.try_numbers(index)
        present = np.zeros(0) if values is None else values[~np.isnan(values)]
        is_in_range = len(present) > 0 and span[0] <= present.min() and present.max() <= span[1]
        return is_in_range and (says_wrong(table.names[index]) or not says_prediction(table.names[index]))

    cases.find_rivals(columns, says_wrong, has_losses)
    return cases.held_out(next(iter(losses.values()))), losses


def _refuse_summaries(table: Table, index: int, losses: Floats) -> None:
    """Refuse one of the last rows if it is the sum or the mean of the rows above it.

    A figure that is rounded or out of date does not match exactly, so the row's name must then give it away.
    """
    first = max(_LEAST_SUMMED, len(losses) - _MOST_SUMMARIES)
    total, summed, greatest = float(losses[:first].sum()), np.count_nonzero(losses[:first]), losses[:first].max()
    wanted = np.zeros(table.rows, dtype=np.bool_)
    wanted[: min(first, _SAMPLE_ROWS)] = wanted[first:] = True
    ends = table.take(wanted)
    texts = [ends.spelled(other) for other in range(table.width) if ends.try_numbers(other) is None]
    for row in range(first, len(losses)):
        value = float(losses[row])
        is_sum = summed >= _LEAST_SUMMED and math.isclose(value, total)
        is_mean = value != round(value, 5) and value != losses[0] and math.isclose(value, total / row)
        is_near = value > greatest or math.isclose(value, total / row, rel_tol=0.05, abs_tol=0.005)
        if is_sum or is_mean or any(_names_summary(each, row - table.rows, by_pattern=is_near) for each in texts):
            problem = f"{value:g} is a summary of the rows above it; remove the rows that are no cases"
            raise table.error(row, index, problem)
        total, summed = total + value, summed + (value != 0)


def _names_summary(names: Column, row: int, *, by_pattern: bool) -> bool:
    """Return whether a row is named as a summary, or, `by_pattern`, unlike those above it, such as c1 and c2."""
    words = [*(names.words or ()), ""]
    own, above = words[names.values[row]], {words[code] for code in names.values[:row].tolist()}
    if own in above or re.search(r"\d", own):
        return False
    is_numbered = len(above) > 1 and len({re.sub(r"\d+", "0", name) for name in above}) == 1
    return (by_pattern and is_numbered) or (own.lower().rstrip(":") in SUMMARIES)


def _read_losses(table: Table, index: int, low: float, high: float) -> Floats:
    """Return a column of losses. One outside the range is refused: clipping would certify another loss."""
    remedy = "dropping such rows could flatter the model, so fill them in"
    require_present(table, index, table.column(index).missing, "the loss is missing", remedy)
    values = numbers_or_truths(table, index)
    if says_right(table.names[index]):
        raise InputError(
            f"`loss` must be lower for a better model, and {table.column_name(index)} of {table.name} is named for "
            "what is right; give it as `correct`, or rename or invert it"
        )
    if re.search(r"\b(err|errors?|resid\w*)$", split_words(table.names[index])) and values.min() < 0:
        raise table.error(
            int(values.argmin()),
            index,
            "this error is negative, and errors with a sign cancel out; give their absolute values or squares",
        )
    if high > 1 and table.column(index).remark and any("%" in word for word in table.spelled(index).words or ()):
        raise InputError(
            f"{table.name}, {table.column_name(index)}: its cells have %, so 50% is 0.5, but `loss_range` reaches "
            f"{written(high)}; write the range and any requirement with % too, as in 0%,100%, or take % off the cells"
        )
    outside = (values < low) | (values > high)
    if count := int(outside.sum()):
        row = int(outside.argmax())
        more = f", as {'do' if count > 2 else 'does'} {count - 1:,} more" if count > 1 else ""
        raise table.error(
            row,
            index,
            f"the loss {table.cell(row, index)} lies outside `loss_range` {written(low)} to {written(high)}{more}; "
            "give a range that no case can leave, or define a loss that is capped",
        )
    return values
