"""From the form of a model and the kinds of its inputs, to a family that is proved to hold it."""

from typing import Any, NamedTuple

from vcexplore.base.types import MAX_VC_DIM
from vcexplore.core.capacity.families import Linear, ModelFamily, Polynomial, Stump, Tree
from vcexplore.core.capacity.growth import Capacity
from vcexplore.core.capacity.many_classes import LinearScores
from vcexplore.core.numerics.budget import Budget
from vcexplore.core.numerics.level import Level
from vcexplore.learning.certifying.forms import Cuts, Form, NoFamily, Range, Scores, form_of, leaves_of


class InputKinds(NamedTuple):
    """What is taken as known of the cases before any is drawn."""

    numbers: int
    #: How many inputs are categories.
    categories: int
    #: Whether numbers can be missing. Which columns show it depends on the sample, so all are taken to.
    gaps: bool
    classes: int

    @property
    def real_inputs(self) -> int:
        """The number of real inputs, where a number that may be missing counts as two.

        To a linear model, they are its value or 0, and whether it is missing, whatever is filled in. To a cut, they
        are the number with missing values at −∞, and the number with missing values at +∞.
        """
        return self.numbers * (2 if self.gaps else 1)


class Member(NamedTuple):
    """The family that a fitted model belongs to, with its capacity."""

    capacity: Capacity
    #: A plural noun phrase.
    description: str
    #: The leaves, if they were read off the fitted tree and not fixed in advance.
    fitted_leaves: int | None = None

    def level(self, delta: Level) -> Level:
        """Return what is left of δ after paying for the choice of the family."""
        return delta if self.fitted_leaves is None else Budget(delta).numbered(self.fitted_leaves)


class Proof(NamedTuple):
    """A proof that every model which an estimator learns from such cases lies in a known family."""

    form: Form
    cases: InputKinds

    def member(self, model: Any) -> Member:
        """Return the family of a model that the estimator has fitted."""
        if isinstance(self.form, Cuts) and not self.form.just_one:
            leaves = leaves_of(model)
            return _make_member(_tree_family(leaves, self.cases), leaves)
        member = self.member_in_advance()
        assert member is not None
        return member

    def member_in_advance(self) -> Member | None:
        """Return a family that holds every model that the estimator can fit, or None for trees of any size."""
        form, cases = self
        if isinstance(form, Range):
            return Member(Capacity(form.ends), "thresholds" if form.ends == 1 else "intervals")
        if isinstance(form, Scores):
            return _make_member(_scores_family(form.degree, cases))
        if form.just_one and cases.classes == 2 and not cases.categories:
            return _make_member(Stump(cases.real_inputs))
        return None if form.most_leaves > MAX_VC_DIM else _make_member(_tree_family(int(form.most_leaves), cases))


def proof_for(classifier: Any, cases: InputKinds) -> Proof:
    """Return the proof that a classifier stays in a known family, or raise `NoFamily`.

    It needs no training, so δ need not be shared with a method that cannot apply.
    """
    form = form_of(classifier, cases.classes)
    if cases.categories and not isinstance(form, Cuts):
        raise NoFamily("each category becomes an input, so the data decide the model's inputs and no family is fixed")
    if cases.gaps and isinstance(form, Range):
        raise NoFamily("with missing values, the model is more than a range on a line")
    return Proof(form, cases)


def _tree_family(leaves: int, cases: InputKinds) -> Tree:
    # On x cases, asking for one category of a column splits them in at most 2x ways, as two numbers do.
    return Tree(cases.real_inputs + 2 * cases.categories, leaves, cases.classes)


def _scores_family(degree: int, cases: InputKinds) -> ModelFamily:
    """Return the family of classifiers whose scores are polynomials of that degree."""
    binary = Linear(cases.real_inputs) if degree == 1 else Polynomial(cases.real_inputs, degree)
    return binary if cases.classes == 2 else LinearScores(binary.vc_dim - 1, cases.classes)


def _make_member(family: ModelFamily, fitted_leaves: int | None = None) -> Member:
    return Member(Capacity.of_family(family), family.description, fitted_leaves)
