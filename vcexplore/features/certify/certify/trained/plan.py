"""Check how `certify` is asked to train a model, and deal out the rows."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

import numpy as np

from vcexplore.base.errors import InputError, quoted
from vcexplore.base.types import Ints
from vcexplore.core.data.dataset import Dataset
from vcexplore.features.certify.certify.trained.parameters import HOLDOUT, METHOD, METHODS, SET_ASIDE, Method
from vcexplore.features.certify.certify.trained.question import TrainingQuestion
from vcexplore.features.certify.gate_parameters import MAX_ERROR
from vcexplore.params.exact import Exact
from vcexplore.params.numbers import written


@dataclass(frozen=True)
class Plan:
    """The methods of training and their settings, which are all fixed before any row is looked at."""

    methods: tuple[Method, ...]
    holdout: Exact
    set_aside: Exact
    max_picks: int | None

    @classmethod
    def of(cls, question: TrainingQuestion) -> "Plan":
        """Return the plan, or refuse an argument that none of its methods can use."""
        asked = question.method or METHOD.check(METHOD.unset)
        for owner, arguments in (("holdout", ("holdout", "unlabelled")), ("compression", ("set_aside", "max_picks"))):
            if owner not in asked and (idle := [name for name in arguments if getattr(question, name) is not None]):
                raise InputError(f"`{idle[0]}` belongs to the method {owner}, so `method` must include that")
        if "unseen" in question.assume:
            raise InputError("`assume` unseen is for a `model` that is already fitted, and this one is trained here")
        methods = tuple(name for name in METHODS if name in asked)
        if methods != ("holdout",):
            if question.reading.group is not None:
                raise InputError("`group` needs `method` holdout alone: growth and compression need independent rows")
            if by_class := [name for name in question.gate.arguments if name != MAX_ERROR.name]:
                raise InputError(f"`{by_class[0]}` needs `method` holdout alone: the others limit only the error")
            if "random" in question.assume:
                raise InputError("`assume` random needs `method` holdout alone: the others need answers that are fixed")
            if question.reading.by is not None:
                raise InputError("`by` needs `method` holdout alone: no other limits a single slice")
        return cls(
            methods,
            question.holdout or Decimal(HOLDOUT.unset),
            question.set_aside or Decimal(SET_ASIDE.unset),
            question.max_picks,
        )

    def holdout_split(self, dataset: Dataset, order: Ints) -> tuple[Ints, Ints]:
        """Return the training rows and the held-out rows. A group goes to one side whole."""
        if dataset.groups is None:
            unit, count = "row", len(order)
            size = round(Fraction(self.holdout) * count)
        else:
            unit, count = "group", int(dataset.groups.max()) + 1
            size = int(np.count_nonzero(dataset.groups < round(Fraction(self.holdout) * count)))
        asked = f"`holdout` {written(self.holdout)} of the {count:,} {unit}s of {dataset.name}"
        if not size:
            raise InputError(f"{asked} is less than one {unit}, so the hold-out is empty; give a larger share")
        if size == len(order):
            raise InputError(f"{asked} leaves none to train on; give a smaller share")
        if len(classes := np.unique(dataset.labels[order[size:]])) < 2:
            raise InputError(
                f"{asked} leaves only the class {quoted(classes[0])} to train on; give a smaller share, or more rows"
            )
        return order[size:], order[:size]

    def compression_split(self, dataset: Dataset, order: Ints) -> tuple[Ints, Ints]:
        """Return the rows to pick from, and those set aside."""
        size = len(order) - round(Fraction(self.set_aside) * len(order))
        if not size:
            raise InputError(
                f"`set_aside` {written(self.set_aside)} of the {len(order):,} rows of {dataset.name} leaves none to "
                "certify with; give a smaller share"
            )
        if self.max_picks == 0 and size == len(order):
            raise InputError("`max_picks` 0 leaves no row to train on, unless `set_aside` gives some")
        return order[:size], order[size:]
