"""Measure the tables of docs/validation.md.

`limits` gives each method's limit and test error on real data. `failures` draws samples from a distribution whose
risks are known exactly, sorts them by class, and counts the limits that turn out wrong at the default seed.
"""

import argparse
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import vcexplore

MODELS = {
    "logistic": make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)),
    "RBF SVM": make_pipeline(StandardScaler(), SVC()),
    "forest": RandomForestClassifier(),
}
WAYS: dict[str, dict[str, Any]] = {
    "half held out": {"holdout": 0.5},
    "Pick-to-Learn": {"method": "compression"},
    "Pick-to-Learn with half set aside": {"method": "compression", "set_aside": 0.5},
    "growth": {"method": "growth"},
}
LEFT_OUT = [("RBF SVM", "Pick-to-Learn with half set aside"), ("RBF SVM", "growth")]
LEFT_OUT += [("forest", "Pick-to-Learn"), ("forest", "growth")]

POPULATION, SAMPLE, NEXT_CASES = 5000, 100, 200
TRIALS: dict[str, tuple[Any, dict[str, Any]]] = {
    "holdout, logistic": (LogisticRegression(), {}),
    "growth, logistic": (LogisticRegression(), {"method": "growth"}),
    "growth, tree of depth 2": (DecisionTreeClassifier(max_depth=2), {"method": "growth"}),
    "compression, 1 nearest neighbour": (KNeighborsClassifier(1), {"method": "compression"}),
    "compression, logistic, half set aside, at most 3 picks": (
        LogisticRegression(),
        {"method": "compression", "set_aside": 0.5, "max_picks": 3},
    ),
    "the best of all three, stump": ("stump", {"method": "holdout,growth,compression", "set_aside": 0.5}),
}


def limits(splits: int) -> Iterator[list[str]]:
    """Print each model's mean limit and test error on real data."""
    digits, digit = load_digits(return_X_y=True)
    data_sets = [load_breast_cancer(return_X_y=True), (digits, digit % 2)]
    yield ["", "breast cancer, 455 rows", "digits, even or odd, 1,437 rows"]
    for name, model in MODELS.items():
        for way, arguments in WAYS.items():
            if (name, way) not in LEFT_OUT:
                yield [f"{name}, {way}", *(_means(model, data, arguments, splits) for data in data_sets)]


def _means(model: Any, data: Any, arguments: dict[str, Any], splits: int) -> str:
    (inputs, labels), outcomes = data, []
    for seed in range(splits):
        given, test = np.split(np.random.default_rng(seed).permutation(len(labels)), [len(labels) * 4 // 5])
        result = vcexplore.certify(model=model, data=(inputs[given], labels[given]), seed=seed, **arguments)
        outcomes.append((result.risk_limit, np.mean(result.model.predict(inputs[test]) != labels[test])))
    return " / ".join(f"{100 * mean:.1f}" for mean in np.mean(outcomes, axis=0))


def failures(trials: int, delta: float) -> Iterator[list[str]]:
    """Print how often each method's limit is wrong. The population is fixed, so a model's true risk is known."""
    rng = np.random.default_rng(0)
    labels = rng.integers(2, size=POPULATION)
    inputs = rng.normal(size=(POPULATION, 2)) + np.outer(labels, [2.5, 1])
    yield ["", "mean limit", "mean true error rate", "limit too low", f"too many errors on the next {NEXT_CASES}"]
    for name, (model, arguments) in TRIALS.items():
        outcomes = []
        for seed in range(trials):
            sample, future = np.split(
                np.random.default_rng([1, seed]).integers(POPULATION, size=SAMPLE + NEXT_CASES), [SAMPLE]
            )
            by_class = sample[np.argsort(labels[sample])]
            data = (inputs[by_class], labels[by_class])
            result = vcexplore.certify(model=model, data=data, delta=delta, future_size=NEXT_CASES, **arguments)
            wrong = result.model.predict(inputs) != labels
            limit, risk = result.risk_limit, wrong.mean()
            outcomes.append((limit, risk, risk > limit, wrong[future].sum() > result.future_errors))
        yield [name, *(f"{share:.1%}" for share in np.mean(outcomes, axis=0))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=["limits", "failures"])
    parser.add_argument("--splits", type=int, default=10, help="random 80/20 splits, for limits")
    parser.add_argument("--trials", type=int, default=500, help="samples, for failures")
    parser.add_argument("--delta", type=float, default=0.05, help="for failures")
    given = parser.parse_args()
    rows = limits(given.splits) if given.table == "limits" else failures(given.trials, given.delta)
    for number, row in enumerate(rows):
        print(f"| {' | '.join(row)} |", flush=True)
        if not number:
            print("|---" * len(row) + "|")


if __name__ == "__main__":
    main()
