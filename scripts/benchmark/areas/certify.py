"""Certificates, from counts and from large files."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import vcexplore

from ..measuring import PROGRAM, Row, run, scales, seconds

_ROWS = 10**6
_PASSED_AND_MISSED = ((0.2, 0.7, 0.9, 0.05), (0.107, 0.81, 0.955, 0.03))


def counts() -> Iterator[Row]:
    certify = ["certify", "--errors", "53", "--holdout-size", "1000", "--future-size", "5000", "--tried", "200"]
    ours, lookup = seconds(
        partial(run, PROGRAM, *certify), partial(run, PROGRAM, "epsilon", "-l", "500", "--mu", "0.1")
    )
    yield scales("`vcexplore certify` from counts, against `vcexplore epsilon`", ours, lookup, 1.1)


def million_predictions() -> Iterator[Row]:
    random = np.random.default_rng(0)

    def predictions(classes: int, *models: str) -> pd.DataFrame:
        labels = random.integers(classes, size=_ROWS)
        guesses = {
            model: np.where(random.random(_ROWS) < 0.1, random.integers(classes, size=_ROWS), labels)
            for model in models
        }
        return pd.DataFrame({"label": labels, **guesses})

    named = predictions(10, "forest", "svm", "network").map("class {}".format)
    files = {
        "two classes as 0 and 1": predictions(2, "prediction"),
        "1,000 classes, with a column of row numbers": predictions(1000, "prediction").reset_index(),
        "three models and ten named classes": named,
        "the same with a column of file names": named.assign(image=[f"{row:07x}.png" for row in range(_ROWS)]),
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "predictions.csv")
        for kind, frame in files.items():
            frame.to_csv(path, index=False)
            ours, peer = seconds(partial(vcexplore.certify, path), partial(pd.read_csv, path), repeats=3)
            yield scales(f"`certify` on 1e6 predictions, {kind}, against `pandas.read_csv`", ours, peer, 3)
            model, first = frame.columns.difference(["label", "index", "image"])[0], frame.label[0]
            gate = {"prediction": model, "max_error": 0.2, "min_recall": {first: 0.5}, "report": Path(folder, "r.md")}
            gated, peer = seconds(partial(vcexplore.certify, path, **gate), partial(pd.read_csv, path), repeats=3)
            yield scales("the same, with a gate on one model and a report", gated, peer, 3)


def whole_release() -> Iterator[Row]:
    random = np.random.default_rng(0)
    is_fraud, names = random.random(_ROWS) < 0.3, np.array(["ok", "fraud"])
    score, old = 2.5 * is_fraud + random.normal(size=(2, _ROWS))
    columns = {"label": is_fraud, "prediction": score > 1.4, "old": old > 1.4}
    frame = pd.DataFrame({name: names[column.astype(int)] for name, column in columns.items()})
    frame = frame.assign(score=score.round(6), site=np.char.add("s", random.integers(100, size=_ROWS).astype(str)))

    def gate(error: float, rate: float, auc: float, drop: float) -> dict[str, Any]:
        by_class = {name: {"fraud": rate} for name in ("min_recall", "min_precision", "min_f1")}
        against = {"baseline": "old", "max_regression": drop / 2, "max_recall_drop": {"fraud": drop}}
        return {"max_error": error, "score": "score", "min_auc": {"fraud": auc}, "by": "site"} | by_class | against

    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(path := Path(folder, "predictions.csv"), index=False)
        plain = partial(vcexplore.certify, path, max_error=0.2, min_recall={"fraud": 0.7})
        passed, missed = (partial(vcexplore.certify, path, **gate(*each)) for each in _PASSED_AND_MISSED)
        for words, whole in (
            ("`certify` on 1e6 rows, with every kind of requirement in 100 slices, against the plain gate", passed),
            ("the same, missed in some slices, so that labels are planned", missed),
        ):
            ours, peer = seconds(whole, plain, repeats=3)
            yield scales(words, ours, peer, 2)


def counted_cases() -> Iterator[Row]:
    small = np.array([[41, 5, 3], [4, 32, 4], [1, 1, 29]])
    large, few = seconds(*(partial(vcexplore.certify, counts, matrix="rows") for counts in (small * 10**7, small)))
    yield scales("`certify` on a confusion matrix of 1.2e9 cases, against one of 120", large, few, 10)


def million_losses() -> Iterator[Row]:
    random = np.random.default_rng(0)
    files = {"all distinct": random.beta(0.5, 4, _ROWS), "to three decimals": random.beta(0.5, 4, _ROWS).round(3)}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "losses.csv")
        for kind, losses in files.items():
            pd.DataFrame({"loss": losses}).to_csv(path, index=False)
            certify = partial(vcexplore.certify, path, loss="loss", loss_range=(0, 1))
            ours, peer = seconds(certify, partial(pd.read_csv, path), repeats=3)
            yield scales(f"`certify` on 1e6 losses, {kind}, against `pandas.read_csv`", ours, peer, 3)


def many_models() -> Iterator[Row]:
    random = np.random.default_rng(0)

    def right(models: int, cases: int) -> dict[str, np.ndarray]:
        return {f"m{index}": random.random(cases) > random.uniform(0.05, 0.3) for index in range(models)}

    many, few = seconds(*(partial(vcexplore.versus, correct=right(models, 5000)) for models in (200, 20)), repeats=1)
    yield scales("`versus` on 19,900 pairs of 200 models, against 190 pairs of 20", many, few, 105)
    many, few = seconds(*(partial(vcexplore.certify, correct=right(models, 100)) for models in (1000, 100)), repeats=3)
    yield scales("`certify` on 1,000 columns of models, against 100", many, few, 12)


def many_classes_in_groups() -> Iterator[Row]:
    random, rows = np.random.default_rng(0), 10**5

    def certify(classes: int) -> Callable[[], object]:
        labels = random.integers(classes, size=rows)
        guesses = np.where(random.random(rows) < 0.1, random.integers(classes, size=rows), labels)
        return partial(vcexplore.certify, label=labels, prediction=guesses, group=random.integers(500, size=rows))

    many, few = seconds(certify(1000), certify(10), repeats=3)
    yield scales("`certify --group` on 1e5 rows of 1,000 classes, against 10 classes", many, few, 20)
