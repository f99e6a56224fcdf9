"""How far the forecast of `curve` misses, beside simpler ones."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import nnls

from vcexplore.core.effective.forecast import CurvePoint, Outlook, enough_sizes, forecast, is_rising

from ..measuring import Row

Forecaster = Callable[[list[CurvePoint], int], float]

_TIMES = (2, 4, 8)
_EXPONENTS = np.linspace(0.02, 1, 50)


def misses(learning_curves: Path) -> Iterator[Row]:
    """The file has the columns dataset, learner, size, train_error and test_error."""
    rivals: dict[str, Forecaster] = {
        "no change": lambda known, times: known[-1].test_error,
        "a fitted power law": _power_law,
        "a floor at today's training error": _with_a_fixed_floor,
        "no training errors": lambda known, times: _without_training_errors(known, times, 1).error,
    }
    missed: dict[str, list[float]] = defaultdict(list)
    held: dict[bool, list[bool]] = defaultdict(list)
    held_without_training = []
    for known, times, truth, cases in _questions(learning_curves):
        outlook = forecast(known, times, cases)
        missed["ours"].append(abs(outlook.error - truth))
        held[is_rising(known, cases)].append(outlook.low <= truth <= outlook.high)
        if not is_rising(known, cases):
            _, low, high = _without_training_errors(known, times, cases)
            held_without_training.append(low <= truth <= high)
        for name, rival in rivals.items():
            missed[name].append(abs(rival(known, times) - truth))
    ours = 100 * np.mean(missed["ours"])
    for name in rivals:
        theirs = 100 * np.mean(missed[name])
        work = f"`curve`, mean miss of {len(missed[name]):,} forecasts, against {name}"
        yield work, f"{ours:.2f} against {theirs:.2f} points", "less", bool(ours < theirs)
    for variant, outcomes in (("", held[False]), (", without training errors", held_without_training)):
        share = np.mean(outcomes)
        yield f"`curve`, errors that its 80% range held{variant}", f"{share:.1%}", "≥ 78%", bool(share >= 0.78)
    share = np.mean(held[True])
    yield "`curve`, errors that a range would hold on a rising curve", f"{share:.1%}", "< 78%", bool(share < 0.78)


def _questions(path: Path) -> Iterator[tuple[list[CurvePoint], int, float, int]]:
    """Every start of every curve that is long enough, with each multiple of its last size that was measured."""
    for _, rows in pd.read_csv(path).dropna().sort_values("size").groupby(["dataset", "learner"]):
        curve = [CurvePoint(*row) for row in rows[["size", "train_error", "test_error"]].itertuples(index=False)]
        truths = {point.size: point.test_error for point in curve}
        for end, last in enumerate(curve, 1):
            if enough_sizes([point.size for point in curve[:end]]):
                # The errors are means over many splits of a data set that has at least as many rows as the curve.
                yield from (
                    (curve[:end], times, truths[times * last.size], curve[-1].size)
                    for times in _TIMES
                    if times * last.size in truths
                )


def _power_law(known: list[CurvePoint], times: int) -> float:
    """a + b·l^−c by least squares, with a, b ≥ 0 and c up to 1."""
    sizes, _, errors = np.array(known).T
    fits = [(*nnls(np.column_stack([np.ones(len(sizes)), sizes**-c]), errors), c) for c in _EXPONENTS]
    (floor, scale), _, exponent = min(fits, key=lambda fit: fit[1])
    return float(floor + scale * (times * sizes[-1]) ** -exponent)


def _without_training_errors(known: list[CurvePoint], times: int, cases: int) -> Outlook:
    return forecast([point._replace(train_error=np.nan) for point in known], times, cases)


def _with_a_fixed_floor(known: list[CurvePoint], times: int) -> float:
    return forecast([point._replace(train_error=known[-1].train_error) for point in known], times, 1).error
