#!/usr/bin/env python3
"""Repeat the findings of Bottou, Cortes and Vapnik (1994), and print them as Markdown tables."""

import argparse
import math
import statistics
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from usps import DEGREES, read_usps

import vcexplore
from vcexplore.base.types import Bools, Floats
from vcexplore.features.capacity.fit.report import summary
from vcexplore.learning.learners.learner import Learner
from vcexplore.learning.learners.linear import LeastSquares

DIGITS = {"data": "sklearn:digits"}


class WeightDecay(Learner):
    """Ridge regression whose α grows with the rows, so that it is the same learner at every size."""

    def __init__(self, decay: float) -> None:
        self.decay = decay
        self.name = f"ridge, α = {decay:g} a row"

    def predictions(self, points: Floats, labels: Bools, trained: Bools | None, seed: int) -> Bools:
        return LeastSquares(self.decay * len(points)).predictions(points, labels, trained, seed)


def print_table(title: str, columns: str, rows: Iterable[Iterable[object]]) -> None:
    names = columns.split(", ")
    print(f"### {title}\n\n| {' | '.join(names)} |\n|{'---|' * len(names)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()


def measured(learner: str, parameters: int, **question: Any) -> list[object]:
    result = vcexplore.measure(**question)
    noise = statistics.median((size.sd or 0) * math.sqrt(size.train_size) for size in result.sizes if size.used)
    # The cells of the command's own table, so that the two are rounded alike.
    cells = {line.cells[0]: line.cells[1:] for line in summary(result).listings[0].lines}
    estimate, interval, _meaning = cells[result.reading]
    readings = [f"{estimate} ({interval})", cells["vll"][0], cells.get("counted", ["–"])[0], result.least_vc_dim]
    fitted = [*readings, f"{result.drift:+.2f}", f"{noise:.2f}", result.status]
    return [learner, result.data.removeprefix("sklearn:"), parameters, *fitted]


def dimensions() -> Iterable[list[object]]:
    for inputs in (10, 25, 64, 100):
        yield measured("least squares", inputs + 1, model="least-squares", inputs=inputs)
    yield measured("least squares", 65, model="least-squares", **DIGITS)
    for decay in (0.1, 1, 10, 100):
        yield measured(WeightDecay(decay).name, 65, model=WeightDecay(decay), **DIGITS)
    network = "sklearn.preprocessing.StandardScaler,sklearn.neural_network.MLPClassifier"
    for units in (2, 4):
        settings = {"hidden_layer_sizes": (units,), "activation": "tanh", "solver": "lbfgs"}
        param = {f"mlpclassifier__{name}": value for name, value in settings.items()}
        yield measured(f"network, {units} hidden units", 66 * units + 1, model=network, param=param, **DIGITS)


def degrees() -> Iterable[list[object]]:
    for model, inputs in (("threshold", 1), ("interval", 1), ("least-squares", 2)):
        for training in ("flip", "ordinary"):
            result = vcexplore.growth(model=model, inputs=inputs, training=training, pool_sizes=(8, 12, 16, 20))
            degree = f"{result.degree:.2f} ({result.degree_low:.2f} to {result.degree_high:.2f})"
            shares = [pool.union_probability_at_delta for pool in result.pools]
            loose = ", ".join(f"{float(result.delta) / share:.0f}" if share else "–" for share in shares)
            last = result.pools[-1]
            yield [
                model,
                training,
                result.vc_dim,
                degree,
                f"{last.card:.1f} of {last.growth_limits['sauer']:,.0f}",
                loose,
            ]


def kernels(path: Path) -> Iterable[list[object]]:
    training, test = read_usps(path)
    result = vcexplore.select(data=training, test_data=test, degrees=DEGREES, coef0=0)
    for kernel in result.candidates:
        name = f"{kernel.name} (chosen)" if kernel.name == result.chosen else kernel.name
        yield [name, f"{kernel.score:,.0f}", f"{kernel.test_error_rate:.2%}", f"{kernel.limit:.0%}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("usps", nargs="?", type=Path, help="the path of usps.h5, to add the experiment on kernels")
    usps = parser.parse_args().usps
    if usps is not None and not usps.is_file():
        parser.error(f"{usps} is not a file")
    print_table(
        "Effective dimension",
        "learner, data, parameters, h (95% interval), vll, counted, least h, drift, sd·√l, status",
        dimensions(),
    )
    print_table(
        "Growth and the union bound",
        "learner, training, h, degree (95% interval), Card Δ at m = 20 of Sauer's sum, δ ÷ real share",
        degrees(),
    )
    if usps is not None:
        print_table("Polynomial kernels on USPS", "degree, score, test error, limit", kernels(usps))


if __name__ == "__main__":
    main()
