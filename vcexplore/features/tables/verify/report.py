"""The report of `tables verify`."""

from typing import Any

from vcexplore.base.errors import InputError
from vcexplore.features.tables.verify.query import TableCheck
from vcexplore.report.model.chart import Figure
from vcexplore.report.model.summary import Summary, facts
from vcexplore.report.model.table import ValueTable, quantities
from vcexplore.report.writers.export import scalars

_SENTENCE = "The table is sound: every checksum holds, and the recomputed cells agree with the engine."


def summary(result: TableCheck) -> Summary:
    read, recomputed = f"{result.cells_read:,}", f"{result.cells_recomputed:,}"
    listing = facts(("file", result.file), ("cells read", read), ("recomputed", recomputed), best=-1)
    return Summary("The table is sound", (listing,), _SENTENCE)


def rows(result: TableCheck) -> list[dict[str, Any]]:
    return [scalars(result)]


def charts(result: TableCheck) -> list[Figure]:
    raise InputError("a table's check has no figure; surface draws its cells")


def tables(result: TableCheck) -> list[ValueTable]:
    counts = ("cells read", result.cells_read), ("recomputed", result.cells_recomputed)
    return [quantities(_SENTENCE, ("file", result.file), *counts)]
