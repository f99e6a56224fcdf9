"""Fit nested classes to one sample, and give the rows from which `select` chooses."""

from typing import NamedTuple

from vcexplore.core.worlds.nested import BestUnion, best_unions, draw_sample, true_risk
from vcexplore.features.learn.nested.parameters import NESTED_SIZE, NOISE
from vcexplore.intake.text import Text
from vcexplore.params.numbers import Number
from vcexplore.shared.parameters.common import SEED

#: The most intervals in each class.
CLASSES = (1, 2, 3, 5, 10, 20, 40)


class NestedFits(NamedTuple):
    """The best classifier of each class, on one sample."""

    train_size: int
    error_rate: float
    unions: tuple[BestUnion, ...]

    def candidates(self) -> Text:
        """Return the classes as the rows of a file that `select` reads."""
        rows = (
            f"k ≤ {fit.most_intervals},{fit.vc_dim},{fit.train_errors},{true_risk(fit.spans, self.error_rate):.6f}\n"
            for fit in self.unions
        )
        return Text("nested intervals", "name,vc_dim,train_errors,test_error_rate\n" + "".join(rows))


def fit_nested(train_size: Number, error_rate: Number, seed: Number) -> NestedFits:
    """Draw a sample with noisy labels, and fit each class to it."""
    size, noise = NESTED_SIZE.check(train_size), float(NOISE.check(error_rate))
    return NestedFits(size, noise, tuple(best_unions(*draw_sample(size, noise, SEED.check(seed)), CLASSES)))
