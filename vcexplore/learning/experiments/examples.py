"""Where an experiment's examples come from."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from vcexplore.base.errors import InputError, listed, quoted
from vcexplore.base.types import Bools, Floats
from vcexplore.core.data.dataset import Dataset, Examples, take_rows
from vcexplore.learning.estimators.blame import blame_learner
from vcexplore.learning.estimators.encoding import most_inputs, preparation_notes, stays_within_inputs
from vcexplore.learning.estimators.fingerprint import Fingerprint
from vcexplore.learning.experiments.encoder import Encoder
from vcexplore.learning.learners.learner import Learner

BUNDLED = ("digits", "breast_cancer", "wine", "iris")
BUNDLED_PREFIX = "sklearn:"


class Gaussian(NamedTuple):
    """Independent standard normal inputs, with coin flips for labels."""

    inputs: int

    @property
    def examples(self) -> None:
        return None

    @property
    def name(self) -> str:
        return "1 Gaussian input" if self.inputs == 1 else f"{self.inputs} Gaussian inputs"

    @property
    def identity(self) -> str:
        return f"gaussian {self.inputs}"

    @property
    def rows(self) -> int | None:
        return None

    def draw(self, count: int, rng: np.random.Generator) -> tuple[Floats, Bools]:
        """Return `count` random points and their labels."""
        return rng.standard_normal((count, self.inputs)), rng.random(count) < 0.5


@dataclass(frozen=True)
class Sampled:
    """A data set with two classes, drawn without replacement."""

    name: str
    features: Floats
    positive: Bools
    #: The most inputs that a learner gets, after encoding.
    inputs: int
    examples: Examples
    #: Encodes categories and missing values for a learner that needs plain numbers.
    encoder: Encoder | None = None
    #: Drawn in place of `features`, for a pipeline that prepares the columns itself.
    frame: Any = None
    #: Whether every training sees those same inputs, so that a limit on h which rests on their number holds.
    fixed_inputs: bool = True
    #: What the features alone do not say: the categories that their codes stand for.
    categories: tuple[tuple[str, ...], ...] = ()

    @property
    def identity(self) -> str:
        """A digest of the data's content, by which stored runs are found."""
        digest = hashlib.sha256(np.ascontiguousarray(self.features, dtype="<f8").data)
        digest.update(self.positive.tobytes())
        if any(self.categories):
            digest.update(repr(self.categories).encode())
        return digest.hexdigest()

    @property
    def rows(self) -> int | None:
        return len(self.features)

    def draw(self, count: int, rng: np.random.Generator) -> tuple[Floats, Bools]:
        """Return `count` random rows and their labels."""
        chosen = rng.choice(len(self.features), count, replace=False)
        return take_rows(self.features if self.frame is None else self.frame, chosen), self.positive[chosen]

    def predictions(self, learner: Learner, points: Any, labels: Bools, trained: Bools | None, seed: int) -> Bools:
        """Call `learner.predictions` with the points in the form that it takes: encoded, a frame or an array."""
        if self.encoder is not None:
            return self.encoder.predictions(learner, points, labels, trained, seed)
        if self.frame is None or self.examples.categorical:
            return learner.predictions(points, labels, trained, seed)
        from pandas.errors import InvalidIndexError

        try:
            return learner.predictions(points, labels, trained, seed)
        except (InvalidIndexError, LookupError, TypeError, AttributeError):
            # A pipeline may be written for arrays, with a step such as X[:, :2].
            with suppress(Exception):
                return learner.predictions(points.to_numpy(dtype=np.float64), labels, trained, seed)
            raise


@dataclass(frozen=True)
class Experiment:
    """A learner on a source of examples. The seed and a task's own numbers settle all that the task draws."""

    learner: Learner
    source: Gaussian | Sampled
    seed: int

    def rng(self, *task: int) -> np.random.Generator:
        """Return the random generator of the task that these numbers identify."""
        return np.random.default_rng([self.seed, *task])

    def predictions(self, points: Floats, labels: Bools, trained: Bools | None, seed: int, where: str) -> Bools:
        """Train the learner and return its predictions. If it fails, raise a `LearnerError` that says `where`."""
        with blame_learner(self.learner.name, where):
            if isinstance(self.source, Sampled):
                return self.source.predictions(self.learner, points, labels, trained, seed)
            return self.learner.predictions(points, labels, trained, seed)

    @property
    def vectorised(self) -> bool:
        """Whether many trainings are done at once. Those that are each encoded in their own way cannot be."""
        return self.learner.vectorised and (isinstance(self.source, Gaussian) or self.source.encoder is None)

    @cached_property
    def proved_vc_dim(self) -> int | None:
        """A proved upper limit on the learner's VC dimension on these inputs, or None."""
        holds = isinstance(self.source, Gaussian) or self.source.fixed_inputs
        declared = self.learner.vc_dim(self.source.inputs) if holds else None
        if declared is not None or not hasattr(self.learner, "estimator"):
            return declared
        from vcexplore.learning.experiments.proved import prove_vc_dim

        return prove_vc_dim(self.learner, self.source.examples or self.source.inputs)

    @property
    def fingerprint(self) -> Fingerprint:
        """The learner's fingerprint, with the columns' names added if the learner can see them."""
        own = self.learner.fingerprint
        if isinstance(self.source, Gaussian) or self.source.frame is None:
            return own
        named = repr((own.digest, self.source.examples.columns))
        return own._replace(digest=hashlib.sha256(named.encode(errors="replace")).hexdigest()[:8])

    @property
    def title(self) -> str:
        """The experiment's name in its file of runs."""
        return self.title_as(self.learner.name)

    def title_as(self, model: str) -> str:
        """Return the title with `model` as the learner's name. Data are identified by content, not by path."""
        identity = "\n".join([self.learner.identity, self.source.identity, str(self.seed)])
        examples = self.source.name if self.source.rows is None else f"{self.source.rows} rows"
        kind = "".join(letter for letter in model.split()[0] if letter.isalnum() or letter in "-+")
        return f"{kind} on {examples} seed {self.seed} #{hashlib.sha256(identity.encode()).hexdigest()[:12]}"


def make_source(estimator: Any, dataset: Dataset, notes: list[str]) -> Sampled:
    """Return a source that draws rows in the form that `estimator` takes. Pass None for a built-in learner."""
    categories = tuple(column.categories for column in dataset.columns)
    positive, width = _binarise_labels(dataset, notes), len(dataset.columns)
    plain = Sampled(dataset.name, dataset.features, positive, width, dataset.examples, categories=categories)
    impute = True
    if estimator is not None:
        from vcexplore.learning.estimators.accepted_inputs import prepares_itself, takes_missing_values
        from vcexplore.learning.estimators.preparation import raw_rows

        if prepares_itself(estimator, dataset):
            rows = raw_rows(estimator, dataset)
            return plain if rows is dataset.features else replace(plain, frame=rows)
        impute = not takes_missing_values(estimator)
    if dataset.is_plain:
        return plain
    notes += preparation_notes([dataset], impute)
    encoder, fixed = Encoder(dataset.columns, impute), stays_within_inputs(dataset)
    return replace(plain, inputs=most_inputs(dataset), encoder=encoder, fixed_inputs=fixed)


def _binarise_labels(dataset: Dataset, notes: list[str]) -> Bools:
    """Return binary labels, which are True for the rows in the second half of the classes."""
    classes = dataset.classes
    upper = classes[len(classes) // 2 :]
    if len(classes) > 2:
        notes.append(f"{dataset.name} has {len(classes)} classes, so {listed(upper)} were set against the others.")
    return np.isin(dataset.labels, upper)


def load_bundled(name: str) -> tuple[Floats, np.ndarray]:
    """Return the features and labels of a data set that ships with scikit-learn."""
    if name not in BUNDLED:
        allowed = ", ".join(BUNDLED_PREFIX + known for known in BUNDLED)
        raise InputError(f"`data` must be a file or one of {allowed}, not {quoted(BUNDLED_PREFIX + name)}")
    from sklearn import datasets

    features, labels = getattr(datasets, f"load_{name}")(return_X_y=True)
    return features, labels
